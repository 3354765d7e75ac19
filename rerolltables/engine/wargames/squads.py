"""Squads: several weapons that attack one unit, one after another.

The weapons of a squad are consecutive rows, and they all have the same target.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, batches, distinct, groups, runs
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.percentiles import EQUAL_WITHIN
from rerolltables.engine.wargames.attack_sequence import Blows, Outcome, Targets, fill_in, is_better, with_best_lethal
from rerolltables.engine.wargames.casualties import MAX_CELLS, Casualties, Unit, after_volley, most_lost, transitions
from rerolltables.engine.wargames.weapons import Attacks, Catalog

_TRIES_PER_SEARCH = 4
_PLAIN, _HIT, _WOUND, _BOTH = range(4)  # the rerolls that a weapon has


class Squads(NamedTuple):
    first: Array  # the row of each squad's first weapon
    sizes: Array

    @classmethod
    def of(cls, sizes: Array) -> "Squads":
        return cls(np.cumsum(sizes) - sizes, sizes)

    def take(self, squads: Array) -> "Squads":
        return Squads(self.first[squads], self.sizes[squads])

    def rows(self) -> Array:
        """The rows of all their weapons, in order."""
        squad, place = runs(self.sizes)
        return np.asarray(self.first[squad] + place)


def solve_squads(rows: Attacks, sizes: Array, catalog: Catalog) -> Outcome:
    """The outcome of each squad. A buff's single reroll is tried on each weapon, and the best result is kept."""
    squads = Squads.of(sizes)
    hit_choices, wound_choices = (
        np.where(np.logical_or.reduceat(has, squads.first), sizes, 1) for has in (rows.one_hit, rows.one_wound)
    )
    # Trying each choice on all the squads at once is quickest for many small squads. A large one is searched alone.
    choices = hit_choices * wound_choices
    places = np.zeros((2, len(sizes)), int)
    is_searched = choices > _most_tried(choices)
    for squad in reported(np.flatnonzero(is_searched).tolist()):
        places[:, squad] = _best_places(rows.take(squads.take(np.array([squad])).rows()), catalog)
    hit_choices[is_searched] = wound_choices[is_searched] = 1
    best = _solve(rows, sizes, catalog, *np.repeat(places, sizes, axis=1))
    for hit_place, wound_place in product(range(hit_choices.max()), range(wound_choices.max())):
        trying = np.flatnonzero((hit_place < hit_choices) & (wound_place < wound_choices))
        if len(trying) and (hit_place or wound_place):
            outcome = _solve(rows.take(squads.take(trying).rows()), sizes[trying], catalog, hit_place, wound_place)
            better = is_better(outcome, best.take(trying))
            best.put(trying[better], outcome.take(better))
    return best


def _most_tried(choices: Array) -> int:
    """Squads with more choices than this are searched alone, which takes about as long as a few more tries of all."""
    limits = np.unique(np.append(choices, 1))
    searched = len(choices) - np.searchsorted(np.sort(choices), limits, side="right")
    return int(limits[np.argmin(limits + _TRIES_PER_SEARCH * searched)])


