"""Other ways to compute rows of `opposed`, for the benchmark. Each keeps its dice between rows.

Each returns psuccess, then the mean, 5th and 95th percentile of the margin on a hit, in points.
"""

import warnings
from functools import cache
from typing import Any

import dyce
import icepool
import numpy as np

Answer = tuple[float, float, float, float]


def with_convolve(offense: int, offense_rerolls: int, defense: int, defense_rerolls: int) -> Answer:
    hits = np.convolve(_chances(offense, offense_rerolls), _chances(defense, -defense_rerolls))[defense + 1 :]
    running = hits.cumsum()
    chance = running[-1]
    low, high = running.searchsorted((0.05 * chance, 0.95 * chance)) + 1
    return chance, hits @ _margins(offense) / chance, low, high


def with_icepool(offense: int, offense_rerolls: int, defense: int, defense_rerolls: int) -> Answer:
    margin = _icepool_die(offense, offense_rerolls) - _icepool_die(defense, defense_rerolls)
    hits: Any = icepool.Die({points: count for points, count in margin.items() if points > 0})
    return hits.denominator() / margin.denominator(), float(hits.mean()), hits.quantile_low(5), hits.quantile_low(95)


def with_dyce(offense: int, offense_rerolls: int, defense: int, defense_rerolls: int) -> Answer:
    margin = _dyce_die(offense, offense_rerolls) - _dyce_die(defense, defense_rerolls)
    hits: Any = dyce.H({points: count for points, count in margin.items() if points > 0})
    running = np.cumsum(np.array(list(hits.counts()), object)) * 20
    low, high = running.searchsorted([hits.total, 19 * hits.total]) + 1
    return hits.total / margin.total, float(hits.mean()), low, high


@cache
def _chances(die: int, rerolls: int) -> Any:
    best = np.diff(np.linspace(0, 1, die + 2) ** (abs(rerolls) + 1))
    return best if rerolls >= 0 else best[::-1].copy()


@cache
def _margins(die: int) -> Any:
    return np.arange(1.0, die + 1)


@cache
def _icepool_die(die: int, rerolls: int) -> Any:
    plain: Any = icepool.Die(range(die + 1))
    return plain.highest(rerolls + 1) if rerolls >= 0 else plain.lowest(1 - rerolls)


@cache
def _dyce_die(die: int, rerolls: int) -> Any:
    with warnings.catch_warnings(action="ignore"):  # dyce marks its quickest way as experimental
        return dyce.H(dict.fromkeys(range(die + 1), 1)).order_stat_for_n_at_pos(abs(rerolls) + 1, max(rerolls, 0))
