"""Write a recipe's entries, and keep from each what the index, the README and the handout need."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from rerolltables.commands.recipes.load_recipe import Entry, Recipe
from rerolltables.errors import blame
from rerolltables.outputs.charts.choosing import ChartPlan, choose
from rerolltables.outputs.charts.plot import data_url, save_chart
from rerolltables.outputs.grids.formatted_grid import FormattedGrid
from rerolltables.outputs.web.links import INDEX
from rerolltables.outputs.writing.markdown import escaped
from rerolltables.outputs.writing.pivot_output import Pivot
from rerolltables.outputs.writing.save import save
from rerolltables.rows.workers.helper_processes import count_helpers, helper_pool
from rerolltables.rows.workers.progress import progress_bar
from rerolltables.rows.workers.threads import in_order

_COMPUTE_ONCE_UP_TO = 2_000_000  # rows; a larger table is streamed again for each format
_DRAWING = Lock()  # matplotlib's settings are global


class BuiltEntry(NamedTuple):
    entry: Entry
    rows: int = 0
    chart: ChartPlan | None = None
    grid: FormattedGrid | None = None
    phone_image: str = ""  # the chart drawn for a narrow screen, as a data URL


def make_all(recipe: Recipe, folder: Path, other_files: Sequence[str], jobs: int, progress: bool) -> list[BuiltEntry]:
    """Write every entry, starting with the largest tables, in helper processes if that is worthwhile."""
    entries = recipe.entries
    order = sorted(range(len(entries)), key=lambda at: -entries[at].stream.source.rows * entries[at].is_table)
    # Workbooks and charts are made in pure Python, so they need processes. Other formats already use threads.
    is_slow = any(entry.chart_options or "xlsx" in entry.formats for entry in entries)
    jobs = 1 + count_helpers(len(entries), jobs) if is_slow else 1
    made = {}
    with (
        progress_bar(progress, recipe.name, len(entries), " entries") as done,
        helper_pool(partial(_make, entries, folder, other_files), len(entries), jobs) as run,
    ):
        for at, one in zip(order, in_order(run, order, jobs, ahead=len(order)), strict=True):
            made[at] = one._replace(entry=entries[at])
            done(1)
    return [made[at] for at in range(len(entries))]


def _make(entries: Sequence[Entry], folder: Path, other_files: Sequence[str], number: int) -> BuiltEntry:
    entry = entries[number]
    stream, paths = entry.stream, [folder / file for file in entry.files]
    with blame(entry.place):
        if entry.chart_options:
            plan = choose(stream, entry.chart_options)
            with _DRAWING:
                for path in paths:
                    save_chart(plan, path)
                phone_image = data_url(plan, "phone") if INDEX in other_files else ""
                return BuiltEntry(entry, chart=plan, phone_image=phone_image)
        if entry.grid:
            pivot = Pivot.of(stream, *entry.grid)
            for path in paths:
                wide, output = pivot.for_format("md", entry.output)
                save(wide, path, output)
                table = path.read_text(encoding="utf-8")
                path.write_text(f"**{escaped(entry.title)}**\n\n{table}", encoding="utf-8", newline="\n")
            return BuiltEntry(entry, grid=pivot.formatted)
        if len(paths) > 1 and stream.source.rows <= _COMPUTE_ONCE_UP_TO:
            stream = stream.with_rows(stream.in_memory("building"))
        output = entry.output._replace(beside=(*entry.files, *other_files))
        rows = [save(stream, path, output) for path in paths]
        return BuiltEntry(entry, rows[0])
