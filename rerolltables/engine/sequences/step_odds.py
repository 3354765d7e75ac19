"""The odds of one step: its first roll, each way in which it can fail, and what each remedy then gives."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, head_sums, tail_sums
from rerolltables.engine.totals.distribution import Distribution, keep_possible
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.notation.matchup_text import Test
from rerolltables.notation.rolls import Roll
from rerolltables.notation.steps import Spend


class Chances(NamedTuple):
    """Both are summed from positive terms, so each is accurate when it is small."""

    success: Array
    failure: Array


class Failures(NamedTuple):
    """The situations after a failed roll that may call for different choices. Each array has an item for each."""

    first_roll: float  # the chance that none arises
    rarest: float  # a lower bound on the chance of any one way through the step
    chance: Array
    theirs: Array  # their roll, which stays; NaN against a number
    short_by: Array  # NaN if no bonus could help, or none can be bought
    reroll: Chances
    bought: Chances  # with the best thing that the stock can buy, if spending works
    choice: Array  # that thing's index among the choices


@lru_cache(maxsize=256)
def _sides(test: Test) -> tuple[Distribution, Distribution]:
    """Our total, and the total that it must reach. To roll under, both are negated."""
    roll, rerolls = test.with_rerolls_apart()
    sign = -1 if test.is_under else 1
    ours, theirs = (_total(side, test).times(sign) for side in (roll, test.against))
    return ours.rerolled(rerolls), theirs.shifted(1 if test.against.terms or test.is_cogg else 0)


def _total(roll: Roll, test: Test) -> Distribution:
    """The total of a roll that is made with the dice of this test."""
    return total_of(roll, 0 if test.is_cogg else 1)


def _reaching(total: Distribution, needed: Array) -> Chances:
    place = np.clip(needed - total.lowest, 0, len(total.weights))
    success = keep_possible(tail_sums(total.weights)[place], needed <= total.most)
    return Chances(success, keep_possible(head_sums(total.weights)[place], needed > total.least))


def certain_at(test: Test) -> int:
    """The modifier at which the step cannot fail, or past which an explosion makes no difference."""
    ours, needed = _sides(test)
    return needed.highest - ours.lowest


def with_modifiers(test: Test, modifiers: Array) -> Chances:
    """The chances of the first roll, for each modifier."""
    ours, needed = _sides(test)
    sums = [[side @ needed.weights for side in _reaching(ours, needed.totals - one)] for one in modifiers.tolist()]
    return Chances(*np.transpose(sums))


def count_failures(test: Test, spend: Spend) -> int:
    """A bound on the number of situations."""
    ours, needed = _sides(test)
    reach = max((_total(bonus, test).highest for bonus in spend.bonuses), default=0)
    return len(needed.weights) * (min(max(reach, 0), len(ours.weights)) + 1)


@lru_cache(maxsize=256)
def failures(test: Test, spend: Spend, works: int) -> Failures:
    """Against each total of theirs: failing by each amount that a bonus might make up, and failing by more."""
    ours, needed = _sides(test)
    bonuses = [_total(bonus, test) for bonus in spend.bonuses]
    reach = max([0, *(bonus.highest for bonus in bonuses)])
    goals, weights = needed.totals[needed.weights > 0, None], needed.weights[needed.weights > 0, None]
    rolled = np.minimum(goals - 1, ours.highest) - np.arange(min(reach, len(ours.weights)))
    is_near = (rolled >= ours.lowest) & (goals - rolled <= reach)
    near = np.where(is_near, ours.weights[np.clip(rolled - ours.lowest, 0, None)], 0)
    chance = np.hstack([near, _reaching(ours, goals - reach).failure]) * weights
    short_by = np.hstack([goals - rolled, np.full(goals.shape, reach + 1)])
    happens = chance > 0
    goal, short_by = np.broadcast_to(goals, chance.shape)[happens], short_by[happens]

    reroll = _reaching(ours, goal)
    options: Array = np.array([reroll] * spend.has_reroll + [_reaching(bonus, short_by) for bonus in bonuses])
    # Near 1, chances are told apart by their failures.
    merit = np.where(options[:, 0].max(axis=0) > 0.5, -options[:, 1], options[:, 0])
    choice = np.argmax(merit >= merit.max(axis=0) - 1e-12 * np.abs(merit).max(axis=0), axis=0)
    success, failure = options[choice, :, np.arange(len(goal))].T
    does_nothing = (works - 1) / 6
    bought = Chances((1 - does_nothing) * success, does_nothing + (1 - does_nothing) * failure)
    theirs = goal - 1.0 if test.against.terms else np.full(len(goal), np.nan)
    first_roll, chance = float(with_modifiers(test, np.zeros(1, int)).success[0]), chance[happens]
    rarest = min(one[one > 0].min(initial=1) for one in (np.array(first_roll), chance, *reroll, *bought)) ** 2
    short_by = np.where(short_by > reach, np.nan, short_by)
    return Failures(first_roll, float(rarest), chance, theirs, short_by, reroll, bought, choice)
