"""The defaults of the `battle` table, what plays no part under each set of rules, and its limits."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf, isnan
from typing import Any

from rerolltables.engine.battles.limits import MOST_DICE, MOST_HITS, MOST_HITS_TIMES_DICE, most_rounds
from rerolltables.errors import InputError, Remedy
from rerolltables.notation.roll_size import size_of
from rerolltables.notation.rolls import Roll
from rerolltables.tables.battles.battle_axes import AXES, HITS, NONE, OF_A_ROW, RISK, Need
from rerolltables.tables.declare.kind import Default, Grouping, Idle, JointLimit, Stated, ValuesOf
from rerolltables.tables.declare.list_rules import ListRules, ReadList
from rerolltables.tables.two_sides import FOE

MOST_ROWS = 50  # of an army
MOST_PAIRED, MOST_PAIRED_IF_MIXED, MOST_TOTALS = 10, 5, 1000  # under risk

_DICE_IN_RISK = {"": 3, FOE: 2}
_SIZE_AXES = ("units", "roll", "dice", "hp", "max_dice")
_FOR_RISK = Remedy("For Risk, where the dice are paired", "rules", RISK)


def defaults(stated: Stated) -> dict[str, Default]:
    """What a die needs is never assumed for the user's own armies. In a list, it is then a missing column."""
    found = {}
    describes_armies = any(prefix + name in stated.values for prefix in _DICE_IN_RISK for name in OF_A_ROW)
    for prefix, dice in _DICE_IN_RISK.items():
        found[f"{prefix}max_dice"] = Default(partial(_usual_dice, dice), follows=("rules",))
        rules = set(stated.values.get("rules", [HITS]))
        is_listed = any(prefix + name in stated.headers for name in OF_A_ROW)
        if HITS not in rules or (describes_armies and not (is_listed and rules == {HITS})):
            found[f"{prefix}hit"] = Default(NONE)
    return found


def _usual_dice(in_risk: int, rules: str) -> int | None:
    return in_risk if rules == RISK else None


class ArmyLists(ListRules):
    own_words = ("cost", "ipc", "ipcs", "move", "movement", "capacity")

    def offers(self, axis: str, one: ReadList, lists: Sequence[ReadList]) -> Sequence[Remedy]:
        return [_FOR_RISK] if axis in ("hit", f"{FOE}hit") else []


def idle_axes(values_of: ValuesOf) -> Iterator[Idle]:
    if HITS not in values_of("rules"):
        remedy = Remedy("For dice that hit or miss", "rules", HITS)
        names = tuple(prefix + name for prefix in _DICE_IN_RISK for name in ("hit", "rerolls"))
        yield Idle(names, "under risk the dice are paired, and a reroll is written in the roll, like d6ro1", (remedy,))
    if RISK not in values_of("rules"):
        yield Idle(("ties",), "dice are paired only under risk", (_FOR_RISK,))


def _check_hit(prefix: str, need: Need, rules: str) -> None:
    if rules == HITS and need.word == NONE:
        whose = "the foe's" if prefix else "your"
        example = Remedy("If they hit on, say, 5 or more", f"{prefix}hit", "5+", is_example=True)
        raise InputError(f"what do {whose} dice need to hit?", remedies=[_FOR_RISK, example])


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
    return Grouping(
        shared, JointLimit(_size_axes(prefix), _check_army), headers=("Army", "Fleet", "Force"), name="army"
    )
