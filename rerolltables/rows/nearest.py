"""`--nearest`: along one axis, the row whose chance is closest to a goal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.errors import InputError, Remedy, blame_keyword, listed
from rerolltables.rows.conditions import parse_number
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.tables.declare.columns import Column, find


class Nearest(NamedTuple):
    goal: float
    vary: Column
    columns: Sequence[Column]
    names: Sequence[str]  # the columns that name the rows of a user's lists

    @classmethod
    def of(cls, goal: object, vary: str | None, columns: Sequence[Column], names: Sequence[str]) -> "Nearest":
        with blame_keyword("nearest"):
            chance = next((column for column in columns if column.name == "psuccess" and column.is_result), None)
            if chance is None:
                raise InputError("it searches the column psuccess, which this table does not have")
            number = parse_number(str(goal), chance)
            if not 0 <= number <= 1:
                raise InputError("a chance is from 0% to 100%")
        axes = [column for column in columns if column.axis or column.name in names]
        if vary is None and not any(axis.name == "target" for axis in axes):
            raise InputError(
                f"there is no target to search. The axes are {listed(axis.name for axis in axes)}",
                remedies=[Remedy("To say which one", "vary")],
            )
        with blame_keyword("vary"):
            return cls(number, find(axes, vary or "target"), columns, names)

    def rows(self, table: pa.Table) -> pa.Table:
        """The nearest row for each combination of the other axes, in the table's order. On a tie, the first."""
        indexed, vary = IndexedTable(table, self.columns), self.vary.name
        others = [name for name in indexed.varying() if name != vary]
        if vary in self.names:  # searching a list's names also varies the axes that those names determine
            others = [name for name in others if not indexed.determines([vary], name)]
        others += [name for name in self.names if name != vary and not indexed.determines([name], vary)]
        group = indexed.keys(others)[1]
        gap = np.round(np.abs(np.asarray(table["psuccess"]) - self.goal), 13)
        order = np.lexsort((gap, group))
        return table.take(np.sort(order[np.unique(group[order], return_index=True)[1]]))
