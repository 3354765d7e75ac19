"""What the reader of each format of workbook gives: for each tab, only its filled cells."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

FilledRow = tuple[int, dict[int, str]]  # a row's number, and its cells by column; both count from 1


class Merge(NamedTuple):
    """The first column of a merged range."""

    column: int
    top: int
    bottom: int


class Tab(NamedTuple):
    """One sheet. Its rows are read only as they are asked for, and must be asked for before the next tab."""

    name: str
    is_visible: bool
    rows: Iterator[FilledRow]
    merges: list[Merge]  # complete once the rows have been read


class Book(Protocol):
    def tabs(self) -> Iterator[Tab]: ...

    def properties(self) -> Mapping[str, str]:
        """The custom properties of the document."""


def address(row: int, column: int) -> str:
    """`C2` for row 2 and column 3."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def error_text(error: str, row: int, column: int) -> str:
    """What stands for a cell that has no value, like `#N/A (cell C2)`."""
    return f"{error} (cell {address(row, column)})"


def date_text(days: float, counts_from_1904: bool) -> str:
    """A number that Excel shows as a date or a time, as text that cannot be taken for a number."""
    start = datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30 if days >= 60 else 31)
    try:
        moment = start + timedelta(seconds=round(days * 86_400))
    except OverflowError:
        return "#####"  # as Excel shows it
    return str(moment.time()) if 0 <= days < 1 else str(moment).removesuffix(" 00:00:00")
