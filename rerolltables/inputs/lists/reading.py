"""Read the matched columns of a user's lists, leaving out those whose axis plays no part in any row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import blame
from rerolltables.inputs.lists.axis_cells import expand_ranges, read_cells
from rerolltables.inputs.lists.own_columns import find_decimal_mark
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import number_in
from rerolltables.tables.declare.columns import Column, normalize_name
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.kind import Kind

_WORD = r"((grand|sub)[ -]?)?totals?|sum|average|avg|summe|gesamt|totaal|totale|totaux"
_MAX_TRIED = 100


def read_columns(columns: Columns, request: Request) -> UsersList:
    sheet = columns.sheet
    kind = request.kind
    results = {
        normalize_name(one.name) for one in kind.results if not one.added_by and one.name not in kind.later_columns
    }
    is_output = results <= set(map(normalize_name, sheet.table.column_names))
    numbers = [one.header for one in columns.sources if isinstance(one.meaning, Column) and one.meaning.style != "text"]
    decimal_mark = find_decimal_mark(sheet, numbers)
    axis_cells = tuple(
        read_cells(source, request.kind, columns.ignored_words, decimal_mark, is_output) for source in columns.sources
    )
    return UsersList(columns, is_output, decimal_mark, axis_cells)


def plays_part(name: str, lists: Sequence[UsersList], request: Request, within: UsersList | None = None) -> Array:
    """Whether an axis plays a part: in each row of the sheet `within`, or else in each case that there is.

    It plays none where the axis that replaces it has a value, or where the axis that it needs has none.
    """
    needs = request.kind.needs.get(name)
    other = needs or request.kind.replaced_by.get(name)
    if not other:
        return np.ones(1, bool)
    has_value = np.array([value is not None for value in request.given.get(other, [None])])
    for one in lists:
        if cells := one.cells_of(other):
            has_value = cells.has_value(other) | (cells.is_empty & has_value.all())
            is_needed = (has_value if needs else ~has_value) & ~cells.is_unreadable
            return np.asarray(is_needed if one is within else is_needed.any(keepdims=True))
    return np.asarray((has_value if needs else ~has_value).any(keepdims=True))


def without_unneeded(one: UsersList, unneeded: set[str]) -> UsersList:
    """The columns of these axes are not used, though a chosen role is remembered. An earlier output keeps them."""
    kept = [cells for cells in one.axis_cells if one.is_output or cells.source.meaning.name not in unneeded]
    dropped = [cells.source for cells in one.axis_cells if not any(cells is other for other in kept)]
    reasons = {header: "it plays no part" for source in dropped for header in source.headers}
    sources = tuple(cells.source for cells in kept)
    columns = replace(one.columns, sources=sources, passed_over={**one.columns.passed_over, **reasons})
    chosen = {(header, source.role) for source in dropped if source.role.by == "user" for header in source.headers}
    columns = replace(columns, idle=columns.idle.union(reasons), roles=columns.roles | chosen)
    return replace(one, columns=columns, axis_cells=tuple(kept))


def with_rows(one: UsersList, kind: Kind) -> UsersList:
    """Expand the ranges, and find the rows of totals."""
    table, used = one.sheet.table, one.columns.used
    with blame(one.sheet.name):
        places, picks = expand_ranges(one.axis_cells, len(table))
    labels = {table.column_names[0], *[header for header in table.column_names if header not in used][:1]}
    is_unreadable = np.zeros(len(table), bool)
    for cells in one.axis_cells:
        parameter = kind.parameters.get(cells.source.meaning.name)
        is_unreadable |= cells.is_unreadable | (cells.is_empty & bool(parameter and parameter.is_example))
    is_total = _find_totals(table, list(labels), list(used), is_unreadable) if used else np.zeros(len(table), bool)
    return replace(one, places=places, picks=tuple(picks), is_total=is_total[places])


def _find_totals(table: pa.Table, label_headers: list[str], axis_headers: list[str], is_unreadable: Array) -> Array:
    """Which rows are totals. A label is not enough, since a monster may be called Average.

    A row is a total in two cases:
    - its axis cells are the sums of those above, and it has a word like Total in its label, or is last and unlabelled;
    - its label is just such a word, and its axis cells cannot be read.
    """
    is_named, is_suspect = np.zeros((2, len(table)), bool)
    for cells in (table[header] for header in label_headers if table[header].type == pa.string()):
        is_named |= _matches(cells, rf"^\s*({_WORD})\s*[:.]?\s*$")
        is_suspect |= _matches(cells, rf"\b({_WORD})\b")
        is_suspect[-1] |= cells.null_count == 1 and not cells[-1].is_valid
    is_total = is_named & is_unreadable
    for row in np.flatnonzero(is_suspect & ~is_total)[:_MAX_TRIED].tolist():
        every_row = np.flatnonzero(~is_total[:row])
        since_last_total = every_row[every_row > np.flatnonzero(is_total[:row]).max(initial=-1)]
        is_total[row] = any(
            len(above) > (0 if is_named[row] else 1) and _adds_up(table.select(axis_headers), above, row)
            for above in (since_last_total, every_row)
        )
    return is_total


def _matches(cells: pa.ChunkedArray, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern, ignore_case=True).fill_null(False))


def _adds_up(table: pa.Table, above: Array, row: int) -> bool:
    """Whether each filled cell of the row is the sum of the numbers in the rows above."""
    for cells in table.columns:
        total = sum(number_in(str(cell or 0)) or 0 for cell in cells.take(above).to_pylist())
        if cells[row].is_valid and number_in(str(cells[row].as_py())) != total:
            return False
    return True
