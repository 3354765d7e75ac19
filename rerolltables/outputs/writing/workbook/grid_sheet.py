"""A workbook's Grid sheet: draws a formatted grid, and colours it."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.errors import listed
from rerolltables.outputs.grids.formatted_grid import BEST, FormattedGrid, sentences
from rerolltables.outputs.grids.grid import Grid
from rerolltables.outputs.grids.row_choice import advice_of
from rerolltables.outputs.writing.workbook.cell_styles import HEADING, NEGATIVE, NEUTRAL, POSITIVE, Styles
from rerolltables.outputs.writing.workbook.grid_chart import add_chart
from rerolltables.outputs.writing.workbook.sheet_rows import Cells, SheetRows
from rerolltables.outputs.writing.workbook.sheet_tools import (
    add_sheet,
    fit_to_page,
    number_if_plain,
    put,
    put_note,
    widest,
)
from rerolltables.rows.indexed_table import describe
from rerolltables.rows.sorting import CAUTION, remark_if_unfair
from rerolltables.tables.declare.columns import Column

_NOTES = 3  # rows above the headings


def add_grid(
    book: Any, styles: Styles, formatted: FormattedGrid, name: str, chosen_row: int | None = None, filtered: str = ""
) -> SheetRows:
    grid, origin, winners = formatted.grid, formatted.origin, formatted.winners
    is_main_result = grid.value.is_chance or (origin.kind and origin.kind.layout.values == grid.value.name)
    advice = advice_of(formatted.indexed, origin) if is_main_result else None
    advice = advice if any(advice or ()) else None
    left, top = max(len(grid.rows), 1), _NOTES + 1 + len(grid.cols)
    bottom, last = top + len(grid.row_keys) - 1, left + len(grid.col_keys) - 1
    widths = _widths(styles, formatted, advice)
    sheet = add_sheet(book, name, widths)

    marks = f"The {formatted.direction} in each row is best, and is underlined. Its lead is over the runner-up."
    caution = CAUTION if remark_if_unfair(formatted.indexed.table, grid.value) else ""
    how_to_read = sentences(formatted.cells_note(with_advice=bool(advice)), marks if winners else "", formatted.legend)
    for down, across in np.argwhere(grid.sources == chosen_row)[:1].tolist():
        sheet.set_selection(top + down, left + across, top + down, left + across)
        key = zip(grid.rows + grid.cols, grid.row_keys[down] + grid.col_keys[across], strict=True)
        figure = grid.value.show(grid.cells[down, across].item(), formatted.places)
        how_to_read += f" You chose {listed(describe(*pair) for pair in key)}: {figure or 'no result'}."
    rules = sentences(
        filtered, caution, formatted.constants_note, origin.rules_for_readers, "The About sheet says more."
    )
    put(sheet, 0, 0, formatted.title, styles.title)
    put_note(sheet, styles, 1, how_to_read, widths)
    put_note(sheet, styles, 2, rules, widths)
    _add_headings(sheet, styles, formatted, left)
    for row, note in enumerate(origin.notes, bottom + 2):
        put_note(sheet, styles, row, note, widths)

    sheet.conditional_format(top, left, bottom, last, _colour_scale(grid))
    sheet.freeze_panes(top, left)
    if grid.rows:
        sheet.autofilter(top - 1, 0, bottom, len(widths) - 1)  # over every column, so that a sort moves whole rows
    chart_width = 0 if advice else add_chart(book, sheet, styles, formatted, top, len(widths) + 1)
    fit_to_page(sheet, [*widths, chart_width], (_NOTES, top - 1), left)

    columns = _label_cells(styles, grid)
    columns.append(_advice_cells(styles, grid, advice) if advice else _value_cells(styles, formatted))
    if winners:
        columns.append(Cells(pa.array(winners.names, pa.string()), styles.index_of(styles.of(bold=True, indent=1))))
        columns.append(Cells(pa.array(winners.lead), styles.for_cells(formatted.lead, winners.lead)))
    return SheetRows(sheet.index, top, columns)


def _label_cells(styles: Styles, grid: Grid) -> list[Cells]:
    """A grid with nothing going down still has an empty first column, for the titles of its headings."""
    columns = []
    for place, column in enumerate(grid.rows):
        keys = pa.array([key[place] for key in grid.row_keys])
        style = styles.index_of(styles.label(column, align="left"))
        columns.append(Cells(keys, style, convert=partial(_label, column)))
    return columns or [Cells(pa.nulls(len(grid.row_keys), pa.string()), 0)]


def _value_cells(styles: Styles, formatted: FormattedGrid) -> Cells:
    grid = formatted.grid
    values = grid.cells.ravel()
    cell_styles = styles.for_cells(grid.value, values)
    if formatted.winners:
        # The mark is in the font, because a sort in Excel leaves borders where they were.
        marked = styles.for_cells(grid.value, values, bold=True, underline=1)
        cell_styles = np.where(formatted.winners.marked.ravel(), marked, cell_styles)
    return Cells(pa.array(values), cell_styles, len(grid.col_keys))


def _advice_cells(styles: Styles, grid: Grid, advice: list[str]) -> Cells:
    texts: list[str | None] = [None] * grid.cells.size
    shades = np.zeros(grid.cells.size, int)
    reach = 1 if grid.value.is_chance else np.abs(np.nan_to_num(grid.cells)).max() or 1
    for index in np.flatnonzero(~np.isnan(grid.cells)).tolist():
        value = grid.cells.flat[index]
        texts[index] = f"{advice[grid.sources.flat[index]]}: {grid.value.show(value, 1 if grid.value.is_chance else 2)}"
        shades[index] = styles.index_of(styles.of(bg_color=_shade(abs(value) / reach)))
    return Cells(pa.array(texts, pa.string()), shades, len(grid.col_keys))


def _widths(styles: Styles, formatted: FormattedGrid, advice: list[str] | None) -> list[float]:
    grid = formatted.grid
    label_columns = [[column.label, *labels] for column, labels in zip(grid.rows, formatted.labels, strict=True)]
    label_columns = label_columns or [[]]
    label_columns[-1] += [column.label for column in grid.cols]  # the titles of the headings stand in this column
    widths: list[float] = [max(widest(texts) + 6, 10) for texts in label_columns]
    if advice:
        widths += [widest(advice[row] for row in rows if row >= 0) + 8 for rows in grid.sources.T]
    else:
        widths += [cell_width(styles, formatted)] * len(grid.col_keys)
    if formatted.winners:
        widths += [max(widest(name or "" for name in formatted.winners.names) + 5, 11), 11]
    return widths


def _shade(chance: float) -> str:
    """The colour that the scale gives this chance. A cell that holds advice is text, which the scale skips."""
    parts = (int(POSITIVE[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(255 + (part - 255) * round(chance, 2)):02X}" for part in parts)


def _add_headings(sheet: Any, styles: Styles, formatted: FormattedGrid, left: int) -> None:
    grid = formatted.grid
    right, stop = styles.of(**HEADING, align="right"), left + len(grid.col_keys)
    for row, column in enumerate(grid.cols, _NOTES):
        style = styles.label(column, align="right")
        for place in [*range(left - 1), *([stop, stop + 1] if formatted.winners else [])]:
            sheet.write_blank(row, place, None, styles.heading)
        put(sheet, row, left - 1, formatted.across_titles[row - _NOTES], right)
        for place, key in enumerate(grid.col_keys, left):
            put(sheet, row, place, _label(column, key[row - _NOTES]), style)
    row = _NOTES + len(grid.cols)
    for place, title in enumerate(formatted.down_titles):
        put(sheet, row, place, title, styles.heading)
    for place in range(left, stop):
        put(sheet, row, place, "" if grid.cols else grid.value.name, right)
    if formatted.winners:
        put(sheet, row, stop, BEST.name, styles.of(**HEADING, indent=1))
        put(sheet, row, stop + 1, formatted.lead.name, right)


def _label(column: Column, value: Any) -> Any:
    """A key stays a number, so that it sorts and filters. Only an empty one is written as text."""
    if isinstance(value, str) and column.may_hold_numbers:
        return number_if_plain(value)
    return column.show(value) if value is None else value


def cell_width(styles: Styles, formatted: FormattedGrid) -> float:
    grid = formatted.grid
    headings = [text for row in formatted.headings for text in row] or [grid.value.name]
    largest = np.abs(np.nan_to_num(grid.cells)).max()
    return max(styles.width(grid.value, largest), widest(headings) + 2, 6)


def _colour_scale(grid: Grid) -> dict[str, Any]:
    values = grid.cells[np.isfinite(grid.cells)]
    # Chances run up to 1. Other results run up to their 95% quantile, so that outliers do not wash out the rest.
    reach = 1.0 if grid.value.is_chance or not values.any() else float(np.quantile(np.abs(values[values != 0]), 0.95))
    points = {"min": (-reach, NEGATIVE), "mid": (0, NEUTRAL), "max": (reach, POSITIVE)}
    scale: dict[str, Any] = {"type": "3_color_scale"}
    for end, (value, colour) in points.items():
        scale |= {f"{end}_type": "num", f"{end}_value": value, f"{end}_color": colour}
    return scale
