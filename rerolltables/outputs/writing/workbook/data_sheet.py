"""A workbook's Data sheet: every row of the table, with a filter button on each column."""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rerolltables.outputs.writing.workbook.cell_styles import HEADING, Styles
from rerolltables.outputs.writing.workbook.sheet_rows import Cells, SheetRows
from rerolltables.outputs.writing.workbook.sheet_tools import add_sheet, field_names, fit_to_page, put, widest
from rerolltables.tables.declare.columns import Column


def add_data(book: Any, styles: Styles, table: pa.Table, columns: Sequence[Column]) -> SheetRows:
    widths = [_width(styles, column, table[column.name]) for column in columns]
    aligns = ["left" if column.style == "text" and not column.mostly_numbers else "center" for column in columns]
    sheet = add_sheet(book, "Data", widths)
    for place, header in enumerate(field_names(table.column_names).values()):
        put(sheet, 0, place, header, styles.of(**HEADING, align=aligns[place]))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(columns) - 1)
    fit_to_page(sheet, widths, (0, 0))

    rows = []
    for column, values, align in zip(columns, table.columns, aligns, strict=True):
        convert = _number_if_plain if column.mostly_numbers else None
        rows.append(Cells(values, styles.for_cells(column, values, align=align), convert=convert))
    return SheetRows(sheet.index, 1, rows)


def _width(styles: Styles, column: Column, cells: pa.ChunkedArray) -> float:
    width: float
    if column.style == "text":
        width = min(pc.max(pc.utf8_length(cells)).as_py() or 0, 60) + 2
    else:
        width = styles.width(column, pc.max(pc.abs(cells)).as_py() or 0)
    return max(width, widest([column.name]) + 2) + 4  # with room for the filter button


def _number_if_plain(text: str | None) -> str | int | None:
    """Turn text like `12` into a number, so that it sorts as one, but only if it would read back as the same text."""
    return int(text) if text and re.fullmatch(r"0|-?[1-9]\d{0,14}", text) else text
