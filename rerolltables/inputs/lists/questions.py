"""Ask about a list wherever the result might not be what the user meant. Each question has a one-step answer."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from rerolltables.errors import InputError, Remedy, blame, closest, listed, quoted, some_of
from rerolltables.inputs.defaults import Setting
from rerolltables.inputs.lists.header_names import words_of
from rerolltables.inputs.lists.matching import is_chosen
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.request import Request
from rerolltables.notation.rolls import Roll
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.columns import normalize_name

_OPTIONS_AS_HEADERS = ("tabletop", "percentiles")


def ask_about_headers(lists: Sequence[Columns], request: Request) -> None:
    """Before any cell is read: a header may be misspelled, or none may be known."""
    settled = {*request.given, *request.use, *(name for one in lists for name in one.axes)}
    for one in lists:
        with blame(one.sheet.name):
            axes = {name: axis for name, axis in _axes_it_could_give(one, request).items() if name not in settled}
            _ask_about_misspellings(one, axes, request.kind.twins)
            _refuse_unknown_headers(one, request)
            if not len(one.sheet.table):
                raise InputError("there are no rows under the header")


def ask_about_columns(lists: Sequence[UsersList], settings: Mapping[str, Setting], request: Request) -> None:
    """After the cells are read. `settings` says where each axis came from."""
    for one in lists:
        with blame(one.sheet.name):
            request.kind.list_rules.ask(one.as_read(), request.given)
    columns = [one.columns for one in lists]
    _ask_for_missing_columns(columns, settings, request)
    for one in lists:
        with blame(one.sheet.name):
            _ask_about_parts(one.columns, settings, request)
            _ask_about_lookalikes(one.columns, columns, settings, request)
            _ask_about_options(one.columns, request)
            _ask_about_numbers_under_dice(one, request)


def _is_axis(name: str, header: str, purpose: str = "If so") -> Remedy:
    return Remedy(purpose, "use", f"{name}={header}", header)


def _is_own(header: str, purpose: str = "If it is your own column") -> Remedy:
    return Remedy(purpose, "ignore", header, header)


def _axes_it_could_give(one: Columns, request: Request) -> dict[str, Axis]:
    axes = request.kind.list_axes
    if (len(request.lists) == 1 and not request.kind.twins) or one.side is None:
        return axes
    return {name: axis for name, axis in axes.items() if axis.side in (None, one.side)}


def _ask_about_misspellings(one: Columns, axes: Mapping[str, Axis], twins: Mapping[str, str]) -> None:
    """A header may be an axis's name with a typing error, or be close to it and hold that axis's values."""
    plain_names = {theirs: ours for ours, theirs in twins.items() if one.side == "defender"}
    names = {normalize_name(plain_names.get(name, name)): name for name in axes}
    for header in (header for header in one.undecided if header not in (*one.passed_over, *one.idle)):
        typed = normalize_name(header)
        # A lower likeness would take in real words, like Round for wound, so swapped letters are found separately.
        word = closest(typed, names, 0.85) or next((word for word in names if _is_swap(typed, word)), None)
        if not word:
            continue
        name = names[word]
        is_typing_error = typed.rstrip("s") != word.rstrip("s") and closest(typed, [word], 0.9)
        if is_typing_error or one.holds_values(header, axes[name]):
            others = [other for other, axis in axes.items() if other != name and _looks_like(header, axis)]
            instead = [_is_axis(other, header, f"If it is {other}") for other in others]
            remedies = [_is_axis(name, header), *instead, _is_own(header)]
            raise InputError(f"is the column {quoted(header)} meant to be {name}?", keywords=[name], remedies=remedies)


def _is_swap(typed: str, word: str) -> bool:
    """Whether `typed` is the word with two neighbouring letters swapped. In a short word, that may be another word."""
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    return len(word) > 4 and typed != word and typed in swaps


def _refuse_unknown_headers(one: Columns, request: Request) -> None:
    """Refuse a list in which no column is an axis."""
    kind, headers = request.kind, one.sheet.table.column_names
    if one.sources:
        return
    if len(headers) == 1 and re.search(r"[,;|\t].*[,;|\t]", headers[0]):
        advice = f"Each row is in one cell, like {quoted(headers[0])}. Split the rows with Text to Columns"
        raise InputError(f"no column is an axis of {kind.name}. {advice}")
    for header, reason in one.passed_over.items():
        if not reason:
            raise InputError(f"it is said to describe the {one.side}, and it has only the other side's columns")
        raise InputError(f"its only axis is the column {header}, which is not used because {reason}")
    likely = ((name, _likely_column([one], name, axis, request)) for name, axis in kind.axes.items())
    remedies = [_is_axis(name, header, f"If {header} is {name}") for name, header in likely if header]
    raise InputError(
        f"no column is an axis of {kind.name}. Its columns are {some_of(list(map(quoted, headers)), 10)}, and the "
        f"header row should name some of {listed(kind.axes)}",
        remedies=remedies[:1] or [Remedy("To say which is which", "use", "AXIS=COLUMN")],
    )


def _ask_for_missing_columns(lists: Sequence[Columns], settings: Mapping[str, Setting], request: Request) -> None:
    """For the side that a list describes, an example is never used."""
    axes, described = request.kind.axes, {None, *(side for one in lists for side in one.described)}
    missing = [name for name, axis in axes.items() if settings[name].source == "example" and axis.side in described]
    if not missing:
        return
    owners = [one for one in lists if any(axes[name].side in (None, *one.described) for name in missing)]
    unused = [header for one in owners for header in one.free]
    cause = f"missing column{'s' if len(missing) > 1 else ''} {listed(missing)}"
    if replaced := [name for name in missing if name in request.kind.replaced_by]:
        other = axes[request.kind.replaced_by[replaced[0]]]
        cause += f". With the {other.label.lower()}, you need no {listed(replaced, 'or')}"
    if unused:
        cause += f". The unused {'columns are' if len(unused) > 1 else 'column is'} {some_of(unused, 20)}"

    if empty := [header for one in owners for header in one.sheet.table.column_names if not one.texts(header)]:
        cause += f". Every cell of {some_of(empty)} is empty"

    remedies = []
    for name in missing:
        axis = axes[name]
        if header := _likely_column(owners, name, axis, request):
            remedies.append(_is_axis(name, header, f"If {header} is {name}"))
        elif offer := request.kind.list_rules.offer(name, unused):
            remedies.append(offer)
        else:
            example = settings[name].sample(axis)
            remedies.append(Remedy(f"If {name} is the same in every row, say {example}", name, example))
    if len(unused) > 1 and not any(remedy.keyword == "use" for remedy in remedies):
        remedies.append(Remedy("If it is in another column", "use", f"{missing[0]}=COLUMN"))
    with blame(listed(dict.fromkeys(one.sheet.name for one in owners))):
        raise InputError(cause, keywords=missing, remedies=remedies)


def _likely_column(lists: Sequence[Columns], name: str, axis: Axis, request: Request) -> str | None:
    """The unused column that was most likely meant for an axis."""
    for one in lists:
        headers = _unknown_headers(one, one.free, request)
        alike = [header for header in headers if _looks_like(header, axis) or closest(name, [header], 0.7)]
        if header := closest(name, [header for header in alike if one.holds_values(header, axis)], 0):
            return header
    return None


def _unknown_headers(one: Columns, unused: Sequence[str], request: Request) -> list[str]:
    """The unused columns that name neither an axis, nor a part of one, nor a result."""
    known = {*one.passed_over, *(column.name for column in request.kind.results)}
    return [header for header in unused if header not in known and not _is_part(header, request)]


def _looks_like(header: str, axis: Axis) -> bool:
    return bool(
        axis.lookalike and "%" not in header and re.search(axis.lookalike, words_of(header))
    )  # Hit % is a chance


def _is_part(header: str, request: Request) -> bool:
    """Damage Bonus is neither the damage nor the attack's bonus."""
    parts = (part for name in request.kind.axes for part in request.kind.list_rules.parts_of(name))
    return any(re.search(part.header_pattern, normalize_name(header)) for part in parts)


