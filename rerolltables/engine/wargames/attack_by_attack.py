"""One weapon's attacks, resolved one at a time, for many rows at once.

That is needed where the model that takes an attack changes the odds, or where a reroll is chosen after the roll.

Arrays are indexed by [single rerolls in hand, wounds that the unit has lost, row]. While a die lies on the table, its
outcome is a further axis after the first. The rerolls in hand are the bits of a number.

Going backward, an array holds the mean wounds that the unit has left in the end, with the best play from there on. That
decides the play. Going forward, it holds chances.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rerolltables.engine.arrays import Array
from rerolltables.engine.percentiles import EQUAL_WITHIN
from rerolltables.engine.wargames.attack_rules import Die, mean_of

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
        if self._spares:
            chances = self._all_attacks(before, lambda now, left: self._attack_forward(now, self._plays[left], tallies))
        else:
            chances = self._forward_without_spares(before, tallies)

        hits, wounds, damages = (tally.sum(axis=0) for tally in tallies)
        means = (
            hits[PASSES] + (1 + mean_of(attack.sustained)) * hits[CRITICAL],
            wounds[PASSES:].sum(axis=0),
            damages.sum(axis=0),
            (damages * attack.mean_damage).sum(axis=0),
        )
        return chances, np.sum(means, axis=1)

    def _all_attacks(self, before: Array, attack_once: Callable[[Array, int], Array]) -> Array:
        """By Horner's rule. `attack_once` takes the chances, and the number of attacks that are left."""
        chances, is_possible = np.zeros_like(before), self._counts.max(axis=1) > 0
        for left in reversed(range(len(self._counts))):
            if is_possible[left]:
                chances += self._counts[left] * before
            if left:
                chances = attack_once(chances, left)
            if not self._is_exact:
                chances = np.maximum(chances, (chances > 0) * _LEAST)
        return chances

    def _forward_without_spares(self, before: Array, tallies: list[Array]) -> Array:
        """Every attack is then alike, so its hit, wound and save rolls are multiplied out once. That is much faster."""
        attack = self._attack
        hit, wound = (die.standing + die.rerolled for die in attack.dice[:DAMAGE])
        critical = attack.sustained[:, None, None] * hit[CRITICAL]  # by the number of extra hits
        automatic = critical * attack.skips
        rolling = critical - automatic
        rolling[0] += hit[PASSES]
        hit_hurts, hit_fails = ((wound * chances).sum(axis=0) for chances in (attack.unsaved, self._harmless))
        first_hurts = rolling * hit_hurts + automatic * attack.unsaved[AUTOMATIC]
        first_fails = rolling * hit_fails + automatic * self._harmless[AUTOMATIC]
        first_fails[0] += hit[FAILS]

        def attack_once(chances: Array, left: int) -> Array:
            unsaved, waiting = self._earlier[:, 0], None
            for extra in reversed(range(len(attack.sustained))):
                np.multiply(first_hurts[extra], chances, out=unsaved)
                after = first_fails[extra] * chances
                if waiting is not None:
                    unsaved += hit_hurts * waiting
                    after += hit_fails * waiting
                tallies[DAMAGE][:, 0] += unsaved
                after += np.einsum("odsr,hodsr->hsr", self._arrivals, self._behind)
                waiting = after
            return np.asarray(waiting)

        attacks = mean_of(self._counts.T) * before[:, None]
        tallies[HIT] = hit * attacks
        tallies[WOUND] = wound * (rolling.sum(axis=0) + mean_of(attack.sustained) * hit[CRITICAL]) * attacks
        tallies[WOUND][:, AUTOMATIC] = automatic.sum(axis=0) * attacks[:, 0]
        return self._all_attacks(before, attack_once)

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
