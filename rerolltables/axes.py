"""An axis: the values that one input of a table may take, and how to read them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, SupportsFloat

from rerolltables.deferred import Array, np
from rerolltables.errors import InputError, quoted, unknown
from rerolltables.numerals import bare_number, parse_decimal, plain_text

Values = int | float | str | Iterable[int | float | str | None]
Value = int | float | str | None

MOST_VALUES = 1_000_000


@dataclass(frozen=True)
class Axis:
    """Whole numbers from `least` to `most`, or else the words in `choices`."""

    label: str
    description: str
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()
    fractional: bool = False
    unlimited: bool = False  # "all" is a value too, and an empty cell in a file
    prefix: str = ""  # players write d100 ...
    suffix: str = ""  # ... and 2x
    signed: bool = False  # ... and +1

    def values(self, given: object) -> list[Value]:
        """Read a value, an iterable, or text like `1,5..20:5`. A repeated value counts once."""
        found: dict[Value, None] = {}
        for count, item in enumerate(islice(self._items(given), MOST_VALUES + 1)):
            found.update(dict.fromkeys(self._expand(item) if isinstance(item, str) else [self.value(item)]))
            _check_count(max(count + 1, len(found)))
        if not found:
            raise InputError("no values were given; the list or range is empty")
        return list(found)

    def value(self, given: object) -> Value:
        """Read and check one value."""
        if self.choices:
            word = re.sub(r"[\s-]+", "_", plain_text(str(given)))
            if word not in self.choices:
                raise unknown("choice", given, self.choices)
            return word
        if self.unlimited and (given is None or is_all(given)):
            return None
        return _native(self._checked(given))

    def array(self, values: Sequence[Any]) -> Array:
        """Values as a kernel takes them: a choice is its position, and `all` is NaN."""
        if self.choices:
            return np.array([self.choices.index(value) for value in values])
        return np.array(values, float if None in values else None)

    def show(self, value: Value) -> str:
        """A value as players write it."""
        if value is None or isinstance(value, str):
            return (value or "all").replace("_", " ")
        return f"{self.prefix}{'+' * (self.signed and value >= 0)}{bare_number(value)}{self.suffix.strip('+')}"

    @property
    def allowed(self) -> str:
        if self.choices:
            return ", ".join(self.choices)
        return f"{self.least} to {self.most}" + ", fractions too" * self.fractional + ", or all" * self.unlimited

    def _items(self, given: object) -> Iterable[object]:
        if isinstance(given, range) and given:
            self._checked(given[0])
            self._checked(given[-1])
        if isinstance(given, bytes | Mapping):
            raise InputError(f"{quoted(given)} is not a value or a list of values")
        is_single = isinstance(given, str) or getattr(given, "ndim", None) == 0
        return given if isinstance(given, Iterable) and not is_single else [given]

    def _expand(self, text: str) -> Iterable[Value]:
        for part in text.split(","):
            if not part.strip():
                raise InputError(f"{quoted(text)} has an empty value" if text.strip() else "the value is empty")
            if "," in text and re.fullmatch(r"0\d\d", part):
                raise InputError(f"commas separate values, so write {quoted(text)} without a thousands separator")
            if self.choices and is_all(part):
                yield from self.choices
            elif ".." in part and not self.choices:
                yield from self._range(part.strip())
            else:
                yield self.value(part)

    def _range(self, text: str) -> Iterable[Value]:
        match = re.fullmatch(r"(.*?[^.])\.\.([^.:][^:]*)(?::(.+))?", text)
        if not match:
            raise InputError(f"{quoted(text)} is not a range; write it like 1..5 or 100..1000:50")
        first, last, step = self._checked(match[1]), self._checked(match[2]), self._number(match[3] or 1)
        if step <= 0:
            raise InputError(f"the step of {quoted(text)} must be more than zero")
        if last < first:
            raise InputError(f"the range {quoted(text)} runs backward; put the smaller number first")
        count = int((last - first) / step) + 1
        _check_count(count)
        if first == int(first) and step == int(step):
            return range(int(first), int(first) + count * int(step), int(step))
        return (_native(first + index * step) for index in range(count))

    def _number(self, given: object) -> Decimal:
        if isinstance(given, str):
            number = parse_decimal(given, self.prefix, self.suffix)
        elif isinstance(given, int) and not isinstance(given, bool):
            number = Decimal(given)
        elif isinstance(given, SupportsFloat) and not getattr(given, "ndim", 0) and "bool" not in type(given).__name__:
            number = parse_decimal(repr(float(given)))
        else:
            raise InputError(f"{quoted(given)} is not a number")
        if number != number.to_integral() and not self.fractional:
            raise InputError(f"{quoted(given)} is not a whole number")
        return number

    def _checked(self, given: object) -> Decimal:
        number = self._number(given)
        if not self.least <= number <= self.most:
            raise InputError(f"{quoted(given)} is outside the limits, {self.least} to {self.most}")
        return number


def is_all(given: object) -> bool:
    return isinstance(given, str) and plain_text(given) in ("all", "every", "every die")


def spell(values: Sequence[Any]) -> str:
    """Values as the command line takes them, with runs as ranges."""
    parts, start = [], 0
    while start < len(values):
        first, stop = values[start], start + 1
        if all(isinstance(value, int) for value in values[start : start + 2]) and stop < len(values):
            step = values[stop] - first
            while step > 0 and stop < len(values) and values[stop] == values[stop - 1] + step:
                stop += 1
            if stop - start > 2:
                parts.append(f"{first}..{values[stop - 1]}" + f":{step}" * (step != 1))
                start = stop
                continue
        parts.append("all" if first is None else first if isinstance(first, str) else bare_number(first))
        start += 1
    return ",".join(parts)


def _native(number: Decimal) -> int | float:
    """Twelve decimals, so that 0.1 + 0.2 from a program means 0.3."""
    value = round(float(number), 12)
    return int(value) if value.is_integer() else value


def _check_count(count: int) -> None:
    if count > MOST_VALUES:
        raise InputError(f"too many values: an axis takes at most {MOST_VALUES:,}")
