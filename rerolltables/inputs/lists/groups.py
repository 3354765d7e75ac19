"""`--together`: the rows of a list that share a value in one column are a group, which gives one row of the table."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, listed, quoted
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.rows.factors import Factor, Members, OwnList
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.kind import Grouping


class Groups:
    """The groups of one list, in the order of their first rows. A row of totals belongs to none."""

    def __init__(self, source: UsersList, header: str) -> None:
        self.source, self.header = source, header
        self._names = source.cells(header).to_pylist()
        rows_by_name: dict[str, list[int]] = {}
        for row in np.flatnonzero(~source.is_total).tolist():
            name = self._names[row]
            if is_blank(name):
                source.add_fault(row, "the cell is empty, so the row is in no group", header)
            rows_by_name.setdefault("" if is_blank(name) else " ".join(str(name).casefold().split()), []).append(row)
        self._groups = list(rows_by_name.values())

    def check(self, grouping: Grouping, request: Request, elsewhere: Mapping[str, Sequence[Value]]) -> None:
        """Give a fault to each group whose rows cannot act together. `elsewhere` has the values of the other axes."""
        source = self.source
        for rows in self._groups:
            if not source.faults.keys().isdisjoint(rows):
                continue
            try:
                self._check_rows(rows, grouping)
                self._check_limit(rows, grouping, request, elsewhere)
            except InputError as error:
                source.add_fault(rows[0], f"in the group {quoted(self._names[rows[0]])}, {error}")

    def for_sweep(
        self, own: OwnList, by_row: Factor, costs: Array | None
    ) -> tuple[OwnList, dict[str, Array], Array | None]:
        """Reduce the list's own cells, axis values and costs from one for each row to one for each group.

        A group's axes and own cells are those of its first row, and are shown only if all its rows agree.
        """
        sizes = np.array([len(rows) for rows in self._groups])
        order, starts = np.concatenate(self._groups), np.cumsum(sizes) - sizes
        first = order[starts]

        def in_any_row(is_true: Array) -> Array:
            return np.logical_or.reduceat(is_true[order], starts)

        def differs(values: Sequence[object]) -> Array:
            return np.array([len({values[row] for row in rows}) > 1 for rows in self._groups])

        hidden = {name: differs(values) for name, values in self.source.values.items()}
        for name, unread in own.hidden.items():
            hidden[name] |= in_any_row(unread)
        cells = {}
        for name in own.cells.column_names:
            is_mixed = differs(own.cells[name].to_pylist()) & (name != self.source.own_name(self.header))
            cells[name] = own.cells[name].take(pa.array(first, mask=is_mixed))
        problems = None if own.problems is None else pa.array(map(self._problem, self._groups), pa.string())
        if costs is not None:
            totals = np.add.reduceat(np.nan_to_num(costs[order]), starts)
            costs = np.where(in_any_row(~np.isnan(costs)), totals, np.nan)

        members = Members(starts, sizes, {name: values[order] for name, values in by_row.items()})
        by_group = {name: values[first] for name, values in by_row.items()}
        return OwnList(own.key, pa.table(cells), problems, hidden, members), by_group, costs

    def _problem(self, rows: Sequence[int]) -> str | None:
        faults = [fault for row in rows for fault in self.source.faults.get(row, ())]
        texts = (f"row {fault.cell.row}, {fault}" for fault in faults)
        return "; ".join(dict.fromkeys(texts)) or None

    def _check_rows(self, rows: Sequence[int], grouping: Grouping) -> None:
        numbers = [self.source.row_number(row) for row in rows]
        if len(set(numbers)) < len(numbers):
            repeated = next(number for number in numbers if numbers.count(number) > 1)
            raise InputError(f"row {repeated} has a range; write one value, or make a group for each")
        values = self.source.values
        mixed = [name for name in grouping.shared if name in values and len({values[name][row] for row in rows}) > 1]
        if mixed:
            raise InputError(f"the rows differ in {listed(mixed)}, which must be the same for the whole group")

    def _check_limit(
        self, rows: Sequence[int], grouping: Grouping, request: Request, elsewhere: Mapping[str, Sequence[Value]]
    ) -> None:
        names, own = grouping.limit.axes, self.source.values
        others = [name for name in names if name not in own]
        for combination in product(*(dict.fromkeys(elsewhere[name]) for name in others)):
            columns = {name: [value] * len(rows) for name, value in zip(others, combination, strict=True)}
            columns |= {name: [own[name][row] for row in rows] for name in names if name in own}
            grouping.limit.check(*([request.kind.axes[name].parsed(one) for one in columns[name]] for name in names))
