"""Show how a user's lists are read, so that a misread column or cell is seen before it becomes a wrong answer."""

from typing import NamedTuple

from rerolltables.errors import InputError
from rerolltables.inputs.lists.axis_cells import AxisCells
from rerolltables.inputs.lists.axis_headers import Headers
from rerolltables.inputs.lists.bad_rows import Fault
from rerolltables.inputs.lists.read_lists import ListReader, cautions_of
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import text_of_cell
from rerolltables.remarks import listening
from rerolltables.tables.declare.axes import Side
from rerolltables.tables.declare.kind import Kind


class CellPreview(NamedTuple):
    typed: str
    read_as: str = ""  # empty in a column of the user's own, and in a cell with a problem
    problem: str = ""


class RowPreview(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[CellPreview]
    problems: list[str]  # every fault of the row, with those of its cells


class ListPreview(NamedTuple):
    name: str
    side: Side | None
    # For each header, the name of its axis or shorthand, or None for a column of the user's own. To change one, give
    # `use` that name and `2:Header`, where 2 is the list's number; or that name and "", to read it from no column.
    columns: dict[str, str | None]
    rows: list[RowPreview]  # the first rows, and the first bad rows
    row_count: int
    bad_row_count: int


class Preview(NamedTuple):
    lists: list[ListPreview]  # those that could be opened
    cautions: list[str]  # the table's own, about the values in the lists
    error: InputError | None  # why the table cannot be made from these lists


def preview_lists(request: Request, most_rows: int = 50) -> Preview:
    """Read as far as possible. A mistake in the lists is returned, not raised."""
    reader, error = ListReader(request), None
    with listening(lambda remark: None):  # they are given when the table is made
        try:
            reader.read()
        except InputError as raised:
            error = raised
    previews = []
    for number, headers in enumerate(reader.headers):
        read = reader.lists[number : number + 1]
        columns = {column.header: column for one in read for column in one.axis_cells}
        faults = [fault for one in read for row in one.faults.values() for fault in row]
        previews.append(_preview_list(request.kind, headers, columns, faults, most_rows))
    return Preview(previews, [] if error else cautions_of(reader.request, reader.listed_values()), error)


def _preview_list(
    kind: Kind, headers: Headers, columns: dict[str, AxisCells], faults: list[Fault], most_rows: int
) -> ListPreview:
    sheet = headers.sheet
    problems: dict[int, dict[str, None]] = {}
    for fault in faults:
        problems.setdefault(fault.cell.row, {})[str(fault)] = None
    numbers = sheet.row_numbers.tolist()
    shown = {*numbers[:most_rows], *sorted(problems)[:most_rows]}

    rows = []
    for index, number in enumerate(numbers):
        if number in shown:
            typed = sheet.table.slice(index, 1).to_pylist()[0]
            cells = [_preview_cell(kind, cell, columns.get(header), index) for header, cell in typed.items()]
            rows.append(RowPreview(number, cells, list(problems.get(number, ()))))
    names = {header: meaning.name for header, meaning in headers.taken.items()}
    meanings = {header: names.get(header) for header in sheet.table.column_names}
    return ListPreview(sheet.name, headers.side, meanings, rows, len(numbers), len(problems))


def _preview_cell(kind: Kind, cell: object, column: AxisCells | None, index: int) -> CellPreview:
    typed = text_of_cell(cell)
    if column is None:
        return CellPreview(typed)
    code = column.codes[index]
    if code in column.errors:
        return CellPreview(typed, problem=column.errors[code])
    reading = column.readings[code]
    parts = []
    for name in reading[0]:
        axis = kind.list_axes[name]
        first, last = axis.show(reading[0][name]), axis.show(reading[-1][name])
        text = first if first == last else f"{first} to {last}"
        if ignored := axis.ignored_in([reading[0][name]]):
            text += f" (ignored: {', '.join(ignored)})"
        parts.append(text if name == column.meaning.name else f"{axis.label.lower()} {text}")
    return CellPreview(typed, ", ".join(parts))
