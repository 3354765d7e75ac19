"""Read CSV and TSV, with any separator and encoding, and with titles or notes around the table.

A file of any size is read the same way. It is cut at the ends of rows into blocks, checking its quotes on the way,
and pyarrow splits each block into cells of text. pyarrow's own `open_csv` does not do for this: it silently takes the
rows after an unclosed quote for one cell, and it cannot go back to a block.
"""

import csv
import hashlib
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from rerolltables.errors import Cell, InputError, blame
from rerolltables.inputs.reading.find_header import Header, find_header, header_score, top_rows
from rerolltables.inputs.reading.limits import MAX_COLUMNS, is_too_sparse
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.reading.text_encoding import MAX_BYTES, decode, detect_encoding
from rerolltables.rows.workers.machine import check_memory

BLOCK_BYTES = 2**22
_SAMPLE_BYTES = 100_000  # for finding the separator and the header
_LONGEST_CELL = 2**20  # bytes; a quote that stays open for longer was never closed
_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([ -~\t])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)  # Excel's way to name the separator
_QUOTED = rb'"(?:[^"]++|"")*+"'


class Dialect(NamedTuple):
    separator: str
    is_padded: bool  # whether spaces after a separator are padding

    @classmethod
    def of(cls, sample: str, known: Collection[str]) -> "Dialect":
        """Detect the dialect. Unless a `sep=` line names it, the separator is the one that gives the best header."""

        def best_header(separator: str) -> tuple[int, int]:
            top = top_rows(enumerate(cls(separator, False).split(sample), 1))
            scores = [header_score(row, known) for _, row in top] or [(0, 0)]
            has_known_names = max(scores)[0] > 0
            return max(scores) if has_known_names else scores[0]

        declared = _SEP_LINE.match(sample)
        separator = declared[1] if declared else max(_SEPARATORS, key=best_header)
        unquoted = re.sub(r'"[^"]*"', '"', sample)
        is_mostly_spaced = 3 * unquoted.count(f"{separator} ") > 2 * unquoted.count(separator)
        return cls(separator, is_mostly_spaced or f'{separator} "' in unquoted)

    def split(self, text: str) -> Iterator[list[str]]:
        """The cells of a few rows, which may differ in length."""
        return csv.reader(io.StringIO(text, newline=""), delimiter=self.separator, skipinitialspace=self.is_padded)

    def without_padding(self, data: bytes) -> bytes:
        if not self.is_padded:
            return data
        cell_start = rb"(?<![^%s\r\n])" % re.escape(self.separator).encode()
        return re.sub(cell_start + rb"(?: *(%s)| +)" % _QUOTED, rb"\1", data)

    def scan_quotes(self, data: bytes) -> tuple[int, int | None]:
        """Count the line breaks inside quoted cells, up to the first quote that does not close at the end of a cell.

        Returns that count, and the position of that quote if any. A quote inside a cell, as in 6" gun, is text.
        """
        ends = re.escape(self.separator).encode() + rb"\r\n"
        # A pattern that starts with the quote itself is searched for much faster.
        opening = rb'(?<![^%s]) *"' % ends if self.is_padded else rb'"(?<![^%s]")' % ends
        quoted_cell = re.compile(rb'%s((?:[^"]++|"")*+"(?![^%s]))?' % (opening, ends))
        contents = quoted_cell.findall(data) if b'"' in data else []  # empty for a quote that is not closed
        if all(contents):
            return _count_lines(b"".join(contents)), None
        closed = contents.index(b"")
        unclosed = next(islice(quoted_cell.finditer(data), closed, None))
        return _count_lines(b"".join(contents[:closed])), unclosed.start()


class Block(NamedTuple):
    start: int  # in bytes
    stop: int
    first_row: int  # as a spreadsheet would number it
    rows: int


