"""The options that name one of the user's own columns: finding that column, and reading costs from it."""

from collections.abc import Sequence

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, quoted, unknown
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.number_axis import Numbers

_COST = Numbers("Cost", "", 0, 10**9, fractional=True, empty="none", other_spellings=(("-", None), ("n/a", None)))


def find_own_column(lists: Sequence[UsersList], wanted: str) -> tuple[UsersList, str]:
    """The list and the header that a user means. If several lists have it, the defenders' is the last choice."""
    in_order = sorted(lists, key=lambda one: one.headers.side == "defender")
    columns = [(one, header) for one in in_order for header in one.sheet.table.column_names]
    own = [(one, header) for one, header in columns if header not in one.headers.taken]
    for same in (str, normalize_name):
        for one, header in own:
            if same(header) == same(wanted):
                return one, header
    for one, header in columns:
        if normalize_name(header) == normalize_name(wanted):
            axis = one.headers.taken[header].name
            raise InputError(f"the column {quoted(header)} is read as {axis}; name one of your other columns")
    raise unknown("column", wanted, dict.fromkeys(header for _, header in own))


def read_costs(source: UsersList, header: str, is_grouped: bool) -> Array:
    """The cost of each row, with NaN for an empty cell. A cell that cannot be read makes its row a bad one.

    Costs add up within a group, so there a cell that is merged over several rows counts only once.
    """
    costs = np.full(len(source), np.nan)
    for row, cell in enumerate(source.cells(header).to_pylist()):
        is_repeat = is_grouped and (source.row_number(row), header) in source.sheet.merged
        if is_blank(cell) or is_repeat or source.is_total[row]:
            continue
        try:
            text = _COST.cell_text(cell, source.decimal_mark) if isinstance(cell, str) else cell
            costs[row] = _COST.parsed(_COST.value(text))
        except InputError as error:
            source.add_fault(row, str(error), header)
    return costs
