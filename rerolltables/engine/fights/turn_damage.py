"""The damage that one fighter's turn deals to the other, under each set of rules."""

from functools import lru_cache
from math import floor
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div
from rerolltables.engine.totals.d20_attack import Strike, at_least_zero
from rerolltables.engine.totals.distribution import Distribution, mixture
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.totals.turn import TurnSolver
from rerolltables.notation.roll_size import natural_range
from rerolltables.notation.rolls import Roll

MOST_HIT_POINTS = 5000  # with the extra ones that `worth` tries; more damage than this counts as this much


class Swing(NamedTuple):
    """An attack in which no face is special."""

    attack: Roll | None  # None always hits
    rerolls: float
    defense: Roll
    defense_rerolls: float
    damage: Roll
    is_cogg: bool


Turn = tuple[tuple[Strike | Swing, int], ...]  # each kind of attack with the number made, in order


class Blows(NamedTuple):
    """The damage of a turn."""

    chances: Array  # of each amount, from 0
    least: float
    most: float
    mean: float


@lru_cache(maxsize=2**14)
def blows_of(turn: Turn) -> Blows:
    strikes = [(attack, count) for attack, count in turn if isinstance(attack, Strike)]
    total = TurnSolver().damage(strikes) if strikes else Distribution.certain(0, float)
    for attack, count in turn:
        if isinstance(attack, Swing):
            total += _one_swing(attack).summed(count)
    chances = np.bincount(np.minimum(total.totals, MOST_HIT_POINTS), total.weights)
    return Blows(chances, total.least, total.most, float(chances @ np.arange(len(chances))))


def _one_swing(swing: Swing) -> Distribution:
    damage = at_least_zero(total_of(swing.damage))
    if swing.attack is None:
        return damage
    low_face = 0 if swing.is_cogg else 1
    ours = _rerolled(swing.attack, swing.rerolls, low_face)
    margin = ours + -_rerolled(swing.defense, swing.defense_rerolls, low_face)
    if swing.is_cogg:
        return _by_margin(margin, damage, max(int(natural_range(swing.attack, low_face)[1]), 1))
    hits = margin.totals >= (1 if swing.defense.terms else 0)
    nothing = Distribution.certain(0, float)
    return mixture([(margin.weights[~hits].sum(), nothing), (margin.weights[hits].sum(), damage)])


@lru_cache(maxsize=2**10)
def _rerolled(roll: Roll, rerolls: float, low_face: int) -> Distribution:
    """A fraction of a reroll is the chance of one more."""
    total, whole = total_of(roll, low_face), floor(rerolls)
    if rerolls == whole:
        return total.rerolled(whole)
    return mixture([(whole + 1 - rerolls, total.rerolled(whole)), (rerolls - whole, total.rerolled(whole + 1))])


def _by_margin(margin: Distribution, damage: Distribution, die: int) -> Distribution:
    """The damage times the margin over the die, rounded up. It is never more than the damage."""
    points = np.clip(margin.totals, 0, die)
    parts = [Distribution.of(ceil_div(most * points, np.array(die)), margin.weights) for most in damage.totals.tolist()]
    return mixture(list(zip(damage.weights, parts, strict=True)))
