"""A workbook's Pivot sheet: a live pivot table of the Data sheet, in the same layout as the Grid."""

from typing import Any

import pyarrow as pa

from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.writing.size_limits import SHEET_COLUMNS
from rerolltables.outputs.writing.workbook.cell_styles import Styles
from rerolltables.outputs.writing.workbook.grid_sheet import cell_width
from rerolltables.outputs.writing.workbook.pivot_parts import Item, list_items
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
    has_subtotals = not formatted.origin.keys.lists  # an average over a user's rows means nothing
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
    cells = {column.name: _distinct_cells(formatted, column) for column in grid.rows + grid.cols}
    cells |= {name: table[name].unique().to_pylist() for name in filters}
    list_items(sheet, {table.column_names.index(name): cells[name] for name in cells}, has_subtotals=has_subtotals)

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


def _distinct_cells(formatted: FormattedGrid, column: Column) -> list[Item]:
    """In the Grid's order, and as the Data sheet has them."""
    values = formatted.indexed.levels(column.name)[0]
    return list(map(number_if_plain, values)) if column.style == "text" and column.may_hold_numbers else values
