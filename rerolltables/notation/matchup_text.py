"""Matchups as players write them, like `d100(1x) vs d150(-2x)`, `+5 vs DC 15 with advantage` or `3+`.

`read_matchup` is the one reader of them, for questions, the steps of a sequence and the columns of a list.
"""

import re
from typing import Literal, NamedTuple

from rerolltables.errors import InputError, quoted
from rerolltables.notation.attack_roll import whole_attack
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.roll_parser import parse_roll, parse_single_die
from rerolltables.notation.roll_text import tidy_roll, without_comments
from rerolltables.notation.rolls import Roll
from rerolltables.notation.scanner import Scanner
from rerolltables.notation.whose_dice import LARGEST_SMALL_DIE, is_coggs_matchup

Side = Literal["attacker", "defender"]

ADVANTAGE = r"(?:adv(?:antage)?|(?P<worse>dis(?:-?adv(?:antage)?)?))\.?"
D6_SIDES = 6

_WITH_ADVANTAGE = re.compile(rf",? (?P<bracket>\()?(?:(?:with|at) |w/ ?)?{ADVANTAGE}(?(bracket)\))$")
_ON_A_D6 = re.compile(r"(\d{1,9}) ?\+( with .*)?")
_TARGET = re.compile(r"(?P<prefix>dc|tn|ac|[<>]=?|[≤≥])? ?(?P<number>[-+]? ?[\d.][-\d.:]*) ?(?P<plus>\+)?")
_VERSUS = re.compile(r" ?(?:versus|against|vs|(?<!ad)v(?![a-ce-z]))\.? ?")  # not the v in "adv" or "even"
_PRINTED_ODDS = re.compile(r" ?: ?(\d+) ?%( ?\([^()]*\))?$")  # what `calc` prints after a matchup


class Target(NamedTuple):
    number: str  # as text, since it may be a range
    is_marked: bool  # written as a number to meet: 4+, DC 15 or <=12
    is_under: bool


class Test(NamedTuple):
    """Any roll, against another roll or against a number, which is a roll with no dice."""

    roll: Roll
    against: Roll
    is_under: bool = False
    is_cogg: bool = False  # whether faces start at 0, and a tie with a number loses

    def with_rerolls_apart(self) -> tuple[Roll, int]:
        """The roll, and the rerolls that keep the best. To roll under, those of a lone term keep the lowest."""
        return self.roll.with_rerolls_apart() if self.is_under else (self.roll, 0)


class MatchupText(NamedTuple):
    """Both sides, with the d20 and any advantage written out. They stay text, since they may have ranges."""

    offense: str
    defense: str | Target

    @property
    def target(self) -> Target | None:
        return self.defense if isinstance(self.defense, Target) else None

    @property
    def is_under(self) -> bool:
        return bool(self.target and self.target.is_under)

    @property
    def has_single_dice(self) -> bool:
        """Whether it is a row of the table `opposed` or `target`."""
        return not self.is_under and all(parse_single_die(side) for side in self if isinstance(side, str))

    def as_test(self) -> Test:
        """Parse both sides. Dice that must roll under a number are physical, since COGG has no such roll."""
        roll = parse_roll(self.offense)
        if isinstance(self.defense, str):
            against = parse_roll(self.defense)
        else:
            scan = Scanner(self.defense.number, subject="target")
            against = Roll((), scan.number("a whole number", signed=True))
            if scan.rest:
                raise scan.error("it must be one whole number")
        return Test(roll, against, self.is_under, not self.is_under and is_coggs_matchup(roll, against))

    def as_single_dice(self) -> dict[str, str]:
        """The axes of `opposed` or `target`, as text by axis name."""
        offense, defense = _die_axes(self.offense, "offense"), _defense_axes(self.defense)
        axes = offense | defense
        if "modifier" in offense and "modifier" in defense:
            axes["modifier"] = str(int(offense["modifier"]) + int(defense["modifier"]))
        return axes


def read_matchup(text: str) -> MatchupText:
    """Read a matchup. Advantage at its end is the offense's, unless the offense states its own.

    >>> read_matchup("+5 vs d20 with advantage")
    MatchupText(offense='d20(1x)+5', defense='d20')
    """
    sides, last_rerolls = _sides_of(text)
    if len(sides) != 2:
        raise InputError('write two sides with "vs" between them, like d100(1x) vs d150(-2x) or d20+5 vs 15')
    offense, rerolls = _without_advantage(sides[0])
    if clause := re.search(r"\bwith\b.*", offense) or re.search(r"\bwith\b.*", sides[1]):
        raise InputError(
            f"{quoted(clause[0])} is not read; a matchup takes only one with advantage or with disadvantage. "
            "Write a bonus into the roll, like d20+5+d4, and a reroll like d20(1x)"
        )
    defense = _read_defense(sides[1], last_rerolls if rerolls else 0)
    _check_is_no_total(offense, defense)
    is_under = isinstance(defense, Target) and defense.is_under
    return MatchupText(_with_advantage(whole_attack(offense), rerolls or last_rerolls, is_under), defense)


