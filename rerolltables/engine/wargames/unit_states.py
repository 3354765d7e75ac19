"""Which model of a unit takes the next attack after each number of wounds lost, and what that attack then does."""

from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, row_tail_sums, runs, stacked, sum_by_index
from rerolltables.engine.wargames.attack_by_attack import Attack
from rerolltables.engine.wargames.attack_rules import Die, as_chances, chances_from_zero, count_faces, mean_of
from rerolltables.engine.wargames.damage import DamageRoll, Damages
from rerolltables.engine.wargames.weapons import Attacks, Weapons

_ALWAYS_PASSES = np.array([[0, 36, 0], [0, 0, 0], [0, 36, 0]])[:, :, None, None]  # as `_die` gives it


class States(NamedTuple):
    """A row for each number of wounds lost, and a column for each unit. Past a unit's end, it is wiped out."""

    member: Array  # which of the unit's rows takes the next attack
    room: Array  # the most wounds that the next attack can take
    slain: Array

    @classmethod
    def of(cls, rows: Attacks, first: Array, depths: Array) -> "States":
        """Each unit is in so many consecutive rows, from its `first`."""
        unit, member = runs(depths)
        wounds, models = (column[first[unit] + member] for column in (rows.wounds, rows.models))
        sizes, counts = (sum_by_index(unit, values, len(first)) for values in (wounds * models, models))
        row_of_model = np.repeat(np.arange(len(unit)), models)
        model, hurt = runs(wounds[row_of_model])
        row, (owner, lost), (_, slain) = row_of_model[model], runs(sizes), runs(counts)

        states = cls(*(np.tile(end, (sizes.max() + 1, 1)) for end in (depths - 1, 0 * sizes, counts)))
        states.member[lost, owner] = member[row]
        states.room[lost, owner] = np.where(rows.carries[first][owner], sizes[owner] - lost, wounds[row] - hurt)
        states.slain[lost, owner] = slain[model]
        return states

    def take(self, units: Array) -> "States":
        return States(*(table.take(units, axis=1) for table in self))

    def chances_slain(self, chances: Array) -> Array:
        """From the chance of each state, a row for each unit with the chance of each number of models slain."""
        units, width = chances.shape[1], self.slain.max() + 1
        return sum_by_index(self.slain + width * np.arange(units), chances, units * width).reshape(units, width)


def attack_on(
    states: States, weapons: Weapons, damages: Damages, first: Array, declines_lethal: Array, may_reroll_damage: bool
) -> Attack:
    """`first` is each weapon's row against the unit's first. They all have the same sustained hits."""
    odds, taking, dtype = weapons.odds.take(first), first + states.member, weapons.dtype
    hit = np.where(odds.lowest_hit == 0, _ALWAYS_PASSES, _die(odds.lowest_hit, odds.critical_hit, odds.hit_reroll, 3))
    wound = _die(odds.lowest_wound, odds.critical_wound, odds.wound_reroll, 4)
    failing = weapons.odds.failed_saves[taking]
    if_critical, if_automatic = (
        np.where(skips, 36, failing) for skips in (weapons.odds.devastating[taking], odds.mortal)
    )

    kinds, kind = np.unique(damages.kind[taking], return_inverse=True)
    kind = kind.reshape(taking.shape)
    if may_reroll_damage:
        rolls = list(map(damages.by_total, kinds.tolist()))
    else:  # the roll is then as good as one outcome
        rolls = [
            DamageRoll(Die(*np.array([[1], [1], [0]], dtype)), damages.chances(one)[None]) for one in kinds.tolist()
        ]
    damage = stacked([np.array(roll.die) for roll in rolls]).transpose(1, 2, 0).take(kind, axis=2)
    points = stacked([roll.points for roll in rolls])
    lost = np.arange(min(points.shape[2], states.room.max() + 1))[:, None, None]
    exactly, at_least = (
        table[:, :, : len(lost)].transpose(1, 2, 0).take(kind, axis=2) for table in (points, row_tail_sums(points))
    )
    return Attack(
        dice=(Die(*as_chances(hit, 36, dtype)), Die(*as_chances(wound, 36, dtype)), Die(*damage)),
        sustained=chances_from_zero(weapons.total(weapons.rules.sustained[first[0]])),
        skips=np.maximum(odds.lethal * ~declines_lethal, odds.mortal).astype(dtype),
        unsaved=as_chances(np.array([0 * failing, failing, if_critical, if_automatic]), 36, dtype),
        moves=np.where(lost == states.room, at_least, exactly) * (lost <= states.room),
        mean_damage=mean_of(points).T.take(kind, axis=1),
    )


def _die(lowest_pass: Array, lowest_critical: Array, reroll: Array, outcomes: int) -> Array:
    """The parts of a Die for a hit or wound roll, out of 36. Outcomes after the first three are never rolled."""
    faces, again = np.zeros((2, outcomes, 1, len(reroll)), int)
    faces[:3, 0], again[:2, 0] = count_faces(lowest_pass, lowest_critical, reroll)
    return np.array([6 * faces, 6 * (faces - again), again.sum(axis=0) * faces])
