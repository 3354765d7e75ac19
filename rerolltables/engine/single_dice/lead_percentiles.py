"""Percentiles of the lead (the offense's face minus the defense's), for many opposed rolls at once.

They are defined as in `engine.percentiles`. Here the dice are too large to list every tail, and each tail is expensive.
So the search starts from a good guess, improves it by Newton's method, and settles near-ties in integers.
"""

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.percentiles import HIGH, LOW, TOO_CLOSE, TWENTIETHS
from rerolltables.engine.single_dice import exact_counts as exact
from rerolltables.engine.single_dice.lead_sums import Contests, styles, tails
from rerolltables.engine.single_dice.quadrature import SCALE

_SHARES = LOW, HIGH
_NEWTON_STEPS = 8  # after these, plain bisection
_ANCHOR_STEPS, _ANCHOR_FACES = 64, 1024
_MIN_ROWS_FOR_ANCHORS = 512  # the average number of rows per style at which anchors save more time than they take

# The solved anchors of each pair of rerolls. The blocks of a sweep repeat the same pairs.
_anchor_cache: dict[tuple[float, float], Array] = {}
_MAX_CACHED_PAIRS = 2000


def lead_percentiles(
    contests: Contests, needed: Array, hits: Array, tie: Array, mean: Array, inner: bool
) -> tuple[Array, Array]:
    """The 5th and 95th percentile of the lead, among the outcomes where it is `needed` or more.

    `hits` is the count of those outcomes, and `mean` is their mean lead. `tie` is the count of outcomes with a margin
    of 0. `mean` and `tie` only guide the first guess.
    """
    # `lead` has a line for each end of the range: the low percentile, and then the high one.
    least, most = _lead_range(contests, needed)
    lead = np.minimum(np.maximum(np.floor(_guesses(contests, needed, mean, tie / hits)), least), most)
    counts = np.empty((2, *lead.shape))
    is_right = np.empty(lead.shape, bool)
    for end, share in enumerate(_SHARES):
        at_least, above = tails(contests, lead[end], out=counts[:, end])
        tail = 1 - share / TWENTIETHS
        is_right[end] = (at_least > hits * (tail * (1 + TOO_CLOSE))) & (above < hits * (tail * (1 - TOO_CLOSE)))

    # The few guesses that are not clearly right are searched for together, in the order of their rows.
    ends, rows = np.divmod(np.flatnonzero(~is_right), len(hits))
    order = np.argsort(rows, kind="stable")
    ends, rows = ends[order], rows[order]
    tied = np.zeros(lead.shape, bool)
    lead[ends, rows], tied[ends, rows] = _settle(
        contests.take(rows), needed[rows], hits[rows], np.take(_SHARES, ends), lead[ends, rows], counts[:, ends, rows]
    )
    low, high = lead
    return low, np.maximum(high - ~tied[1], low) if inner else high


def _lead_range(contests: Contests, needed: Array) -> tuple[Array, Array]:
    """The least and the most lead of a hit."""
    return np.maximum(needed, 1 - contests.defense_faces), contests.offense_faces - 1


def _settle(
    contests: Contests, needed: Array, hits: Array, share: Array, guess: Array, counts: Array
) -> tuple[Array, Array]:
    """Find one percentile for each row. Also returns whether a tail is exactly 95% or 5% of the hits."""
    quantile = _search(contests, needed, hits * (1 - share / TWENTIETHS), guess, counts)
    lead = np.floor(quantile)
    close = np.flatnonzero(lead == quantile)
    sign = np.ones(len(lead), int)
    sign[close] = _exact_signs(contests.take(close), needed[close], hits[close], lead[close], share[close])
    return lead - (sign <= 0), sign == 0  # a percentile is the last lead whose tail is strictly above its limit


