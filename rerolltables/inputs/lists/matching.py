"""Decide which columns of a user's lists are which axes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from rerolltables.errors import InputError, Remedy, blame, blame_keyword, listed, quoted
from rerolltables.inputs.lists.chosen_columns import chosen_sources, find_columns
from rerolltables.inputs.lists.header_names import Candidate, HeaderMatch, axes_of, find_candidates, meanings_of
from rerolltables.inputs.lists.list_sides import find_sides
from rerolltables.inputs.lists.sources import Columns, Source
from rerolltables.inputs.request import Request
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.sheet_cells import is_blank, is_placeholder
from rerolltables.tables.declare.axes import Text
from rerolltables.tables.declare.columns import Column, normalize_name

IS_GIVEN = "is given"  # how the reason ends, if an option overrules a column

_BY_ITS_OWN_NAME = (HeaderMatch.NAME, HeaderMatch.NAME_AND_UNIT)


def expected_names(request: Request) -> set[str]:
    """What a header row may hold, which helps to find it."""
    kind = request.kind
    names = [*(column.name for column in kind.columns()), *meanings_of(kind)]
    names += [header for axis in kind.axes.values() for header in axis.headers]
    for chosen in request.use.values():
        names += [name for part in (chosen, *chosen.split("+")) for name in (part, part.rpartition(":")[2])]
    return {normalize_name(name) for name in names} - {""}


def match_columns(unmatched: Sequence[Columns], request: Request) -> list[Columns]:
    """Find each list's side, and the columns that give its axes."""
    ignored = [find_columns(unmatched, name) for name in request.ignore]
    if request.kind.twins:
        _ask_whose_column(ignored, request)
    lists = [
        replace(one, ignored=frozenset(found[number] for found in ignored if number in found))
        for number, one in enumerate(unmatched)
    ]
    meanings = meanings_of(request.kind)
    with blame_keyword("use"):
        chosen = {name: chosen_sources(lists, meanings[name], wanted) for name, wanted in request.use.items() if wanted}
    candidates = _find_candidates(lists, request)
    for name, by_list in chosen.items():
        for number, sources in by_list.items():
            candidates[number].append(Candidate(sources[0].header, meanings[name], HeaderMatch.CHOSEN))
    evidence = [
        [candidate for candidate in found if not _is_overruled(one, candidate, request)]
        for one, found in zip(lists, candidates, strict=True)
    ]
    sides = find_sides(evidence if len(lists) == 1 else candidates)
    if request.kind.twins and len(lists) == 2:
        sides = ["attacker", "defender"]
    lists = [replace(one, side=side) for one, side in zip(lists, request.sides or sides, strict=True)]

    # Columns named by `use` go first, then those for the list's own side, and within those the most certain matches.
    ranked = [(number, candidate) for number, found in enumerate(candidates) for candidate in found]
    ranked.sort(key=lambda pair: _rank(lists[pair[0]], pair[1], candidates[pair[0]]))
    for number, candidate in ranked:
        one, name = lists[number], candidate.meaning.name
        if candidate.match == HeaderMatch.CHOSEN:
            sources = [] if any(other.source_of(name) for other in lists) else chosen[name][number]
        elif _can_take(one, candidate, lists, request) and not _is_only_a_label(one, candidate, candidates[number]):
            with blame(one.sheet.name):
                sources = [_source(one, candidate, candidates[number])]
        else:
            sources = []
        lists[number] = replace(one, sources=(*one.sources, *sources)) if sources else one

    for number, found in enumerate(candidates):
        one = replace(lists[number], described=_described_sides(lists[number], request))
        one = replace(one, sources=(*one.sources, *_other_sources(one, lists, request)))
        places = {header: place for place, header in enumerate(one.sheet.table.column_names)}
        sources = sorted(one.sources, key=lambda source: (source.is_added, places[source.header]))
        reasons = {
            candidate.header: _why_passed_over(one, candidate, request)
            for candidate in sorted(found, key=lambda candidate: not _is_opposite(one, candidate))
            if candidate.header not in one.used
        }
        lists[number] = replace(one, sources=tuple(sources), passed_over=reasons)
    return lists


