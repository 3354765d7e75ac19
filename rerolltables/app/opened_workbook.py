"""A workbook of ours that is dropped on the app, as the fields and the lists of its table's form."""

from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from rerolltables.app.clipboard import clipboard_rows
from rerolltables.app.forms import TABLETOP, form_of
from rerolltables.errors import InputError
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.question import question_of, typed_list
from rerolltables.inputs.resolve import resolve
from rerolltables.inputs.saved.asked import Asked, questions_in
from rerolltables.rows.question import ListQuestion, Question


def opened_workbook(file: str) -> dict[str, Any]:
    title, (asked, *_) = questions_in(Path(file))
    if title is not None:
        raise InputError(f"{file} holds a whole recipe, and the app opens one table at a time")
    resolved = resolve(asked.request(Path(file), {}))
    if resolved.error and not (resolved.lists and all(one.columns.sources for one in resolved.lists)):
        raise resolved.error
    question = replace(question_of(resolved), selection=asked.question.selection)
    lists = zip(resolved.lists, question.lists, asked.list_sheets, strict=True)
    fields = _fields(asked, question)
    if resolved.options.get(TABLETOP) is False:
        fields["dice_rules"] = "cogg"
    return {
        "table": asked.kind.name,
        "name": Path(file).stem,
        "fields": fields,
        "lists": list(starmap(_described, lists)),
    }


def _described(one: UsersList, decided: ListQuestion, name: str) -> dict[str, Any]:
    uses: dict[str, list[str]] = {}
    for header, role in (*decided.chosen("axis"), *decided.chosen("part")):
        uses[role.axis] = list(dict.fromkeys([*uses.get(role.axis, ()), role.alias or header]))
    cells, own = clipboard_rows(typed_list(one), one.cost_header), [header for header, _ in decided.chosen("own")]
    return {"name": name, "cells": cells, "side": decided.side, "uses": uses, "own": own}


def _fields(asked: Asked, question: Question) -> dict[str, str]:
    form, words = form_of(asked.kind), sorted({word for one in question.lists for word in one.ignored_words})
    values = {**question.keywords(), "ignore": words, "decimals": asked.decimals}
    values["where"] = " and ".join(question.selection.where)
    fields = dict.fromkeys((field.name for field in form.first), "")
    for field in (field for field in form.fields if values.get(field.name)):
        value = values[field.name]
        text = "yes" if value is True else ", ".join(value) if isinstance(value, list) else str(value)
        fields[field.name] = field.from_option(text)
    return fields
