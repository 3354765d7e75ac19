"""What rerolls are worth in hit points."""

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, is_as_likely
from rerolltables.engine.fights.race import Fights, Outcome, Side, outcome
from rerolltables.engine.fights.turn_damage import MOST_HIT_POINTS, blows_of

_TRIES = 16  # in each pass; one wearing down serves them all
_SETTLED = 5e-5  # a chance under this is shown as <0.01%


def extra_hit_points(plain: Fights, goal: Outcome) -> Array:
    """The fewest with which each of these fights goes as well as its goal.

    It is NaN if none do, up to MOST_HIT_POINTS, and for a fight that is settled with the rerolls and without.
    """

    def is_enough(rows: Array, theirs: Side) -> Array:
        found = outcome(plain.take(rows)._replace(theirs=theirs), Outcome(*(one[rows] for one in goal)))
        return is_as_likely(found.psuccess, found.no_win, goal.psuccess[rows], goal.no_win[rows])

    hit_points, rows = plain.theirs.to_deal, np.arange(len(plain.limit))
    too_many = MOST_HIT_POINTS + 1 - hit_points
    too_few, enough, stride = np.full(len(rows), -1), too_many.copy(), np.maximum(hit_points // 14, 1)
    # If the fight is stopped, even a foe that deals no damage may not be enough.
    stopped = np.flatnonzero(np.isfinite(plain.limit))
    harmless = Side([blows_of(())], np.zeros_like(stopped), np.ones_like(stopped))
    rows = np.setdiff1d(rows, stopped[~is_enough(stopped, harmless)])
    won = np.flatnonzero(goal.no_win < _SETTLED)
    won = won[outcome(plain.take(won)).no_win < _SETTLED] if len(won) else won
    rows = np.setdiff1d(rows, np.union1d(won, np.flatnonzero(goal.psuccess < _SETTLED)))
    while len(rows):
        low, high = too_few[rows, None], enough[rows, None]
        extra = low + 1 + np.minimum(stride[rows, None], ceil_div(high - low - 1, _TRIES)) * np.arange(_TRIES)
        extra, tries = np.minimum(extra, high - 1), np.repeat(rows, _TRIES)
        theirs = plain.theirs.take(tries)._replace(to_deal=hit_points[tries] + extra.ravel())
        does = is_enough(tries, theirs).reshape(extra.shape)
        enough[rows] = np.where(does, extra, high).min(axis=1)
        too_few[rows] = np.where(extra < enough[rows, None], extra, low).max(axis=1)
        stride = np.minimum(stride * _TRIES, MOST_HIT_POINTS)
        rows = rows[enough[rows] - too_few[rows] > 1]
    return np.where(enough < too_many, enough, np.nan)