def _ask_whose_column(ignored: Sequence[Mapping[int, str]], request: Request) -> None:
    """Where both sides are alike, so are their headers, and one that is to be left out may be meant for one list."""
    for header in (found[0] for found in ignored if len(found) > 1):
        if find_candidates([header], meanings_of(request.kind).values()):
            advice = f"Write 1:{header} for the first, or 2:{header} for the second"
            raise InputError(f"both lists have the column {header}. {advice}", keywords=["ignore"])


def _find_candidates(lists: Sequence[Columns], request: Request) -> list[list[Candidate]]:
    """All that each list's headers could mean, except an axis that needs another which nothing gives."""
    automatic = [meaning for name, meaning in meanings_of(request.kind).items() if name not in request.use]
    candidates = [find_candidates(one.free, automatic) for one in lists]
    if request.kind.twins and lists and _is_last_the_defenders(candidates, request):
        candidates[-1] = _as_the_defenders(lists[-1], request)
    available = {*request.given, *request.use, *(one.meaning.name for found in candidates for one in found)}
    unneeded = {name for name, axis in request.kind.axes.items() if axis.needs and axis.needs not in available}
    return [[one for one in found if one.meaning.name not in unneeded] for found in candidates]


def _is_last_the_defenders(candidates: Sequence[Sequence[Candidate]], request: Request) -> bool:
    """Where both sides are alike, a second list is the defender's. So is a lone one, if options describe the other."""
    if request.sides:
        return request.sides[-1] == "defender"
    if len(candidates) > 1:
        return True
    examples = [name for name in request.kind.twins if request.kind.parameters[name].is_example]
    ours, theirs = (sum(name in request.given for name in names) for names in (examples, request.kind.twins.values()))
    has_both_sides = any(one.meaning.name in request.kind.twins.values() for one in candidates[0])
    return ours > max(theirs, 1) and not has_both_sides


def _as_the_defenders(one: Columns, request: Request) -> list[Candidate]:
    """A header for an axis of the attacker stands for its twin."""
    meanings, twins = meanings_of(request.kind), request.kind.twins
    found = [
        candidate._replace(meaning=meanings[twins.get(candidate.meaning.name, candidate.meaning.name)])
        for candidate in find_candidates(one.free, meanings.values())
    ]
    return [one for one in found if one.side != "attacker" and one.meaning.name not in request.use]


def _rank(one: Columns, candidate: Candidate, others: Sequence[Candidate]) -> tuple[int, ...]:
    """Of two headers for one axis, one that has no values loses, as Armor over `chain mail` does to AC."""
    axis = candidate.meaning.axis if isinstance(candidate.meaning, Column) else None
    has_rival = sum(other.meaning == candidate.meaning for other in others) > 1
    is_empty = bool(axis and has_rival and not axis.joins_columns and not one.holds_values(candidate.header, axis))
    return candidate.match != HeaderMatch.CHOSEN, _is_opposite(one, candidate), is_empty, candidate.match


def _is_opposite(one: Columns, candidate: Candidate) -> bool:
    return bool(one.side and candidate.side and one.side != candidate.side)


def _is_overruled(one: Columns, candidate: Candidate, request: Request) -> bool:
    """An option overrules a column whose header is not the axis's own name, unless it has empty cells to fill."""
    header, meaning, match = candidate
    if match in (HeaderMatch.CHOSEN, *_BY_ITS_OWN_NAME) or request.given.keys().isdisjoint(axes_of(meaning)):
        return False
    return not (isinstance(meaning, Column) and any(map(is_blank, one.sheet.table[header].unique().to_pylist())))


def _can_take(one: Columns, candidate: Candidate, lists: Sequence[Columns], request: Request) -> bool:
    header, meaning, match = candidate
    axis = meaning.axis if isinstance(meaning, Column) else None
    sharing = {part.once_in for part in axis.parts} if axis else set()  # Damage may be a part of the first hit too
    if any(header in source.headers and source.meaning.name not in sharing for source in one.sources):
        return False
    if _is_opposite(one, candidate) or _is_overruled(one, candidate, request):
        return False
    if axis and axis.joins_columns and meaning.name in one.axes:
        return True
    if match in _BY_ITS_OWN_NAME:
        return meaning.name not in one.axes  # if another list has it too, that is reported later
    return not any(other.axes.intersection(axes_of(meaning)) for other in lists)


