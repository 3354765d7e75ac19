"""A workbook's Pivot sheet: a live pivot table of the Data sheet, in the same layout as the Grid."""

from collections.abc import Collection, Sequence
from typing import Any

import pyarrow as pa
from xlsxwriter.pivot_table import PivotTable

from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.grids.list_keys import lists_of
from rerolltables.outputs.writing.size_limits import SHEET_COLUMNS
from rerolltables.outputs.writing.workbook.cell_styles import Styles
from rerolltables.outputs.writing.workbook.grid_sheet import cell_width
from rerolltables.outputs.writing.workbook.sheet_tools import (
    field_names,
    fit_to_page,
    number_if_plain,
    printable,
    put,
    widest,
)
from rerolltables.tables.declare.columns import BAND, Column, free_name


def add_pivot(book: Any, styles: Styles, formatted: FormattedGrid, table: pa.Table) -> None:
    grid = formatted.grid
    sheet = book.add_worksheet("Pivot")
    filters, note = [], "Blank? Open it in a spreadsheet, and click Enable Editing."
    has_subtotals = not lists_of(formatted.indexed, formatted.origin)  # an average over a user's rows means nothing
    if has_subtotals:
        note += " Subtotals are averages."
    if BAND in table.column_names:
        filters.append(BAND)
        note += f" {BAND} 60 keeps the chances from 60% up to the next band."
    put(sheet, 0, 0, formatted.title, styles.title)
    put(sheet, 1, 0, note, styles.note)
    fields = field_names(table.column_names)
    name = free_name(printable(grid.value.label), fields.values())
    values = {"field": fields[grid.value.name], "function": "average", "name": name}
    sheet.add_pivot_table(
        3,
        0,
        {
            "source": ("Data", 0, 0, len(table), table.num_columns - 1),
            "field_names": list(fields.values()),
            "rows": [fields[column.name] for column in grid.rows],
            "columns": [fields[column.name] for column in grid.cols],
            "filters": filters,
            "values": [values | {"num_format": styles.live_format(grid.value)}],
            "layout": "tabular",
            "row_grand_totals": False,
            "column_grand_totals": False,
        },
    )
    words = {name for name, column in formatted.indexed.columns.items() if not _holds_numbers(column, table[name])}
    _adjust_fields(sheet, [at for at, name in enumerate(table.column_names) if name not in words], has_subtotals)

    left, width = max(len(grid.rows), 1), cell_width(styles, formatted)
    for place, column in enumerate(grid.rows):
        texts = [column.name, *(f"{label} Result" for label in formatted.labels[place])]  # as a subtotal is labelled
        if place == 0:
            texts += [name, *filters]
        sheet.set_column(place, place, widest(texts) + 5)
    for place, column in enumerate(grid.cols, left):  # these columns also hold the fields' buttons
        sheet.set_column(place, place, max(widest([column.name]) + 5, width))
    last = min(left + 3 * len(grid.col_keys), SHEET_COLUMNS - 1)
    sheet.set_column(left + len(grid.cols), last, max(width, 11))
    top = 4 + 2 * len(filters) + len(grid.cols)
    sheet.freeze_panes(top, left)
    fit_to_page(sheet, [20] * left + [12] * len(grid.col_keys), (top - len(grid.cols) - 1, top - 1), left)


def _holds_numbers(column: Column, cells: pa.ChunkedArray) -> bool:
    if column.style != "text" or column.mostly_numbers:
        return True
    return bool(column.axis) and any(isinstance(number_if_plain(text), int) for text in cells.unique().to_pylist())


def _adjust_fields(sheet: Any, sorted_fields: Collection[int], has_subtotals: bool) -> None:
    """Mark these fields of the sheet's pivot table as sorted in ascending order, and maybe leave out all subtotals.

    Otherwise Excel lists a field's values in manual order. XlsxWriter has no option for either, so here, and nowhere
    else, we override some of its private methods. A test reads the XML, and fails if a new version breaks this.
    """

    class AdjustedPivotTable(PivotTable):  # type: ignore[misc]
        def _write_pivot_field(self, index: int) -> None:
            self._is_sorted = index in sorted_fields
            super()._write_pivot_field(index)

        def _xml_start_tag(self, tag: str, attributes: Sequence[tuple[str, Any]] = ()) -> None:
            if tag == "pivotField" and self._is_sorted:
                attributes = [*attributes, ("sortType", "ascending")]
            if tag == "pivotField" and not has_subtotals:
                attributes = [*attributes, ("defaultSubtotal", 0)]
            super()._xml_start_tag(tag, attributes)

        def _write_items(self) -> None:
            if has_subtotals:  # the only item that is written is the subtotal's
                super()._write_items()

    (pivot_table,) = sheet.pivot_tables
    pivot_table.__class__ = AdjustedPivotTable
