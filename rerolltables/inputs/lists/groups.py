"""`--together`: the rows of a list that agree in some columns are a group, which gives one row of the table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, listed, quoted
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.rows.factors import Factor, OwnList
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.kernel_rows import Members
from rerolltables.tables.declare.kind import Grouping, Kind
from rerolltables.tables.declare.list_rules import RowError


def with_groups(one: UsersList, kind: Kind, elsewhere: Mapping[str, Sequence[Value]]) -> UsersList:
    """A group whose rows cannot act together gets a fault. `elsewhere` has the values of the other axes."""
    headers, grouping = one.group_headers, kind.grouping[one.columns.acting_side]
    keys = list(zip(*(one.cells(header).to_pylist() for header in headers), strict=True))
    cause = "the cell is empty, so the row is in no group; repeat the name on each row of a group"
    errors: list[RowError] = [
        (row, InputError(cause), header)
        for row in np.flatnonzero(~one.is_total).tolist()
        for header, cell in zip(headers, keys[row], strict=True)
        if is_blank(cell)
    ]
    one = replace(one, groups=one.rows_by_group()).with_faults(errors)

    errors = []
    is_ambiguous = all(_repeats_its_cost(one, rows) for rows in one.groups if len(rows) > 1)
    for rows in (rows for rows in one.groups if one.faults.keys().isdisjoint(rows)):
        try:
            _check_rows(one, rows, grouping.shared)
            _check_limit(one, rows, kind, grouping, elsewhere)
            if is_ambiguous and len(rows) > 1:
                raise InputError(
                    f"every row has the same {one.cost_header}, which may be the whole group's cost or each row's. "
                    "Put the whole cost on one row, and leave it empty on the others"
                )
        except InputError as error:
            name = ", ".join(map(str, keys[rows[0]]))
            errors.append((rows[0], InputError(f"in the group {quoted(name)}, {error.cause}"), None))
    return one.with_faults(errors)


def _repeats_its_cost(one: UsersList, rows: Sequence[int]) -> bool:
    return one.costs is not None and bool(one.costs[rows[0]] > 0 and np.all(one.costs[rows] == one.costs[rows[0]]))


def _check_rows(one: UsersList, rows: Sequence[int], shared: Sequence[str]) -> None:
    numbers = [one.row_number(row) for row in rows]
    if len(set(numbers)) < len(numbers):
        repeated = next(number for number in numbers if numbers.count(number) > 1)
        raise InputError(f"row {repeated} has a range; write one value, or make a group for each")
    values = one.values
    mixed = [name for name in dict.fromkeys(shared) if name in values and len({values[name][row] for row in rows}) > 1]
    if mixed:
        raise InputError(f"the rows differ in {listed(mixed)}, which must be the same for the whole group")


def _check_limit(
    one: UsersList, rows: Sequence[int], kind: Kind, grouping: Grouping, elsewhere: Mapping[str, Sequence[Value]]
) -> None:
    names = grouping.limit.axes
    others = [name for name in names if name not in one.values]
    for combination in product(*(dict.fromkeys(elsewhere[name]) for name in others)):
        columns = {name: [value] * len(rows) for name, value in zip(others, combination, strict=True)}
        columns |= {name: [one.values[name][row] for row in rows] for name in names if name in one.values}
        grouping.limit.check(*([kind.axes[name].parsed(value) for value in columns[name]] for name in names))


def by_group(
    one: UsersList, kind: Kind, own: OwnList, by_row: Factor
) -> tuple[OwnList, dict[str, Array], Array | None]:
    """Reduce a list's own cells, axis values and costs from one for each row to one for each group.

    A group's axes and own cells are those of its first row, and are shown only if all its rows agree.
    """
    sizes = np.array([len(rows) for rows in one.groups])
    order, starts = np.concatenate(one.groups), np.cumsum(sizes) - sizes
    first = order[starts]

    def in_any_row(is_true: Array) -> Array:
        return np.logical_or.reduceat(is_true[order], starts)

    def differs(values: Sequence[object]) -> Array:
        return np.array([len({values[row] for row in rows}) > 1 for rows in one.groups])

    counts = kind.grouping[one.columns.acting_side].counts
    hidden = {name: sizes > 1 if name in counts else differs(values) for name, values in one.values.items()}
    for name, unread in own.hidden.items():
        hidden[name] |= in_any_row(unread)
    cells = {}
    for name in own.cells.column_names:
        is_mixed = differs(own.cells[name].to_pylist()) & (name not in one.name_columns)
        cells[name] = own.cells[name].take(pa.array(first, mask=is_mixed))
    problems = None if own.problems is None else pa.array([_problem(one, rows) for rows in one.groups], pa.string())
    costs = one.costs
    if costs is not None:
        totals = np.add.reduceat(np.nan_to_num(costs[order]), starts)
        costs = np.where(in_any_row(~np.isnan(costs)), totals, np.nan)

    members = Members(own.key, starts, sizes, {name: values[order] for name, values in by_row.items()})
    factor = {name: values[first] for name, values in by_row.items()}
    return OwnList(own.key, pa.table(cells), problems, hidden, members, one.columns.acting_side), factor, costs


def _problem(one: UsersList, rows: Sequence[int]) -> str | None:
    texts = (f"row {fault.cell.row}, {fault}" for row in rows for fault in one.faults.get(row, ()))
    return "; ".join(dict.fromkeys(texts)) or None
