"""How a page opens: which columns the reader chooses a row by, the grid, and the row that is chosen first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.outputs.grids.grid import show_key
from rerolltables.outputs.grids.layouts import default_result, natural_layout, screen_layout
from rerolltables.outputs.grids.row_choice import usual_row
from rerolltables.rows.files.cell_text import DECIMALS, cell_texts
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.axes import Text
from rerolltables.tables.declare.columns import Column, free_name, free_names
from rerolltables.tables.declare.kind import Layout
from rerolltables.tables.declare.presentation import Die, Presentation, Throw

THROW = "the dice rolled"  # the name of a column that only the page has, which stands for all the columns of a Throw


class Opening(NamedTuple):
    indexed: IndexedTable  # the table, with the column THROW if it has dice to tap
    keys: list[str]
    layout: Layout
    row: int
    has_grid: bool  # false if the keys do not tell the rows apart, as when an axis was left out of the table
    throw_columns: tuple[str, ...]
    throws: Mapping[str, Sequence[Die]]  # the dice for each value of THROW
    names: list[list[str]]  # for each of the user's lists that has several rows, the keys that name its row
    subjects: list[tuple[list[str], bool]]  # the same for every list, and whether it is the defenders'
    only_on_the_page: set[str]  # the columns that stand for several others


def opening_of(indexed: IndexedTable, origin: Origin, output: OutputOptions) -> Opening:
    presentation = origin.kind_or_similar.presentation if origin.kind_or_similar else Presentation()
    preferred = output.layout or _preferred_layout(indexed, origin, presentation)
    lists = origin.keys.varying_lists(indexed)
    chosen = [name for name in (preferred.rows + preferred.cols if output.layout else ()) if indexed.count([name]) > 1]
    keys = list(dict.fromkeys([*origin.keys.varying(indexed), *chosen]))
    first_names = [(name, indexed.table[name][0].as_py()) for one in lists for name in one.keys]
    row = usual_row(indexed, keys, [*output.opens_at, *first_names, *presentation.opens_at.items()])
    has_grid = bool(preferred.values and len(indexed.table)) and _tell_apart(indexed, keys, preferred.values)

    if presentation.throw and not dict(output.opens_at).keys() & set(presentation.throw.columns):
        row = _throw_with_a_choice(indexed, keys, presentation, preferred.values, row)

    throw = None if output.layout else presentation.throw
    columns = throw.columns if throw and _can_show(indexed, throw) else ()
    throws: dict[str, Sequence[Die]] = {}
    if throw and set(columns) & set(keys):
        indexed, throws = _with_throw(indexed, throw)
        keys, preferred = _merged(keys, preferred, columns, THROW)
    names, joined = [], {THROW}
    for one in lists:
        parts = [name for name in one.names if name in keys]
        if len(parts) > 1 and any(set(parts) <= set(side) for side in (preferred.rows, preferred.cols)):
            indexed, name = _with_joined(indexed, parts)
            keys, preferred = _merged(keys, preferred, parts, name)
            joined.add(name)
            parts = [name]
        names.append([*parts, *(name for name in one.steps if name in keys)])
    layout = screen_layout(
        indexed, keys, preferred, output.layout is not None, [name for some in names for name in some]
    )
    by_list = dict(zip(lists, names, strict=True))
    subjects = [(by_list.get(one) or list(one.keys), one.is_defender) for one in origin.keys.lists]
    throw_columns = columns if throws else ()
    return Opening(
        indexed, keys, layout, row, has_grid, throw_columns, throws, list(filter(None, names)), subjects, joined
    )


def chosen_row(opening: Opening, output: OutputOptions) -> int:
    """The row that a view has chosen. Where it says nothing, or what the table lacks, it is like the opening row."""
    indexed, wanted = opening.indexed, []
    for name in opening.keys:
        values = indexed.levels(name)[0]
        by_text = dict(zip(level_texts(indexed, name, output), values, strict=True))
        if (text := output.view.get(f"at.{name}")) is not None and text in by_text:
            wanted.append((name, by_text[text]))
    at_first = [(name, indexed.table[name][opening.row].as_py()) for name in opening.keys]
    return usual_row(indexed, opening.keys, [*wanted, *at_first])


def level_texts(indexed: IndexedTable, name: str, output: OutputOptions) -> list[str]:
    """A column's distinct values as a CSV has them, which is how a view names them."""
    values = pa.array(indexed.levels(name)[0], indexed.table[name].type)
    return list(cell_texts(values, indexed.columns[name], output.places(DECIMALS)).fill_null("").to_pylist())


