"""A user's own columns, and the decimal mark of their sheet."""

import re
from collections.abc import Iterable

import pyarrow as pa

from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.sheet_cells import GROUPED, is_placeholder, number_in
from rerolltables.tables.declare.columns import Column, Style
from rerolltables.tables.declare.deferred import pc


def find_decimal_mark(sheet: Sheet, number_headers: Iterable[str]) -> str | None:
    """The decimal mark in these columns' unambiguous cells, or else the file format's. None if it is unclear."""
    seen = set()
    for cells in (sheet.table[header] for header in number_headers):
        if cells.type == pa.string():
            sample = pc.unique(cells[:5000])
            unambiguous = sample.filter(pc.invert(pc.match_substring_regex(sample, GROUPED)))
            for mark in ".,":
                if pc.any(pc.match_substring_regex(unambiguous, rf"\d[{mark}]\d+\D*$")).as_py():
                    seen.add(mark)
    if not seen:
        return sheet.decimal_mark
    return seen.pop() if len(seen) == 1 else None


def own_cells(sheet: Sheet, header: str, decimal_mark: str | None) -> pa.ChunkedArray:
    """A column as numbers if it can be written back exactly as it was. So 007 and 1.50 stay text."""
    cells = sheet.table[header]
    if sheet.is_typed or cells.null_count == len(cells):
        return cells
    if _all_match(cells, r"^(0|-?[1-9]\d{0,14})$"):
        return cells.cast(pa.int64())
    mark = decimal_mark or ("," if pc.any(pc.match_substring(cells, ",")).as_py() else ".")
    if _all_match(cells, rf"^(0|-?[1-9]\d*|-?(0|[1-9]\d*)[{mark}]\d*[1-9])$"):
        with_points = pc.replace_substring(cells, mark, ".")
        distinct = pc.unique(with_points).drop_null().to_pylist()
        is_ambiguous = decimal_mark is None and any(re.match(GROUPED, text) for text in distinct)
        if not is_ambiguous and all(bare_number(float(text)) == text for text in distinct):
            return with_points.cast(pa.float64())
    return cells


def own_column(name: str, cells: pa.ChunkedArray) -> Column:
    styles: dict[pa.DataType, Style] = {pa.string(): "text", pa.int64(): "whole", pa.float64(): "number"}
    mostly_numbers = False
    if cells.type == pa.string():
        filled = [cell for cell in cells[:1000].to_pylist() if not is_placeholder(cell)]
        mostly_numbers = 2 * sum(number_in(cell) is not None for cell in filled) >= max(len(filled), 1)
    description = "Your own column, as it was."
    return Column(name, name, description, styles[cells.type], users_own=True, mostly_numbers=mostly_numbers)


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(cells, pattern), min_count=0).as_py())
