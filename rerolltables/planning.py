"""From what a user asked for to a checked sweep. Nothing is computed here."""

import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np

from rerolltables.axes import Value, spell
from rerolltables.columns import Column
from rerolltables.errors import InputError
from rerolltables.kind import Kind
from rerolltables.machine import count_workers
from rerolltables.rules import describe_rules
from rerolltables.settings import settle
from rerolltables.stream import Origin, Stream
from rerolltables.sweep import OWN_ROW, Sweep

MOST_ROWS = 10**13


def plan(kind: Kind, arguments: Mapping[str, Any]) -> Stream:
    """The table for these axes and options, which may include `rows_from`, `jobs` and `progress`."""
    given = {name: value for name, value in arguments.items() if value is not None}
    rows_from, jobs, progress = given.pop("rows_from", None), given.pop("jobs", None), given.pop("progress", False)
    axes, options = settle(kind, given)

    own_axes: dict[str, list[Value]] = {}
    own_table, own_columns, file = None, tuple[Column, ...](), None
    if rows_from is not None:
        from rerolltables.formats.sheets import file_of
        from rerolltables.own_rows import read_own_rows

        file = file_of(rows_from)
        own_axes, own_table, own_columns = read_own_rows(rows_from, kind, axes, set(given))
    grid = {name: values for name, values in axes.items() if name not in own_axes}
    factors = [{name: kind.axes[name].array(values)} for name, values in grid.items()]
    if own_axes:
        own = {name: kind.axes[name].array(values) for name, values in own_axes.items()}
        factors.insert(0, own | {OWN_ROW: np.arange(len(next(iter(own.values()))))})
    sweep = Sweep(kind, tuple(factors), options, own_table)
    _check(sweep)

    rules = describe_rules(
        {name: set(values) for name, values in (axes | own_axes).items()}, options.get("percentiles")
    )
    command = _command(kind, axes | options, given, "" if rows_from is None else file.name if file else "ROWS")
    origin = Origin(kind, {name: spell(values) for name, values in grid.items()} | options, rules, command, file)
    return Stream(sweep, sweep.schema, sweep.columns + own_columns, origin, (), count_workers(jobs), bool(progress))


def _check(sweep: Sweep) -> None:
    if sweep.rows > MOST_ROWS:
        raise InputError(f"these axes make {sweep.rows:,} rows, and the limit is {MOST_ROWS:,}. Use fewer values")
    if limit := sweep.kind.joint_limit:
        combinations = sweep.over(limit.axes)
        for values in sorted(set(zip(*(combinations[name].tolist() for name in limit.axes), strict=True))):
            limit.check(*values)


def _command(kind: Kind, settled: Mapping[str, Any], given: Mapping[str, Any], rows_from: str) -> str:
    """The command line that makes the same table."""
    words = ["rerolltables", kind.name]
    for name, value in settled.items():
        if name in given and value is not False:
            words.append("--" + name.replace("_", "-"))
            words += [] if value is True else [spell(value) if isinstance(value, list) else value]
    return shlex.join(words + ["--rows-from", rows_from] * bool(rows_from))
