"""Put rows in order."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from rerolltables.conditions import as_numbers


def sort_rows(table: pa.Table, order: Sequence[tuple[str, str]]) -> pa.Table:
    """A stable sort with empty cells last. Text sorts without regard to case, and as numbers if it is all numbers."""
    keys = {}
    for name, _ in order:
        keys[name] = cells = table[name]
        if cells.type == pa.string():
            numbers = as_numbers(cells)
            keys[name] = pc.utf8_lower(cells) if numbers is None else numbers
    return table.take(pc.sort_indices(pa.table(keys), sort_keys=order))
