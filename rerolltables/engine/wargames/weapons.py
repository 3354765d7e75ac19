"""From a weapon, its target and its rules to the two distributions that decide the casualties.

Those are the number of unsaved wounds, and the damage of each. A sweep has few distinct ones of either, so each is
computed once.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, distinct, groups
from rerolltables.engine.totals.distribution import Distribution
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.wargames import attack_rules
from rerolltables.engine.wargames.attack_rules import Rules, chances_from_zero
from rerolltables.engine.wargames.casualties import damage_after_ward
from rerolltables.engine.wargames.volley import Batch, Odds, Shape, VolleySolver
from rerolltables.notation.rolls import Roll


class Attacks(NamedTuple):
    """One weapon against one target in each row. `attacks`, `damage` and `rules` are indices into a Catalog."""

    attackers: Array
    attacks: Array
    hit: Array  # 0 where there is no roll
    wound: Array
    ap: Array
    damage: Array
    save: Array
    invulnerable: Array
    ward: Array
    wounds: Array
    models: Array
    carries: Array
    needed: Array
    rules: Array
    # A buff's single rerolls are kept out of the rules, because only one weapon of a squad gets each.
    one_hit: Array
    one_wound: Array
    declines_lethal: Array

    def take(self, rows: Array) -> "Attacks":
        return Attacks(*(column[rows] for column in self))

    def followed_by(self, other: "Attacks") -> "Attacks":
        return Attacks(*map(np.concatenate, zip(self, other, strict=True)))


class Catalog(NamedTuple):
    """The rolls and the sets of rules that rows refer to."""

    rolls: Sequence[Roll]
    rules: Rules  # each field is an array, with an item for each set. A roll is given by its index

    @classmethod
    def of(cls, rolls: Sequence[Roll], rule_sets: Sequence[Rules]) -> "Catalog":
        in_rules = dict.fromkeys(getattr(one, name) for one in rule_sets for name in attack_rules.ROLL_FIELDS)
        index_of = {roll: index for index, roll in enumerate(in_rules, len(rolls))}
        table = [[index_of[value] if isinstance(value, Roll) else value for value in one] for one in rule_sets]
        return cls([*rolls, *in_rules], Rules(*np.array(table, np.int32).T))


class Weapons:
    """The volleys and the damage of some rows, in floats or in exact fractions.

    Rows with the same `volley` have the same unsaved wounds, and rows with the same `damage_kind` the same damage.
    Both are numbered in sorted order, so any subset of the rows numbers them in the same relative order.
    """

    def __init__(self, rows: Attacks, catalog: Catalog, dtype: type) -> None:
        self.rows, self.catalog, self.dtype = rows, catalog, dtype
        self._rules = rules = Rules(*(column.take(rows.rules) for column in catalog.rules))
        halving = rules.half_damage * (1 + rules.halves_bonuses + 2 * rules.halves_down)
        self._ward = np.minimum(rows.ward, rules.ward)
        self._damage_samples, self.damage_kind = distinct(
            rows.damage, rules.more_damage, rules.damage, rules.less_damage, halving, self._ward
        )
        self.damage = cache(self._damage)

        odds, shapes, counts = self._odds(), self._shapes(), self._counts()
        samples, self.volley = distinct(*shapes, *counts, *odds)
        self._unsaved: list[Array] = [np.zeros(0)] * len(samples)
        self._figures = np.empty((4, len(samples)))
        for (sustained, one_hit, one_wound), volleys in groups(*(column[samples] for column in shapes)):
            shape = Shape(chances_from_zero(self._total(sustained)), bool(one_hit), bool(one_wound))
            rows_of = samples[volleys]
            self._solve(volleys, shape, Odds(*(column[rows_of] for column in odds)), [one[rows_of] for one in counts])
        self.mean_hits, self.mean_wounds, self.mean_unsaved, most_unsaved = self._figures[:, self.volley]
        self.most_unsaved = most_unsaved.astype(int)

    def unsaved(self, volleys: Array) -> Array:
        """A row for each of these volleys, with the chance of each number of unsaved wounds."""
        parts = [self._unsaved[volley] for volley in volleys.tolist()]
        lengths = np.array([len(part) for part in parts])
        table: Array = np.zeros((len(parts), lengths.max()), self.dtype)
        table[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(parts)
        return table

    def damage_figures(self) -> tuple[Array, Array]:
        """For each row, the mean and the most damage of one unsaved wound."""
        kinds = [self.damage(kind) for kind in range(len(self._damage_samples))]
        means = np.array([float(chances @ np.arange(len(chances))) for chances in kinds])
        return means[self.damage_kind], np.array([len(chances) - 1 for chances in kinds])[self.damage_kind]

    def _damage(self, kind: int) -> Array:
        """The chance of each amount of damage from one unsaved wound."""
        row = self._damage_samples[kind]
        rules = Rules(*(int(column[row]) for column in self._rules))
        own, bonus = self._total(self.rows.damage[row]), self._total(rules.more_damage).shifted(rules.damage)
        halved = _halved_down if rules.halves_down else _halved_up
        if not rules.half_damage:
            total = own + bonus
        elif rules.halves_bonuses:
            total = (own + bonus).mapped(halved)
        else:
            total = own.mapped(halved) + bonus
        modified = total.shifted(rules.less_damage).mapped(lambda points: np.maximum(points, 1))
        return damage_after_ward(chances_from_zero(modified), int(self._ward[row]), self.dtype)

    def _odds(self) -> Odds:
        rows, rules = self.rows, self._rules
        is_automatic = (rows.hit == 0) | (rules.torrent > 0)
        to_hit = np.minimum(rows.hit + rules.number_to_hit, 6)
        lowest_hit, critical_hit = attack_rules.lowest_faces(
            to_hit, rules.hit, rules.critical_hit, rules.criticals_pass
        )
        return Odds(
            np.where(is_automatic, 0, lowest_hit),
            critical_hit,
            rules.hit_reroll,
            *attack_rules.lowest_faces(rows.wound, rules.wound, rules.critical_wound, rules.criticals_pass),
            rules.wound_reroll,
            attack_rules.failed_saves(rows.save, rows.invulnerable, rows.ap, rules),
            rules.lethal * ~rows.declines_lethal,
            rules.mortal,
            rules.devastating,
        )

    def _shapes(self) -> list[Array]:
        """The columns that decide a row's Shape."""
        rows, rules = self.rows, self._rules
        return [rules.sustained, rules.one_hit | rows.one_hit, rules.one_wound | rows.one_wound]

    def _counts(self) -> list[Array]:
        """The columns that decide a row's number of attacks."""
        rows, rules = self.rows, self._rules
        return [rows.attackers, rows.attacks, rules.more_attacks, (rules.blast + rules.cleave) * (rows.models // 5)]

    def _solve(self, volleys: Array, shape: Shape, odds: Odds, counts: Sequence[Array]) -> None:
        """Work out these volleys, which have the same shape."""
        samples, odds_of_volley = distinct(*odds)
        solver = VolleySolver(shape, Odds(*(column[samples] for column in odds)), self.dtype)
        most_from_one = _most_unsaved_from_one(odds, len(shape.sustained))
        by_count = list(groups(*counts))
        batches = [Batch(self._attacks(*key), odds_of_volley[same]) for key, same in by_count]
        for (_, same), batch, solved in zip(by_count, batches, solver.solve(batches), strict=True):
            for volley, chances in zip(volleys[same].tolist(), solved.unsaved, strict=True):
                self._unsaved[volley] = chances
            mean = solved.unsaved @ np.arange(solved.unsaved.shape[1])
            most = (len(batch.attacks) - 1) * most_from_one[same]
            self._figures[:, volleys[same]] = solved.mean_hits, solved.mean_wounds, mean, most

    def _attacks(self, attackers: int, attacks: int, more: int, blast: int) -> Array:
        """The chance of each number of attacks."""
        each = self._total(attacks).mapped(lambda total: np.maximum(total, 0)) + self._total(more).shifted(blast)
        return chances_from_zero(each.summed(attackers))

    def _total(self, index: int) -> Distribution:
        return total_of(self.catalog.rolls[index], 1, self.dtype)


def _most_unsaved_from_one(odds: Odds, most_hits: int) -> Array:
    """The most unsaved wounds of one attack, whose critical hit makes up to `most_hits`."""
    has_roll = odds.lowest_hit > 0
    skips_wound_roll = has_roll & (odds.lethal + odds.mortal > 0)
    return np.select([odds.lowest_hit > 6, odds.lowest_wound > 6, has_roll], [0, skips_wound_roll, most_hits], 1)


def _halved_down(damage: Array) -> Array:
    return np.asarray(np.maximum(damage // 2, 1))


def _halved_up(damage: Array) -> Array:
    return ceil_div(damage, np.array(2))
