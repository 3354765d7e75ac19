"""One d20 attack: a natural roll, a bonus against armor, critical hits, and damage. Or a saving throw for half.

Under the rules `pf2`, a roll has one of four degrees of success, and a critical one doubles the damage.
"""

from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, clamp_open_interval, head_sums, tail_sums
from rerolltables.engine.totals.distribution import MIN_WEIGHT, Distribution, keep_possible, mixture
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.notation.roll_size import starts_with_d20
from rerolltables.notation.rolls import Roll

_CRITICAL_MARGIN = 10
_CRITICAL_FAILURE, _FAILURE, _SUCCESS, _CRITICAL_SUCCESS = range(4)


class Strike(NamedTuple):
    roll: Roll
    rerolls: int
    bonus: Roll
    armor: int
    crit: int
    damage: Roll
    first_hit: Roll | None
    dc: int | None
    save: int
    crit_extra: Roll | None
    penalty: int  # on a turn's second attack; `turn` applies it
    is_pf2: bool

    def weights(self, dtype: type) -> tuple[Any, Any, Any]:
        """The weights of a miss, an ordinary hit and a critical hit. A failed saving throw is an ordinary hit."""
        if not self.is_pf2 and self.dc is None:
            return _attack_roll(self.roll, self.bonus, self.rerolls, self.armor, self.crit, dtype)
        if not self.is_pf2 and self.dc is not None:
            return self._saving_throw(self.dc, dtype)
        critical_failure, failure, success, critical_success = self._degrees(dtype)
        if self.dc is None:
            return critical_failure + failure, success, critical_success
        return success + critical_success, failure, critical_failure

    def damages(self, dtype: type, *, is_first: bool = False) -> tuple[Distribution, Distribution, Distribution]:
        """The damage of a miss, an ordinary hit and a critical hit. With `is_first`, a hit deals `first_hit`."""
        dealt = self.first_hit if is_first and self.first_hit is not None else self.damage
        crit_extra = self.crit_extra if self.dc is None else None
        return self._miss_damage(dtype), *_hit_damage(dealt, crit_extra, self.is_pf2, dtype)

    def _miss_damage(self, dtype: type) -> Distribution:
        nothing = Distribution.certain(0, dtype)
        if self.dc is None:
            return nothing
        half = _half_damage(self.damage, dtype)
        if not self.is_pf2:
            return half
        _, _, success, critical_success = self._degrees(dtype)
        return mixture([(success, half), (critical_success, nothing)]) if success else nothing

    def _degrees(self, dtype: type) -> tuple[Any, ...]:
        """Those of our attack roll, or of the target's saving throw."""
        if self.dc is None:
            return _degrees(self.roll, self.bonus, self.rerolls, self.armor, self.crit, dtype)
        return _degrees(self.roll, Roll((), self.save), -self.rerolls, self.dc, inf, dtype)

    def _saving_throw(self, dc: int, dtype: type) -> tuple[Any, Any, Any]:
        natural = total_of(self.roll, 1, dtype).rerolled(-self.rerolls)
        needed = dc - self.save
        saves = natural.totals >= needed
        sides: Array = np.array([natural.weights[saves].sum(), natural.weights[~saves].sum()], dtype)
        saved, failed = keep_possible(sides, np.array([natural.most >= needed, natural.least < needed]))
        return saved, failed, 0


@lru_cache(maxsize=1024)
def _attack_roll(roll: Roll, added: Roll, rerolls: int, armor: int, crit: int, dtype: type) -> tuple[Any, Any, Any]:
    natural, bonus = _rolled(roll, added, rerolls, dtype)
    faces = natural.totals

    # For each natural roll, the weight of the bonuses that reach the armor, and of those that fall short.
    bonus_needed = np.clip(armor - faces - bonus.lowest, 0, len(bonus.weights))
    enough = keep_possible(tail_sums(bonus.weights)[bonus_needed], faces + bonus.most >= armor)
    short = keep_possible(head_sums(bonus.weights)[bonus_needed], faces + bonus.least < armor)

    is_fumble = faces == 1
    is_critical = (faces >= crit) & ~is_fumble
    ordinary = natural.weights * ~(is_fumble | is_critical)
    any_bonus = bonus.weights.sum()
    miss = keep_possible(ordinary * short, (ordinary > 0) & (short > 0)).sum()
    miss += any_bonus * natural.weights[is_fumble].sum()
    hit = keep_possible(ordinary * enough, (ordinary > 0) & (enough > 0)).sum()
    critical = any_bonus * natural.weights[is_critical].sum()
    if not critical and natural.highest < crit <= natural.most:  # possible, but in the truncated tail
        critical = MIN_WEIGHT
    return miss, hit, critical


