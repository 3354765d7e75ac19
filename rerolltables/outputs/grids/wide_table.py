"""A formatted grid as an ordinary table, with one column for each of its headings: for a file, a screen or pandas."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from rerolltables.outputs.grids.formatted_grid import BEST, FormattedGrid, sentences
from rerolltables.outputs.grids.grid import Key
from rerolltables.rows.arrow_cells import to_arrow
from rerolltables.rows.keys import Keys
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.columns import Column, free_name
from rerolltables.tables.declare.deferred import pd


def wide_stream(formatted: FormattedGrid, *, for_people: bool) -> Stream:
    """Headers are like `d100 2x` for people, and `die=100 rerolls=2` for programs. A user's names are bare in both."""
    grid, origin, schema = formatted.grid, formatted.origin, formatted.indexed.table.schema
    columns, arrays = list(grid.rows), []
    for place, column in enumerate(grid.rows):
        arrays.append(pa.array([key[place] for key in grid.row_keys], schema.field(column.name).type))
    taken = {column.name.lower() for column in columns}
    names = [name for name in origin.keys.of_lists if formatted.indexed.columns[name].users_own]

    def add(column: Column, name: str, cells: pa.Array) -> None:
        if name.lower() in taken:
            name = free_name(name, taken)
        taken.add(name.lower())
        columns.append(replace(column, name=name))
        arrays.append(cells)

    cell_type = schema.field(grid.value.name).type
    for place, key in enumerate(grid.col_keys):
        words = []
        for column, value, headings in zip(grid.cols, key, formatted.headings, strict=True):
            words.append(headings[place] if for_people or column.name in names else _condition(column, value))
        add(grid.value, " ".join(words) or grid.value.name, to_arrow(grid.cells[:, place], cell_type))
    if winners := formatted.winners:
        add(BEST, BEST.name, pa.array(winners.names, pa.string()))
        add(formatted.lead, formatted.lead.name, to_arrow(winners.lead, cell_type))

    direction = "The lowest is best." if formatted.direction == "lowest" else ""
    if formatted.best and not winners:
        direction = "No value of that is best, so none is marked; you can ask for the highest or the lowest."
    note = sentences(formatted.cells_note(), formatted.across_note, direction, formatted.constants_note)
    table = pa.Table.from_arrays(arrays, names=[column.name for column in columns])
    origin = replace(origin, kind=None, similar_kind=None, question=None, other_command=origin.command)
    return Stream.of(table, columns, replace(origin, keys=Keys(), caption=note))


def _condition(column: Column, value: Any) -> str:
    if value is None:
        return f"{column.name}=empty"
    return f"{column.name}={value:.12g}" if isinstance(value, float) else f"{column.name}={value}"


def grid_frame(formatted: FormattedGrid) -> "pd.DataFrame":
    """The grid as a DataFrame, with its keys as the index and the columns."""
    grid = formatted.grid

    def index(columns: tuple[Column, ...], keys: list[Key]) -> "pd.Index[Any]":
        if not columns:
            return pd.Index([grid.value.name] * len(keys))
        names = [column.name for column in columns]
        return pd.DataFrame(keys, columns=names).set_index(names).index

    frame = pd.DataFrame(grid.cells, index=index(grid.rows, grid.row_keys), columns=index(grid.cols, grid.col_keys))
    if winners := formatted.winners:
        taken = [str(key[0]) for key in grid.col_keys]
        frame[free_name(BEST.name, taken)] = winners.names
        frame[free_name(formatted.lead.name, taken)] = winners.lead
    frame.attrs["notes"] = list(formatted.origin.notes)
    return frame
