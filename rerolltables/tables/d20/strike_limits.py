"""What a turn of d20 attacks cannot do without, and how large it may be."""

from collections.abc import Sequence
from math import isnan

from rerolltables.errors import InputError
from rerolltables.notation.roll_size import MAX_TOTALS, constant_bound, natural_range, size_of
from rerolltables.notation.rolls import Roll
from rerolltables.tables.d20.strike_axes import ATTACKS, NONE, roll_and_bonus

SIZE_AXES = ("damage", "attacks", "first_hit", "crit_extra")  # those that `check_size` and `check_turn` take


def check_attack_roll(dc: float, bonus: Roll | str, armor: float) -> None:
    if isnan(dc) and (bonus == NONE or isnan(armor)):
        raise InputError(f"{'bonus' if bonus == NONE else 'armor'} is missing; give it, or the dc of a saving throw")


def check_bonus(dc: float, roll: Roll, bonus: Roll | str) -> None:
    if isnan(dc) and isinstance(bonus, Roll):
        roll_and_bonus(roll, bonus)


def check_saving_throw(dc: float, save: float) -> None:
    if isnan(save) and not isnan(dc):
        raise InputError("save is missing; a saving throw needs the target's bonus")


def _totals_of(damage: Roll | str) -> float:
    """A bound on the number of totals that one attack can deal."""
    if isinstance(damage, str):
        return 0
    constants = abs(damage.constant) + constant_bound(Roll(damage.terms))
    return size_of(damage).span + max(map(abs, natural_range(damage))) + constants


def check_size(damage: Roll, attacks: int, first_hit: Roll | str, crit_extra: Roll | str) -> None:
    if attacks * (_totals_of(damage) + _totals_of(crit_extra)) + _totals_of(first_hit) > MAX_TOTALS:
        first = "" if first_hit == NONE else f", with a first hit of {first_hit},"
        raise InputError(
            f"{attacks} attacks of {damage}{first} can deal too many different totals to compute; "
            "use fewer or smaller dice"
        )


def check_turn(
    damages: Sequence[Roll], attacks: Sequence[int], first_hits: Sequence[Roll | str], extras: Sequence[Roll | str]
) -> None:
    if sum(attacks) > ATTACKS.most:
        raise InputError(f"there are {sum(attacks):,} attacks in all, and the limit is {ATTACKS.most}")
    totals = sum(count * sum(map(_totals_of, dealt)) for count, *dealt in zip(attacks, damages, extras, strict=True))
    if totals + max(map(_totals_of, first_hits)) > MAX_TOTALS:
        raise InputError("the attacks can deal too many different totals to compute; use fewer or smaller dice")
