"""Show how a user's lists are read, so that a misread column or cell is seen before it becomes a wrong answer."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rerolltables.app.clipboard import clipboard_text
from rerolltables.app.table_request import TableRequest
from rerolltables.errors import InputError, Questions
from rerolltables.inputs.lists.axis_cells import AxisCells, Reading
from rerolltables.inputs.lists.chosen_columns import find_columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.question import question_of, typed_list
from rerolltables.inputs.reading.read_workbook import sheet_names
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.resolve import resolve
from rerolltables.inputs.resolved import Resolved
from rerolltables.notation.sheet_cells import text_of_cell
from rerolltables.tables.declare.columns import TOGETHER
from rerolltables.tables.declare.kind import Kind

_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
_MAX_EDITABLE = 100_000  # cells
_MAX_ROWS = 50  # of a list that is too large to edit
_MAX_PROBLEMS = _MAX_READINGS = 5000


def arrivals(table: TableRequest) -> list[dict[str, Any] | None]:
    """For each list that can be read: its side, its roles, and the fields that it takes the place of."""
    resolved = table.lists_alone()
    # A question may have to be answered before any column is known, and the fields must not stay in force meanwhile.
    is_known = all(one.columns.sources or one.columns.idle for one in resolved.lists)
    likely = resolved if is_known or not resolved.answered else resolve(resolved.answered)
    chosen, decided = (question_of(one).to_json()["lists"] for one in (resolved, likely))
    read: list[dict[str, Any] | None] = [None] * len(table.files)
    for number, (one, own) in enumerate(zip(likely.lists, resolved.lists, strict=True)):
        if (one.columns.sources or one.columns.idle) and len(one.sheet.table):
            roles = {header: user for header, some in chosen[number]["columns"].items() if (user := _chosen(some))}
            is_matched = bool(own.columns.described)
            read[number] = {
                "side": decided[number]["side"],
                "roles": roles if is_matched else None,
                "clears": _replaced_fields(table, one),
            }
    return read


def _chosen(roles: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    return [role for role in roles if role[2] == "user"]


def _replaced_fields(table: TableRequest, one: UsersList) -> list[str]:
    """Those of the list's own side, and those of its columns. A sweep like 0, 1 describes nobody, so it stays."""
    given = {*one.columns.axes, *(name for cells in one.axis_cells if not cells.source.is_added for name in cells.axes)}
    names = []
    for name, axis in table.kind.axes.items():
        text = str(table.question.values.get(name, ""))
        is_sweep = not table.kind.parameters[name].is_example and ("," in text or ".." in text)
        stays = is_sweep or name in table.kind.presentation.of_the_game
        if name in given or (axis.side in one.columns.described and not stays):
            names.append(name)
    return names


def first_answers(table: TableRequest, error: Questions) -> dict[str, Any] | None:
    """What a button changes to give the likeliest answer to every question: some fields, and the columns' roles."""
    if not error.answers or "rows_from" in error.answers:
        return None
    texts = {name: value for name, value in error.answers.items() if isinstance(value, list)}
    lists = [one.columns for one in table.resolved.lists]
    columns = [name for name in texts.get("ignore", ()) if find_columns(lists, name)]
    if "ignore" in texts:
        texts["ignore"] = [name for name in texts["ignore"] if name not in columns]
    fields = {
        field.name: field.from_option(", ".join(texts[field.name])) if field.name in texts else "yes" * bool(value)
        for field in table.form.fields
        if (value := error.answers.get(field.name)) is not None
    }
    label = "Give the first answer to each" if len(error.each) > 1 else "Give the first answer"
    choices = {"use": texts.get("use", []), "ignore": columns, TOGETHER: ",".join(texts.get(TOGETHER, ()))}
    return {"label": label, "fields": fields, "choices": choices}


def preview(table: TableRequest) -> dict[str, Any]:
    """How the lists are read. An entry has no `columns` if its file could not be opened."""
    try:
        resolved = table.resolved
    except InputError:  # a mistake in a field should not hide the lists
        resolved = table.lists_alone()
    lists: list[dict[str, Any]] = [{"sheets": _sheet_names(file)} for file in table.files]
    for entry, one, source in zip(lists, resolved.lists, resolved.request.lists, strict=False):
        entry |= _describe(resolved, one, source if isinstance(source, Sheet) else None)
    values = table.question.values
    from_form = [f"{axis.label} {values[name]}" for name, axis in table.kind.list_axes.items() if name in values]
    return {
        "lists": lists,
        "given": sorted({name for one in resolved.lists for name in (*one.columns.axes, *one.values)}),
        "notes": [f"From the form, for every row: {'; '.join(from_form)}."] if from_form else [],
    }


