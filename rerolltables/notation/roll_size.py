"""The size of a roll: the range of its totals, and an estimate of the time that its distribution takes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, log
from typing import NamedTuple

from rerolltables.errors import InputError, quoted
from rerolltables.notation.rolls import Dice, FaceTest, Group, Roll

NEGLIGIBLE = 1e-32  # an explosion is truncated once the chance of going further is under this
MAX_TOTALS = 250_000
MAX_KEPT_FROM = 200  # dice

# A step is one multiplication in a convolution.
STEPS_A_SECOND = 4e9
_MAX_STEPS = 8 * STEPS_A_SECOND
_STEPS_PER_CALL = 8000  # the cost of one call from Python to NumPy
_STEPS_PER_COPY = 8  # the cost of copying one number


class Size(NamedTuple):
    """An estimate of how many totals a distribution spans, and how many steps it takes to compute."""

    span: float
    steps: float

    def plus(self, other: "Size") -> "Size":
        """The size of the sum of two rolls."""
        return Size(self.span + other.span - 1, self.steps + other.steps + self.span * other.span)


def check_size(roll: Roll) -> None:
    if any(dice.keep and dice.number > MAX_KEPT_FROM for dice in roll.all_dice()):
        raise InputError(f"the roll {quoted(roll)} keeps from more than {MAX_KEPT_FROM} dice, which is the limit")
    size = size_of(roll)
    if size.span > MAX_TOTALS:
        raise InputError(f"the roll {quoted(roll)} is too large: it spans more than {MAX_TOTALS:,} totals")
    if size.steps > _MAX_STEPS:
        raise InputError(f"the roll {quoted(roll)} is too large to compute; use fewer or smaller dice")


@lru_cache(maxsize=2**15)
def size_of(roll: Roll) -> Size:
    size = Size(1, 0)
    for term in roll.terms:
        span, steps = _dice_size(term.part) if isinstance(term.part, Dice) else _group_size(term.part)
        comparisons = 2 * abs(term.rerolls).bit_length()  # repeated squaring finds the best of the rerolls
        steps += 20 * _STEPS_PER_CALL + comparisons * (20 * _STEPS_PER_CALL + 20 * _STEPS_PER_COPY * span)
        size = size.plus(Size(max(span - 1, 1) * abs(term.times) + 1, steps))
    return size


@lru_cache(maxsize=2**12)
def starts_with_d20(roll: Roll) -> bool:
    """Whether its first term is one natural d20, as d20 and 2d20kh1 are."""
    return bool(roll.terms) and natural_range(Roll(roll.terms[:1]))[1] == 20 and roll.all_dice()[0].die == 20


@lru_cache(maxsize=2**15)
def natural_range(roll: Roll, low_face: int = 1) -> tuple[int, int]:
    """The lowest and the highest total, ignoring constants and explosions."""
    lowest = highest = 0
    for part, _, times in roll.terms:
        if isinstance(part, Dice):
            scores = [part.score(part.bounded(face)) for face in _boundary_faces(part, low_face)]
            ends = [part.kept * min(scores), part.kept * max(scores)]
        else:
            ranges = [natural_range(one, low_face) for one in part.rolls]
            kept = slice(part.keep.low, len(ranges) - part.keep.high)
            ends = [sum(sorted(side)[kept]) for side in zip(*ranges, strict=True)]
        lowest += min(end * times for end in ends)
        highest += max(end * times for end in ends)
    return lowest, highest


def consecutive_totals(roll: Roll) -> range | None:
    """The totals that a roll can reach, if its notation shows that they have no gaps. Otherwise None.

    If no die has a gap in its scores, then neither has a sum of such dice, whichever of them are kept.
    """
    lowest = highest = roll.constant
    for part, _, times in roll.terms:
        totals = _consecutive_in_dice(part) if isinstance(part, Dice) else _consecutive_in_group(part)
        if totals is None or abs(times) > 1:
            return None
        lowest += min(totals[0] * times, totals[-1] * times)
        highest += max(totals[0] * times, totals[-1] * times)
    return range(lowest, highest + 1)


def largest_total(roll: Roll) -> float:
    """An upper bound on the total, with constants. For an exploding roll, roughly where it is truncated."""
    lowest, highest = natural_range(roll)
    if roll.explodes:
        return max(lowest - 1, 0) + size_of(roll).span + constant_bound(roll)
    return highest + constant_bound(roll)


def chain_length(chance: float) -> int:
    """How many explosions in a row it takes for their chance to be negligible. `chance` is that of one."""
    return ceil(log(NEGLIGIBLE) / log(chance))


def _consecutive_in_dice(dice: Dice) -> range | None:
    if dice.explode:
        return None
    scores = {dice.score(dice.bounded(face)) for face in _boundary_faces(dice, 1)}
    lowest, highest = min(scores), max(scores)
    if dice.success or not isinstance(dice.faces(), range):
        has_gap = len(scores) < highest + 1 - lowest
    else:  # only a face that is always rerolled can leave a gap
        has_gap = bool(dice.reroll and dice.rerolls_again and lowest < dice.reroll.number < highest)
    return None if has_gap else range(dice.kept * lowest, dice.kept * highest + 1)


def _consecutive_in_group(group: Group) -> range | None:
    lowest, highest = [], []
    for roll in group.rolls:
        totals = consecutive_totals(roll)
        if totals is None:
            return None
        lowest.append(totals[0])
        highest.append(totals[-1])
    kept = slice(group.keep.low, len(group.rolls) - group.keep.high)
    return range(sum(sorted(lowest)[kept]), sum(sorted(highest)[kept]) + 1)


def _boundary_faces(dice: Dice, low_face: int) -> Sequence[int]:
    """The faces that could give a die's lowest or highest score: those near its ends and near each comparison."""
    faces = dice.faces(low_face)
    if isinstance(faces, range):
        numbers = [test.number for test in (dice.reroll, dice.success, dice.failure) if test]
        if not numbers:
            return faces[0], faces[-1]
        marks = [faces[0], faces[-1], *numbers]
        faces = [face for mark in marks for face in range(mark - 2, mark + 3) if face in faces]
    return [face for face in faces if dice.can_land_on(face)]


