"""Hand each case to the quickest method that can solve it. A *case* is one squad against one unit."""

from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.wargames.attack_sequence import Outcome, solve
from rerolltables.engine.wargames.squads import Squads, solve_squads
from rerolltables.engine.wargames.units import solve_units
from rerolltables.engine.wargames.weapons import Attacks, Catalog


class Cases(NamedTuple):
    rows: Attacks  # one for each weapon of a case against each of its unit's rows, weapon by weapon
    sizes: Array  # the weapons of each case
    depths: Array  # the rows of its unit

    def take(self, cases: Array) -> "Cases":
        rows = Squads.of(self.sizes * self.depths).take(cases).rows()
        return Cases(self.rows.take(rows), self.sizes[cases], self.depths[cases])

    def followed_by(self, other: "Cases") -> "Cases":
        sizes, depths = (np.concatenate(pair) for pair in zip(self[1:], other[1:], strict=True))
        return Cases(self.rows.followed_by(other.rows), sizes, depths)


def solve_cases(cases: Cases, catalog: Catalog) -> Outcome:
    rows, rules = cases.rows, catalog.rules
    chooses = rows.one_damage | rows.one_roll | (rules.one_damage + rules.one_roll > 0)[rows.rules]
    is_by_attack = (cases.depths > 1) | np.logical_or.reduceat(chooses, Squads.of(cases.sizes * cases.depths).first)
    if is_by_attack.all():
        return solve_units(rows, cases.sizes, np.repeat(cases.depths, cases.sizes), catalog)
    if not is_by_attack.any():
        return solve(rows, catalog) if cases.sizes.max() == 1 else solve_squads(rows, cases.sizes, catalog)
    outcome = Outcome.blank(len(cases.sizes))
    for some in np.flatnonzero(~is_by_attack), np.flatnonzero(is_by_attack):
        outcome.put(some, solve_cases(cases.take(some), catalog))
    return outcome
