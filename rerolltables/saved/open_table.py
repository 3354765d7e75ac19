"""Open a saved table, or a DataFrame, as a stream of rows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from rerolltables.declare.columns import PROBLEM, TOGETHER
from rerolltables.declare.commands import command_line
from rerolltables.declare.deferred import pc
from rerolltables.declare.dice_rules import DiceRules, describe_rules
from rerolltables.errors import blame
from rerolltables.formats.reading.read_any import file_of, is_parquet, open_source
from rerolltables.formats.reading.read_parquet import open_parquet
from rerolltables.formats.reading.sheet import Sheet
from rerolltables.lists.name_columns import guess_name_columns
from rerolltables.lists.own_columns import find_decimal_mark, own_column
from rerolltables.parallel.machine import count_workers
from rerolltables.rows.stream import Origin, Stream
from rerolltables.saved.identify import Identity, all_column_names, identify
from rerolltables.saved.sheet_source import SheetSource
from rerolltables.saved.typed_columns import ColumnReader


def open_table(source: object, progress: bool = False, encoding: str | None = None) -> Stream:
    """Parquet and CSV are read a block at a time. Anything else is read whole."""
    path, jobs = file_of(source), count_workers(None)
    if path and is_parquet(path):
        stream = _open_parquet(path)
    else:
        file = open_source(source, all_column_names(), encoding)
        first = file[0]
        identity, reader = _interpret(first)
        blocks = SheetSource.scan(file, first, reader, jobs, progress)
        sample = pa.concat_tables(map(blocks.block, sorted({0, blocks.count - 1})))
        stream = replace(_stream(sample, blocks.types, identity, first.record), source=blocks)
    command = stream.origin.command or (command_line(["rerolltables", "query", path.name]) if path else "")
    origin = replace(stream.origin, command=command, read_from=(path,) if path else ())
    return replace(stream, origin=origin, jobs=jobs, progress=progress)


def _interpret(first: Sheet) -> tuple[Identity, ColumnReader]:
    """From a file's first block: which table it is, and how to read its cells."""
    with blame(first.name):
        identity = identify(first.table.column_names, first.record)
    numbers = (header for header, column in identity.known.items() if column.style != "text")
    # A file with no record does not say whether its rows are groups, but groups always have a column of names.
    may_have_groups = any(kind.grouping for kind in identity.kinds) and len(identity.known) < first.table.num_columns
    has_gaps = PROBLEM in identity.known.values() or first.record.get("has_problems", False) or may_have_groups
    return identity, ColumnReader(identity.known, find_decimal_mark(first, numbers), has_gaps)


def _open_parquet(path: Path) -> Stream:
    """A file that rerolltables wrote is used as it is. In any other, the cells of every block are checked."""
    stored, record = open_parquet(path)
    first_block = stored.block(0) if stored.count else stored.schema.empty_table()
    first = Sheet.of_arrow(str(path), first_block, record).trimmed()
    identity, reader = _interpret(first)
    convert = partial(_convert_block, str(path), first.table.column_names, reader)
    stream = _stream(convert(first_block, 1), first.table.column_names, identity, record)
    if record and stream.schema.equals(stored.schema):
        return replace(stream, source=stored, origin=replace(stream.origin, dice_rules=_recorded_rules(record)))
    return replace(stream, source=replace(stored, convert=convert))


def _convert_block(name: str, headers: list[str], reader: ColumnReader, block: pa.Table, first_row: int) -> pa.Table:
    sheet = Sheet.of_arrow(name, block, {}, first_row)
    names = [reader.known[header].name if header in reader.known else header for header in headers]
    return pa.table([reader.read(sheet, header) for header in headers], names)


def _stream(sample: pa.Table, headers: Iterable[str], identity: Identity, record: Mapping[str, Any]) -> Stream:
    """Describe the table from a sample of its rows."""
    columns = [identity.known.get(header) or own_column(header, sample[header]) for header in headers]
    options, rules = record.get("options", {}), _recorded_rules(record)
    required = [column.name for column in columns if column.axis and not column.axis.may_be_empty]
    has_gaps = any(sample[name].null_count for name in required)
    if has_groups := TOGETHER in options or (has_gaps and PROBLEM not in columns):
        columns = [column.for_groups() for column in columns]
    rule_axes = [column.name for column in columns if column.axis and column.name in ("low_face", "ties")]
    if rule_axes and len(sample):
        values = {name: pc.unique(sample[name]).drop_null().to_pylist() for name in rule_axes}
        rules = describe_rules(values, options.get("percentiles"), "tabletop" in identity.kinds[0].parameters)
    likeliest = identity.kinds[0] if identity.kinds else None
    origin = Origin(
        kind=likeliest if len(identity.kinds) == 1 else None,
        options=options,
        dice_rules=rules,
        command=record.get("command", ""),
        names=tuple(record.get("names") or guess_name_columns(sample, columns)),
        has_problems=PROBLEM in columns or has_groups,
        similar_kind=likeliest,
    )
    return Stream.of(sample, columns, origin)


def _recorded_rules(record: Mapping[str, Any]) -> DiceRules:
    rules = record.get("rules", "")
    return DiceRules(rules, record.get("plain_rules", rules))
