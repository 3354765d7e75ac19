"""An attack roll as players write it: whole, like `d20+5` or `2+2d6`, or only the bonus to a d20, like `+5`.

| the text                                             | is                                      |
|------------------------------------------------------|-----------------------------------------|
| has a d20 anywhere: `d20+5`, `5+d20`                 | the whole roll                          |
| has no dice: `+5`, `5`, `-1`                         | a bonus                                 |
| starts with its dice: `d6+2`, `2d6+2`                | the whole roll                          |
| starts with `+`, and has only small dice: `+5+d6`    | a bonus                                 |
| starts with a number, and has only a d4: `5+d4`      | a bonus                                 |
| starts with a number, and has larger dice: `2+2d6`   | the whole roll                          |
| takes dice from a larger number: `10-d6`             | the whole roll                          |
| anything else: `5+d6`, `+2d6`                        | refused, with a spelling for each sense |
"""

import re
from functools import lru_cache

from rerolltables.errors import InputError, quoted
from rerolltables.notation.roll_parser import parse_roll, parse_single_die
from rerolltables.notation.roll_ranges import unfold_roll
from rerolltables.notation.roll_size import natural_range, starts_with_d20
from rerolltables.notation.roll_text import tidy_roll
from rerolltables.notation.rolls import Dice, Roll, Term

D20 = parse_roll("d20")

_LARGEST_BONUS_DIE = 12
_NUMBER = r"[+-]*\d+(\.\.[+-]?\d+(:\d+)?)?"  # or a range of them


def parse_attack(text: str) -> Roll:
    """The whole roll.

    >>> [str(parse_attack(text)) for text in ("+5", "5+d20", "5+d4", "2+2d6")]
    ['d20+5', 'd20+5', 'd20+d4+5', '2d6+2']
    """
    return parse_roll(whole_attack(text))


@lru_cache(maxsize=2**12)
def whole_attack(text: str) -> str:
    """The text of the whole roll. It keeps any ranges and fractional rerolls, which only an axis can read."""
    tidy = tidy_roll(text)
    if parse_single_die(tidy):
        return tidy
    with_d20 = f"d20+{tidy.removeprefix('+')}"
    if re.fullmatch(rf"{_NUMBER}(\([^()]*\))?", tidy):  # with any rerolls, as in +5(1x)
        return with_d20.replace("+-", "-") if ".." not in tidy else with_d20
    roll = parse_roll(next(unfold_roll(tidy)) if ".." in tidy else text)
    whole = with_d20 if _is_bonus(tidy, roll) else tidy
    return whole if ".." in whole else str(with_d20_first(parse_roll(whole)))


def _is_bonus(tidy: str, roll: Roll) -> bool:
    if not roll.terms:
        return True
    has_plus = tidy.startswith("+")
    if has_d20(roll) or not (has_plus or roll.terms[0].times < 0 or re.match(rf"{_NUMBER}[+-]", tidy)):
        return False
    is_small = has_only_bonus_dice(roll)
    if is_small == has_plus:
        return is_small
    if all(term.part == Dice(1, 4) for term in roll.terms):
        return True
    is_subtracted = all(term.times < 0 for term in roll.terms)
    if is_subtracted and not has_plus and roll.constant + natural_range(roll)[0] > 0:
        return False
    alone = roll._replace(terms=tuple(sorted(roll.terms, key=lambda term: term.times < 0)))
    whole = f"d{{{roll.constant}}}{Roll(roll.terms)}" if is_subtracted else alone
    raise InputError(
        f"{quoted(tidy)} could be the whole roll, or a bonus to a d20. "
        f"Write {D20.plus(roll)} for a bonus, or {whole} for the whole roll"
    )


def has_d20(roll: Roll) -> bool:
    """Whether one of its terms is a natural d20, which makes it a whole attack roll wherever it is written."""
    return any(map(_is_d20, roll.terms))


def has_only_bonus_dice(roll: Roll) -> bool:
    """Whether its dice are such as games add to a d20: d4s, or one die of up to 12 sides, like d6 or 2d6kh1."""
    return all(dice.die == 4 or (dice.kept == 1 and dice.faces()[-1] <= _LARGEST_BONUS_DIE) for dice in roll.all_dice())


def with_d20_first(roll: Roll) -> Roll:
    """The same sum, led by its d20 if it has one. The first term is the one that fumbles and crits."""
    return roll._replace(terms=tuple(sorted(roll.terms, key=lambda term: not _is_d20(term))))


def _is_d20(term: Term) -> bool:
    return starts_with_d20(Roll((term,)))
