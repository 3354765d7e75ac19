"""A user's own columns, and the decimal mark of their sheet."""

from collections.abc import Iterable

import pyarrow as pa

from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.sheet_cells import decimal_mark_in, is_placeholder, number_in
from rerolltables.tables.declare.columns import Column, Style
from rerolltables.tables.declare.deferred import pc


def find_decimal_mark(sheet: Sheet, number_headers: Iterable[str]) -> str | None:
    """The decimal mark in these columns' unambiguous cells, or else the file format's. None if it is unclear."""
    columns = (sheet.table[header] for header in number_headers)
    texts = (text for cells in columns if cells.type == pa.string() for text in _distinct(cells[:5000]))
    return decimal_mark_in(texts, sheet.decimal_mark)


def with_points(cells: pa.ChunkedArray, decimal_mark: str | None) -> pa.ChunkedArray | None:
    """A column of text, with a point for each decimal mark. None if the mark is unknown, or is in doubt here."""
    if decimal_mark == ".":
        return cells
    if decimal_mark is None or pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    return pc.replace_substring(cells, decimal_mark, ".")


def own_cells(sheet: Sheet, header: str, decimal_mark: str | None) -> pa.ChunkedArray:
    """A column as numbers if it can be written back exactly as it was. So 007 and 1.50 stay text."""
    cells = sheet.table[header]
    if sheet.is_typed or cells.null_count == len(cells):
        return cells
    if _all_match(cells, r"^(0|-?[1-9]\d{0,14})$"):
        return cells.cast(pa.int64())
    if _all_match(cells, r"^(0|-?[1-9]\d*|-?(0|[1-9]\d*)[.,]\d*[1-9])$"):
        numbers = with_points(cells, decimal_mark or decimal_mark_in(_distinct(cells), None))
        if numbers is not None and all(
            "," not in text and bare_number(float(text)) == text for text in _distinct(numbers)
        ):
            return numbers.cast(pa.float64())
    return cells


def own_column(name: str, cells: pa.ChunkedArray) -> Column:
    styles: dict[pa.DataType, Style] = {pa.string(): "text", pa.int64(): "whole", pa.float64(): "number"}
    mostly_numbers = False
    if cells.type == pa.string():
        filled = [cell for cell in cells[:1000].to_pylist() if not is_placeholder(cell)]
        mostly_numbers = 2 * sum(number_in(cell) is not None for cell in filled) >= max(len(filled), 1)
    description = "Your own column, as it was."
    return Column(name, name, description, styles[cells.type], users_own=True, mostly_numbers=mostly_numbers)


def _distinct(cells: pa.ChunkedArray) -> list[str]:
    return list(pc.unique(cells).drop_null().to_pylist())


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(cells, pattern), min_count=0).as_py())
