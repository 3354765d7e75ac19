"""What passes between a sweep and a table's kernel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rerolltables.tables.declare.deferred import Array, np


class EncodedText(NamedTuple):
    """A column of text, stored as each row's index into `texts`."""

    codes: Array
    texts: Sequence[str]


Results = Mapping[str, Array | EncodedText]


class Members(NamedTuple):
    """The rows of a list's groups, one group after another."""

    starts: Array
    sizes: Array
    values: Mapping[str, Array]


@dataclass(frozen=True)
class Rows:
    """The inputs of some rows: an array for each axis. For words and text, it holds indices into `parsed`."""

    arrays: Mapping[str, Array]
    parsed: Mapping[str, Sequence[Any]]
    # With `together`: how many consecutive rows make each group. The kernel then returns results for each group.
    group_sizes: Array | None = None
    # If each side can have groups, a row is a group of each: their members, by the array that numbers the groups.
    members: Mapping[str, Members] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))

    def __getitem__(self, name: str) -> Array:
        """An axis of numbers."""
        assert name not in self.parsed, f"{name} is not numbers"
        return self.arrays[name]

    def each(self, name: str, read: Callable[[Any], Any]) -> Array:
        """Apply `read` to each row's value on an axis of words or text. It is called once for each distinct value."""
        return np.array([read(value) for value in self.parsed[name]]).take(self.arrays[name])

    def holds(self, name: str, word: str) -> Array:
        """Which rows have this word."""
        return self.each(name, lambda value: value == word)

    def take(self, rows: Array) -> "Rows":
        return Rows({name: values[rows] for name, values in self.arrays.items()}, self.parsed, None, self.members)

    def members_of(self, row: int, key: str | None) -> list[dict[str, Any]]:
        """One row's parsed values, or with a key of `members`, those of each member of its group."""
        each = [{name: values[row] for name, values in self.arrays.items()}]
        if key:
            (starts, sizes, values), group = self.members[key], self.arrays[key][row]
            places = range(starts[group], starts[group] + sizes[group])
            each = [each[0] | {name: values[name][place] for name in values} for place in places]
        return [
            {name: self.parsed[name][code] if name in self.parsed else code.item() for name, code in one.items()}
            for one in each
        ]

    def leaders(self) -> "Rows":
        """The first row of each group. Without groups, every row."""
        return self if self.group_sizes is None else self.take(np.cumsum(self.group_sizes) - self.group_sizes)

    def groups(self, *names: str) -> Iterator[tuple[tuple[Any, ...], Array]]:
        """Each distinct combination of these axes, parsed, with the indices of its rows."""
        from rerolltables.engine.arrays import groups

        for key, rows in groups(*(self.arrays[name] for name in names)):
            pairs = zip(names, key, strict=True)
            yield tuple(self.parsed[name][value] if name in self.parsed else value for name, value in pairs), rows
