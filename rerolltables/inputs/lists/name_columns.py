"""Which of a user's own columns name the rows of their lists."""

from collections.abc import Sequence

import pyarrow as pa

from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.tables.declare.columns import Column, normalize_name


def likely_names(table: pa.Table, columns: Sequence[Column]) -> list[str]:
    """The user's text columns, best first: those with "name" in the header, then those with most distinct values."""
    indexed = IndexedTable(table, columns)
    words = [
        column.name for column in columns if column.users_own and column.style == "text" and not column.mostly_numbers
    ]
    filled = [name for name in words if 2 * table[name].null_count < len(table)]
    return sorted(filled, key=lambda name: ("name" not in normalize_name(name), -len(indexed.levels(name)[0])))


def guess_name_columns(table: pa.Table, columns: Sequence[Column]) -> list[str]:
    """Guess the name columns of a saved table that does not record them: one, or two if two lists were paired."""
    indexed = IndexedTable(table, columns)
    names = likely_names(table, columns)
    first, *others = [name for name in names if len(indexed.levels(name)[0]) > 1] or names or [""]
    for other in others:
        if not indexed.determines([first], other) and not indexed.determines([other], first):
            return sorted([first, other], key=lambda name: _choices_first(indexed, name))
    return [first] if first else []


def _choices_first(indexed: IndexedTable, name: str) -> tuple[bool, int]:
    """The list to choose from is the attackers', or else the one that has the earliest axis."""
    # Unlike `varying`, this counts an axis that has one value in some groups and is empty in the others.
    axes = {axis: column.axis for axis, column in indexed.columns.items() if column.axis and indexed.count([axis]) > 1}
    own = [axis for axis in axes if indexed.determines([name], axis)]
    is_defender = {axes[axis].side for axis in own} - {None} == {"defender"}
    return is_defender, list(axes).index(own[0]) if own else len(indexed.columns)
