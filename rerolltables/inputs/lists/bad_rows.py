"""What is wrong with the rows of a list, and a short report of it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rerolltables.errors import Cell, Remedy, some_of

_MAX_LINES = 10
_MAX_ROWS, _MAX_EXAMPLES = 5, 3  # in one line
_QUOTED = re.compile(r"""(?<!\w)('[^']*'|"[^"]*")""")


class Fault(NamedTuple):
    cell: Cell
    message: str
    remedies: tuple[Remedy, ...] = ()

    def __str__(self) -> str:
        return f"column {self.cell.column}: {self.message}" if self.cell.column else self.message

    @property
    def cause(self) -> tuple[str, str | None, str]:
        """What similar faults share: the file, the column, and the message without its values."""
        return self.cell.file, self.cell.column, re.sub(r"\S*\d\S*", "", _QUOTED.sub("", self.message))


def report(faults: Iterable[Fault]) -> list[str]:
    """A line for each cause, with its first rows and a few of the cells."""
    groups: dict[object, list[Fault]] = defaultdict(list)
    for fault in faults:
        groups[fault.cause].append(fault)
    lines = [_line(group) for group in groups.values()]
    if len(lines) > _MAX_LINES:
        return [*lines[: _MAX_LINES - 1], f"There are {len(lines) - _MAX_LINES + 1} more kinds of fault"]
    return lines


def _line(group: list[Fault]) -> str:
    first = group[0]
    rows = list(dict.fromkeys(fault.cell.row for fault in group))
    line = f"{first.cell.file}: {'rows' if len(rows) > 1 else 'row'} {some_of(rows, _MAX_ROWS)}, {first}"
    examples = list(dict.fromkeys(match[0] for fault in group if (match := _QUOTED.search(fault.message))))
    return f"{line}. The same for {some_of(examples[1:], _MAX_EXAMPLES)}" if len(examples) > 1 else line
