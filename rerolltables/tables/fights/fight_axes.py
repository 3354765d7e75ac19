"""The axes of the `fight` table. A fighter's are read from the headers and cells that `strike` and `opposed` know."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rerolltables.errors import InputError
from rerolltables.notation.attack_roll import has_only_bonus_dice, parse_attack
from rerolltables.notation.numerals import plain_text, refuse_signed
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_ranges import unfold_roll
from rerolltables.notation.rolls import Roll
from rerolltables.notation.whose_dice import RULE_IN_WORDS
from rerolltables.tables import common
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.any_roll.roll_axis import Rolls
from rerolltables.tables.d20 import strike_axes as strike
from rerolltables.tables.d20.pf2_sheets import PF2
from rerolltables.tables.d20.strike_axes import NONE
from rerolltables.tables.declare.axes import Axis, Looks, Value, Words, fields_of
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.two_sides import FOE, for_both_sides, rounds_axis

OF_AN_ATTACK = ("attack", "rerolls", "attacks", "damage", "first_hit", "crit_extra", "crit", "penalty")
AUTO, D20, PLAIN, COGG = "auto", "d20", "plain", "cogg"
AS_IN_STRIKE = (D20, PF2)

_FOE_WORDS = ("Foe", "Enemy", "Monster", "Target")


@dataclass(frozen=True)
class _RollOfAFighter(Rolls):
    """An attack or a defense. Its rerolls are on another axis."""

    rerolls_axis: tuple[str, str] = ("", "")  # the end of this axis's name, and that of the other's

    def converter(self, header: str) -> Callable[[str], str] | None:
        """Under Offense Die, 400 is a d400. Under To Hit, d4+5 is a bonus, as it is in `strike`."""
        name = normalize_name(header)
        if name.endswith("die"):
            return _as_die
        return _as_bonus if name.endswith(("tohit", "bonus", "modifier", "mod")) else None

    def reading(self, name: str, value: Value, ignored: Collection[str]) -> Mapping[str, Value]:
        """In a list, d400(2x) gives the rerolls too, so that they can be priced."""
        roll = self.parsed(value)
        once, rerolls = roll.with_rerolls_apart() if isinstance(roll, Roll) else (roll, 0)
        return {name: str(once), name.replace(*self.rerolls_axis): rerolls} if rerolls else {name: value}

    @property
    def addend(self) -> Axis:
        return strike.BONUS

    def add(self, first: Any, second: Any) -> Value:
        return first if first == AUTO else super().add(first, second)


@dataclass(frozen=True)
class _Defense(_RollOfAFighter):
    def cell_text(self, cell: str, decimal_mark: str | None) -> str:
        """An armor class is read as `strike` reads it."""
        if re.search(r"(?i)d ?[\d%f{]|^\W*none\W*$", cell.partition("(")[0]):
            return super().cell_text(cell, decimal_mark)
        number = strike.ARMOR.cell_text(cell, decimal_mark).rstrip("+")
        refuse_signed(number)
        return super().cell_text(number, decimal_mark)


def _as_die(cell: str) -> str:
    return re.sub(r"^\s*(?=\d+(\.0+)?\s*$|\d+\.\.)", "d", cell).removesuffix(".0")


def _as_bonus(cell: str) -> str:
    try:
        roll = parse_roll(cell)
    except InputError:
        return cell  # the axis reads it, or says what is wrong with it
    return f"+{roll}" if roll.terms and has_only_bonus_dice(roll) else cell


def _parse_attack(text: str) -> Roll | str:
    word = plain_text(text)
    return AUTO if word == AUTO else NONE if word in (NONE, "-", "n/a") else parse_attack(word)


def _unfold_attack(text: str) -> Iterable[str]:
    return unfold_roll(text, parse_attack) if ".." in text else [text]


_ATTACK = replace(
    _RollOfAFighter(**fields_of(strike.BONUS), rerolls_axis=("attack", "rerolls")),
    label="Attack",
    description="The attack roll. A bonus like +5 or 5+d4 is added to a d20, auto always hits, and none never attacks.",
    example="+5, d20+5, 2d6, d400, auto or none",
    parse=_parse_attack,
    unfold=_unfold_attack,
    headers=(*strike.BONUS.headers, "Bonus", "Roll", "Attack Roll", "Offense", "Offense Die"),
    looks=strike.BONUS.looks._replace(cells=rf"{strike.BONUS.telltale}|d\d\d\d|^auto$"),
)
_DEFENSE = replace(
    _Defense(**fields_of(strike.BONUS), rerolls_axis=("defense", "defense_rerolls")),
    label="Defense",
    description="What the other's attack must get past: a number, like an armor class, or a roll.",
    example="15, 2d6 or d300",
    headers=(*strike.ARMOR.headers, "Armor", "Defense Die", "Defense Roll"),
    looks=Looks(rf"{strike.ARMOR.telltale}|d\d\d\d"),
    cell_mistakes=(),
)
_REROLLS = replace(
    any_roll.REROLLS,
    description="For each attack roll, keeping the best. Under d20 and pf2 rules they are whole; otherwise 2.3 is "
    "3 rerolls 30% of the time.",
    fractional=True,
    headers=("Offense Rerolls",),
    legend=common.REROLLS.legend,
)
_OURS = {
    "attack": _ATTACK,
    "rerolls": _REROLLS,
    "attacks": replace(strike.ATTACKS, description="How many such attacks are made in each turn.", neutral=1),
    "damage": replace(strike.DAMAGE, description="The damage of a hit, never under 0. Under cogg, the most it deals."),
    "first_hit": replace(strike.FIRST_HIT, description="Under d20 and pf2 rules, the damage of each turn's first hit."),
    "crit_extra": replace(strike.CRIT_EXTRA, description="Under d20 and pf2 rules, more damage on a critical hit."),
    "crit": replace(
        strike.CRIT, description="Under d20 and pf2 rules, the lowest natural roll that is critical.", neutral=20
    ),
    "penalty": strike.PENALTY,
    "defense": _DEFENSE,
    "defense_rerolls": replace(
        _REROLLS, label="Defense rerolls", description="For a defense that is a roll.", headers=(), looks=Looks(r"\dx$")
    ),
    "hp": Numbers(
        "Hit points",
        "A fighter with none left has lost.",
        1,
        2000,
        empty=NONE,
        is_absolute=True,
        cell_words=r"\s*\([^()]*d\d[^()]*\)$|\b(hp|hit points)\b",  # 45 (6d10+12)
        headers=("Hit Points", "Max HP", "HP Max", "Average HP", "Avg HP", "Health"),
        looks=Looks(r"\d ?(hp|hit points)$|^\d+ ?\(\d+d\d", ("life", "hp"), means=("hit dice", "hit die", "hd")),
    ),
}


AXES: dict[str, Axis] = {
    **for_both_sides(_OURS, _FOE_WORDS),
    "dc": replace(strike.DC, description="A saving throw for half in place of our attack roll, as in strike."),
    "foe_save": replace(strike.SAVE, label="Foe's save bonus", headers=("Save", *strike.SAVE.headers)),
    "first": Words(
        "Strikes first",
        "Who strikes first in every round: you, foe, either (a coin, tossed once) or both at once.",
        ("either", "you", "foe", "both"),
    ),
    "rounds": rounds_axis("fight"),
    "rules": Words(
        "Rules",
        "auto, d20, pf2, plain or cogg. For each attack, auto takes d20 for a d20 against a number, cogg for COGG's "
        f"dice, and otherwise plain. {RULE_IN_WORDS}",
        (AUTO, D20, PF2, PLAIN, COGG),
    ),
}
TWINS = {name: FOE + name for name in _OURS}
