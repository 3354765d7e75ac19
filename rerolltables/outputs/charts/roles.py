"""Choose the role of each column in a chart: the x axis, the series, or the panels."""

from collections.abc import Sequence
from itertools import chain

from rerolltables.errors import InputError
from rerolltables.outputs.grids.layouts import layout_by_names
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.tables.declare.kind import Chart, Layout

MAX_PANELS, MAX_SERIES, MAX_BARS = 12, 12, 250


def default_by_names(indexed: IndexedTable, names: list[str], default: Chart) -> Chart:
    """The default chart for a user's lists: a series for each choice, across the other list or across a swept axis."""
    if len(names) > 1:
        is_crowded = indexed.count(names[:1]) > MAX_SERIES or indexed.count(names[:2]) > MAX_BARS
        return Chart("heatmap" if is_crowded else "bar", names[1], names[0], y=default.y)
    axes = indexed.undetermined_axes(names)
    longest = sorted(axes, key=lambda name: indexed.count([name]), reverse=True)[:1]
    preferred = (default.x,) if default.x in axes else tuple(longest)
    layout = layout_by_names(indexed, names, Layout((), preferred))
    if not layout.cols:
        return Chart("bar", names[0], "", y=default.y)
    return Chart("line", layout.cols[0], names[0], default.panels, default.y)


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
    indexed: IndexedTable, named: dict[str, list[str]], default: Chart, results: int, names: list[str]
) -> tuple[str, list[str], list[str]]:
    """The x, series and panels: those named, then the table's defaults, then whatever else varies and fits."""
    free = [name for name in (*names, *indexed.varying()) if not any(name in some for some in named.values())]

    def take(preferred: str, otherwise: Sequence[str]) -> list[str]:
        """Remove one column from `free`: the preferred one, or else the first of the others, if there is any."""
        taken = [preferred] if preferred in free else list(otherwise[:1])
        free[:] = [name for name in free if name not in taken]
        return taken

    x = named["x"] or take(default.x, sorted(free, key=lambda name: indexed.count([name]), reverse=True))
    if not x:
        raise InputError("no other axis varies, so name the column to go across with --x")
    other_axes = [name for name in indexed.undetermined_axes(x + named["panels"]) if name in free]
    series = named["series"] or (take(default.series, other_axes) if results == 1 else [])
    panels = list(named["panels"])
    if panels and (count := indexed.count(panels)) > 3 * MAX_PANELS:
        raise InputError(f"panels: {count:,} are too many to read; keep fewer values with --where")
    for name in [] if panels else sorted(free, key=lambda name: name not in default.panels):
        room = MAX_PANELS if name in default.panels else MAX_PANELS // 2
        fits = len(panels) < 2 and indexed.count([*panels, name]) <= room
        if fits and name in indexed.undetermined_axes(x + series + panels):
            panels.append(name)
    return x[0], series, panels
