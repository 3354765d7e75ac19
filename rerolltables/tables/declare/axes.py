"""An axis: one input of a table. Each subclass decides how its values are split, parsed, spelled, shown and ordered.

A value is what a table's cell holds: a number, a word, text in its canonical spelling, or None for an empty cell.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import islice
from typing import Any, Literal, NamedTuple

from rerolltables.errors import InputError, quoted, unknown
from rerolltables.notation.effect_cells import ColumnReader
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.numerals import plain_letters, plain_text
from rerolltables.notation.sheet_cells import check_no_error
from rerolltables.tables.declare.deferred import Array, np

Values = int | float | str | Iterable[int | float | str | None]
Value = int | float | str | None
AxisStyle = Literal["whole", "number", "text"]

MAX_VALUES = 1_000_000
DICE = r"(?<![a-z\d])\d{0,3}d ?(?:\d{1,4}(?![\da-f])|f\b|[%{])"  # a pattern for dice, but not for an id like 8d72f1


class Looks(NamedTuple):
    """How to tell an axis in a user's list, under a header that is not one of its own."""

    cells: str = ""  # a pattern for cells that show it, like 4+. If there is none, the axis's class decides
    words: tuple[str, ...] = ()  # what else a header may call it; the words of each may come in any order
    parts: tuple[str, ...] = ()  # the same, for a column that is added to it
    means: tuple[str, ...] = ()  # the same, for a column of dice whose mean is its value
    words_from: str = ""  # another axis, if any word is valid and only those in that axis's values show this one
    takes_pieces: bool = False  # whether a list may have the number of its dice and their size in two columns
    # Headers under which it is read with no question, and a pattern that all their cells must then match.
    sure: tuple[tuple[str, ...], str] = ((), "")


_PLAIN = Looks()


