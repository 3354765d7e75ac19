"""A game: your dice, theirs and a goal, reduced to the throws that the goal tells apart."""

import operator
from collections.abc import Hashable, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, distinct
from rerolltables.engine.hands.merged_dice import MergedDice, SideThrows, additive_score, is_additive
from rerolltables.errors import InputError, quoted
from rerolltables.notation.die_faces import Face
from rerolltables.notation.goal_meaning import Inequality, parts_of
from rerolltables.notation.goals import Goal
from rerolltables.notation.hand_dice import Hand

MAX_KEEPS = 2_000_000  # different sets of your dice to keep; also the different throws of theirs
_MAX_COUNTS = 25_000_000  # throws of one side, times the faces of its dice
_MAX_STEPS = 400_000_000  # for one reroll: keeps, times your faces, times their distinct throws

_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class TheirCases(NamedTuple):
    """Their throws, grouped into the cases that the goal tells apart."""

    case_of_throw: Array
    sums: Array  # item [i, c] is their part of inequality i, in case c
    highest: Array  # item [j, c] is their (j + 1)th highest number, for pairing

    @property
    def size(self) -> int:
        return int(self.sums.shape[1])


class Game:
    """The throws of both sides, and what the goal pays for each. The constructor refuses a game that is too large."""

    def __init__(self, roll: Hand, against: Hand, goal: Goal, locked: Sequence[Face] = ()) -> None:
        self.roll, self.against = roll, against
        self.is_score, self.sign = bool(goal.score), -1 if goal.direction == "least" else 1
        self._parts = parts_of(goal, roll, against)
        self._clauses = [clause for part in self._parts for clauses in part.alternatives for clause in clauses]
        self._clauses += [part.points for part in self._parts if part.points]
        is_paired = any(clause.paired for clause in self._clauses)
        self._pairs = min(roll.dice_count, against.dice_count) if is_paired else 0
        self.yours = self._side(roll, locked, is_theirs=False)
        self.theirs = self._side(against, (), is_theirs=True)
        self.keep_count = prod(kind.keep_count for kind in self.yours.kinds)
        self._check_size(goal)

    @cached_property
    def cases(self) -> TheirCases:
        sums = []
        for clause in self._clauses:
            their_sum = self.theirs.weighted_sum(clause.theirs) + clause.constant
            sums.append(their_sum if clause.yours or clause.paired or not clause.sign else np.sign(their_sum))
        highest = self.theirs.highest_numbers(self._pairs)
        samples, case_of_throw = distinct(*sums, *highest.view(np.int32))  # as bits, so that NaN equals NaN
        return TheirCases(case_of_throw, np.array(sums)[:, samples], highest[:, samples])

    def payoffs(self, cases: Array) -> Array:
        """1 where a goal is met and 0 where not, or the score, which for `least` is negated.

        There is an axis for each kind of your dice, and a last one for these cases.
        """
        shape = (self.yours.size, len(cases))
        paired = {"wins": np.zeros(shape, np.int8), "losses": np.zeros(shape, np.int8)}
        for yours, theirs in zip(self._your_highest, self.cases.highest[:, cases], strict=True):
            paired["wins"] += yours[:, None] > theirs
            paired["losses"] += yours[:, None] < theirs

        their_sums = iter(self.cases.sums[:, cases])

        def next_sum(clause: Inequality) -> Array:
            """It must be called for the clauses in their order."""
            left: Array = self.yours.weighted_sum(clause.yours)[:, None] + next(their_sums)
            for name, weight in clause.paired.items():
                left += weight * paired[str(name)].astype(np.int64)
            return left

        paying = []
        for part in self._parts:
            is_met = np.full(shape, not part.alternatives)
            for clauses in part.alternatives:
                is_met |= np.all([_COMPARE[clause.sign](next_sum(clause), 0) for clause in clauses], axis=0)
            paying.append(is_met)
        payoffs = np.zeros(shape, np.int64)
        for part, is_met in zip(self._parts, paying, strict=True):
            payoffs += is_met * (self.sign * next_sum(part.points) if part.points else 1)
        return payoffs.reshape(*self.yours.shape, len(cases))

    @cached_property
    def _your_highest(self) -> Array:
        return self.yours.highest_numbers(self._pairs)

    def _side(self, hand: Hand, locked: Sequence[Face], is_theirs: bool) -> SideThrows:
        def key(face: Face) -> Hashable:
            return tuple(_seen_by(clause, face, is_theirs) for clause in self._clauses)

        return SideThrows([MergedDice(kind, list(map(key, kind.sides)), locked) for kind in hand.kinds])

    def _check_size(self, goal: Goal) -> None:
        advice = "Use fewer or smaller dice, or a goal that tells fewer faces apart"
        for hand, side, states in (
            (self.roll, self.yours, self.keep_count),
            (self.against, self.theirs, self.theirs.size),
        ):
            if states > MAX_KEEPS or side.size * _count_faces(side) > _MAX_COUNTS:
                raise InputError(f"{quoted(hand)} has too many different throws for the goal {quoted(goal)}. {advice}")
        steps = self.keep_count * _count_faces(self.yours)
        if steps * self.theirs.size > _MAX_STEPS and steps * self.cases.size > _MAX_STEPS:
            both = f"{quoted(self.roll)} against {quoted(self.against)}"
            raise InputError(f"{both} has too many different throws for the goal {quoted(goal)}. {advice}")


def _count_faces(side: SideThrows) -> int:
    return sum(len(kind.faces) for kind in side.kinds)


def _seen_by(clause: Inequality, face: Face, is_theirs: bool) -> Hashable:
    """All that a clause can tell about a face of your dice, or of theirs."""
    weights = clause.theirs if is_theirs else clause.yours
    measures = [measure for measure in weights if not is_additive(measure)]
    if any(measure == "set" or isinstance(measure, tuple) for measure in measures):
        return face
    is_alone = clause.sign and len(clause.yours) + len(clause.theirs) + len(clause.paired) == 1
    if is_alone and measures in (["highest"], ["lowest"]) and face.number is not None:
        left = weights[measures[0]] * face.number + clause.constant
        return (left > 0) - (left < 0)  # all that matters is whether the number is under, at or over the constant
    return additive_score(face, weights), face.number if measures or clause.paired else None
