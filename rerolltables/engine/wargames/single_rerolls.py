"""Which weapons of a large squad should get a buff's "reroll one hit" and "reroll one wound".

Solving the squad once for each pair of weapons would take the cube of its size. Here the unit's state goes forward
once for each weapon that may already have had a reroll, and meets the value of the remaining weapons coming backward.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.percentiles import EQUAL_WITHIN
from rerolltables.engine.wargames.attack_sequence import with_best_lethal
from rerolltables.engine.wargames.casualties import Unit, transitions
from rerolltables.engine.wargames.weapons import Attacks, Catalog, Weapons

_PLAIN, _HIT, _WOUND, _BOTH = range(4)  # the rerolls that a weapon has


def best_places(squad: Attacks, catalog: Catalog) -> tuple[int, int]:
    """The places of the two weapons, for the highest mean_lost and then the most unsaved wounds."""
    size, unit = len(squad.rules), Unit(int(squad.wounds[0]), int(squad.models[0]), bool(squad.carries[0]))
    rows, kinds = squad.take(np.repeat(np.arange(size), 4)), np.tile(np.arange(4), size)
    rows = rows._replace(one_hit=rows.one_hit & (kinds & _HIT > 0), one_wound=rows.one_wound & (kinds & _WOUND > 0))
    weapons = Weapons(with_best_lethal(rows, catalog), catalog, float)

    @lru_cache(maxsize=8)
    def transitions_of(damage_kind: int, *volleys: int) -> Array:
        return transitions(weapons.unsaved(np.array(volleys)), weapons.damage(damage_kind), unit)

    def of_weapon(place: int) -> Array:
        return transitions_of(int(weapons.damage_kind[4 * place]), *weapons.volley[4 * place : 4 * place + 4].tolist())

    # For each weapon and its rerolls, the mean wounds lost in the end from each state, if no later weapon has one.
    values, later = np.empty((size, 4, unit.size + 1)), np.arange(unit.size + 1.0)
    for place in reversed(range(size)):
        values[place] = [_backward(later, transition, unit) for transition in of_weapon(place)]
        later = values[place, _PLAIN]

    lost = np.empty((size, size))  # by the place of the hit's reroll, and then of the wound's
    plain = np.eye(1, unit.size + 1)
    after_hit = after_wound = plain[:0]  # a state for each earlier weapon that could have had that reroll
    for place, value in enumerate(values):
        lost[place, place] = plain[0] @ value[_BOTH]
        lost[:place, place], lost[place, :place] = after_hit @ value[_WOUND], after_wound @ value[_HIT]
        without, with_hit, with_wound, _ = of_weapon(place)
        after_hit = np.vstack([_forward(after_hit, without, unit), _forward(plain, with_hit, unit)])
        after_wound = np.vstack([_forward(after_wound, without, unit), _forward(plain, with_wound, unit)])
        plain = _forward(plain, without, unit)

    each = weapons.mean_unsaved.reshape(size, 4)
    added = each - each[:, [_PLAIN]]
    unsaved = np.where(np.eye(size, dtype=bool), added[:, _BOTH], np.add.outer(added[:, _HIT], added[:, _WOUND]))
    unsaved = np.where(lost * (1 + EQUAL_WITHIN) >= lost.max(), each[:, _PLAIN].sum() + unsaved, -1)
    return divmod(int(np.argmax(unsaved * (1 + EQUAL_WITHIN) >= unsaved.max())), size)


def _blocks(transition: Array, unit: Unit) -> Iterator[tuple[slice, Array]]:
    """For each number of models already slain: those states, and their chances of going to each from there on."""
    slays_the_rest = transition[:, unit.size]
    for gone in range(0, unit.size, unit.wounds):
        left = unit.size - gone
        yield slice(gone, gone + unit.wounds), np.column_stack([transition[:, :left], slays_the_rest])
        slays_the_rest = slays_the_rest + transition[:, left - unit.wounds : left].sum(axis=1)


def _forward(states: Array, transition: Array, unit: Unit) -> Array:
    after = np.zeros_like(states)
    after[:, -1] = states[:, -1]
    for hurt, block in _blocks(transition, unit):
        after[:, hurt.start :] += states[:, hurt] @ block
    return after


def _backward(values: Array, transition: Array, unit: Unit) -> Array:
    before = values.copy()
    for hurt, block in _blocks(transition, unit):
        before[hurt] = block @ values[hurt.start :]
    return before
