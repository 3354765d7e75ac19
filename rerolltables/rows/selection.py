"""Apply `--where`, `--nearest`, `--sort` and `--columns` to a stream."""

from dataclasses import replace

from rerolltables.errors import InputError, Remedy, blame_keyword
from rerolltables.notation.command_line import command_line
from rerolltables.notation.numerals import bare_number
from rerolltables.rows.conditions import parse_conditions
from rerolltables.rows.nearest import Nearest
from rerolltables.rows.sorting import parse_sort_key
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.columns import Names, find, split_names


def select(
    stream: Stream,
    where: Names = None,
    sort: Names = None,
    columns: Names = None,
    nearest: str | float | None = None,
    vary: str | None = None,
) -> Stream:
    """Keep some rows and columns, in some order. Nothing is computed until the rows are read."""
    words = []
    with blame_keyword("sort"):
        order = [parse_sort_key(name, stream.columns) for name in split_names(sort)]
    with blame_keyword("columns"):
        kept = tuple(dict.fromkeys(find(stream.columns, name) for name in split_names(columns)))
        if not kept and isinstance(columns, str):
            raise InputError("name at least one column")
    if conditions := parse_conditions(where, stream.columns):
        source, remaining = stream.source.narrow(conditions)
        stream = replace(stream, source=source, conditions=(*stream.conditions, *remaining))
        words += [word for condition in conditions for word in ("--where", condition.text)]
    if nearest is not None:
        search = Nearest.of(nearest, vary, stream.columns, stream.origin.names)
        stream = replace(stream, nearest=search)
        words += ["--nearest", bare_number(search.goal), "--vary", search.vary.name]
    elif vary is not None:
        raise InputError(
            "vary names the axis in which to search for the nearest chance",
            remedies=[Remedy("For that chance", "nearest")],
        )
    if order:
        stream = replace(stream, order=(*order, *stream.order))
        words += ["--sort", ",".join(map(str, order))]
    if kept:
        stream = stream.with_columns(kept)
        words += ["--columns", ",".join(column.name for column in kept)]
    command = f"{stream.origin.command} {command_line(words)}".strip() if stream.origin.command else ""
    question = stream.origin.question
    if question and words:
        asked = {
            "where": [condition.text for condition in conditions],
            "sort": list(map(str, order)),
            "columns": [column.name for column in kept],
            "nearest": None if nearest is None else str(nearest),
            "vary": vary,
        }
        question = None if question.selection else question._replace(selection=asked)
    return replace(stream, origin=replace(stream.origin, command=command, question=question))