@lru_cache(maxsize=1024)
def _degrees(roll: Roll, added: Roll, rerolls: int, goal: int, crit: float, dtype: type) -> tuple[Any, ...]:
    """The weight of each degree of success, from the worst. From a natural `crit` up, a success is a critical one."""
    natural, bonus = _rolled(roll, added, rerolls, dtype)
    faces = natural.totals[:, None]
    edges = np.array([-inf, goal - _CRITICAL_MARGIN + 1, goal, goal + _CRITICAL_MARGIN, inf])
    places = np.clip(edges - faces - bonus.lowest, 0, len(bonus.weights)).astype(int)
    # For each natural roll, the weight of the bonuses that give each degree by the numbers alone.
    by_numbers = -np.diff(tail_sums(bonus.weights)[places])
    luck = (faces == natural.most) * 1 - (faces == natural.least)
    degree = np.clip(np.arange(4) + luck, _CRITICAL_FAILURE, _CRITICAL_SUCCESS)
    degree[(degree == _SUCCESS) & (faces >= crit) & (luck == 0)] = _CRITICAL_SUCCESS
    weights = keep_possible(natural.weights[:, None] * by_numbers, (natural.weights[:, None] > 0) & (by_numbers > 0))
    return tuple(weights[degree == one].sum() for one in range(4))


@lru_cache(maxsize=64)
def _rolled(roll: Roll, added: Roll, rerolls: int, dtype: type) -> tuple[Distribution, Distribution]:
    """The natural roll, after its rerolls, and all that is added to it."""
    natural, bonus = _natural_and_bonus(roll, added)
    return total_of(natural, 1, dtype).rerolled(rerolls), total_of(bonus, 1, dtype)


def chances(weights: tuple[float, float, float]) -> tuple[float, float]:
    """The chances that an attack with these `weights` hits, and that it is critical."""
    miss, hit, critical = weights
    return _chance(hit + critical, miss), _chance(critical, hit + miss)


def _natural_and_bonus(roll: Roll, bonus: Roll) -> tuple[Roll, Roll]:
    """Move to the bonus what is not the natural roll: the constant, and any dice after a d20, as in d20+d4+5."""
    if not roll.terms:
        return roll, bonus
    count = 1 if starts_with_d20(roll) else len(roll.terms)
    return Roll(roll.terms[:count]), Roll(roll.terms[count:] + bonus.terms, roll.constant + bonus.constant)


@lru_cache(maxsize=256)
def _hit_damage(roll: Roll, crit_extra: Roll | None, is_pf2: bool, dtype: type) -> tuple[Distribution, Distribution]:
    """The damage of an ordinary hit and of a critical hit."""
    once = total_of(roll, 1, dtype)
    twice = once.times(2) if is_pf2 else once + total_of(roll.without_constants(), 1, dtype)
    if crit_extra is not None:
        twice += total_of(crit_extra, 1, dtype)
    return at_least_zero(once), at_least_zero(twice)


@lru_cache(maxsize=64)
def _half_damage(roll: Roll, dtype: type) -> Distribution:
    """Half of the damage, rounded down."""
    whole = at_least_zero(total_of(roll, 1, dtype))
    half = Distribution.of(whole.totals // 2, whole.weights)
    return replace(half, most=whole.most) if whole.most > whole.highest else half


def at_least_zero(damage: Distribution) -> Distribution:
    return damage.mapped(lambda total: np.maximum(total, 0))


def _chance(weight: float, rest: float) -> float:
    """The chance of an event, from its weight and the weight of everything else."""
    chance = np.array([weight / (weight + rest)])
    return float(clamp_open_interval(chance, np.array([weight > 0]), np.array([rest == 0]))[0])
