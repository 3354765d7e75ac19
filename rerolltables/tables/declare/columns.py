"""What a column means, and how its values are shown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, Final, Literal

from rerolltables.errors import InputError, quoted, unknown
from rerolltables.notation.numerals import bare_number, parse_decimal, plain_text
from rerolltables.notation.sheet_cells import check_no_error, with_decimal_point
from rerolltables.tables.declare.axes import Axis, Text, Value, Words
from rerolltables.tables.declare.number_axis import Numbers

# percent and decimal are written with a fixed number of decimals. number is written with as many as it needs.
Style = Literal["percent", "decimal", "whole", "number", "text"]

Names = str | Iterable[str] | None  # one text, or several

BAND = "psuccess_band"  # a workbook derives it from psuccess, so it is not read back
# The options whose value is a header in a user's list. `cost` is also a result.
TOGETHER: Final = "together"
COST: Final = "cost"

_SYNONYMS = {
    r"^(offence|attacker|attack|off)(?=die|dice|reroll)": "offense",
    r"^(defence|defender|def)(?=die|dice|reroll)": "defense",
    r"^(off|def)ence": r"\1ense",
    r"^armour": "armor",
    r"(?<=ense)dice$": "die",
    r"reroll$": "rerolls",
    r"^(mod|modifiers)$": "modifier",
    r"^targetnumber$": "target",
}


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    description: str
    style: Style
    axis: Axis | None = None  # set for the columns that tell rows apart
    added_by: str = ""  # if set, the table has this column only with that option
    users_own: bool = False
    mostly_numbers: bool = False  # a user's text that sorts and filters as numbers
    avoids_0_and_1: bool = False  # never show a value between 0 and 1 as exactly 0 or 1
    preferred_to: str = ""  # if the table has this column, a grid shows it by default in place of that one
    stays_on_screen: bool = False  # a narrow terminal leaves out other columns before this one
    # For whom a higher result is better. What is better for the attacker is worse for the defender.
    favors: Literal["attacker", "defender", "anybody", "nobody"] = "attacker"

    @classmethod
    def of_axis(cls, name: str, axis: Axis) -> "Column":
        return cls(name, axis.label, axis.description, axis.style, axis)

    @property
    def is_result(self) -> bool:
        return self.axis is None and not self.users_own

    @property
    def is_dice_rule(self) -> bool:
        return bool(self.axis and self.axis.is_dice_rule)

    @property
    def is_open_text(self) -> bool:
        """Whether its cells could hold anything, and so need quoting or escaping."""
        return self.style == "text" and not isinstance(self.axis, Words)

    @property
    def may_hold_numbers(self) -> bool:
        """Whether text like -2 in this column is a number, which a CSV must not guard as a formula."""
        return self.mostly_numbers or self.axis is not None

    @property
    def holds_numbers(self) -> bool:
        return self.style != "text" or self.mostly_numbers

    @property
    def is_chance(self) -> bool:
        return self.avoids_0_and_1 and self.style == "percent"

    def for_groups(self) -> "Column":
        """This column in a table of groups. An empty cell may mean that the members differ, so it is shown blank."""
        return replace(self, axis=replace(self.axis, empty="")) if isinstance(self.axis, Numbers) else self

    def means_none(self, value: Any) -> bool:
        """Whether this value of an axis means "none", so that a caption can leave it out."""
        if not self.axis:
            return not self.show(value)
        is_blank = isinstance(self.axis, Text) and [value] == self.axis.in_empty_cell()
        return is_blank or self.axis.in_words(value) == "none"

    def number(self, text: str) -> Decimal:
        """Read a number as it is written in this column."""
        if isinstance(self.axis, Numbers):
            return self.axis.number(text)
        return parse_decimal(text, suffix="" if self.style == "whole" else "%")

    def read_cell(self, cell: str | float, decimal_mark: str | None) -> Value:
        """Read one cell of a saved table, in a column of numbers or of an axis."""
        if self.axis:
            return self.axis.value(self.axis.cell_text(cell, decimal_mark) if isinstance(cell, str) else cell)
        text = repr(cell)
        if isinstance(cell, str):
            check_no_error(cell)
            may_be_large = self.style in ("whole", "decimal")
            text = with_decimal_point(cell, decimal_mark, is_whole=self.style == "whole", may_be_large=may_be_large)
        number = float(self.number(text))
        if self.style == "whole" and not (number.is_integer() and abs(number) < 2**53):
            raise InputError(f"{quoted(cell)} is not a whole number")
        if self.is_chance and not 0 <= number <= 1:
            raise InputError(f"{quoted(cell)} is not a chance from 0 to 1; if it is a percentage, add the % sign")
        return int(number) if self.style == "whole" else number

    def show(self, value: Any, decimals: int | None = 2) -> str:
        """A value for people to read. With no `decimals`, every digit."""
        if self.axis:
            return self.axis.show(value)
        if value is None or value != value:
            return ""
        if self.style == "text":
            return str(value)
        if self.style in ("whole", "number"):
            return bare_number(value)
        number, sign = (value * 100, "%") if self.style == "percent" else (value, "")
        if decimals is None:
            return bare_number(float(f"{number:.15g}")) + sign
        step = 10.0**-decimals
        whole = 100 if sign else 1
        if self.avoids_0_and_1 and 0 < value < 1 and not step / 2 < number < whole - step / 2:
            return f"<{step:.{decimals}f}{sign}" if value < 0.5 else f">{whole - step:.{decimals}f}{sign}"
        return f"{round(number, 11):z.{decimals}f}{sign}"


PROBLEM = Column("problem", "Problem", "Why this row of your list has no results.", "text")


@lru_cache(maxsize=2**12)
def normalize_name(name: str) -> str:
    """A key for comparing names, which is the same for `Offense Die`, `offence-die` and `offense_die`."""
    word = re.sub(r"[\W_]+", "", plain_text(name))
    for pattern, replacement in _SYNONYMS.items():
        word = re.sub(pattern, replacement, word)
    return word


def find(columns: Iterable[Column], name: str) -> Column:
    """The column that a user means by this name."""
    by_name = {column.name: column for column in columns}
    if name.strip() in by_name:
        return by_name[name.strip()]
    wanted = normalize_name(name)
    matches = [column for column in by_name.values() if normalize_name(column.name) == wanted]
    matches += [column for column in by_name.values() if wanted and column.axis and column.axis.alias == wanted]
    if not matches:
        raise unknown("column", name.strip(), by_name)
    return matches[0]


def check_distinct(names: Sequence[str]) -> None:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{repeated[0]} is named twice")


def texts_of(names: Names) -> list[str]:
    """A list of texts, from one text, an iterable of texts, or None."""
    if names is None or isinstance(names, str):
        return [] if names is None else [names]
    if not isinstance(names, Iterable):
        raise InputError(f"{quoted(names)} is not text, or a list of texts")
    return [str(text) for text in names]


def split_names(names: Names) -> list[str]:
    """Column names from `a,b`, or from a list of such texts."""
    return [name.strip() for text in texts_of(names) for name in text.split(",") if name.strip()]


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name, numbered if it is taken. To name many columns, `free_names` is much faster."""
    return free_names([name], taken)[0]


def free_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, each numbered if it is taken or came earlier. Spreadsheets do not tell names apart by case."""
    used, result = set(map(str.lower, taken)), []
    last_numbers: dict[str, int] = {}
    for name in names:
        free, number = name, last_numbers.get(name.lower(), 1)
        while free.lower() in used:
            number += 1
            free = f"{name} ({number})"
        last_numbers[name.lower()] = number
        used.add(free.lower())
        result.append(free)
    return result
