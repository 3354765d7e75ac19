"""From what a user asked for to a checked sweep. No row is computed here, but counting them may take some work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rerolltables.audience import worded
from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, option_name
from rerolltables.inputs.lists.joint_limits import check_joint_limits
from rerolltables.inputs.lists.read_lists import ListReader, cautions_of, recorded_options
from rerolltables.inputs.lists.users_list import MODIFIER, UsersList
from rerolltables.inputs.reading.read_any import file_of
from rerolltables.inputs.request import Request
from rerolltables.notation.command_line import command_line
from rerolltables.remarks import remark
from rerolltables.rows.factors import Factor, combinations, length_of
from rerolltables.rows.stream import Origin, Stream
from rerolltables.rows.sweep import Sweep
from rerolltables.rows.workers.machine import count_workers
from rerolltables.tables.declare.axes import Value, check_count
from rerolltables.tables.declare.columns import COST, PROBLEM
from rerolltables.tables.declare.dice_rules import describe_rules
from rerolltables.tables.declare.kind import AllValues, Kind

MAX_ROWS = 10**13


def plan(request: Request) -> Stream:
    """Read the user's lists, settle the values of every axis and check the limits."""
    kind = request.kind
    reader = ListReader(request)
    if request.lists:
        reader.read()
    else:
        check_joint_limits(kind, [], request.axes)
        for text in cautions_of(request, {}):
            remark(text)
    request, lists = reader.request, reader.lists
    options = {**request.options, **recorded_options(lists, request)}
    listed = reader.listed_values()
    grid = {name: values for name, values in request.axes.items() if name not in listed}
    set_to_all = request.set_to_all - listed.keys()
    # What `all` means depends on the other axes, so the first sweep has a placeholder for it.
    sweep = _sweep(kind, grid | {name: [0] for name in set_to_all}, reader, options)
    for name, everything in kind.all_values.items():
        dice = set(everything.depends_on) - {"modifier", "low_face"}
        if name in set_to_all:
            grid[name] = _all_values(sweep, everything, is_searched=name == request.searched)
        elif name in grid and name not in request.given and dice & (request.given | listed.keys()):
            _check_default_covers(kind, name, grid[name], _all_values(sweep, everything))
    if set_to_all:
        sweep = _sweep(kind, grid, reader, options)
    sweep = sweep.with_given(request.given | listed.keys())
    if sweep.rows > MAX_ROWS:
        raise InputError(f"these axes make {sweep.rows:,} rows, and the limit is {MAX_ROWS:,}. Use fewer values")

    origin = Origin(
        kind,
        sweep.spelled(grid) | {name: value for name, value in options.items() if name not in listed},
        describe_rules(
            {name: set(values) for name, values in (grid | listed).items()},
            options.get("percentiles"),
            "tabletop" in options,
        ),
        _command(request, set_to_all),
        tuple(filter(None, map(file_of, request.lists))),
        may_have_gaps=sweep.has_problem_column or reader.groups is not None,
        names=tuple(filter(None, map(reader.name_column, sorted(lists, key=_choices_first)))),
    )
    ours = [column.for_groups() for column in sweep.columns] if reader.groups else sweep.columns
    columns = [*ours, *(column for one in lists for column in one.columns)]
    if sweep.has_problem_column:
        columns.append(PROBLEM)
    return Stream(sweep, sweep.schema, tuple(columns), origin, (), count_workers(request.jobs), request.progress)


def _choices_first(one: UsersList) -> tuple[bool, int]:
    """The list to choose from is the attackers', or else the one that has the table's earliest axis."""
    return one.headers.side == "defender", one.first_axis


def _sweep(kind: Kind, grid: Mapping[str, list[Value]], reader: ListReader, options: Mapping[str, Any]) -> Sweep:
    """The lists vary slowest, in the order given, and then the other axes in the table's order."""
    vocabularies = {}

    def encoded(axes: Mapping[str, list[Value]]) -> dict[str, Array]:
        arrays = {}
        for name, values in axes.items():
            if vocabulary := kind.list_axes[name].vocabulary(values):
                vocabularies[name] = vocabulary
            arrays[name] = kind.list_axes[name].encode(values, vocabulary)
        return arrays

    factors: list[Factor] = []
    own_lists = []
    for number, one in enumerate(reader.lists):
        own = one.for_sweep(f"own_row_{number}" if number else "own_row")
        factor, costs = encoded(one.values), reader.costs.get(one)
        if reader.groups and reader.groups.source is one:
            own, factor, costs = reader.groups.for_sweep(own, factor, costs)
        if costs is not None:
            factor[COST] = costs if (costs % 1).any() else costs.astype(int)
        own_lists.append(own)
        factors.append(factor | {own.key: np.arange(length_of(factor))})
    if sum(MODIFIER in one.values for one in reader.lists) > 1:
        factors = [_adding_modifiers(factors)]
    factors += [encoded({name: values}) for name, values in grid.items()]
    return Sweep(kind, tuple(factors), vocabularies, options, tuple(own_lists))


def _adding_modifiers(lists: list[Factor]) -> Factor:
    """Join the lists into one factor that has every combination of their rows, with their modifiers added up."""
    modifiers = [
        {str(number): arrays.get(MODIFIER, np.zeros(length_of(arrays), int))} for number, arrays in enumerate(lists)
    ]
    return combinations(lists) | {MODIFIER: np.sum(list(combinations(modifiers).values()), axis=0)}


def _all_values(sweep: Sweep, everything: AllValues, is_searched: bool = False) -> list[Value]:
    rows = sweep.good_values(everything.depends_on)
    find = everything.values_to_search if is_searched and everything.values_to_search else everything.values
    values: list[Value] = find(rows).tolist() if len(rows) else []
    check_count(len(values))
    return values or [0]


def _check_default_covers(kind: Kind, name: str, default: list[Value], everything: list[Value]) -> None:
    """Remark on a default that misses some values that the user's dice can reach."""
    # The lowest value always succeeds, so leaving it out loses nothing.
    if set(everything[1:]) - set(default):
        spell, option = kind.axes[name].spell, option_name(name)
        how = worded(f"add {option} all", for_form=f"type all under {option}")
        remark(f"By default {name} is {spell(default)}, and these dice have {spell(everything)}. For every one, {how}.")


def _command(request: Request, set_to_all: frozenset[str]) -> str:
    """The command line that makes the same table."""
    words = ["rerolltables", request.kind.name]
    for name, values in request.axes.items():
        if name in request.given | set_to_all:
            words += [option_name(name), "all" if name in set_to_all else request.kind.axes[name].spell(values)]
    for name, value in request.options.items():
        if name in request.given and value is not False:
            words += [option_name(name)] if value is True else [option_name(name), value]
    for source in request.lists:
        words += ["--rows-from", Path(str(source)).name if file_of(source) else "ROWS"]
    for name, header in request.use.items():
        words += ["--use", f"{name}={header}"]
    if request.encoding:
        words += ["--encoding", request.encoding]
    if request.keep_going:
        words.append("--keep-going")
    return command_line(words)
