"""The filled cells of an xls file, the format of Excel before 2007."""

import io
from collections.abc import Iterator

import xlrd

from rerolltables.errors import InputError
from rerolltables.inputs.reading.tabs import FilledRow, Merge, Tab, date_text, error_text
from rerolltables.notation.sheet_cells import text_of_cell


class XlsBook:
    def __init__(self, content: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
            )
        except Exception as error:  # a damaged file makes xlrd raise errors of many kinds
            raise InputError(
                f"cannot be read as a workbook: {error}. If it has a password, save a copy without one"
            ) from None

    def properties(self) -> dict[str, str]:
        return {}  # xlrd does not read them

    def tabs(self) -> Iterator[Tab]:
        for sheet in self._book.sheets():
            merges = [Merge(left + 1, top + 1, bottom) for top, bottom, left, _ in sheet.merged_cells]
            yield Tab(sheet.name, not sheet.visibility, self._rows(sheet), merges)

    def _rows(self, sheet: xlrd.sheet.Sheet) -> Iterator[FilledRow]:
        for row in range(1, sheet.nrows + 1):
            typed = enumerate(zip(sheet.row_types(row - 1), sheet.row_values(row - 1), strict=True), 1)
            cells = {column: self._text(kind, value, row, column) for column, (kind, value) in typed if value != ""}
            if cells:
                yield row, cells

    def _text(self, kind: int, value: str | float, row: int, column: int) -> str:
        if kind == xlrd.XL_CELL_ERROR:
            return error_text(xlrd.error_text_from_code.get(value, "#VALUE!"), row, column)
        if kind == xlrd.XL_CELL_DATE:
            return date_text(float(value), bool(self._book.datemode))
        return text_of_cell(bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value)
