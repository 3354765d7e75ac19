"""One weapon's attacks, resolved one at a time, for many rows at once.

That is needed where the model that takes an attack changes the odds, or where a reroll is chosen after the roll.

Arrays are indexed by [single rerolls in hand, wounds that the unit has lost, row]. While a die lies on the table, its
outcome is a further axis after the first. The rerolls in hand are the bits of a number.

Going backward, an array holds the mean wounds that the unit has left in the end, with the best play from there on. That
decides the play. Going forward, it holds chances.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rerolltables.engine.arrays import Array
from rerolltables.engine.percentiles import EQUAL_WITHIN
from rerolltables.engine.wargames.attack_rules import Die

HIT, WOUND, DAMAGE = range(3)
FAILS, PASSES, CRITICAL, AUTOMATIC = range(4)  # the outcomes of a hit or wound roll; only a wound is automatic

# Chances start from WHOLE, and a possible state keeps at least _LEAST. So underflow never makes it impossible.
WHOLE, _LEAST = 2**500, 1e-170


class Spare(NamedTuple):
    """A single reroll."""

    bit: int
    dice: tuple[int, ...]  # the rolls that it can be spent on
    is_chosen: bool  # if not, it goes to the first roll that fails


class Choice(NamedTuple):
    held: int  # the rerolls in hand
    bit: int
    is_spent: Array  # for each outcome, state and row


Play = Sequence[Choice]  # for one roll; where several choices apply, the last counts


class Plays(NamedTuple):
    """The play for one attack. Those of wound and damage rolls are listed by how many of its hits are still to come."""

    hit: Play
    wound: Sequence[Play]
    damage: Sequence[Play]


class Attack(NamedTuple):
    """What one attack does in each row."""

    dice: tuple[Die, Die, Die]  # the hit, wound and damage rolls
    sustained: Array  # the chance of each number of extra hits from a critical hit; it is the same in every row
    skips: Array  # 1 where a critical hit wounds automatically, and otherwise 0
    unsaved: Array  # for each outcome of the wound roll, the chance that damage follows
    moves: Array  # the chances by [outcome of the damage roll, wounds lost to it, state before, row]
    mean_damage: Array  # for each outcome of the damage roll


class Firing:
    """`counts` has the chance of each number of attacks, in a column for each row. That number is rolled first.

    Of `spares`, the more useful come first, so that they are kept if another serves as well.
    """

    def __init__(self, attack: Attack, counts: Array, spares: Sequence[Spare], hands: int) -> None:
        self._attack, self._counts, self._spares = attack, counts, spares
        self._harmless = 1 - attack.unsaved
        self._dtype = dtype = attack.moves.dtype
        self._is_exact = dtype.kind == "O"
        outcomes, width, states, rows = attack.moves.shape

        # Sliding windows over two padded arrays line up each state with those that damage takes it to, or from.
        later = np.zeros((hands, states + width - 1, rows), dtype)
        self._later, self._ahead = later[:, :states], sliding_window_view(later, states, axis=1).swapaxes(-1, -2)
        earlier = np.zeros((hands, outcomes, states + width - 1, rows), dtype)
        self._earlier = earlier[:, :, width - 1 :]
        self._behind = sliding_window_view(earlier, states, axis=2).swapaxes(-1, -2)
        self._arrivals = np.zeros_like(attack.moves)
        for lost in range(width):
            self._arrivals[:, width - 1 - lost, lost:] = attack.moves[:, lost, : states - lost]

        self._in_hand = [
            [(held, spare) for held in range(hands) for spare in spares if held & spare.bit and roll in spare.dice]
            for roll in (HIT, WOUND, DAMAGE)
        ]
        hit, wound = (
            [Choice(held, spare.bit, _failure_of(attack.dice[roll])) for held, spare in self._in_hand[roll]]
            for roll in (HIT, WOUND)
        )
        hits = len(attack.sustained)
        self._plays = [Plays(hit, [wound] * hits, [()] * hits)] * len(counts)  # by the attacks left

    def backward(self, after: Array) -> Array:
        """The values before the attacks, from those after them. Where a reroll is chosen, this must come first."""
        values, before = after, self._counts[0] * after
        for left in range(1, len(self._counts)):
            values, self._plays[left] = self._attack_backward(values)
            before += self._counts[left] * values
        return np.asarray(before)

    def forward(self, before: Array) -> tuple[Array, Array]:
        """The chances after the attacks; and the mean hits, wounds, unsaved wounds and damage of each row."""
        attack = self._attack
        tallies = [np.zeros((len(before), len(die.fresh), *before.shape[1:]), self._dtype) for die in attack.dice]
        chances = np.zeros_like(before)
        for left in range(len(self._counts) - 1, -1, -1):
            if self._counts[left].any():
                chances += self._counts[left] * before
            if left:
                chances = self._attack_forward(chances, self._plays[left], tallies)
            if not self._is_exact:
                np.maximum(chances, _LEAST, out=chances, where=chances > 0)

        hits, wounds, damages = (tally.sum(axis=0) for tally in tallies)
        extra_hits = attack.sustained @ np.arange(len(attack.sustained))
        means = (
            hits[PASSES] + (1 + extra_hits) * hits[CRITICAL],
            wounds[PASSES:].sum(axis=0),
            damages.sum(axis=0),
            (damages * attack.mean_damage).sum(axis=0),
        )
        return chances, np.sum(means, axis=1)

    def _attack_backward(self, after: Array) -> tuple[Array, Plays]:
        attack, wound_plays, damage_plays = self._attack, [], []
        by_hit = np.zeros((len(after), len(attack.dice[HIT].fresh), *after.shape[1:]), self._dtype)
        by_hit[:, FAILS] = values = after
        for extra, chance in enumerate(attack.sustained):
            self._later[...] = values
            by_damage = np.einsum("odsr,hdsr->hosr", attack.moves, self._ahead)
            damaged, damage_play = self._roll_backward(DAMAGE, by_damage)
            by_wound = attack.unsaved * damaged[:, None] + self._harmless * values[:, None]
            values, wound_play = self._roll_backward(WOUND, by_wound)
            if not extra:
                by_hit[:, PASSES] = values
            if chance:
                by_hit[:, CRITICAL] += chance * np.where(attack.skips, by_wound[:, AUTOMATIC], values)
            wound_plays.append(wound_play)
            damage_plays.append(damage_play)
        before, hit_play = self._roll_backward(HIT, by_hit)
        return before, Plays(hit_play, wound_plays, damage_plays)

    def _roll_backward(self, roll: int, after: Array) -> tuple[Array, Play]:
        die, play = self._attack.dice[roll], list[Choice]()
        best, margin = after.copy(), 1 if self._is_exact else 1 + EQUAL_WITHIN
        for held, spare in self._in_hand[roll]:
            again = np.einsum("osr,osr->sr", die.fresh, after[held - spare.bit])
            if not spare.is_chosen:
                is_spent = _failure_of(die)
            elif play and play[-1].held == held:
                is_spent = (again * margin < after[held]) & (again <= best[held] * margin)
            else:
                is_spent = again * margin < after[held]
            np.copyto(best[held], again, where=is_spent)
            play.append(Choice(held, spare.bit, is_spent))
        before = np.einsum("osr,hosr->hsr", die.standing, best) + np.einsum("osr,hosr->hsr", die.rerolled, after)
        return before, play

    def _attack_forward(self, before: Array, plays: Plays, tallies: list[Array]) -> Array:
        attack = self._attack
        by_hit = _roll_forward(attack.dice[HIT], before, plays.hit)
        tallies[HIT] += by_hit
        waiting: Array | None = None  # the chances of having just so many hits still to resolve
        for extra in reversed(range(len(attack.sustained))):
            critical = attack.sustained[extra] * by_hit[:, CRITICAL]
            automatic = critical * attack.skips
            rolling = critical - automatic
            if waiting is not None:
                rolling += waiting
            if not extra:
                rolling += by_hit[:, PASSES]
            by_wound = _roll_forward(attack.dice[WOUND], rolling, plays.wound[extra])
            by_wound[:, AUTOMATIC] = automatic
            tallies[WOUND] += by_wound
            unsaved = np.einsum("osr,hosr->hsr", attack.unsaved, by_wound)
            self._earlier[...] = by_damage = _roll_forward(attack.dice[DAMAGE], unsaved, plays.damage[extra])
            tallies[DAMAGE] += by_damage
            waiting = np.einsum("osr,hosr->hsr", self._harmless, by_wound)
            waiting += np.einsum("odsr,hodsr->hsr", self._arrivals, self._behind)
        return np.asarray(by_hit[:, FAILS] + waiting)


def _roll_forward(die: Die, before: Array, play: Play) -> Array:
    after: Array = (die.standing + die.rerolled) * before[:, None]
    standing, spent = dict.fromkeys((choice.held for choice in play), die.standing), []
    for held, bit, is_spent in reversed(play):
        spending = standing[held] * is_spent
        standing[held] = standing[held] - spending
        spent.append((held - bit, spending.sum(axis=0) * before[held]))
    for held, chances in standing.items():
        after[held] = (chances + die.rerolled) * before[held]
    for held, chances in spent:
        after[held] += die.fresh * chances
    return after


def _failure_of(die: Die) -> Array:
    return np.asarray((np.arange(len(die.fresh)) == FAILS)[:, None, None])
