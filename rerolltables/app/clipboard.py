"""Cells as a spreadsheet puts them on the clipboard: with tabs between them, and in quotes only if they need it."""

import re
from collections.abc import Collection, Sequence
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


def clipboard_text(typed: TypedList, numbers: Sequence[int], counted_once: str | None) -> str:
    """A list's first rows, on the lines with these numbers, and its header on the line above.

    In the column `counted_once`, a cell that was merged stays only in its first row.
    """
    headers, cells = typed.cells.column_names, typed.cells[: len(numbers)]
    rows = [list(map(text_of_cell, row)) for row in zip(*(one.to_pylist() for one in cells.columns), strict=True)]
    for row, place in typed.merged:
        if headers[place] == counted_once and row < len(rows):
            rows[row][place] = ""
    lines = {
        min(numbers, default=2) - 1: [*headers, *[""] * (len(headers) < 2)],
        **dict(zip(numbers, rows, strict=True)),
    }
    return "".join("\t".join(map(_quoted, lines.get(number, ()))) + "\n" for number in range(1, max(lines) + 1))


def _quoted(cell: str) -> str:
    text = cell.replace("\t", " ")
    return '"' + text.replace('"', '""') + '"' if re.search('^"|[\r\n]', text) else text