def _ask_about_lookalikes(
    one: Columns, lists: Sequence[Columns], settings: Mapping[str, Setting], request: Request
) -> None:
    """An unused column may be an axis that was left at its default, or that another column gives."""
    unknown = _unknown_headers(one, one.undecided, request)
    for name, axis in _axes_it_could_give(one, request).items():
        setting, source = settings[name], one.source_of(name)
        if is_chosen(name, lists, request) or setting.source in ("option", "unneeded"):
            continue
        if source:
            other_names = set(map(normalize_name, (*axis.headers, *([name] if request.earlier else []))))
            named = [header for header in one.undecided if normalize_name(header) in other_names]
            alike = [header for header in unknown if _looks_like(header, axis)]
            alike = [header for header in alike if axis.joins_columns or _is_only_that(header, axis)]
            headers = named + alike
        else:
            # The plain values of a side that no list describes are not in doubt: a monster's Multiattack is its own.
            is_open = axis.side in (None, *one.described) or setting.source == "example" or len(setting.values) != 1
            is_elsewhere = any(name in other.axes for other in lists)
            headers = [header for header in unknown if is_open and not is_elsewhere and _looks_like(header, axis)]
        for header in headers:
            if not (one.holds_values(header, axis) or any(map(axis.mistake_in, one.texts(header)))):
                continue
            if not source:
                cause, remedies = f"is the column {quoted(header)} meant to be {name}?", [_is_axis(name, header)]
            else:
                cause = f"{name} is from the column {source.header}, but {quoted(header)} could be it too"
                remedies = [
                    _is_axis(name, header, f"To use {header} instead"),
                    Remedy("If they add up", "use", f"{name}={source.header}+{header}", header),
                ]
            raise InputError(cause, keywords=[name], remedies=[*remedies, _is_own(header)])


