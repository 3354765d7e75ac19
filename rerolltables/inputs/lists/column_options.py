"""The options that name one of the user's own columns: finding that column, and reading costs from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rerolltables.errors import InputError, quoted, unknown
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.tables.declare.columns import normalize_name, split_names
from rerolltables.tables.declare.number_axis import Numbers

_COST = Numbers("Cost", "", 0, 10**9, fractional=True, empty="none", other_spellings=(("-", None), ("n/a", None)))


def find_own_column(lists: Sequence[UsersList], wanted: str) -> tuple[int, str]:
    """The list's index and the header that a user means. If several lists have it, the defenders' comes last."""
    in_order = sorted(range(len(lists)), key=lambda number: lists[number].columns.side == "defender")
    columns = [(number, header) for number in in_order for header in lists[number].sheet.table.column_names]
    axes = {
        (number, header): source.meaning.name
        for number, one in enumerate(lists)
        for source in one.columns.sources
        for header in source.headers
        if not source.stays
    }
    for same in (str, normalize_name):
        for column in columns:
            if column not in axes and same(column[1]) == same(wanted):
                return column
    for (_, header), axis in axes.items():
        if normalize_name(header) == normalize_name(wanted):
            raise InputError(f"the column {quoted(header)} is read as {axis}; name one of your other columns")
    raise unknown("column", wanted, dict.fromkeys(column[1] for column in columns if column not in axes))


def find_own_columns(lists: Sequence[UsersList], wanted: str, *, in_each: bool) -> dict[int, list[str]]:
    """Like `find_own_column`, for one header or for several, as in `Build,Level`, by the index of their list.

    They are all in one list, unless each is to be found `in_each` list that has it.
    """
    is_one_header = any(wanted in one.sheet.table.column_names for one in lists)
    names = [wanted] if is_one_header else split_names(wanted) or [wanted]
    if not in_each:
        number = find_own_column(lists, names[0])[0]
        return {number: [find_own_column([lists[number]], name)[1] for name in names]}
    found: dict[int, list[str]] = {}
    for name in names:
        find_own_column(lists, name)  # it must be in at least one
        for number, one in enumerate(lists):
            with suppress(InputError):
                found[number] = [*found.get(number, ()), find_own_column([one], name)[1]]
    return found


def with_costs(one: UsersList, header: str, is_grouped: bool) -> UsersList:
    """Read the cost of each row, with NaN for an empty cell. A cell that cannot be read makes its row a bad one.

    Costs add up within a group, so there a cell that is merged over several rows counts only once.
    """
    costs, errors = np.full(len(one), np.nan), []
    for row, cell in enumerate(one.cells(header).to_pylist()):
        is_repeat = is_grouped and (one.row_number(row), header) in one.sheet.merged
        if is_blank(cell) or is_repeat or one.is_total[row]:
            continue
        try:
            text = _COST.cell_text(cell, one.decimal_mark) if isinstance(cell, str) else cell
            costs[row] = _COST.parsed(_COST.value(text))
        except InputError as error:
            errors.append((row, error, header))
    return replace(one, cost_header=header, costs=costs).with_faults(errors)
