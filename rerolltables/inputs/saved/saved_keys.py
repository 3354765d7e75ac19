"""The keys of a saved table. They are inferred, here and only here, if its record does not have them."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa

from rerolltables.errors import InputError
from rerolltables.inputs.lists.name_columns import likely_names, list_keys, title_of
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.keys import Keys
from rerolltables.rows.record import DAMAGED
from rerolltables.tables.declare.columns import Column

_MAX_TRIED = 100  # columns

_List = tuple[list[str], Sequence[str], str]  # its names, its axes and its title


def keys_of(sample: pa.Table, columns: Sequence[Column], record: Mapping[str, Any]) -> Keys:
    indexed = IndexedTable(sample, columns)
    try:
        recorded = Keys.from_json(record["keys"]).within(indexed.columns) if "keys" in record else None
        lists = _lists_before_version_3(indexed, record)
    except (KeyError, TypeError):
        raise InputError(DAMAGED) from None
    if recorded and (recorded.lists or not any(column.users_own for column in columns)):
        return recorded
    found, of_lists = [], set[str]()
    for names, axes, title in lists or _guess_lists(indexed):
        keys, _ = list_keys(indexed, names, axes, title)
        found.append(keys)
        of_lists |= set(keys.axes)
    # An axis with one value in the sample may have more in the rest of the file, so it counts as swept.
    swept = tuple(column.name for column in columns if column.axis and column.name not in of_lists)
    return Keys(tuple(one for one in found if one.names), swept)


def _lists_before_version_3(indexed: IndexedTable, record: Mapping[str, Any]) -> list[_List]:
    """Version 2 recorded the names and the axes of each list, and version 1 only one name for each."""
    lists: list[_List] = []
    for one in record.get("lists") or [{"names": [name], "title": ""} for name in record.get("names", ())]:
        names = [name for name in one["names"] if name in indexed.columns]
        axes = [name for name in one.get("axes", _axes_of(indexed, names)) if name in indexed.columns]
        lists += [(names, axes, one["title"])] if names or axes else []
    return lists


def _guess_lists(indexed: IndexedTable) -> list[_List]:
    """One list, or two that were paired."""
    columns = list(indexed.columns.values())
    names = likely_names(indexed.table, columns)
    first, *others = [name for name in names if len(indexed.levels(name)[0]) > 1] or names or [""]
    if not first:
        return []
    unrelated = (one for one in others if not (indexed.determines([first], one) or indexed.determines([one], first)))
    own = [column.name for column in columns if column.users_own]
    lists = [[name] for name in sorted([first, *islice(unrelated, 1)], key=own.index)]
    # Any other column that tells rows apart, like Level, belongs to the list whose names are last before it.
    for name in own[:_MAX_TRIED]:
        if not indexed.determines([key for keys in lists for key in keys], name):
            lists[-1 if own.index(lists[-1][0]) < own.index(name) else 0].append(name)
    axes = [_axes_of(indexed, keys) for keys in lists]
    # Where the two lists' modifiers were added up, the sum belongs to neither alone.
    axes[0] += [
        name for name in _axes_of(indexed, [key for keys in lists for key in keys]) if name not in axes[-1] + axes[0]
    ]
    guessed = [(keys, some, title_of(keys, "")) for keys, some in zip(lists, axes, strict=True)]
    return sorted(guessed, key=lambda one: _choices_first(indexed, one[1]))


def _axes_of(indexed: IndexedTable, names: Sequence[str]) -> list[str]:
    """The axes that come with these names. One that is empty in some groups, and not in others, varies too."""
    varying = [name for name, column in indexed.columns.items() if column.axis and len(indexed.levels(name)[0]) > 1]
    others = indexed.undetermined(names, varying)
    return [name for name in varying if name not in others]


def _choices_first(indexed: IndexedTable, axes: Sequence[str]) -> tuple[bool, int]:
    """The list to choose from is the attackers', or else the one that has the earliest axis."""
    sides = {axis.side for name in axes if (axis := indexed.columns[name].axis)}
    return sides - {None} == {"defender"}, min(map(list(indexed.columns).index, axes), default=len(indexed.columns))
