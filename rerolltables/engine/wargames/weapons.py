"""Weapons and their targets, a pair in each row: the rules in force, the rolls needed, and the number of attacks."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.totals.distribution import Distribution
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.wargames import attack_rules
from rerolltables.engine.wargames.attack_rules import Rules, chances_from_zero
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
    # A buff's single rerolls are kept out of the rules, because a whole squad has only one of each.
    one_hit: Array
    one_wound: Array
    one_damage: Array
    one_roll: Array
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


class Odds(NamedTuple):
    """The rolls needed and the rules in force, with one kind of attack in each row."""

    lowest_hit: Array  # 0 where there is no roll
    critical_hit: Array
    hit_reroll: Array
    lowest_wound: Array
    critical_wound: Array
    wound_reroll: Array
    failed_saves: Array  # out of 36
    lethal: Array
    mortal: Array
    devastating: Array

    def take(self, rows: Array) -> "Odds":
        return Odds(*(column[rows] for column in self))


class Weapons:
    """Some rows with their rules applied. Chances are floats, or exact fractions if `dtype` is object."""

    def __init__(self, rows: Attacks, catalog: Catalog, dtype: type) -> None:
        self.rows, self.catalog, self.dtype = rows, catalog, dtype
        self.rules = rules = Rules(*(column.take(rows.rules) for column in catalog.rules))
        self.odds = _odds(rows, rules)
        # The columns that decide a row's number of attacks, in the order that `attacks` takes them.
        blast = (rules.blast + rules.cleave) * (rows.models // 5)
        self.counts = [rows.attackers, rows.attacks, rules.more_attacks, blast]
        self.attacks = cache(self._attacks)

    def total(self, index: int) -> Distribution:
        """Of one of the catalog's rolls."""
        return total_of(self.catalog.rolls[index], 1, self.dtype)

    def _attacks(self, attackers: int, attacks: int, more: int, blast: int) -> Array:
        """The chance of each number of attacks."""
        each = self.total(attacks).mapped(lambda total: np.maximum(total, 0)) + self.total(more).shifted(blast)
        return chances_from_zero(each.summed(attackers))


def _odds(rows: Attacks, rules: Rules) -> Odds:
    is_automatic = (rows.hit == 0) | (rules.torrent > 0)
    to_hit = np.minimum(rows.hit + rules.number_to_hit, 6)
    lowest_hit, critical_hit = attack_rules.lowest_faces(
        to_hit, rules.hit, rules.critical_hit, rules.critical_hits_pass
    )
    return Odds(
        np.where(is_automatic, 0, lowest_hit),
        critical_hit,
        rules.hit_reroll,
        *attack_rules.lowest_faces(rows.wound, rules.wound, rules.critical_wound, rules.critical_wounds_pass),
        rules.wound_reroll,
        attack_rules.failed_saves(rows.save, rows.invulnerable, rows.ap, rules),
        rules.lethal * ~rows.declines_lethal,
        rules.mortal,
        rules.devastating,
    )