def _describe(resolved: Resolved, one: UsersList, pasted: Sheet | None) -> dict[str, Any]:
    """The page has the cells of a pasted list already. Of any other it gets them as `text`, on the same row numbers."""
    sheet, headers = one.sheet, one.sheet.table.column_names
    problems: dict[int, dict[str, None]] = {}
    for fault in (fault for faults in one.faults.values() for fault in faults):
        problems.setdefault(fault.cell.row, {})[str(fault)] = None
    can_edit = len(sheet.table) * len(headers) <= _MAX_EDITABLE
    numbers = sheet.row_numbers[: None if can_edit else _MAX_ROWS].tolist()
    if not pasted and numbers and (numbers[0] < 2 or numbers[-1] > _MAX_EDITABLE):
        renumbered = {number: place for place, number in enumerate(numbers, 2)}
        numbers, problems = list(renumbered.values()), {renumbered.get(row, 0): why for row, why in problems.items()}
    places = {header: place for place, header in enumerate(pasted.table.column_names if pasted else headers)}
    by_header = {cells.source.header: cells for cells in one.axis_cells if not cells.source.other_headers}
    columns = [
        {
            "header": header,
            "place": places[header],
            "role": _role_of(one, header, resolved),
            "readings": _readings(resolved.kind, by_header[header]) if header in by_header else [],
        }
        for header in headers
    ]
    names = [text_of_cell(cell) for cell in sheet.table[0][:_MAX_ROWS].unique().to_pylist() if cell] if headers else []
    return {
        "columns": columns if numbers else None,
        "first": numbers[0] if numbers else 0,
        "last": numbers[-1] if numbers else 0,
        "text": None if pasted else clipboard_text(typed_list(one), numbers, one.cost_header),
        "canEdit": can_edit,
        "rowCount": len(sheet.table),
        "problems": [[number, "; ".join(why)] for number, why in sorted(problems.items())[:_MAX_PROBLEMS]],
        "names": [*names[:2], "more"] if len(names) > 3 else names,
    }


def _role_of(one: UsersList, header: str, resolved: Resolved) -> str:
    """As a column's menu has it, like `axis damage` or `own`. It is empty if that is in question."""
    for source in one.columns.sources:
        if header in source.headers and source.pieces and not source.is_added:
            return f"{source.pieces[source.headers.index(header)]} {source.meaning.name}"
    roles = [source.role for source in one.columns.sources if header in source.headers]
    roles += [role for other, role in one.columns.roles if other == header]
    if roles:
        return f"{roles[0].use} {roles[0].axis}".strip()
    remedies = resolved.error.remedies if resolved.error else ()
    return "" if any(header in dict(remedy.columns) for remedy in remedies) else "own"


def _readings(kind: Kind, column: AxisCells) -> list[tuple[str, tuple[str, str]]]:
    """For each distinct cell that is not read just as it is typed: how it is read, and what is wrong with it."""
    readings = []
    for code, cell in enumerate(column.source.cells.unique()[:_MAX_READINGS].to_pylist()):
        typed, error = text_of_cell(cell).strip(), column.errors.get(code)
        read_as = "" if error else _in_words(kind, column.source.meaning.name, column.readings[code])
        if error or read_as not in ("", typed):
            readings.append((typed, (read_as, error.cause if error else "")))
    return readings


def _in_words(kind: Kind, own_axis: str, reading: Reading) -> str:
    parts = []
    for name in reading[0]:
        axis = kind.list_axes[name]
        first, last = axis.show(reading[0][name]), axis.show(reading[-1][name])
        text = first if first == last else f"{first} to {last}"
        if ignored := axis.ignored_in([reading[0][name]]):
            text += f" (ignored: {', '.join(ignored)})"
        parts.append(text if name == own_axis else f"{axis.label.lower()} {text}")
    return ", ".join(parts)


def _sheet_names(file: str) -> list[str]:
    """Empty for a file that is not a workbook. If it is a damaged one, reading it reports that."""
    if file.lower().endswith(_WORKBOOK_ENDINGS):
        with suppress(InputError):
            return sheet_names(Path(file))
    return []
