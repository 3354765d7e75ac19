"""What the Lookup sheet and the page need to let a reader pick one row: a starting row, and advice."""

from collections.abc import Iterable

import numpy as np

from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.columns import Column


def usual_row(indexed: IndexedTable, keys: list[str], wanted: Iterable[tuple[str, Value]] = ()) -> int:
    """The number of the row to show first.

    It has as many of the `wanted` values as the table allows. Then each key in turn takes its usual value among the
    rows that are left.
    """
    rows = np.arange(len(indexed.table))
    for name, value in wanted:
        if name in indexed.columns and value in indexed.levels(name)[0]:
            values, codes = indexed.levels(name)
            matching = rows[codes[rows] == values.index(value)]
            rows = matching if len(matching) else rows
    for name in keys:
        values, codes = indexed.levels(name)
        axis = indexed.columns[name].axis
        present = [values[code] for code in np.unique(codes[rows])]
        rows = rows[codes[rows] == values.index(axis.usual(present) if axis else present[0])]
    return int(rows[0]) if len(rows) else 0


def advice_of(indexed: IndexedTable, origin: Origin) -> list[str] | None:
    """What a player should do in each row, or None if the table gives no advice."""
    kind = origin.kind_or_similar
    advice = kind.presentation.phrases.get(kind.presentation.advice) if kind else None
    if not advice or not set(advice.columns) <= indexed.columns.keys():
        return None
    rows = zip(*(indexed.table[name].to_pylist() for name in advice.columns), strict=True)
    needed = [place for place, name in enumerate(advice.columns) if name not in advice.may_lack]
    return ["" if any(row[place] is None for place in needed) else advice.words(*row) or "" for row in rows]


def legend_of(columns: Iterable[Column]) -> str:
    """Explain the notation of these axes, such as `2x`, for a newcomer."""
    return " ".join(dict.fromkeys(column.axis.legend for column in columns if column.axis and column.axis.legend))
