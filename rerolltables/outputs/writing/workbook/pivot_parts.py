"""The XML of a pivot table and its cache, in the shape that Excel writes.

XlsxWriter lists none of a field's items, and cannot sort a field or leave out its subtotal. Excel crashes on a field
that has neither items nor a subtotal. So here, and nowhere else, we override some of XlsxWriter's private methods. The
tests read the XML, and fail if a new version breaks this.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.pivot_cache import PivotCache
from xlsxwriter.pivot_table import PivotTable

from rerolltables.outputs.writing.workbook.sheet_rows import coded

Item = str | int | float | None  # a cell of the Data sheet

_LONGEST_SHORT_TEXT = 255


def list_items(sheet: Any, cells: Mapping[int, Iterable[Item]], *, has_subtotals: bool) -> None:
    """Give the sheet's pivot table the distinct `cells` of each field that is on an axis, by the field's index."""
    (pivot_table,) = sheet.pivot_tables
    pivot_table.__class__ = _PivotTable
    pivot_table.items = {index: _as_items(values) for index, values in cells.items()}
    pivot_table.has_subtotals = has_subtotals


class PivotWorkbook(Workbook):  # type: ignore[misc]
    """A workbook that puts the items of its pivot tables into their caches."""

    def _prepare_pivot_tables(self) -> None:
        super()._prepare_pivot_tables()
        for pivot_table in (one for sheet in self.worksheets() for one in sheet.pivot_tables):
            cache = self.pivot_caches[pivot_table.cache_id - 1]
            cache.__class__, cache.items = _PivotCache, pivot_table.items


def _as_items(cells: Iterable[Item]) -> list[Item]:
    """Excel does not tell texts apart by case. A field with numbers is sorted, and a blank comes last."""
    distinct: dict[Item, Item] = {}
    for cell in cells:
        distinct.setdefault(cell.casefold() if isinstance(cell, str) else cell, cell)
    numbers = sorted(_numbers(distinct.values()))
    texts = [cell for cell in distinct.values() if isinstance(cell, str)]
    return [*numbers, *(sorted(texts, key=str.casefold) if numbers else texts), *([None] if None in distinct else [])]


def _numbers(items: Iterable[Item]) -> list[int | float]:
    return [item for item in items if isinstance(item, int | float)]


class _PivotTable(PivotTable):  # type: ignore[misc]
    items: Mapping[int, Sequence[Item]]
    has_subtotals: bool

    def _write_pivot_field(self, index: int) -> None:
        self._field_items = self.items.get(index, ())
        super()._write_pivot_field(index)

    def _xml_start_tag(self, tag: str, attributes: Sequence[tuple[str, Any]] = ()) -> None:
        if tag == "pivotField" and _numbers(self._field_items):
            attributes = [*attributes, ("sortType", "ascending")]
        if tag == "pivotField" and not self.has_subtotals:
            attributes = [*attributes, ("defaultSubtotal", 0)]
        super()._xml_start_tag(tag, attributes)

    def _write_items(self) -> None:
        self._xml_start_tag("items", [("count", len(self._field_items) + self.has_subtotals)])
        for number in range(len(self._field_items)):
            self._xml_empty_tag("item", [("x", number)])
        if self.has_subtotals:
            self._xml_empty_tag("item", [("t", "default")])
        self._xml_end_tag("items")


class _PivotCache(PivotCache):  # type: ignore[misc]
    items: Mapping[int, Sequence[Item]]

    def _write_cache_field(self, name: str) -> None:
        items = self.items.get(self.field_names.index(name))
        if not items:
            super()._write_cache_field(name)
            return
        self._xml_start_tag("cacheField", [("name", name), ("numFmtId", 0)])
        self._xml_start_tag("sharedItems", _what_they_contain(items))
        for item in items:
            if item is None:
                self._xml_empty_tag("m")
            elif isinstance(item, str):
                self._xml_empty_tag("s", [("v", coded(item))])
            else:
                self._xml_empty_tag("n", [("v", item)])
        self._xml_end_tag("sharedItems")
        self._xml_end_tag("cacheField")


def _what_they_contain(items: Sequence[Item]) -> list[tuple[str, Any]]:
    """The attributes of `sharedItems`, where they differ from their defaults. Excel checks them against the items."""
    numbers, texts, has_blank = _numbers(items), [item for item in items if isinstance(item, str)], None in items
    flags = [
        ("containsSemiMixedTypes", 0, not (texts or has_blank)),
        ("containsNonDate", 0, not (texts or numbers)),
        ("containsString", 0, not texts),
        ("containsBlank", 1, has_blank),
        ("containsMixedTypes", 1, bool(texts and numbers)),
        ("containsNumber", 1, bool(numbers)),
        ("containsInteger", 1, bool(numbers) and all(number % 1 == 0 for number in numbers)),
        ("longText", 1, any(len(text) > _LONGEST_SHORT_TEXT for text in texts)),
    ]
    ends = [("minValue", min(numbers)), ("maxValue", max(numbers))] if numbers else []
    return [*((name, value) for name, value, applies in flags if applies), *ends, ("count", len(items))]
