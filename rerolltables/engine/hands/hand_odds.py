"""The chance of a goal or the mean score, under best play: before rolling, or from throws, with the dice to reroll."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, clamp_open_interval, exact_chance
from rerolltables.engine.hands.best_play import Limit, chosen_keeps, kept_counts, rounds, ways_to_roll
from rerolltables.engine.hands.game import Game
from rerolltables.engine.hands.merged_dice import MergedDice

_VALUES_AT_ONCE = 2**20  # the cases of their throw are solved in batches, to bound the memory


class Plays(NamedTuple):
    """The best play from each of some throws."""

    value: Array  # the chance, or the mean score
    gain: Array
    keep: Array  # the flat index of the keep, or -1 if no reroll is left


def before_rolling(game: Game, limit: Limit, most_rerolls: int) -> tuple[Array, Array]:
    """For 0 to `most_rerolls` rerolls: the chance or the mean score, and how much of it is due to the rerolls."""
    your_chances = game.yours.chances()
    their_chances = np.bincount(game.cases.case_of_throw, game.theirs.chances())
    at_once, gain = 0.0, np.zeros(most_rerolls + 1)
    is_possible, is_certain = False, True
    for cases in _batches(game, np.arange(game.cases.size)):
        payoffs = game.payoffs(cases)
        chances = np.outer(your_chances, their_chances[cases]).reshape(payoffs.shape)
        at_once += (chances * payoffs).sum()
        # A reroll can always repeat the same throw, so rerolls never turn an uncertain goal into a certain one.
        is_possible, is_certain = is_possible or bool(payoffs.any()), is_certain and bool(payoffs.all())
        stopping = (payoffs - payoffs.min()).astype(float)  # best play takes no value under 0
        chances[payoffs == payoffs.max()] = 0  # nothing is gained there, but for rounding errors
        for rerolls, (_, values) in enumerate(islice(rounds(game.yours.kinds, limit, stopping), most_rerolls), 1):
            gain[rerolls] += (chances * np.maximum(values - stopping, 0)).sum()
    if game.is_score:
        return game.sign * (at_once + gain), game.sign * gain
    chance = clamp_open_interval(at_once + gain, np.full(len(gain), is_possible), np.full(len(gain), is_certain))
    return chance, np.minimum(gain, chance)


def after_rolling(game: Game, limit: Limit, wanted: Collection[int], yours: Array, theirs: Array) -> dict[int, Plays]:
    """The plays for each wanted number of rerolls, from your throws `yours[i]` against their throws `theirs[i]`.

    This counts in exact integers, so that plays tie only if they are equally good.
    """
    kinds, ways = game.yours.kinds, ways_to_roll(game.yours.kinds)
    largest_count = ways ** max(wanted) * max(sum(kind.sides) for kind in kinds)
    case_of_row = game.cases.case_of_throw[theirs]
    plays = {count: Plays(np.empty(len(yours)), np.zeros(len(yours)), np.full(len(yours), -1)) for count in wanted}
    for cases in _batches(game, np.unique(case_of_row)):
        rows = np.flatnonzero(np.isin(case_of_row, cases))
        places = yours[rows] * len(cases) + np.searchsorted(cases, case_of_row[rows])
        payoffs = game.payoffs(cases)
        now, least = payoffs.take(places), int(payoffs.min()) if game.is_score else 0
        if 0 in plays:
            plays[0].value[rows] = game.sign * now
        dtype = np.int64 if largest_count * max(int(payoffs.max()) - least, 1) < 2**63 else object
        played = rounds(kinds, limit, (payoffs - least).astype(dtype))
        for rerolls, (keeps, values) in enumerate(islice(played, max(wanted)), 1):
            if rerolls in plays:
                counts, total = values.take(places).astype(object), np.array(ways**rerolls, object)
                value = (counts / total + least).astype(float) if game.is_score else exact_chance(counts, total)
                plays[rerolls].value[rows], plays[rerolls].gain[rows] = game.sign * value, game.sign * (value - now)
                plays[rerolls].keep[rows] = chosen_keeps(kinds, limit, keeps).take(places)
    return plays


def rerolled_counts(kinds: Sequence[MergedDice], shown: Sequence[Array], keep: Array) -> list[Array]:
    """For each kind, how many dice of each real face to reroll. `shown` holds how many show it, in the same shape.

    Among faces that were merged, those that come first on the die are rerolled first.
    """
    rerolled = []
    keeps = np.unravel_index(np.maximum(keep, 0), [kind.keep_count for kind in kinds])
    for kind, real_counts, kind_keeps in zip(kinds, shown, keeps, strict=True):
        to_reroll = (kind.merge(real_counts) - kept_counts(kind, kind_keeps)) * (keep >= 0)
        counts = np.empty_like(real_counts)
        for face, merged_face in enumerate(kind.merged_into):
            counts[face] = np.minimum(real_counts[face], to_reroll[merged_face])
            to_reroll[merged_face] -= counts[face]
        rerolled.append(counts)
    return rerolled


def _batches(game: Game, cases: Array) -> Iterator[Array]:
    size = ceil_div(_VALUES_AT_ONCE, game.keep_count)
    return (cases[start : start + size] for start in range(0, len(cases), size))
