"""Refuse lists that lack the columns a table needs, and point to the column that was most likely meant."""

import re
from collections.abc import Collection, Sequence

from rerolltables.audience import COLUMN_MENU, worded
from rerolltables.errors import InputError, listed, option_name, quoted, some_of
from rerolltables.inputs.lists.axis_headers import Headers
from rerolltables.inputs.lists.unused_columns import likely_column
from rerolltables.inputs.request import Request


def refuse_unknown_headers(one: Headers, request: Request) -> None:
    """Refuse a list in which no column is an axis."""
    if one.taken:
        return
    kind, columns = request.kind, one.sheet.table.column_names
    if len(columns) == 1 and re.search(r"[,;|\t].*[,;|\t]", columns[0]):
        advice = f"Each row is in one cell, like {quoted(columns[0])}. Split the rows with Text to Columns"
    else:
        likely = {name: likely_column([one], request, name) for name in kind.axes}
        example = next((f'"{name}={header}"' for name, header in likely.items() if header), "AXIS=COLUMN")
        means = worded(f"--use {example}", for_form="the menus over the columns")
        advice = (
            f"Its columns are {some_of(list(map(quoted, columns)), 10)}, and the header row should name some of "
            f"{listed(kind.axes)}. Or say which is which, with {means}"
        )
    raise InputError(f"no column is an axis of {kind.name}. {advice}")


def refuse_missing_axes(lists: Sequence[Headers], request: Request, in_lists: Collection[str]) -> None:
    """Refuse an axis that nothing gives, if it is required, or if its default is several values that are not swept."""
    axes = request.kind.axes
    settled = {*request.given, *request.set_to_all, *request.kind.swept, *in_lists}
    unsettled = [name for name in request.axes if name not in settled]
    required = [name for name in unsettled if axes[name].required_unless and axes[name].required_unless not in settled]
    missing = [name for name in unsettled if name in required or len(request.axes[name]) > 1]
    if not missing:
        return
    header, option = likely_column(lists, request, missing[0]), option_name(missing[0])
    use = f'"{missing[0]}={header}"' if header else f"{missing[0]}=COLUMN"
    advice = worded(
        f"add it to the file, name it with --use {use}, or give it as an option, like {option}",
        for_form=f"add it to the list, name it with {COLUMN_MENU}, or fill in {option}",
    )
    if required:
        substitute = axes[axes[required[0]].required_unless]
        advice += f". With the {substitute.label.lower()}, you need no {listed(required, 'or')}"
    files = listed(one.sheet.name for one in lists)
    raise InputError(f"{files}: missing column {listed(missing)}; {advice}", keywords=missing)