@dataclass(frozen=True)
class Axis(ABC):
    label: str
    description: str
    alias: str = field(default="", kw_only=True)  # a second name, accepted wherever its own name is
    headers: tuple[str, ...] = field(default=(), kw_only=True)  # other headers for it in a user's list
    looks: Looks = field(default=_PLAIN, kw_only=True)  # how to tell it under any other header
    # A pattern that shows a cell to be meant for something else, and what to tell the user.
    cell_mistakes: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    cell_doubts: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)  # the same, unless we wrote the cell
    side: Side | None = field(default=None, kw_only=True)  # whom it describes, in a table with two sides
    legend: str = field(default="", kw_only=True)  # explains the values to a newcomer, under a grid or chart
    is_dice_rule: bool = field(default=False, kw_only=True)  # the sentence on the rules states it; see dice_rules.py
    has_brackets: bool = field(default=False, kw_only=True)  # a value may have commas in () and [], not just {}

    @property
    @abstractmethod
    def style(self) -> AxisStyle:
        """The style of its column."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """What the values may be, for the docs."""

    @abstractmethod
    def value(self, given: object) -> Value:
        """Read one value, and check it against the limits."""

    @abstractmethod
    def show(self, value: Any) -> str:
        """A value as players write it."""

    @abstractmethod
    def usage(self) -> tuple[str, str]:
        """For `--help`: the placeholder after the option, and a hint about the values."""

    @property
    def may_be_empty(self) -> bool:
        """Whether an empty cell is one of the values."""
        return False

    def values(self, given: object) -> list[Value]:
        """Read a value, an iterable, or text like `1,5..20:5`. A repeated value counts once."""
        found: dict[Value, None] = {}
        for count, item in enumerate(islice(self._items(given), MAX_VALUES + 1), 1):
            if isinstance(item, str):
                for part in self.split(item):
                    found.update(dict.fromkeys(self.expand(part.strip())))
                    check_count(len(found))
            else:
                found[self.value(item)] = None
            check_count(count)
        if not found:
            raise InputError("no values were given; the list or range is empty")
        return list(found)

    def cell_text(self, cell: str, decimal_mark: str | None) -> str:
        """Turn a sheet's cell into text that `value` and `expand` read. `decimal_mark` is the sheet's, if known."""
        check_no_error(cell)
        if re.fullmatch(r"\(\d+\)", cell.strip()):
            number = cell.strip("() ")
            raise InputError(
                f"{quoted(cell)} may be a spreadsheet's way to show -{number}; write -{number} or {number}"
            )
        if advice := self.mistake_in(cell):
            raise InputError(f"{quoted(cell)} {advice}")
        return re.sub(r"^\s*\(([-+−]\d+)\)\s*$", r"\1", cell)  # a stat block's (+4)

    @property
    def telltale(self) -> str:
        """A pattern for the cells that, if they are valid, suggest this axis under any header."""
        return self.looks.cells or r"[^\d\s.,-]|\d \d"

    def mistake_in(self, cell: str) -> str | None:
        """What to tell the user, if this cell has one of the axis's `cell_mistakes`."""
        return _advice_for(cell, self.cell_mistakes)

    def doubt_about(self, cell: str) -> str | None:
        """What to tell the user, if this cell has one of the axis's `cell_doubts`."""
        return _advice_for(cell, self.cell_doubts)

    def reading(self, name: str, value: Value, ignored: Collection[str]) -> Mapping[str, Value]:
        """What one value in a user's list gives, by axis. `name` is this axis's, and `ignored` words do not count."""
        return {name: value}

    def converter(self, header: str) -> Callable[[str], str] | None:
        """If the cells under this header are not written as the axis's values are, what turns them into those."""
        return None

    def column_reader(self, header: str, cells: Sequence[str]) -> ColumnReader | None:
        """If a column has something to add to this axis although its header does not name it, how to read it."""
        return None

    @property
    def joins_columns(self) -> bool:
        """Whether all the columns that name this axis count, so that there is no choosing between them."""
        return False

    @property
    def addend(self) -> "Axis":
        """The axis that reads a column which is added to this one."""
        return self

    def add(self, first: Any, second: Any) -> Value:
        """The value that two columns give together."""
        raise InputError(f"values of {self.label.lower()} cannot be added together")

    def split(self, text: str) -> list[str]:
        """The parts of a list. Commas inside brackets do not separate."""
        if not text.strip():
            raise InputError("the value is empty")
        parts, start, depth = [], 0, 0
        opening, closing = ("{([", "})]") if self.has_brackets else ("{", "}")
        for mark in re.finditer(f"[{re.escape(opening + closing)},]", text):
            depth += (mark[0] in opening) - (mark[0] in closing)
            if mark[0] == "," and depth <= 0:
                parts.append(text[start : mark.start()])
                start = mark.end()
        parts.append(text[start:])
        if not all(part.strip() for part in parts):
            raise InputError(f"{quoted(text)} has an empty value")
        return parts

    def expand(self, part: str) -> Iterable[Value]:
        """The values that one part of a list stands for: several, if it is a range."""
        return [self.value(part)]

    def in_words(self, value: Any) -> str:
        """Like `show`, but a value that stands for "none" is that word."""
        return self.show(value) or "none"

    def spell(self, values: Sequence[Any]) -> str:
        """Values as the command line takes them."""
        return ",".join(values)

    def rank(self, value: Any) -> Any:
        """The key by which `--sort` orders a value."""
        return value

    def ordered(self, values: Sequence[Any]) -> list[Any]:
        """Put distinct values in the order that a grid shows them. They arrive in order of first occurrence."""
        return sorted(values, key=self.rank)

    def usual(self, values: Sequence[Any]) -> Value:
        """The most typical of these ordered values. A chart with no room for the axis shows only this one."""
        return values[0]  # type: ignore[no-any-return]

    def vocabulary(self, values: Iterable[Any]) -> tuple[str, ...]:
        """The distinct texts. A sweep stores each value as its index here. An axis of numbers has none."""
        return tuple(dict.fromkeys(values))

    def encode(self, values: Sequence[Any], vocabulary: Sequence[str]) -> Array:
        """The values as the array that a sweep stores."""
        codes = {text: code for code, text in enumerate(vocabulary)}
        return np.array([codes[value] for value in values], int)

    def parsed(self, value: Any) -> Any:
        """A value as a kernel or a limit takes it."""
        return value

    def counts(self, value: Any) -> bool:
        """Whether a value has anything in it but ignored words."""
        return True

    def ignored_in(self, values: Iterable[Any]) -> list[str]:
        """The words in these values that were read and have no effect."""
        return []

    def in_empty_cell(self) -> list[Value]:
        """The value that means "none", in a list. The list is empty if the axis has no such value."""
        return [None] if self.may_be_empty else []

    def _items(self, given: object) -> Iterable[object]:
        if isinstance(given, bytes | Mapping):
            raise InputError(f"{quoted(given)} is not a value or a list of values")
        is_single = isinstance(given, str) or getattr(given, "ndim", None) == 0
        return given if isinstance(given, Iterable) and not is_single else [given]


