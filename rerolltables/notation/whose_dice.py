"""Whose dice they are: physical ones, or those of the online game COGG, which start at 0 and lose ties."""

from collections.abc import Iterable
from functools import lru_cache

from rerolltables.notation.rolls import Dice, Roll

LARGEST_SMALL_DIE = 20
PERCENTILE_DIE = 100
LARGE_PHYSICAL_DICE = (24, 30, PERCENTILE_DIE)

RULE_IN_WORDS = (
    "Single dice are COGG's if one is over d20 and is no d24, d30 or d100, or if a d100 is rolled against a die. "
    "All other dice are physical."
)


def are_coggs(sizes: Iterable[int], *, are_opposed: bool) -> bool:
    """Whether single dice of these sizes are COGG's. `are_opposed` is for a die against a die, and not a number.

    >>> are_coggs([100], are_opposed=False), are_coggs([100, 20], are_opposed=True)
    (False, True)
    """
    return any(
        (size > LARGEST_SMALL_DIE and size not in LARGE_PHYSICAL_DICE) or (are_opposed and size == PERCENTILE_DIE)
        for size in sizes
    )


def is_coggs_matchup(roll: Roll, against: Roll) -> bool:
    """The same for a roll against a roll or a number. COGG has only single dice."""
    sizes = [size_of_single_die(side) for side in (roll, against) if side.terms]
    return all(sizes) and are_coggs(sizes, are_opposed=len(sizes) == 2)


@lru_cache(maxsize=2**12)
def size_of_single_die(roll: Roll) -> int:
    """Its sides, if the roll is one plain die with any rerolls and a constant. Otherwise 0."""
    part = roll.terms[0].part if len(roll.terms) == 1 and roll.terms[0].times == 1 else None
    return part.die if isinstance(part, Dice) and isinstance(part.die, int) and str(part) == f"d{part.die}" else 0
