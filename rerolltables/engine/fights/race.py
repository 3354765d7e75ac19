"""Race two fighters: which of them first wears the other down?

Most fights are followed round by round, until the chance that they go on is too small to matter. For a long one, the
rounds in which a fighter deals nothing are summed in closed form.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, batches, ceil_div, clamp_open_interval, clamp_outcomes, groups
from rerolltables.engine.fights.turn_damage import Blows
from rerolltables.engine.fights.wear import Wear, wear
from rerolltables.errors import InputError

MOST_ROUNDS = 1000

_ROUNDS_TRIED = (64, 200, MOST_ROUNDS)
_TOLERANCE = 1e-13
_CLEARLY = 1e-9
_CELLS_AT_ONCE = 2**21


class Side(NamedTuple):
    """One side of many fights."""

    blows: Sequence[Blows]  # the distinct ones
    which: Array  # for each fight, its index in `blows`
    to_deal: Array  # the other fighter's hit points

    def take(self, rows: Array) -> "Side":
        return Side(self.blows, self.which[rows], self.to_deal[rows])

    def rounds_at(self, pace: str) -> Array:
        """The rounds that it would take at the least, the most or the mean damage. They may be infinite."""
        damage = np.array([getattr(blows, pace) for blows in self.blows], float)[self.which]
        rounds = np.divide(self.to_deal, damage, out=np.full(len(damage), np.inf), where=damage > 0)
        return np.asarray(np.maximum(np.ceil(rounds), 1))

    def wear(self, rounds: int) -> Wear:
        return wear([blows.chances for blows in self.blows], self.which, self.to_deal, rounds)


class Fights(NamedTuple):
    ours: Side
    theirs: Side
    limit: Array  # of rounds; it may be infinite
    # If both would drop in the same round: the share of such fights that we win, and that we lose. The rest are drawn.
    tie_won: Array
    tie_lost: Array

    def take(self, rows: Array) -> "Fights":
        ours, theirs, *arrays = self
        return Fights(ours.take(rows), theirs.take(rows), *(array[rows] for array in arrays))

    def endings(self, sooner: Array, later: Array, tie: Array) -> Array:
        """Win, loss and draw, from the chances that we would drop the foe in an earlier, a later or the same round."""
        won, lost = (share.reshape(-1, *[1] * (tie.ndim - 1)) for share in (self.tie_won, self.tie_lost))
        return np.array([sooner + won * tie, later + lost * tie, (1 - won - lost) * tie])

    def possible(self, limit: Array) -> Array:
        """Whether a win, a loss and a draw can happen within the limit, and whether the fight can outlast it."""
        shape = (-1, *[1] * (limit.ndim - 1))
        our_best, our_worst, their_best, their_worst = (
            side.rounds_at(pace).reshape(shape) for side in (self.ours, self.theirs) for pace in ("most", "least")
        )
        last = np.minimum(np.minimum(our_worst, their_worst), np.minimum(limit, np.finfo(float).max))
        sooner = (our_best <= last) & (our_best < their_worst)
        later = (their_best <= last) & (their_best < our_worst)
        endings = self.endings(sooner, later, np.maximum(our_best, their_best) <= last) > 0
        goes_on = np.where(np.isinf(limit), ~endings.any(axis=0), np.minimum(our_worst, their_worst) > limit)
        return np.array([*endings, goes_on])


class Outcome(NamedTuple):
    psuccess: Array
    plose: Array
    pdraw: Array
    mean_rounds: Array
    no_win: Array  # 1 - psuccess, but accurate when it is small


def outcome(fights: Fights, to_compare: Outcome | None = None) -> Outcome:
    """With `to_compare`, each fight is followed only until it is clear which of the two is won more often."""
    possible = fights.possible(fights.limit)
    sums = np.zeros((5, len(fights.limit)))  # the fields of `_round_by_round`
    is_open = np.isfinite(fights.limit) | possible[:3].any(axis=0)
    sums[3, ~is_open], sums[4, ~is_open] = 1, np.nan
    usual = np.minimum(fights.ours.rounds_at("mean"), fights.theirs.rounds_at("mean"))
    for rounds in _ROUNDS_TRIED:
        trying = np.flatnonzero(is_open & ((3 * usual <= rounds) | (fights.limit <= rounds)))
        for rows in batches(trying, len(trying) * rounds, _CELLS_AT_ONCE):
            sums[:, rows] = _round_by_round(fights.take(rows), rounds)
        endings = fights.take(trying).endings(*sums[:3, trying])
        smallest = np.where(possible[:3, trying], endings, 1).min(axis=0)
        is_open[trying] = (fights.limit[trying] > rounds) & (sums[3, trying] > _TOLERANCE * smallest)
        if to_compare:
            # All that goes on may yet be won, or not.
            is_worse = endings[1:].sum(axis=0) > to_compare.no_win[trying] * (1 + _CLEARLY)
            is_worse |= (endings[0] + sums[3, trying]) * (1 + _CLEARLY) < to_compare.psuccess[trying]
            is_better = (endings[1:].sum(axis=0) + sums[3, trying]) * (1 + _CLEARLY) < to_compare.no_win[trying]
            is_better |= endings[0] > to_compare.psuccess[trying] * (1 + _CLEARLY)
            is_open[trying] &= ~(is_worse | is_better)
    sums[3, np.isinf(fights.limit) & ~possible[3]] = 0

    long = np.flatnonzero(is_open)
    ours, theirs = fights.ours.take(long), fights.theirs.take(long)
    for (our_index, their_index), same in groups(ours.which, theirs.which) if len(long) else ():
        blows = ours.blows[our_index], theirs.blows[their_index]
        sums[:, long[same]] = _without_idle_rounds(*blows, ours.to_deal[same], theirs.to_deal[same])

    chances = np.array([*fights.endings(*sums[:3]), sums[3]])
    won, lost, drawn, _ = clamp_outcomes(chances, possible)
    no_win = clamp_open_interval(chances[1:].sum(axis=0), np.asarray(possible[1:].any(axis=0)), ~possible[0])
    return Outcome(won, lost, drawn, sums[4], no_win)


def by_round(fights: Fights, rounds: int) -> Array:
    """As [ending, fight, round]: the chances of a win, a loss and a draw by each round, and that the fight goes on."""
    ours, theirs = fights.ours.wear(rounds), fights.theirs.wear(rounds)
    in_each_round = ours.drops * theirs.stands[:, 1:], theirs.drops * ours.stands[:, 1:], ours.drops * theirs.drops
    endings = fights.endings(*(np.cumsum(each, axis=1) for each in in_each_round))
    limits = np.broadcast_to(np.arange(1.0, rounds + 1), (len(fights.limit), rounds))
    return clamp_outcomes(np.array([*endings, (ours.stands * theirs.stands)[:, 1:]]), fights.possible(limits))


def _round_by_round(fights: Fights, rounds: int) -> list[Array]:
    """The chances that only the foe drops, only we do, both would, and neither does; and the mean rounds."""
    ours, theirs = fights.ours.wear(rounds), fights.theirs.wear(rounds)
    last = np.minimum(fights.limit, rounds).astype(int)
    goes_on = ours.stands[np.arange(len(last)), last] * theirs.stands[np.arange(len(last)), last]
    drops, before, after = ours.drops, ours.stands[:, :-1], ours.stands[:, 1:]
    if last.min() < rounds:
        drops, before, after = (one * (np.arange(rounds) < last[:, None]) for one in (drops, before, after))
    pairs = (drops, theirs.stands[:, 1:]), (after, theirs.drops), (drops, theirs.drops)
    return [*(np.vecdot(*pair) for pair in pairs), goes_on, np.vecdot(before, theirs.stands[:, :-1])]


def _without_idle_rounds(ours: Blows, theirs: Blows, to_deal: Array, hit_points: Array) -> list[Array]:
    """The same as `_round_by_round` with no limit, for fights that differ only in their hit points.

    A state is how many turns of each fighter have dealt damage. `visits` is the mean number of rounds that would begin
    in each state if nobody dropped, and so it serves all the fights.
    """
    (we_miss, we_hurt), (they_miss, they_hurt) = ((one.chances[0], one.chances[1:].sum()) for one in (ours, theirs))
    anyone_hurts = we_hurt + we_miss * they_hurt
    if not anyone_hurts:
        raise InputError("a hit is too unlikely to compute the whole fight; give a number of rounds")
    (to_deal, foe), (hit_points, us) = (np.unique(one, return_inverse=True) for one in (to_deal, hit_points))
    (our_drops, foe_stands), (their_drops, we_stand) = (
        _by_damaging_turn(ours, to_deal),
        _by_damaging_turn(theirs, hit_points),
    )

    visits = np.empty((our_drops.shape[1], their_drops.shape[1]))
    arriving = np.eye(1, their_drops.shape[1])[0] / anyone_hurts
    for row in visits:
        row[:] = _carried_on(arriving, we_miss * they_hurt / anyone_hurts)
        arriving = np.convolve(row, [they_miss, they_hurt])[:-1] * (we_hurt / anyone_hurts)

    foe_drops, begun = we_hurt * our_drops @ visits, foe_stands[:, :-1] @ visits
    foe_survives = we_miss * begun + we_hurt * foe_stands[:, 1:] @ visits
    we_drop, we_survive = they_hurt * their_drops, they_miss * we_stand[:, :-1] + they_hurt * we_stand[:, 1:]
    pairs = (foe_drops, we_survive), (foe_survives, we_drop), (foe_drops, we_drop), (begun, we_stand[:, :-1])
    sooner, later, tie, rounds = ((one @ other.T)[foe, us] for one, other in pairs)
    return [sooner, later, tie, np.zeros(len(tie)), rounds]


def _by_damaging_turn(blows: Blows, hit_points: Array) -> Wear:
    """The wear, counting only the turns that deal damage, until no target can stand."""
    damaging = np.concatenate([[0], blows.chances[1:]])
    if not damaging.any():
        return wear([blows.chances], 0 * hit_points, hit_points, 1)
    turns = ceil_div(int(hit_points.max()), int(np.argmax(damaging > 0)))
    drops, stands = wear([damaging / damaging.sum()], 0 * hit_points, hit_points, turns)
    turns = min(int(np.count_nonzero(stands[-1])), turns)
    return Wear(drops[:, :turns], stands[:, : turns + 1])


def _carried_on(values: Array, share: float) -> Array:
    """Add to each value this share of the result before it."""
    result, distance = values.copy(), 1
    while distance < len(result) and share:
        result[distance:] += share * result[:-distance]
        share, distance = share * share, 2 * distance
    return result
