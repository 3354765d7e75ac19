"""Read a Parquet file, or a folder of parts, one row group at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from rerolltables.errors import InputError, blame
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.rows.conditions import Condition
from rerolltables.rows.record import KEY, parse_record
from rerolltables.rows.stream import Source
from rerolltables.tables.declare.deferred import pq


class RowGroup(NamedTuple):
    path: Path
    footer: "pq.FileMetaData"
    number: int
    first_row: int

    def may_match(self, condition: Condition) -> bool:
        group = self.footer.row_group(self.number)
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.path_in_schema == condition.column.name and chunk.is_stats_set and chunk.statistics.has_min_max:
                return condition.may_match(chunk.statistics.min, chunk.statistics.max)
        return True


@dataclass(frozen=True)
class ParquetSource(Source):
    """A source of the blocks as they are stored. It is also a sequence of sheets, for when cells must be checked."""

    name: str
    record: dict[str, Any]
    schema: pa.Schema
    groups: tuple[RowGroup, ...]

    def __len__(self) -> int:
        return max(self.count, 1)

    def __getitem__(self, number: int) -> Sheet:
        if not self.groups:
            return Sheet.of_arrow(self.name, self.schema.empty_table(), self.record)
        return Sheet.of_arrow(self.name, self.block(number), self.record, self.groups[number].first_row)

    @property
    def rows(self) -> int:
        return sum(group.footer.row_group(group.number).num_rows for group in self.groups)

    @property
    def count(self) -> int:
        return len(self.groups)

    def block(self, number: int) -> pa.Table:
        group = self.groups[number]
        with (
            _reading(group.path),
            pq.ParquetFile(group.path, metadata=group.footer, page_checksum_verification=True) as file,
        ):
            return pa.Table.from_arrays(file.read_row_group(group.number).columns, schema=self.schema)

    def narrow(self, conditions: Sequence[Condition]) -> tuple[Source, Sequence[Condition]]:
        groups = tuple(group for group in self.groups if all(map(group.may_match, conditions)))
        return replace(self, groups=groups), conditions

    def fingerprint(self) -> str:
        return repr([(str(group.path), group.path.stat().st_mtime_ns, group.number) for group in self.groups])


def open_parquet(name: str, files: Sequence[Path]) -> ParquetSource:
    """Read only the footers."""
    groups: list[RowGroup] = []
    schemas, first_row = [], 1
    for file in files:
        with _reading(file):
            footer = pq.read_metadata(file)
            schemas.append(footer.schema.to_arrow_schema())
            record = parse_record((footer.metadata or {}).get(KEY.encode()))
            if not schemas[-1].equals(schemas[0]):
                raise InputError("its columns differ from those of the other files in the folder")
        for number in range(footer.num_row_groups):
            groups.append(RowGroup(file.absolute(), footer, number, first_row))
            first_row += footer.row_group(number).num_rows
    return ParquetSource(name, record, pa.schema((field.name, field.type) for field in schemas[0]), tuple(groups))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with blame(str(path)):
        try:
            yield
        except (OSError, UnicodeError, pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            reason = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(f"cannot be read as Parquet: {reason}. If it is damaged, run its command again") from None
