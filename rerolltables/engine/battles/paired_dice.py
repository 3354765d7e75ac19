"""One round in which both sides sort their dice and pair them off, and the lower die of each pair loses.

The faces are taken from the highest down. A state has how many of each kind of die show a face taken so far, and the
pairs that each side has lost. The k-th pair is decided at the first face that gives either side a k-th die.
"""

from collections import Counter
from functools import lru_cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.notation.rolls import Roll


class _Moves(NamedTuple):
    """Every way in which more of one side's dice can show the next face."""

    before: Array  # the side's states, of which the first has no dice and the last has all
    after: Array
    dice: Array  # the number of dice in each state
    chances: Array  # of each move, with a row for each face

    @classmethod
    def of(cls, rolls: tuple[Roll, ...], faces: Array) -> "_Moves":
        kinds = Counter(rolls)
        states = np.array(list(product(*(range(count + 1) for count in kinds.values()))))
        before, after = np.nonzero((states[:, None] <= states).all(axis=2))
        left, added = np.array(list(kinds.values())) - states[before], states[after] - states[before]
        ways = [prod(map(comb, *pair)) for pair in zip(left.tolist(), added.tolist(), strict=True)]
        totals = map(total_of, kinds)
        each = np.array([np.where(total.totals == faces[:, None], total.weights, 0).sum(axis=1) for total in totals])
        return cls(before, after, states.sum(axis=1), ways * (each.T[:, None] ** added).prod(axis=2))


@lru_cache(maxsize=2**12)
def paired_losses(ours: tuple[Roll, ...], theirs: tuple[Roll, ...], we_lose_ties: bool) -> Array:
    """The chances by [our losses, their losses], given a roll for each die."""
    pairs = min(len(ours), len(theirs))
    if not pairs:
        return np.ones((1, 1))
    totals = map(total_of, {*ours, *theirs})
    faces = np.unique(np.concatenate([total.totals[total.weights > 0] for total in totals]))[::-1]
    us, them = _Moves.of(ours, faces), _Moves.of(theirs, faces)

    our_before, our_after = (np.minimum(us.dice[states], pairs)[:, None] for states in us[:2])
    their_before, their_after = (np.minimum(them.dice[states], pairs) for states in them[:2])
    decided = np.maximum(our_before, their_before)
    won = np.maximum(our_after - np.maximum(decided, their_after), 0)
    lost = np.maximum(their_after - (decided if we_lose_ties else np.maximum(decided, our_after)), 0)

    # Each pair of moves applies to every score that the pairs decided so far could have given.
    scores = np.add.outer(np.arange(pairs + 1), np.arange(pairs + 1))
    our_move, their_move, our_losses, their_losses = np.nonzero(scores <= decided[:, :, None, None])
    moves, shape = (our_move, their_move), (len(us.dice), len(them.dice), pairs + 1, pairs + 1)
    source = np.ravel_multi_index((us.before[our_move], them.before[their_move], our_losses, their_losses), shape)
    target = np.ravel_multi_index(
        (us.after[our_move], them.after[their_move], our_losses + lost[moves], their_losses + won[moves]), shape
    )
    chances = np.eye(1, prod(shape))[0]
    for our_chances, their_chances in zip(us.chances, them.chances, strict=True):
        chances = np.bincount(target, chances[source] * our_chances[our_move] * their_chances[their_move], len(chances))
    return np.array(chances.reshape(shape)[-1, -1])
