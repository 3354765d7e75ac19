"""A workbook of ours that is dropped on the app, as the fields and the lists of its table's form."""

from pathlib import Path
from typing import Any

from rerolltables.app.clipboard import clipboard_rows
from rerolltables.app.forms import TABLETOP, form_of
from rerolltables.errors import InputError
from rerolltables.inputs.lists.chosen_columns import find_columns
from rerolltables.inputs.lists.matching import expected_names
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.question import typed_list
from rerolltables.inputs.reading.read_any import read_sheet
from rerolltables.inputs.reading.read_workbook import read_record
from rerolltables.inputs.request import Request
from rerolltables.inputs.saved.asked import Asked, questions_in
from rerolltables.tables.declare.columns import COST, normalize_name


def opened_workbook(file: str) -> dict[str, Any]:
    title, (asked, *_) = questions_in(Path(file))
    if title is not None:
        raise InputError(f"{file} holds a whole recipe, and the app opens one table at a time")
    known = expected_names(Request(asked.kind, {}))
    lists = [Columns(read_sheet(f"{file}#{sheet}", known)) for sheet in asked.list_sheets]
    described = [_described(one, name, asked) for one, name in zip(lists, asked.list_sheets, strict=True)]
    for axis, text in asked.keywords.get("use", {}).items():
        for part in filter(None, map(str.strip, text.split("+"))):
            # What names no column, like dex, belongs to the last list.
            number, header = next(iter(find_columns(lists, part).items()), (len(lists) - 1, part))
            described[number]["uses"].setdefault(axis, []).append(header)
    words = []
    for name in asked.keywords.get("ignore", ()):
        found = find_columns(lists, name)
        words += [] if found else [name]
        for number, header in found.items():
            described[number]["own"].append(header)
    fields = _fields(asked, words)
    if read_record(Path(file))["options"].get(TABLETOP) is False:
        fields["dice_rules"] = "cogg"
    return {"table": asked.kind.name, "name": Path(file).stem, "fields": fields, "lists": described}


def _described(one: Columns, name: str, asked: Asked) -> dict[str, Any]:
    cost = normalize_name(asked.keywords.get(COST, ""))
    counted_once = next((header for header in one.sheet.table.column_names if normalize_name(header) == cost), None)
    return {"name": name, "cells": clipboard_rows(typed_list(UsersList(one)), counted_once), "uses": {}, "own": []}


def _fields(asked: Asked, ignored_words: list[str]) -> dict[str, str]:
    form, selection = form_of(asked.kind), asked.selection
    values = {**asked.keywords, **selection, "ignore": ignored_words, "decimals": asked.decimals}
    values["where"] = " and ".join(selection["where"] or ())
    fields = dict.fromkeys((field.name for field in form.first), "")
    for field in (field for field in form.fields if values.get(field.name)):
        value = values[field.name]
        text = "yes" if value is True else ", ".join(value) if isinstance(value, list) else str(value)
        fields[field.name] = field.from_option(text)
    return fields