@dataclass(frozen=True)
class CsvFile:
    """A sequence of sheets, one for each block. Each can be read on its own, from any thread."""

    name: str
    content: Path | bytes  # in UTF-8
    dialect: Dialect
    header: Header
    blocks: tuple[Block, ...]
    notes: tuple[str, ...]

    @classmethod
    def open(cls, name: str, content: Path | bytes, known: Collection[str], encoding: str | None) -> "CsvFile":
        """Find the header and the blocks. `known` are the names that the header is likely to have."""
        with _binary(content) as file:
            chosen = encoding or detect_encoding(file.read(MAX_BYTES))
        is_guess = not encoding and not chosen.lower().startswith(("ascii", "utf"))
        notes = (f"{name}: its text was read as {chosen}. If its letters look wrong, save it as CSV UTF-8.",)
        content = _in_utf8(content, chosen)
        with _binary(content) as file:
            sample = file.read(_SAMPLE_BYTES).decode("utf-8-sig", "replace")  # it may end inside a character
            dialect = Dialect.of(sample, known)
            blocks = tuple(_cut_into_blocks(name, file, dialect))
        rows = list(enumerate(dialect.split(_SEP_LINE.sub("", sample, count=1)), 1))
        header = find_header(rows, known)
        _check_size(header, blocks, sampled_rows=len(rows))
        return cls(name, content, dialect, header, blocks, notes if is_guess else ())

    def __len__(self) -> int:
        return len(self.blocks)

    def __getitem__(self, number: int) -> Sheet:
        block = self.blocks[number]
        with _binary(self.content) as file, blame(self.name):
            file.seek(block.start)
            data = self.dialect.without_padding(file.read(block.stop - block.start))
            table, uneven = self._parse(data, block.first_row)

        numbers = np.arange(block.first_row, block.first_row + len(table) + len(uneven))
        even_numbers = np.delete(numbers, [number - block.first_row for number in uneven])
        sheet = Sheet.of_text(self.name, self.header.names, table.columns, even_numbers)
        if uneven:
            sheet = Sheet.joined([sheet, Sheet.of_cells(self.name, self.header.names, uneven.items())])
        sheet = replace(sheet, decimal_mark="." if self.dialect.separator == "," else None, notes=self.notes)
        sheet = sheet.under(self.header, is_last=block is self.blocks[-1])
        if block is self.blocks[-1] and not data.endswith((b"\n", b"\r")):
            sheet = self._with_cut_row_as_fault(sheet, uneven, int(numbers[-1]))
        has_apostrophes = b"'" in data or "'" in "".join(self.header.names)
        return sheet.without_formula_guards() if has_apostrophes else sheet

    def fingerprint(self) -> str:
        with _binary(self.content) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _parse(self, data: bytes, first_row: int) -> tuple[pa.Table, dict[int, list[str]]]:
        """The rows that have as many cells as the header, and the other rows by their numbers."""
        uneven: dict[int, list[str]] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven[first_row + row.number - 1] = next(self.dialect.split(row.text))
            return "skip"

        names = [str(place) for place in range(len(self.header.names))]
        decode(data, "utf-8")  # only to check that it is valid
        try:
            table = arrow_csv.read_csv(
                pa.py_buffer(data),
                arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                arrow_csv.ParseOptions(
                    delimiter=self.dialect.separator,
                    newlines_in_values=b'"' in data,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid as error:
            raise InputError(f"cannot be read as CSV: {error}") from None
        return table, uneven

    def _with_cut_row_as_fault(self, sheet: Sheet, uneven: dict[int, list[str]], last: int) -> Sheet:
        """The file stops inside its last row. If only that row is short, the rest of it may be lost."""
        width = max(place for place, name in enumerate(self.header.names, 1) if name.strip())
        short = [number for number, row in uneven.items() if len(row) < width]
        if sheet.row_numbers[np.isin(sheet.row_numbers, short)].tolist() != [last]:
            return sheet
        fault = (
            f"it has only {len(uneven[last])} of {width} cells, so the file may have been cut short. Save or copy the "
            "file again. If the row is complete, press Enter at its end"
        )
        return replace(sheet, faults={**sheet.faults, last: fault})


def _check_size(header: Header, blocks: Sequence[Block], sampled_rows: int) -> None:
    width = len(header.names)
    if width > MAX_COLUMNS:
        raise InputError(
            f"row {header.row} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Delete the columns that are not part of the table"
        )
    if (
        header.row == sampled_rows
        and blocks[-1].stop > _SAMPLE_BYTES
        and sum(block.rows for block in blocks) > header.row
    ):
        raise InputError(f"its header must end within the first {_SAMPLE_BYTES:,} bytes. Use fewer or shorter names")
    for block in blocks:
        if is_too_sparse(block.rows, width, block.stop - block.start):
            raise InputError(
                f"it has {width:,} columns, and nearly all their cells down to row {block.first_row + block.rows - 1} "
                "are missing. Delete the rows and the columns that are not part of the table"
            )


def _binary(content: Path | bytes) -> io.BufferedReader | io.BytesIO:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def _in_utf8(content: Path | bytes, encoding: str) -> Path | bytes:
    """A file that is in UTF-8 already stays on disk. Any other is converted in memory, so that it can be cut."""
    if encoding.lower() in ("ascii", "utf-8", "utf-8-sig"):
        return content
    with _binary(content) as file:
        check_memory(5 * file.seek(0, io.SEEK_END), f"reading {encoding}", "Save it as UTF-8, which can be of any size")
        file.seek(0)
        return decode(file.read(), encoding).encode()


def _cut_into_blocks(name: str, file: BinaryIO, dialect: Dialect) -> Iterator[Block]:
    """Split the file at row ends. Refuse a quote that never closes, because it would swallow the rows after it."""
    file.seek(0)
    start = 3 if file.read(3) == "\ufeff".encode() else 0
    size, row = file.seek(0, io.SEEK_END), 1
    while start < size:
        # The last block takes in a short remainder, so that it holds the whole of any note under the table.
        is_last = size - start < 1.5 * BLOCK_BYTES + _LONGEST_CELL
        file.seek(start)
        data = file.read().rstrip(b"\x1a\0") if is_last else _whole_rows(file.read(BLOCK_BYTES + _LONGEST_CELL))
        quoted_breaks, open_quote = dialect.scan_quotes(data)
        while open_quote is not None and not is_last and len(data) - open_quote < _LONGEST_CELL < open_quote:
            # The block may just end inside a cell, so end it before that cell's row.
            data = _whole_rows(data[:open_quote])
            quoted_breaks, open_quote = dialect.scan_quotes(data)
        if open_quote is not None:
            row += _count_lines(data[:open_quote]) - quoted_breaks
            raise InputError(
                f"row {row} has a quote that is not closed at the end of its cell. Close it, or remove it",
                cells=[Cell(name, row)],
            )
        if not data and not is_last:
            raise InputError(f"row {row} is too long for a table, so this may not be a CSV file")
        breaks = _count_lines(data) - quoted_breaks
        yield Block(start, start + len(data), row, breaks + (not data.endswith((b"\n", b"\r"))))
        start = size if is_last else start + len(data)
        row += breaks


def _whole_rows(data: bytes) -> bytes:
    """Up to the last line break. A final CR does not count, since an LF may follow it."""
    end = data.rfind(b"\n") + 1
    return data[: max(end, data.rfind(b"\r", end, -1) + 1)]


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)  # NumPy counts several times faster than bytes.count
    ends = codes == ord("\n")
    if b"\r" in data:
        returns = codes == ord("\r")
        ends[1:] &= ~returns[:-1]
        ends |= returns
    return int(np.count_nonzero(ends))
