"""Any file or DataFrame as a source of typed blocks.

A first pass counts the rows, and finds the type of each column whose type depends on its cells.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from rerolltables.errors import Cell, InputError
from rerolltables.inputs.reading.read_any import Sheets
from rerolltables.inputs.reading.read_parquet import ParquetSource
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.saved.typed_columns import ColumnReader
from rerolltables.rows.stream import InMemory, Source
from rerolltables.rows.workers.progress import progress_bar
from rerolltables.rows.workers.threads import in_order

CACHED_BLOCKS = 32  # the first pass keeps this many, so that they are parsed only once
_NARROW_TO_WIDE = [pa.null(), pa.int64(), pa.float64(), pa.string()]


@dataclass(frozen=True)
class SheetSource(Source):
    file: Sheets
    reader: ColumnReader
    types: Mapping[str, pa.DataType]  # by header, for the columns that are not dropped as empty or derived
    row_count: int
    cache: Mapping[int, pa.Table]

    @classmethod
    def scan(cls, file: Sheets, first: Sheet, reader: ColumnReader, jobs: int, progress: bool) -> "SheetSource":
        """Make the first pass. `first` is the file's first block."""
        headers = first.table.column_names
        count = 1 if first.is_typed else len(file)  # in a file with types, the first block shows them
        undecided = [name for name in headers if name not in reader.known or reader.known[name].style == "number"]

        def read(number: int) -> tuple[int, pa.Table]:
            sheet = file[number] if number else first
            for row, fault in sheet.faults.items():
                raise InputError(f"{sheet.name}: row {row}: {fault}", cells=[Cell(sheet.name, row)])
            wanted = headers if number < CACHED_BLOCKS else undecided
            return len(sheet.table), pa.table({name: reader.read(sheet, name) for name in wanted})

        rows, cache, types = 0, {}, dict.fromkeys(headers, pa.null())
        with progress_bar(progress, "reading", count, " blocks") as done:
            for number, (length, table) in enumerate(in_order(read, range(count), jobs if count > 1 else 1)):
                rows += length
                for name, cells in zip(table.column_names, table.columns, strict=True):
                    if cells.null_count < len(cells):
                        types[name] = max(types[name], cells.type, key=_NARROW_TO_WIDE.index)
                if number < CACHED_BLOCKS:
                    cache[number] = table
                done(1)
        empty = [name for name in headers if types[name] == pa.null()]
        types |= {name: cache[0][name].type for name in empty}
        types = {name: types[name] for name in first.wanted_columns(empty)}
        return cls(file, reader, types, file.rows if isinstance(file, ParquetSource) else rows, cache)

    @property
    def rows(self) -> int:
        return self.row_count

    @property
    def count(self) -> int:
        return len(self.file)

    def block(self, number: int) -> pa.Table:
        known = self.reader.known
        # A user's column stays as it was typed if it has text anywhere, even where a block has only numbers.
        as_typed = [name for name, wanted in self.types.items() if wanted == pa.string() and name not in known]
        table = self.cache.get(number)
        if table is None or any(table[name].type != pa.string() for name in as_typed):
            sheet = self.file[number]
            cells = (sheet.table[name] if name in as_typed else self.reader.read(sheet, name) for name in self.types)
            table = pa.table(list(cells), list(self.types))
        names = [known[header].name if header in known else header for header in self.types]
        return pa.table([table[header].cast(wanted) for header, wanted in self.types.items()], names)

    def fingerprint(self) -> str:
        return (InMemory(self.block(0)) if isinstance(self.file, list) else self.file).fingerprint()
