"""How a game's own sheets are read, beyond their headers. A game with such habits has a subclass in its folder."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rerolltables.errors import InputError, Remedy

Texts = Callable[[str], Sequence[str]]  # gives the first distinct cells under a header
RowError = tuple[int, InputError, str | None]  # a row, what is wrong with it, and the header of the cell if any


class Part(NamedTuple):
    """A column that a user may expect to be added to an axis, like Damage Bonus."""

    header_pattern: str  # matched against the normalized header
    once_in: str = ""  # the axis that takes it instead, if it counts only once a turn


class Alias(NamedTuple):
    """A name that stands for several columns, as dex does for DEX and Saving Throws."""

    name: str
    headers: tuple[str, ...]
    read: Callable[[Sequence[str]], str]  # from a row's cells under those headers to the text of a value
    ways: Sequence[str]  # what is tried, in order, if the user could not guess that


class ReadColumn(NamedTuple):
    headers: tuple[str, ...]
    alias: str
    is_chosen: bool  # by the user
    has_gaps: bool


class ReadList(NamedTuple):
    """A user's list, after it has been read."""

    columns: Mapping[str, ReadColumn]  # by the axis that each gives
    values: Mapping[str, Sequence[Any]]  # by axis, for each row
    unused: Sequence[str]
    texts: Texts
    cells: Callable[[str], Sequence[Any]]  # gives each row's cell under a header
    has_both_sides: bool


class ListRules:
    """These defaults are for a game whose sheets need nothing special."""

    def parts_of(self, axis: str) -> Sequence[Part]:
        return ()

    def is_axis(self, axis: str, header: str, texts: Texts) -> bool:
        """Whether a column that no axis names is this axis, because of what is in its cells."""
        return False

    def is_alias(self, axis: str, name: str) -> bool:
        return False

    def alias(self, axis: str, name: str, headers: Sequence[str], texts: Texts) -> Alias | None:
        """What a name for which `is_alias` holds stands for, in a list with these headers. None if nothing."""
        return None

    def offer(self, axis: str, unused: Sequence[str]) -> Remedy | None:
        """A way to get a missing axis from the unused columns."""
        return None

    def ask(self, one: ReadList, given: Collection[str]) -> None:
        """Raise an InputError to ask about a list."""

    def bad_rows(self, one: ReadList, lists: Sequence[ReadList]) -> Iterator[RowError]:
        return iter(())
