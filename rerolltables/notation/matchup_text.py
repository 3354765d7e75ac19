"""Matchups as players write them, like `d100(1x) vs d150(-2x)` or `d20+5 vs DC 15`."""

import re
from typing import Literal, NamedTuple

from rerolltables.errors import InputError, quoted
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.roll_parser import parse_roll, parse_single_die
from rerolltables.notation.roll_text import without_comments
from rerolltables.notation.rolls import Roll
from rerolltables.notation.scanner import Scanner

Side = Literal["attacker", "defender"]

_TARGET = re.compile(r"(?P<prefix>dc|tn|ac|[<>]=?|[≤≥])? ?(?P<number>[-+]? ?[\d.][-\d.:]*) ?(?P<plus>\+)?")
_VERSUS = re.compile(r" ?(?:versus|against|vs|(?<!ad)v(?![a-ce-z]))\.? ?")  # not the v in "adv" or "even"
_PRINTED_ODDS = re.compile(r" ?: ?(\d+) ?%( ?\([^()]*\))?$")  # what `calc` prints after a matchup


class Target(NamedTuple):
    number: str  # as text, since it may be a range
    is_tabletop: bool  # written as only tabletop games write it: 4+, DC 15 or <=12
    is_under: bool


class Test(NamedTuple):
    """Any roll, against another roll or against a number, which is a roll with no dice."""

    roll: Roll
    against: Roll
    is_under: bool = False

    def with_rerolls_apart(self) -> tuple[Roll, int]:
        """The roll, and the rerolls that keep the best. To roll under, those of a lone term keep the lowest."""
        return self.roll.with_rerolls_apart() if self.is_under else (self.roll, 0)


def read_test(matchup: str) -> Test:
    offense, defense = two_sides(matchup)
    number = read_target(defense)
    if not number:
        return Test(parse_roll(offense), parse_roll(defense))
    scan = Scanner(number.number.replace(" ", ""), subject="target")
    target = scan.number("a whole number", signed=True)
    if scan.rest:
        raise scan.error("it must be one whole number")
    return Test(parse_roll(offense), Roll((), target), number.is_under)


def sides_of(matchup: str) -> list[str]:
    """Split a matchup at "vs". The sides are returned in lower case."""
    return _VERSUS.split(_PRINTED_ODDS.sub("", _normalize(matchup)))


def two_sides(matchup: str) -> tuple[str, str]:
    sides = sides_of(matchup)
    if len(sides) != 2:
        raise InputError('write two sides with "vs" between them, like d100(1x) vs d150(-2x) or d20+5 vs 15')
    return sides[0], sides[1]


def quoted_percent(line: str) -> int | None:
    """The percentage in a line that `calc` printed, or None for any other line."""
    match = _PRINTED_ODDS.search(_normalize(line))
    return int(match[1]) if match else None


def read_target(side: str) -> Target | None:
    """Parse a side that is a target number. Return None if it is something else."""
    match = _TARGET.fullmatch(side)
    if not match:
        return None
    prefix = match["prefix"]
    if prefix in ("<", ">"):
        raise InputError(
            f"{prefix} includes the number in some tools but not in others. Write {prefix}=, which always includes it"
        )
    return Target(match["number"], is_tabletop=bool(prefix or match["plus"]), is_under=prefix in ("<=", "≤"))


def is_single_die(side: str) -> bool:
    return parse_single_die(side) is not None


def read_matchup(text: str) -> dict[str, str]:
    """Split a matchup of single dice into axes of `opposed` or `target`, as text by axis name."""
    offense_text, defense_text = two_sides(text)
    offense, defense = _read_die(offense_text, "offense"), read_defense(defense_text)
    axes = offense | defense
    if "modifier" in offense and "modifier" in defense:
        axes["modifier"] = str(int(offense["modifier"]) + int(defense["modifier"]))
    return axes


def read_offense(text: str) -> dict[str, str]:
    """Split an offense into axes, as text by axis name. A bare number or range is the size of the die."""
    text = _normalize(text)
    if re.fullmatch(r"[\d.:]+", text):
        return {"offense_die": text}
    return _read_die(text, "offense")


def read_defense(text: str) -> dict[str, str]:
    """Split a defense into axes, as text by axis name. A bare number or range is a target."""
    text = _normalize(text)
    target = read_target(text)
    if not target:
        return _read_die(text, "defense")
    if target.is_under:
        raise InputError("to roll under a number, use the table check")
    return {"target": target.number}


def _read_die(text: str, side: str) -> dict[str, str]:
    die = parse_single_die(text)
    if not die:
        raise InputError(
            f"the {side} {quoted(text)} is not one die, like d100, d100(2x) or d20(1x)+5. "
            "For any other roll, use the table contest or check"
        )
    axes = {f"{side}_die": die.sides}
    if die.rerolls is not None:
        axes[f"{side}_rerolls"] = die.rerolls
    if die.bonus:
        axes["modifier"] = str(die.bonus if side == "offense" else -die.bonus)
    return axes


def _normalize(text: str) -> str:
    """Lower case, with single spaces, and with no comments or surrounding quotes."""
    return " ".join(without_comments(plain_text(text).strip("'\"")).split())
