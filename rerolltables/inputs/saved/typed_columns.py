"""Give the cells of a saved table their types. A cell that cannot be read is named by its row and column."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from rerolltables.errors import Cell, InputError
from rerolltables.inputs.lists.own_columns import own_cells, with_points
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.sheet_cells import is_blank, is_placeholder
from rerolltables.rows.arrow_cells import arrow_type
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import pc


@dataclass(frozen=True)
class ColumnReader:
    """Reads the blocks of one file. Any column that is not `known` is the user's own."""

    known: Mapping[str, Column]  # by header
    decimal_mark: str | None
    has_gaps: bool  # groups, and rows that were kept without results, may lack a value of any axis
    _cache: dict[tuple[str, object], Value] = field(default_factory=dict)  # the axes' cells that were read so far

    def read(self, sheet: Sheet, header: str) -> pa.ChunkedArray:
        column, cells = self.known.get(header), sheet.table[header]
        if column is None:
            return own_cells(sheet, header, self.decimal_mark)
        if column.style == "text" and not column.axis:
            return cells.cast(pa.string())
        values = None if column.axis else self._plain_results(cells, column)
        if values is None:
            values = self._parse_distinct(sheet, header, column)
        if column.style != "number":
            return values
        if sheet.is_typed:  # a typed file keeps its type, so that all its blocks agree
            is_whole = cells.type == pa.int64()
        else:
            is_whole = pc.all(pc.equal(values, pc.floor(values)), min_count=0).as_py()
        return values.cast(pa.int64()) if is_whole else values

    def _plain_results(self, cells: pa.ChunkedArray, column: Column) -> pa.ChunkedArray | None:
        """Convert a column of results in one step. None if some cell needs the slow parser."""
        if cells.type == pa.string() and column.style != "whole":
            cells = with_points(cells, self.decimal_mark)
        if cells is None:
            return None
        with suppress(pa.ArrowInvalid):
            values = cells.cast(arrow_type(column))
            least, most = (0, 1) if column.is_chance else (-(2**53), 2**53)
            if pc.all(pc.and_(pc.greater_equal(values, least), pc.less_equal(values, most)), min_count=0).as_py():
                return values
        return None

    def _parse_distinct(self, sheet: Sheet, header: str, column: Column) -> pa.ChunkedArray:
        """Convert a column with the slow parser, which sees each distinct cell once."""
        encoded = pc.dictionary_encode(sheet.table[header], null_encoding="encode").combine_chunks()
        values: list[Value] = []
        for cell in encoded.dictionary.to_pylist():
            try:
                value = self._cache[header, cell] if (header, cell) in self._cache else self._parse(cell, column)
            except InputError as error:
                row = int(sheet.row_numbers[pc.index(encoded.indices, len(values)).as_py()])
                message = f"{sheet.name}: row {row}, column {header}: {error}"
                raise InputError(message, cells=[Cell(sheet.name, row, header)]) from None
            if column.axis:
                self._cache[header, cell] = value
            values.append(value)
        return pa.chunked_array([pa.array(values, arrow_type(column)).take(encoded.indices)])

    def _parse(self, cell: Any, column: Column) -> Value:
        may_be_empty = not column.axis or column.axis.may_be_empty or self.has_gaps
        if is_blank(cell) and not may_be_empty:
            raise InputError("the cell is empty")
        try:
            return None if is_blank(cell) else column.read_cell(cell, self.decimal_mark)
        except InputError:
            if may_be_empty and is_placeholder(cell):
                return None
            raise
