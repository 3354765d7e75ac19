"""Find the columns that tell apart the rows of a user's list, like Build and Level."""

import re
from collections.abc import Sequence
from math import prod

import pyarrow as pa

from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.keys import ListKeys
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


def list_keys(rows: IndexedTable, names: Sequence[str], axes: Sequence[str], title: str) -> tuple[ListKeys, list[str]]:
    """The keys of a list with these names and axes, and apart from them the axes that are as good as swept.

    Such an axis has all its values under every name, as from a range. Any other that tells rows apart is a name too.
    """
    names, swept = list(names), list[str]()
    varying = [name for name in axes if len(rows.levels(name)[0]) > 1]
    if not names:
        is_sweep = rows.count(varying) == prod(len(rows.levels(name)[0]) for name in varying)
        return (ListKeys(title, ()), varying) if is_sweep else (ListKeys(title, tuple(varying), (), tuple(varying)), [])
    count = rows.count(names)
    for axis in varying if count < len(rows.table) else ():
        with_axis = rows.count([*names, *swept, axis])
        if with_axis > count:
            (swept if with_axis == count * rows.count([axis]) else names).append(axis)
        count = with_axis
    steps = [name for name in names[::-1] if _is_step(rows, name, names)]
    step = min(steps, key=lambda name: not rows.columns[name].holds_numbers, default=None)
    others = tuple(name for name in varying if name not in swept)
    return ListKeys(title, tuple(name for name in names if name != step), (step,) if step else (), others), swept


def _is_step(rows: IndexedTable, name: str, names: Sequence[str]) -> bool:
    """Whether a column is one at whose values the other names are listed, as builds are at each Level.

    For a column of numbers, half of all the pairs of a name and a value are enough. One of words needs every pair.
    """
    column, others = rows.columns[name], [other for other in names if other != name]
    if not (others and column.users_own):
        return False
    count, every_pair = rows.count(names), rows.count(others) * rows.count([name])
    if column.holds_numbers:
        return count > rows.count(others) and 2 * count >= every_pair
    return count == every_pair and count > rows.count(others) > 1
