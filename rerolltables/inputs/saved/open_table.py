"""Open a saved table, or a DataFrame, as a stream of rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa

from rerolltables.errors import blame
from rerolltables.inputs.lists.header_names import match_names
from rerolltables.inputs.lists.own_columns import find_decimal_mark, own_column
from rerolltables.inputs.reading.find_header import without_unit
from rerolltables.inputs.reading.read_any import file_of, open_source
from rerolltables.inputs.reading.read_parquet import ParquetSource
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.saved.saved_keys import keys_of
from rerolltables.inputs.saved.sheet_source import SheetSource
from rerolltables.inputs.saved.typed_columns import ColumnReader
from rerolltables.notation.command_line import command_line
from rerolltables.rows.frames import TYPED_LISTS
from rerolltables.rows.origin import Origin
from rerolltables.rows.question import Selection
from rerolltables.rows.record import question_in
from rerolltables.rows.stream import Stream
from rerolltables.rows.workers.machine import count_workers
from rerolltables.tables.common import DIFFERENCES
from rerolltables.tables.declare.axes import Text
from rerolltables.tables.declare.columns import PROBLEM, TOGETHER, Column, normalize_name
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.dice_rules import DiceRules, describe_rules
from rerolltables.tables.declare.kind import Kind
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.kinds import KINDS, every_kind


class Identity(NamedTuple):
    kinds: Sequence[Kind]  # the tables that the file could be, the likeliest first
    known: Mapping[str, Column]  # for each header that is one of their columns, that column


def open_table(source: object, progress: bool = False, encoding: str | None = None) -> Stream:
    """Parquet and CSV are read a block at a time. Anything else is read whole."""
    file, path, jobs = open_source(source, _all_column_names(), encoding), file_of(source), count_workers(None)
    first = file[0]
    with blame(first.name):
        identity = _identify(
            first.table.column_names, first.record, lambda name: first.table[name].null_count < len(first.table)
        )
    blocks = SheetSource.scan(file, first, _reader_for(first, identity), jobs, progress)
    with blame(first.name):
        stream = _stream(blocks, identity, first.record)
    if isinstance(file, ParquetSource) and file.record and stream.schema.equals(file.schema):
        # We wrote this file, so its cells need no checking, and its record has the rules of all its rows.
        stream = replace(stream, source=file, origin=replace(stream.origin, dice_rules=_recorded_rules(file.record)))
    command = stream.origin.other_command or (command_line(["rerolltables", "query", path.name]) if path else "")
    notes = (*stream.origin.notes, *first.notes)
    origin = replace(stream.origin, other_command=command, notes=notes, read_from=(path,) if path else ())
    return replace(stream, origin=origin, jobs=jobs, progress=progress)


def _reader_for(first: Sheet, identity: Identity) -> ColumnReader:
    """Decide from a file's first block how to read its cells."""
    numbers = (header for header, column in identity.known.items() if column.style != "text")
    # A file with no record does not say whether its rows are groups, but groups always have a column of names.
    may_have_groups = any(kind.grouping for kind in identity.kinds) and len(identity.known) < first.table.num_columns
    has_gaps = PROBLEM in identity.known.values() or first.record.get("has_problems", False) or may_have_groups
    return ColumnReader(identity.known, find_decimal_mark(first, numbers), has_gaps)


def _stream(blocks: SheetSource, identity: Identity, record: Mapping[str, Any]) -> Stream:
    """Describe the table from its record and its first block. With no record, look at its last block too."""
    sample = pa.concat_tables(map(blocks.block, sorted({0, 0 if record else blocks.count - 1})))
    columns = [identity.known.get(header) or own_column(header, sample[header]) for header in blocks.types]
    options, rules = record.get("options", {}), _recorded_rules(record)
    required = [column.name for column in columns if column.axis and not column.axis.may_be_empty]
    has_gaps = any(sample[name].null_count for name in required)
    if has_groups := TOGETHER in options or (has_gaps and PROBLEM not in columns):
        columns = [column.for_groups() for column in columns]
    rule_axes = [column.name for column in columns if column.is_dice_rule]
    if rule_axes and len(sample):
        values = {name: pc.unique(sample[name]).drop_null().to_pylist() for name in rule_axes}
        rules = describe_rules(values, options.get("percentiles"), "tabletop" in identity.kinds[0].parameters)
    question = question_in(record)
    likeliest = identity.kinds[0] if identity.kinds else None
    origin = Origin(
        kind=likeliest if len(identity.kinds) == 1 else None,
        options=options,
        dice_rules=rules,
        reroll=record.get("reroll") or _reroll_in_words(identity, sample),
        question=question,
        other_command=record.get("command", ""),
        selection=question.selection if question else Selection(),
        typed_lists=record[TYPED_LISTS] if isinstance(record.get(TYPED_LISTS), tuple) else None,
        notes=tuple(record.get("notes", ())),
        keys=keys_of(sample, columns, record),
        may_have_gaps=PROBLEM in columns or has_groups,
        similar_kind=likeliest,
    )
    return Stream(blocks, sample.schema, tuple(columns), origin)


def _reroll_in_words(identity: Identity, sample: pa.Table) -> str:
    if len(identity.kinds) != 1:
        return ""
    names = sample.column_names
    return identity.kinds[0].reroll_in_words(lambda name: pc.unique(sample[name]).to_pylist() if name in names else ())


def _recorded_rules(record: Mapping[str, Any]) -> DiceRules:
    rules = record.get("rules", "")
    return DiceRules(rules, record.get("plain_rules", rules))


def _all_column_names() -> set[str]:
    return {normalize_name(column.name) for kind in every_kind() for column in kind.columns()}


def _identify(headers: Sequence[str], record: Mapping[str, Any], is_filled: Callable[[str], bool]) -> Identity:
    """Which table a file holds, from its record or else its headers. `is_filled` says if a column has any value."""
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
