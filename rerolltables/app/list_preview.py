"""Show how a user's lists are read, so that a misread column or cell is seen before it becomes a wrong answer."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rerolltables.app.clipboard import clipboard_rows
from rerolltables.errors import InputError
from rerolltables.inputs.lists.axis_cells import AxisCells
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.question import typed_list
from rerolltables.inputs.reading.read_workbook import sheet_names
from rerolltables.inputs.resolved import Resolved
from rerolltables.notation.sheet_cells import text_of_cell
from rerolltables.tables.declare.kind import Kind

_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
_MAX_ROWS = 50  # of a list's first rows, and of its first bad rows
_LAST_ROWS = 5  # so that a row which was just added shows
_MAX_EDITABLE = 100_000  # cells


def describe_lists(resolved: Resolved, files: Sequence[str]) -> list[dict[str, Any]]:
    """One entry for each file. It has no `columns` if the file could not be opened."""
    described: list[dict[str, Any]] = [{"sheets": _sheet_names(file)} for file in files]
    for entry, one in zip(described, resolved.lists, strict=False):
        entry |= _describe(resolved, one)
    return described


def _describe(resolved: Resolved, one: UsersList) -> dict[str, Any]:
    sheet = one.sheet
    problems: dict[int, dict[str, None]] = {}
    for fault in (fault for faults in one.faults.values() for fault in faults):
        problems.setdefault(fault.cell.row, {})[str(fault)] = None
    numbers = sheet.row_numbers.tolist()
    shown = {*numbers[:_MAX_ROWS], *numbers[-_LAST_ROWS:], *sorted(problems)[:_MAX_ROWS]}
    by_header = {cells.source.header: cells for cells in one.axis_cells}

    is_editable = len(numbers) * sheet.table.num_columns <= _MAX_EDITABLE
    rows = []
    for index, number in enumerate(numbers):
        if number in shown:
            typed = sheet.table.slice(index, 1).to_pylist()[0]
            cells = [_cell(resolved.kind, cell, by_header.get(header), index) for header, cell in typed.items()]
            rows.append({"number": number, "place": index, "cells": cells, "problems": list(problems.get(number, ()))})
    return {
        "side": one.columns.side,
        "columns": [[header, _menu_value(one, header, resolved)] for header in sheet.table.column_names],
        "rows": rows,
        # With all its cells, the page can turn the list into text that it can edit.
        "cells": clipboard_rows(typed_list(one), one.cost_header) if is_editable else None,
        "rowCount": len(numbers),
        "badRowCount": len(problems),
    }


def _menu_value(one: UsersList, header: str, resolved: Resolved) -> str | None:
    """The axis that a column gives, after + if it is only added, or its option after =. None if that is in question."""
    for source in one.columns.sources:
        if header in source.headers:
            return f"+{source.meaning.name}" if source.is_added else source.meaning.name
    if header in (one.cost_header, *one.group_headers):
        return "=cost" if header == one.cost_header else "=together"
    remedies = resolved.error.remedies if resolved.error else ()
    return None if any(remedy.column == header for remedy in remedies) else ""


def _cell(kind: Kind, cell: object, column: AxisCells | None, index: int) -> dict[str, str]:
    shown = {"typed": text_of_cell(cell), "read_as": "", "problem": ""}
    if column is None:
        return shown
    code = column.codes[index]
    if code in column.errors:
        return shown | {"problem": column.errors[code].cause}
    reading, parts = column.readings[code], []
    for name in reading[0]:
        axis = kind.list_axes[name]
        first, last = axis.show(reading[0][name]), axis.show(reading[-1][name])
        text = first if first == last else f"{first} to {last}"
        if ignored := axis.ignored_in([reading[0][name]]):
            text += f" (ignored: {', '.join(ignored)})"
        parts.append(text if name == column.source.meaning.name else f"{axis.label.lower()} {text}")
    return shown | {"read_as": ", ".join(parts)}


def _sheet_names(file: str) -> list[str]:
    """Empty for a file that is not a workbook. If it is a damaged one, reading it reports that."""
    if file.lower().endswith(_WORKBOOK_ENDINGS):
        with suppress(InputError):
            return sheet_names(Path(file))
    return []
