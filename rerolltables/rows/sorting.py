"""Put rows in order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from rerolltables.remarks import remark
from rerolltables.rows.conditions import as_numbers
from rerolltables.tables.declare.columns import Column, find
from rerolltables.tables.declare.deferred import pc


class SortKey(NamedTuple):
    column: Column
    descending: bool

    def __str__(self) -> str:
        return f"-{self.column.name}" if self.descending else self.column.name


def parse_sort_key(text: str, columns: Sequence[Column]) -> SortKey:
    match = re.fullmatch(r"([+-]?)(.*?)(?:[:\s]+(asc|desc)(?:ending)?)?", text, re.IGNORECASE | re.DOTALL)
    assert match
    return SortKey(find(columns, match[2]), match[1] == "-" or (match[3] or "").lower() == "desc")


def sort_rows(table: pa.Table, order: Sequence[SortKey]) -> pa.Table:
    """A stable sort with empty cells last."""
    remark_if_unfair(table, order[0].column)
    ranks = pa.table({key.column.name: _ranks(table[key.column.name], key.column) for key in order})
    ways = [(key.column.name, "descending" if key.descending else "ascending") for key in order]
    return table.take(pc.sort_indices(ranks, sort_keys=ways))


def _ranks(cells: pa.ChunkedArray, column: Column) -> pa.ChunkedArray:
    """An axis orders its own text. Other text sorts without regard to case, or as numbers if it is mostly numbers."""
    if column.style != "text":
        return cells
    if column.axis:
        ordered = sorted(pc.unique(cells).drop_null().to_pylist(), key=column.axis.rank)
        return pc.index_in(cells, pa.array(ordered, pa.string()))
    return as_numbers(cells, column.name) if column.mostly_numbers else pc.utf8_lower(cells)


_OWN_DICE = ("offense_die", "die", "dice")
CAUTION = (
    "ehit is a share of each row's own die, and the dice differ, so it favours small dice. "
    "Rank by ehit_points, the margin in points, which the option points adds."
)


def remark_if_unfair(table: pa.Table, column: Column) -> bool:
    """Ranking by `ehit` is unfair among dice of different sizes. Returns whether that is so, and was remarked on."""
    dice = [table[name] for name in _OWN_DICE if name in table.column_names]
    if column.name == "ehit" and column.is_result and any(len(cells.drop_null().unique()) > 1 for cells in dice):
        remark(CAUTION)
        return True
    return False
