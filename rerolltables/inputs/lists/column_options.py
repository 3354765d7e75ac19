"""The options that name one of the user's own columns: finding that column, and reading costs from it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rerolltables.errors import InputError, blame_keyword, quoted, unknown
from rerolltables.inputs.lists.chosen_columns import find_columns, split_at
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.rows.question import Role
from rerolltables.tables.declare.columns import COST, TOGETHER, normalize_name
from rerolltables.tables.declare.kind import Kind
from rerolltables.tables.declare.number_axis import Numbers

_LEVEL_HEADERS = ("level", "lvl", "characterlevel")
_COST = Numbers("Cost", "", 0, 10**9, fractional=True, empty="none", other_spellings=(("-", None), ("n/a", None)))


def with_column_options(lists: Sequence[Columns], request: Request) -> list[Columns]:
    """Give their roles to the columns that `cost` and `together` name."""
    named: list[set[tuple[str, Role]]] = [set() for _ in lists]
    for wanted in request.given.get(COST, ()):
        with blame_keyword(COST):
            number, header = _find_own_column(lists, wanted, range(len(lists)))
        named[number].add((header, Role("cost", by="user")))
    for wanted in request.given.get(TOGETHER, ()):
        with blame_keyword(TOGETHER):
            for number, header in _columns_of_groups(lists, wanted, request.kind):
                named[number].add((header, Role("together", by="user")))
    lists = [_with_levels(_with_roles(one, roles)) for one, roles in zip(lists, named, strict=True)]
    with blame_keyword(TOGETHER):
        _check_sides([one for one in lists if one.headers_for(TOGETHER)], request.kind)
    return lists


def _with_roles(one: Columns, roles: set[tuple[str, Role]]) -> Columns:
    return replace(one, roles=one.roles - {(header, Role("own")) for header, _ in roles} | roles) if roles else one


def _with_levels(one: Columns) -> Columns:
    """A build at one level never attacks together with itself at another."""
    levels = [header for header in one.undecided if normalize_name(header) in _LEVEL_HEADERS]
    return _with_roles(one, {(header, Role("together")) for header in levels if one.headers_for("together")})


def _columns_of_groups(lists: Sequence[Columns], wanted: str, kind: Kind) -> Iterator[tuple[int, str]]:
    """The columns in `Build,Level`. A name that several lists have is the attackers'.

    It counts in the others too if both sides are alike, or if its rows probably act together there.
    """
    for name in filter(None, split_at(",", wanted, lists)):
        yield _find_own_column(lists, name, range(len(lists)))
        for number, header in find_columns(lists, name).items():
            if kind.twins or header == likely_group_header(lists[number], kind):
                with suppress(InputError):
                    yield _find_own_column(lists, name, [number])


def likely_group_header(one: Columns, kind: Kind) -> str | None:
    """A column, like Unit, in which some rows share a name and so probably act together."""
    grouping = kind.grouping.get(one.acting_side)
    if not grouping or len(one.described) > 1:
        return None
    names = {normalize_name(header + ending) for header in grouping.headers for ending in ("", " name")}
    return next((header for header in one.free if normalize_name(header) in names and one.shared_name(header)), None)


def _check_sides(grouped: Sequence[Columns], kind: Kind) -> None:
    for place, one in enumerate(grouped):
        if one.acting_side not in kind.grouping:
            raise InputError(f"{one.sheet.name} describes the targets; name a column of the list of attacks")
        for other in (other for other in grouped[:place] if other.acting_side == one.acting_side):
            raise InputError(
                f"{other.sheet.name} and {one.sheet.name} describe the same side; name columns of only one"
            )


def _find_own_column(lists: Sequence[Columns], wanted: str, among: Sequence[int]) -> tuple[int, str]:
    """The list's index and the header that a user means. If several lists have it, the defenders' comes last."""
    axes = {
        (number, header): source.meaning.name
        for number in among
        for source in lists[number].sources
        for header in source.headers
        if not source.stays
    }
    found = list(find_columns(lists, wanted, among).items())
    if own := [column for column in found if column not in axes]:
        return min(own, key=lambda column: lists[column[0]].acting_side == "defender")
    if found:
        raise InputError(
            f"the column {quoted(found[0][1])} is read as {axes[found[0]]}; name one of your other columns"
        )
    headers = ((number, header) for number in among for header in lists[number].sheet.table.column_names)
    raise unknown("column", wanted, dict.fromkeys(column[1] for column in headers if column not in axes))


def with_costs(one: UsersList, header: str) -> UsersList:
    """Read the cost of each row, with NaN for an empty cell. A cell that cannot be read makes its row a bad one.

    Costs add up within a group, so there a cell that is merged over several rows counts only once.
    """
    costs, errors = np.full(len(one), np.nan), []
    for row, cell in enumerate(one.cells(header).to_pylist()):
        is_repeat = one.group_headers and (one.row_number(row), header) in one.sheet.merged
        if is_blank(cell) or is_repeat or one.is_total[row]:
            continue
        try:
            text = _COST.cell_text(cell, one.decimal_mark) if isinstance(cell, str) else cell
            costs[row] = _COST.parsed(_COST.value(text))
        except InputError as error:
            errors.append((row, error, header))
    return replace(one, costs=costs).with_faults(errors)
