"""The kernels of the table `battle`: how each battle ends, or how many units it leaves."""

from collections.abc import Mapping
from itertools import islice
from math import inf, isnan
from typing import Any

import numpy as np

from rerolltables.engine.arrays import Array, clamp_open_interval, clamp_outcomes, row_tail_sums
from rerolltables.engine.battles.armies import Army, Troops
from rerolltables.engine.battles.battles import Battles, Outcome, Side, outcome, survivors
from rerolltables.engine.battles.worth import extra_units
from rerolltables.notation.matchup_text import Side as WhoseSide
from rerolltables.tables.battles.battle_axes import OF_A_ROW, RISK
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.two_sides import FOE

_PREFIXES: dict[WhoseSide, str] = {"attacker": "", "defender": FOE}


def kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    battles = _battles(rows)
    found, worth = outcome(battles), np.full(len(rows), np.nan)
    rerolling = np.flatnonzero((rows["rerolls"] != 0) & ~battles.are_paired)
    if len(rerolling):
        worth[rerolling] = extra_units(battles.take(rerolling), Outcome(*(one[rerolling] for one in found)))
    return {**found._asdict(), "worth": worth}


def count_survivors(rows: Rows, options: Mapping[str, Any]) -> Array:
    """There is a row for each number up to the larger army's."""
    return np.asarray(np.maximum(rows.total("attacker", "units"), rows.total("defender", f"{FOE}units")) + 1)


def survivors_kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    samples, battle = rows.distinct(rows.arrays.keys() - {"position"})
    cells, results = (battle, rows["position"]), {"survivors": rows["position"]}
    for prefix, chances in zip(_PREFIXES.values(), survivors(_battles(rows.take(samples))), strict=True):
        is_possible = chances > 0
        ways_up, ways = row_tail_sums(is_possible), is_possible.sum(axis=1, keepdims=True)
        results[f"{prefix}probability"] = clamp_outcomes(chances.T, is_possible.T).T[cells]
        results[f"{prefix}at_least"] = clamp_open_interval(row_tail_sums(chances), ways_up > 0, ways_up == ways)[cells]
    return results


def _battles(rows: Rows) -> Battles:
    are_paired = rows.holds("rules", RISK)
    limit = np.nan_to_num(rows["rounds"].astype(float), nan=inf)
    ours, theirs = (_side(rows, side) for side in _PREFIXES)
    return Battles(ours, theirs, limit, are_paired, are_paired & rows.holds("ties", "foe"))


def _side(rows: Rows, side: WhoseSide) -> Side:
    of_a_row, of_the_army = ([_PREFIXES[side] + name for name in some] for some in (OF_A_ROW, ("max_dice", "rerolls")))
    # The units of a lone row are only the army's size.
    deciding = [*of_a_row, rows.grouped[side].key] if side in rows.grouped else of_a_row[1:]
    samples, which = rows.distinct([*deciding, *of_the_army])
    members, sizes = rows.take(samples).members(side)
    each = zip(*map(members.values, of_a_row), strict=True)
    troops = (Troops(units, roll, need.test, dice, hp) for units, roll, need, dice, hp in each)
    settings = zip(*map(rows.take(samples).values, of_the_army), strict=True)
    armies = [
        Army(tuple(islice(troops, size)), *(inf if isnan(number) else number for number in numbers))
        for size, numbers in zip(sizes.tolist(), settings, strict=True)
    ]
    return Side(armies, which, rows[of_a_row[0]])
