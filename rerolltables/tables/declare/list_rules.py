"""How a game's own sheets are read, beyond their headers. A game with such habits has a subclass in its folder."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rerolltables.errors import Cell, InputError, Remedy

Texts = Callable[[str], Sequence[str]]  # gives the first distinct cells under a header
RowError = tuple[int, InputError, str | None]  # a row, what is wrong with it, and the header of the cell if any


class Alias(NamedTuple):
    """A name that stands for several columns, like dex for DEX and Saving Throws, or Count d Size."""

    name: str
    headers: tuple[str, ...]
    # From a row's cells under those headers to the text of a value, and the header of the cell that it came from.
    read: Callable[[Sequence[str]], tuple[str, str]]
    ways: Sequence[str] = ()  # what is tried, in order, if the user could not guess that
    pieces: tuple[str, ...] = ()  # what each column is to it, like count and size, if a menu can say so


def cell_error(cause: str, header: str) -> InputError:
    """An error about the cell in one of an alias's columns."""
    return InputError(cause, cells=[Cell("", 0, header)])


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
    ignored_words: Collection[str]
    undecided: Sequence[str]  # those of the unused columns that may still be asked about
    groups: Callable[[], Sequence[Sequence[int]]]  # gives the rows that act together; none without `together`


class ListRules:
    """These defaults are for a game whose sheets need nothing special."""

    first_hits: tuple[tuple[str, str], ...] = ()  # each axis of a turn's first hit, and that of its other hits
    own_words: tuple[str, ...] = ()  # in a header, they show that the column is about something other than the odds

    def is_alias(self, axis: str, name: str) -> bool:
        return False

    def alias(
        self, axis: str, name: str, headers: Sequence[str], texts: Texts, ignored: Collection[str]
    ) -> Alias | None:
        """What a name for which `is_alias` holds stands for, in a list with these headers. None if nothing."""
        return None

    def offers(self, axis: str, one: ReadList, lists: Sequence[ReadList]) -> Sequence[Remedy]:
        """Ways to get a missing axis from a list's unused columns, with the likeliest first."""
        return ()

    def questions(
        self, one: ReadList, lists: Sequence[ReadList], given: Mapping[str, Sequence[Any]]
    ) -> Iterator[InputError]:
        return iter(())

    def notes(self, one: ReadList) -> Iterator[str]:
        return iter(())

    def needless(self, axis: str) -> tuple[str, Callable[[Any], bool]] | None:
        """Another axis, and a test of its value, if that can make a row's cell for this axis play no part."""
        return None

    def bad_rows(self, one: ReadList, lists: Sequence[ReadList]) -> Iterator[RowError]:
        return iter(())
