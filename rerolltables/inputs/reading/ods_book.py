"""The filled cells of an ods file. A run of empty rows or cells costs nothing, however long it is."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from rerolltables.errors import InputError
from rerolltables.inputs.reading.limits import HEADER_WITHIN, MAX_COLUMNS, MAX_EQUAL_ROWS
from rerolltables.inputs.reading.tabs import FilledRow, Merge, Tab, address, error_text
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.sheet_cells import ERROR_VALUE, NO_SAVED_VALUE

_OFFICE, _TABLE, _TEXT, _STYLE, _META = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style", "meta")
)
_LIBREOFFICE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SHEET, _ROW = _TABLE + "table", _TABLE + "table-row"
_SPACES = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}
_LONGEST_SPACE = 1000

_Events = Iterator[tuple[str, Element]]


class OdsBook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def properties(self) -> dict[str, str]:
        if "meta.xml" not in self._archive.namelist():
            return {}
        found = fromstring(self._archive.read("meta.xml")).iter(_META + "user-defined")
        return {one.get(_META + "name", ""): one.text or "" for one in found}

    def tabs(self) -> Iterator[Tab]:
        hidden_styles = set()
        with self._archive.open("content.xml") as file:
            events = iterparse(file, ("start", "end"))
            for event, element in events:
                if event == "start":
                    if element.tag == _SHEET and (name := element.get(_TABLE + "name")):
                        merges: list[Merge] = []
                        is_visible = element.get(_TABLE + "style-name") not in hidden_styles
                        yield Tab(name, is_visible, _rows(events, element, merges), merges)
                elif element.tag == _ROW:  # of a sheet that was not read to its end
                    element.clear()
                elif element.tag == _STYLE + "style" and any(one.get(_TABLE + "display") == "false" for one in element):
                    hidden_styles.add(element.get(_STYLE + "name"))


def _rows(events: _Events, sheet: Element, merges: list[Merge]) -> Iterator[FilledRow]:
    number = 1
    for event, element in events:
        if element is sheet:
            return
        if event == "end" and element.tag == _ROW:
            repeats = int(element.get(_TABLE + "number-rows-repeated", 1))
            for row in range(number, number + repeats):
                if not (cells := _cells(element, row, merges)):
                    break
                # The first rows are given anyway, so that this cannot keep another sheet from being chosen.
                if repeats > MAX_EQUAL_ROWS and row == number + HEADER_WITHIN:
                    raise InputError(
                        f"the cell {address(number, min(cells))} is repeated down {repeats:,} rows, and the limit is "
                        f"{MAX_EQUAL_ROWS:,}. Delete the rows that are not part of the table"
                    )
                yield row, cells
            number += repeats
            element.clear()


def _cells(row: Element, number: int, merges: list[Merge]) -> dict[int, str]:
    cells, column = {}, 1
    for cell in row:
        repeats = int(cell.get(_TABLE + "number-columns-repeated", 1))
        if (height := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
            merges.append(Merge(column, number, number + height - 1))
        text, is_error = _value(cell)
        places = range(column, column + min(repeats, MAX_COLUMNS + 1))  # enough for the sheet to be refused
        if is_error:
            cells.update({place: error_text(text, number, place) for place in places})
        elif text:
            cells.update(dict.fromkeys(places, text))
        column += repeats
    return cells


def _value(cell: Element) -> tuple[str, bool]:
    """A cell's text, and whether that is an error."""
    kind, paragraphs = cell.get(_OFFICE + "value-type"), cell.findall(_TEXT + "p")
    shown = "\n".join(map(_text_of, paragraphs))
    if "error" in (kind, cell.get(_LIBREOFFICE_TYPE)):
        return shown or "#VALUE!", True
    if cell.get(_TABLE + "formula"):
        if re.fullmatch(ERROR_VALUE, shown):  # OpenOffice saves an error as the number 0
            return shown, True
        if kind is None and not paragraphs:
            return NO_SAVED_VALUE, True
    if shown in ("TRUE", "FALSE"):  # LibreOffice saves some of these as numbers
        return shown, False
    if kind in ("float", "percentage", "currency"):
        return bare_number(float(cell.attrib[_OFFICE + "value"])), False
    if kind == "boolean":
        return cell.attrib[_OFFICE + "boolean-value"].upper(), False
    if kind == "date":
        return cell.attrib[_OFFICE + "date-value"].replace("T", " ").removesuffix(" 00:00:00"), False
    return cell.get(_OFFICE + "string-value") or shown, False


def _text_of(element: Element) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * min(int(element.get(_TEXT + "c", 1)), _LONGEST_SPACE)
    return (element.text or "") + "".join(_text_of(child) + (child.tail or "") for child in element)