def count_sides(text: str) -> int:
    """1 for a roll alone, and 2 for a matchup."""
    return len(_sides_of(text)[0])


def quoted_percent(line: str) -> int | None:
    """The percentage in a line that `calc` printed, or None for any other line."""
    match = _PRINTED_ODDS.search(_normalize(line))
    return int(match[1]) if match else None


def read_offense(text: str) -> dict[str, str]:
    """Split an offense into axes, as text by axis name. A bare number or range is the size of the die."""
    offense, rerolls = _without_advantage(_normalize(text))
    if re.fullmatch(r"[\d.:]+", offense):
        if not rerolls:
            return {"offense_die": offense}
        offense = f"d{offense}"
    return _die_axes(_with_advantage(whole_attack(offense), rerolls), "offense")


def read_defense(text: str) -> dict[str, str]:
    """Split a defense into axes, as text by axis name. A bare number or range is a target."""
    return _defense_axes(_read_defense(*_without_advantage(_normalize(text))))


def _sides_of(matchup: str) -> tuple[list[str], int]:
    """The sides in lower case, and the rerolls that any advantage at the end stands for."""
    text, rerolls = _without_advantage(_PRINTED_ODDS.sub("", _normalize(matchup)))
    on_a_d6 = _ON_A_D6.fullmatch(text)
    if not on_a_d6:
        return _VERSUS.split(text), rerolls
    if (number := int(on_a_d6[1])) > D6_SIDES:
        die = "d20" if number <= LARGEST_SMALL_DIE else "d100"
        raise InputError(
            f"{number}+ alone is a test on a d6, and no d6 reaches {number}. "
            f"Say what is rolled, like {die} vs {number}, 2d6+3 vs {number} or d6 vs {number}"
        )
    return ["d6", text], rerolls


def _without_advantage(text: str) -> tuple[str, int]:
    match = _WITH_ADVANTAGE.search(text)
    return (text[: match.start()], -1 if match["worse"] else 1) if match else (text, 0)


def _with_advantage(roll: str, rerolls: int, is_under: bool = False) -> str:
    """Advantage rolls a leading d20 twice, but not the dice added to it. Any other roll is made twice as a whole."""
    if not rerolls:
        return roll
    if re.search(r"\([-+\d.:]+x?\)|^2d20k", roll):
        raise InputError(f"{roll} already has rerolls. Write them all in the roll, like d20(2x) for the best of three")
    die = re.match(r"1?d[\d.:]+", roll) if parse_single_die(roll) else None
    die = die or (None if is_under else re.match(r"1?d20(?![\d.])[^-+*]*", roll))
    return f"{die[0]}({rerolls}x){roll[die.end() :]}" if die else f"({roll})({rerolls}x)"


def _read_defense(side: str, rerolls: int) -> str | Target:
    match = _TARGET.fullmatch(side)
    if not match:
        roll = tidy_roll(side) if parse_single_die(side) or ".." in side else str(parse_roll(side))
        return _with_advantage(roll, rerolls)
    prefix = match["prefix"]
    if prefix in ("<", ">"):
        raise InputError(
            f"{prefix} includes the number in some tools but not in others. Write {prefix}=, which always includes it"
        )
    if rerolls:
        raise InputError(f"{quoted(side)} is a number, so it has no advantage or disadvantage of its own")
    return Target(match["number"].replace(" ", ""), bool(prefix or match["plus"]), is_under=prefix in ("<=", "≤"))


def _check_is_no_total(offense: str, defense: str | Target) -> None:
    """Ask about a lone number that may well be something else than a bonus, and about a bonus against a bonus."""
    number = re.fullmatch(r"([+-]?) ?(\d{1,9})", offense)
    if not number:
        return
    if not number[1] and (isinstance(defense, str) or int(number[2]) > LARGEST_SMALL_DIE):
        raise InputError(
            f"{offense} could be a bonus, a die or a fixed total. "
            f"Write +{offense} for a bonus to a d20, d{offense} for a die, or d{{{offense}}} for a fixed total"
        )
    if isinstance(defense, Target) and defense.number.startswith("+") and not defense.is_marked:
        raise InputError(
            f"{defense.number} could be their bonus or a number to reach. "
            f"Write d20{defense.number} for their roll, or {defense.number[1:]} for a number"
        )


def _defense_axes(defense: str | Target) -> dict[str, str]:
    if isinstance(defense, str):
        return _die_axes(defense, "defense")
    if defense.is_under:
        raise InputError("to roll under a number, use the table check")
    return {"target": defense.number}


def _die_axes(text: str, side: str) -> dict[str, str]:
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
