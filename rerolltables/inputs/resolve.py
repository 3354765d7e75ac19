"""Resolve a request, once: read its lists, settle the values of every axis, and ask about whatever is in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rerolltables.errors import InputError, Remedy, blame_keyword, listed
from rerolltables.inputs.defaults import Setting, settle
from rerolltables.inputs.lists.bad_rows import report
from rerolltables.inputs.lists.chosen_columns import find_columns, unknown_column
from rerolltables.inputs.lists.column_options import find_own_column, find_own_columns, with_costs
from rerolltables.inputs.lists.filling import fill_lists, whole_axes
from rerolltables.inputs.lists.groups import with_groups
from rerolltables.inputs.lists.joint_limits import check_joint_limits
from rerolltables.inputs.lists.kept_columns import with_own_columns
from rerolltables.inputs.lists.matching import expected_names, match_columns
from rerolltables.inputs.lists.named_saves import check_named_saves
from rerolltables.inputs.lists.questions import ask_about_columns, ask_about_headers, ask_which_kind_of_roll
from rerolltables.inputs.lists.reading import plays_part, read_columns, with_rows, without_unneeded
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.notes import notes_on
from rerolltables.inputs.plan import reachable
from rerolltables.inputs.question import command_of, question_of
from rerolltables.inputs.reading.read_any import file_of, read_sheet
from rerolltables.inputs.request import Request
from rerolltables.inputs.resolved import Resolved
from rerolltables.notation.effects import normalize_word
from rerolltables.tables.declare.columns import COST, TOGETHER
from rerolltables.tables.declare.kind import Stated

_MAX_REMEDIES = 4


def resolve(request: Request) -> Resolved:
    """A mistake is not raised. It is the result's `error`."""
    files = tuple(filter(None, map(file_of, request.lists)))
    resolved = Resolved(request.kind, files=files, jobs=request.jobs, progress=request.progress)
    steps: list[Callable[[Resolved, Request], Resolved]] = [
        *[_open_next_list] * len(request.lists),
        _match_columns,
        _read_cells,
        _leave_out_unneeded_columns,
        _settle_values,
        _ask_about_columns,
        _check_limits,
        _read_costs,
        _find_groups,
        _keep_own_columns,
        _refuse_bad_rows,
        _find_all_values,
        _describe,
    ]
    try:
        for step in steps:
            resolved = step(resolved, request)
    except InputError as error:
        return replace(resolved, error=error)
    return resolved


def _open_next_list(resolved: Resolved, request: Request) -> Resolved:
    number = len(resolved.lists)
    sheet = read_sheet(request.lists[number], expected_names(request), request.encoding)
    return replace(resolved, lists=(*resolved.lists, UsersList(Columns(sheet))))


def _match_columns(resolved: Resolved, request: Request) -> Resolved:
    return replace(
        resolved, lists=tuple(map(UsersList, match_columns([one.columns for one in resolved.lists], request)))
    )


def _read_cells(resolved: Resolved, request: Request) -> Resolved:
    columns = [one.columns for one in resolved.lists]
    ask_about_headers(columns, request)
    _check_ignored(columns, request)
    return replace(resolved, lists=tuple(read_columns(one, request) for one in columns))


def _check_ignored(lists: Sequence[Columns], request: Request) -> None:
    """Each name in `ignore` must be a column, or a word in a column of effects."""
    for name in (name for name in request.ignore if not find_columns(lists, name)):
        sources = [source for one in lists for source in one.sources if source.meaning.name in request.kind.axes]
        columns = [source.cells for source in sources if request.kind.axes[source.meaning.name].joins_columns]
        texts = (normalize_word(str(cell).lower()) for cells in columns for cell in cells.unique().to_pylist())
        if not any(normalize_word(name.lower()).split(" ")[0] in text for text in texts):
            with blame_keyword("ignore"):
                raise unknown_column(lists, name)


def _leave_out_unneeded_columns(resolved: Resolved, request: Request) -> Resolved:
    for one in resolved.lists:
        ask_which_kind_of_roll(one, request)
    unneeded = _unneeded(resolved, request)
    return replace(
        resolved, lists=tuple(with_rows(without_unneeded(one, unneeded), request.kind) for one in resolved.lists)
    )


def _unneeded(resolved: Resolved, request: Request) -> set[str]:
    return {name for name in request.kind.axes if not plays_part(name, resolved.lists, request).any()}


def _settle_values(resolved: Resolved, request: Request) -> Resolved:
    settings = settle(request, _stated(resolved, request))
    for name in _unneeded(resolved, request) - request.given.keys():
        settings[name] = Setting(request.kind.axes[name].in_empty_cell() or settings[name].values, "unneeded")
    lists = fill_lists(resolved.lists, settings, request)
    for name, setting in settings.items():
        if setting.follows and not any(name in one.values for one in lists):
            lists = [_with_follower(one, name, setting) for one in lists]
    from_lists = {name: Setting(values, "list") for one in lists for name, values in one.values.items()}
    return replace(resolved, lists=tuple(lists), settings=settings | from_lists)


