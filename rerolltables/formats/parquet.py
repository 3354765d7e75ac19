"""Write Parquet at full precision, with a record of what the table is."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rerolltables.formats.look import Look
from rerolltables.formats.record import KEY, record_of
from rerolltables.stream import Stream

CODEC = "snappy"
_GROUP_ROWS = 2**17  # at least; small blocks are joined


def write(stream: Stream, path: Path, look: Look) -> int:
    return write_blocks(stream, stream.blocks(), path)


def write_blocks(stream: Stream, blocks: Iterable[pa.Table], path: Path) -> int:
    # Chances and means are nearly all different, so a dictionary would only slow them down. The rest repeat.
    varied = {c.name for c in stream.columns if c.style in ("percent", "decimal") and c.name not in ("lowhit", "hihit")}
    rows = 0
    with pq.ParquetWriter(
        path,
        stream.schema.with_metadata({KEY: json.dumps(record_of(stream))}),
        compression=CODEC,
        use_dictionary=[name for name in stream.schema.names if name not in varied],
        write_statistics=[column.name for column in stream.columns if column.style != "text"],
        write_batch_size=2**14,
    ) as writer:
        for table in _row_groups(blocks):
            writer.write_table(table)
            rows += len(table)
    return rows


def _row_groups(blocks: Iterable[pa.Table]) -> Iterator[pa.Table]:
    waiting, rows = [], 0
    for table in blocks:
        waiting.append(table)
        rows += len(table)
        if rows >= _GROUP_ROWS:
            yield pa.concat_tables(waiting)
            waiting, rows = [], 0
    if rows:
        yield pa.concat_tables(waiting)
