"""Make the pivot that a user asked for, and prepare it for the format that it will be written in."""

from dataclasses import replace
from typing import NamedTuple

from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.grids.grid import make_grid
from rerolltables.outputs.grids.layouts import layout_of
from rerolltables.outputs.grids.wide_table import wide_stream
from rerolltables.outputs.writing.readable_rows import places_of
from rerolltables.rows.files.cell_text import DECIMALS
from rerolltables.rows.files.output_options import SCREEN, OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.sorting import remark_if_unfair
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.columns import Names
from rerolltables.tables.declare.kind import Best, Layout


class Pivot(NamedTuple):
    stream: Stream
    layout: Layout
    formatted: FormattedGrid

    @classmethod
    def of(cls, stream: Stream, rows: Names, cols: Names, values: str | None, best: Best = False) -> "Pivot":
        indexed = IndexedTable(stream.in_memory("pivoting"), stream.columns)
        layout = layout_of(indexed, stream.origin, rows, cols, values, names_across=bool(best))
        grid = make_grid(indexed, layout)
        remark_if_unfair(indexed.table, grid.value)
        return cls(stream.with_rows(indexed.table), layout, FormattedGrid(grid, indexed, stream.origin, best))

    def for_format(self, format_name: str, output: OutputOptions) -> tuple[Stream, OutputOptions]:
        """A workbook or a page gets all the rows and the layout. Other formats get only the grid, as a wide table."""
        if format_name in ("xlsx", "html"):
            return self.stream, output._replace(layout=self.layout, best=self.formatted.best)
        value, for_people = self.formatted.grid.value, format_name in (SCREEN, "md", "txt")
        places = (
            None if format_name == "parquet" else places_of(value, output) if for_people else output.places(DECIMALS)
        )
        if places and not for_people and value.style == "percent":  # a CSV has shares, and not percentages
            places = max(places - 2, 0)
        return wide_stream(replace(self.formatted, places=places), for_people=for_people), output
