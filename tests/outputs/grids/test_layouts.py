"""Every output of every shipped recipe is laid out as shipped_layouts.txt says."""

from pathlib import Path

import pytest

from rerolltables.commands.recipes.load_recipe import load_recipe, shipped_names
from rerolltables.outputs.charts.choosing import ChartOptions, choose
from rerolltables.outputs.writing.page_opening import opening_of
from rerolltables.outputs.writing.pivot_output import Pivot
from rerolltables.outputs.writing.workbook.write_xlsx import contents_of

SNAPSHOT = Path(__file__).with_name("shipped_layouts.txt").read_text().splitlines()


def of_grid(grid):
    return " | ".join(" ".join(column.name for column in side) for side in (grid.rows, grid.cols, [grid.value]))


def of_chart(stream, options):
    chart = choose(stream, options)
    return f"{chart.kind}, {len(chart.panels)} panels, {of_grid(chart.panels[0].grids[0])}"


def layouts(entry):
    stream = entry.stream.with_rows(entry.stream.in_memory("a test"))
    if entry.chart_options:
        return {"chart": of_chart(stream, entry.chart_options)}
    if entry.grid:
        return {"pivot": of_grid(Pivot.of(stream, *entry.grid).formatted.grid)}
    contents = contents_of(stream, entry.output)
    page = opening_of(contents.indexed, stream.origin, entry.output)
    rows, cols, values = page.layout
    assert of_grid(Pivot.of(stream, None, None, entry.output.view.get("value")).formatted.grid) == of_grid(
        contents.grid.grid
    )
    return {
        "Grid": of_grid(contents.grid.grid),
        "Lookup": " ".join(stream.origin.keys.varying(contents.indexed)),
        "page": f"{' '.join(rows)} | {' '.join(cols)} | {values}; keys {' '.join(page.keys)}",
        "plot": of_chart(stream, ChartOptions()),
    }


@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_layouts(name):
    entries = load_recipe(name, {"jobs": 1}).entries
    found = {f"{name}/{entry.name} {output}": text for entry in entries for output, text in layouts(entry).items()}
    expected = dict(line.split(": ", 1) for line in SNAPSHOT if line.startswith(f"{name}/"))
    assert {key: found.get(key) for key in expected} == expected != {}
