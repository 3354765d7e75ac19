"""One of a user's lists, read against a table's axes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import Cell
from rerolltables.inputs.lists.axis_cells import AxisCells
from rerolltables.inputs.lists.bad_rows import Fault
from rerolltables.inputs.lists.sources import Columns, group_name
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.list_rules import ReadColumn, ReadList, RowError

MODIFIER = "modifier"  # the one axis that two lists may give, because their parts add up

_NO_NAMES = ("the DataFrame", "standard input", "rows_from", "Pasted list", "Second pasted list")


def _no_rows() -> Array:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class UsersList:
    """A list's columns, the values that it gives each of its axes, and its bad rows. Resolving fills them in order.

    A row of the sheet that holds a range is several rows here.
    """

    columns: Columns
    is_output: bool = False  # whether it is an earlier output, whose results are computed afresh
    decimal_mark: str | None = "."
    axis_cells: tuple[AxisCells, ...] = ()

    places: Array = field(default_factory=_no_rows)  # each row's index in the sheet
    picks: tuple[Array, ...] = ()  # for each of `axis_cells`, which of its readings each row has
    is_total: Array = field(default_factory=_no_rows)

    values: Mapping[str, list[Value]] = field(default_factory=dict)  # by axis
    unread: Mapping[str, Array] = field(default_factory=dict)  # by axis: the rows whose value is only a placeholder
    faults: Mapping[int, tuple[Fault, ...]] = field(default_factory=dict)  # by row
    notes: tuple[str, ...] = ()  # on its empty cells

    costs: Array | None = None  # of each row
    groups: tuple[list[int], ...] = ()  # the rows of each group

    own_names: Mapping[str, str] = field(default_factory=dict)  # what the table calls each of the user's own columns
    own_cells: pa.Table = field(default_factory=lambda: pa.table({}))
    own_columns: tuple[Column, ...] = ()
    name_columns: tuple[str, ...] = ()  # those of them that tell apart its rows, or its groups

    def __len__(self) -> int:
        return len(self.places)

    @property
    def sheet(self) -> Sheet:
        return self.columns.sheet

    @property
    def label(self) -> str:
        """A short name: that of its sheet or its file, or else of its side."""
        if self.columns.label:
            return self.columns.label
        path = Path(self.sheet.name)
        file, _, sheet = path.name.rpartition("#")
        if Path(file).suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
            return sheet
        if self.sheet.name in _NO_NAMES:
            return {"attacker": "Attackers", "defender": "Defenders", None: "List"}[self.columns.side]
        return path.stem

    @cached_property
    def cost_header(self) -> str | None:
        return next(iter(self.columns.headers_for("cost")), None)

    @cached_property
    def group_headers(self) -> list[str]:
        return self.columns.headers_for("together")

    @cached_property
    def good_rows(self) -> list[int]:
        return [row for row in np.flatnonzero(~self.is_total).tolist() if row not in self.faults]

    def cells(self, header: str) -> pa.ChunkedArray:
        """A column as it was typed, with a cell for each row."""
        return self.sheet.table[header].take(self.places)

    def rows_by_group(self) -> tuple[list[int], ...]:
        """The rows that act together, in the order of their first rows. A row of totals belongs to no group."""
        names = list(zip(*(self.cells(header).to_pylist() for header in self.group_headers), strict=True))
        rows_by_key: dict[tuple[str, ...], list[int]] = {}
        key: tuple[str, ...] = ()
        for row in np.flatnonzero(~self.is_total).tolist() if names else ():
            # A row with an empty name may belong to the group above, so that gets no results without it.
            if not any(map(is_blank, names[row])):
                key = tuple(map(group_name, names[row]))
            rows_by_key.setdefault(key, []).append(row)
        return tuple(rows_by_key.values())

    def cells_of(self, name: str) -> AxisCells | None:
        """The column that gives the whole of an axis, under its own name."""
        return next((cells for cells in self.axis_cells if cells.source is self.columns.source_of(name)), None)

    def as_read(self) -> ReadList:
        """What a game's own rules may know of it."""
        columns = {
            one.meaning.name: ReadColumn(one.headers, one.alias, one.is_chosen, bool(one.cells.null_count))
            for one in self.columns.sources
            if not one.is_added
        }
        has_both_sides = len(self.columns.described) > 1 and not self.is_output
        return ReadList(
            columns,
            self.values,
            self.columns.free,
            self.columns.texts,
            lambda header: self.cells(header).to_pylist(),
            has_both_sides,
            self.columns.ignored_words,
            self.columns.undecided,
            self.rows_by_group,
        )

    def row_number(self, row: int) -> int:
        """The number that a spreadsheet shows for a row."""
        return int(self.sheet.row_numbers[self.places[row]])

    def with_faults(self, errors: Iterable[RowError]) -> "UsersList":
        faults = dict(self.faults)
        for row, error, header in errors:
            fault = Fault(Cell(self.sheet.name, self.row_number(row), header), error.cause, error.remedies)
            faults[row] = (*faults.get(row, ()), fault)
        return replace(self, faults=faults)
