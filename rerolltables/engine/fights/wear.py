"""How one fighter wears the other down. Their damage does not depend on their own wounds, so each is taken alone.

At first only the turns that deal damage are counted, since a target survives few of those. The chance that it drops at
such a turn, for every number of hit points, is that of the turn before convolved with the damage. So is the chance that
it still stands. The number of such turns in some rounds is binomial. Every sum has only positive terms.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rerolltables.engine.arrays import (
    Array,
    batches,
    ceil_div,
    distinct,
    groups,
    row_tail_sums,
    runs,
    size_class,
    stacked,
)

_BLOCK = 16  # hit points. A convolution is done a block at a time, as a product of matrices
_CELLS_IN_CACHE = 2**18
_NEGLIGIBLE = 1e-290  # smaller chances are dropped, since arithmetic on subnormal floats is very slow
_TURNS_BETWEEN_DROPS = 16


class Wear(NamedTuple):
    """When a target drops. Each array has a row for each target."""

    drops: Array  # the chance that the target drops in each round, from round 1
    stands: Array  # the chance that it is still standing after each round, from round 0


def wear(turns: Sequence[Array], which: Array, hit_points: Array, rounds: int) -> Wear:
    """`turns` have the chance of each amount of damage, and `which` says which of them each target suffers."""
    samples, target = distinct(which, hit_points)
    used, first, counts = np.unique(which[samples], return_index=True, return_counts=True)
    hit_points, turns = hit_points[samples], [turns[one] for one in used.tolist()]
    sizes = hit_points[first + counts - 1]
    reaches = np.minimum([len(turn) for turn in turns], sizes) + _BLOCK
    least = np.array([1 + np.argmax(turn[1:] > 0) if len(turn) > 1 else 1 for turn in turns])
    steps = np.minimum(ceil_div(sizes, least), rounds)  # the most turns with damage that matter

    found = np.empty((len(samples), 2, rounds + 1))
    for _, same in groups(*map(size_class, (np.maximum(sizes, _BLOCK), reaches, steps)), steps < rounds):
        same = same[np.argsort(sizes[same])]
        size, reach, most, targets = (int(values[same].max()) for values in (sizes, reaches, steps, counts))
        cells = (2 * size // _BLOCK + _BLOCK) * reach + rounds * (most + targets) // 4
        for some in batches(same, len(same) * cells, _CELLS_IN_CACHE):
            turn, place = runs(counts[some])
            chances, rows = stacked([turns[one] for one in some.tolist()]), first[some][turn] + place
            limits = int(steps[some].max()), int(least[some].min())
            found[rows] = _by_round(chances, turn, place, hit_points[rows], rounds, *limits)
    return Wear(found[target, 0, :-1], found[target, 1])


def _by_round(
    turns: Array, which: Array, place: Array, hit_points: Array, rounds: int, steps: int, least: int
) -> Array:
    """The chances by [target, dropping or standing, rounds before]. `place` numbers the targets of each turn."""
    misses, hurts = turns[:, :1], turns[:, 1:].sum(axis=1, keepdims=True)
    damaging = np.hstack([0 * misses, turns[:, 1:] / np.where(hurts > 0, hurts, 1)])
    found = _by_turn(damaging, which, hit_points, steps, least, all_drop=steps < rounds)
    if not misses.any():
        return np.pad(found, [(0, 0), (0, 0), (0, rounds - steps)])
    table = np.zeros((len(turns), place.max() + 1, 2, steps + 1))
    table[which, place] = found
    table[:, :, 0] *= hurts[:, :, None]
    by_round = table.reshape(len(turns), -1, steps + 1) @ _binomials(misses, hurts, steps, rounds)
    return np.asarray(by_round.reshape(len(turns), -1, 2, rounds + 1)[which, place])


def _by_turn(turns: Array, which: Array, hit_points: Array, count: int, least: int, *, all_drop: bool) -> Array:
    """For turns that each deal at least `least`, the chances by [target, dropping or standing, turns before].

    If `all_drop` within so many turns, the chance of standing is that of dropping later, which saves half the work.
    """
    blocks = ceil_div(int(hit_points.max()), _BLOCK)
    size = blocks * _BLOCK
    reach = min(turns.shape[1], size) - 1
    lines = 1 if all_drop else 2
    padded = np.zeros((len(turns), lines, reach + size))
    now = padded[:, :, reach:]  # by hit points, from 1
    first_drops = row_tail_sums(turns)[:, 1 : size + 1]
    now[:, 0, : first_drops.shape[1]], now[:, 1:] = first_drops, 1

    # Each block, with the hit points just under it, times this band is the same block a turn later.
    reversed_turns = np.zeros((len(turns), reach + 2 * _BLOCK - 1))
    reversed_turns[:, _BLOCK - 1 : _BLOCK + reach] = turns[:, reach::-1]
    band = np.ascontiguousarray(sliding_window_view(reversed_turns, _BLOCK, axis=1)[:, :, ::-1])
    windows = sliding_window_view(padded, reach + _BLOCK, axis=2)[:, :, ::_BLOCK]

    found = np.zeros((2, count + 1, len(which)))
    wanted = np.ravel_multi_index((which, np.arange(lines)[:, None], reach + hit_points - 1), padded.shape)
    found[:lines, 0] = padded.take(wanted)
    for done in range(1, count + 1):
        gone = (done - 1) * least // _BLOCK  # the blocks in which every target has dropped already
        unreached = max(reach - (blocks - 1 - gone) * _BLOCK, 0)  # the part of each window that has only such blocks
        before = windows[:, :, gone:, unreached:].copy().reshape(len(turns), lines * (blocks - gone), -1)
        now[:, :, gone * _BLOCK :] = (before @ band[:, unreached:]).reshape(len(turns), lines, -1)
        if done % _TURNS_BETWEEN_DROPS == 0:
            now[now < _NEGLIGIBLE] = 0
            if not now.any():
                break
        found[:lines, done] = padded.take(wanted)
    if all_drop:
        found[1, 0], found[1, 1:] = 1, found[0, :0:-1].cumsum(axis=0)[::-1]
    return found.transpose(2, 0, 1)


def _binomials(misses: Array, hurts: Array, most: int, rounds: int) -> Array:
    """By [kind of turn, turns that deal damage, rounds], the chances. They go up to `most` such turns."""
    # Square roots are multiplied, since a power alone could underflow where the product does not.
    halves = np.arange(rounds + 1) / 2
    missing = sliding_window_view(np.hstack([np.zeros((len(misses), most)), misses**halves]), rounds + 1, axis=1)
    roots = _roots_of_ways(rounds)[: most + 1] * (hurts ** halves[: most + 1])[:, :, None]
    roots *= missing[:, ::-1]
    return np.asarray(np.square(roots, out=roots))


@lru_cache(maxsize=4)
def _roots_of_ways(rounds: int) -> Array:
    """The square roots of the binomial coefficients, by [how many are chosen, from how many]."""
    ways = np.ones((rounds + 1, rounds + 1))
    for before, after in pairwise(ways):
        after[0], after[1:] = 0, before[:-1].cumsum()
    return np.sqrt(ways)
