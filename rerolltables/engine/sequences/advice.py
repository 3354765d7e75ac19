"""What to do in each situation that can arise after a failure, found by playing the best play forward."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.sequences.step_odds import Failures, failures
from rerolltables.engine.sequences.stock import Outlook, Plan, backward, name_axis, remedies
from rerolltables.errors import InputError
from rerolltables.notation.steps import ALL, MOST

NOTHING, FREE, FIRST_BOUGHT = 0, 1, 2  # plays, in order of what they spend; each thing to buy has its own number
MAX_SITUATIONS = 250_000

_MAX_CELLS = 30_000_000  # values that are kept, over all the steps
_TOLERANCE = 1e-11


class Situations(NamedTuple):
    step: Array  # from 1
    left: Array  # of the stock
    unused: Array  # a bit for each free reroll that is unused, and that this step or a later one names
    still_needed: Array  # NaN unless a number is needed
    theirs: Array
    short_by: Array
    play: Array
    gain: Array  # over doing nothing
    probability: Array  # that it arises


@lru_cache(maxsize=64)
def advise(plan: Plan, stock: int) -> Situations:
    names, scores = plan.steps.names, plan.needed + 1 if isinstance(plan.needed, int) else 1
    odds = [failures(step.test, plan.spend, plan.works) for step in plan.steps.each]
    states = (stock + 1) * 2 ** len(names) * scores
    if 2 * states * max(2 * len(odds), *(len(one.chance) for one in odds)) > _MAX_CELLS:
        raise _too_many()
    outlooks = [outlook for outlook, _ in backward(plan, stock)][::-1]
    reach = np.zeros((stock + 1, *[2] * len(names), scores))
    reach.flat[-1] = 1
    parts, count = [], 0
    for number, (step, outlook, situations) in enumerate(zip(plan.steps.each, outlooks, odds, strict=True)):
        axis = name_axis(plan.steps, step)
        if scores > 1 or plan.needed == 0:
            reach[..., 0] = 0  # the score is reached, so nothing is left to decide
        play, gain = _choices(plan, outlook, situations, axis, reach.shape)
        arising = np.multiply.outer(situations.chance, reach)
        parts.append(_listed(number + 1, situations, arising, play, gain))
        if (count := count + len(parts[-1].step)) > MAX_SITUATIONS:
            raise _too_many()
        won, lost = _after_step(situations, reach, arising, play, axis)
        reach = _with_scores(plan, step.worth, won, lost)
        if axis and all(later.name != step.name for later in plan.steps.each[number + 1 :]):
            whole = reach.sum(axis - 1, keepdims=True)
            reach = np.concatenate([whole, np.zeros_like(whole)], axis - 1)  # unused, it is now as good as used
    whole = Situations(*map(np.concatenate, zip(*parts, strict=True)))
    return whole if isinstance(plan.needed, int) else whole._replace(still_needed=whole.still_needed * np.nan)


def _choices(
    plan: Plan, outlook: Outlook, situations: Failures, axis: int, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    """For each situation and state: NOTHING, FREE or FIRST_BOUGHT, and what that gains."""
    nothing, free, bought = remedies(outlook, situations, slice(None), axis)
    size = (len(situations.chance), len(nothing), *shape)
    options = np.array([np.broadcast_to(one, size) for one in (nothing, -np.inf if free is None else free, bought)])
    merit = options[:, :, 0]
    if plan.needed != MOST:
        merit = np.where(merit.max(axis=0) > 0.5, options[:, :, 1], merit)
    best = merit.max(axis=0)
    play = np.argmax(merit >= best - _TOLERANCE * np.abs(best), axis=0)
    return play, np.where(play == NOTHING, 0, best - merit[NOTHING])


def _listed(step: int, situations: Failures, arising: Array, play: Array, gain: Array) -> Situations:
    """The situations that can arise, with the largest stock first."""
    situation, left, *unused, still_needed = found = np.nonzero(arising)
    bits = sum((is_unused << place for place, is_unused in enumerate(unused)), np.zeros(len(left), int))
    plays = np.where(play[found] == FIRST_BOUGHT, FIRST_BOUGHT + situations.choice[situation], play[found])
    columns = [np.full(len(left), step), left, bits, still_needed, situations.theirs[situation]]
    columns += [situations.short_by[situation], plays, gain[found], arising[found]]
    order = np.lexsort((situation, still_needed, -bits, -left))
    return Situations(*(column[order] for column in columns))


def _after_step(situations: Failures, reach: Array, arising: Array, play: Array, axis: int) -> tuple[Array, Array]:
    """The chance of each state after the step, if it succeeded and if it failed. The score is not yet counted."""
    won, lost = situations.first_roll * reach, (arising * (play == NOTHING)).sum(axis=0)
    for after, bought, reroll in zip((won, lost), situations.bought, situations.reroll, strict=True):
        after[:-1] += np.tensordot(bought, arising * (play == FIRST_BOUGHT), 1)[1:]
        if axis:
            after += np.flip(np.tensordot(reroll, arising * (play == FREE), 1), axis - 1)
    return won, lost


def _with_scores(plan: Plan, worth: int, won: Array, lost: Array) -> Array:
    if plan.needed == ALL:
        return won
    if plan.needed == MOST:
        return np.asarray(won + lost)
    lost[..., :-worth] += won[..., worth:]
    return lost


def _too_many() -> InputError:
    return InputError("there are too many situations to give advice for. Use fewer steps, names or rerolls")
