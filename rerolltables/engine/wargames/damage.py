"""The damage of one unsaved wound: its roll, any reroll, the modifiers, and the ward."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, distinct, stacked
from rerolltables.engine.percentiles import TOO_CLOSE
from rerolltables.engine.totals.distribution import Distribution
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.wargames.attack_rules import Die, Rules, as_chances, chances_from_zero, mean_of
from rerolltables.engine.wargames.weapons import Weapons
from rerolltables.notation.rolls import Dice, Roll


class DamageRoll(NamedTuple):
    die: Die  # its outcomes are the totals of the weapon's own roll
    points: Array  # a row for each total, with the chance of each amount of damage in the end


class Damages:
    """Rows with the same `kind` deal the same damage. Each kind is computed once."""

    def __init__(self, weapons: Weapons) -> None:
        self._weapons, rows, rules = weapons, weapons.rows, weapons.rules
        halving = rules.half_damage * (1 + rules.halves_bonuses + 2 * rules.halves_down)
        self._ward = np.minimum(rows.ward, rules.ward)
        self._samples, self.kind = distinct(
            rows.damage, rules.damage_reroll, rules.more_damage, rules.damage, rules.less_damage, halving, self._ward
        )
        self.chances, self.by_total = cache(self._chances), cache(self._by_total)

    def figures(self) -> tuple[Array, Array]:
        """For each row, the mean and the most damage."""
        kinds = [self.chances(kind) for kind in range(len(self._samples))]
        means = np.array([float(mean_of(chances)) for chances in kinds])
        return means[self.kind], np.array([len(chances) - 1 for chances in kinds])[self.kind]

    def _chances(self, kind: int) -> Array:
        """The chance of each amount of damage."""
        row = self._samples[kind]
        if not self._weapons.rules.damage_reroll[row]:
            return self._after(self._weapons.total(self._weapons.rows.damage[row]), row)
        die, points = self.by_total(kind)
        return np.asarray((die.standing + die.rerolled) @ points)

    def _by_total(self, kind: int) -> DamageRoll:
        row, weapons = self._samples[kind], self._weapons
        totals, die = _damage_die(weapons.catalog.rolls[weapons.rows.damage[row]], weapons.dtype)
        if weapons.rules.damage_reroll[row]:
            is_low = totals < float(die.fresh @ totals) - TOO_CLOSE
            die = Die(die.fresh, die.standing * ~is_low, die.rerolled + die.fresh * die.standing[is_low].sum())
        return DamageRoll(die, stacked([self._after(Distribution.certain(one, weapons.dtype), row) for one in totals]))

    def _after(self, own: Distribution, row: int) -> Array:
        """The chance of each amount of damage, given the total of the weapon's own roll."""
        rules = Rules(*(int(column[row]) for column in self._weapons.rules))
        bonus = self._weapons.total(rules.more_damage).shifted(rules.damage)
        halved = _halved_down if rules.halves_down else _halved_up
        if not rules.half_damage:
            total = own + bonus
        elif rules.halves_bonuses:
            total = (own + bonus).mapped(halved)
        else:
            total = own.mapped(halved) + bonus
        modified = total.shifted(rules.less_damage).mapped(lambda points: np.maximum(points, 1))
        return _after_ward(chances_from_zero(modified), int(self._ward[row]), self._weapons.dtype)


def _damage_die(roll: Roll, dtype: type) -> tuple[Array, Die]:
    """The totals that a roll can have, and their chances. A reroll that is written in it, as in d6ro1, counts."""
    fresh, standing, share = _without_rerolls(roll)
    totals = [total_of(one, 1, dtype) for one in (roll, fresh, standing)]
    lowest, highest = min(total.lowest for total in totals), max(total.highest for total in totals)
    whole, fresh_chances, standing_chances = (
        as_chances(total.padded(lowest, highest), total.weights.sum(), dtype) for total in totals
    )
    standing_chances = standing_chances * (share if dtype is object else float(share))
    die = Die(fresh_chances, standing_chances, np.maximum(whole - standing_chances, 0))
    possible = np.flatnonzero((whole > 0) | ((fresh_chances > 0) & (share > 0)))
    return lowest + possible, Die(*(chances[possible] for chances in die))


def _without_rerolls(roll: Roll) -> tuple[Roll, Roll, Fraction]:
    """The roll with no reroll; the roll given that no die is rerolled; and the chance of that.

    Where the dice that are rerolled cannot be told from their faces, as in d6(1x), the whole roll counts as rerolled.
    """
    fresh, standing, share = list(roll.terms), list(roll.terms), Fraction(1)
    for place, term in enumerate(roll.terms):
        dice = term.part
        if not (term.rerolls or any(one.reroll for one in Roll((term,)).all_dice())):
            continue
        if term.rerolls or not isinstance(dice, Dice) or not dice.reroll or dice.explode:
            return roll, roll, Fraction(0)
        faces = tuple(face for face in dice.faces() if not dice.reroll.fits(face))
        share *= Fraction(len(faces), len(dice.faces())) ** dice.number
        fresh[place] = term._replace(part=dice._replace(reroll=None))
        standing[place] = term._replace(part=dice._replace(reroll=None, die=faces or dice.die))
    return roll._replace(terms=tuple(fresh)), roll._replace(terms=tuple(standing)), share


def _after_ward(damage: Array, ward: int, dtype: type) -> Array:
    """The chance of each amount of damage, after a ward roll is made against every point of it."""
    if ward > 6:
        return damage
    point, left = as_chances(np.array([7 - ward, ward - 1]), 6, dtype), damage[-1:]
    for chance in damage[-2::-1]:
        left = np.convolve(left, point)
        left[0] += chance
    return left


def _halved_down(damage: Array) -> Array:
    return np.asarray(np.maximum(damage // 2, 1))


def _halved_up(damage: Array) -> Array:
    return ceil_div(damage, np.array(2))