def _source(one: Columns, candidate: Candidate, candidates: Sequence[Candidate]) -> Source:
    """Columns that fit an axis equally well are read as one, if each row fills only one, as with BS and WS."""
    header, meaning, match = candidate
    table, name, axis = one.sheet.table, meaning.name, meaning.axis if isinstance(meaning, Column) else None
    if axis and axis.joins_columns:
        return Source(header, meaning, table[header], is_added=name in one.axes)
    equals = [other.header for other in candidates if other[1:] == candidate[1:] and other.header not in one.used]
    equals = [other for other in equals if not _is_only_a_label(one, candidate._replace(header=other), candidates)]
    if len(equals) < 2:
        return Source(header, meaning, table[header], convert=axis.converter(header) if axis else None)
    if match != HeaderMatch.OTHER_NAME:
        raise InputError(f"two columns are both {name}; remove or rename {quoted(equals[1])}", keywords=[name])
    rows = zip(*(table[other].to_pylist() for other in equals), strict=True)
    filled = [[cell for cell in row if not is_placeholder(cell)] or [row[0] or row[1]] for row in rows]
    if any(len(cells) > 1 for cells in filled):
        remedies = [Remedy(f"For {other}", "use", f"{name}={other}", other) for other in equals]
        if isinstance(axis, Text):
            remedies.append(Remedy("If they add up", "use", f"{name}={'+'.join(equals)}", header))
        raise InputError(f"{listed(equals)} could each be {name}", keywords=[name], remedies=remedies)
    cells = pa.chunked_array([[None if cell is None else str(cell) for (cell,) in filled]], pa.string())
    return Source(header, meaning, cells, other_headers=tuple(other for other in equals if other != header))


def _is_only_a_label(one: Columns, candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Whether a column has words, and a rival has the values, like Armor over `chain mail` beside AC."""
    axis = candidate.meaning.axis if isinstance(candidate.meaning, Column) else None
    others = (other for other in candidates if other.meaning == candidate.meaning and other != candidate)
    rivals = [other.header for other in others if HeaderMatch.OTHER_NAME in (other.match, candidate.match)]
    if not axis or not rivals or axis.joins_columns or one.holds_values(candidate.header, axis):
        return False
    has_words = any(re.search("[a-z]{3}", text.lower()) for text in one.texts(candidate.header))
    return has_words and any(one.holds_values(header, axis) for header in rivals)


def _described_sides(one: Columns, request: Request) -> frozenset[Side]:
    """A list with no axis of either side describes the attacker. So does a lone one that changes the roll."""
    sides = {request.kind.list_axes[name].side for name in one.axes} | {one.side}
    if len(request.lists) == 1 and one.axes & {"modifier", "rerolls"}:
        sides.add("attacker")
    return frozenset(side for side in sides if side) or frozenset(["attacker"])


def _other_sources(one: Columns, lists: Sequence[Columns], request: Request) -> list[Source]:
    """The columns that give an axis only because of what is in their cells, like Attack over +5, or Lethal Hits."""
    sources: list[Source] = []
    for header in one.free:
        for name, axis in request.kind.axes.items():
            if axis.side not in one.described or request.use.get(name) == "":
                continue
            meaning, cells = Column.of_axis(name, axis), one.sheet.table[header]
            if reader := axis.column_reader(header, one.texts(header)):
                if not (reader.says_more and name in request.given):
                    sources.append(Source(header, meaning, cells, True, convert=reader.read, stays=reader.says_more))
                break
            is_taken = any(name in other.axes for other in lists) or any(other.meaning == meaning for other in sources)
            is_open = one.side == axis.side and not is_taken and name not in request.given
            is_named = normalize_name(header) in map(normalize_name, axis.signed_headers)
            if is_open and is_named and all(re.fullmatch(r"[+-]\d*", plain_text(text)) for text in one.texts(header)):
                sources.append(Source(header, meaning, cells))
    return sources


def _why_passed_over(one: Columns, candidate: Candidate, request: Request) -> str:
    is_for_another_list = _is_opposite(one, candidate) and len(request.lists) > 1
    if not is_for_another_list and _is_overruled(one, candidate, request):
        return f"{listed(name for name in axes_of(candidate.meaning) if name in request.given)} {IS_GIVEN}"
    return ""
