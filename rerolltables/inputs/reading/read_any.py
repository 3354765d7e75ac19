"""Open any source of rows. A file's format is told from its content, not from its name."""

import os
import sys
from collections.abc import Collection
from dataclasses import replace
from os.path import expanduser
from pathlib import Path

import pyarrow as pa

from rerolltables.errors import InputError, blame
from rerolltables.inputs.reading.find_header import check_list_header
from rerolltables.inputs.reading.limits import HEADER_WITHIN, MAX_COLUMNS
from rerolltables.inputs.reading.read_csv import CsvFile
from rerolltables.inputs.reading.read_parquet import ParquetSource, open_parquet
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.rows.files.manifest import finished_parts
from rerolltables.rows.frames import record_in
from rerolltables.rows.workers.machine import check_memory
from rerolltables.tables.declare.deferred import pd

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls

Sheets = CsvFile | ParquetSource | list[Sheet]  # a sheet for each block; a workbook or a DataFrame is one block


def read_sheet(source: object, known: Collection[str], encoding: str | None = None) -> Sheet:
    """All the rows of a user's list, in memory."""
    opened = open_source(source, known, encoding)
    if isinstance(opened, CsvFile):
        check_memory(12 * opened.blocks[-1].stop, f"reading {opened.name}", "Use fewer rows")
    elif isinstance(opened, ParquetSource):
        check_memory(40 * opened.rows * len(opened.schema), f"reading {opened.name}", "Use fewer rows")
    sheet = Sheet.joined([opened[number] for number in range(len(opened))])
    empty = [name for name in sheet.unnamed if sheet.table[name].null_count == len(sheet.table)]
    sheet = replace(sheet, table=sheet.table.select(sheet.wanted_columns(empty)))
    with blame(sheet.name):
        if sheet.table.num_columns > MAX_COLUMNS:
            raise InputError(f"it has {sheet.table.num_columns:,} columns, and the limit is {MAX_COLUMNS:,}")
        if not sheet.is_typed:
            check_list_header(sheet.table.column_names, sheet.texts(0, HEADER_WITHIN), known)
    return sheet


def open_source(source: object, known: Collection[str], encoding: str | None = None) -> Sheets:
    """Open a file, `book.xlsx#Sheet`, `-` for standard input, or a DataFrame. `known` names help to find the header."""
    if isinstance(source, Sheet):
        return [source]
    if not isinstance(source, str | os.PathLike):
        return [_from_frame(source)]
    name = os.fspath(source)
    if name == "-":
        with blame("standard input"):
            return CsvFile.open("standard input", sys.stdin.buffer.read(), known, encoding)

    path, sheet_name = _locate(name)
    try:
        if path.is_dir():
            return open_parquet(name, finished_parts(path))
        with path.open("rb") as file:
            start = file.read(100)
            content = path.absolute() if file.seekable() else start + file.read()  # a pipe can be read only once
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None
    if start.startswith(b"PAR1") and isinstance(content, Path):
        return open_parquet(name, [path])
    with blame(name):
        if start.startswith(_WORKBOOK_STARTS):
            from rerolltables.inputs.reading.read_workbook import read_workbook

            return [read_workbook(name, path, sheet_name, known)]
        if start.lstrip().lower().startswith(b"<!doctype html>") or path.suffix.lower() == ".md":
            raise InputError("pages and Markdown are written for people, not read back; use the CSV, xlsx or Parquet")
        return CsvFile.open(name, content, known, encoding)


def file_of(source: object) -> Path | None:
    """The file or folder that a source names, if it names one. For standard input, that is `-`."""
    return _locate(os.fspath(source))[0] if isinstance(source, str | os.PathLike) else None


def _locate(name: str) -> tuple[Path, str | None]:
    """The path, and the name of a sheet if one follows a #."""
    path = Path(expanduser(name))
    file_name, _, sheet_name = path.name.rpartition("#")
    return (path.with_name(file_name), sheet_name) if file_name and not path.exists() else (path, None)


def _from_frame(frame: object) -> Sheet:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a file name or a DataFrame, not {type(frame).__name__}")
    has_named_index = any(name and name not in frame.columns for name in frame.index.names)
    flat = frame.reset_index() if has_named_index else frame
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in flat.columns]
    table = pa.Table.from_arrays([_from_series(flat.iloc[:, place]) for place in range(len(names))], names)
    return Sheet.of_arrow("the DataFrame", table, record_in(frame, table))


def _from_series(cells: "pd.Series") -> pa.Array:
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):  # a mix of types, such as 100 and "d150"
        texts = [None if is_empty else str(cell) for cell, is_empty in zip(cells, cells.isna(), strict=True)]
        return pa.array(texts, pa.string())
