"""From blocks to pandas. A DataFrame carries its origin in `attrs`, so that it can be saved like any other table."""

import hashlib
from typing import Any

import pyarrow as pa

from rerolltables.rows.origin import TypedList
from rerolltables.rows.record import KEY, QUESTION, record_of
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.deferred import pd

TYPED_LISTS = "typed_lists"  # in the record of a DataFrame only

_DIGESTED_ROWS = 1000


class _Digest(str):
    """A digest of the rows, which also holds the lists that they were computed from.

    pandas keeps it through copies, and saves it as plain text, so a user's lists get into no file unseen.
    """

    typed_lists: tuple[TypedList, ...] | None = None

    def __deepcopy__(self, memo: object) -> "_Digest":
        return self


def to_frame(stream: Stream) -> "pd.DataFrame":
    advice = (
        "Go through it with rerolltables.blocks(), or save it with rerolltables.write(rerolltables.blocks(...), path)"
    )
    table = stream.in_memory("a DataFrame of", advice)
    frame = block_frame(stream, table)
    digest = frame.attrs[KEY]["digest"] = _Digest(_digest(table))
    digest.typed_lists = stream.origin.typed_lists
    return frame


def block_frame(stream: Stream, table: pa.Table, first_row: int = 0) -> "pd.DataFrame":
    frame: pd.DataFrame = table.to_pandas()
    frame.index += first_row
    frame.attrs[KEY] = record_of(stream)
    frame.attrs["notes"] = list(stream.origin.notes)
    return frame


def record_in(frame: "pd.DataFrame", table: pa.Table) -> dict[str, Any]:
    """The record in a DataFrame's `attrs`.

    pandas copies `attrs` to every slice. If the rows have changed, the recorded question no longer makes them, so it is
    dropped.
    """
    record = dict(frame.attrs.get(KEY, {}))
    digest = record.pop("digest", None)
    if isinstance(digest, _Digest) and digest == _digest(table):
        record[TYPED_LISTS] = digest.typed_lists
    elif record and digest != _digest(table):
        options = {name: value for name, value in record["options"].items() if name in ("percentiles", "tabletop")}
        record |= {"command": "", QUESTION: None, "options": options}
    return record


def _digest(table: pa.Table) -> str:
    """A hash of the length, the column names and the cells. Of a large table, only a sample of rows is hashed."""
    digest = hashlib.sha256(repr((len(table), table.column_names)).encode())
    if len(table) > _DIGESTED_ROWS:
        table = pa.concat_tables(
            table.slice(row, 10) for row in range(0, len(table), 10 * len(table) // _DIGESTED_ROWS)
        )
    for cells in table.columns:
        values = cells.to_numpy()
        digest.update(repr(values.tolist()).encode() if values.dtype == object else values.astype(float).tobytes())
    return digest.hexdigest()
