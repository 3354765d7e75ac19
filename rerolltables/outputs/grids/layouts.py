"""The layout of a table: which of its keys go down, which go across, and which result is in the cells.

The pivot, the Grid, Lookup, pages and charts all take theirs from `layout_of`. A page shows a part of it at a time.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from math import prod

from rerolltables.errors import InputError, Remedy, blame
from rerolltables.rows.indexed_table import IndexedTable, describe
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.columns import TOGETHER, Column, Names, check_distinct, find, split_names
from rerolltables.tables.declare.kind import Layout

_SCREEN_ROWS, _SCREEN_COLUMNS = 30, 16


def layout_of(
    indexed: IndexedTable,
    origin: Origin,
    rows: Names = None,
    cols: Names = None,
    values: str | None = None,
    *,
    names_across: bool = False,
) -> Layout:
    """Use the columns that the user named, and fill in the rest. If they named none, every row gets a cell of its own.

    With `names_across`, the names of a single list go across, so that they are the choices in each row.
    """
    with blame("pivot"):
        columns = list(indexed.columns.values())
        down, across, named_values = (tuple(find_names(columns, names)) for names in (rows, cols, values))
        check_distinct(down + across + named_values)
        default = origin.kind_or_similar.layout if origin.kind_or_similar else Layout((), ())
        names = [name for name in origin.keys.of_lists if indexed.columns[name].users_own]
        if rows is None and cols is None:
            default = _whole_layout(indexed, origin, default, names_across)
        elif set(names) & set(down + across) or (names and (names_across or TOGETHER in origin.options)):
            # Names identify the rows. Those that the user did not place go on the side that they left empty.
            others = [name for name in names if name not in down + across]
            rest = (*others, *indexed.undetermined([*down, *across, *others], origin.keys.varying(indexed)))
            default = default._replace(rows=rest, cols=rest)

        free = [name for name in indexed.columns if name not in down + across + named_values]
        if rows is None:
            down = tuple(name for name in default.rows if name in free)
        if cols is None:
            across = tuple(name for name in default.cols if name in free)
        value = named_values or default_result([indexed.columns[name] for name in free], default.values)
        if len(value) != 1 or indexed.columns[value[0]].style == "text":
            raise InputError("the cells need one column of numbers", remedies=[Remedy("To name it", "values")])
        if not down + across:
            remedies = [Remedy("For those that go down", "rows"), Remedy("For those that go across", "cols")]
            raise InputError("name the columns to lay out", remedies=remedies)
        return Layout(down, across, value[0])


def natural_layout(indexed: IndexedTable, origin: Origin) -> Layout | None:
    """The layout when the user names nothing, or None if the table lacks the columns for one."""
    with suppress(InputError):
        return layout_of(indexed, origin)
    return None


def _whole_layout(indexed: IndexedTable, origin: Origin, declared: Layout, names_across: bool) -> Layout:
    if origin.keys.lists:
        down, across = _by_lists(indexed, origin, declared)
        if names_across and origin.keys.lists[0].names[0] in down:
            down, across = across, down
    else:
        down, across = _as_declared(indexed, origin.keys.varying(indexed), declared)
    if prod(map(indexed.count, (down, across))) > 20 * len(indexed.table) + 100_000:
        down, across = down + across, []  # the grid would be huge and almost empty, so it is one column
    return Layout(tuple(down), tuple(across), declared.values)


def _as_declared(indexed: IndexedTable, keys: Sequence[str], declared: Layout) -> tuple[list[str], list[str]]:
    """The table's own layout, without the axes that play no part, and with any other keys outermost."""
    down, across = (
        [name for name in side if name in indexed.columns and not _is_empty(indexed, name)] for side in declared[:2]
    )
    if declared.cols and not across:
        across = indexed.undetermined(down, keys)[-1:]
    return indexed.undetermined(down + across, keys) + down, across


def _is_empty(indexed: IndexedTable, name: str) -> bool:
    return bool(len(indexed.table)) and all(map(indexed.columns[name].means_none, indexed.levels(name)[0]))


def _by_lists(indexed: IndexedTable, origin: Origin, declared: Layout) -> tuple[list[str], list[str]]:
    """A second list, or a step like Level, goes down, and the first list's names are then the choices across.

    Otherwise the list goes down, with a swept axis across.
    """
    first, *others = origin.keys.lists
    down = [*(name for one in others for name in one.keys), *first.steps]
    has_choices_across = bool(others) or any(indexed.columns[name].holds_numbers for name in first.steps)
    down, across = (down, list(first.names)) if has_choices_across else (list(first.names), down)
    while swept := indexed.undetermined(down + across, origin.keys.varying(indexed)):
        axis = next((axis for axis in swept if axis in declared.cols), swept[0])
        goes_across = not (others or first.steps) and (axis in declared.cols or not across)
        (across if goes_across else down).append(axis)
    return down, across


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
