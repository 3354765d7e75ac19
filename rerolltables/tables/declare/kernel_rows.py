"""What passes between a sweep and a table's kernel."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rerolltables.notation.matchup_text import Side
from rerolltables.tables.declare.deferred import Array, np


class EncodedText(NamedTuple):
    """A column of text, stored as each row's index into `texts`."""

    codes: Array
    texts: Sequence[str]


Results = Mapping[str, Array | EncodedText]


class Members(NamedTuple):
    """The rows of a list's groups, one group after another."""

    key: str  # the name of the array that has each row's group
    starts: Array
    sizes: Array
    values: Mapping[str, Array]


@dataclass(frozen=True)
class Rows:
    """The inputs of some rows: an array for each axis. For words and text, it holds indices into `parsed`."""

    arrays: Mapping[str, Array]
    parsed: Mapping[str, Sequence[Any]]
    # With `together`, a row has a group on one side or on both. The arrays then hold the values of its first member.
    grouped: Mapping[Side, Members] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))

    def __getitem__(self, name: str) -> Array:
        """An axis of numbers."""
        assert name not in self.parsed, f"{name} is not numbers"
        return self.arrays[name]

    def each(self, name: str, read: Callable[[Any], Any]) -> Array:
        """Apply `read` to each row's value on an axis of words or text. It is called once for each distinct value."""
        return np.array([read(value) for value in self.parsed[name]]).take(self.arrays[name])

    def values(self, name: str) -> list[Any]:
        """Each row's value on any axis, parsed."""
        codes: list[Any] = self.arrays[name].tolist()
        return [self.parsed[name][code] for code in codes] if name in self.parsed else codes

    def holds(self, name: str, word: str) -> Array:
        """Which rows have this word."""
        return self.each(name, lambda value: value == word)

    def take(self, rows: Array) -> "Rows":
        return Rows({name: values[rows] for name, values in self.arrays.items()}, self.parsed, self.grouped)

    def members(self, side: Side) -> tuple["Rows", Array]:
        """A row for each member of each row's group on one side, and the size of each group.

        A row without a group is its own one member. The groups of the other side stay as they are.
        """
        from rerolltables.engine.arrays import runs

        if side not in self.grouped:
            return self, np.ones(len(self), int)
        key, starts, sizes, values = self.grouped[side]
        group = self.arrays[key]
        owner, position = runs(sizes[group])
        own = {name: column[starts[group][owner] + position] for name, column in values.items()}
        others = {other: members for other, members in self.grouped.items() if other != side}
        return Rows({**self.take(owner).arrays, **own}, self.parsed, others), sizes[group]

    def total(self, side: Side, name: str) -> Array:
        """An axis of numbers, summed over the members of each row's group."""
        members, sizes = self.members(side)
        return np.asarray(np.add.reduceat(members[name], np.cumsum(sizes) - sizes))

    def distinct(self, names: Iterable[str]) -> tuple[Array, Array]:
        """A sample row for each distinct combination of these arrays, and the number of each row's combination."""
        from rerolltables.engine.arrays import distinct

        if not len(self):
            return np.zeros(0, int), np.zeros(0, int)
        columns = (self.arrays[name] for name in sorted(names))
        return distinct(*(np.unique(one, return_inverse=True)[1] if one.dtype.kind == "f" else one for one in columns))

    def groups(self, *names: str) -> Iterator[tuple[tuple[Any, ...], Array]]:
        """Each distinct combination of these axes, parsed, with the indices of its rows."""
        from rerolltables.engine.arrays import groups

        for key, rows in groups(*(self.arrays[name] for name in names)):
            pairs = zip(names, key, strict=True)
            yield tuple(self.parsed[name][value] if name in self.parsed else value for name, value in pairs), rows
