"""The cells of a workbook that hold an error, or a formula with no saved value. calamine gives both as empty."""

import re
from io import BytesIO
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from rerolltables.errors import InputError
from rerolltables.notation.sheet_cells import NO_SAVED_VALUE

_SUSPECT = re.compile(rb"""[<:]f[ >/]|t=["']e["']""")


def broken_cells(path: Path, sheet_name: str) -> dict[tuple[int, int], str]:
    """Text like `#N/A (cell F3)`, by row and column from 0. Empty for a workbook that is not xlsx."""
    try:
        with ZipFile(path) as archive:
            xml = archive.read(_part_of(archive, sheet_name))
    except (BadZipFile, KeyError):
        return {}
    if not _SUSPECT.search(xml):
        return {}
    from xlsxwriter.utility import xl_cell_to_rowcol

    found, row = {}, -1
    try:
        for _, line in ElementTree.iterparse(BytesIO(xml)):
            if line.tag.rpartition("}")[2] == "row":
                row, column = int(line.get("r", row + 2)) - 1, -1
                for cell in line:
                    column = xl_cell_to_rowcol(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                    if fault := _fault(cell):
                        found[row, column] = f"{fault} (cell {cell.get('r', f'R{row + 1}C{column + 1}')})"
                line.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"cannot be read as a workbook: {error}") from None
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
