"""What unsaved wounds do to a unit.

The *state* of a unit is the chance of each number of wounds that it has lost in all. That number says how many models
are slain and how hurt the next one is, because a wounded model is the first to take more damage.
"""

from collections.abc import Iterator
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div, tail_sums

MAX_CELLS = 2**22  # the size of the largest working array
_SMALL_UNIT = 100  # wounds in all. Up to this, powers of a full matrix are quicker than one wound at a time


class Unit(NamedTuple):
    wounds: int  # of each model
    models: int
    carries: bool  # whether excess damage carries over to the next model

    @property
    def size(self) -> int:
        """The wounds of the whole unit. A state is one item longer, and ends in the chance that all are slain."""
        return self.wounds * self.models


class Casualties(NamedTuple):
    """A row for each of some states, and a column for each number of models slain."""

    slain: Array  # the chance of that many slain; the last column means that many or more
    hurt: Array  # the mean wounds lost by the next model, multiplied by that chance

    @classmethod
    def of(cls, states: Array, unit: Unit) -> "Casualties":
        by_model = states[:, :-1].reshape(len(states), unit.models, unit.wounds)
        sums = by_model @ np.column_stack([np.ones(unit.wounds, int), np.arange(unit.wounds)]).astype(states.dtype)
        return cls(np.hstack([sums[:, :, 0], states[:, -1:]]), sums[:, :, 1])


def after_each_wound(states: Array, damage: Array, unit: Unit) -> Iterator[Array]:
    """Yield the states, which are rows, after no unsaved wounds, one, two, and so on without end.

    `damage` is the chance of each amount that one unsaved wound deals.
    """
    wounds, size = unit.wounds, unit.size
    padded = np.concatenate([damage, np.zeros(wounds, damage.dtype)])
    before, after = np.ogrid[:wounds, :wounds]
    survives = np.where(after >= before, padded[after - before], 0)
    dies = np.ascontiguousarray(tail_sums(padded)[wounds:0:-1])
    while states[:, :size].any():
        yield states
        alive, following = states[:, :size], np.zeros(states.shape, states.dtype)
        if unit.carries:
            lost = np.array([np.convolve(state, damage) for state in alive])
            following[:, :size], following[:, size] = lost[:, :size], lost[:, size:].sum(axis=1)
        else:
            by_model = alive.reshape(-1, wounds)
            following[:, :size] = (by_model @ survives).reshape(alive.shape)
            following[:, wounds::wounds] += (by_model @ dies).reshape(len(states), unit.models)
        following[:, size] += states[:, size]
        states = following
    yield from repeat(states)


def first_casualties(unsaved: Array, damage: Array, unit: Unit) -> Casualties:
    """What each volley does to an unhurt unit. `unsaved` has a row for each, with the chance of each number."""
    unhurt = np.eye(1, unit.size + 1, dtype=damage.dtype)
    parts = [Casualties.of(states[:, 0], unit) for states in _stacked(unhurt, damage, unit, unsaved.shape[1])]
    return Casualties(*(unsaved @ np.vstack(tables) for tables in zip(*parts, strict=True)))


def transitions(unsaved: Array, damage: Array, unit: Unit) -> Array:
    """The state after each volley, indexed by [volley, wounds that the first model had lost, wounds lost after].

    That is enough for any state, because damage to a model does not depend on how many were slain before it.
    """
    starts = np.eye(unit.wounds, unit.size + 1, dtype=damage.dtype)
    result, done = np.zeros((len(unsaved), starts.size), damage.dtype), 0
    for states in _stacked(starts, damage, unit, unsaved.shape[1]):
        result += unsaved[:, done : done + len(states)] @ states.reshape(len(states), -1)
        done += len(states)
    return result.reshape(len(unsaved), *starts.shape)


def after_volley(states: Array, transition: Array, unit: Unit) -> Array:
    """Apply one volley to each state. Row i of `states` is changed by `transition[i]`, from `transitions`."""
    wounds, size = unit.wounds, unit.size
    # With the rows on the last axis, each operation below runs along memory.
    before, transition = np.ascontiguousarray(states.T), np.ascontiguousarray(transition.transpose(1, 2, 0))
    after = np.zeros_like(before)
    after[size] = before[size]
    slays_the_rest = transition[:, size]
    for gone in range(0, size, wounds):  # the wounds of the models already slain
        hurt, left = before[gone : gone + wounds], size - gone
        after[gone:size] += np.einsum("wr,wlr->lr", hurt, transition[:, :left])
        after[size] += (hurt * slays_the_rest).sum(axis=0)
        slays_the_rest = slays_the_rest + transition[:, left - wounds : left].sum(axis=1)
    return after.T


def most_lost(lost: Array, unsaved: Array, damage: Array | int, unit: Unit) -> Array:
    """The wounds lost in all, starting from `lost`, after `unsaved` wounds of `damage` each, with unlimited models."""
    if unit.carries:
        return np.asarray(lost + unsaved * damage)
    to_finish = (unit.wounds - lost % unit.wounds + damage - 1) // damage
    more_slain, spare = np.divmod(unsaved - to_finish, (unit.wounds + damage - 1) // damage)
    if_finished = (lost // unit.wounds + 1 + more_slain) * unit.wounds + spare * damage
    return np.where(unsaved < to_finish, lost + unsaved * damage, if_finished)


def _stacked(states: Array, damage: Array, unit: Unit, count: int) -> Iterator[Array]:
    """The first `count` items of `after_each_wound`, in stacks that are small enough to hold."""
    if unit.size <= _SMALL_UNIT and count * states.size <= MAX_CELLS and states.dtype != object:
        yield _by_repeated_squaring(states, damage, unit, count)
        return
    steps, height = islice(after_each_wound(states, damage, unit), count), ceil_div(MAX_CELLS, states.size)
    while stack := list(islice(steps, height)):
        yield np.array(stack)


def _by_repeated_squaring(states: Array, damage: Array, unit: Unit, count: int) -> Array:
    """The states after n to 2n - 1 wounds are those after 0 to n - 1, times the matrix of n wounds."""
    _, matrix = islice(after_each_wound(np.eye(unit.size + 1), damage, unit), 2)
    stack, wanted = states, count * len(states)
    while len(stack) < wanted:
        stack = np.vstack([stack, stack[: wanted - len(stack)] @ matrix])
        matrix = matrix @ matrix
    return stack.reshape(count, *states.shape)