def _stated(resolved: Resolved, request: Request) -> Stated:
    values: dict[str, list[Any]] = dict(request.given)
    headers, recorded = {}, dict[str, Any]()
    for one in resolved.lists:
        recorded |= one.sheet.record.get("options", {})
        for cells, picks in zip(one.axis_cells, one.picks, strict=True):
            for name in whole_axes(cells):
                stated, is_stated = cells.values(name, picks)
                values[name] = list(dict.fromkeys([*stated[is_stated & ~one.is_total], *values.get(name, ())]))
                headers[name] = cells.source.header
    return Stated(values, headers, recorded, any(one.is_output for one in resolved.lists))


def _with_follower(one: UsersList, name: str, setting: Setting) -> UsersList:
    """If a list has the axis that decides a default, it gets that default for each of its rows."""
    if setting.follows not in one.values:
        return one
    return replace(
        one, values={**one.values, name: [setting.by_word[str(word)] for word in one.values[setting.follows]]}
    )


def _ask_about_columns(resolved: Resolved, request: Request) -> Resolved:
    if resolved.lists:
        ask_about_columns(resolved.lists, resolved.settings, request)
    return resolved


def _check_limits(resolved: Resolved, request: Request) -> Resolved:
    lists = check_named_saves(resolved.lists, resolved.kind)
    return replace(resolved, lists=tuple(check_joint_limits(resolved.kind, lists, resolved.grid)))


def _read_costs(resolved: Resolved, request: Request) -> Resolved:
    if COST not in resolved.options:
        return resolved
    with blame_keyword(COST):
        number, header = find_own_column(resolved.lists, resolved.options[COST])
    return _with_list(resolved, number, with_costs(resolved.lists[number], header, TOGETHER in resolved.options))


def _find_groups(resolved: Resolved, request: Request) -> Resolved:
    if TOGETHER not in resolved.options:
        return resolved
    with blame_keyword(TOGETHER):
        headers = find_own_columns(resolved.lists, resolved.options[TOGETHER], in_each=bool(resolved.kind.twins))
        for one in (resolved.lists[number] for number in headers if not resolved.kind.twins):
            if one.columns.side == "defender":
                raise InputError(f"{one.sheet.name} describes the targets; name a column of the list of attacks")
    elsewhere = {name: resolved.good_values(name) for name in resolved.kind.axes}
    for number, own in headers.items():
        resolved = _with_list(resolved, number, with_groups(resolved.lists[number], own, resolved.kind, elsewhere))
    return resolved


def _with_list(resolved: Resolved, number: int, one: UsersList) -> Resolved:
    return replace(resolved, lists=(*resolved.lists[:number], one, *resolved.lists[number + 1 :]))


def _keep_own_columns(resolved: Resolved, request: Request) -> Resolved:
    has_problems = any(request.keep_going or one.is_total.any() for one in resolved.lists)
    lists: list[UsersList] = []
    for one in resolved.lists:
        earlier = [column.name for other in lists for column in other.own_columns]
        lists.append(with_own_columns(one, resolved.kind, resolved.options, earlier, has_problems))
    return replace(resolved, lists=tuple(lists), has_problem_column=has_problems)


def _refuse_bad_rows(resolved: Resolved, request: Request) -> Resolved:
    """Every bad row of every list is reported at once, unless the request is to keep going."""
    faults = resolved.faults
    without_good_rows = [one.sheet.name for one in resolved.lists if not one.good_rows]
    if not without_good_rows and (request.keep_going or not faults):
        return resolved
    cause = "\n".join(report(faults))
    remedies = list(dict.fromkeys(remedy for fault in faults for remedy in fault.remedies))[:_MAX_REMEDIES]
    if without_good_rows:
        ending = f"No row of {listed(without_good_rows)} can be computed"
        cause = f"{cause}{' ' if cause.endswith('?') else '. '}{ending}" if cause else ending
    else:
        remedies.append(Remedy("To compute the other rows", "keep_going", True))
    raise InputError(cause, cells=[fault.cell for fault in faults], remedies=remedies)


def _find_all_values(resolved: Resolved, request: Request) -> Resolved:
    """What `all` means depends on the dice, which are known only now."""
    settings = dict(resolved.settings)
    for name in (name for name in resolved.kind.all_values if settings[name].is_all):
        settings[name] = settings[name]._replace(values=reachable(resolved, name, is_searched=name == request.searched))
    return replace(resolved, settings=settings)


def _describe(resolved: Resolved, request: Request) -> Resolved:
    notes, question = tuple(notes_on(resolved, request)), question_of(resolved, request)
    kind = resolved.kind.for_values(resolved.good_values)
    return replace(resolved, kind=kind, notes=notes, command=command_of(resolved, request), question=question)
