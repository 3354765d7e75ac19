"""Conditions like `psuccess>=60%`. They are parsed, never evaluated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.errors import InputError, about, blame, quoted, some_of
from rerolltables.notation.numerals import parse_range, plain_text
from rerolltables.notation.sheet_cells import is_placeholder, number_in
from rerolltables.remarks import warn
from rerolltables.tables.declare.columns import Column, Names, find, normalize_name, texts_of
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.number_axis import Numbers

_OPERATORS = {"==": "=", "<>": "!=", "≠": "!=", "≥": ">=", "=>": ">=", "≤": "<=", "=<": "<="}
_CONDITION = re.compile(r"(.+?)\s*(>=|<=|=>|=<|!=|<>|==|[=<>≥≤≠])\s*(.*)", re.DOTALL)
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)'
_ITEM = re.compile(r"""(?:^|(?<=,))(\s*"[^"]*"\s*|\s*'[^']*'\s*|[^,]*)(?:,|$)""")
_BEFORE_A_CONDITION = r"(?=(?:(?!\sand\s)[^=<>≥≤≠])+[=<>≥≤≠])"
_AND = re.compile(r"(?:\s+and\s+|\s*&&?\s*)" + _BEFORE_A_CONDITION + _OUTSIDE_QUOTES, re.IGNORECASE)
_OR = re.compile(r"\sor\s" + _BEFORE_A_CONDITION + _OUTSIDE_QUOTES, re.IGNORECASE)

# A result this close to a number counts as equal to it, so that an exact 60% is not lost to a float's last bits.
_RELATIVE_TOLERANCE = 1e-11


@dataclass(frozen=True)
class Condition:
    """A cell matches if it is within one of the closed `ranges`, is one of the `words`, or is `empty`."""

    column: Column
    text: str
    ranges: tuple[tuple[float, float], ...] = ()
    words: tuple[str, ...] = ()
    empty: bool = False
    negated: bool = False
    other: Column | None = None  # for a comparison of two columns: the ranges then apply to their difference
    exact: str | None = None  # a text that matches only as it is, whereas `words` match in any case

    @property
    def names(self) -> set[str]:
        return {column.name for column in (self.column, self.other) if column}

    def matches(self, table: pa.Table) -> pa.Array:
        cells = table[self.column.name]
        if self.other:
            cells = pc.subtract(*(as_numbers(table[column.name], column.name) for column in (self.column, self.other)))
        found = np.asarray(cells.is_null()) & self.empty
        if self.exact is not None:
            found |= np.asarray(pc.equal(cells, self.exact).fill_null(False))
        if self.words:
            found |= np.asarray(
                pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells.cast(pa.string()))), pa.array(self.words))
            )
        if self.ranges:
            values = np.asarray(as_numbers(cells, self.column.name))
            found |= np.isin(values, [low for low, high in self.ranges if low == high])
            for low, high in (span for span in self.ranges if span[0] != span[1]):
                found |= (values >= low) & (values <= high)
        return pa.array(found ^ self.negated)

    def may_match(self, least: Any, most: Any) -> bool:
        """Whether a block with this minimum and maximum could hold a match."""
        if self.other or self.negated or self.empty or self.words or not isinstance(least, int | float):
            return True
        return any(low <= most and least <= high for low, high in self.ranges)


def parse_conditions(where: Names, columns: Sequence[Column]) -> list[Condition]:
    """Read conditions joined by "and", or a list of such texts."""
    if getattr(where, "dtype", None) == "bool":
        raise InputError("a condition is text, like psuccess>=60%. To keep the rows of a mask, write table[mask]")
    conditions = []
    for text in (part.strip() for whole in texts_of(where) for part in _AND.split(_unquoted(whole))):
        with about("where"), blame(f"condition {quoted(text)}"):
            conditions.append(_parse(text, columns))
    return conditions


def parse_number(text: str, column: Column) -> float:
    """One number for this column. A percentage typed without its sign is refused."""
    number = column.number(text)
    if column.style == "percent" and abs(number) > 1 and "%" not in plain_text(text):
        raise InputError(f"{column.name} is a fraction, where 1 is 100%; did you mean {text.strip()}%?")
    return float(number)


