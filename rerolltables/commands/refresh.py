"""Compute a workbook of ours again, from its own list sheets and its recorded options."""

import os
from collections.abc import Mapping
from dataclasses import replace
from os.path import expanduser
from pathlib import Path
from typing import Any

from rerolltables.errors import InputError, blame
from rerolltables.inputs.plan import plan
from rerolltables.inputs.request import validate
from rerolltables.inputs.resolve import resolve
from rerolltables.inputs.saved.asked import Asked, questions_in
from rerolltables.outputs.writing.save import save
from rerolltables.outputs.writing.workbook.write_collection import Part, write_collection
from rerolltables.rows.files.atomic import check_writable
from rerolltables.rows.files.output_options import make_output_options
from rerolltables.rows.selection import select
from rerolltables.tables.declare.columns import texts_of


def refresh(file: str | os.PathLike[str], changes: Mapping[str, Any]) -> tuple[int, list[str]]:
    """Returns the number of rows, and the notes. `changes` are keywords that add to the recorded ones."""
    path = Path(expanduser(file))
    title, questions = questions_in(path)
    for name in changes.keys() - {"use", "ignore", "keep_going", "jobs", "progress"}:
        if not any(name in (*one.kind.parameters, *one.kind.aliases) for one in questions):
            raise InputError(f"{name} is not an option of the table in {path.name}", keywords=[name])
    check_writable(path)
    parts = []
    for asked in questions:
        with blame(asked.name if title is not None else ""):
            parts.append(_part(path, asked, changes))
    notes = list(dict.fromkeys(note for part in parts for note in part.stream.origin.notes))
    if title is None:
        return save(parts[0].stream, path, parts[0].output), notes
    return write_collection(title, parts, path), notes


def _part(path: Path, asked: Asked, changes: Mapping[str, Any]) -> Part:
    kind, keywords = asked.kind, dict(asked.keywords)
    for name, value in changes.items():
        if name in ("use", "ignore") and asked.list_sheets:
            keywords[name] = [*_texts(keywords.get(name)), *_texts(value)]
        elif name in (*kind.parameters, *kind.aliases, "keep_going", "jobs", "progress"):
            keywords[kind.aliases.get(name, name)] = value
    keywords["rows_from"] = [f"{path}#{sheet}" for sheet in asked.list_sheets]
    request = validate(kind, keywords).searching(asked.selection.get("nearest"), asked.selection.get("vary"))
    stream = select(plan(resolve(request)), **asked.selection)
    stream = replace(stream, origin=replace(stream.origin, heading=asked.heading, read_from=()))
    layout = asked.layout
    if layout and not {*layout.rows, *layout.cols, layout.values} <= set(stream.schema.names):
        layout = None  # the user has renamed or removed one of its columns
    output = make_output_options(asked.decimals)._replace(layout=layout, best=asked.best if layout else False)
    return Part(asked.name, stream, output, asked.has_data)


def _texts(given: Any) -> list[str]:
    """`use` or `ignore` as texts. Of two for one axis, the later counts."""
    if isinstance(given, Mapping):
        return [f"{axis}={column or ''}" for axis, column in given.items()]
    return texts_of(given)
