"""The keys of a table: the columns that tell its rows apart. `plan` records them, and every output reads them."""

from collections.abc import Collection
from typing import Any, NamedTuple

from rerolltables.rows.indexed_table import IndexedTable


class ListKeys(NamedTuple):
    """What tells apart the rows of one of a user's lists. Such a row is one thing, and is never taken apart."""

    title: str  # what its rows are, like Builds
    names: tuple[str, ...]  # the columns that together name a thing, like Build. They may be axes
    steps: tuple[str, ...] = ()  # a column at whose values those things are listed, like Level
    axes: tuple[str, ...] = ()  # the axes that differ between its rows
    is_defender: bool = False

    @property
    def keys(self) -> tuple[str, ...]:
        return self.names + self.steps

    def within(self, columns: Collection[str]) -> "ListKeys":
        """If its names are not among the columns, its rows are known by their axes."""
        names, steps, axes = (tuple(name for name in some if name in columns) for some in self[1:4])
        if not names:
            names, steps = steps or axes, ()
        return self._replace(names=names, steps=steps, axes=axes)


class Keys(NamedTuple):
    lists: tuple[ListKeys, ...] = ()  # the list to choose from is first
    axes: tuple[str, ...] = ()  # those that are swept, and those that number the rows of one combination

    @property
    def of_lists(self) -> list[str]:
        return [name for one in self.lists for name in one.keys]

    def within(self, columns: Collection[str]) -> "Keys":
        """The keys of the same table with only these columns."""
        lists = (one.within(columns) for one in self.lists)
        return Keys(tuple(one for one in lists if one.names), tuple(name for name in self.axes if name in columns))

    def varying(self, indexed: IndexedTable) -> list[str]:
        """The keys that have several values in these rows, with those of the lists first."""
        of_lists = [name for name in self.of_lists if indexed.count([name]) > 1]
        return [*of_lists, *(name for name in self.axes if len(indexed.filled(name)) > 1)]

    def varying_lists(self, indexed: IndexedTable) -> list[ListKeys]:
        return [one for one in self.lists if indexed.count(one.keys) > 1]

    def to_json(self) -> dict[str, Any]:
        return {"lists": [one._asdict() for one in self.lists], "axes": self.axes}

    @classmethod
    def from_json(cls, saved: Any) -> "Keys":
        lists = (
            ListKeys(one["title"], tuple(one["names"]), tuple(one["steps"]), tuple(one["axes"]), one["is_defender"])
            for one in saved["lists"]
        )
        return cls(tuple(lists), tuple(saved["axes"]))
