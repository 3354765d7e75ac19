"""How large an army can be. This file loads no NumPy, so that the table's declaration can use it."""

from typing import Any

MOST_HITS = 2000  # that an army can take
MOST_DICE = 200
MOST_HITS_TIMES_DICE = 100_000

_WORK = 3e10
_DICE_LIKE_A_STATE = 20  # a state takes as much work as so many dice, whatever it rolls


def most_rounds(hits: Any, dice: Any) -> Any:
    """The most rounds after which such an army's battle can be stopped. It takes numbers or arrays."""
    return 1 + _WORK // (1 + hits * (dice + _DICE_LIKE_A_STATE)) ** 2
