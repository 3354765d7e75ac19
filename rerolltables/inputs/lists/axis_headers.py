"""Decide which columns of a user's lists are which axes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from rerolltables.audience import COLUMN_MENU, worded
from rerolltables.errors import InputError, blame, blame_keyword, listed, quoted, unknown
from rerolltables.inputs.lists.header_names import (
    Candidate,
    HeaderMatch,
    Meaning,
    axes_of,
    find_candidates,
    meanings_of,
)
from rerolltables.inputs.lists.list_sides import find_sides
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import is_blank, is_placeholder
from rerolltables.tables.declare.axes import Axis, Side
from rerolltables.tables.declare.columns import Column, normalize_name

_CELLS_TRIED = 100


@dataclass
class Headers:
    """One list, and what its columns are taken to be."""

    sheet: Sheet
    side: Side | None = None
    taken: dict[str, Meaning] = field(default_factory=dict)  # by header

    @property
    def axes(self) -> set[str]:
        return {name for meaning in self.taken.values() for name in axes_of(meaning)}

    def free(self) -> list[str]:
        """The headers that are not taken. A wholly empty column cannot be an axis, so it is left out."""
        table = self.sheet.table
        headers = (header for header in table.column_names if header not in self.taken)
        return [header for header in headers if not len(table) or not all(map(is_blank, self.cells(header)))]

    def cells(self, header: str) -> list[object]:
        """The distinct cells of a column."""
        return list(self.sheet.table[header].unique().to_pylist())

    def holds_values(self, header: str, axis: Axis) -> bool:
        """Whether any of a column's first cells is a value of this axis."""
        for cell in self.cells(header)[:_CELLS_TRIED]:
            with suppress(InputError):
                values = list(axis.expand(axis.cell_text(str(cell), None)))
                if not is_placeholder(cell) and not axis.ignored_in(values):
                    return True
        return False


def expected_names(request: Request) -> set[str]:
    """What a header row may hold, which helps to find it."""
    kind = request.kind
    names = [*(column.name for column in kind.columns()), *meanings_of(kind)]
    names += [header for axis in kind.axes.values() for header in axis.headers]
    names += [name for chosen in request.use.values() for name in (chosen, chosen.rpartition(":")[2])]
    return {normalize_name(name) for name in names} - {""}


def take_columns(lists: Sequence[Headers], request: Request) -> None:
    """Fill in each list's side and its columns of axes. If this raises, the results so far are kept."""
    meanings = meanings_of(request.kind)
    automatic = [meaning for name, meaning in meanings.items() if name not in request.use]
    candidates = [find_candidates(one.free(), automatic) for one in lists]
    available = {*request.given, *request.use, *(one.meaning.name for found in candidates for one in found)}
    without_effect = {name for name, axis in request.kind.axes.items() if axis.needs and axis.needs not in available}
    candidates = [[one for one in found if one.meaning.name not in without_effect] for found in candidates]
    with blame_keyword("use"):
        chosen = {name: _find_chosen(lists, wanted) for name, wanted in request.use.items() if wanted}
    for name, places in chosen.items():
        for number, header in places:
            candidates[number].append(Candidate(header, meanings[name], HeaderMatch.CHOSEN))
    for one, side in zip(lists, find_sides(candidates), strict=True):
        one.side = side

    # Columns named by --use go first, then those for the list's own side, and within those the most certain matches.
    ranked = [(one, candidate) for one, found in zip(lists, candidates, strict=True) for candidate in found]
    ranked.sort(key=lambda pair: (pair[1].match != HeaderMatch.CHOSEN, _is_opposite(*pair), pair[1].match))
    for one, candidate in ranked:
        if _can_take(one, candidate, lists, request):
            with blame(one.sheet.name):
                _merge_equal_matches(one, candidate, [other for owner, other in ranked if owner is one])
            one.taken[candidate.header] = candidate.meaning

    for name in chosen:
        if not any(meanings[name] in one.taken.values() for one in lists):
            raise InputError(f"use: {quoted(request.use[name])} is named for two axes", keywords=["use"])
    for one in lists:
        one.taken = {header: one.taken[header] for header in one.sheet.table.column_names if header in one.taken}