def _dice_size(dice: Dice) -> Size:
    """`one` is a single die's size, `values` its number of totals, and `extra` what explosions add to the span."""
    faces = dice.faces()
    width = faces[-1] - faces[0] + 1
    one, values, extra = Size(width, _STEPS_PER_COPY * width), float(min(len(faces), width)), 0.0
    if dice.explodes_once:
        two_dice = 5 if dice.success else 2 * (max(faces[-1], 0) - min(faces[0], 0)) + 1
        total = dice.number * (two_dice - 1) + 1
        return Size(total, one.steps + two_dice**2 / 4 + (total**2 / 2 if dice.number > 1 else 0))
    if dice.explode:
        matching = _count_matching(dice.explode, faces)
        chance, reach = matching / len(faces), max(faces[-1], 0) - min(faces[0], 0)
        length = chain_length(chance)
        stride = 2 if dice.success and not dice.compounds else reach
        exploding_faces = 1 if dice.explode.comparison == "=" else min(width, stride)
        values = stride * (length + 1)
        chain_span = 1 + length * (exploding_faces - 1)
        one = Size(values, length * (10 * _STEPS_PER_CALL + chain_span * (exploding_faces + stride)))
        extra = stride * (length + 4 * dice.number * chance / (1 - chance))  # long chains on many dice are negligible
        width = stride
    if dice.success and (dice.compounds or not dice.explode):
        width, extra = 3, 0
    span = dice.kept * (width - 1) + 1 + extra
    if not dice.keep:
        return Size(max(span, one.span), one.steps + (span * span / 2 if dice.number > 1 else 0))
    if dice.kept == 1 and not (dice.keep.low and dice.keep.high):
        return Size(one.span, one.steps + 200 * one.span)
    room = dice.kept * (3 if dice.success else one.span)
    states = dice.kept + min(dice.keep.low, dice.keep.high)
    steps = values * (states * (_STEPS_PER_CALL / 2 + room * (_STEPS_PER_COPY + states / 8)) + 12 * _STEPS_PER_CALL)
    return Size(max(span, room), one.steps + steps)


def _group_size(group: Group) -> Size:
    sizes, count = [size_of(roll) for roll in group.rolls], len(group.rolls)
    ends = [natural_range(roll)[0] + constant_bound(roll) for roll in group.rolls]
    width = max(size.span for size in sizes) + max(ends) - min(ends)
    steps, kept = sum(size.steps for size in sizes), count - group.keep.low - group.keep.high
    if kept == 1 and not (group.keep.low and group.keep.high):
        return Size(width, steps + 50 * count * width)
    values = min(width, sum(size.span for size in sizes))
    return Size(
        kept * width, steps + values * count * (4 * _STEPS_PER_CALL + 2**count * kept * width * _STEPS_PER_COPY / 2)
    )


def constant_bound(roll: Roll) -> int:
    """An upper bound on what the constants add to a roll, including those inside groups."""
    groups = ((term.part, term.times) for term in roll.terms if isinstance(term.part, Group))
    return roll.constant + sum(abs(times * constant_bound(one)) for group, times in groups for one in group.rolls)


def _count_matching(test: FaceTest, faces: Sequence[int]) -> int:
    """How many of the sorted faces match."""
    first = 0 if test.comparison == "<=" else bisect_left(faces, test.number)
    return (len(faces) if test.comparison == ">=" else bisect_right(faces, test.number)) - first
