"""Decide what a chart shows. An axis that is not drawn is held at one value, which the chart states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import ceil_div
from rerolltables.errors import InputError, blame, listed, unknown
from rerolltables.outputs.charts.roles import (
    MAX_BARS,
    MAX_PANELS,
    MAX_SERIES,
    choose_roles,
    default_roles,
    with_companions,
)
from rerolltables.outputs.grids.formatted_grid import notable_constants, sentences
from rerolltables.outputs.grids.grid import Grid, make_grid
from rerolltables.outputs.grids.layouts import default_result, find_names, hold_other_axes
from rerolltables.outputs.grids.row_choice import legend_of
from rerolltables.rows.conditions import parse_conditions
from rerolltables.rows.indexed_table import IndexedTable, describe
from rerolltables.rows.keys import ListKeys
from rerolltables.rows.sorting import remark_if_unfair
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.columns import PROBLEM, Column, Names, check_distinct, texts_of
from rerolltables.tables.declare.kind import Chart, ChartKind, Layout

_MAX_LISTED = 40
_MAX_IN_A_LABEL = 4  # axes


Shape = Literal["file", "phone", "handout"]


class ChartOptions(NamedTuple):
    """What the user asked for; the table's default chart fills in the rest."""

    kind: str | None = None
    x: str | None = None
    y: Names = None
    series: Names = None
    panels: Names = None
    highlight: Names = None
    title: str | None = None


class Panel(NamedTuple):
    title: str
    grids: list[Grid]  # one for each result drawn: a row for each series, a column for each x
    faded: set[tuple[Any, ...]]  # the series that are not highlighted


@dataclass(frozen=True)
class ChartPlan:
    kind: str  # a ChartKind, or "list": a bar for each of a few unrelated rows
    title: str
    caption: str
    panels: list[Panel]
    across: int  # panels in a row


def check_chart_options(stream: Stream, chart_options: ChartOptions) -> dict[str, list[str]]:
    """Check the options, and return the columns named for each role: x, y, series and panels."""
    if chart_options.kind not in (None, *get_args(ChartKind)):
        raise unknown("kind", chart_options.kind, get_args(ChartKind))
    named = {}
    for role in "x", "y", "series", "panels":
        with blame(role):
            named[role] = find_names(stream.columns, getattr(chart_options, role))
    check_distinct([name for names in named.values() for name in names])
    if len(named["x"]) > 1:
        raise InputError("x takes one column")
    with blame("highlight"):
        parse_conditions(chart_options.highlight, stream.columns)
    return named


def choose(stream: Stream, chart_options: ChartOptions) -> ChartPlan:
    named = check_chart_options(stream, chart_options)
    whole = IndexedTable(stream.in_memory("drawing"), stream.columns)
    indexed = _with_results(whole)
    if not len(indexed.table):
        raise InputError("there are no rows to draw")
    default = stream.origin.kind_or_similar.chart if stream.origin.kind_or_similar else Chart("line", "", "")
    lists = stream.origin.keys.varying_lists(whole)
    if len(lists) > 1 and stream.origin.kind_or_similar:
        # With two lists, draw the pivot's default result. The chart's own, such as `gain`, is 0 with no buff.
        default = default._replace(y=stream.origin.kind_or_similar.layout.values)

    # An axis given as y is not a result to draw: it goes up the side of a heat map.
    kind = chart_options.kind
    side_axes = [name for name in named["y"] if indexed.columns[name].axis and kind in (None, "heatmap")]
    if side_axes:
        kind = "heatmap"
        named["series"] += side_axes
    ys = [name for name in named["y"] if name not in side_axes]
    ys = ys or list(default_result([column for column in stream.columns if column.is_result], default.y))
    if not ys or any(indexed.columns[name].style == "text" for name in ys):
        raise InputError("y: name a column of numbers to draw")
    remark_if_unfair(indexed.table, indexed.columns[ys[0]])

    user_chose_roles = bool(named["x"] or named["series"])
    if not user_chose_roles and len(ys) == 1 and _is_short_list(stream, indexed, lists):
        plan = _list_plan(stream, indexed, ys[0], chart_options)
        return replace(plan, caption=sentences(*_left_out(whole, indexed, lists), plan.caption))

    roles, in_lists = (
        default_roles(indexed, stream.origin, lists, default),
        [name for one in lists for name in one.keys],
    )
    xs, series, panels = choose_roles(indexed, named, roles, len(ys), in_lists)
    if not kind:
        kind = roles.kind
        if len(ys) > 1 or (kind == "heatmap" and (user_chose_roles or not series)):
            kind = "line"
        if len(ys) == 1 and kind == "line" and indexed.columns[xs[0]].style == "text":
            kind = "bar"
    if len(ys) > 1 and kind != "line":
        raise InputError("y: only a line chart can show several columns")

    constants = notable_constants(indexed, stream.origin, [*xs, *series, *panels])
    indexed, held = hold_other_axes(indexed, [*xs, *series, *panels])
    xs, series, panels = with_companions(indexed, [xs, series, panels])
    notes = [f"Held fixed: {', '.join(held)}." if held else "", constants]
    if kind != "heatmap":
        indexed = _thin_out(indexed, series, MAX_SERIES, notes)
    if kind == "bar":
        indexed = _thin_out(indexed, xs, MAX_BARS, notes)
    if not named["panels"]:
        indexed = _thin_out(indexed, panels, MAX_PANELS, notes)
    notes += _left_out(whole, indexed, lists)

    layouts = [Layout(tuple(series), tuple(xs), y) for y in ys]
    legend = legend_of(indexed.columns[name] for name in (*xs, *series, *panels))
    return ChartPlan(
        kind=kind,
        title=chart_options.title or f"{_labels(indexed, ys).capitalize()} by {_labels(indexed, [*xs, *series])}",
        caption=sentences(*notes, legend, stream.origin.dice_rules.for_readers),
        panels=_panels(indexed, panels, layouts, chart_options.highlight),
        across=_panels_across(indexed, panels),
    )


