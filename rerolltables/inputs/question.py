"""The completed question of a resolved request, and its lists as they were typed."""

from pathlib import Path

import pyarrow as pa

from rerolltables.inputs.lists.roles import decided_about
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.reading.read_any import file_of
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.resolved import Resolved
from rerolltables.rows.origin import TypedList
from rerolltables.rows.question import Question
from rerolltables.tables.declare.columns import COST, TOGETHER


def question_of(resolved: Resolved) -> Question:
    request = resolved.request
    files = map(_name_of, request.lists)
    return Question(
        table=request.kind.name,
        values=_spelled(resolved),
        lists=tuple(
            decided_about(one.columns, one.label, file) for one, file in zip(resolved.lists, files, strict=False)
        ),
        unlisted=frozenset(name for name, column in request.use.items() if not column),
        keep_going=request.keep_going,
        encoding=request.encoding,
    )


def _name_of(source: object) -> str:
    if isinstance(source, Sheet):
        return source.name
    return Path(str(source)).name if file_of(source) else "ROWS"


def _spelled(resolved: Resolved) -> dict[str, str | bool]:
    """The axes and options that must be given to get the same table."""
    request, settings = resolved.request, resolved.settings
    given = {name: values for name, values in request.given.items() if name not in (COST, TOGETHER)}
    for name, setting in settings.items():
        is_from_a_list = name == "percentiles" and any(one.sheet.record for one in resolved.lists)  # from its record
        if setting.is_default and is_from_a_list:
            given[name] = list(setting.values)
        elif setting.is_all and name == request.searched:
            given[name] = []
    axes = request.kind.axes
    return {
        name: (axes[name].spell(given[name]) or "all") if name in axes else given[name][0]
        for name in request.kind.parameters
        if name in given
    }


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
