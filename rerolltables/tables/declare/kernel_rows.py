"""What passes between a sweep and a table's kernel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rerolltables.tables.declare.deferred import Array, np


class EncodedText(NamedTuple):
    """A column of text, stored as each row's index into `texts`."""

    codes: Array
    texts: Sequence[str]


Results = Mapping[str, Array | EncodedText]


@dataclass(frozen=True)
class Rows:
    """The inputs of some rows: an array for each axis. For words and text, it holds indices into `parsed`."""

    arrays: Mapping[str, Array]
    parsed: Mapping[str, Sequence[Any]]
    # With `together`: how many consecutive rows make each group. The kernel then returns results for each group.
    group_sizes: Array | None = None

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
        return Rows({name: values[rows] for name, values in self.arrays.items()}, self.parsed)

    def leaders(self) -> "Rows":
        """The first row of each group. Without groups, every row."""
        return self if self.group_sizes is None else self.take(np.cumsum(self.group_sizes) - self.group_sizes)

    def groups(self, *names: str) -> Iterator[tuple[tuple[Any, ...], Array]]:
        """Each distinct combination of these axes, parsed, with the indices of its rows."""
        from rerolltables.engine.arrays import groups

        for key, rows in groups(*(self.arrays[name] for name in names)):
            pairs = zip(names, key, strict=True)
            yield tuple(self.parsed[name][value] if name in self.parsed else value for name, value in pairs), rows
