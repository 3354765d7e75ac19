"""The filled cells of an xlsx file.

Libraries for xlsx hold the whole rectangle up to a sheet's last cell, which for one stray cell can be gigabytes.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from string import digits
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring, iterparse
from zipfile import ZipFile

from rerolltables.inputs.reading.tabs import FilledRow, Merge, Tab, date_text, error_text
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.sheet_cells import NO_SAVED_VALUE
from rerolltables.rows.workers.machine import check_memory

_BUILT_IN_DATES = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}  # numbers of formats
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', re.IGNORECASE)  # in a format: text, padding or a color
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2}|FFF[EF])_")


class XlsxBook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._workbook = fromstring(archive.read(self._parts["xl/workbook.xml"]))
        self._counts_from_1904 = any(
            settings.get("date1904") in ("1", "true") for settings in self._workbook.iterfind("{*}workbookPr")
        )

    def properties(self) -> dict[str, str]:
        return {one.get("name", ""): "".join(one.itertext()) for one in self._optional("docprops/custom.xml")}

    def tabs(self) -> Iterator[Tab]:
        links = {link.get("Id"): link for link in self._optional("xl/_rels/workbook.xml.rels")}
        for sheet in self._workbook.iterfind("{*}sheets/{*}sheet"):
            link = links.get(next((value for key, value in sheet.items() if key.endswith("}id")), ""))
            if link is not None and link.attrib["Type"].endswith("/worksheet"):
                part = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/").lower()
                merges: list[Merge] = []
                yield Tab(
                    sheet.attrib["name"], sheet.get("state", "visible") == "visible", self._rows(part, merges), merges
                )

    def _rows(self, part: str, merges: list[Merge]) -> Iterator[FilledRow]:
        number = 0
        for element in self._rows_and_merges(part):
            namespace, _, tag = element.tag.rpartition("}")
            if tag == "row":
                number = int(element.get("r", number + 1))
                if cells := self._cells(element, number, namespace + "}"):
                    yield number, cells
            else:
                corners = re.findall(r"([A-Z]+)\$?(\d+)", element.attrib["ref"])
                merges.append(Merge(_column_number(corners[0][0]), int(corners[0][1]), int(corners[-1][1])))

    def _rows_and_merges(self, part: str) -> Iterator[Element]:
        """Take the finished rows out of the tree as it grows. iterparse is slower, since it stops at every cell."""
        builder = TreeBuilder()
        document, parser = builder.start("document", {}), XMLParser(target=builder)
        with self._archive.open(self._parts[part]) as file:
            while piece := file.read(2**14):
                parser.feed(piece)
                for rows in document.iterfind("*/{*}sheetData"):
                    yield from rows[:-1]
                    del rows[:-1]
        parser.close()
        yield from document.iterfind("*/{*}sheetData/{*}row")
        yield from document.iterfind("*/{*}mergeCells/{*}mergeCell")

    def _cells(self, row: Element, number: int, namespace: str) -> dict[int, str]:
        cells, column, value_tag, dates = {}, 0, namespace + "v", self._date_styles
        for cell in row:
            place = cell.get("r")
            column = _column_number(place.rstrip(digits)) if place else column + 1
            kind, value = cell.get("t", "n"), cell.findtext(value_tag)
            if kind == "n" and value:
                if dates and cell.get("s", "0") in dates:
                    text = date_text(float(value), self._counts_from_1904)
                else:
                    text = value if value.isdecimal() else bare_number(float(value))
            elif kind == "s" and value:
                text = self._shared_texts[int(value)]
            elif kind == "e":
                text = error_text(value or "#VALUE!", number, column)
            elif kind == "b" and value:
                text = "FALSE" if value in ("0", "false") else "TRUE"
            elif (inline := cell.find(namespace + "is")) is not None:
                text = _text_of(inline, namespace)
            elif value or (value == "" and kind == "str"):
                text = _unescaped(value)
            else:
                text = "" if cell.find(namespace + "f") is None else error_text(NO_SAVED_VALUE, number, column)
            if text:
                cells[column] = text
        return cells

    @cached_property
    def _shared_texts(self) -> list[str]:
        part, texts = self._archive.getinfo(self._parts["xl/sharedstrings.xml"]), []
        check_memory(5 * part.file_size, "reading its text", "Save the sheet as CSV, which can be of any size")
        with self._archive.open(part) as file:
            for _, element in iterparse(file):
                if element.tag.endswith("}si"):
                    texts.append(_text_of(element, element.tag.removesuffix("si")))
                    element.clear()
        return texts

    @cached_property
    def _date_styles(self) -> set[str]:
        """The styles that show a number as a date or a time."""
        styles = self._optional("xl/styles.xml")
        is_date = dict.fromkeys(map(str, _BUILT_IN_DATES), True)
        for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
            code = _LITERAL.sub("", custom.get("formatCode", "")).partition(";")[0]
            is_date[custom.attrib["numFmtId"]] = bool(re.search("[dmyhs]", code, re.IGNORECASE))
        formats = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
        return {str(place) for place, number in enumerate(formats) if is_date.get(number)}

    def _optional(self, part: str) -> Element:
        return fromstring(self._archive.read(self._parts[part])) if part in self._parts else Element("missing")


@cache
def _column_number(letters: str) -> int:
    return 26 * _column_number(letters[:-1]) + ord(letters[-1].upper()) - ord("A") + 1 if letters else 0


def _text_of(element: Element, namespace: str) -> str:
    """Plain text, or the runs of formatted text. A guide to pronunciation is not part of it."""
    runs = [element, *element.findall(namespace + "r")]
    return _unescaped("".join(run.findtext(namespace + "t", "") for run in runs))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
