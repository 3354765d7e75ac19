"""Exact percentiles of the lead in many contests at once: a good guess, Newton's method, and integers for ties."""

from functools import lru_cache

import numpy as np

from rerolltables.engine import exact
from rerolltables.engine.common import HIGH, LOW, TOO_CLOSE, TWENTIETHS, Array
from rerolltables.engine.contests import Contests, keeps, tails
from rerolltables.engine.quadrature import SCALE

_NEWTON_STEPS = 8  # after these, plain bisection
_ANCHOR_STEPS, _ANCHOR_FACES = 64, 1024
_ANCHORS_PAY_FROM = 512  # rows of each style, on average


def lead_percentiles(contests: Contests, needed: Array, hit: Array, mean: Array, inner: bool) -> tuple[Array, Array]:
    """The 5th and 95th percentile of the leads of `needed` or more, whose scaled chance is `hit` and mean `mean`."""
    results = []
    for share, guess in zip((LOW, HIGH), _guesses(contests, needed, mean), strict=True):
        crossing = _crossing(contests, needed, hit * (1 - share / TWENTIETHS), guess)
        lead = np.floor(crossing)
        tied = np.zeros(len(lead), bool)
        close = np.flatnonzero(lead == crossing)
        sign = _exact_signs(contests.take(close), needed[close], hit[close], lead[close], share)
        lead[close] -= sign <= 0
        tied[close] = sign == 0
        results.append(lead)
    low, high = results
    return low, np.maximum(high - ~tied, low) if inner else high


def _crossing(contests: Contests, needed: Array, goal: Array, guess: Array) -> Array:
    """The lead at which the tail, drawn in straight lines between whole leads, falls to `goal`.

    The answer is a whole number exactly when the tail there is too close to the goal to tell which is larger.
    """
    least, most = np.maximum(needed, 1 - contests.defense_faces), contests.offense_faces - 1
    lead = np.minimum(np.maximum(np.floor(guess), least), most)
    result = np.empty(len(lead))
    rows = np.arange(len(lead))
    step = 0
    while len(rows):
        at, above = tails(contests, lead)
        after, slack = above - goal, goal * TOO_CLOSE
        before = after + at
        with np.errstate(all="ignore"):
            found = lead + before / at
        for offset, gap in (0, before), (1, after):
            close = np.flatnonzero(np.abs(gap) <= slack)
            found[close] = lead[close] + offset
        result[rows] = found

        rest = np.flatnonzero((after > slack) | (before < -slack))
        contests = contests.take(rest)
        rows, lead, goal, at, above, least, most = (x.take(rest) for x in (rows, lead, goal, at, above, least, most))
        least, most = np.where(above > goal, lead + 1, least), np.where(above > goal, most, lead - 1)
        if (least > most).any():
            raise ArithmeticError("a percentile search lost its bracket")
        with np.errstate(all="ignore"):  # the logarithm of a tail is concave, which suits Newton's method
            newton = np.floor(lead + np.log((above + at) / goal) / np.log1p(at / above))
        step += 1
        usable = (newton >= least) & (newton <= most) & (step < _NEWTON_STEPS)
        lead = np.where(usable, newton, (least + most) // 2)
    return result


def _exact_signs(contests: Contests, needed: Array, hit: Array, lead: Array, share: int) -> Array:
    """Whether the tail from `lead` is above (1), at (0) or under (-1) the part of the hits that the share leaves."""
    signs = np.zeros(len(lead), int)
    # With few hitting outcomes, the least possible gap is wider than TOO_CLOSE: the tie is exact.
    bits = np.log2(hit) - np.log2(SCALE)
    for faces, rerolls in contests[0:2], contests[2:4]:
        bits += np.where(rerolls % 1 == 0, (np.abs(rerolls) + 1) * np.log2(faces), np.inf)
    for row in np.flatnonzero(bits > -np.log2(2 * TWENTIETHS * TOO_CLOSE)):
        offense = exact.ExactRoll(contests.offense_faces[row], contests.offense_rerolls[row].item())
        defense = exact.ExactRoll(contests.defense_faces[row], contests.defense_rerolls[row].item())
        gap = TWENTIETHS * exact.tail(offense, defense, int(lead[row]))
        gap -= (TWENTIETHS - share) * exact.tail(offense, defense, int(needed[row]))
        signs[row] = (gap > 0) - (gap < 0)
    return signs


def _guesses(contests: Contests, needed: Array, mean: Array) -> list[Array]:
    """Where to start both searches. Percentiles scale with the dice, so a few solved contests predict the others."""
    starts = np.flatnonzero(np.diff(contests.style, prepend=-1))
    if not 0 < len(starts) * _ANCHORS_PAY_FROM <= len(needed):
        return [mean, mean]
    faces = contests.offense_faces + contests.defense_faces
    place = contests.offense_faces / faces * _ANCHOR_STEPS
    anchor = place.astype(np.intp)
    place -= anchor
    anchor += np.repeat(np.arange(len(starts)) * (_ANCHOR_STEPS + 1), np.diff(starts, append=len(needed)))
    return [
        (size.take(anchor) + place * np.diff(size).take(anchor)) * faces + shift.take(anchor) * (needed - 0.5) + 0.5
        for size, shift in _anchors(tuple(contests.style[starts].tolist()))
    ]


@lru_cache(maxsize=8)
def _anchors(styles: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """By style and ratio of the dice: each percentile per face of both dice, and how it moves with the lead needed."""
    steps = np.linspace(0, _ANCHOR_FACES, _ANCHOR_STEPS + 1).clip(1, _ANCHOR_FACES - 1)
    style, faces, needed = (grid.ravel() for grid in np.meshgrid(styles, steps, [0.0, 1.0], indexing="ij"))
    keep = np.repeat([keeps(one) for one in styles], 2 * len(steps), axis=0)
    rerolls = keep - np.sign(keep)
    contests = Contests(np.maximum(faces, 2), rerolls[:, 0], _ANCHOR_FACES - faces, rerolls[:, 1], style)
    hit = np.add(*tails(contests, needed))
    anchors = []
    for share in LOW, HIGH:
        crossing = _crossing(contests, needed, hit * (1 - share / TWENTIETHS), faces * (0.2 + share / 50))
        from_zero, from_one = crossing.reshape(-1, 2).T
        anchors.append(((from_zero + from_one - 1) / 2 / _ANCHOR_FACES, from_one - from_zero))
    return anchors