def _throw_with_a_choice(
    indexed: IndexedTable, keys: Sequence[str], presentation: Presentation, value: str, row: int
) -> int:
    """Among the rows that differ from `row` only in their throw, the likeliest that is neither lost nor won.

    The table's own example stays, if it is such a throw.
    """
    throw = presentation.throw
    if not throw or not {throw.chance, value} <= indexed.columns.keys() or not set(throw.columns) & set(keys):
        return row
    groups = indexed.keys([name for name in keys if name not in throw.columns])[1]
    results, chances = (np.asarray(indexed.table[name], float) for name in (value, throw.chance))
    candidates = np.flatnonzero((groups == groups[row]) & (results > 0) & (results < 1) & (chances > 0))
    is_example = all(indexed.table[name][row].as_py() == presentation.opens_at.get(name) for name in throw.columns)
    if not len(candidates) or (is_example and row in candidates) or not chances[row] > 0:
        return row
    return int(candidates[np.lexsort((results[candidates], chances[candidates].round(12)))[-1]])


def _preferred_layout(indexed: IndexedTable, origin: Origin, presentation: Presentation) -> Layout:
    value = next(iter(default_result([one for one in indexed.columns.values() if one.style != "text"], "")), "")
    layout = natural_layout(indexed, origin) or Layout((), (), value)
    if origin.keys.varying_lists(indexed):
        return layout
    return Layout(presentation.down or layout.rows, presentation.across or layout.cols, layout.values)


def _tell_apart(indexed: IndexedTable, keys: Sequence[str], value: str) -> bool:
    return indexed.count(keys) == len(indexed.table) or indexed.determines(keys, value)


def _can_show(indexed: IndexedTable, throw: Throw) -> bool:
    """Whether the table has the columns, and every row is a throw of known dice."""
    names = {*throw.columns, *throw.given}
    if not names <= indexed.columns.keys() or any(indexed.table[name].null_count for name in names):
        return False
    samples = indexed.labels(throw.columns + throw.given, indexed.keys(throw.given)[0])
    return len({tuple((die.faces, die.is_theirs) for die in throw.dice(*values)) for values in samples}) == 1


def _spelled(dice: Sequence[Die]) -> str:
    sides = (" ".join(die.showing for die in dice if die.is_theirs == theirs) for theirs in (False, True))
    return " vs ".join(filter(None, sides))


def _with_throw(indexed: IndexedTable, throw: Throw) -> tuple[IndexedTable, dict[str, Sequence[Die]]]:
    firsts, places = indexed.keys(throw.columns)
    throws = [throw.dice(*values) for values in indexed.labels(throw.columns + throw.given, firsts)]
    texts = list(map(_spelled, throws))
    table = indexed.table.append_column(THROW, pa.array(texts, pa.string()).take(places))
    columns = [*indexed.columns.values(), Column.of_axis(THROW, Text(throw.label, ""))]
    return IndexedTable(table, columns), dict(zip(texts, throws, strict=True))


def _with_joined(indexed: IndexedTable, names: Sequence[str]) -> tuple[IndexedTable, str]:
    """Add a column that names a list's row by several of its columns, so that the row is chosen as one thing."""
    parts, (firsts, places) = [indexed.columns[name] for name in names], indexed.keys(names)
    texts = free_names(show_key(parts, key) for key in indexed.labels(names, firsts))
    label = ", ".join(part.label for part in parts)
    column = Column(free_name(label, indexed.columns), label, "", "text", users_own=True)
    table = indexed.table.append_column(column.name, pa.array(texts, pa.string()).take(places))
    return IndexedTable(table, [*indexed.columns.values(), column]), column.name


def _merged(keys: Sequence[str], layout: Layout, parts: Sequence[str], whole: str) -> tuple[list[str], Layout]:
    """The keys and the layout, with one column in place of its parts."""

    def merged(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(whole if name in parts else name for name in names))

    return list(merged(keys)), Layout(merged(layout.rows), merged(layout.cols), layout.values)
