"""The axes of the `battle` table."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from rerolltables.engine.battles.limits import MOST_DICE, MOST_HITS
from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.rolls import FaceTest
from rerolltables.notation.sheet_cells import NO, YES
from rerolltables.tables import common
from rerolltables.tables.any_roll.shared import TESTED_ROLL
from rerolltables.tables.declare.axes import Axis, Looks, Text, Words, check_count
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.two_sides import FOE, for_both_sides, rounds_axis

HITS, RISK = "hits", "risk"
OF_A_ROW = ("units", "roll", "hit", "dice", "hp")  # the rest are the whole army's
ARMY_HEADERS = ("Army", "Fleet", "Force", "Stack", "Side", "Group", "Territory", "Player", "Attacker", "Defender")
NONE, NEVER = "none", "never"
FOR_RISK = Remedy("For Risk, where the dice are paired", "rules", RISK)

_NUMBER = r"(-?\d{1,7})"
# Each way to write what a die needs: a pattern, its comparison, and what is added to its number.
_NEEDS = (
    (rf"{_NUMBER} ?(?:\+|or (?:more|higher|better|over|above))|(?:>=|≥|at least) ?{_NUMBER}", ">=", 0),
    (rf"{_NUMBER} ?(?:-|or (?:less|lower|under|below))|(?:<=|≤|at most) ?{_NUMBER}", "<=", 0),
    (rf"(?:>|over) ?{_NUMBER}", ">=", 1),
    (rf"(?:<|under) ?{_NUMBER}", "<=", -1),
)


class Need(NamedTuple):
    """What a die needs to hit. With no test, it is the word `none` (not stated) or `never`."""

    test: FaceTest | None
    word: str = ""

    def sort_key(self) -> tuple[str, int]:
        return self.test or (self.word, 0)

    def __str__(self) -> str:
        if not self.test:
            return self.word
        return f"{self.test.number}+" if self.test.comparison == ">=" else str(self.test)


def _parse_need(typed: str) -> Need:
    text = plain_text(typed)
    if text in (NONE, NEVER, "-", "n/a", "0"):
        return Need(None, NONE if text == NONE else NEVER)
    for pattern, comparison, change in _NEEDS:
        if match := re.fullmatch(pattern, text):
            return Need(FaceTest(comparison, int(match[match.lastindex or 1]) + change))
    if re.fullmatch(r"\d{1,7}", text):
        raise InputError(f"{quoted(typed)} could be {text} or more, or {text} or less; write {text}+ or <={text}")
    advice = ". Give the number of dice apart, in a column headed Dice" if re.search(r"[x×] ?\d|\d ?[x×]", text) else ""
    raise InputError(f"{quoted(typed)} is not what a die needs; write it like 5+ or <=2, or never{advice}")


def _unfold_need(text: str) -> Iterable[str]:
    """Ranges like 2..6+, 2+..6+, <=1..4 and <=1..<=4."""
    match = re.fullmatch(r"(<=|>=)? ?(\d{1,7})(\+)? ?\.\. ?(?:\1)? ?(\d{1,7})(\+)?", text.strip())
    if not match or int(match[2]) > int(match[4]):
        return [text]
    check_count(int(match[4]) - int(match[2]))
    before, after = match[1] or "", match[3] or match[5] or ""
    return (f"{before}{number}{after}" for number in range(int(match[2]), int(match[4]) + 1))


@dataclass(frozen=True)
class _HitPoints(Numbers):
    def converter(self, header: str) -> Callable[[str], str] | None:
        """Under Sustain Damage, a cell says whether the unit takes a second hit."""
        return _hits_if_it_sustains if "sustain" in header.lower() else None


def _hits_if_it_sustains(cell: str) -> str:
    return "2" if plain_text(cell) in YES else "1" if plain_text(cell) in (*NO, "-") else cell


_OURS: dict[str, Axis] = {
    "units": Numbers(
        "Units",
        "How many fight. In Risk, leave out the army that stays at home.",
        0,
        MOST_HITS,
        is_absolute=True,
        headers=("Armies", "Troops", "Count", "Quantity", "Qty"),
        looks=Looks(words=("number", "size", "amount", "ships", "attackers", "defenders")),
    ),
    "roll": replace(
        TESTED_ROLL, description="What one die is.", example="d10, d6+1 or d6ro1", headers=("Die",), looks=Looks()
    ),
    "hit": Text(
        "Hits on",
        "What a die needs; never cannot hit. Once you describe an army, it must be given, except under risk.",
        _parse_need,
        example="5+, <=2 or 3..6+",
        placeholder="NEEDS",
        unfold=_unfold_need,
        key=Need.sort_key,
        blank=NONE,
        headers=("Hits On", "Hit On", "To Hit", "Combat", "Combat Value"),
        looks=Looks(r"^(<=|≤) ?\d|\d\+$", ("attack", "defense", "strength", "value")),
    ),
    "dice": Numbers(
        "Dice per unit",
        "The dice that each unit rolls.",
        0,
        MOST_DICE,
        neutral=1,
        is_absolute=True,
        headers=("Dice Each", "Shots"),
        looks=Looks(words=("number dice", "rolls", "attacks", "burst")),
        cell_mistakes=(common.NOT_A_COUNT,),
    ),
    "hp": _HitPoints(
        "Hit points",
        "The hits that remove a unit. Units that can take several are damaged before any is removed.",
        1,
        100,
        neutral=1,
        is_absolute=True,
        headers=("Hit Points", "Health", "Sustain Damage", "Sustain"),
        looks=Looks(words=("hits", "wounds", "life", "hull")),
    ),
    "max_dice": Numbers(
        "Dice limit",
        "The most that the side rolls: those of the units that are lost last. Under risk, 3, and 2 for the foe.",
        1,
        MOST_DICE,
        empty="all",
        headers=("Dice Limit", "Most Dice"),
    ),
    "rerolls": Numbers(
        "Rerolls",
        "Missed dice that are rolled again in each round, once each, the likeliest to hit first.",
        0,
        50,
        empty="all",
        neutral=0,
        looks=Looks(words=("leaders", "leadership")),
    ),
}

AXES: dict[str, Axis] = {
    **for_both_sides(_OURS, ("Foe", "Enemy", "Defender", "Defending")),
    "rules": Words(
        "Rules",
        "hits: both sides roll at once, and each hit is a loss. risk: dice are sorted and paired, and the lower of "
        "each pair loses.",
        (HITS, RISK),
    ),
    "ties": Words("Ties", "Under risk, who wins a tied pair.", ("foe", "nobody")),
    "rounds": rounds_axis("battle"),
}
TWINS = {name: FOE + name for name in _OURS}
