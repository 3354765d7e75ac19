"""The defaults of the `battle` table, what plays no part under each set of rules, and its limits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import inf, isnan
from typing import Any

from rerolltables.engine.battles.limits import MOST_DICE, MOST_HITS, MOST_HITS_TIMES_DICE, most_rounds
from rerolltables.errors import InputError, Remedy
from rerolltables.notation.roll_size import size_of
from rerolltables.notation.rolls import Roll
from rerolltables.tables.battles.battle_axes import ARMY_HEADERS, AXES, FOR_RISK, HITS, NONE, OF_A_ROW, RISK, Need
from rerolltables.tables.declare.kind import Default, Grouping, Idle, JointLimit, Stated, ValuesOf
from rerolltables.tables.two_sides import FOE

MOST_ROWS = 50  # of an army
MOST_PAIRED, MOST_PAIRED_IF_MIXED, MOST_TOTALS = 10, 5, 1000  # under risk

_DICE_IN_RISK = {"": 3, FOE: 2}
_SIZE_AXES = ("units", "roll", "dice", "hp", "max_dice")


def defaults(stated: Stated) -> dict[str, Default]:
    """What a die needs is never assumed for the user's own armies. In a list, it is then a missing column."""
    _ask_about_the_die(stated, "", FOE)
    _ask_about_the_die(stated, FOE, "")
    found = {}
    describes_armies = any(prefix + name in stated.values for prefix in _DICE_IN_RISK for name in OF_A_ROW)
    for prefix, dice in _DICE_IN_RISK.items():
        found[f"{prefix}max_dice"] = Default(partial(_usual_dice, dice), follows=("rules",))
        rules = set(stated.values.get("rules", [HITS]))
        is_listed = any(prefix + name in stated.headers for name in OF_A_ROW)
        if HITS not in rules or (describes_armies and not (is_listed and rules == {HITS})):
            found[f"{prefix}hit"] = Default(NONE)
    return found


def _ask_about_the_die(stated: Stated, prefix: str, other: str) -> None:
    """The d6 is not assumed for a side that needs 8 or more, or for a list whose opponents roll another plain die.

    7+ is a usual way to write never, so that is asked about only beside another die.
    """
    if f"{prefix}roll" in stated.values:
        return
    others = [roll for roll in stated.values.get(f"{other}roll", ()) if re.fullmatch(r"d\d+", roll) and roll != "d6"]
    tests = (AXES["hit"].parsed(need).test for need in stated.values.get(f"{prefix}hit", ()))
    need = max((test.number for test in tests if test and test.comparison == ">="), default=0)
    if need > (6 if others else 7):
        cause = f"a d6 cannot roll {need}+"
    elif others and f"{prefix}hit" in stated.headers:
        cause = f"the other side rolls a {others[0]}"
    else:
        return
    die = others[0] if others else f"d{next((sides for sides in (10, 12, 20) if sides >= need), 100)}"
    raise InputError(
        f"{cause}. Each side has a roll of its own, so what {'does the foe' if prefix else 'do you'} roll?",
        keywords=[f"{prefix}roll"],
        remedies=[Remedy(f"For a {die}", f"{prefix}roll", die), Remedy("For a d6", f"{prefix}roll", "d6")],
    )


def notes_on(values: Mapping[str, Sequence[Any]]) -> Iterator[str]:
    for prefix in _DICE_IN_RISK if HITS in values["rules"] else ():
        if "7+" in values[f"{prefix}hit"] and set(values[f"{prefix}roll"]) == {"d6"}:
            yield "A d6 cannot roll 7+, so those dice never hit."


def _usual_dice(in_risk: int, rules: str) -> int | None:
    return in_risk if rules == RISK else None


def idle_axes(values_of: ValuesOf) -> Iterator[Idle]:
    if HITS not in values_of("rules"):
        remedy = Remedy("For dice that hit or miss", "rules", HITS)
        names = tuple(prefix + name for prefix in _DICE_IN_RISK for name in ("hit", "rerolls"))
        yield Idle(names, "under risk the dice are paired, and a reroll is written in the roll, like d6ro1", (remedy,))
    if RISK not in values_of("rules"):
        yield Idle(("ties",), "dice are paired only under risk", (FOR_RISK,))


def _check_hit(prefix: str, need: Need, rules: str) -> None:
    if rules == HITS and need.word == NONE:
        whose = "the foe's" if prefix else "your"
        example = Remedy("If they hit on, say, 5 or more", f"{prefix}hit", "5+", is_example=True)
        raise InputError(f"what do {whose} dice need to hit?", remedies=[FOR_RISK, example])


def _check_army(
    units: Sequence[int],
    rolls: Sequence[Roll],
    dice: Sequence[int],
    hp: Sequence[int],
    max_dice: Sequence[float],
    rules: Sequence[str],
    rounds: Sequence[float],
) -> None:
    """Each argument has a value for each of the army's rows."""
    if len(units) > MOST_ROWS:
        raise InputError(f"there are {len(units):,} rows, and the limit is {MOST_ROWS}")
    hits, rolled = (sum(map(int.__mul__, units, each)) for each in (hp, dice))
    rolled = int(min(rolled, inf if isnan(max_dice[0]) else max_dice[0]))
    if hits > MOST_HITS:
        raise InputError(f"the army can take {hits:,} hits, and the limit is {MOST_HITS:,}")
    if rules[0] == RISK:
        _check_paired(rolls, rolled)
    if rolled > MOST_DICE:
        raise InputError(f"the army rolls {rolled:,} dice, and the limit is {MOST_DICE}")
    if hits * rolled > MOST_HITS_TIMES_DICE:
        raise InputError(f"an army that can take {hits:,} hits can roll at most {MOST_HITS_TIMES_DICE // hits} dice")
    if rounds[0] > (most := most_rounds(hits, rolled)):
        raise InputError(
            f"a battle of an army this large can be stopped after at most {most:,.0f} rounds",
            remedies=[Remedy("To fight to the end", "rounds", "all")],
        )


def _check_paired(rolls: Sequence[Roll], dice: int) -> None:
    most, which = (MOST_PAIRED, "") if len(set(rolls)) == 1 else (MOST_PAIRED_IF_MIXED, " of different kinds")
    if dice > most:
        raise InputError(f"the army rolls {dice:,} dice{which}, and the limit under risk is {most}")
    for roll in (roll for roll in rolls if size_of(roll).span > MOST_TOTALS):
        raise InputError(f"{roll} has too many different totals; the limit under risk is {MOST_TOTALS:,}")


def _check_row(*values: Any) -> None:
    _check_army(*([value] for value in values))


def _size_axes(prefix: str) -> tuple[str, ...]:
    return (*(prefix + name for name in _SIZE_AXES), "rules", "rounds")


def joint_limits() -> Iterator[JointLimit]:
    for prefix in _DICE_IN_RISK:
        yield JointLimit((f"{prefix}hit", "rules"), partial(_check_hit, prefix))
        yield JointLimit(_size_axes(prefix), _check_row)


def grouping(prefix: str) -> Grouping:
    """The rows of one army may differ only in their units."""
    shared = tuple(name for name in AXES if name not in (prefix + one for one in OF_A_ROW))
    return Grouping(shared, JointLimit(_size_axes(prefix), _check_army), ARMY_HEADERS, "army", (f"{prefix}units",))
