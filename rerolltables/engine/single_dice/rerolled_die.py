"""One die with rerolls, described by counts of equally likely outcomes. Faces count from 0.

Of all the outcomes of k rolls, x**k have a best roll under the face x. The counts for the worst roll are the mirror
image. A fractional number of rerolls is a weighted mean of two neighbouring powers.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, clamp_open_interval, combine_copies, groups

_MAX_ROLLS_FOR_HORNER = 8
_BOTH_EDGES = np.array([0.0, 1.0])[:, None, None]


class RerolledDie(NamedTuple):
    """One die in each row. The sizes may differ, but all keep their best roll, or all keep their worst."""

    faces: Array
    keeps_best: bool
    rolls: int | Array  # rounded up; a single int if all the dice have the same number, which is faster
    one_fewer_chance: Array | None  # for fractional rerolls, the chance of one roll fewer; otherwise None

    @property
    def most_rolls(self) -> int:
        return self.rolls if isinstance(self.rolls, int) else int(self.rolls.max())

    def total(self) -> Array:
        return self._within(self.faces)

    def edges(self, first: Array, steps: Array) -> Array:
        """The cumulative counts on both sides of each face `first + steps`. Their difference is that face's count."""
        if self.keeps_best:
            return self._within((first + _BOTH_EDGES) + steps)
        return self._within((self.faces - first + (_BOTH_EDGES - 1)) - steps)

    def exactly(self, first: Array, steps: Array) -> Array:
        """Count the outcomes that show the face `first + steps`."""
        is_fractional = self.one_fewer_chance is not None
        if is_fractional or not isinstance(self.rolls, int) or not 1 < self.rolls <= _MAX_ROLLS_FOR_HORNER:
            inner, outer = self.edges(first, steps)
            return np.asarray(np.subtract(outer, inner, out=outer))
        # Evaluate (x + 1)**k - x**k by Horner's rule, which is faster than computing both powers.
        place = first + steps if self.keeps_best else (self.faces - 1 - first) - steps
        result: Array = place * self.rolls
        for power in range(self.rolls - 2, 0, -1):
            result += comb(self.rolls, power)
            result *= place
        result += 1
        return result

    def at_most(self, edges: Array) -> Array:
        """Given a face's `edges`, count the outcomes at or below that face."""
        return np.asarray(edges[1] if self.keeps_best else self.total() - edges[0])

    def reaching(self, edges: Array) -> Array:
        """Given a face's `edges`, count the outcomes at or above that face, and those above it. Overwrites `edges`."""
        return np.subtract(self.total(), edges, out=edges) if self.keeps_best else edges[::-1]

    def _within(self, faces: Array) -> Array:
        """Count the outcomes in which every roll lands in a given set of this many faces."""
        if self.one_fewer_chance is None:
            return _power(faces, self.rolls)
        blend: Array = faces + self.one_fewer_chance * (self.faces - faces)
        return blend * _power(faces, self.rolls - 1)


def count_rolls(rerolls: Array) -> Array:
    """How many times the die is rolled, including the first. A fraction is rounded up."""
    extra = np.abs(rerolls)
    return np.asarray((np.ceil(extra) if rerolls.dtype.kind == "f" else extra).astype(np.int16) + 1)


def make_die(faces: Array, keeps_best: bool, rolls: int | Array, rerolls: Array) -> RerolledDie:
    if rerolls.dtype.kind == "f" and (one_fewer_chance := np.round(rolls - 1 - np.abs(rerolls), 12)).any():
        return RerolledDie(faces, keeps_best, rolls, one_fewer_chance)
    return RerolledDie(faces, keeps_best, rolls, None)


def face_chances(faces: Array, rerolls: Array, face: Array) -> tuple[Array, Array]:
    """For each row, the chance of exactly that face and of at least that face."""
    exactly, at_least = np.empty((2, len(face)))
    for (keeps_best, rolls), rows in groups(rerolls >= 0, count_rolls(rerolls)):
        roll = make_die(faces[rows].astype(float), keeps_best, rolls, rerolls[rows])
        edges = roll.edges(face[rows].astype(float), np.zeros(1))[:, 0]
        exactly[rows] = (edges[1] - edges[0]) / roll.total()
        at_least[rows] = roll.reaching(edges)[0] / roll.total()
    possible = np.ones(len(face), bool)
    return clamp_open_interval(exactly, possible, faces == 1), clamp_open_interval(at_least, possible, face == 0)


def _power(base: Array, exponent: int | Array) -> Array:
    """Raise to a whole power by repeated squaring, which is several times faster than np.power."""
    if not isinstance(exponent, int):
        return _power_by_row(base, exponent)

    def multiply(product: Array, factor: Array) -> Array:
        out = None if product is base else product  # work in place, but never overwrite the base
        return np.asarray(np.square(product, out=out) if factor is product else np.multiply(product, factor, out=out))

    return combine_copies(multiply, base, exponent)


def _power_by_row(base: Array, exponents: Array) -> Array:
    """Repeated squaring with a different exponent for each row. Rows are the last axis."""
    bit_count = max(int(exponents.max()).bit_length(), 1)
    top, *lower = ((exponents & (1 << bit)) > 0 for bit in reversed(range(bit_count)))
    result = np.where(top, base, 1.0)
    for has_bit in lower:
        np.square(result, out=result)
        np.multiply(result, base, out=result, where=has_bit)
    return result
