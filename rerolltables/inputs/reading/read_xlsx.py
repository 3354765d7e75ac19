"""Read one sheet of a workbook."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rerolltables.audience import worded
from rerolltables.errors import InputError, listed, unknown
from rerolltables.inputs.reading.find_header import header_scores
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.sheet_cells import NO_SAVED_VALUE, text_of_cell
from rerolltables.remarks import remark
from rerolltables.rows.files.output_options import OUR_SHEETS
from rerolltables.rows.record import KEY, parse_record

# A formula and an error in a sheet's XML. Each pattern starts with a letter, which makes the search much faster.
_SUSPECTS = (rb"f(?<=[<:]f)[ >/]", rb"""t=["']e["']""")


def read_workbook(name: str, path: Path, wanted: str | None, known: Collection[str]) -> Sheet:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            properties = getattr(book.workbook_properties, "custom_properties", None) or {}
            record = parse_record(properties.get(KEY))
            if wanted is not None and wanted not in book.sheet_names:
                raise unknown("sheet", wanted, book.sheet_names)
            is_ours = {"Data", "About"} <= set(book.sheet_names)
            chosen = wanted or ("Data" if is_ours else _choose(book, path, known))
            others = [other for other in _visible(book) if other != chosen and not (is_ours and other in OUR_SHEETS)]
            if others and not wanted:
                remark(f"{name}: read the sheet {chosen}. For another, {_how_to_choose(path, others[0])}.")
            cells = book.get_sheet_by_name(chosen)
            sheet = Sheet.of_rows(name, list(_rows(cells, _broken_cells(path, chosen))), known)
            headers = dict(enumerate(sheet.table.column_names))
            merged = {(row + 1, headers[left]) for _, row, left in _merged_down(cells) if left in headers}
            sheet = replace(sheet, merged=frozenset(merged))
    except (CalamineError, ElementTree.ParseError) as error:
        raise InputError(f"cannot be read as a workbook: {error}") from None
    if chosen == "Data" and (record or is_ours):
        return replace(sheet, record=record)
    return sheet.without_formula_guards()  # it may be a CSV of ours that a spreadsheet saved again


def _visible(book: CalamineWorkbook) -> list[str]:
    sheets = (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet)
    return [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]


def _choose(book: CalamineWorkbook, path: Path, known: Collection[str]) -> str:
    """The one visible sheet with a known header. If there is none, the one visible sheet that has any cells."""
    scores = {name: max(header_scores(_rows(book.get_sheet_by_name(name), {}), known)) for name in _visible(book)}
    for at_least in (2, 0), (1, 0), (0, 1):
        names = [name for name, score in scores.items() if score >= at_least]
        if len(names) > 1:
            raise InputError(f"the sheets {listed(names)} each hold a table; for one, {_how_to_choose(path, names[0])}")
        if names:
            return names[0]
    raise InputError("it is empty")


def _how_to_choose(path: Path, sheet_name: str) -> str:
    return worded(f"write {path.name}#{sheet_name}", for_form="choose it in the menu of sheets")


def _rows(sheet: CalamineSheet, broken: Mapping[tuple[int, int], str]) -> Iterator[list[str]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (down, across), text in broken.items():
        rows += [[] for _ in range(down + 1 - len(rows))]
        rows[down] += [""] * (across + 1 - len(rows[down]))
        rows[down][across] = text
    for top, row, left in _merged_down(sheet):  # a cell that is merged downward counts in each of its rows
        if row < len(rows):
            rows[row][left : left + 1] = rows[top][left : left + 1]
    return ([text_of_cell(cell) for cell in row] for row in rows)


def _merged_down(sheet: CalamineSheet) -> Iterator[tuple[int, int, int]]:
    """For each cell that is merged with those above it: the top row of the merge, its own row, and its column."""
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, bottom + 1):
            yield top, row, left


def _broken_cells(path: Path, sheet_name: str) -> dict[tuple[int, int], str]:
    """The cells that hold an error, or a formula with no saved value, both of which calamine gives as empty.

    Each is text like `#N/A (cell F3)`, by its row and column from 0. Only xlsx is searched.
    """
    try:
        with ZipFile(path) as archive:
            xml = archive.read(_part_of(archive, sheet_name))
    except (BadZipFile, KeyError):
        return {}
    if not any(re.search(pattern, xml) for pattern in _SUSPECTS):
        return {}
    from xlsxwriter.utility import xl_cell_to_rowcol

    found, row = {}, -1
    for _, line in ElementTree.iterparse(BytesIO(xml)):
        if line.tag.rpartition("}")[2] == "row":
            row, column = int(line.get("r", row + 2)) - 1, -1
            for cell in line:
                column = xl_cell_to_rowcol(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if fault := _fault(cell):
                    found[row, column] = f"{fault} (cell {cell.get('r', f'R{row + 1}C{column + 1}')})"
            line.clear()
    return found


def _fault(cell: ElementTree.Element) -> str:
    value = cell.findtext("{*}v")
    if cell.get("t") == "e":
        return value or "#VALUE!"
    is_empty_text = value == "" and cell.get("t") == "str"
    has_value = value or is_empty_text or cell.find("{*}is") is not None
    return NO_SAVED_VALUE if cell.find("{*}f") is not None and not has_value else ""


def _part_of(archive: ZipFile, sheet_name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {sheet.get("name"): value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[sheet_name]]
    return str(PurePosixPath("/xl", target)).lstrip("/")
