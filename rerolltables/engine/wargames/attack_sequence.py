"""Whole wargame attacks, from the hit roll to the models slain, for many rows at once. Each row is one weapon."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, clamp_open_interval, distinct, groups, row_tail_sums
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.percentiles import EQUAL_WITHIN, Tails, percentiles
from rerolltables.engine.wargames.casualties import Casualties, Unit, first_casualties, most_lost
from rerolltables.engine.wargames.damage import Damages
from rerolltables.engine.wargames.volley import Volleys
from rerolltables.engine.wargames.weapons import Attacks, Catalog, Weapons


class Outcome(NamedTuple):
    psuccess: Array
    pexactly: Array  # the chance of slaying just the number needed
    pwipe: Array
    mean_hits: Array
    mean_wounds: Array
    mean_unsaved: Array
    mean_damage: Array
    mean_lost: Array
    mean_slain: Array
    low_slain: Array
    high_slain: Array

    def take(self, rows: Array) -> "Outcome":
        return Outcome(*(column[rows] for column in self))

    def put(self, rows: Array, other: "Outcome") -> None:
        for column, values in zip(self, other, strict=True):
            column[rows] = values

    @classmethod
    def blank(cls, count: int) -> "Outcome":
        return cls(*np.empty((len(cls._fields), count)))

    @classmethod
    def from_totals(cls, hits: Array, wounds: Array, unsaved: Array, damage: Array) -> "Outcome":
        """An outcome with these four means. The rest is left for `fill_in`."""
        return cls.blank(len(hits))._replace(
            mean_hits=hits, mean_wounds=wounds, mean_unsaved=unsaved, mean_damage=damage
        )


class Targets(NamedTuple):
    """Some rows of an outcome, whose results can be read from one table of casualties."""

    rows: Array
    line: Array  # each row's line in that table
    models: Array  # the table may be for more models than this
    needed: Array
    most_slain: Array  # that is possible; it may be more than there are


def solve(rows: Attacks, catalog: Catalog) -> Outcome:
    return _solve(with_best_lethal(rows, catalog), catalog)


def with_best_lethal(rows: Attacks, catalog: Catalog) -> Attacks:
    """Where lethal hits are optional, decline them if the target then loses more wounds.

    That can happen only with devastating wounds. If the losses are equal, as when the target is almost certain to be
    wiped out, the choice with more unsaved wounds is taken.
    """
    rules = catalog.rules
    rows_with_choice = np.flatnonzero((rules.lethal_is_optional & rules.lethal & rules.devastating)[rows.rules])
    if not len(rows_with_choice):
        return rows
    choosing = rows.take(rows_with_choice)
    used = _solve(choosing, catalog)
    declined = _solve(choosing._replace(declines_lethal=np.ones(len(rows_with_choice), bool)), catalog)
    declines = np.zeros(len(rows.rules), bool)
    declines[rows_with_choice] = is_better(declined, used)
    return rows._replace(declines_lethal=declines)


def is_better(outcome: Outcome, other: Outcome) -> Array:
    """In which rows `outcome` has the higher mean_lost, or in a tie the higher mean_unsaved, beyond rounding error."""
    margin = 1 + EQUAL_WITHIN
    is_as_good = outcome.mean_lost * margin >= other.mean_lost
    has_more_unsaved = outcome.mean_unsaved > other.mean_unsaved * margin
    return np.asarray((outcome.mean_lost > other.mean_lost * margin) | (is_as_good & has_more_unsaved))


def fill_in(
    outcome: Outcome, targets: Targets, wounds: int, table: Casualties, exact: Callable[[Array], Casualties]
) -> None:
    """Fill in the losses of these rows, in whose units every model has `wounds`."""
    fill_in_slain(outcome, targets, table.slain, lambda lines: exact(lines).slain)
    hurt = np.cumsum(table.hurt, axis=1)[targets.line, targets.models - 1]
    outcome.mean_lost[targets.rows] = wounds * outcome.mean_slain[targets.rows] + hurt


def fill_in_slain(outcome: Outcome, targets: Targets, slain: Array, exact: Callable[[Array], Array]) -> None:
    """`slain` has the chance of each number. Given a mask of its lines, `exact` computes them again in fractions."""
    rows, line, models = targets.rows, targets.line, targets.models
    at_least = row_tail_sums(slain)
    most_slain = np.minimum(targets.most_slain, models)
    for column, goal in (outcome.psuccess, targets.needed), (outcome.pwipe, models):
        column[rows] = clamp_open_interval(at_least[line, np.minimum(goal, models)], goal <= most_slain, goal == 0)

    goal = np.minimum(targets.needed, models)
    exactly = np.where(goal == models, outcome.pwipe[rows], slain[line, goal])
    is_certain = (goal == 0) & (most_slain == 0)
    outcome.pexactly[rows] = clamp_open_interval(exactly, exactly > 0, is_certain)
    outcome.mean_slain[rows] = np.cumsum(at_least[:, 1:], axis=1)[line, models - 1]

    low, high, _ = percentiles(Tails.from_table(at_least), lambda lines: Tails.from_table(row_tail_sums(exact(lines))))
    outcome.low_slain[rows] = np.minimum(low[line], models)
    outcome.high_slain[rows] = np.minimum(high[line], models)


class Blows:
    """The two distributions that decide each row's casualties: the number of unsaved wounds, and the damage of each."""

    def __init__(self, rows: Attacks, catalog: Catalog, dtype: type) -> None:
        self.weapons = Weapons(rows, catalog, dtype)
        self.volleys, self.damages = Volleys(self.weapons), Damages(self.weapons)

    def exact(self, rows: Array) -> "Blows":
        """Some of the rows, in fractions."""
        return Blows(self.weapons.rows.take(rows), self.weapons.catalog, object)

    def totals(self) -> tuple[list[Array], Array]:
        """For each row: the four means of `Outcome.from_totals`, and the most damage of one unsaved wound."""
        volleys, (mean_damage, most_damage) = self.volleys, self.damages.figures()
        means = [volleys.mean_hits, volleys.mean_wounds, volleys.mean_unsaved, volleys.mean_unsaved * mean_damage]
        return means, most_damage


