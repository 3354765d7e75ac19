"""The distribution of the number of unsaved wounds, for many volleys at once. A volley is all of a unit's attacks.

A distribution is an array indexed by [state, unsaved wounds, volley]. The state is for the effects "reroll one hit" and
"reroll one wound". It has one bit that says that a failed hit roll can still be rerolled, and one for a failed wound
roll. With that state the single reroll needs no subtraction, so every term is positive.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, distinct, groups
from rerolltables.engine.wargames.attack_rules import RollOutcomes, as_chances, chances_from_zero, mean_of
from rerolltables.engine.wargames.weapons import Odds, Weapons

_CAN_REROLL_WOUND, _CAN_REROLL_HIT = 1, 2


class Shape(NamedTuple):
    """What volleys must have in common to be computed together."""

    sustained: Array  # the chance of each number of extra hits from a critical hit
    one_hit: bool
    one_wound: bool


class Batch(NamedTuple):
    """Some volleys that have the same number of attacks."""

    attacks: Array  # the chance of each number of attacks
    odds: Array  # for each volley, its row in the Odds


class Solved(NamedTuple):
    """The results of a batch, with a row for each volley."""

    unsaved: Array  # the chance of each number of unsaved wounds
    mean_hits: Array
    mean_wounds: Array


class Volleys:
    """Rows with the same `kind` have the same unsaved wounds. A sweep has few kinds, so each is computed once."""

    def __init__(self, weapons: Weapons) -> None:
        self._weapons, rows, rules = weapons, weapons.rows, weapons.rules
        shapes = [rules.sustained, rules.one_hit | rows.one_hit, rules.one_wound | rows.one_wound]
        samples, self.kind = distinct(*shapes, *weapons.counts, *weapons.odds)
        self._unsaved: list[Array] = [np.zeros(0)] * len(samples)
        self._figures = np.empty((4, len(samples)))
        for (sustained, one_hit, one_wound), kinds in groups(*(column[samples] for column in shapes)):
            shape = Shape(chances_from_zero(weapons.total(sustained)), bool(one_hit), bool(one_wound))
            self._solve(kinds, samples[kinds], shape)
        self.mean_hits, self.mean_wounds, self.mean_unsaved, most_unsaved = self._figures[:, self.kind]
        self.most_unsaved = most_unsaved.astype(int)

    def unsaved(self, kinds: Array) -> Array:
        """A row for each of these kinds, with the chance of each number of unsaved wounds."""
        parts = [self._unsaved[kind] for kind in kinds.tolist()]
        lengths = np.array([len(part) for part in parts])
        table: Array = np.zeros((len(parts), lengths.max()), self._weapons.dtype)
        table[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(parts)
        return table

    def _solve(self, kinds: Array, rows: Array, shape: Shape) -> None:
        """Work out these kinds, which have the same shape. `rows` has a sample of each."""
        weapons, odds = self._weapons, self._weapons.odds.take(rows)
        samples, odds_of_kind = distinct(*odds)
        solver = VolleySolver(shape, odds.take(samples), weapons.dtype)
        most_from_one = _most_unsaved_from_one(odds, len(shape.sustained))
        by_count = list(groups(*(column[rows] for column in weapons.counts)))
        batches = [Batch(weapons.attacks(*key), odds_of_kind[same]) for key, same in by_count]
        for (_, same), batch, solved in zip(by_count, batches, solver.solve(batches), strict=True):
            for kind, chances in zip(kinds[same].tolist(), solved.unsaved, strict=True):
                self._unsaved[kind] = chances
            mean = mean_of(solved.unsaved)
            most = (len(batch.attacks) - 1) * most_from_one[same]
            self._figures[:, kinds[same]] = solved.mean_hits, solved.mean_wounds, mean, most


def _most_unsaved_from_one(odds: Odds, most_hits: int) -> Array:
    """The most unsaved wounds of one attack, whose critical hit makes up to `most_hits`."""
    has_roll = odds.lowest_hit > 0
    skips_wound_roll = has_roll & (odds.lethal + odds.mortal > 0)
    return np.select([odds.lowest_hit > 6, odds.lowest_wound > 6, has_roll], [0, skips_wound_roll, most_hits], 1)


class VolleySolver:
    """Works out one attack for each row of the odds, and from that the volleys of any number of attacks."""

    def __init__(self, shape: Shape, odds: Odds, dtype: type) -> None:
        self._shape, self._odds, self._dtype = shape, odds, dtype
        self._states = 4 if shape.one_hit else 2 if shape.one_wound else 1
        self._hit, self._fresh_hit = (self._hit_die(reroll) for reroll in (odds.hit_reroll, 0 * odds.hit_reroll))
        self._wound, self._fresh_wound = (
            self._wound_die(reroll) for reroll in (odds.wound_reroll, 0 * odds.wound_reroll)
        )
        wound_roll = self._wound_roll(self._wound, shape.one_wound)
        self._one_attack = self._attack(self._hit, wound_roll, shape.one_hit)
        self._rerolled_attack = self._attack(self._fresh_hit, wound_roll, False)
        self._rerolled_wound = self._wound_roll(self._fresh_wound, False)

    def solve(self, batches: Sequence[Batch]) -> Iterator[Solved]:
        for batch, volley in zip(batches, self._before_single_rerolls(batches), strict=True):
            volley, hit_rerolled = _use_single_reroll(volley, _CAN_REROLL_HIT, self._rerolled_attack[:, :, batch.odds])
            volley, wound_rerolled = _use_single_reroll(
                volley, _CAN_REROLL_WOUND, self._rerolled_wound[:, :, batch.odds]
            )
            yield Solved(volley[0].T, *self._means(batch, hit_rerolled, wound_rerolled))

    def _before_single_rerolls(self, batches: Sequence[Batch]) -> list[Array]:
        """The distribution of each batch. It adds one attack at a time, and all the batches share that work."""
        most_attacks = np.zeros(len(self._odds.lethal), int)
        uses = defaultdict(list)
        for number, batch in enumerate(batches):
            most_attacks[batch.odds] = np.maximum(most_attacks[batch.odds], len(batch.attacks) - 1)
            for count in np.flatnonzero(batch.attacks).tolist():
                uses[count].append(number)
        # Odds that need the most attacks come first, so that the others can be cut off the end when they are done.
        order = np.argsort(-most_attacks)
        place, one_attack = np.argsort(order), self._one_attack[:, :, order]

        most_from_one = one_attack.shape[1] - 1
        totals: list[Array] = [
            np.zeros((self._states, (len(batch.attacks) - 1) * most_from_one + 1, len(batch.odds)), self._dtype)
            for batch in batches
        ]
        so_far = self._no_wounds(1)
        for count in range(most_attacks.max() + 1):
            if count:
                unfinished = np.count_nonzero(most_attacks >= count)
                so_far = _convolve(so_far[:, :, :unfinished], one_attack[:, :, :unfinished])
            for number in uses[count]:
                attacks, odds = batches[number]
                totals[number][:, : so_far.shape[1]] += attacks[count] * so_far.take(place[odds], axis=2)
        return totals

    def _means(self, batch: Batch, hit_rerolled: Array | int, wound_rerolled: Array | int) -> tuple[Array, Array]:
        """The mean hits and wounds, given the chances that each single reroll is used."""
        odds, attacks, added = batch.odds, mean_of(batch.attacks), mean_of(self._shape.sustained)
        skips = np.maximum(self._odds.lethal[odds], self._odds.mortal[odds])
        ordinary = attacks * self._hit.passed[odds] + hit_rerolled * self._fresh_hit.passed[odds]
        criticals = attacks * self._hit.critical[odds] + hit_rerolled * self._fresh_hit.critical[odds]
        skipping, rolling = criticals * skips, ordinary + criticals * (added + 1 - skips)
        wounding, rerolled_wounding = (
            die.passed[odds] + die.critical[odds] for die in (self._wound, self._fresh_wound)
        )
        return skipping + rolling, skipping + rolling * wounding + wound_rerolled * rerolled_wounding

    def _hit_die(self, reroll: Array) -> RollOutcomes:
        counts = RollOutcomes.of(self._odds.lowest_hit, self._odds.critical_hit, reroll).automatic_where(
            self._odds.lowest_hit == 0
        )
        return RollOutcomes(*(as_chances(count, 36, self._dtype) for count in counts))

    def _wound_die(self, reroll: Array) -> RollOutcomes:
        counts = RollOutcomes.of(self._odds.lowest_wound, self._odds.critical_wound, reroll)
        return RollOutcomes(*(as_chances(count, 36, self._dtype) for count in counts))

    def _no_wounds(self, chance: Array | int, state: int = 0) -> Array:
        """A distribution that puts `chance` on no unsaved wounds, in the given state."""
        counts: Array = np.zeros((self._states, 1, len(self._odds.lethal)), self._dtype)
        counts[state, 0] = chance
        return counts

    def _save(self, is_skipped: Array) -> Array:
        """The distribution that results from one wound."""
        failing = np.where(is_skipped, 36, self._odds.failed_saves)
        sides = (self._no_wounds(as_chances(count, 36, self._dtype)) for count in (36 - failing, failing))
        return np.concatenate(list(sides), axis=1)

    def _wound_roll(self, die: RollOutcomes, has_single_reroll: bool) -> Array:
        """The distribution that results from one ordinary hit."""
        return _add_padded(
            self._no_wounds(die.rerollable, _CAN_REROLL_WOUND if has_single_reroll else 0),
            self._no_wounds(die.failed),
            die.passed * self._save(0 * self._odds.devastating),
            die.critical * self._save(self._odds.devastating),
        )

    def _attack(self, die: RollOutcomes, wound_roll: Array, has_single_reroll: bool) -> Array:
        """The distribution that results from one attack."""
        skips = np.maximum(self._odds.lethal, self._odds.mortal)
        critical = _convolve(
            np.where(skips, self._save(self._odds.mortal), wound_roll),
            self._repeated(wound_roll, self._shape.sustained),
        )
        return _add_padded(
            self._no_wounds(die.rerollable, _CAN_REROLL_HIT if has_single_reroll else 0),
            self._no_wounds(die.failed),
            die.passed * wound_roll,
            die.critical * critical,
        )

    def _repeated(self, one: Array, times: Array) -> Array:
        """The sum of a random number of copies of `one`, by Horner's rule. `times` has the chance of each number."""
        counts = self._no_wounds(times[-1])
        for chance in times[-2::-1]:
            counts = _convolve(counts, one)
            counts[0, 0] += chance
        return counts


def _use_single_reroll(counts: Array, bit: int, roll_again: Array) -> tuple[Array, Array | int]:
    """Roll one more die in the states that have `bit` set, which must be the highest bit still in use.

    Returns the distribution without that bit, and the chance that the reroll was used.
    """
    if len(counts) <= bit:
        return counts, 0
    rerollable = counts[bit:]
    return _add_padded(counts[:bit], _convolve(rerollable, roll_again[:bit])), rerollable.sum(axis=(0, 1))


def _convolve(first: Array, second: Array) -> Array:
    """The distribution of the sum of two independent counts. It loops over `second`, which should be the shorter."""
    length = first.shape[1]
    result = np.zeros((len(first), length + second.shape[1] - 1, first.shape[2]), first.dtype)
    for other, count in zip(*np.nonzero(second.any(axis=2)), strict=True):
        for state in range(len(first)):
            result[state | other, count : count + length] += first[state] * second[other, count]
    return result


def _add_padded(*parts: Array) -> Array:
    """Add distributions item by item, padding the shorter ones with zeros."""
    result = np.zeros_like(max(parts, key=lambda part: part.shape[1]))
    for part in parts:
        result[:, : part.shape[1]] += part
    return result
