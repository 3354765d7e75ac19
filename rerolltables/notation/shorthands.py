"""Columns of a user's list that hold an offense like `d420(-2x)+5`, a defense, or a whole matchup."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from rerolltables.errors import InputError
from rerolltables.notation.matchup_text import Side, read_defense, read_matchup, read_offense
from rerolltables.notation.numerals import parse_decimal
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_ranges import unfold_roll


class Shorthand(NamedTuple):
    """A column of a user's list that gives several axes in players' notation, like `d420(-2x)` under Offense."""

    name: str
    read: Callable[[str], Mapping[str, str]]  # from a cell to the text of each axis that it states
    replaces: tuple[str, ...]  # the axes that every cell states
    implies: Mapping[str, int | str]  # the values of other axes where a cell does not state them
    side: Side | None = None


def _read_dice(text: str) -> dict[str, str]:
    return read_matchup(text).as_single_dice()


def _read_roll_and_target(text: str) -> dict[str, str]:
    roll, target = read_matchup(text)
    if isinstance(target, str):
        raise InputError(f"{target!r} is not a target number; for a roll against a roll, use the table contest")
    if not target.is_under:
        return {"roll": roll, "target": target.number}
    # In a matchup, the rerolls of a lone term keep the best, which here is the lowest. In a roll they keep the highest.
    if rerolls := parse_roll(next(unfold_roll(roll))).with_rerolls_apart()[1]:
        roll = re.sub(rf"\(\+?{rerolls}x?\)(?=[-+*\d.:]*$)", f"({-rerolls}x)", roll)
    return {"roll": roll, "target": target.number, "succeed": "at_most"}


def _read_two_rolls(text: str) -> dict[str, str]:
    offense, defense = read_matchup(text)
    if isinstance(defense, str):
        return {"offense": offense, "defense": defense}
    if defense.is_marked:
        raise InputError(f"{defense.number} is a number to meet, and no roll; use the table check")
    return {"offense": offense, "defense": defense.number}


def _read_defense_modifier(text: str) -> dict[str, str]:
    """A bonus for the defense is a penalty for the offense."""
    return {"modifier": str(-parse_decimal(text))}


_DEFENSE_MODIFIER = Shorthand("defense_modifier", _read_defense_modifier, (), {}, "defender")
_OFFENSE = Shorthand("offense", read_offense, ("offense_die",), {"offense_rerolls": 0}, "attacker")
DIE_AGAINST_A_DIE = (
    _OFFENSE,
    _DEFENSE_MODIFIER,
    Shorthand("defense", read_defense, ("defense_die",), {"defense_rerolls": 0}, "defender"),
    Shorthand("matchup", _read_dice, ("offense_die", "defense_die"), {"offense_rerolls": 0, "defense_rerolls": 0}),
)
DIE_AGAINST_A_NUMBER = (
    _OFFENSE,
    _DEFENSE_MODIFIER,
    Shorthand("defense", read_defense, ("target",), {}, "defender"),
    Shorthand("matchup", _read_dice, ("offense_die", "target"), {"offense_rerolls": 0}),
)
ROLL_AGAINST_A_NUMBER = (Shorthand("matchup", _read_roll_and_target, ("roll", "target"), {"succeed": "at_least"}),)
ROLL_AGAINST_A_ROLL = (Shorthand("matchup", _read_two_rolls, ("offense", "defense"), {}), _DEFENSE_MODIFIER)
