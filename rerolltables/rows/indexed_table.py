"""A table in memory, with an index of each column's distinct values."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.tables.declare.columns import PROBLEM, Column
from rerolltables.tables.declare.deferred import pc


class IndexedTable:
    """A table and its columns' descriptions. Each column's distinct values are found once, when first needed."""

    def __init__(self, table: pa.Table, columns: Sequence[Column]) -> None:
        self.table = table
        self.columns = {column.name: column for column in columns}
        self._levels: dict[str, tuple[list[Any], Array]] = {}

    def where(self, keep: Array) -> "IndexedTable":
        return IndexedTable(self.table.filter(keep), list(self.columns.values()))

    def levels(self, name: str) -> tuple[list[Any], Array]:
        """A column's distinct values, and each row's index among them.

        An axis has its own order. Other numbers are sorted, and other text keeps the user's order.
        """
        if name not in self._levels:
            cells, axis = self.table[name], self.columns[name].axis
            found = pc.unique(cells).to_pylist()
            filled = [value for value in found if value is not None]
            if axis:
                values = axis.ordered(filled)
            elif cells.type == pa.string():
                values = filled
            else:
                values = sorted(filled)
            if None in found:
                values.append(None)
            self._levels[name] = values, np.asarray(pc.index_in(cells, pa.array(values, cells.type)))
        return self._levels[name]

    def filled(self, name: str) -> list[Any]:
        """A column's distinct values, without the empty value that rows with a problem have."""
        values, axis = self.levels(name)[0], self.columns[name].axis
        return values if axis and axis.may_be_empty else [value for value in values if value is not None]

    def keys(self, names: Sequence[str]) -> tuple[Array, Array]:
        """Number the distinct combinations of these columns. Returns the first row of each, and each row's number."""
        first, place = np.zeros(min(len(self.table), 1), int), np.zeros(len(self.table), int)
        for values, codes in map(self.levels, names):
            _, first, place = np.unique(place * len(values) + codes, return_index=True, return_inverse=True)
        return first, place

    def varying(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.axis and len(self.filled(name)) > 1]

    def count(self, names: Sequence[str]) -> int:
        """The number of distinct combinations of these columns."""
        return len(self.keys(names)[0])

    def determines(self, used: Sequence[str], name: str) -> bool:
        """Whether rows that agree on the columns used also agree on this one."""
        return self.count([*used, name]) == self.count(used)

    def undetermined(self, used: Sequence[str], among: Sequence[str]) -> list[str]:
        """Those of some columns that vary among rows which agree on the columns used."""
        first, place = self.keys(used)
        return [name for name in among if ((codes := self.levels(name)[1]) != codes[first][place]).any()]

    def undetermined_axes(self, used: Sequence[str]) -> list[str]:
        return self.undetermined(used, self.varying())

    def constants(self, used: Sequence[str] = ()) -> str:
        """A sentence that gives each axis with only one value, except those `used` and those stated in the rules."""
        hidden = {*used, *self.varying(), *(name for name, column in self.columns.items() if column.is_dice_rule)}
        fixed = [column for name, column in self.columns.items() if column.axis and name not in hidden]
        fixed = [column for column in fixed if not self._differs_in_a_group(column.name)]
        values = [(column, value) for column in fixed for value in self.filled(column.name)]
        words = [describe(column, value) for column, value in values if not column.means_none(value)]
        return f"With {', '.join(words)}." if words else ""

    def _differs_in_a_group(self, name: str) -> bool:
        """Whether an axis is empty in some good rows but not all. It is empty where the members of a group differ."""
        cells = self.table[name]
        if PROBLEM.name in self.columns:
            cells = cells.filter(pc.is_null(self.table[PROBLEM.name]))
        return bool(0 < cells.null_count < len(cells))

    def labels(self, names: Sequence[str], rows: Array) -> list[tuple[Any, ...]]:
        """The values of these columns in these rows."""
        columns = [self.table[name].take(rows).to_pylist() for name in names]
        return list(zip(*columns, strict=True)) if names else [()] * len(rows)


def describe(column: Column, value: Any, shown: str = "") -> str:
    """A value with its label, like `offense die d100` or `strategy: greedy`. `shown` is another name for the value."""
    shown = shown or column.show(value)
    return column.label.lower() + (" " if re.search(r"\d", shown) and " " not in shown else ": ") + shown