def _find_chosen(lists: Sequence[Headers], wanted: str) -> list[tuple[int, str]]:
    """The columns that `COLUMN` or `FILE:COLUMN` could name, each as its list's index and its header."""
    for same in (str, normalize_name):
        found = [
            (number, header)
            for number, one in enumerate(lists)
            for header in one.sheet.table.column_names
            if same(wanted) in (same(prefix + header) for prefix in _prefixes(one.sheet.name, number))
        ]
        if found:
            return found
    if len(lists) > 1 and ":" in wanted:
        choices = [f"{Path(one.sheet.name).name}:{header}" for one in lists for header in one.sheet.table.column_names]
    else:
        choices = [header for one in lists for header in one.sheet.table.column_names]
    raise unknown("column", wanted, choices)


def _prefixes(file: str, number: int) -> list[str]:
    """What may stand before a column's name: nothing, the file's name in any form, or the list's number."""
    return ["", *(f"{name}:" for name in (file, Path(file).name, Path(file).stem, number + 1))]


def _is_opposite(one: Headers, candidate: Candidate) -> bool:
    return bool(one.side and candidate.side and one.side != candidate.side)


def _can_take(one: Headers, candidate: Candidate, lists: Sequence[Headers], request: Request) -> bool:
    header, meaning, match = candidate
    if header in one.taken:
        return False
    if match == HeaderMatch.CHOSEN:
        return not any(meaning in other.taken.values() for other in lists)
    if _is_opposite(one, candidate) and len(lists) > 1:
        return False
    axis = meaning.axis if isinstance(meaning, Column) else None
    if axis and axis.only_if_given and match != HeaderMatch.OTHER_NAME and not one.holds_values(header, axis):
        return False  # an Edition that holds "Collector's" is the user's own column
    if match in (HeaderMatch.NAME, HeaderMatch.NAME_AND_UNIT):
        return meaning.name not in one.axes  # if another list has it too, that is reported later
    if any(other.axes.intersection(axes_of(meaning)) for other in lists):
        return False
    # An option overrules a column whose header is not the axis's own name, unless the column has empty cells to fill.
    fills_gaps = isinstance(meaning, Column) and any(map(is_blank, one.cells(header)))
    return fills_gaps or not any(map(request.overrules_default, axes_of(meaning)))


def _merge_equal_matches(one: Headers, candidate: Candidate, candidates: Sequence[Candidate]) -> None:
    """Merge columns that fit an axis equally well, if each row fills only one, as with BS and WS. Otherwise refuse."""
    name = candidate.meaning.name
    equals = [other for other in candidates if (other.meaning, other.match) == (candidate.meaning, candidate.match)]
    headers = [other.header for other in equals if other.header not in one.taken]
    if len(headers) < 2 or candidate.match == HeaderMatch.CHOSEN:
        return
    if candidate.match == HeaderMatch.OTHER_NAME:
        rows = zip(*(one.sheet.table[header].to_pylist() for header in headers), strict=True)
        filled = [[cell for cell in row if not is_placeholder(cell)] or [row[0] or row[1]] for row in rows]
        if all(len(cells) == 1 for cells in filled):
            table = one.sheet.table.drop_columns([header for header in headers if header != candidate.header])
            joined = pa.array([None if cell is None else str(cell) for (cell,) in filled], pa.string())
            table = table.set_column(table.column_names.index(candidate.header), candidate.header, joined)
            one.sheet = replace(one.sheet, table=table)
            return
        means = worded(f"--use {name}=COLUMN", for_form=COLUMN_MENU)
        raise InputError(f"{listed(headers)} could each be {name}; choose with {means}", keywords=[name])
    raise InputError(f"two columns are both {name}; remove or rename {quoted(headers[1])}", keywords=[name])
