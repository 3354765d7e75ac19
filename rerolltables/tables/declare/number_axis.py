"""An axis of numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from math import inf, nan
from typing import Any, SupportsFloat

from rerolltables.errors import InputError, quoted
from rerolltables.notation.numerals import (
    bare_number,
    parse_decimal,
    parse_range,
    plain_text,
    refuse_dotted_thousands,
    refuse_signed,
)
from rerolltables.notation.sheet_cells import FOOTNOTE_MARKS, refuse_several_numbers, with_decimal_point
from rerolltables.tables.declare.axes import Axis, AxisStyle, Value, check_count, is_all
from rerolltables.tables.declare.deferred import Array, np

_LONGEST_CELL = 400  # characters; a longer cell is not a number, and patterns would be slow on it


@dataclass(frozen=True)
class Numbers(Axis):
    """Numbers from `least` to `most`, which are whole unless `fractional`."""

    least: int
    most: int
    _: KW_ONLY
    fractional: bool = False
    empty: str = ""  # if set, an empty cell is a value too, and this word stands for it
    prefix: str = ""  # as in d100
    suffix: str = ""  # as in 2x
    signed: bool = False  # whether a plus is shown, as in +1
    ignored_marks: str = ""  # characters that are ignored after a number, like the + of 4+
    unsigned: bool = False  # whether -1 and 1 are the same
    is_absolute: bool = False  # whether a sign is refused, because in the game +1 means a change to another number
    cell_words: str = ""  # a pattern for the words that a cell may have beside its number, like the DC of DC 15
    other_spellings: tuple[tuple[str, int | None], ...] = ()  # other ways to write a value, like - for none
    neutral: int | None = None  # the value that changes nothing, if there is one
    zero_is_empty: bool = False  # whether a list's 0 stands for an empty cell, as in an export that has none

    @property
    def style(self) -> AxisStyle:
        return "number" if self.fractional else "whole"

    @property
    def may_be_empty(self) -> bool:
        return bool(self.empty)

    @property
    def telltale(self) -> str:
        """Like d6, 2x, 4+ or +1. A bare number could be anything."""
        marks = [
            *([rf"^1?{self.prefix}\d"] if self.prefix else []),
            *([rf"\d ?{re.escape(self.suffix)}$"] if self.suffix else []),
            *([r"^\(?\+\d"] if self.signed else []),
        ]
        return self.looks.cells or "|".join(marks)

    @property
    def allowed(self) -> str:
        parts = [f"{self.least} to {self.most}"]
        if self.fractional:
            parts.append("fractions too")
        if self.empty:
            parts.append(f"or {self.empty}")
        return ", ".join(parts)

    def usage(self) -> tuple[str, str]:
        return "VALUES", self.allowed

    def value(self, given: object) -> Value:
        if self.means_empty(given):
            return None
        if isinstance(given, str):
            given = dict(self.other_spellings).get(plain_text(given), given)
        if isinstance(given, str) and self.is_absolute:
            refuse_signed(given)
        try:
            return _native(self._checked(given))
        except InputError:
            if isinstance(given, str) and (advice := self.mistake_in(given)):
                raise InputError(f"{quoted(given)} {advice}") from None
            raise

    def cell_text(self, cell: str, decimal_mark: str | None) -> str:
        text = super().cell_text(cell, decimal_mark).strip()
        text = text.rstrip(FOOTNOTE_MARKS) or text
        if self.cell_words and len(text) <= _LONGEST_CELL:
            text = re.sub(self.cell_words, "", text, flags=re.IGNORECASE)
        refuse_several_numbers(text)
        return with_decimal_point(text, decimal_mark, is_whole=not self.fractional, may_be_large=not self.fractional)

    @property
    def addend(self) -> Axis:
        if self.suffix == "+":
            return self
        return replace(self, least=-self.most, is_absolute=False, unsigned=False, cell_doubts=(), other_spellings=())

    def add(self, first: Any, second: Any) -> Value:
        """Numbers add up. Of two numbers to roll, like 4+ and 5+, the better one counts."""
        if first is None or second is None:
            return first  # type: ignore[no-any-return]
        return self.value(min(first, second) if self.suffix == "+" else first + second)

    def means_empty(self, given: object) -> bool:
        if given is None or not isinstance(given, str):
            return given is None and self.may_be_empty
        word = "all" if is_all(given) else plain_text(given)
        return self.may_be_empty and (word == self.empty or (word, None) in self.other_spellings)

    def number(self, given: object) -> Decimal:
        """Read a number in this axis's spelling, without checking the limits."""
        return abs(self._signed(given)) if self.unsigned else self._signed(given)

    def split(self, text: str) -> list[str]:
        parts = super().split(text)
        if len(parts) > 1 and any(re.fullmatch(r"0\d\d", part) for part in parts):
            raise InputError(f"commas separate values, so write {quoted(text)} without a thousands separator")
        return parts

    def expand(self, part: str) -> Iterable[Value]:
        if ".." not in part:
            return [self.value(part)]
        first, last, step = parse_range(part, self._checked, self._step)
        count = int((last - first) / step) + 1
        check_count(count)
        if first == int(first) and step == int(step):
            return range(int(first), int(first) + count * int(step), int(step))
        return (_native(first + index * step) for index in range(count))

    def spell(self, values: Sequence[Any]) -> str:
        """Evenly spaced values are written as a range."""
        parts, start = [], 0
        while start < len(values):
            first, count = values[start], _run_length(values, start)
            if count > 2:
                step, last = values[start + 1] - first, values[start + count - 1]
                parts.append(f"{first}..{last}" if step == 1 else f"{first}..{last}:{step}")
                start += count
            else:
                parts.append(self.empty if first is None else bare_number(first))
                start += 1
        return ",".join(parts)

    def show(self, value: Any) -> str:
        if value is None:
            return self.empty
        sign = "+" if self.signed and value >= 0 else ""
        return f"{self.prefix}{sign}{bare_number(value)}{self.suffix}"

    def in_words(self, value: Any) -> str:
        return "none" if ("none", value) in self.other_spellings else super().in_words(value)

    def rank(self, value: Any) -> Any:
        """An empty cell, which often stands for all, comes last."""
        return inf if value is None else value

    def usual(self, values: Sequence[Any]) -> Value:
        if self.neutral is not None and self.neutral in values:
            return self.neutral
        return values[(len(values) - 1) // 2]  # type: ignore[no-any-return]

    def parsed(self, value: Any) -> Any:
        return nan if value is None else value

    def vocabulary(self, values: Iterable[Any]) -> tuple[str, ...]:
        return ()

    def encode(self, values: Sequence[Any], vocabulary: Sequence[str]) -> Array:
        """An empty cell is NaN."""
        return np.array(values, float if None in values else None)

    def _items(self, given: object) -> Iterable[object]:
        if isinstance(given, range) and given:  # check the ends first, so that a mistake is found at once
            self._checked(given[0])
            self._checked(given[-1])
        return super()._items(given)

    def _signed(self, given: object) -> Decimal:
        if isinstance(given, str):
            text = re.sub(r"^\s*1\s*(?=[dD])", "", given) if self.prefix == "d" else given  # 1d100 is a d100
            number = parse_decimal(text, self.prefix, self.suffix, self.ignored_marks)
            if self.least <= 1000 * number <= self.most:
                refuse_dotted_thousands(given)
            return number
        if isinstance(given, int) and not isinstance(given, bool):
            return Decimal(given)
        if isinstance(given, SupportsFloat) and not getattr(given, "ndim", 0) and "bool" not in type(given).__name__:
            return parse_decimal(repr(float(given)))
        raise InputError(f"{quoted(given)} is not a number")

    def _checked_fraction(self, given: object) -> Decimal:
        number = _without_noise(self.number(given))
        if number != number.to_integral() and not self.fractional:
            raise InputError(f"{quoted(given)} is not a whole number")
        return number

    def _step(self, given: str) -> Decimal:
        return self.number(given) if self.fractional else self._checked_fraction(given)

    def _checked(self, given: object) -> Decimal:
        number = self._checked_fraction(given)
        if not self.least <= number <= self.most:
            raise InputError(f"{quoted(given)} is outside the limits, {self.least} to {self.most}")
        return number


def _run_length(values: Sequence[Any], start: int) -> int:
    """How many values from `start` on are whole numbers that rise by one step."""
    pair = values[start : start + 2]
    if len(pair) < 2 or not all(isinstance(value, int) for value in pair) or pair[1] <= pair[0]:
        return 1
    stop = start + 2
    while stop < len(values) and values[stop] == values[stop - 1] + pair[1] - pair[0]:
        stop += 1
    return stop - start


def _without_noise(number: Decimal) -> Decimal:
    """Round away a spreadsheet's floating-point error: there, 100 * 1.1 is 110.00000000000001."""
    return round(Decimal(f"{number:.15g}"), 12).normalize() if abs(number) < 10**12 and number % 1 else number


def _native(number: Decimal) -> int | float:
    """An int or a float. It is rounded to twelve decimals, so that 0.1 + 0.2 from a program means 0.3."""
    value = round(float(number), 12)
    return int(value) if value.is_integer() else value
