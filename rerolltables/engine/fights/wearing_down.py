"""How one fighter wears the other down. Their damage does not depend on their own wounds, so this needs only one."""

from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, tail_sums

_NEGLIGIBLE = 1e-290  # smaller chances are dropped, since arithmetic on subnormal floats is very slow
_ROUNDS_BETWEEN_DROPS = 16


class Wear(NamedTuple):
    """Each array has a row for each number of hit points."""

    drops: Array  # the chance that the target drops in each round, from round 1
    stands: Array  # the chance that it is still standing after each round, from round 0


def wear(chances: Array, hit_points: Array, rounds: int) -> Wear:
    """`chances` are those of each amount of damage in a turn. Every sum has only positive terms."""
    size = int(hit_points.max())
    wounds = np.zeros((rounds + 1, size))  # after each round, the chance of each amount of damage so far
    wounds[0, 0], turn = 1, chances[:size]
    for done in range(1, rounds + 1):
        wounds[done] = np.convolve(wounds[done - 1], turn)[:size]
        if done % _ROUNDS_BETWEEN_DROPS == 0:
            wounds[done, wounds[done] < _NEGLIGIBLE] = 0
            if not wounds[done].any():
                break
    left = hit_points[:, None] - np.arange(size)
    finishing = np.where(left > 0, tail_sums(chances)[np.clip(left, 0, len(chances))], 0)
    return Wear(finishing @ wounds[:-1].T, (left > 0) @ wounds.T)
