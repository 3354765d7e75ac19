"""An offense roll against a defense roll. A fixed target is a defense die with a single face."""

import numpy as np

from rerolltables.engine.common import Array, Hits, honest_chance
from rerolltables.engine.contests import arrange, restore, totals
from rerolltables.engine.quadrature import SCALE
from rerolltables.engine.quantiles import lead_percentiles


def solve(
    offense_faces: Array,
    offense_rerolls: Array,
    defense_faces: Array,
    defense_rerolls: Array,
    bonus: Array,
    ties_win: Array,
    *,
    inner: bool = False,
) -> tuple[Hits, Array]:
    """The hits and the chance of a tie, where the margin is the lead plus `bonus` and faces count from 0."""
    contests, order = arrange(offense_faces, offense_rerolls, defense_faces, defense_rerolls)
    level, ties_win = -bonus.take(order).astype(float), ties_win.take(order)
    needed = level + ~ties_win
    worst, best = 1 - contests.defense_faces, contests.offense_faces - 1
    possible = needed <= best

    tie, hit, excess = totals(contests, level, ties_win)
    chance = honest_chance(hit / SCALE, possible, needed <= worst)
    tie = honest_chance(tie / SCALE, (worst <= level) & (level <= best), (worst == level) & (level == best))

    rows: Array | slice = slice(None)
    if not possible.all():
        rows = np.flatnonzero(possible)
        contests, level, needed, hit, excess = contests.take(rows), level[rows], needed[rows], hit[rows], excess[rows]
    margins = np.full((3, len(order)), np.nan)
    margins[0, rows] = mean = excess / hit
    low, high = lead_percentiles(contests, needed, hit, mean + level, inner)
    margins[1, rows], margins[2, rows] = low - level, high - level
    *hits, tie = restore(order, chance, *margins, tie)
    return Hits(*hits), tie