def _left_out(whole: IndexedTable, drawn: IndexedTable, lists: Sequence[ListKeys]) -> list[str]:
    """For each list with rows that are not drawn, a sentence that counts them."""
    counts = [(one.title or "your list", whole.count(one.keys), drawn.count(one.keys)) for one in lists]
    return [
        f"Left out: {rows - kept:,} of the {rows:,} rows of {title}." for title, rows, kept in counts if kept < rows
    ]


def _panels_across(indexed: IndexedTable, names: list[str]) -> int:
    """How many panels go in a row. If they vary by two axes, one for each value of the second, up to 6."""
    count = indexed.count(names)
    if len(names) > 1 and indexed.count(names[-1:]) <= 6:
        return indexed.count(names[-1:])
    return count if count <= 3 else {4: 2, 5: 3, 6: 3, 9: 3}.get(count, 4)


def _with_results(indexed: IndexedTable) -> IndexedTable:
    """Drop the rows of a user's list that could not be computed."""
    results = [name for name, column in indexed.columns.items() if column.is_result and column.style != "text"]
    if PROBLEM not in indexed.columns.values() or not results:
        return indexed
    return indexed.where(np.any([np.asarray(indexed.table[name].is_valid()) for name in results], axis=0))


def _is_short_list(stream: Stream, indexed: IndexedTable, lists: Sequence[ListKeys]) -> bool:
    """Whether to draw one bar for each row: the rows are few, and are either named or not a sweep of their axes."""
    if lists:
        is_plain = len(lists) == 1 and not lists[0].steps
        return is_plain and len(indexed.table) <= min(_MAX_LISTED, indexed.count(lists[0].keys))
    rows, rows_per_combination = len(indexed.table), stream.origin.kind and stream.origin.kind.rows_per_combination
    combinations = prod(len(indexed.levels(name)[0]) for name in indexed.varying())
    return rows <= _MAX_LISTED and (combinations == 1 or (combinations >= 2 * rows and not rows_per_combination))


def _list_plan(stream: Stream, indexed: IndexedTable, y: str, chart_options: ChartOptions) -> ChartPlan:
    """A bar for each row, labelled with its name and its axes."""
    names = list(stream.names)
    varying = indexed.varying()
    if names and len(varying) > _MAX_IN_A_LABEL:
        names += indexed.undetermined_axes(names)
    else:
        # If a side's die or its rerolls vary, label both, as in d340(5x).
        sides = {name.rpartition("_")[0] for name in varying if name.endswith(("_die", "_rerolls"))}
        wanted = {*varying, *(f"{side}_{part}" for side in sides for part in ("die", "rerolls"))}
        names += [name for name in indexed.columns if name in wanted]
    row_numbers = np.arange(len(indexed.table))
    grid = Grid(
        rows=tuple(indexed.columns[name] for name in names),
        cols=(),
        value=indexed.columns[y],
        row_keys=indexed.labels(names, row_numbers),
        col_keys=[()],
        cells=np.asarray(indexed.table[y].cast(pa.float64()))[:, None],
        sources=row_numbers[:, None],
    )
    caption = sentences(notable_constants(indexed, stream.origin), stream.origin.dice_rules.for_readers)
    return ChartPlan("list", chart_options.title or grid.value.label, caption, [Panel("", [grid], set())], 1)


def _thin_out(indexed: IndexedTable, names: Sequence[str], most: int, notes: list[str]) -> IndexedTable:
    """Keep at most `most` evenly spaced combinations of these columns, with the last. If any go, add a note."""
    firsts, place = indexed.keys(names)
    count = len(firsts)
    if count <= most:
        return indexed
    kept = indexed.where((count - 1 - place) % ceil_div(count, most) == 0)
    notes.append(f"Showing {kept.count(names)} of the {count:,} values of {_labels(indexed, names)}.")
    return kept


def _panels(indexed: IndexedTable, names: list[str], layouts: list[Layout], highlight: Names) -> list[Panel]:
    firsts, place = indexed.keys(names)
    panels = []
    for number, key in enumerate(indexed.labels(names, firsts)):
        part = indexed.where(place == number)
        grids = [make_grid(part, layout) for layout in layouts]
        faded = set(grids[0].row_keys) if highlight else set()
        for text in texts_of(highlight):
            conditions = parse_conditions(text, list(part.columns.values()))
            matches = np.all([np.asarray(c.matches(part.table)) for c in conditions], axis=0)
            faded -= set(part.labels(layouts[0].rows, np.flatnonzero(matches)))
        title = ", ".join(_panel_name(indexed.columns[name], value) for name, value in zip(names, key, strict=True))
        panels.append(Panel(title, grids, faded))
    return panels


def _panel_name(column: Column, value: Any) -> str:
    return column.show(value) if column.name in ("die", "strategy") else describe(column, value)


def _labels(indexed: IndexedTable, names: Sequence[str]) -> str:
    return listed(indexed.columns[name].label.lower() for name in names)