def as_numbers(cells: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
    """A column as floats, for comparing or sorting. Text that is not a number counts as empty, with a warning."""
    if cells.type != pa.string():
        return cells.cast(pa.float64(), safe=False)
    distinct = pc.unique(cells).drop_null()
    numbers = {text: number_in(text) for text in distinct.to_pylist()}
    if unread := [quoted(text) for text, number in numbers.items() if number is None and not is_placeholder(text)]:
        warn(f"in the column {name}, {some_of(unread)} cannot be read as a number, and so counts as empty.")
    return pa.chunked_array([pa.array(numbers.values(), pa.float64())]).take(pc.index_in(cells, distinct))


def _unquoted(text: str) -> str:
    """Remove the single quotes that Windows' cmd passes on. One alone means that it cut the text at a space, < or >."""
    if text.startswith("'") and not text.endswith("'"):
        raise InputError(f'the condition {text} is cut short. On Windows, put it in double quotes: "psuccess>=60%"')
    return text[1:-1] if text.startswith("'") else text


def _parse(text: str, columns: Sequence[Column]) -> Condition:
    if _OR.search(text):
        raise InputError('conditions combine only with "and". For several values of one column, write name=1,2')
    match = _CONDITION.fullmatch(text)
    if not match:
        raise InputError("write a column, a comparison and a value, like psuccess>=60% or defense_die=400,500")
    column, operator, value = find(columns, match[1]), _OPERATORS.get(match[2], match[2]), match[3]
    if not value:
        raise InputError(f"the value is missing. For empty cells, write {column.name}=empty")
    others = [other for other in columns if normalize_name(other.name) == normalize_name(value) and _has_numbers(other)]
    if others and _has_numbers(column):
        return replace(_compared(column, text, operator, "0"), other=others[0])
    return _compared(column, text, operator, value)


def _has_numbers(column: Column) -> bool:
    return column.style != "text" or column.mostly_numbers


def _compared(column: Column, text: str, operator: str, value: str) -> Condition:
    if operator not in ("=", "!="):
        if not _has_numbers(column):
            raise InputError(f"{column.name} holds text, so it takes only = and !=")
        low, high = _tolerance_range(parse_number(value, column), column)
        beyond = {
            ">=": (low, inf),
            ">": (np.nextafter(high, inf), inf),
            "<=": (-inf, high),
            "<": (-inf, np.nextafter(low, -inf)),
        }
        return Condition(column, text, (beyond[operator],))

    axis = column.axis if column.style == "text" else None
    items = axis.split(value.strip("\"'")) if axis else _ITEM.findall(value)
    ranges: list[tuple[float, float]] = []
    words: list[str] = []
    empty = False
    for item in (part.strip() for part in items):
        if item.lower() == "empty" or (isinstance(column.axis, Numbers) and column.axis.means_empty(item)):
            empty = True
        elif column.style != "text" or (
            column.mostly_numbers and re.fullmatch(r"[+-]?(0|[1-9]\d*)(\.\d+)?|.*\d\.\..*\d", item)
        ):
            ranges += _ranges(item, column)
        elif column.axis:
            words += [str(word).lower() for word in column.axis.expand(item.strip("\"'"))]
        else:
            is_quoted = len(item) > 1 and item[0] == item[-1] and item[0] in "\"'"
            words.append((item[1:-1] if is_quoted else item).strip().lower())
    return Condition(column, text, tuple(ranges), tuple(words), empty, operator == "!=")


def _ranges(text: str, column: Column) -> list[tuple[float, float]]:
    if ".." not in text:
        return [_tolerance_range(parse_number(text, column), column)]
    if column.axis and ":" in text:
        return [(value, value) for value in column.axis.expand(text) if isinstance(value, int | float)]
    if (unsigned := re.fullmatch(r"([^%]+?)\s*\.\.\s*(.+%)", text)) and parse_number(unsigned[1] + "%", column):
        raise InputError(f"did you mean {unsigned[1]}%..{unsigned[2]}?")
    if ":" in text:
        raise InputError("only a range of an axis can have a step")
    low, high, _ = parse_range(text, lambda end: Decimal(parse_number(end, column)))
    return [(_tolerance_range(float(low), column)[0], _tolerance_range(float(high), column)[1])]


def _tolerance_range(number: float, column: Column) -> tuple[float, float]:
    """The range of floats that count as equal to a number. A chance of 0 or 1 has no tolerance."""
    is_exact = column.style not in ("percent", "decimal") or (number == 1 and column.style == "percent")
    slack = 0 if is_exact else abs(number) * _RELATIVE_TOLERANCE
    return number - slack, number + slack