@dataclass(frozen=True)
class Words(Axis):
    """One of a fixed set of words."""

    choices: tuple[str, ...]

    @property
    def style(self) -> AxisStyle:
        return "text"

    @property
    def allowed(self) -> str:
        return ", ".join(self.choices)

    def usage(self) -> tuple[str, str]:
        if len(self.choices) <= 2:
            return "|".join(self.choices), ""
        return "NAMES", "" if self.choices[0] in self.description else f"one or more of {self.allowed}"

    def value(self, given: object) -> str:
        word = re.sub(r"[\s-]+", "_", plain_text(str(given)))
        for choice in self.choices:
            if choice.replace("-", "_") == word:
                return choice
        raise unknown("choice", given, self.choices)

    def expand(self, part: str) -> Iterable[Value]:
        return self.choices if is_all(part) else [self.value(part)]

    def show(self, value: Any) -> str:
        return (value or "").replace("_", " ")

    def ordered(self, values: Sequence[Any]) -> list[Any]:
        return sorted(values, key=self.choices.index)

    def vocabulary(self, values: Iterable[Any]) -> tuple[str, ...]:
        return self.choices


@dataclass(frozen=True)
class Text(Axis):
    """Open text, such as a roll. `parse` gives a hashable whose `str` is the canonical spelling, or raises."""

    parse: Callable[[str], Any] = str.strip
    _: KW_ONLY
    example: str = ""
    placeholder: str = "TEXTS"
    unfold: Callable[[str], Iterable[str]] | None = None  # expands a text with ranges into a text for each value
    key: Callable[[Any], Any] | None = None  # sorts parsed values; without it they keep their order
    blank: str = ""  # the value that means "none", if there is one

    @property
    def style(self) -> AxisStyle:
        return "text"

    @property
    def allowed(self) -> str:
        return f"like {self.example}" if self.example else "text"

    def usage(self) -> tuple[str, str]:
        return self.placeholder, self.allowed

    def value(self, given: object) -> str:
        is_whole = isinstance(given, float) and given.is_integer()
        return str(self.parse(plain_letters(f"{given:.0f}" if is_whole else str(given))))

    def cell_text(self, cell: str, decimal_mark: str | None) -> str:
        """A column formatted with decimals saves 7 as 7.0 or 7,00. Three zeros could be a thousand, so they stay."""
        return re.sub(r"^(\W*\d+)[.,]00?\s*$", r"\1", super().cell_text(cell, decimal_mark))

    def expand(self, part: str) -> Iterable[Value]:
        return map(self.value, self.unfold(plain_letters(part)) if self.unfold else [part])

    def show(self, value: Any) -> str:
        return value or ""

    def rank(self, value: Any) -> Any:
        return self.key(self.parse(value)) if self.key else value.lower()

    def ordered(self, values: Sequence[Any]) -> list[Any]:
        return super().ordered(values) if self.key else list(values)

    def parsed(self, value: Any) -> Any:
        return self.parse(value)

    def in_empty_cell(self) -> list[Value]:
        return [self.blank] if self.blank else super().in_empty_cell()


def fields_of(axis: Axis) -> dict[str, Any]:
    """The keywords that make an axis like this one, for a subclass."""
    return {one.name: getattr(axis, one.name) for one in fields(axis)}


def _advice_for(cell: str, patterns: Iterable[tuple[str, str]]) -> str | None:
    return next((advice for pattern, advice in patterns if re.search(pattern, plain_text(cell))), None)


def is_all(given: object) -> bool:
    return isinstance(given, str) and plain_text(given) in ("all", "every", "every die")


def check_count(count: int) -> None:
    if count > MAX_VALUES:
        raise InputError(f"too many values: an axis takes at most {MAX_VALUES:,}")
