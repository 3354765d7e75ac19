"""Choose a layout: which columns go down, which go across, which is in the cells, and which are held at one value.

Pivots, workbooks, pages and charts all start from these. Pages add to them in `page_opening`, and charts in `roles`.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from math import prod

from rerolltables.errors import InputError, blame
from rerolltables.outputs.grids.list_keys import LaidOutList, is_number, lists_of
from rerolltables.rows.indexed_table import IndexedTable, describe
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.columns import TOGETHER, Column, Names, check_distinct, find, split_names
from rerolltables.tables.declare.kind import Layout

SWEPT_GROWTH = 1.5  # an axis that multiplies a list's rows by this much was swept, and did not come from the list
_SCREEN_ROWS, _SCREEN_COLUMNS = 30, 16


def choose_layout(
    indexed: IndexedTable,
    origin: Origin,
    rows: Names = None,
    cols: Names = None,
    values: str | None = None,
    *,
    names_across: bool = False,
) -> Layout:
    """Use the columns that the user named, and fill in the rest from the default layout.

    The default is built on the names in the user's lists, if there are any. Otherwise the table declares it. With
    `names_across`, the names of a single list go across, so that they are the choices in each row.
    """
    with blame("pivot"):
        columns = list(indexed.columns.values())
        down = tuple(find_names(columns, rows))
        across = tuple(find_names(columns, cols))
        named_values = tuple(find_names(columns, values))
        check_distinct(down + across + named_values)

        default = origin.kind_or_similar.layout if origin.kind_or_similar else Layout((), ())
        lists = lists_of(indexed, origin)
        names = [name for one in lists for name in one.keys if name in origin.names]
        if lists and rows is None and cols is None:
            default = layout_by_lists(indexed, lists, default)
            if names_across and lists[0].names[0] in default.rows:
                default = default._replace(rows=default.cols, cols=default.rows)
        elif set(names) & set(down + across) or (names and (names_across or TOGETHER in origin.options)):
            # Names identify the rows. Those that the user did not place go on the side that they left empty.
            other_names = [name for name in names if name not in down + across]
            rest = (*other_names, *indexed.undetermined_axes([*down, *across, *other_names]))
            default = default._replace(rows=rest, cols=rest)

        free = [name for name in indexed.columns if name not in down + across + named_values]
        if rows is None and cols is None:
            default = _without_idle_axes(indexed, default)
        if rows is None:
            down = tuple(name for name in default.rows if name in free)
        if cols is None:
            across = tuple(name for name in default.cols if name in free)
        value = named_values or default_result([indexed.columns[name] for name in free], default.values)
        if len(value) != 1 or indexed.columns[value[0]].style == "text":
            raise InputError("name one column of numbers with --values")
        if not down + across:
            raise InputError("name the columns to lay out, with --rows and --cols")
        return Layout(down, across, value[0])


def _without_idle_axes(indexed: IndexedTable, layout: Layout) -> Layout:
    """Leave out an axis that another has replaced in every row, as a save DC does the armor."""

    def is_idle(name: str) -> bool:
        column = indexed.columns.get(name)
        is_replaceable = bool(column and column.axis and column.axis.replaced_by and len(indexed.table))
        return is_replaceable and all(map(indexed.columns[name].means_none, indexed.levels(name)[0]))

    rows, cols = (tuple(name for name in side if not is_idle(name)) for side in (layout.rows, layout.cols))
    if layout.cols and not cols:
        cols = tuple(indexed.undetermined_axes([name for name in rows if name in indexed.columns])[-1:])
    return Layout(rows, cols, layout.values)


def natural_layout(indexed: IndexedTable, origin: Origin) -> Layout | None:
    """The layout when the user names nothing, or None if the table lacks the columns for one."""
    with suppress(InputError):
        return choose_layout(indexed, origin)
    return None


def with_every_axis(indexed: IndexedTable, layout: Layout) -> Layout:
    """Add any other axis that varies to the rows, so that every row of the table gets a cell of its own."""
    rows = (*indexed.undetermined_axes(layout.rows + layout.cols), *layout.rows)
    cells = prod(map(indexed.count, (rows, layout.cols)))
    if cells > 20 * len(indexed.table) + 100_000:  # the grid would be huge and almost empty, so make it one column
        return Layout(rows + layout.cols, (), layout.values)
    return layout._replace(rows=rows)


def layout_by_lists(indexed: IndexedTable, lists: Sequence[LaidOutList], default: Layout) -> Layout:
    """Lay a table out by the rows of the user's lists, adding axes until no two rows share a cell.

    If there is a second list, or a step like Level, that goes down, and the first list's names are the choices across.
    Otherwise the list goes down, with a swept axis across.
    """
    first, *others = lists
    down = [*(name for one in others for name in one.keys), *first.steps]
    has_choices_across = bool(others) or any(is_number(indexed.columns[name]) for name in first.steps)
    down, across = (down, list(first.names)) if has_choices_across else (list(first.names), down)

    def growth(side: list[str], axis: str) -> float:
        return indexed.count([*side, axis]) / indexed.count(side)

    while missing_axes := indexed.undetermined_axes(down + across):
        axis = next((axis for axis in missing_axes if axis in default.cols), missing_axes[0])
        if has_choices_across:
            goes_across = growth(across, axis) < growth(down, axis) and not first.steps
        else:
            goes_across = (
                growth(down, axis) >= SWEPT_GROWTH and (axis in default.cols or not across) and not first.steps
            )
        (across if goes_across else down).append(axis)
    return Layout(tuple(down), tuple(across), default.values)


def find_names(columns: Sequence[Column], typed: Names) -> list[str]:
    """The exact names of the columns that a user typed."""
    return [find(columns, name).name for name in split_names(typed)]


def default_result(columns: Sequence[Column], preferred: str) -> tuple[str, ...]:
    """The preferred column if it is there, or else the first result. Empty if there is neither."""
    preferred = next((column.name for column in columns if column.preferred_to == preferred), preferred)
    if any(column.name == preferred for column in columns):
        return (preferred,)
    return tuple(column.name for column in columns if column.is_result)[:1]


def hold_other_axes(indexed: IndexedTable, shown: Sequence[str]) -> tuple[IndexedTable, list[str]]:
    """Hold each axis that is not shown at its usual value. Returns the rows left, and a phrase for each held axis."""
    phrases = []
    while other_axes := indexed.undetermined_axes(shown):
        column = indexed.columns[other_axes[0]]
        values, codes = indexed.levels(column.name)
        assert column.axis
        usual = column.axis.usual(values)
        phrases.append(describe(column, usual))
        indexed = indexed.where(codes == values.index(usual))
    return indexed, phrases


def screen_layout(
    indexed: IndexedTable, keys: Sequence[str], preferred: Layout, is_chosen: bool, in_lists: Collection[str] = ()
) -> Layout:
    """The grid that a page opens with. It has at most two keys on each side; the others are held at one value.

    The keys of the user's lists come first, and then the innermost of the preferred layout. Unless the user chose that
    layout, another key joins a side only if the side stays easy to read, is empty, or would complete the grid.
    """
    down: list[str] = []
    across: list[str] = []

    def add(name: str, side: list[str], longest: int) -> None:
        is_free = name in keys and name not in down + across
        is_wanted = not side or is_chosen or name in in_lists
        if is_free and len(side) < 2 and (is_wanted or indexed.count([name, *side]) <= longest):
            side.insert(0, name)

    for names, side, longest in (preferred.rows, down, _SCREEN_ROWS), (preferred.cols, across, _SCREEN_COLUMNS):
        for name in sorted(names, key=lambda name: (name not in in_lists, -names.index(name))):
            add(name, side, longest)
        side.sort(key=names.index)
    if not is_chosen:
        for name in keys:
            if not across:
                add(name, across, _SCREEN_COLUMNS)
            if not down or len(down + across) == len(keys) - 1:
                add(name, down, _SCREEN_ROWS)
    return Layout(tuple(down), tuple(across), preferred.values)
