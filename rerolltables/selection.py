"""`--where`, `--sort` and `--columns`."""

import re
import shlex
from dataclasses import replace

import pyarrow as pa

from rerolltables.columns import Column, Names, find, split_names
from rerolltables.errors import InputError, blame
from rerolltables.stream import Stream


def select(stream: Stream, where: Names = None, sort: Names = None, columns: Names = None) -> Stream:
    """Keep some rows and columns, in some order. Nothing is computed until the rows are read."""
    words = []
    with blame("sort"):
        order = [_sort_key(name, stream.columns) for name in split_names(sort)]
    with blame("columns"):
        kept = tuple(dict.fromkeys(find(stream.columns, name) for name in split_names(columns)))
        if not kept and isinstance(columns, str):
            raise InputError("name at least one column")
    if where is not None and where != ():
        from rerolltables.conditions import parse_conditions

        conditions = parse_conditions(where, stream.columns)
        source, remaining = stream.source.narrow(conditions)
        stream = replace(stream, source=source, conditions=(*stream.conditions, *remaining))
        words += [word for condition in conditions for word in ("--where", condition.text)]
    if order:
        stream = replace(stream, order=(*order, *stream.order))
        words += ["--sort", ",".join("-" * (way == "descending") + name for name, way in order)]
    if kept:
        stream = replace(stream, columns=kept, schema=pa.schema([stream.schema.field(column.name) for column in kept]))
        words += ["--columns", ",".join(column.name for column in kept)]
    command = " ".join([stream.origin.command, *map(shlex.quote, words)]) if stream.origin.command else ""
    return replace(stream, origin=replace(stream.origin, command=command))


def _sort_key(text: str, columns: tuple[Column, ...]) -> tuple[str, str]:
    match = re.fullmatch(r"([+-]?)(.*?)(?:[:\s]+(asc|desc)(?:ending)?)?", text, re.IGNORECASE | re.DOTALL)
    assert match
    descending = match[1] == "-" or (match[3] or "").lower() == "desc"
    return find(columns, match[2]).name, "descending" if descending else "ascending"
