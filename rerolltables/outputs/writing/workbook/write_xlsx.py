"""Write a workbook with the sheets Grid, Lookup, Pivot and Data, one for each of the user's lists, and About."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.errors import InputError
from rerolltables.outputs.grids.best import has_choices_across
from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.grids.grid import make_grid
from rerolltables.outputs.grids.layouts import natural_layout
from rerolltables.outputs.writing.page_opening import chosen_row, opening_of
from rerolltables.outputs.writing.size_limits import check_sheet_rows, check_sheet_width
from rerolltables.outputs.writing.workbook.about_sheet import add_about
from rerolltables.outputs.writing.workbook.cell_styles import Styles, places_in_a_sheet
from rerolltables.outputs.writing.workbook.data_sheet import add_data
from rerolltables.outputs.writing.workbook.grid_sheet import add_grid
from rerolltables.outputs.writing.workbook.list_sheet import add_list
from rerolltables.outputs.writing.workbook.lookup_sheet import add_lookup
from rerolltables.outputs.writing.workbook.package import open_workbook
from rerolltables.outputs.writing.workbook.pivot_sheet import add_pivot
from rerolltables.outputs.writing.workbook.sheet_rows import SheetRows
from rerolltables.outputs.writing.workbook.sheet_tools import sheet_name
from rerolltables.rows.arrow_cells import to_arrow
from rerolltables.rows.files.edited_workbooks import OWN_LISTS
from rerolltables.rows.files.output_options import FILTER_WORDS, OUR_SHEETS, OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.rows.record import WORKBOOK, as_properties, record_of
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.columns import BAND, Column

_BAND_WIDTH = 5
_BAND = Column(
    BAND,
    "Band of the chance",
    f"psuccess in whole percents, rounded down to a multiple of {_BAND_WIDTH}: 60 is from 60% to just under "
    f"{60 + _BAND_WIDTH}%. It is the filter above the pivot.",
    "whole",
)


def write(stream: Stream, path: Path, output: OutputOptions) -> int:
    contents, origin = contents_of(stream, output), stream.origin
    sheets: list[SheetRows] = []
    with open_workbook(path, origin.title, sheets, stream.jobs, stream.progress) as book:
        styles = Styles(book, output)
        if contents.grid:
            filtered = output.view.get(FILTER_WORDS, "")
            sheets.append(add_grid(book, styles, contents.grid, "Grid", contents.row, filtered))
        add_lookup(book, styles, origin, contents.indexed, contents.row)
        if contents.grid:
            add_pivot(book, styles, contents.grid, contents.table)
        sheets.append(add_data(book, styles, contents.table, contents.columns, "Data", "Results"))
        list_sheets: list[str] = []
        for typed in origin.lists_to_keep or ():
            list_sheets.append(sheet_name(typed.label, [*OUR_SHEETS, *list_sheets]))
            sheets.append(add_list(book, styles, typed, list_sheets[-1]))
        add_about(book, styles, origin, contents.columns, len(contents.table), list_sheets)
        for name, text in as_properties(workbook_record(stream, output, list_sheets)).items():
            book.set_custom_property(name, text)
        if output.has_edited_lists:
            book.set_custom_property(OWN_LISTS, True)
    return len(contents.table)


class Contents(NamedTuple):
    indexed: IndexedTable
    grid: FormattedGrid | None
    table: pa.Table  # as the Data sheet has it
    columns: list[Column]
    row: int | None  # the one that was chosen on the screen


def contents_of(stream: Stream, output: OutputOptions) -> Contents:
    stream = stream.names_first()
    table, columns, origin = stream.collect(check_sheet_rows), list(stream.columns), stream.origin
    for typed in origin.lists_to_keep or ():
        check_sheet_rows(len(typed.cells))
    indexed = IndexedTable(table, columns)
    grid = _grid(indexed, origin, output) if len(table) else None
    is_chosen = len(table) and any(name.startswith("at.") for name in output.view)
    row = chosen_row(opening_of(indexed, origin, output), output) if is_chosen else None
    if any(column.name == "psuccess" and column.is_result for column in columns):
        return Contents(indexed, grid, table.append_column(BAND, _bands(table["psuccess"])), [*columns, _BAND], row)
    return Contents(indexed, grid, table, columns, row)


def workbook_record(stream: Stream, output: OutputOptions, list_sheets: Sequence[str]) -> dict[str, Any]:
    """The table's record, and what else `refresh` needs. About has the columns' meanings."""
    record = record_of(stream) | {"columns": stream.schema.names}
    if stream.origin.lists_to_keep is None:
        return record
    record[WORKBOOK] = {
        "list_sheets": list_sheets,
        "heading": stream.origin.heading,
        "decimals": output.decimals,
        "layout": output.layout,
        "best": output.best,
        "view": output.view,
    }
    return record


def _grid(indexed: IndexedTable, origin: Origin, output: OutputOptions) -> FormattedGrid | None:
    """The grid in the layout that was asked for, or else in the natural one. None if the table allows no grid."""
    grid = None
    if layout := output.layout:
        grid = make_grid(indexed, layout)
    elif layout := natural_layout(indexed, origin):
        chosen = indexed.columns.get(output.view.get("value", ""))
        if chosen and chosen.style != "text" and chosen.name not in layout.rows + layout.cols:
            layout = layout._replace(values=chosen.name)
        with suppress(InputError):
            grid = make_grid(indexed, layout)
    if grid is None or layout is None:
        return None
    check_sheet_width(layout, [len(grid.col_keys)])
    best = output.best or has_choices_across(indexed, origin, layout.cols)
    return FormattedGrid(grid, indexed, origin, best, places_in_a_sheet(grid.value, output))


def _bands(cells: pa.ChunkedArray) -> pa.Array:
    """The band of each chance. Only a certain success is in band 100."""
    chances = np.asarray(cells)
    bands = np.floor(chances * (100 / _BAND_WIDTH) + 1e-9) * _BAND_WIDTH
    highest = np.where(chances < 1, 100 - _BAND_WIDTH, 100)
    return to_arrow(np.minimum(bands, highest), pa.int64())