def _solve(rows: Attacks, sizes: Array, catalog: Catalog, hit_place: Array | int, wound_place: Array | int) -> Outcome:
    """The outcome if a buff's single rerolls go to the weapons at these places in each squad."""
    squads, (_, place) = Squads.of(sizes), runs(sizes)
    rows = rows._replace(one_hit=rows.one_hit & (place == hit_place), one_wound=rows.one_wound & (place == wound_place))
    blows = Blows(with_best_lethal(rows, catalog), catalog, float)
    means, most_damage = blows.totals()
    outcome = Outcome.from_totals(*(np.add.reduceat(values, squads.first) for values in means))

    for unit, same in reported(_batches(rows, squads)):
        some = squads.take(same)
        most = np.zeros(len(same), int)
        for turn in range(some.sizes.max()):
            attacking = some.sizes > turn
            row = some.first[attacking] + turn
            most[attacking] = most_lost(most[attacking], blows.volleys.most_unsaved[row], most_damage[row], unit)
        table, line = _casualties(blows, some, unit)
        targets = Targets(same, line, rows.models[some.first], rows.needed[some.first], most // unit.wounds)
        fill_in(outcome, targets, unit.wounds, table, partial(_exact_casualties, blows, some, line, unit))
    return outcome


def _batches(rows: Attacks, squads: Squads) -> list[tuple[Unit, Array]]:
    """Group the squads by the unit that they attack. Split each group until its transitions fit in MAX_CELLS."""
    found = []
    for key, same in groups(*(column[squads.first] for column in (rows.wounds, rows.models, rows.carries))):
        unit = Unit(*key)
        cells = int(squads.sizes[same].sum()) * unit.wounds * unit.size
        found += [(unit, part) for part in batches(same, cells, MAX_CELLS)]
    return found


def _casualties(blows: Blows, squads: Squads, unit: Unit) -> tuple[Casualties, Array]:
    """A table of casualties, and each squad's line in it. Squads that start alike share that part of the work."""
    table, transition_of = _transitions(blows, squads.rows(), unit)
    first = Squads.of(squads.sizes).first
    states, line = table[:, 0], transition_of[first]
    for turn in range(1, squads.sizes.max()):
        attacking = squads.sizes > turn
        before, transition = line[attacking], transition_of[first[attacking] + turn]
        samples, after = distinct(before, transition)
        finished, line[~attacking] = np.unique(line[~attacking], return_inverse=True)
        line[attacking] = len(finished) + after
        states = np.vstack([states[finished], after_volley(states[before[samples]], table[transition[samples]], unit)])
    return Casualties.of(states, unit), line


def _transitions(blows: Blows, rows: Array, unit: Unit) -> tuple[Array, Array]:
    """The distinct transitions of these rows, and the index of each row's."""
    volleys, damages = blows.volleys, blows.damages
    samples, index = distinct(damages.kind[rows], volleys.kind[rows])
    table: Array = np.empty((len(samples), unit.wounds, unit.size + 1), blows.weapons.dtype)
    for (kind,), same in groups(damages.kind[rows[samples]]):
        table[same] = transitions(volleys.unsaved(volleys.kind[rows[samples[same]]]), damages.chances(kind), unit)
    return table, index


def _exact_casualties(blows: Blows, squads: Squads, line: Array, unit: Unit, chosen: Array) -> Casualties:
    """The chosen lines of the squads' table, in fractions."""
    lines, samples = np.unique(line, return_index=True)
    close = squads.take(samples[chosen[lines]])
    table, exact_line = _casualties(blows.exact(close.rows()), Squads.of(close.sizes), unit)
    return Casualties(table.slain[exact_line], table.hurt[exact_line])


def _best_places(squad: Attacks, catalog: Catalog) -> tuple[int, int]:
    """Which two weapons of a large squad should get a buff's "reroll one hit" and "reroll one wound".

    The best give the highest mean_lost, and then the most unsaved wounds. Solving the squad once for each pair of
    weapons would take the cube of its size. Here the unit's state goes forward once for each weapon that may already
    have had a reroll, and meets the value of the remaining weapons coming backward.
    """
    size, unit = len(squad.rules), Unit(int(squad.wounds[0]), int(squad.models[0]), bool(squad.carries[0]))
    rows, kinds = squad.take(np.repeat(np.arange(size), 4)), np.tile(np.arange(4), size)
    rows = rows._replace(one_hit=rows.one_hit & (kinds & _HIT > 0), one_wound=rows.one_wound & (kinds & _WOUND > 0))
    blows = Blows(with_best_lethal(rows, catalog), catalog, float)
    volleys, damages = blows.volleys, blows.damages

    @lru_cache(maxsize=8)
    def transitions_of(damage_kind: int, *volley_kinds: int) -> Array:
        return transitions(volleys.unsaved(np.array(volley_kinds)), damages.chances(damage_kind), unit)

    def of_weapon(place: int) -> Array:
        return transitions_of(int(damages.kind[4 * place]), *volleys.kind[4 * place : 4 * place + 4].tolist())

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

    each = volleys.mean_unsaved.reshape(size, 4)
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
