"""Work out which table a file holds, from its record or else from its headers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rerolltables.inputs.lists.header_names import match_names
from rerolltables.inputs.reading.find_header import without_unit
from rerolltables.tables.common import DIFFERENCES
from rerolltables.tables.declare.axes import Text
from rerolltables.tables.declare.columns import PROBLEM, Column, normalize_name
from rerolltables.tables.declare.kind import Kind
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.kinds import KINDS, every_kind


class Identity(NamedTuple):
    kinds: Sequence[Kind]  # the tables that the file could be, the likeliest first
    known: Mapping[str, Column]  # for each header that is one of their columns, that column


def all_column_names() -> set[str]:
    return {normalize_name(column.name) for kind in every_kind() for column in kind.columns()}


def identify(headers: Sequence[str], record: Mapping[str, Any], is_filled: Callable[[str], bool]) -> Identity:
    """`is_filled` says whether a column has any value."""
    is_recorded = record.get("table") in KINDS
    kinds = [KINDS[record["table"]].with_flags([record.get("variant", "")])] if is_recorded else _candidates(headers)
    if not is_recorded:
        kinds = [_by_filled_result(kind, lambda name: name in headers and is_filled(name)) for kind in kinds]
    if not kinds:
        return Identity([], {})
    ours = kinds[0].columns_in(headers)
    columns = [*(_true_of_all(column, kinds) for column in ours), *DIFFERENCES]
    if PROBLEM.name in headers and any(column.name in headers for column in kinds[0].results):
        columns.append(PROBLEM)
    return Identity(kinds, match_names(headers, columns))


def _by_filled_result(kind: Kind, is_filled: Callable[[str], bool]) -> Kind:
    return kind.with_flags(
        [name for name, one in kind.variants.items() if one.chosen_by and is_filled(one.chosen_by[2])]
    )


def _candidates(headers: Sequence[str]) -> list[Kind]:
    """The table whose columns the header starts with. If there is none, the tables that share most columns with it."""
    words = [normalize_name(without_unit(header)) for header in headers]
    exact, shared = [], {}
    for kind in every_kind():
        absent = set(kind.later_columns) - set(headers)
        ours = [column for column in kind.columns_in(headers) if column.added_by != "points"]
        names = [normalize_name(column.name) for column in ours if column.name not in absent]
        if words[: len(names)] == names:
            exact.append(kind)
        # A list of weapons with a Damage and an Armor, but no result, is the user's own and not a table of rolls.
        takes_text = any(isinstance(axis, Text) for axis in kind.axes.values())
        if not takes_text or any(normalize_name(column.name) in words for column in kind.results):
            shared[kind] = {normalize_name(column.name) for column in kind.columns()}.intersection(words)
    most = max(map(len, shared.values()))
    return exact or [kind for kind, names in shared.items() if len(names) == most and (most > 1 or "psuccess" in names)]


def _true_of_all(column: Column, kinds: Sequence[Kind]) -> Column:
    """The column with the widest limits that it has in these tables, and no description if theirs differ."""
    others = [other for kind in kinds for other in kind.columns() if other.name == column.name]
    if any(other.description != column.description for other in others):
        column = replace(column, description="")
    if isinstance(column.axis, Numbers):
        axes = [other.axis for other in others if isinstance(other.axis, Numbers)]
        least, most = min(axis.least for axis in axes), max(axis.most for axis in axes)
        column = replace(column, axis=replace(column.axis, least=least, most=most))
    return column