def _is_only_that(header: str, axis: Axis) -> bool:
    """Whether a lookalike is all of a header. Beside AC, Defense is a rival, but Touch AC is something else."""
    return bool(re.fullmatch(axis.lookalike, words_of(header)))


def _ask_about_parts(one: Columns, settings: Mapping[str, Setting], request: Request) -> None:
    """A column like Damage Bonus may be meant to be added, or may be in the damage already."""
    for name, axis in _axes_it_could_give(one, request).items():
        source = one.source_of(name)
        for header, part in (
            (header, part) for header in one.undecided for part in request.kind.list_rules.parts_of(name)
        ):
            has_amount = any(re.search("[1-9]", text) for text in one.texts(header))
            if not (has_amount and re.search(part.header_pattern, normalize_name(header))):
                continue
            if part.once_in and settings[part.once_in].source in ("list", "option"):
                continue
            if not source:
                if axis.side in one.described:
                    cause = f"the column {quoted(header)} may add to {name}, but only columns can be added up"
                    raise InputError(f"{cause}; give {name} a column too", keywords=[name], remedies=[_is_own(header)])
                continue
            whole = "+".join(other.header for other in one.sources if other.meaning.name == name)
            remedies = [Remedy("If so", "use", f"{name}={whole}+{header}", header)]
            if part.once_in:
                remedies.append(Remedy("If only once a turn", "use", f"{part.once_in}={header}+{whole}", header))
            remedies.append(_is_own(header, f"If it is in {source.header} already, or is your own column"))
            cause = f"is the column {quoted(header)} to be added to {source.header}?"
            raise InputError(cause, keywords=[name], remedies=remedies)


def _ask_about_options(one: Columns, request: Request) -> None:
    for header in one.undecided:
        name = normalize_name(header)
        if name in _OPTIONS_AS_HEADERS and name in request.kind.parameters and name not in request.given:
            cause = f"{name} is an option for the whole table, so the column {quoted(header)} cannot set it"
            raise InputError(cause, keywords=[name], remedies=[Remedy("For every row", name), _is_own(header)])


def _ask_about_numbers_under_dice(one: UsersList, request: Request) -> None:
    """Under Damage Dice, 12 may stand for a d12."""
    for source in one.columns.sources:
        name = source.meaning.name
        if (
            source.is_added
            or name not in one.values
            or not re.search("(die|dice|sides)$", normalize_name(source.header))
        ):
            continue
        rolls = [
            request.kind.list_axes[name].parsed(value) for value in {one.values[name][row] for row in one.good_rows}
        ]
        if rolls and all(isinstance(roll, Roll) and not roll.terms for roll in rolls):
            raise InputError(
                f"the column {source.header} has only numbers, so no dice would be rolled. If they are sizes of dice, "
                f"write rolls, like d12 or 2d6. If they are fixed numbers, head the column {name}",
                keywords=[name],
            )


def ask_which_kind_of_roll(one: UsersList, request: Request) -> None:
    """A row with an attack bonus and a save DC could be either roll: the DC may be that of a poison, or a spell's."""
    for name, instead in request.kind.replaced_by.items():
        axis, other = request.kind.axes[name], one.cells_of(instead)
        is_plain = not axis.in_empty_cell()  # it has a value in every row, as a critical on 20 does
        if not other or other.source.is_chosen or one.is_output or is_plain:
            continue
        is_replaced, header = other.has_value(instead), other.source.header
        if own := one.cells_of(name):
            rows = one.sheet.row_numbers[np.flatnonzero(is_replaced & own.has_value(name))].tolist()
            cause = f"row {rows[0]} has both {own.source.header} and {header}" if rows else ""
        else:
            is_wasted = name in request.given and request.kind.parameters[name].is_example and is_replaced.all()
            cause = f"{name} is given, and every row has {header}" if is_wasted else ""
        if cause:
            remedies = [_is_own(header, f"To roll with {name}"), _is_axis(instead, header, f"To roll with {header}")]
            cause += ", but only one of them can count"
            with blame(one.sheet.name):
                raise InputError(cause, keywords=[instead], remedies=remedies)
