"""Ask about a list wherever the result might not be what the user meant. The likeliest answer comes first."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rerolltables.errors import InputError, Remedy, listed, placed, quoted, some_of
from rerolltables.inputs.defaults import Setting
from rerolltables.inputs.doubts.asking import Asking
from rerolltables.inputs.doubts.combinations import about_gaps, about_means, about_split_dice
from rerolltables.inputs.doubts.missing_axes import about_missing_axes
from rerolltables.inputs.doubts.unused_columns import about_unused_columns
from rerolltables.inputs.lists.chosen_columns import prefix_of
from rerolltables.inputs.lists.column_options import likely_group_header
from rerolltables.inputs.lists.filling import whole_axes
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.request import Request
from rerolltables.tables.declare.columns import TOGETHER, normalize_name

_OPTIONS_AS_HEADERS = ("tabletop", "percentiles")


def about_columns(
    lists: Sequence[UsersList], settings: Mapping[str, Setting], request: Request
) -> Iterator[InputError]:
    """After the cells are read. `settings` says where each axis came from."""
    steps = (
        _about_the_games_habits,
        about_split_dice,
        _about_columns_beside_options,
        about_means,
        about_gaps,
        about_missing_axes,
        about_unused_columns,
        _about_groups,
        _about_options,
        _about_a_list_with_no_axis,
    )
    for one in lists:
        asking = Asking(one, lists, settings, request)
        for step in steps:
            yield from map(asking.noting, step(asking))


def _about_the_games_habits(asking: Asking) -> Iterator[InputError]:
    lists = [one.as_read() for one in asking.lists]
    return asking.kind.list_rules.questions(lists[asking.lists.index(asking.one)], lists, asking.request.given)


def _about_columns_beside_options(asking: Asking) -> Iterator[InputError]:
    """An option may fill a column's empty cells. If there are none, only one of the two can be meant."""
    for cells in (cells for cells in asking.one.axis_cells if not cells.is_empty.any()):
        header = cells.source.header
        for name in (
            name for name in whole_axes(cells) if name in asking.request.given and not asking.is_moved(header)
        ):
            remedies = [Remedy(f"To use {header}", name, False)]
            remedies += [] if cells.source.is_chosen else [asking.own(f"To leave out {header}", header)]
            yield InputError(f"{name} is both a column here and an option", keywords=[name], remedies=remedies)


def _about_groups(asking: Asking) -> Iterator[InputError]:
    """The first answer makes groups in the other list too, if its rows seem to have them."""
    one, kind, lists = asking.columns, asking.kind, [one.columns for one in asking.lists]
    header = likely_group_header(one, kind)
    if not header or not (what := kind.grouping[one.acting_side].name) or asking.one.group_headers:
        return

    def remedy(purpose: str, added: Mapping[Columns, str]) -> Remedy:
        named = [(other, name) for other in lists for name in other.headers_for(TOGETHER)] + list(added.items())
        text = ",".join(prefix_of(other, [name], lists) + name for other, name in named)
        return Remedy(purpose, TOGETHER, text, tuple((name, TOGETHER) for name in dict.fromkeys(added.values())))

    remedies = [remedy("If so", {one: header}), asking.own("If not", header)]
    ungrouped = (other for other in lists if not other.headers_for(TOGETHER))
    likely = {other: name for other in ungrouped if (name := likely_group_header(other, kind))}
    for other, name in likely.items():
        if other is not one and kind.grouping[other.acting_side].name:  # that list is asked the same
            remedies[0] = remedy("If so, in both lists", likely)
        elif other is not one:
            remedies.insert(0, remedy(f"If so, and the rows of {other.sheet.name} act together by {name}", likely))
    cause = f"several rows seem to belong to {quoted(one.shared_name(header))} under {header}. Are they one {what}?"
    yield InputError(cause, keywords=[TOGETHER], remedies=remedies)


def _about_options(asking: Asking) -> Iterator[InputError]:
    for header in asking.columns.undecided:
        name = normalize_name(header)
        if name in _OPTIONS_AS_HEADERS and name in asking.kind.parameters and name not in asking.request.given:
            cause = f"{name} is an option for the whole table, so the column {quoted(header)} cannot set it"
            remedies = [Remedy("For every row", name), asking.own("If it is your own column", header)]
            yield InputError(cause, keywords=[name], remedies=remedies)


def _about_a_list_with_no_axis(asking: Asking) -> Iterator[InputError]:
    one, kind, headers = asking.columns, asking.kind, asking.one.sheet.table.column_names
    if one.sources or asking.asked:
        return
    if len(headers) == 1 and re.search(r"[,;|\t].*[,;|\t]", headers[0]):
        advice = f"Each row is in one cell, like {quoted(headers[0])}. Split the rows with Text to Columns"
        yield InputError(f"no column is an axis of {kind.name}. {advice}")
    elif one.passed_over:
        header, reason = next(iter(one.passed_over.items()))
        yield InputError(
            f"its only axis is the column {header}, which is not used because {reason}"
            if reason
            else f"it is said to describe the {one.side}, and it has only the other side's columns"
        )
    else:
        yield InputError(
            f"no column is an axis of {kind.name}. Its columns are {some_of(list(map(quoted, headers)), 10)}, and the "
            f"header row should name some of {listed(kind.axes)}",
            remedies=[Remedy("If a column has an axis under another header", "use")],
        )


def about_kinds_of_roll(one: UsersList, request: Request) -> Iterator[InputError]:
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
            remedies = [
                Remedy.own(f"To roll with {name}", header),
                Remedy.use(f"To roll with {header}", instead, header),
            ]
            cause += ", but only one of them can count"
            yield placed(one.sheet.name, InputError(cause, keywords=[instead], remedies=remedies))
            return
