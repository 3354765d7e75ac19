"""One die with rerolls, its faces counted from 0.

The best of k rolls stays under a share z of the faces with chance z**k. The worst of k is the mirror image, and a
fractional count blends two neighbouring powers.
"""

from typing import NamedTuple

import numpy as np

from rerolltables.engine.common import Array, groups, honest_chance


class Roll(NamedTuple):
    """Dice of any sizes that are all rolled the same way."""

    faces: Array
    keep: int  # k for the best of k rolls, -k for the worst
    short: Array | None  # the chance of getting one roll fewer; None when no count is fractional

    def curve(self, share: Array) -> Array:
        """The chance that every roll lands within a given share of the faces."""
        if self.short is None:
            return _power(share, abs(self.keep))
        blend: Array = share + self.short * (1 - share)
        return blend * _power(share, abs(self.keep) - 1)

    def edges(self, first: Array, steps: Array | int) -> tuple[Array, Array]:
        """The curve at both edges of the face `first + steps`. Their difference is the chance of that face."""
        place = first + steps if self.keep > 0 else (self.faces - 1 - first) - steps
        inner = self.curve(place / self.faces)
        place += 1
        place /= self.faces  # a true division, so that the last face ends at exactly 1
        return inner, self.curve(place)

    def at_most(self, inner: Array, outer: Array) -> Array:
        """The chance of the face with these edges, or a lower one."""
        return outer if self.keep > 0 else 1 - inner

    def above(self, inner: Array, outer: Array) -> Array:
        """The chance of a face higher than the one with these edges."""
        return 1 - outer if self.keep > 0 else inner


def keep_count(rerolls: Array) -> Array:
    """Rerolls as the `keep` of a Roll, fractions rounded away from zero."""
    count = (np.ceil(np.abs(rerolls)) if rerolls.dtype.kind == "f" else np.abs(rerolls)).astype(np.int16) + 1
    return np.asarray(count - 2 * count * (rerolls < 0))


def make_roll(faces: Array, keep: int, rerolls: Array) -> Roll:
    """The Roll for rows whose rerolls all have this `keep`."""
    if rerolls.dtype.kind == "f" and (short := np.round(abs(keep) - 1 - np.abs(rerolls), 12)).any():
        return Roll(faces, keep, short)
    return Roll(faces, keep, None)


def face_chances(faces: Array, rerolls: Array, face: Array) -> tuple[Array, Array]:
    """For each row, the chance of exactly that face and of at least that face."""
    exactly, at_least = np.empty((2, len(face)))
    for (keep,), rows in groups(keep_count(rerolls)):
        roll = make_roll(faces[rows].astype(float), keep, rerolls[rows])
        inner, outer = roll.edges(face[rows].astype(float), 0)
        exactly[rows] = tidy(outer - inner, outcomes(roll))
        at_least[rows] = tidy(1 - inner if keep > 0 else outer, outcomes(roll))
    possible = np.ones(len(face), bool)
    return honest_chance(exactly, possible, faces == 1), honest_chance(at_least, possible, face == 0)


def outcomes(*rolls: Roll) -> Array | None:
    """How many equally likely outcomes the rolls have together, or None if floats cannot count them for any row."""
    if any(roll.short is not None for roll in rolls):
        return None
    if sum(abs(roll.keep) * np.log2(roll.faces.min()) for roll in rolls) > 53:
        return None
    return np.asarray(np.prod([np.minimum(_power(roll.faces, abs(roll.keep)), 2.0**60) for roll in rolls], axis=0))


def tidy(values: Array, total: Array | None, scale: float = 1.0) -> Array:
    """Move values that are whole counts out of `total` to the nearest count, so that 51 in 100 is exactly 0.51."""
    if total is None:
        return values
    return np.where(total < 2.0**53, np.rint(values / scale * total) / total * scale, values)


def _power(base: Array, exponent: int) -> Array:
    """A whole power by repeated squaring, several times quicker than np.power."""
    if exponent == 1:
        return base
    result: Array = np.square(base)
    for position, bit in enumerate(f"{exponent:b}"[1:]):
        if position:
            np.square(result, out=result)
        if bit == "1":
            result *= base
    return result
