"""Read a Parquet file, or a folder of parts, one row group at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from rerolltables.declare.deferred import pq
from rerolltables.errors import InputError, blame
from rerolltables.formats.manifest import finished_parts
from rerolltables.rows.conditions import Condition
from rerolltables.rows.record import KEY, parse_record
from rerolltables.rows.stream import Source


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
    schema: pa.Schema
    groups: tuple[RowGroup, ...]
    convert: Callable[[pa.Table, int], pa.Table] | None = None  # takes a block and the number of its first row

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
            table = pa.Table.from_arrays(file.read_row_group(group.number).columns, schema=self.schema)
        return self.convert(table, group.first_row) if self.convert else table

    def narrow(self, conditions: Sequence[Condition]) -> tuple[Source, Sequence[Condition]]:
        groups = tuple(group for group in self.groups if self.convert or all(map(group.may_match, conditions)))
        return replace(self, groups=groups), conditions

    def fingerprint(self) -> str:
        return repr([(str(group.path), group.path.stat().st_mtime_ns, group.number) for group in self.groups])


def open_parquet(path: Path) -> tuple[ParquetSource, dict[str, Any]]:
    """Read only the footers. Returns the source of the rows, and the table's record."""
    groups: list[RowGroup] = []
    schemas, first_row = [], 1
    for file in finished_parts(path) if path.is_dir() else [path]:
        with _reading(file):
            footer = pq.read_metadata(file)
            schemas.append(footer.schema.to_arrow_schema())
            record = parse_record((footer.metadata or {}).get(KEY.encode()))
            if not schemas[-1].equals(schemas[0]):
                raise InputError("its columns differ from those of the other files in the folder")
        for number in range(footer.num_row_groups):
            groups.append(RowGroup(file.absolute(), footer, number, first_row))
            first_row += footer.row_group(number).num_rows
    return ParquetSource(pa.schema((field.name, field.type) for field in schemas[0]), tuple(groups)), record


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with blame(str(path)):
        try:
            yield
        except (OSError, UnicodeError, pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            reason = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(f"cannot be read as Parquet: {reason}. If it is damaged, run its command again") from None
