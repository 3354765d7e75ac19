"""A workbook's Pivot sheet: a live pivot table of the Data sheet, in the same layout as the Grid."""

from collections.abc import Collection, Sequence
from typing import Any

import pyarrow as pa
from xlsxwriter.pivot_table import PivotTable

from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.writing.size_limits import SHEET_COLUMNS
from rerolltables.outputs.writing.workbook.cell_styles import Styles
from rerolltables.outputs.writing.workbook.grid_sheet import cell_width
from rerolltables.outputs.writing.workbook.sheet_tools import field_names, fit_to_page, printable, put, widest
from rerolltables.tables.declare.columns import BAND, free_name


def add_pivot(book: Any, styles: Styles, formatted: FormattedGrid, table: pa.Table) -> None:
    grid = formatted.grid
    sheet = book.add_worksheet("Pivot")
    filters, note = [], "Blank? Open it in a spreadsheet, and click Enable Editing. Subtotals are averages."
    if BAND in table.column_names:
        filters.append(BAND)
        note += f" {BAND} 60 keeps the chances from 60% up to the next band."
    put(sheet, 0, 0, f"{formatted.origin.title}: {grid.value.label.lower()}", styles.title)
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
    _sort_fields(sheet, [place for place, field in enumerate(table.schema) if field.type != pa.string()])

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


def _sort_fields(sheet: Any, field_numbers: Collection[int]) -> None:
    """Mark these fields of the sheet's pivot table as sorted in ascending order.

    Otherwise Excel lists a field's values in manual order. XlsxWriter has no option for this, so here, and nowhere
    else, we override two of its private methods. A test reads the XML, and fails if a new version breaks this.
    """

    class SortedPivotTable(PivotTable):  # type: ignore[misc]
        def _write_pivot_field(self, index: int) -> None:
            self._is_sorted = index in field_numbers
            super()._write_pivot_field(index)

        def _xml_start_tag(self, tag: str, attributes: Sequence[tuple[str, Any]] = ()) -> None:
            if tag == "pivotField" and self._is_sorted:
                attributes = [*attributes, ("sortType", "ascending")]
            super()._xml_start_tag(tag, attributes)

    (pivot_table,) = sheet.pivot_tables
    pivot_table.__class__ = SortedPivotTable
