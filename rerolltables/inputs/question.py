"""What was asked, in the forms that can ask it again: a command line, and the question that a workbook holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from rerolltables.errors import option_name
from rerolltables.inputs.lists.chosen_columns import find_columns
from rerolltables.inputs.lists.matching import IS_GIVEN
from rerolltables.inputs.lists.sources import Columns
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.reading.read_any import file_of
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.request import Request
from rerolltables.inputs.resolved import Resolved
from rerolltables.notation.command_line import command_line
from rerolltables.rows.origin import Question, TypedList
from rerolltables.tables.declare.columns import normalize_name


def command_of(resolved: Resolved, request: Request) -> str:
    words = ["rerolltables", request.kind.name]
    for name, value in _spelled(resolved, request).items():
        if not isinstance(value, bool):
            words += [option_name(name), value]
        elif value or name == "tabletop":
            words.append(option_name(name if value else "cogg"))
    for source in request.lists:
        words += ["--rows-from", _name_of(source)]
    for name, header in request.use.items():
        words += ["--use", f"{name}={header}"]
    for name in request.ignore:
        words += ["--ignore", name]
    if request.encoding:
        words += ["--encoding", request.encoding]
    if request.keep_going:
        words.append("--keep-going")
    return command_line(words)


def _name_of(source: object) -> str:
    if isinstance(source, Sheet):
        return source.name
    return Path(str(source)).name if file_of(source) else "ROWS"


def question_of(resolved: Resolved, request: Request) -> Question:
    """It names no file, because the lists travel with it."""
    lists = [one.columns for one in resolved.lists]
    keywords: dict[str, Any] = _spelled(resolved, request)
    if "percentiles" in resolved.options and any(one.sheet.record for one in lists):
        keywords["percentiles"] = resolved.options["percentiles"]  # it may have come from a list's own record
    use = {name: "+".join(_by_number(lists, part) for part in text.split("+")) for name, text in request.use.items()}
    # A column that an option overruled stays unused, whereas one that is added later replaces the option.
    overruled = [
        f"{number}:{header}"
        for number, one in enumerate(lists, 1)
        for header, reason in one.passed_over.items()
        if reason.endswith(IS_GIVEN)
    ]
    others = {
        "use": use,
        "ignore": [_by_number(lists, name) for name in request.ignore] + overruled,
        "keep_going": request.keep_going,
    }
    keywords |= {name: value for name, value in others.items() if value}
    return Question(keywords, tuple(map(typed_list, resolved.lists)))


def _spelled(resolved: Resolved, request: Request) -> dict[str, str | bool]:
    """The axes and options that must be given to get the same table."""
    kind, spelled = request.kind, dict[str, str | bool]()
    for name, setting in resolved.settings.items():
        is_from_form = name in request.starting_values and setting.is_default
        if name in request.given or is_from_form or (setting.is_all and name == request.searched):
            values = request.given.get(name, setting.values)
            if name in kind.axes:
                spelled[name] = "all" if setting.is_all else kind.axes[name].spell(values)
            else:
                spelled[name] = values[0]
    return spelled


def _by_number(lists: Sequence[Columns], wanted: str) -> str:
    """`2:S` for `units.csv:S`."""
    for number, header in find_columns(lists, wanted).items():
        if normalize_name(wanted) != normalize_name(header):
            return f"{number + 1}:{header}"
    return wanted


def typed_list(one: UsersList) -> TypedList:
    sheet = one.sheet
    cells, headers = sheet.table, sheet.table.column_names
    rows = (
        {number: row for row, number in enumerate(sheet.row_numbers.tolist())} if sheet.merged or sheet.faults else {}
    )
    if sheet.faults:
        # The cells of such a row may be in the wrong columns. It goes into one cell, so that it stays a bad row.
        columns = [column.to_pylist() for column in cells.columns]
        for row in map(rows.__getitem__, sheet.faults):
            line = ", ".join(column[row] or "" for column in columns)
            for place, column in enumerate(columns):
                column[row] = "#N/A" if place else line
        cells = pa.table([pa.array(column, pa.string()) for column in columns], headers)
    merged = [(number, header) for number, header in sheet.merged if number in rows and header in headers]
    places = frozenset((rows[number], headers.index(header)) for number, header in merged if rows[number])
    return TypedList(one.label, cells, one.decimal_mark, places)
