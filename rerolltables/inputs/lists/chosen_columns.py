"""Find the columns that `use` and `ignore` name."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from rerolltables.errors import InputError, blame, unknown
from rerolltables.inputs.lists.header_names import Meaning
from rerolltables.inputs.lists.sources import Columns, Source
from rerolltables.notation.abilities import ability_column, holds_scores, listed_save, modifier_of, names_an_ability
from rerolltables.notation.sheet_cells import is_placeholder
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.columns import Column, normalize_name
from rerolltables.tables.declare.deferred import pc

_MAX_MARKS = 10  # in one header
_JOINT = "\x1f"  # between the cells of several columns that are read as one


def find_columns(lists: Sequence[Columns], wanted: str, among: Sequence[int] | None = None) -> dict[int, str]:
    """The header that `COLUMN` or `FILE:COLUMN` names, by the index of each list that has it."""
    for same in (str, normalize_name):
        found: dict[int, str] = {}
        for number in range(len(lists)) if among is None else among:
            prefixes = _prefixes(lists[number].sheet.name, number)
            for header in lists[number].sheet.table.column_names:
                if same(wanted) in (same(prefix + header) for prefix in prefixes):
                    found.setdefault(number, header)
        if found:
            return found
    return {}


def unknown_column(lists: Sequence[Columns], wanted: str) -> InputError:
    has_file = len(lists) > 1 and ":" in wanted
    headers = [(Path(one.sheet.name).name, header) for one in lists for header in one.sheet.table.column_names]
    return unknown("column", wanted, [f"{file}:{header}" if has_file else header for file, header in headers])


def chosen_sources(lists: Sequence[Columns], meaning: Meaning, wanted: str) -> dict[int, list[Source]]:
    """What `AXIS=wanted` takes from each list that has those columns. `A+B` adds the column B to A."""
    axis = meaning.axis if isinstance(meaning, Column) else None
    parts = split_at("+", wanted, lists) if axis else [wanted]
    headers_of_parts = []
    for part in parts:
        if not (headers := find_columns(lists, part) or _with_ability(lists, part, axis)):
            if axis and axis.abilities and ability_column(part):
                raise InputError(f"no list has a column for {part}, with its score, its modifier or its save")
            raise unknown_column(lists, part)
        headers_of_parts.append(headers)
    numbers = [number for number in range(len(lists)) if all(number in headers for headers in headers_of_parts)]
    if not numbers:
        raise InputError(f"the columns of {wanted} are not all in one list")
    return {
        number: [
            named_source(lists[number], headers[number], meaning)._replace(is_added=place > 0, by="user")
            for place, headers in enumerate(headers_of_parts)
        ]
        for number in numbers
    }


def split_at(mark: str, text: str, lists: Sequence[Columns]) -> list[str]:
    """The names in `A+B` or `A,B`. A mark that is part of a header, as in `+Dmg`, does not separate."""
    pieces, names = text.split(mark), []
    while pieces:
        runs = (mark.join(pieces[:count]).strip() for count in range(min(len(pieces), _MAX_MARKS), 1, -1))
        names.append(next((run for run in runs if _is_one_header(run, mark, lists)), pieces[0].strip()))
        del pieces[: names[-1].count(mark) + 1]
    return names


def _is_one_header(text: str, mark: str, lists: Sequence[Columns]) -> bool:
    return any(header.count(mark) == text.count(mark) for header in find_columns(lists, text).values())


def _prefixes(file: str, number: int) -> list[str]:
    """What may stand before a column's name: nothing, the file's name in any form, or the list's number."""
    return ["", *(f"{name}:" for name in (file, Path(file).name, Path(file).stem, number + 1))]


def _with_ability(lists: Sequence[Columns], wanted: str, axis: Axis | None) -> dict[int, str]:
    """The lists that say anything about an ability like `dex`, which is not itself a header."""
    file, colon, name = wanted.rpartition(":")
    ability = ability_column(name)
    if not (axis and axis.abilities and ability and ability.holds == "score"):
        return {}
    named = [number for number, one in enumerate(lists) if file + colon in _prefixes(one.sheet.name, number)]
    return {number: name for number in named if _ability_headers(lists[number], ability.ability, axis)}


def named_source(one: Columns, header: str, meaning: Meaning) -> Source:
    """What the user means by a header, or by an alias."""
    axis = meaning.axis if isinstance(meaning, Column) else None
    ability = ability_column(header)
    if not (axis and axis.abilities and ability and ability.holds == "score"):
        return Source(header, meaning, one.sheet.table[header], convert=axis.converter(header) if axis else None)

    headers = _ability_headers(one, ability.ability, axis)
    scores = [header for header in headers if ability_column(header) == ability]
    with blame(one.sheet.name):
        is_score = any(holds_scores(header, one.texts(header)) for header in scores)
    texts = (one.sheet.table[header].cast(pa.string()).fill_null("") for header in headers)
    convert = partial(_first_bonus, headers, ability.ability, is_score)
    ways = (f"the modifier of the score in {header}" if is_score and header in scores else header for header in headers)
    return Source(
        headers[-1],
        meaning,
        pc.binary_join_element_wise(*texts, _JOINT),
        convert=convert,
        other_headers=tuple(headers[:-1]),
        stays=True,
        alias=ability.ability,
        note=f"{axis.label} takes {', or else '.join(ways)}." if is_score or len(headers) > 1 else "",
    )


def _ability_headers(one: Columns, ability: str, axis: Axis) -> list[str]:
    """The columns that can give an ability's bonus, best first: its save, a list of saves, its modifier, its score."""
    headers = [header for header in one.sheet.table.column_names if header not in one.ignored]
    saves, modifiers, scores = (
        [header for header in headers if ability_column(header) == (ability, holds)]
        for holds in ("save", "modifier", "score")
    )
    if axis.abilities != "save":
        return modifiers + scores
    names = set(map(normalize_name, axis.headers)) - {"savebonus"}
    others = (header for header in headers if re.search("sav|throw", header.lower()) and not ability_column(header))
    lists = [header for header in others if normalize_name(header) in names or _lists_saves(one, header)]
    return [*saves, *lists, *modifiers, *scores]


def _lists_saves(one: Columns, header: str) -> bool:
    return any(names_an_ability(text) and re.search(r"[+-] ?\d", text) for text in one.texts(header))


def _first_bonus(headers: Sequence[str], ability: str, is_score: bool, joined: str) -> str:
    for header, cell in zip(headers, joined.split(_JOINT), strict=False):
        column = ability_column(header)
        if is_placeholder(cell) and "#" not in cell:
            continue
        if column:
            return modifier_of(cell, is_score and column.holds == "score")
        if bonus := listed_save(cell, ability):
            return bonus
    return ""