def _solve(rows: Attacks, catalog: Catalog) -> Outcome:
    """Rows that deal the same damage to the same kind of model share a table, made for the largest of their units."""
    blows = Blows(rows, catalog, float)
    means, most_damage = blows.totals()
    outcome = Outcome.from_totals(*means)
    _, table_of_row = distinct(blows.damages.kind, rows.wounds, rows.carries)
    for _, same in reported(groups(table_of_row)):
        models = rows.models[same]
        unit = Unit(int(rows.wounds[same[0]]), int(models.max()), bool(rows.carries[same[0]]))
        _, samples, line = np.unique(blows.volleys.kind[same], return_index=True, return_inverse=True)
        most = most_lost(np.array(0), blows.volleys.most_unsaved[same], most_damage[same[0]], unit)
        targets = Targets(same, line, models, rows.needed[same], most // unit.wounds)
        exact = partial(_exact_casualties, blows, same[samples], unit)
        fill_in(outcome, targets, unit.wounds, _casualties(blows, same[samples], unit), exact)
    return outcome


def _casualties(blows: Blows, rows: Array, unit: Unit) -> Casualties:
    """A line for each of these rows, which deal the same damage."""
    volleys, damages = blows.volleys, blows.damages
    return first_casualties(volleys.unsaved(volleys.kind[rows]), damages.chances(damages.kind[rows[0]]), unit)


def _exact_casualties(blows: Blows, rows: Array, unit: Unit, chosen: Array) -> Casualties:
    return _casualties(blows.exact(rows[chosen]), np.arange(np.count_nonzero(chosen)), unit)
