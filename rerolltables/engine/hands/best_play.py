"""Best play, by backward induction over whole arrays.

A *throw* is the faces that all the dice show, and a *keep* is the faces of those that are not rerolled. The *value* of
either is the chance of the goal from there, or the mean score, under best play.

An array of values has an axis for each kind of die, and a last axis for the cases of the other side's throw. Along a
kind's axis it holds either the throws of all its dice, or its keeps: the throws of 0 dice, then of 1, and so on.

Values are never negative. They are floats, or exact counts out of a `scale` that is multiplied by the ways to roll at
each reroll.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.hands.merged_dice import MergedDice

Limit = int | str  # a number of dice, "any" or "whole"
Kinds = Sequence[MergedDice]


def ways_to_roll(kinds: Kinds) -> int:
    return prod(int(sum(kind.sides) ** kind.number) for kind in kinds)


def rounds(kinds: Kinds, limit: Limit, values: Array) -> Iterator[tuple[Array, Array]]:
    """From the value of ending on each throw, yield the values of the keeps and throws for 1, 2, ... rerolls."""
    while True:
        keeps = _keep_values(kinds, values if values.dtype == float else values * ways_to_roll(kinds))
        values = _best_keep(kinds, limit, keeps)
        yield keeps, values


def chosen_keeps(kinds: Kinds, limit: Limit, keeps: Array) -> Array:
    """For each throw, the flat index of its best keep, given the exact value of each keep.

    Among equal values, the keep with the most dice wins, and then the one with the highest index.
    """
    dice_kept = _dice_kept(kinds)
    by_preference = np.argsort(dice_kept, axis=None, kind="stable")
    preference = np.argsort(by_preference).reshape(*dice_kept.shape, 1)
    ranks = np.unique(keeps, return_inverse=True)[1].reshape(keeps.shape)
    best = _best_keep(kinds, limit, ranks * dice_kept.size + preference)
    return np.asarray(by_preference[best % dice_kept.size])


def kept_counts(kind: MergedDice, keeps: Array) -> Array:
    """For some indices along a kind's axis of keeps, a row for each face with how many such dice are kept."""
    starts = _starts(kind)
    dice_kept = np.searchsorted(starts, keeps, side="right") - 1
    counts = kind.throws.counts[:, keeps - starts[dice_kept]]
    counts[0] -= (kind.number - dice_kept).astype(np.int8)
    return counts


def _keep_values(kinds: Kinds, values: Array) -> Array:
    """The value of a keep is the mean, over the faces of one more die, of the value of keeping that die too."""
    divide = np.true_divide if values.dtype == float else np.floor_divide  # exact counts leave no remainder
    for axis, kind in enumerate(kinds):
        levels = [values.swapaxes(0, axis)]
        for size in reversed(kind.throws.sizes[:-1]):
            total = np.zeros((size, *levels[-1].shape[1:]), values.dtype)
            for sides, grown in zip(kind.sides, kind.throws.with_face, strict=True):
                with_face = levels[-1].take(grown[:size], axis=0)
                total += with_face if sides == 1 else sides * with_face
            levels.append(divide(total, sum(kind.sides)))
        values = np.concatenate(levels[::-1]).swapaxes(0, axis)
    return values


def _best_keep(kinds: Kinds, limit: Limit, keeps: Array) -> Array:
    """For each throw, the largest value among the keeps that the rules allow."""
    if limit == "whole":
        everything = np.ix_(*(np.arange(*_starts(kind)[-2:]) for kind in kinds))
        return np.asarray(np.maximum(keeps[everything], keeps[np.ix_(*map(_locked_keeps, kinds))]))
    if isinstance(limit, int):
        too_few = _dice_kept(kinds) < sum(kind.number for kind in kinds) - limit
        keeps = np.where(too_few[..., None], -1, keeps)

    # The best keep from some dice is either all of them, or the best keep after removing one die that is not locked.
    for axis, kind in enumerate(kinds):
        best, *levels = np.split(keeps.swapaxes(0, axis).copy(), _starts(kind)[1:-1])
        for level in levels:
            for is_locked, grown in zip(kind.is_locked, kind.throws.with_face, strict=True):
                if not is_locked:
                    rows = grown[: len(best)]
                    level[rows] = np.maximum(level.take(rows, axis=0), best)
            best = level
        keeps = best.swapaxes(0, axis)
    return keeps


def _starts(kind: MergedDice) -> Array:
    """Where the keeps of 0, 1, 2, ... dice start along the kind's axis, and last, where the axis ends."""
    return np.cumsum([0, *kind.throws.sizes])


def _dice_kept(kinds: Kinds) -> Array:
    """How many dice each keep has in all."""
    return reduce(np.add.outer, (np.repeat(np.arange(kind.number + 1), kind.throws.sizes) for kind in kinds))


def _locked_keeps(kind: MergedDice) -> Array:
    """For each throw, the keep of just its locked dice."""
    counts = kind.throws.counts * np.array(kind.is_locked)[:, None]
    return np.asarray(_starts(kind)[counts.sum(axis=0)] + kind.throws.index_of(counts))
