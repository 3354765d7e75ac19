"""Look among a list's other columns for those that the user may have meant as an axis or an option."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from rerolltables.audience import COLUMN_MENU, worded
from rerolltables.errors import InputError, closest, option_name, quoted, some_of
from rerolltables.inputs.lists.axis_headers import Headers
from rerolltables.inputs.lists.header_names import find_candidates
from rerolltables.inputs.request import Request
from rerolltables.remarks import warn
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.columns import COST, TOGETHER, Column, normalize_name


def refuse_misspellings(one: Headers, request: Request, defaulted: Collection[str]) -> None:
    """Refuse a header that is an axis's name with a typing error, or is close to it and holds that axis's values."""
    names = {normalize_name(name): name for name in _axes_of_its_side(one, request, defaulted)}
    for header in one.free():
        typed = normalize_name(header)
        # A lower likeness would take in real words, like Round for wound, so swapped letters are found separately.
        if word := closest(typed, names, 0.85) or next((word for word in names if _is_swap(typed, word)), None):
            name = names[word]
            is_typing_error = typed.rstrip("s") != word.rstrip("s") and closest(typed, [word], 0.9)
            if is_typing_error or one.holds_values(header, request.kind.list_axes[name]):
                advice = worded(
                    f"If so, correct it; if not, add --use {name}=",
                    for_form=f"If so, choose that in {COLUMN_MENU}; if not, rename the column",
                )
                raise InputError(f"is the column {quoted(header)} meant to be {name}? {advice}", keywords=[name])


def _is_swap(typed: str, word: str) -> bool:
    """Whether `typed` is the word with two neighbouring letters swapped. In a short word, that may be another word."""
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    return len(word) > 4 and typed != word and typed in swaps


def likely_column(lists: Sequence[Headers], request: Request, name: str) -> str | None:
    """The unused column that was most likely meant for an axis that no column gives."""
    axis = request.kind.list_axes[name]
    for one in lists:
        if _axes_of_its_side(one, request, [name]):
            fitting = [header for header in _whole_columns(one, request) if one.holds_values(header, axis)]
            alike = [header for header in fitting if _looks_like(header, name, axis)]
            if header := closest(name, alike, 0) or closest(name, fitting, 0.7):
                return header
    return None


def warn_of_unused(one: Headers, request: Request, defaulted: Collection[str]) -> None:
    """Warn of a column that looks like an axis left at its default, is named after an option, or is overruled."""
    kind = request.kind
    settings = kind.parameters.keys() - kind.list_axes.keys() - {TOGETHER, COST}
    options = {normalize_name(name): name for name in settings}
    given = _axes_of_its_side(one, request, request.given - request.use.keys())
    overruled = find_candidates(one.free(), [Column.of_axis(name, axis) for name, axis in given.items()])
    for header, column, _ in overruled:
        warn(f"{one.sheet.name}: the column {header} is not used, because {option_name(column.name)} is given.")
    for header in one.free():
        if setting := options.get(normalize_name(header)):
            whole = f"{option_name(setting)} is an option, and it applies to the whole table"
            warn(f"{one.sheet.name}: the column {header} is not used. {whole}.")
    for name, axis in _axes_of_its_side(one, request, defaulted).items():
        option = option_name(name)
        default = "all" if name in request.set_to_all else axis.spell(request.values(name))
        if headers := [header for header in _whole_columns(one, request) if _may_be_meant(one, header, name, axis)]:
            columns = f"columns {some_of(headers)} are" if len(headers) > 1 else f"column {headers[0]} is"
            advice = worded(
                f'To change that, add --use "{name}={headers[0]}"; to keep it, --use {name}=',
                for_form=f"If it should give {option}, choose that in {COLUMN_MENU}.",
            )
            warn(f"{one.sheet.name}: the {columns} not used, so {name} is {default}. {advice}")
        for header in one.taken:
            if hinted := dict(axis.hints).get(normalize_name(header)):
                advice = worded(
                    f"Add {option} {hinted}, or {option} {default} to keep it.",
                    for_form=f"Under {option}, choose {hinted}, or {default} to keep it.",
                )
                warn(f"{one.sheet.name} has a column {header}, as in {hinted}, but {name} is {default}. {advice}")
                break


def warn_of_second_columns(one: Headers, request: Request) -> None:
    """Warn of unused columns that add to a used one, or whose name could also mean its axis."""
    for taken, meaning in one.taken.items():
        name, axis = meaning.name, request.kind.list_axes.get(meaning.name)
        if axis is None:  # a shorthand
            continue
        for header in one.free():
            unused = f"{one.sheet.name}: the column {header} is not used"
            if (remedy := _advice_for_part(header, axis)) and _holds_an_amount(one, header):
                warn(f"{unused}. {remedy}. To stop this warning, remove or rename the column.")
            elif name not in request.use and _is_other_name(header, axis) and one.holds_values(header, axis):
                advice = worded(
                    f'To change that, add --use "{name}={header}"; to keep it, --use "{name}={taken}"',
                    for_form=f"To change that, use {COLUMN_MENU}.",
                )
                warn(f"{unused}, because {name} is from {taken}. {advice}")


def _holds_an_amount(one: Headers, header: str) -> bool:
    """Whether a column has any number or roll other than 0."""
    return any(re.search("[1-9]", str(cell)) for cell in one.cells(header))


def _is_other_name(header: str, axis: Axis) -> bool:
    names = map(normalize_name, axis.headers + axis.lookalikes)
    return normalize_name(header) in names and "%" not in header  # Hit % is a chance


def _advice_for_part(header: str, axis: Axis) -> str | None:
    """What to do about a column like Damage Bonus. None if the header names no part of this axis."""
    return next((advice for pattern, advice in axis.part_headers if re.search(pattern, normalize_name(header))), None)


def _whole_columns(one: Headers, request: Request) -> list[str]:
    """The unused columns that could be a whole axis. Damage Bonus is neither the damage nor the attack's bonus."""
    axes = request.kind.axes.values()
    return [header for header in one.free() if not any(_advice_for_part(header, axis) for axis in axes)]


def _may_be_meant(one: Headers, header: str, name: str, axis: Axis) -> bool:
    if normalize_name(header) == normalize_name(name):
        return True
    return _looks_like(header, name, axis) and (one.holds_values(header, axis) or _holds_mistakes(one, header, axis))


def _holds_mistakes(one: Headers, header: str, axis: Axis) -> bool:
    """Whether a column has cells that are about this axis but cannot be read, like a critical range of 19-20/x2."""
    return any(axis.mistake_in(str(cell)) for cell in one.cells(header))


def _axes_of_its_side(one: Headers, request: Request, names: Collection[str]) -> dict[str, Axis]:
    """Those of the named axes that this list could give."""
    axes = {name: axis for name, axis in request.kind.list_axes.items() if name in names}
    if len(request.lists) == 1 or one.side is None:
        return axes
    return {name: axis for name, axis in axes.items() if axis.side in (None, one.side)}


def _looks_like(header: str, name: str, axis: Axis) -> bool:
    """Whether a header has the axis's name, or another name for it, among its words."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", header)
    pairs = [first + second for first, second in pairwise(words)]
    names = {normalize_name(other) for other in (name, *axis.headers, *axis.lookalikes) if len(other) > 1}
    return any(normalize_name(word) in names for word in (*words, *pairs))
