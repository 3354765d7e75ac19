"""Tell the user about the words in a list's cells, such as a weapon's keywords, that are ignored."""

import re
from collections.abc import Collection, Iterable

from rerolltables.errors import TYPING_ERROR, closest, quoted, some_of
from rerolltables.remarks import remark, warn
from rerolltables.tables.declare.axes import Text, Value
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.kind import Kind


def report_ignored(file: str, kind: Kind, name: str, values: Iterable[Value], given: Collection[str]) -> None:
    """Name the unknown words in the axis `name`, and warn of those that would count if they were written otherwise.

    `given` are the axes that this list has columns for.
    """
    axis = kind.list_axes[name]
    if not isinstance(axis, Text):
        return
    others = []
    for word in axis.ignored_in(values):
        if (meant := _axis_stated_in(word, kind)) and meant not in given:
            warn(
                f"{file}: {quoted(word)} is ignored in {name}. To count it, put its number in a column headed {meant}."
            )
        elif close := closest(word, axis.known(), TYPING_ERROR):
            warn(f"{file}: {quoted(word)} is ignored in {name}. Did you mean {close}?")
        else:
            others.append(word)
    if others:
        remark(f"{file}: in {name}, these are not known and are ignored: {some_of(others, 20)}.")


def _axis_stated_in(word: str, kind: Kind) -> str | None:
    """The axis that a word like `feel no pain 5+` gives a value of."""
    without_number, numbers = re.subn(r"\d\+", "", word)
    for name, axis in kind.list_axes.items():
        if numbers and normalize_name(without_number) in map(normalize_name, (name, *axis.headers)):
            return name
    return None
