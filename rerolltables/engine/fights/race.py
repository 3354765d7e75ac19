"""Race two fighters: which of them first wears the other down?

Most fights are followed round by round, until the chance that they go on is too small to matter. For a long one, the
rounds in which a fighter deals nothing are summed in closed form.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, clamp_open_interval, groups, tail_sums
from rerolltables.engine.fights.turn_damage import Blows
from rerolltables.errors import InputError

MOST_ROUNDS = 1000

_ROUNDS_TRIED = (48, 200, MOST_ROUNDS)
_TOLERANCE = 1e-13
_CELLS_AT_ONCE = 2**21
_NEGLIGIBLE = 1e-290  # smaller chances are dropped, since arithmetic on subnormal floats is very slow
_ROUNDS_BETWEEN_DROPS = 16


class Wear(NamedTuple):
    """When a target drops. Each array has a row for each number of hit points."""

    drops: Array  # the chance that the target drops in each round, from round 1
    stands: Array  # the chance that it is still standing after each round, from round 0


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
        found = Wear(np.empty((len(self.which), rounds)), np.empty((len(self.which), rounds + 1)))
        for (index,), same in groups(self.which):
            hit_points, place = np.unique(self.to_deal[same], return_inverse=True)
            drops, stands = _wear(self.blows[index].chances, hit_points, rounds)
            found.drops[same], found.stands[same] = drops[place], stands[place]
        return found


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


def outcome(fights: Fights) -> Outcome:
    possible = fights.possible(fights.limit)
    sums = np.zeros((5, len(fights.limit)))  # the fields of `_round_by_round`
    is_open = np.isfinite(fights.limit) | possible[:3].any(axis=0)
    sums[3, ~is_open], sums[4, ~is_open] = 1, np.nan
    usual = np.minimum(fights.ours.rounds_at("mean"), fights.theirs.rounds_at("mean"))
    for rounds in _ROUNDS_TRIED:
        trying = np.flatnonzero(is_open & ((3 * usual <= rounds) | (fights.limit <= rounds)))
        for rows in np.array_split(trying, ceil_div(len(trying) * rounds, _CELLS_AT_ONCE)) if len(trying) else ():
            sums[:, rows] = _round_by_round(fights.take(rows), rounds)
        smallest = np.where(possible[:3, trying], fights.take(trying).endings(*sums[:3, trying]), 1).min(axis=0)
        is_open[trying] = (fights.limit[trying] > rounds) & (sums[3, trying] > _TOLERANCE * smallest)
    sums[3, np.isinf(fights.limit) & ~possible[3]] = 0

    long = np.flatnonzero(is_open)
    ours, theirs = fights.ours.take(long), fights.theirs.take(long)
    for (our_index, to_deal, their_index), same in groups(ours.which, ours.to_deal, theirs.which) if len(long) else ():
        blows = ours.blows[our_index], theirs.blows[their_index]
        sums[:, long[same]] = _without_idle_rounds(*blows, to_deal, theirs.to_deal[same])

    chances = np.array([*fights.endings(*sums[:3]), sums[3]])
    won, lost, drawn, _ = _clamped(chances, possible)
    no_win = clamp_open_interval(chances[1:].sum(axis=0), np.asarray(possible[1:].any(axis=0)), ~possible[0])
    return Outcome(won, lost, drawn, sums[4], no_win)


def by_round(fights: Fights, rounds: int) -> Array:
    """As [ending, fight, round]: the chances of a win, a loss and a draw by each round, and that the fight goes on."""
    ours, theirs = fights.ours.wear(rounds), fights.theirs.wear(rounds)
    endings = fights.endings(*(np.cumsum(each, axis=1) for each in _in_each_round(ours, theirs)))
    limits = np.broadcast_to(np.arange(1.0, rounds + 1), (len(fights.limit), rounds))
    return _clamped(np.array([*endings, (ours.stands * theirs.stands)[:, 1:]]), fights.possible(limits))


def _clamped(chances: Array, possible: Array) -> Array:
    return clamp_open_interval(chances, possible, possible & (possible.sum(axis=0) == 1))


def _in_each_round(ours: Wear, theirs: Wear) -> tuple[Array, Array, Array]:
    """The chances that only the foe would drop, that only we would, and that both would."""
    return ours.drops * theirs.stands[:, 1:], theirs.drops * ours.stands[:, 1:], ours.drops * theirs.drops


def _round_by_round(fights: Fights, rounds: int) -> list[Array]:
    """The three chances of `_in_each_round` over all the rounds, the chance of going on, and the mean rounds."""
    ours, theirs = fights.ours.wear(rounds), fights.theirs.wear(rounds)
    goes_on, last = ours.stands * theirs.stands, np.minimum(fights.limit, rounds).astype(int)
    is_fought = np.arange(rounds) < last[:, None]
    sums = [each.sum(axis=1, where=is_fought) for each in _in_each_round(ours, theirs)]
    return [*sums, goes_on[np.arange(len(last)), last], goes_on[:, :-1].sum(axis=1, where=is_fought)]


def _without_idle_rounds(ours: Blows, theirs: Blows, to_deal: int, hit_points: Array) -> list[Array]:
    """The same as `_round_by_round` with no limit, for each of our hit points.

    A state is how many turns of each fighter have dealt damage. `visits` is the mean number of rounds that would begin
    in each state if nobody dropped, for one count of ours and every count of theirs.
    """
    (we_miss, we_hurt), (they_miss, they_hurt) = ((one.chances[0], one.chances[1:].sum()) for one in (ours, theirs))
    anyone_hurts = we_hurt + we_miss * they_hurt
    if not anyone_hurts:
        raise InputError("a hit is too unlikely to compute the whole fight; give a number of rounds")
    (our_drops,), (foe_stands,) = _by_damaging_turn(ours, np.array([to_deal]))
    their_drops, we_stand = _by_damaging_turn(theirs, hit_points)
    arriving = np.eye(1, their_drops.shape[1])[0] / anyone_hurts
    sums = np.zeros((3, len(arriving)))
    for drops, before, after in zip(our_drops, foe_stands, foe_stands[1:], strict=False):
        if not before:
            break
        visits = _carried_on(arriving, we_miss * they_hurt / anyone_hurts)
        sums += np.outer([we_hurt * drops, we_miss * before + we_hurt * after, before], visits)
        arriving = np.convolve(visits, [they_miss, they_hurt])[:-1] * (we_hurt / anyone_hurts)
    foe_drops, foe_survives, begun = sums
    sooner = (they_miss * we_stand[:, :-1] + they_hurt * we_stand[:, 1:]) @ foe_drops
    later, tie = they_hurt * their_drops @ foe_survives, they_hurt * their_drops @ foe_drops
    return [sooner, later, tie, np.zeros(len(tie)), we_stand[:, :-1] @ begun]


def _by_damaging_turn(blows: Blows, hit_points: Array) -> Wear:
    """The wear, counting only the turns that deal damage."""
    damaging = np.concatenate([[0], blows.chances[1:]])
    if not damaging.any():
        return _wear(blows.chances, hit_points, 1)
    return _wear(damaging / damaging.sum(), hit_points, ceil_div(int(hit_points.max()), int(np.argmax(damaging > 0))))


def _carried_on(values: Array, share: float) -> Array:
    """Add to each value this share of the result before it."""
    result, distance = values.copy(), 1
    while distance < len(result) and share:
        result[distance:] += share * result[:-distance]
        share, distance = share * share, 2 * distance
    return result


def _wear(chances: Array, hit_points: Array, rounds: int) -> Wear:
    """How one fighter wears the other down. Their damage does not depend on their own wounds, so each is taken alone.

    `chances` are those of each amount of damage in a turn. Every sum has only positive terms.
    """
    size = int(hit_points.max())
    wounds = np.zeros((rounds + 1, size))  # after each round, the chance of each amount of damage so far
    wounds[0, 0], turn = 1, chances[:size]
    for done in range(1, rounds + 1):
        wounds[done] = np.convolve(wounds[done - 1], turn)[:size]
        if done % _ROUNDS_BETWEEN_DROPS == 0:
            wounds[done, wounds[done] < _NEGLIGIBLE] = 0
            if not wounds[done].any():
                break
    left = hit_points[:, None] - np.arange(size)
    finishing = np.where(left > 0, tail_sums(chances)[np.clip(left, 0, len(chances))], 0)
    return Wear(finishing @ wounds[:-1].T, (left > 0) @ wounds.T)
