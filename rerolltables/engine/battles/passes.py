"""Work through every state of some pairs of armies.

Neither side ever gains, so a round leads only to cells with fewer hits left in all, or to the same cell. The cells with
the same total lie on a diagonal of the table, and are worked out together. Rounds in which nobody is hit are summed in
closed form. Every sum has only positive terms.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, stacked
from rerolltables.engine.battles.armies import Army, states_of
from rerolltables.engine.battles.rounds import WHOLE, HitOdds, HitRounds, PairedOdds, PairedRounds, kept_possible

# What a backward pass finds for each cell. All but the last are multiplied by WHOLE.
WON, LOST, DRAWN, UNFINISHED, LEFT, FOE_LEFT, ROUNDS = range(7)


class Rules(NamedTuple):
    are_paired: bool
    we_lose_ties: bool


class _Diagonal(NamedTuple):
    cells: Array  # a view of the table, by [pair, cell, value]
    later: Array  # a view of the cells that a round can lead to, by [pair, cell, our losses, their losses, value]
    odds: HitOdds | PairedOdds


class Table:
    """Some values for each pair of armies, each state of ours and each state of theirs."""

    def __init__(self, ours: Sequence[Army], theirs: Sequence[Army], rules: Rules, values: int) -> None:
        self._rounds = PairedRounds(ours, theirs, rules.we_lose_ties) if rules.are_paired else HitRounds(ours, theirs)
        self._top = max(army.hits for army in ours), max(army.hits for army in theirs)
        # Before the state 0 there is a margin, for the losses that go past it.
        self._margins = self._rounds.most_losses
        self._units = [
            np.pad(stacked([states_of(army).units for army in armies]), [(0, 0), (margin, 0)])
            for armies, margin in zip((ours, theirs), self._margins, strict=True)
        ]
        self._values = np.zeros((len(ours), self._units[0].shape[1], self._units[1].shape[1], values))
        self.by_state = self._values[:, self._margins[0] :, self._margins[1] :]

    def backward(self) -> None:
        """Give each cell the values of a battle that starts there, and is fought to the end."""
        self._start_as_it_stands()
        for cells, later, odds in self._diagonals():
            standing, any_loss = cells.copy(), odds.any_loss()[:, :, None]
            cells[...] = 0
            after = kept_possible(odds.mean_of(later))
            after[:, :, ROUNDS:] += 1
            cells[...] = np.divide(after, any_loss, out=standing, where=any_loss > 0)

    def backward_by_round(self) -> Iterator[None]:
        """The same for a battle that is stopped. It yields after each round, and ends once the values stop changing."""
        self._start_as_it_stands()
        diagonals, settling = list(self._diagonals())[::-1], np.arange(self._values.shape[3]) != UNFINISHED
        while True:
            before = self._values[..., settling]
            for cells, later, odds in diagonals:
                cells[...] = kept_possible(odds.mean_of(later))
                cells[:, :, ROUNDS:] += 1
            yield
            if np.array_equal(before, self._values[..., settling]):
                return

    def forward(self) -> None:
        """Move the chances that are in the cells on, until the battles end."""
        for diagonal in self._diagonals(are_descending=True):
            cells, any_loss = diagonal.cells[:, :, 0], diagonal.odds.any_loss()
            stuck = cells * (any_loss == 0)
            _spread(np.divide(cells, any_loss, out=np.zeros_like(stuck), where=any_loss > 0), diagonal)
            cells[...] = stuck

    def forward_by_round(self) -> Iterator[None]:
        """The same, yielding after each round."""
        diagonals = list(self._diagonals())
        while self.by_state[:, 1:, 1:].any():
            for diagonal in diagonals:
                leaving = diagonal.cells[:, :, 0].copy()
                diagonal.cells[...] = 0
                _spread(leaving, diagonal)
            yield

    def by_units_left(self) -> list[Array]:
        """After a forward pass: for each side, a row for each pair with the chance of each number of units."""
        found = []
        for units, other_axis in zip(self._units, (2, 1), strict=True):
            chances = np.zeros((len(units), max(side.max() for side in self._units) + 1))
            np.add.at(chances, (np.arange(len(units))[:, None], units), self._values[..., 0].sum(axis=other_axis))
            found.append(kept_possible(chances) / WHOLE)
        return found

    def _start_as_it_stands(self) -> None:
        ours, theirs = self._units[0][:, :, None], self._units[1][:, None, :]
        we_stand, they_stand = ours > 0, theirs > 0
        values = [we_stand & ~they_stand, ~we_stand & they_stand, ~we_stand & ~they_stand, we_stand & they_stand]
        for place, value in enumerate([*values, ours, theirs][: self._values.shape[3]]):
            self._values[..., place] = WHOLE * value

    def _diagonals(self, *, are_descending: bool = False) -> Iterator[_Diagonal]:
        """Only the cells in which both sides stand."""
        (our_top, their_top), table = self._top, self._values
        by_pair, by_ours, by_theirs, by_value = table.strides
        totals = range(2, our_top + their_top + 1) if our_top and their_top else range(0)
        for total in reversed(totals) if are_descending else totals:
            ours = np.arange(max(total - their_top, 1), min(total - 1, our_top) + 1)
            odds = self._rounds.odds(ours, total - ours)
            first = np.add((ours[0], total - ours[0]), self._margins) + 1 - odds.sizes
            later: Array = np.ndarray(
                (len(table), len(ours), *odds.sizes, table.shape[3]),
                buffer=table,
                offset=first[0] * by_ours + first[1] * by_theirs,
                strides=(by_pair, by_ours - by_theirs, by_ours, by_theirs, by_value),
            )
            yield _Diagonal(later[:, :, -1, -1], later, odds)


def _spread(chances: Array, diagonal: _Diagonal) -> None:
    """The cells' views overlap, except at the same number of our losses."""
    chances = kept_possible(chances)
    for our_losses in range(diagonal.odds.sizes[0]):
        diagonal.later[:, :, our_losses, :, 0] += diagonal.odds.shares_of(chances, our_losses)
