"""One of a user's lists, read against a table's axes."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.audience import is_form
from rerolltables.engine.arrays import Array
from rerolltables.errors import Cell, InputError, listed, quoted, some_of
from rerolltables.inputs.lists.axis_cells import AxisCells, Reading, expand_ranges, read_cells
from rerolltables.inputs.lists.axis_headers import Headers
from rerolltables.inputs.lists.bad_rows import Fault
from rerolltables.inputs.lists.ignored_words import report_ignored
from rerolltables.inputs.lists.name_columns import likely_names
from rerolltables.inputs.lists.own_columns import find_decimal_mark, own_cells, own_column
from rerolltables.inputs.lists.total_rows import find_totals
from rerolltables.inputs.request import Request
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.rolls import Roll
from rerolltables.notation.shorthands import Shorthand
from rerolltables.remarks import remark, warn
from rerolltables.rows.factors import OwnList
from rerolltables.tables.declare.axes import Axis, Value
from rerolltables.tables.declare.columns import BAND, COST, PROBLEM, Column, free_name, normalize_name

MODIFIER = "modifier"  # the one axis that several columns may give, because their parts add up


class UsersList:
    """One list: the values that it gives each of its axes, its other columns, and its bad rows.

    A row of the sheet that holds a range becomes several rows here.
    """

    def __init__(self, headers: Headers, request: Request) -> None:
        sheet, taken = headers.sheet, headers.taken
        self.sheet, self.headers, self._request = sheet, headers, request
        numbers = [header for header, one in taken.items() if isinstance(one, Column) and one.style != "text"]
        self.decimal_mark = find_decimal_mark(sheet, numbers)
        self.axis_cells = [
            read_cells(sheet.table[header], header, meaning, request, self.decimal_mark, self.is_output)
            for header, meaning in taken.items()
        ]
        self._sources, readings = expand_ranges(self.axis_cells)

        self.values: dict[str, list[Value]] = {}  # by axis
        self.modifier_parts: list[list[Any]] = []  # what columns in players' notation add to the modifier
        self._unread: dict[str, Array] = {}  # by axis: the rows whose value is only a placeholder
        self._given_by: dict[str, str] = {}  # the header of each axis
        for column, rows in zip(self.axis_cells, readings, strict=True):
            self._take_values(column, rows)

        self.faults: dict[int, list[Fault]] = defaultdict(list)  # by row
        self.is_total = self._find_totals()[self._sources]
        self._find_faults()
        self.cost_header: str | None = None  # the column that --cost names, if it is in this list
        self.columns: list[Column] = []  # the user's own
        self._own_cells: dict[str, pa.ChunkedArray] = {}
        self._own_names: dict[str, str] = {}  # by header

    def __len__(self) -> int:
        return len(self._sources)

    @cached_property
    def is_output(self) -> bool:
        """Whether it is an earlier output, whose results are computed afresh."""
        results = {normalize_name(column.name) for column in self._request.kind.results if not column.added_by}
        return results <= set(map(normalize_name, self.sheet.table.column_names))

    @property
    def name_column(self) -> str | None:
        """The column that names its rows. A column in players' notation is used only if there is no other."""
        names = likely_names(pa.table(self._own_cells), self.columns)
        return min(names, key=lambda name: name in self.headers.taken, default=None)

    @property
    def first_axis(self) -> int:
        """The index, among the table's axes, of the earliest one that this list gives."""
        return min(map(list(self._request.kind.list_axes).index, self.values))

    def good_rows(self) -> list[int]:
        return [row for row in np.flatnonzero(~self.is_total).tolist() if row not in self.faults]

    def cells(self, header: str) -> pa.ChunkedArray:
        """A column as it was typed, with a cell for each row."""
        return self.sheet.table[header].take(self._sources)

    def row_number(self, row: int) -> int:
        """The number that a spreadsheet shows for a row."""
        return int(self.sheet.row_numbers[self._sources[row]])

    def own_name(self, header: str) -> str | None:
        """What the table calls one of the user's own columns. None if it is not kept."""
        return self._own_names.get(header)

    def add_fault(self, row: int, message: str, header: str | None = None) -> None:
        self.faults[row].append(Fault(Cell(self.sheet.name, self.row_number(row), header), message))

    def fill_implied(self, given_elsewhere: Collection[str]) -> None:
        """Fill in what a shorthand implies, like 0 rerolls for `d100`, unless a column or an option gives it."""
        for column in self.axis_cells:
            if isinstance(column.meaning, Shorthand):
                for name, value in column.meaning.implies.items():
                    if name not in given_elsewhere:
                        self.values.setdefault(name, [value] * len(self))

    def keep_own_columns(self, earlier: Sequence[str], given: Collection[str]) -> None:
        """Keep the columns that are not axes. Rename any that clashes with a column of the table or an `earlier` list.

        `given` has the axes and options that were given, which decide the columns that the table has.
        """
        kind, table = self._request.kind, self.sheet.table
        axes = set(map(normalize_name, kind.axes))
        results = {column.name for column in kind.results if not column.added_by}
        if self.is_output:
            given = {*given, *kind.given_in(table.column_names)}
        ours = {normalize_name(name) for name in (*(column.name for column in kind.columns(given=given)), BAND)}
        if self.is_output or self._has_problem_column:
            ours.add(PROBLEM.name)
        for header in table.column_names:
            word, meaning = normalize_name(header), self.headers.taken.get(header)
            is_axis = isinstance(meaning, Column) and meaning.name in kind.axes
            is_empty_axis = word in axes and table[header].null_count == len(table)
            is_old_result = self.is_output and (word in ours - axes or header in results)
            is_cost = word == COST and header == self.cost_header
            if is_axis or is_empty_axis or is_old_result or is_cost:
                continue
            name = header
            if word in ours:
                name = f"your_{header}"
            elif header.lower() in map(str.lower, earlier) and Path(self.sheet.name).suffix:
                name = f"{Path(self.sheet.name).stem}_{header}"
            other_headers = [other for other in table.column_names if other != header]
            name = free_name(name, [*earlier, *self._own_cells, *other_headers])
            self._own_cells[name] = own_cells(self.sheet, header, self.decimal_mark).take(self._sources)
            self._own_names[header] = name
            self.columns.append(own_column(name, self._own_cells[name]))

    def explain(self) -> None:
        """Tell the user how the list was understood."""
        name, kind = self.sheet.name, self._request.kind
        taken = [
            column.header if column.axes == [column.header] else f"{column.header} as {listed(column.axes)}"
            for column in self.axis_cells
        ]
        side = f", the {self.headers.side}s" if self.headers.side and len(self._request.lists) > 1 else ""
        if not is_form():  # a form shows this over each column
            remark(f"{name}{side}: the axes are from {'; '.join(taken)}.")
        for column in self.axis_cells:
            has_gaps = np.isin(column.codes[self._sources][~self.is_total], column.gaps).any()
            if has_gaps and isinstance(column.meaning, Column):
                fallback, *others = self._request.values(column.meaning.name) or [None, None]
                if not others:
                    remark(f"{name}: the empty cells of {column.header} count as {column.meaning.show(fallback)}.")
        for axis, values in self.values.items():
            report_ignored(name, kind, axis, values, self.values.keys())
        for axis, header in self._given_by.items():
            self._warn_of_doubtful_cells(header, kind.list_axes[axis], self.values[axis])

    def _warn_of_doubtful_cells(self, header: str, axis: Axis, values: Sequence[Value]) -> None:
        """Warn of cells that were read, but may have been meant otherwise."""
        for pattern, advice, header_pattern in axis.cell_cautions:
            if not re.search(header_pattern, normalize_name(header)):
                continue
            if cells := [cell for cell in self.headers.cells(header) if re.search(pattern, plain_text(str(cell)))]:
                warn(f"{self.sheet.name}: in the column {header}, {quoted(cells[0])} {advice}.")
        if re.search("(die|dice|sides)$", normalize_name(header)):  # where 12 may stand for a d12
            rolls = (axis.parsed(values[row]) for row in self.good_rows())
            if all(isinstance(roll, Roll) and not roll.terms for roll in rolls):
                warn(
                    f"{self.sheet.name}: the column {header} has only numbers, so no dice are rolled. "
                    "If they are sizes of dice, write rolls, like d12 or 2d6."
                )

    def warn_of_totals(self, is_grouped: bool) -> None:
        if rows := self.sheet.row_numbers[self._sources[self.is_total]].tolist():
            fate = "left out" if is_grouped else "kept without results"
            warn(f"{self.sheet.name}: row {some_of(rows)} only adds up the others, so it is {fate}.")

    def for_sweep(self, key: str) -> OwnList:
        problems = None
        if self._has_problem_column:
            texts = ["a row of totals" if is_total else None for is_total in self.is_total]
            for row, faults in self.faults.items():
                texts[row] = "; ".join(map(str, faults))
            problems = pa.array(texts, pa.string())
        return OwnList(key, pa.table(self._own_cells), problems, self._unread)

    @property
    def _has_problem_column(self) -> bool:
        return self._request.keep_going or bool(self.is_total.any())

    def _take_values(self, column: AxisCells, rows: Reading) -> None:
        implied = column.meaning.implies if isinstance(column.meaning, Shorthand) else {}
        for name in column.axes:
            if name == MODIFIER and isinstance(column.meaning, Shorthand):
                self.modifier_parts.append([row.get(name, 0) for row in rows])
                continue
            if name in self._given_by:
                both = f"{self._given_by[name]} and {column.header}"
                raise InputError(f"the columns {both} both give {name}; keep one", keywords=[name])
            if self._request.overrules_default(name) and (name in implied or not column.gaps):
                raise InputError(f"{name} is both a column here and an option; drop one of the two", keywords=[name])
            placeholder = implied.get(name, next(iter(self._request.values(name)), 0))
            self._given_by[name] = column.header
            self.values[name] = [row.get(name, placeholder) for row in rows]
            if column.errors:
                self._unread[name] = _is_unreadable(column)[self._sources]

    def _find_totals(self) -> Array:
        headers, taken = self.sheet.table.column_names, self.headers.taken
        first_own = [header for header in headers if header not in taken][:1]
        is_unreadable = np.any([_is_unreadable(column) for column in self.axis_cells], axis=0)
        return find_totals(self.sheet.table, list({headers[0], *first_own}), list(taken), is_unreadable)

    def _find_faults(self) -> None:
        """In a row with an extra cell, the others may be in the wrong columns, so only that fault is reported."""
        numbers = self.sheet.row_numbers[self._sources]
        has_extra_cell = np.isin(numbers, list(self.sheet.faults))
        for row in np.flatnonzero(has_extra_cell).tolist():
            self.add_fault(row, self.sheet.faults[numbers[row]])
        for column in self.axis_cells:
            is_bad = _is_unreadable(column)[self._sources] & ~self.is_total & ~has_extra_cell
            for row in np.flatnonzero(is_bad).tolist():
                self.add_fault(row, column.errors[column.codes[self._sources[row]]], column.header)


def _is_unreadable(column: AxisCells) -> Array:
    return np.isin(column.codes, list(column.errors))
