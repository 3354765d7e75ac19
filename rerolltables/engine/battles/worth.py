"""What rerolls are worth in units."""

import numpy as np

from rerolltables.engine.arrays import Array, is_as_likely
from rerolltables.engine.battles.battles import Battles, Outcome, Side, win_chances
from rerolltables.engine.battles.limits import MOST_DICE, MOST_HITS, MOST_HITS_TIMES_DICE, most_rounds

_ROOM = 2  # with the extra units, an army may be so many times as large as one that is given


def extra_units(battles: Battles, goal: Outcome) -> Array:
    """The fewest more in our first row with which each battle goes as well with no rerolls. NaN if none do.

    The number tried doubles until it is enough, and is then found by bisection.
    """
    ours = battles.ours._replace(armies=[army._replace(rerolls=0) for army in battles.ours.armies])
    too_many = _most_extra(ours, battles.limit) + 1
    too_few, enough = np.full(len(too_many), -1), too_many.copy()
    while len(rows := np.flatnonzero(enough - too_few > 1)):
        low, high = too_few[rows], enough[rows]
        extra = np.where(high < too_many[rows], (low + high) // 2, np.minimum(2 * low + 3, high - 1))
        some = ours.take(rows)
        wins, no_win = win_chances(battles.take(rows)._replace(ours=some._replace(first=some.first + extra)))
        does = is_as_likely(wins, no_win, goal.psuccess[rows], goal.no_win[rows])
        too_few[rows], enough[rows] = np.where(does, low, extra), np.where(does, extra, high)
    return np.where(enough < too_many, enough, np.nan)


def _most_extra(ours: Side, limit: Array) -> Array:
    extra = np.zeros(len(limit), int)
    for power in reversed(range((_ROOM * MOST_HITS).bit_length())):
        larger = ours._replace(first=ours.first + extra + 2**power)
        hits, dice = larger.hits() / _ROOM, larger.dice() / _ROOM
        fits = (hits <= MOST_HITS) & (dice <= MOST_DICE) & (hits * dice <= MOST_HITS_TIMES_DICE)
        extra += 2**power * (fits & (np.isinf(limit) | (limit <= most_rounds(hits, dice))))
    return extra
