"""An army, and what it rolls as it wears down. Its *state* is the number of hits that it can still take."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.totals.distribution import keep_possible
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.totals.statistics import chance_between
from rerolltables.notation.rolls import FaceTest, Roll


class Troops(NamedTuple):
    """Units of one kind."""

    units: int
    roll: Roll
    hit: FaceTest | None  # None if they cannot hit, or if their dice are paired
    dice: int
    hp: int


class Army(NamedTuple):
    rows: tuple[Troops, ...]  # in their order of loss
    max_dice: float
    rerolls: float

    def with_first(self, units: int) -> "Army":
        """The same army, with so many units in its first row."""
        return self._replace(rows=(self.rows[0]._replace(units=units), *self.rows[1:]))

    @property
    def units(self) -> int:
        return sum(row.units for row in self.rows)

    @property
    def hits(self) -> int:
        """That it can take."""
        return sum(row.units * row.hp for row in self.rows)

    @property
    def dice(self) -> int:
        """That it rolls at full strength."""
        return int(min(sum(row.units * row.dice for row in self.rows), self.max_dice))


class States(NamedTuple):
    units: Array  # that are left in each state
    dice: Array  # that it rolls in each state. They are the first so many of `rollers`
    rollers: tuple[Troops, ...]  # for each die, whose it is; the units that are lost last come first


@lru_cache(maxsize=2**12)
def states_of(army: Army) -> States:
    """Hits first damage the units that can take more than one, and only then remove any."""
    rows = army.rows[::-1]
    dice_by_units = np.cumsum([0, *np.repeat([row.dice for row in rows], [row.units for row in rows])])
    units = np.minimum(np.arange(army.hits + 1), army.units)
    rollers = [row for row in rows for _ in range(min(row.units * row.dice, army.dice))]
    return States(units, np.minimum(dice_by_units[units], army.dice), tuple(rollers[: army.dice]))


@lru_cache(maxsize=2**8)
def hits_by_dice(army: Army) -> Array:
    """The chance of each number of hits in a round, with a row for each number of dice that the army may roll."""
    chances = np.array([_miss_and_hit(row.roll, row.hit) for row in states_of(army).rollers]).reshape(-1, 2)
    count, rerolls = len(chances), army.rerolls
    if rerolls >= count:
        chances, rerolls = np.column_stack([chances[:, 0] ** 2, chances[:, 1] * (1 + chances[:, 0])]), 0

    # Each row takes its dice with the likeliest first, so that the first misses are the ones to reroll.
    is_rolled = np.tri(count + 1, count, -1, dtype=bool)
    order = np.argsort(np.where(is_rolled, -chances[:, 1], inf), axis=1, kind="stable")
    table = np.zeros((count + 1, int(rerolls) + 1, count + 1))  # by dice, rerolls spent, and hits
    table[:, 0, 0] = 1
    for done in range(count):
        miss, hit = chances[order[done + 1 :, done]].T[:, :, None, None]
        now = table[done + 1 :, :, : done + 2]
        missed, landed = now * miss, now * hit
        landed[:, 1:] += missed[:, :-1] * hit
        now[:, 0] = 0
        now[:, 1:] = missed[:, :-1] * miss
        now[:, -1] += missed[:, -1]
        now[:, :, 1:] += landed[:, :, :-1]

    fewest, most = (is_rolled @ is_so.astype(int) for is_so in (chances[:, 0] == 0, chances[:, 1] > 0))
    numbers = np.arange(count + 1)
    return keep_possible(table.sum(axis=1), (fewest[:, None] <= numbers) & (numbers <= most[:, None]))


@lru_cache(maxsize=2**10)
def _miss_and_hit(roll: Roll, hit: FaceTest | None) -> tuple[float, float]:
    if hit is None:
        return 1, 0
    last_low = hit.number - (hit.comparison == ">=")
    low, high = chance_between(total_of(roll), np.array([-inf, last_low + 1]), np.array([last_low, inf]))
    return (low, high) if hit.comparison == ">=" else (high, low)
