"""Write a workbook with the sheets Grid, Lookup, Pivot, Data and About."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.errors import InputError
from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.grids.grid import make_grid
from rerolltables.outputs.grids.layouts import natural_layout, with_every_axis
from rerolltables.outputs.writing.size_limits import check_sheet_rows, check_sheet_width
from rerolltables.outputs.writing.workbook.about_sheet import add_about
from rerolltables.outputs.writing.workbook.cell_styles import Styles
from rerolltables.outputs.writing.workbook.data_sheet import add_data
from rerolltables.outputs.writing.workbook.grid_sheet import add_grid
from rerolltables.outputs.writing.workbook.lookup_sheet import add_lookup
from rerolltables.outputs.writing.workbook.pivot_sheet import add_pivot
from rerolltables.outputs.writing.workbook.sheet_rows import add_rows
from rerolltables.outputs.writing.workbook.sheet_tools import open_workbook
from rerolltables.rows.arrow_cells import to_arrow
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.record import KEY, record_of
from rerolltables.rows.stream import Origin, Stream
from rerolltables.rows.workers.progress import progress_bar
from rerolltables.tables.declare.columns import BAND, Column

_BAND_WIDTH = 5
_BAND = Column(
    BAND,
    "Band of the chance",
    f"psuccess in whole percents, rounded down to a multiple of {_BAND_WIDTH}: 60 is from 60% to just under "
    f"{60 + _BAND_WIDTH}%. It is the filter above the pivot.",
    "whole",
)


def write(stream: Stream, path: Path, output: OutputOptions) -> int:
    table, columns, origin = stream.collect(check_sheet_rows), list(stream.columns), stream.origin
    indexed = IndexedTable(table, columns)
    grid = _grid(indexed, origin, output) if len(table) else None
    if any(column.name == "psuccess" and column.is_result for column in columns):
        table = table.append_column(BAND, _bands(table["psuccess"]))
        columns.append(_BAND)

    sheets = []
    with open_workbook(path, origin.title) as book:
        book.set_custom_property(KEY, _short_record(stream))
        styles = Styles(book, output)
        if grid:
            sheets.append(add_grid(book, styles, grid))
        add_lookup(book, styles, origin, indexed)
        if grid:
            add_pivot(book, styles, grid, table)
        sheets.append(add_data(book, styles, table, columns))
        add_about(book, styles, origin, columns, len(table))
    cell_count = sum(rows.height * rows.width for rows in sheets)
    with progress_bar(stream.progress, "workbook", cell_count, " cells") as report_cells:
        add_rows(path, sheets, stream.jobs, report_cells)
    return len(table)


def _grid(indexed: IndexedTable, origin: Origin, output: OutputOptions) -> FormattedGrid | None:
    """The grid in the layout that was asked for, or else in the natural one. None if the table allows no grid."""
    grid = None
    if layout := output.layout:
        grid = make_grid(indexed, layout)
    elif layout := natural_layout(indexed, origin):
        layout = with_every_axis(indexed, layout)
        with suppress(InputError):
            grid = make_grid(indexed, layout)
    if grid is None or layout is None:
        return None
    check_sheet_width(layout, [len(grid.col_keys)])
    compares_two_lists = len(origin.names) > 1 and origin.names[0] in layout.cols
    return FormattedGrid(grid, indexed, origin, best=output.best or compares_two_lists)


def _bands(cells: pa.ChunkedArray) -> pa.Array:
    """The band of each chance. Only a certain success is in band 100."""
    chances = np.asarray(cells)
    bands = np.floor(chances * (100 / _BAND_WIDTH) + 1e-9) * _BAND_WIDTH
    highest = np.where(chances < 1, 100 - _BAND_WIDTH, 100)
    return to_arrow(np.minimum(bands, highest), pa.int64())


def _short_record(stream: Stream) -> str:
    """The table's record, cut down to the 255 characters that a workbook property can hold."""
    record: dict[str, Any] = record_of(stream)
    options = {name: value[:20] for name, value in record["options"].items() if name in ("percentiles", "together")}
    short = {name: record[name] for name in ("format_version", "table", "has_problems")} | {"options": options}
    with_names = json.dumps(short | {"names": record["names"]})
    return with_names if len(with_names) <= 255 else json.dumps(short)
