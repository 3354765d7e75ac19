"""What was assumed or left out. These notes travel with the result, so they name no option and guess at nothing."""

from collections.abc import Iterator
from math import isnan

from rerolltables.errors import listed, some_of
from rerolltables.inputs.lists.bad_rows import report
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.inputs.plan import reachable
from rerolltables.inputs.resolved import Resolved

_MAX_NAMED = 100


def notes_on(resolved: Resolved) -> Iterator[str]:
    yield from _assumed(resolved)
    yield from _not_covered(resolved)
    for one in resolved.lists:
        yield from _of_list(one)
        yield from resolved.kind.list_rules.notes(one.as_read())
    yield from _ignored_words(resolved)


def reviewed(resolved: Resolved) -> Iterator[str]:
    """The table's own notes on its values."""
    if resolved.kind.review:
        options = {name: [value] for name, value in resolved.options.items()}
        yield from resolved.kind.review(
            options | {name: resolved.good_values(name) for name in resolved.kind.list_axes}
        )


def columns_taken(resolved: Resolved) -> Iterator[str]:
    """For each list, a sentence on which column gave which axes."""
    for one in resolved.lists:
        taken = []
        for cells in one.axis_cells:
            header, joint = listed(cells.source.headers), "added to" if cells.source.is_added else "as"
            taken.append(header if cells.axes == [header] else f"{header} {joint} {listed(cells.axes)}")
        is_said = one.columns.side and (len(resolved.lists) > 1 or resolved.kind.twins)
        side = f", {resolved.kind.side_names[one.columns.side == 'defender']}" if is_said else ""
        if taken:
            yield f"{one.sheet.name}{side}: the axes are from {'; '.join(taken)}."


def _assumed(resolved: Resolved) -> Iterator[str]:
    """The example values, and any default that the user could not guess. A neutral value is no news."""
    plain, swept = [], []
    for name, axis in resolved.kind.list_axes.items():
        setting = resolved.settings[name]
        if not (setting.source == "example" or (setting.is_default and setting.reason)) or setting.follows:
            continue
        if len(setting.values) > 1 or setting.is_all:
            swept.append(axis.label.lower())
        else:
            reason = f" ({setting.reason})" if setting.reason else ""
            plain.append(f"{axis.label.lower()} {axis.in_words(setting.values[0])}{reason}")
    if plain:
        yield f"Assumed: {', '.join(plain)}."
    if swept and resolved.lists:
        yield f"Each row is tried with several example values of {listed(swept)}."


def _not_covered(resolved: Resolved) -> Iterator[str]:
    """A default that misses some values that the user's dice can reach."""
    for name, everything in resolved.kind.all_values.items():
        setting, axis = resolved.settings[name], resolved.kind.axes[name]
        dice = [resolved.settings[other] for other in everything.depends_on if other not in ("modifier", "low_face")]
        if setting.is_default and not setting.is_all and not all(one.is_default for one in dice):
            values = reachable(resolved, name)
            if set(values[1:]) - set(setting.values):  # the lowest always succeeds, so leaving it out loses nothing
                yield f"By default {name} is {axis.spell(setting.values)}; all would be {axis.spell(values)}."


def _of_list(one: UsersList) -> Iterator[str]:
    file, columns = one.sheet.name, one.columns
    yield from one.sheet.notes
    in_use = {*columns.used, one.cost_header, *one.group_headers}
    unused = [header for header, name in one.own_names.items() if header not in in_use and name not in one.name_columns]
    named = [f"{header} ({why})" if (why := columns.passed_over.get(header)) else header for header in unused]
    if named:
        yield f"{file}: not used for the odds: {some_of(named, _MAX_NAMED)}."
    for note in (*(source.note for source in columns.sources if source.note), *one.notes):
        yield f"{file}: {note[0].lower()}{note[1:]}"
    if rows := one.sheet.row_numbers[one.places[one.is_total]].tolist():
        fate = "left out" if one.groups else "kept without results"
        yield f"{file}: row {some_of(rows)} only adds up the others, so it is {fate}."
    if one.costs is not None and (rows := [one.row_number(row) for row in one.good_rows if _lacks_cost(one, row)]):
        yield f"{file}: {one.cost_header} is empty in row {some_of(rows)}, so that adds no cost."
    if len(one.group_headers) > 1:
        yield f"{file}: rows act together if they agree in {listed(one.group_headers)}."
    if rows := _repeated_rows(one):
        yield f"{file}: row {some_of(rows)} repeats an earlier row, so grids and charts show it once."
    fate = "The whole group is" if one.groups else "Such rows are"
    for line in report(fault for row in sorted(one.faults) for fault in one.faults[row]):
        yield f"{line}{'' if line.endswith('?') else '.'} {fate} kept without results."


def _lacks_cost(one: UsersList, row: int) -> bool:
    assert one.costs is not None
    return isnan(one.costs[row]) and (one.row_number(row), one.cost_header) not in one.sheet.merged


def _repeated_rows(one: UsersList) -> list[int]:
    """The numbers of the rows that neither a name nor an axis tells from an earlier row."""
    if one.groups:
        return []
    columns = [*(one.own_cells[name].to_pylist() for name in one.name_columns), *one.values.values()]
    keys, firsts = list(zip(*columns, strict=True)), dict[tuple[object, ...], int]()
    repeats = (row for row in one.good_rows if firsts.setdefault(keys[row], row) != row)
    return list(dict.fromkeys(map(one.row_number, repeats)))


def _ignored_words(resolved: Resolved) -> Iterator[str]:
    for name, axis in resolved.kind.axes.items():
        if axis.joins_columns and (words := axis.ignored_in(resolved.good_values(name))):
            yield f"Ignored in {axis.label.lower()}: {some_of(words, _MAX_NAMED)}."
    if words := sorted({word for one in resolved.lists for word in one.columns.ignored_words}):
        yield f"Left out on request: {listed(words)}."
