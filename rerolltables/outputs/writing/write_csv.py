"""Write CSV that spreadsheets read correctly."""

import shutil
from codecs import BOM_UTF8
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rerolltables.rows.files.atomic import replacing
from rerolltables.rows.files.cell_text import DECIMALS, cell_texts, csv_texts
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.stream import Stream


def write(stream: Stream, path: Path, output: OutputOptions) -> int:
    with path.open("wb") as file:
        rows, needs_bom = write_to(stream, file, output)
    if needs_bom:
        with replacing(path) as marked, marked.open("wb") as file, path.open("rb") as plain:
            file.write(BOM_UTF8)
            shutil.copyfileobj(plain, file)
    return rows


def write_to(stream: Stream, file: BinaryIO, output: OutputOptions) -> tuple[int, bool]:
    """Write CSV to an open file. Returns the number of rows, and whether a byte-order mark must still be added.

    Excel needs the mark to read text that is not ASCII. It is written here if the first block has such text.
    """
    separator = _separator(output)

    def encode(table: pa.Table) -> tuple[int, bytes]:
        return len(table), b"".join(_lines(batch, stream, output) for batch in table.to_batches(2**15))

    header = (separator.join(csv_texts(pa.array(stream.schema.names), separator).to_pylist()) + "\n").encode()
    blocks = stream.converted(encode)
    first = next(blocks, (0, b""))
    marked = not (header.isascii() and first[1].isascii())
    file.write(BOM_UTF8 + header if marked else header)
    rows, is_ascii = 0, True
    for count, text in chain([first], blocks):
        file.write(text)
        rows += count
        is_ascii &= text.isascii()
    return rows, not (marked or is_ascii)


def _separator(output: OutputOptions) -> str:
    if output.tabs:
        return "\t"
    return ";" if output.decimal_comma else ","


def _lines(batch: pa.RecordBatch, stream: Stream, output: OutputOptions) -> bytes:
    separator, fields = _separator(output), []
    for column, cells in zip(stream.columns, batch.columns, strict=True):
        texts = cell_texts(cells, column, output.places(DECIMALS), "," if output.decimal_comma else ".")
        fields.append(csv_texts(texts, separator, column.may_hold_numbers) if column.is_open_text else texts)
    fields[-1] = pc.binary_join_element_wise(fields[-1], "", "\n", null_handling="replace")
    lines = pc.binary_join_element_wise(*fields, separator, null_handling="replace")
    _, offsets, text = lines.buffers()
    return bytes(text[: np.frombuffer(offsets, np.int32)[len(lines)]])
