"""Write Parquet at full precision, with a record of what the table is."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.record import KEY, record_of
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.deferred import pq

CODEC = "snappy"
_GROUP_ROWS = 2**17  # small blocks are joined into row groups of this size, and large ones are split at twice this


def write(stream: Stream, path: Path, output: OutputOptions) -> int:
    return write_blocks(stream, stream.blocks(), path)


def write_blocks(stream: Stream, blocks: Iterable[pa.Table], path: Path) -> int:
    # Axes repeat, and suit a dictionary. Results rarely do, so they keep the plain encoding, which every reader has.
    results = [column.name for column in stream.columns if column.style in ("percent", "decimal")]
    # A column that cannot be empty is quicker to write when the file says so.
    filled = {column.name for column in stream.columns if column.axis and not column.axis.may_be_empty}
    if stream.origin.may_have_gaps or stream.origin.kind is None:  # a pivot, for one, has gaps in any column
        filled = set()
    schema = pa.schema(field.with_nullable(field.name not in filled) for field in stream.schema)
    rows = 0
    with pq.ParquetWriter(
        path,
        schema.with_metadata({KEY: json.dumps(record_of(stream))}),
        compression=CODEC,
        use_dictionary=[name for name in stream.schema.names if name not in results],
        write_statistics=[
            column.name for column in stream.columns if column.style != "text" and column.name not in results[1:]
        ],
        write_batch_size=2**14,
        max_rows_per_page=2 * _GROUP_ROWS,  # pages of the default 20,000 rows take a fifth longer to write
        write_page_checksum=True,
    ) as writer:
        for table in _row_groups(blocks):
            writer.write_table(pa.Table.from_arrays(table.columns, schema=schema), 2 * _GROUP_ROWS)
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
