"""Open a saved table, or a DataFrame, as a stream of rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from rerolltables.errors import blame
from rerolltables.inputs.lists.own_columns import find_decimal_mark, own_column
from rerolltables.inputs.reading.read_any import file_of, open_source
from rerolltables.inputs.reading.read_parquet import ParquetSource
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.saved.identify import Identity, all_column_names, identify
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
from rerolltables.tables.declare.columns import PROBLEM, TOGETHER
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.dice_rules import DiceRules, describe_rules


def open_table(source: object, progress: bool = False, encoding: str | None = None) -> Stream:
    """Parquet and CSV are read a block at a time. Anything else is read whole."""
    file, path, jobs = open_source(source, all_column_names(), encoding), file_of(source), count_workers(None)
    first = file[0]
    with blame(first.name):
        identity = identify(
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
    rule_axes = [column.name for column in columns if column.axis and column.name in ("low_face", "ties")]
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
