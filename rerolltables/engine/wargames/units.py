"""Squads against units of several rows, or with a reroll that is chosen after the roll. See `attack_by_attack`.

A *case* is one squad against one unit. It has a row for each weapon against each of the unit's rows, weapon by weapon.
The first of a weapon's rows decides its attacks, hits and wounds, and that of the model that is hit decides the rest.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, batches, distinct, groups, runs, size_class, stacked
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.percentiles import EQUAL_WITHIN, TooLargeForIntegers
from rerolltables.engine.wargames.attack_by_attack import DAMAGE, HIT, WHOLE, WOUND, Firing, Spare
from rerolltables.engine.wargames.attack_rules import SINGLE_REROLLS
from rerolltables.engine.wargames.attack_sequence import Outcome, Targets, fill_in_slain, is_better
from rerolltables.engine.wargames.damage import Damages
from rerolltables.engine.wargames.squads import Squads
from rerolltables.engine.wargames.unit_states import States, attack_on
from rerolltables.engine.wargames.weapons import Attacks, Catalog, Weapons

# The single rerolls that a weapon can use, as bits. The first two are the squad's, and the others last for one weapon.
_SQUADS_ROLL, _SQUADS_DAMAGE, _OWN_ROLL, _OWN_DAMAGE, _ONE_HIT, _ONE_WOUND = (1 << place for place in range(6))
_SPARES = (
    Spare(_SQUADS_ROLL, (HIT, WOUND, DAMAGE), is_chosen=True),
    Spare(_SQUADS_DAMAGE, (DAMAGE,), is_chosen=True),
    Spare(_OWN_ROLL, (HIT, WOUND, DAMAGE), is_chosen=True),
    Spare(_OWN_DAMAGE, (DAMAGE,), is_chosen=True),
    Spare(_ONE_HIT, (HIT,), is_chosen=False),
    Spare(_ONE_WOUND, (WOUND,), is_chosen=False),
)
_OF_THE_SQUAD = _SQUADS_ROLL | _SQUADS_DAMAGE
_CHOSEN = _OF_THE_SQUAD | _OWN_ROLL | _OWN_DAMAGE

_TURNS_AT_ONCE = 2**18
_STATES_AT_ONCE = 2**19  # in the cases that are solved together
_STATES_IN_CACHE = 2**14  # in the rows that fire together
_CHOICES_AT_ONCE = 2**22  # hits times states, where the play for each has to be kept
_MOST_IN_FRACTIONS = 2**13  # the same, for one case
_HITS_LIKE_A_WEAPON = 30  # a weapon's odds take as much memory as the play for so many hits


class Turns(NamedTuple):
    """A line for each weapon of some cases, with all that is decided before the dice are rolled."""

    row: Array  # the first of the weapon's rows
    spares: Array
    declines_lethal: Array

    def take(self, lines: Array) -> "Turns":
        return Turns(*(column[lines] for column in self))


def solve_units(rows: Attacks, sizes: Array, depths: Array, catalog: Catalog) -> Outcome:
    """`sizes` has the number of weapons in each case, and `depths` the number of the unit's rows, for each weapon.

    A buff's "reroll one hit" and "reroll one wound" are tried on each weapon, and the best result is kept.
    """
    solver, squads = _Solver(rows, depths, catalog, float), Squads.of(sizes)
    first, rules = np.cumsum(depths) - depths, solver.weapons.rules
    own_hit, own_wound, own_damage, own_roll = (getattr(rules, name)[first] > 0 for name in SINGLE_REROLLS)
    spares = _ONE_HIT * own_hit + _ONE_WOUND * own_wound + _OWN_DAMAGE * own_damage + _OWN_ROLL * own_roll
    spares += _SQUADS_DAMAGE * rows.one_damage[first] + _SQUADS_ROLL * rows.one_roll[first]
    one_hit, one_wound = rows.one_hit[first], rows.one_wound[first]
    hit_choices, wound_choices = (
        np.where(np.logical_or.reduceat(has, squads.first), sizes, 1) for has in (one_hit, one_wound)
    )
    choices = hit_choices * wound_choices

    outcome = Outcome.blank(len(sizes))
    for _, cases in groups(np.cumsum(choices * sizes) // _TURNS_AT_ONCE):
        case, choice = runs(choices[cases])
        tried = squads.take(cases[case])
        hit_place, wound_place = np.repeat(np.divmod(choice, wound_choices[cases[case]]), tried.sizes, axis=1)
        weapon, (_, place) = tried.rows(), runs(tried.sizes)
        placed = _ONE_HIT * (one_hit[weapon] & (place == hit_place))
        placed += _ONE_WOUND * (one_wound[weapon] & (place == wound_place))
        turns = Turns(first[weapon], spares[weapon] | placed, np.zeros(len(weapon), bool))
        found = solver.solve(solver.with_best_lethal(turns), tried.sizes)
        outcome.put(cases, found.take(_best_of_each(found, case)))
    return outcome


def _best_of_each(outcome: Outcome, case: Array) -> Array:
    """For each case, the first of its rows with the highest mean_lost, and then with the most unsaved wounds."""
    starts = np.flatnonzero(np.diff(case, prepend=-1))
    is_best = np.ones(len(case), bool)
    for values in outcome.mean_lost, outcome.mean_unsaved:
        is_best &= values * (1 + EQUAL_WITHIN) >= np.maximum.reduceat(values * is_best, starts)[case]
    return np.flatnonzero(is_best)[np.unique(case[is_best], return_index=True)[1]]


class _Solver:
    def __init__(self, rows: Attacks, depths: Array, catalog: Catalog, dtype: type) -> None:
        self._rows, self._dtype = rows, dtype
        starts = np.cumsum(depths) - depths
        # In each of a weapon's rows, these are the whole unit's.
        self._depth, self._models, self._size = (
            np.repeat(np.add.reduceat(values, starts), depths)
            for values in (np.ones_like(rows.models), rows.models, rows.models * rows.wounds)
        )
        self.weapons = Weapons(rows._replace(models=self._models), catalog, dtype)
        self._damages = Damages(self.weapons)

        totals = list(map(self.weapons.total, range(len(catalog.rolls))))
        self._highest, self._totals = np.array([(one.highest, len(one.weights)) for one in totals]).T  # of each roll

        samples, self._count_kind = distinct(*self.weapons.counts)
        counts = [self.weapons.attacks(*key) for key in np.transpose(self.weapons.counts)[samples].tolist()]
        self._counts, self._most_attacks = stacked(counts), np.array([len(one) - 1 for one in counts])

    def with_best_lethal(self, turns: Turns) -> Turns:
        """Where lethal hits are optional, a weapon declines them if it does better so against the unit alone."""
        rules = self.weapons.rules
        lines = np.flatnonzero((rules.lethal_is_optional & rules.lethal)[turns.row])
        if not len(lines):
            return turns
        samples, kind = distinct(turns.row[lines], turns.spares[lines])
        alone, sizes = turns.take(lines[samples]), np.ones(len(samples), int)
        used = self.solve(alone, sizes)
        declined = self.solve(alone._replace(declines_lethal=np.ones(len(samples), bool)), sizes)
        declines = np.zeros(len(turns.row), bool)
        declines[lines] = is_better(declined, used)[kind]
        return turns._replace(declines_lethal=declines)

    def solve(self, turns: Turns, sizes: Array) -> Outcome:
        outcome, squads = Outcome.blank(len(sizes)), Squads.of(sizes)
        for cases in reported(self._batches(turns, squads)):
            some = squads.take(cases)
            chances, means, states = self._fire(turns, some)
            row = turns.row[some.first]
            outcome.mean_lost[cases] = np.arange(len(chances)) @ chances / WHOLE
            outcome.mean_hits[cases], outcome.mean_wounds[cases] = means[:2] / WHOLE
            outcome.mean_unsaved[cases], outcome.mean_damage[cases] = means[2:] / WHOLE
            most_slain = (states.slain * (chances > 0)).max(axis=0)
            targets = Targets(cases, np.arange(len(cases)), self._models[row], self._rows.needed[row], most_slain)
            exact = partial(self._exact_slain, turns, some)
            fill_in_slain(outcome, targets, states.chances_slain(chances) / WHOLE, exact)
        return outcome

    def _exact_slain(self, turns: Turns, squads: Squads, chosen: Array) -> Array:
        close = squads.take(np.flatnonzero(chosen))
        if (self._work(turns, close) > _MOST_IN_FRACTIONS).any():
            raise TooLargeForIntegers
        turns = turns.take(close.rows())
        depths = self._depth[turns.row]
        rows = self._rows.take(Squads(turns.row, depths).rows())
        exact = _Solver(rows, depths, self.weapons.catalog, object)
        chances, _, states = exact._fire(turns._replace(row=np.cumsum(depths) - depths), Squads.of(close.sizes))
        return states.chances_slain(chances)

    def _work(self, turns: Turns, squads: Squads) -> Array:
        """For each case, about its hits times its states."""
        row = turns.row[squads.rows()]
        hits = self._most_attacks[self._count_kind[row]] * (1 + self._highest[self.weapons.rules.sustained[row]])
        return np.add.reduceat(hits * (1 + self._size[row]), Squads.of(squads.sizes).first)

    def _batches(self, turns: Turns, squads: Squads) -> Iterator[Array]:
        """Cases whose units are about as large, and whose squads have the same rerolls to share."""
        spares, size = np.bitwise_or.reduceat(turns.spares, squads.first), self._size[turns.row[squads.first]]
        kept = self._work(turns, squads) + _HITS_LIKE_A_WEAPON * squads.sizes * size
        shares = np.where(spares & _CHOSEN, kept / _CHOICES_AT_ONCE, size / _STATES_AT_ONCE)
        for _, same in groups(spares & _OF_THE_SQUAD, spares & _CHOSEN > 0, size_class(size + 1)):
            yield from (same[part] for _, part in groups(np.cumsum(shares[same]).astype(int)))

    def _fire(self, turns: Turns, squads: Squads) -> tuple[Array, Array, States]:
        """The chance of each state in the end, and the four means. Both have a column for each case."""
        row, spares = turns.row[squads.first], int(np.bitwise_or.reduce(turns.spares[squads.rows()]))
        states, shared = States.of(self._rows, row, self._depth[row]), spares & _OF_THE_SQUAD
        hands = 2 ** shared.bit_count()
        firings: Iterator[tuple[Array, int, Firing]] = self._firings(turns, squads, states, shared)
        if spares & _CHOSEN:
            kept = list(firings)
            wounds_left = np.maximum(self._size[row] - np.arange(len(states.room))[:, None], 0)
            values = np.tile(wounds_left.astype(self._dtype), (hands, 1, 1))
            for cases, own, firing in reversed(kept):
                values[:, :, cases] = firing.backward(np.tile(values.take(cases, axis=2), (own, 1, 1)))[-hands:]
            firings = iter(kept)

        chances = np.zeros((hands, *states.room.shape), self._dtype)
        chances[-1, 0] = WHOLE
        means: Array = np.zeros((4, len(row)), self._dtype)
        for cases, own, firing in firings:
            before = np.zeros((own * hands, len(states.room), len(cases)), self._dtype)
            before[-hands:] = chances.take(cases, axis=2)
            after, own_means = firing.forward(before)
            chances[:, :, cases] = after.reshape(own, hands, *after.shape[1:]).sum(axis=0)
            means[:, cases] += own_means
        return chances.sum(axis=0), means, states

    def _firings(
        self, turns: Turns, squads: Squads, states: States, shared: int
    ) -> Iterator[tuple[Array, int, Firing]]:
        """In order: some cases whose next weapons are alike, how many hands their own rerolls make, and their fire."""
        for place in range(squads.sizes.max()):
            cases = np.flatnonzero(squads.sizes > place)
            now = turns.take(squads.first[cases] + place)
            most, is_chosen = self._most_attacks[self._count_kind[now.row]], now.spares & _CHOSEN > 0
            totals = self._totals[self._rows.damage[now.row]] * is_chosen  # each is followed apart, if it is chosen
            shapes = self.weapons.rules.sustained[now.row], now.spares, size_class(most), size_class(totals)
            for (_, usable, *_), same in groups(*shapes):
                present = [spare for spare in _SPARES if spare.bit & (usable | shared)]
                spares = [one._replace(bit=1 << at) for at, one in enumerate(present) if one.bit & usable]
                for part in batches(same[np.argsort(most[same])], len(same) * len(states.room), _STATES_IN_CACHE):
                    row, _, declines_lethal = now.take(part)
                    targets = states.take(cases[part])
                    attack = attack_on(targets, self.weapons, self._damages, row, declines_lethal, usable & _CHOSEN > 0)
                    counts = self._counts[self._count_kind[row], : most[part].max() + 1].T.copy()
                    own = 2 ** (len(present) - shared.bit_count())
                    yield cases[part], own, Firing(attack, counts, spares, 2 ** len(present))
