"""One page of a recipe's grids and charts, made for printing on A4 or Letter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rerolltables.commands.publish.entries import BuiltEntry
from rerolltables.outputs.charts.plot import data_url
from rerolltables.outputs.grids.formatted_grid import FormattedGrid, PrintedPart, sentences
from rerolltables.outputs.web.render_html import render_html

_LINES_KEPT_TOGETHER = 30


class _Section(NamedTuple):
    title: str
    grid: FormattedGrid
    parts: list[PrintedPart]
    notes: str

    @property
    def is_long(self) -> bool:
        """Whether it may be too tall for one page. Keeping such a section whole would leave an empty page before it."""
        return sum(len(part.cells) + 3 for part in self.parts) > _LINES_KEPT_TOGETHER


def handout_page(title: str, built: Sequence[BuiltEntry], has_index: bool) -> str:
    sections = []
    for one in built:
        grid, output = one.grid, one.entry.output
        if grid and "html" in one.entry.formats:
            grid = replace(grid, places=output.places(1 if grid.grid.value.style == "percent" else 2))
            parts = grid.printed_parts(output.decimal_comma)
            notes = sentences(
                grid.cells_note(with_name=False),
                grid.legend,
                grid.notable_constants_note,
                *(grid.origin.notes if grid.origin.read_from else ()),  # a recipe's own rows need no explaining
                grid.origin.dice_rules.for_readers,
            )
            sections.append(_Section(one.entry.title, grid, parts, notes))
    charts = [(one.chart, data_url(one.chart, "handout")) for one in built if one.chart]
    return render_html("handout.html", title=title, links_to_index=has_index, sections=sections, charts=charts)
