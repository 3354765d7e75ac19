"""Choose the role of each column in a chart: the x axis, the series, or the panels."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from rerolltables.errors import InputError, Remedy
from rerolltables.outputs.grids.layouts import layout_of
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.keys import ListKeys
from rerolltables.rows.origin import Origin
from rerolltables.rows.workers.machine import FEWER_ROWS
from rerolltables.tables.declare.kind import Chart

MAX_PANELS, MAX_SERIES, MAX_BARS = 12, 12, 250


class Roles(NamedTuple):
    """The columns that a chart prefers for each role."""

    kind: str
    x: Sequence[str]
    series: Sequence[str]
    panels: Sequence[str]


def default_roles(indexed: IndexedTable, origin: Origin, lists: Sequence[ListKeys], default: Chart) -> Roles:
    """The table's own chart or, for a user's lists, a series for each choice: by level, by opponent or by an axis."""
    if not lists:
        return Roles(default.kind, [default.x], [default.series], default.panels)
    first, *others = lists
    is_crowded = indexed.count(first.names) > MAX_SERIES
    if first.steps:
        return Roles("heatmap" if is_crowded else "line", first.steps, first.names, default.panels)
    if others:
        is_crowded = is_crowded or indexed.count(first.keys + others[0].keys) > MAX_BARS
        return Roles("heatmap" if is_crowded else "bar", others[0].keys, first.names, ())
    layout = layout_of(indexed, origin)
    swept = indexed.undetermined(first.keys, layout.rows + layout.cols)
    if not swept:
        return Roles("bar", first.names, (), ())
    x = default.x if default.x in swept else max(swept, key=lambda name: indexed.count([name]))
    return Roles("line", [x], first.names, default.panels)


def with_companions(indexed: IndexedTable, roles: list[list[str]]) -> list[list[str]]:
    """Add to each role the axes that change along with it, so that a d340(5x) is never labelled as a plain d340.

    `roles` holds the columns of x, the series and the panels. Axes that a user's name implies are not added.
    """
    roles = [list(role) for role in roles]
    drawn = [name for role in roles for name in role]
    names = [name for name in drawn if indexed.columns[name].users_own]
    for axis in indexed.varying():
        if axis in drawn or (names and indexed.determines(names, axis)):
            continue
        side = axis.partition("_")[0]  # such as offense
        same_side = (role for role in roles if any(name.startswith(f"{side}_") for name in role))
        determining = (role for role in roles if role and indexed.determines(role, axis))
        role = next(chain(same_side, determining), roles[1])
        role.append(axis)
        role.sort(key=list(indexed.columns).index)
    return roles


def choose_roles(
    indexed: IndexedTable, named: dict[str, list[str]], default: Roles, results: int, in_lists: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """The x, series and panels: those named, then the defaults, then whatever else varies and fits.

    `in_lists` are the columns that tell apart the rows of a user's lists. Each gets a role, so that none is held.
    """
    unnamed = (name for name in (*in_lists, *indexed.varying()) if not any(name in some for some in named.values()))
    free = list(dict.fromkeys(unnamed))

    def take(preferred: Sequence[str], otherwise: Sequence[str]) -> list[str]:
        """Remove columns from `free`: the preferred ones, or else the first of the others, if there is any."""
        taken = [name for name in preferred if name in free] or list(otherwise[:1])
        free[:] = [name for name in free if name not in taken]
        return taken

    x = named["x"] or take(default.x, sorted(free, key=lambda name: indexed.count([name]), reverse=True))
    if not x:
        raise InputError("no other axis varies", remedies=[Remedy("To name the column that goes across", "x")])
    other_axes = [name for name in indexed.undetermined_axes(x + named["panels"]) if name in free]
    series = named["series"] or (take(default.series, other_axes) if results == 1 else [])
    panels = list(named["panels"])
    if panels and (count := indexed.count(panels)) > 3 * MAX_PANELS:
        raise InputError(f"panels: {count:,} are too many to read", remedies=[FEWER_ROWS])
    for name in (name for name in in_lists if name in free):
        if not indexed.determines(x + series + panels, name):
            panels.append(name)
    for name in [] if named["panels"] else sorted(free, key=lambda name: name not in default.panels):
        room = MAX_PANELS if name in default.panels else MAX_PANELS // 2
        fits = len(panels) < 2 and indexed.count([*panels, name]) <= room
        if fits and name in indexed.undetermined_axes(x + series + panels):
            panels.append(name)
    return x, series, panels
