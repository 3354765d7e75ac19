"""What one round does, under each set of rules, for many pairs of armies at once.

The odds are asked for at some *cells*, each a state of ours and one of theirs. Losses are listed from the most down to
none, which is the order of the states that they lead to.

Chances are multiplied by WHOLE, and what is possible keeps at least LEAST. So underflow never makes it impossible.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, row_tail_sums, stacked
from rerolltables.engine.battles.armies import Army, hits_by_dice, states_of
from rerolltables.engine.battles.paired_dice import paired_losses

WHOLE, LEAST = 2.0**960, 1e-20
_LEAST_ODDS = 1e-280


def kept_possible(values: Array, least: float = LEAST) -> Array:
    return np.asarray(np.maximum(values, (values > 0) * least))


class HitOdds(NamedTuple):
    """Both sides roll at once, so their losses are independent. Each array is by [pair, cell, losses]."""

    ours: Array
    theirs: Array

    @property
    def sizes(self) -> tuple[int, int]:
        return self.ours.shape[2], self.theirs.shape[2]

    def any_loss(self) -> Array:
        return np.asarray(self.ours[..., :-1].sum(axis=2) + self.ours[..., -1] * self.theirs[..., :-1].sum(axis=2))

    def mean_of(self, later: Array) -> Array:
        """`later` is by [pair, cell, our losses, their losses, value]."""
        by_theirs = kept_possible(self.ours[:, :, None] @ later.reshape(*later.shape[:3], -1))
        return np.asarray(self.theirs[:, :, None] @ by_theirs.reshape(*self.theirs.shape, -1))[:, :, 0]

    def shares_of(self, chances: Array, our_losses: int) -> Array:
        """Split each cell's chance by their losses, for one place among ours."""
        return np.asarray(kept_possible(chances * self.ours[:, :, our_losses])[:, :, None] * self.theirs)


class PairedOdds(NamedTuple):
    """The same, where one side's losses depend on the other's."""

    both: Array  # by [pair, cell, our losses, their losses]

    @property
    def sizes(self) -> tuple[int, int]:
        return self.both.shape[2], self.both.shape[3]

    def any_loss(self) -> Array:
        return np.asarray(self.both.reshape(*self.both.shape[:2], -1)[..., :-1].sum(axis=2))

    def mean_of(self, later: Array) -> Array:
        return np.asarray(np.einsum("pcab,pcabv->pcv", self.both, later))

    def shares_of(self, chances: Array, our_losses: int) -> Array:
        return np.asarray(chances[:, :, None] * self.both[:, :, our_losses])


class HitRounds:
    """Each hit is a loss. Hits beyond those that a side can take count as just that many."""

    def __init__(self, ours: Sequence[Army], theirs: Sequence[Army]) -> None:
        self._our_losses, self._their_losses = _Hits(theirs, ours), _Hits(ours, theirs)
        self.most_losses = self._our_losses.most, self._their_losses.most

    def odds(self, our_states: Array, their_states: Array) -> HitOdds:
        return HitOdds(self._our_losses.at(their_states, our_states), self._their_losses.at(our_states, their_states))


class _Hits:
    """The hits that some armies deal to others."""

    def __init__(self, armies: Sequence[Army], targets: Sequence[Army]) -> None:
        numbers: dict[Army, int] = {}
        self._which = np.array([numbers.setdefault(army, len(numbers)) for army in armies])[:, None]
        self._dice = stacked([states_of(army).dice for army in numbers])
        self._exactly = kept_possible(stacked([hits_by_dice(army) for army in numbers]), _LEAST_ODDS)
        self._at_least = row_tail_sums(self._exactly)
        self._most_dice = self._dice.max(axis=0)
        self.most = min(self._exactly.shape[2] - 1, max(army.hits for army in targets))

    def at(self, states: Array, can_take: Array) -> Array:
        most = int(np.minimum(self._most_dice[states], can_take).max())
        dice, losses = self._dice[self._which, states], np.arange(most, -1, -1)
        exactly, at_least = (table[self._which, dice, most::-1] for table in (self._exactly, self._at_least))
        return np.asarray(np.where(losses < can_take[:, None], exactly, at_least * (losses == can_take[:, None])))


class PairedRounds:
    """Dice are sorted and paired, and the lower of each pair loses."""

    def __init__(self, ours: Sequence[Army], theirs: Sequence[Army], we_lose_ties: bool) -> None:
        self._our_dice, self._their_dice = (stacked([states_of(one).dice for one in side]) for side in (ours, theirs))
        most_dice = int(self._our_dice.max()), int(self._their_dice.max())
        pairs = min(most_dice)
        self.most_losses = pairs, pairs
        table = np.zeros((len(ours), most_dice[0] + 1, most_dice[1] + 1, pairs + 1, pairs + 1))
        for number, armies in enumerate(zip(ours, theirs, strict=True)):
            us, them = map(states_of, armies)
            our_rolls, their_rolls = (tuple(row.roll for row in side.rollers) for side in (us, them))
            for our_dice in set(us.dice.tolist()):
                for their_dice in set(them.dice.tolist()):
                    losses = paired_losses(our_rolls[:our_dice], their_rolls[:their_dice], we_lose_ties)
                    table[number, our_dice, their_dice, : len(losses), : len(losses)] = losses
        self._table = kept_possible(table, _LEAST_ODDS)[..., ::-1, ::-1].copy()
        self._pair = np.arange(len(ours))[:, None]

    def odds(self, our_states: Array, their_states: Array) -> PairedOdds:
        return PairedOdds(self._table[self._pair, self._our_dice[:, our_states], self._their_dice[:, their_states]])
