"""Cells as a spreadsheet puts them on the clipboard: with tabs between them, and in quotes only if they need it."""

import re
from collections.abc import Collection
from dataclasses import replace

from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.sheet_cells import text_of_cell
from rerolltables.rows.origin import TypedList

# A quote is text, unless it wraps the whole cell. A cell cannot hold a tab, so two stray quotes do not join two rows.
_CELL = re.compile(r'(?:"((?:[^"\t]|"")*+)"|([^\t\n]*))(\t|\n|\Z)')


def is_clipboard(text: str) -> bool:
    """Text with no tab, whose first line has commas or semicolons, was copied from a CSV file."""
    return "\t" in text or not re.search("[,;]", text.strip().partition("\n")[0])


def read_clipboard(name: str, text: str, known: Collection[str]) -> Sheet:
    rows: list[list[str]] = [[]]
    for cell in _CELL.finditer(re.sub(r"\r\n?", "\n", text)):
        rows[-1].append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if cell[3] == "\n":
            rows.append([])
    return replace(Sheet.of_rows(name, rows, known), decimal_mark=None)


def clipboard_rows(typed: TypedList, counted_once: str | None = None) -> list[list[str]]:
    """A list's header and cells. In the column `counted_once`, a cell that was merged stays only in its first row."""
    headers = typed.cells.column_names
    rows = [list(map(text_of_cell, row)) for row in zip(*(one.to_pylist() for one in typed.cells.columns), strict=True)]
    for row, place in typed.merged:
        if headers[place] == counted_once:
            rows[row][place] = ""
    return [headers, *rows]
