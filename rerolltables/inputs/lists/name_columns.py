"""Which of a user's own columns name the rows of their lists."""

import re
from collections.abc import Sequence
from itertools import islice

import pyarrow as pa

from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import ListKeys
from rerolltables.tables.declare.columns import Column, normalize_name
from rerolltables.tables.declare.deferred import pc

_MAX_TRIED = 100  # columns
_LONGEST_LABEL = 40


def likely_names(table: pa.Table, columns: Sequence[Column]) -> list[str]:
    """The user's text columns, best first: those with "name" in the header, then those with most distinct values."""
    indexed = IndexedTable(table, columns)
    words = [
        column.name for column in columns if column.users_own and column.style == "text" and not column.mostly_numbers
    ]
    filled = [name for name in words if 2 * table[name].null_count < len(table)]
    return sorted(filled, key=lambda name: ("name" not in normalize_name(name), -len(indexed.levels(name)[0])))


def key_names(table: pa.Table, columns: Sequence[Column], name: str | None) -> tuple[str, ...]:
    """The column of names and, if names repeat, the other columns that it takes to tell the rows apart."""
    indexed = IndexedTable(table, columns)
    if name and indexed.count([name]) == len(table):
        return (name,)
    names = [column.name for column in columns]
    candidates = [column for place, column in enumerate(columns) if place < _MAX_TRIED or column.name == name]
    candidates.sort(key=lambda column: column.name != name and _is_remark(table, column))
    keys: list[str] = []
    for column in candidates:  # from the left, as in Build, Level and Weapon
        if column.name == name or not indexed.determines(keys, column.name):
            keys.append(column.name)
    return tuple(sorted(keys, key=names.index))


def _is_remark(table: pa.Table, column: Column) -> bool:
    """Whether a column makes a poor label: it has gaps, fractions or long text."""
    cells = table[column.name]
    is_long = column.style == "text" and (pc.max(pc.utf8_length(cells)).as_py() or 0) > _LONGEST_LABEL
    return bool(cells.null_count or column.style == "number" or is_long)


def title_of(names: Sequence[str], label: str) -> str:
    """What a list's rows are, like Builds. It is from the header of their names, or else from the list's label."""
    header = re.sub(r"(?i)[\W_]*\b(name|id)\b[\W_]*", "", names[0].replace("_", " ")).strip() if names else ""
    if not header or normalize_name(header) == normalize_name(label):
        return label[:1].upper() + label[1:]
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", header)
    plural += "es" if plural.endswith(("ss", "x", "ch", "sh")) else "" if plural.endswith("s") else "s"
    return plural[0].upper() + plural[1:]


def guess_lists(table: pa.Table, columns: Sequence[Column]) -> tuple[ListKeys, ...]:
    """Guess the keys of the lists in a saved table that does not record them: one list, or two that were paired."""
    indexed = IndexedTable(table, columns)
    names = likely_names(table, columns)
    first, *others = [name for name in names if len(indexed.levels(name)[0]) > 1] or names or [""]
    if not first:
        return ()
    unrelated = (one for one in others if not (indexed.determines([first], one) or indexed.determines([one], first)))
    own = [column.name for column in columns if column.users_own]
    lists = [[name] for name in sorted([first, *islice(unrelated, 1)], key=own.index)]
    # Any other column that tells rows apart, like Level, belongs to the list whose names are last before it.
    for name in own[:_MAX_TRIED]:
        if not indexed.determines([key for keys in lists for key in keys], name):
            lists[-1 if own.index(lists[-1][0]) < own.index(name) else 0].append(name)
    lists.sort(key=lambda keys: _choices_first(indexed, keys))
    return tuple(ListKeys(tuple(keys), title=title_of(keys, "")) for keys in lists)


def _choices_first(indexed: IndexedTable, names: Sequence[str]) -> tuple[bool, int]:
    """The list to choose from is the attackers', or else the one that has the earliest axis."""
    # Unlike `varying`, this counts an axis that has one value in some groups and is empty in the others.
    axes = {axis: column.axis for axis, column in indexed.columns.items() if column.axis and indexed.count([axis]) > 1}
    own = [axis for axis in axes if indexed.determines(names, axis)]
    is_defender = {axes[axis].side for axis in own} - {None} == {"defender"}
    return is_defender, list(axes).index(own[0]) if own else len(indexed.columns)