def _search(contests: Contests, needed: Array, goal: Array, lead: Array, counts: Array) -> Array:
    """Find where each tail equals its goal, interpolated between whole leads. `counts` are the tails at `lead`.

    A result is a whole number only when the tail at that lead is too close to its goal for floats to compare them.
    """
    least, most = _lead_range(contests, needed)
    result, rows = _interpolate(lead, counts, goal)
    unsolved, step = rows, 0
    while len(rows):
        contests, lead, goal = contests.take(unsolved), lead.take(unsolved), goal.take(unsolved)
        least, most = least.take(unsolved), most.take(unsolved)
        at_least, above = counts.take(unsolved, axis=1)
        least, most = np.where(above > goal, lead + 1, least), np.where(above > goal, most, lead - 1)
        if (least > most).any():
            raise ArithmeticError("a percentile search lost its bracket")
        with np.errstate(all="ignore"):  # the logarithm of a tail is concave, which suits Newton's method
            newton = np.floor(lead + np.log(at_least / goal) / np.log(at_least / above))
        step += 1
        usable = (newton >= least - 1) & (newton <= most + 1) & (step < _NEWTON_STEPS)
        lead = np.where(usable, np.minimum(np.maximum(newton, least), most), (least + most) // 2)
        counts = tails(contests, lead)
        result[rows], unsolved = _interpolate(lead, counts, goal)
        rows = rows.take(unsolved)
    return result


def _interpolate(lead: Array, counts: Array, goal: Array) -> tuple[Array, Array]:
    """Interpolate between the tails at `lead` and `lead + 1`. Also returns the rows whose goal lies elsewhere."""
    before, after = gaps = counts / goal - 1
    with np.errstate(all="ignore"):
        found = lead + before / (before - after)
    edge, close = np.divmod(np.flatnonzero(np.abs(gaps) <= TOO_CLOSE), max(len(lead), 1))
    found[close] = lead[close] + edge
    return found, np.flatnonzero((after > TOO_CLOSE) | (before < -TOO_CLOSE))


def _exact_signs(contests: Contests, needed: Array, hits: Array, lead: Array, share: Array) -> Array:
    """The exact sign of the tail at `lead` minus the limit for the percentile `share`."""
    signs = np.zeros(len(lead), int)
    # Counts are whole, so with few hits any real difference is larger than TOO_CLOSE. Those rows are exact ties.
    has_whole_rerolls = (contests.offense_rerolls % 1 == 0) & (contests.defense_rerolls % 1 == 0)
    for row in np.flatnonzero(~has_whole_rerolls | (hits > SCALE / (2 * TWENTIETHS * TOO_CLOSE))):
        offense = exact.ExactRoll(contests.offense_faces[row], contests.offense_rerolls[row].item())
        defense = exact.ExactRoll(contests.defense_faces[row], contests.defense_rerolls[row].item())
        gap = TWENTIETHS * exact.tail(offense, defense, int(lead[row]))
        gap -= (TWENTIETHS - int(share[row])) * exact.tail(offense, defense, int(needed[row]))
        signs[row] = (gap > 0) - (gap < 0)
    return signs


def _guesses(contests: Contests, needed: Array, mean: Array, density: Array) -> Array:
    """First guesses for both percentiles.

    Percentiles scale with the dice, so they can be interpolated between a few solved contests, called anchors.
    """
    *starts, _ = edges = contests.style_edges()
    if not 0 < len(starts) * _MIN_ROWS_FOR_ANCHORS <= len(needed):
        # Too few rows for anchors, so guess from the mean. `steepness` is near 0 if the hits cluster far above the lead
        # needed, and 1 if they fall off exponentially from it.
        reach = mean - needed + 0.5
        steepness = np.minimum(reach * density, 1)
        return np.asarray(needed + reach * np.array([0.05 / np.maximum(steepness, 0.06), 1.05 + 1.9 * steepness]))
    rerolls = zip(contests.offense_rerolls[starts].tolist(), contests.defense_rerolls[starts].tolist(), strict=True)
    faces = contests.offense_faces + contests.defense_faces
    place = contests.offense_faces / faces * _ANCHOR_STEPS
    anchor = place.astype(np.intp)
    place -= anchor
    anchor += np.repeat(np.arange(len(starts)) * _ANCHOR_STEPS, np.diff(edges))
    size, slope, shift = _anchors(list(rerolls)).take(anchor, axis=2)
    return np.asarray((size + place * slope) * faces + shift * (needed - 0.5) + 0.5)


def _anchors(rerolls: list[tuple[float, float]]) -> Array:
    """The anchors of these pairs of rerolls, one pair after another. Those not in the cache are solved together."""
    anchors = {pair: found for pair in rerolls if (found := _anchor_cache.get(pair)) is not None}
    if missing := [pair for pair in rerolls if pair not in anchors]:
        anchors.update(zip(missing, _solve_anchors(missing), strict=True))
        if len(_anchor_cache) > _MAX_CACHED_PAIRS:
            _anchor_cache.clear()
        _anchor_cache.update(anchors)
    return np.concatenate([anchors[pair] for pair in rerolls], axis=-1)


def _solve_anchors(rerolls: list[tuple[float, float]]) -> Array:
    """For each pair of rerolls, solve contests with a range of ratios between the two dice's sizes.

    Each pair gets three arrays: each percentile divided by the faces of both dice, how that changes up to the next
    ratio, and how the percentile moves with the lead needed. They only feed guesses, so they never change a result.
    """
    steps = np.linspace(0, _ANCHOR_FACES, _ANCHOR_STEPS + 1).clip(2, _ANCHOR_FACES - 1)
    grids = np.meshgrid(range(len(rerolls)), steps, [0.0, 1.0], _SHARES, indexing="ij")
    pair, faces, needed, share = (grid.ravel() for grid in grids)
    offense, defense = np.array(rerolls)[pair].T
    contests = Contests(faces, offense, _ANCHOR_FACES - faces, defense, styles(offense, defense))
    goal = tails(contests, needed)[0] * (1 - share / TWENTIETHS)
    guess = np.maximum(np.floor(np.where(share == LOW, 0.1, 0.7) * faces), needed)
    quantile = _search(contests, needed, goal, guess, tails(contests, guess))
    from_zero, from_one = quantile.reshape(len(rerolls), -1, 2, 2).transpose(2, 0, 3, 1)
    size = (from_zero + from_one - 1) / 2 / _ANCHOR_FACES
    return np.stack([size[..., :-1], np.diff(size), (from_one - from_zero)[..., :-1]], axis=1)
