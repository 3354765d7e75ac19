"""The columns by which the rows of a user's lists are laid out. A list's row is one thing, and is never taken apart."""

from math import prod
from typing import NamedTuple

from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import ListKeys, Origin
from rerolltables.tables.declare.columns import Column

_STEP_DENSITY = 0.5  # a column is a step if the list has at least this share of its combinations with the names


class LaidOutList(NamedTuple):
    title: str
    names: tuple[str, ...]  # the columns that together name a thing, like Build
    steps: tuple[str, ...]  # a column at whose values those things are listed, like Level

    @property
    def keys(self) -> tuple[str, ...]:
        return self.names + self.steps


def lists_of(indexed: IndexedTable, origin: Origin) -> list[LaidOutList]:
    """The lists that shape a layout, with the one to choose from first. A list that is a plain sweep does not."""
    lists = (_laid_out(indexed, one) for one in origin.lists)
    return [one for one in lists if one.names]


def varying_lists(indexed: IndexedTable, origin: Origin) -> list[LaidOutList]:
    """Those that have more than one row."""
    return [one for one in lists_of(indexed, origin) if indexed.count(one.keys) > 1]


def _laid_out(indexed: IndexedTable, one: ListKeys) -> LaidOutList:
    names = [name for name in one.names if name in indexed.columns]
    axes = [name for name in indexed.varying() if name in one.axes]
    if not names:
        is_sweep = indexed.count(axes) == prod(indexed.count([name]) for name in axes)
        return LaidOutList(one.title, () if is_sweep else tuple(axes), ())
    for axis in axes:  # an axis that every row has at each value, as from a range, is laid out like any swept one
        if indexed.count(names) < indexed.count([*names, axis]) < indexed.count(names) * indexed.count([axis]):
            names.append(axis)
    steps = [name for name in names[::-1] if _is_step(indexed, name, names)]
    step = min(steps, key=lambda name: not is_number(indexed.columns[name]), default=None)
    return LaidOutList(one.title, tuple(name for name in names if name != step), (step,) if step else ())


def _is_step(indexed: IndexedTable, name: str, names: list[str]) -> bool:
    """A number is a step if most of the other names are listed at most of its values, and a word if all are."""
    column, others = indexed.columns[name], [other for other in names if other != name]
    if not (others and column.users_own):
        return False
    count, every_pair = indexed.count(names), indexed.count(others) * indexed.count([name])
    if is_number(column):
        return count > indexed.count(others) and count >= _STEP_DENSITY * every_pair
    return count == every_pair and count > indexed.count(others) > 1


def is_number(column: Column) -> bool:
    return column.style != "text" or column.mostly_numbers
