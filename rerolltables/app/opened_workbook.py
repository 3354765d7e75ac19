"""A workbook of ours that is dropped on the app, as the state of its table's page. state.js describes that."""

from pathlib import Path
from typing import Any

from rerolltables.app.clipboard import clipboard_text
from rerolltables.app.forms import DICE, TABLETOP, form_of
from rerolltables.errors import InputError
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.question import question_of, typed_list
from rerolltables.inputs.resolve import resolve
from rerolltables.inputs.saved.asked import Asked, questions_in
from rerolltables.rows.files.output_options import FILTER, FILTER_WORDS
from rerolltables.rows.question import Question


def opened_workbook(file: str) -> dict[str, Any]:
    title, (asked, *_) = questions_in(Path(file))
    if title is not None:
        raise InputError(f"{file} holds a whole recipe, and the app opens one table at a time")
    resolved = resolve(asked.request(Path(file), {}))
    is_read = len(resolved.lists) == len(asked.list_sheets) and all(one.columns.sources for one in resolved.lists)
    if resolved.error and not is_read:
        raise resolved.error
    question, form = question_of(resolved), form_of(asked.kind)
    if len(question.lists) > len(form.boxes):
        raise InputError(f"{file} has {len(question.lists)} lists, and the app takes {len(form.boxes)}")
    lists: list[dict[str, Any] | None] = list(map(_list, resolved.lists, question.to_json()["lists"]))
    lists += [None] * (len(form.boxes) - len(lists))
    if lists[0] and not lists[1] and lists[0]["side"] == form.boxes[1].side:
        lists.reverse()
    view = {name: text for name, text in asked.view.items() if name not in (FILTER, FILTER_WORDS)}
    return {
        "table": asked.kind.name,
        "name": Path(file).stem,
        "fields": _fields(asked, question),
        "lists": lists,
        "view": view,
    }


def _list(one: UsersList, decided: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": one.label,
        "source": {"text": clipboard_text(typed_list(one), range(2, len(one.sheet.table) + 2), one.cost_header)},
        "side": decided["side"],
        "isSideChosen": decided["is_side_chosen"],
        "roles": sorted([header, roles] for header, roles in decided["columns"].items() if roles),
    }


def _fields(asked: Asked, question: Question) -> dict[str, str]:
    """The screen's filter is the last condition, and goes back into its own boxes."""
    selection, words = asked.question.selection, {word for one in question.lists for word in one.ignored_words}
    of_filter = asked.view.get(FILTER, "").split(" and ")
    tabletop = question.values.get(TABLETOP)
    values = {
        **question.values,
        **selection.keywords(),
        "where": " and ".join(condition for condition in selection.where if condition not in of_filter),
        "ignore": ", ".join(sorted(words)),
        "keep_going": question.keep_going,
        "decimals": asked.decimals,
        DICE: "" if tabletop is None else "physical" if tabletop else "cogg",
    }
    given = ((field, values.get(field.name)) for field in form_of(asked.kind).fields)
    return {field.name: "yes" if value is True else field.from_option(str(value)) for field, value in given if value}
