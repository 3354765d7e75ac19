"""Which rules an attack is made under, and what cannot be combined."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import isnan
from typing import Any

from rerolltables.errors import InputError, Remedy
from rerolltables.notation.roll_size import MAX_TOTALS, size_of, starts_with_d20
from rerolltables.notation.rolls import Roll
from rerolltables.notation.whose_dice import are_coggs, is_coggs_matchup, size_of_single_die
from rerolltables.tables.d20.pf2_sheets import PF2
from rerolltables.tables.d20.strike_axes import NONE, pf2_notes
from rerolltables.tables.declare.kind import Idle, ValuesOf
from rerolltables.tables.fights.fight_axes import AS_IN_STRIKE, AUTO, AXES, COGG, D20, OF_AN_ATTACK, PLAIN
from rerolltables.tables.two_sides import FOE

_MAX_MARGINS = 5e7  # under cogg, the margins times the amounts of damage
_NOTES = {
    D20: "Under d20 rules a natural 1 misses, and a critical hit rolls the damage's dice twice.",
    PLAIN: "Under plain rules a hit meets a number or beats a roll, and no face is special.",
    COGG: (
        "Under COGG's rules faces start at 0, ties lose, and a hit deals the damage times its margin over the die, "
        "rounded up. That is a rule of thumb from the game's forum, not its formula."
    ),
}


def rules_of(chosen: str, attack: Roll | str, defense: Roll | str) -> str:
    """Each attack is judged alone."""
    if isinstance(attack, str) or isinstance(defense, str):
        return PLAIN
    if chosen != AUTO:
        return chosen
    if starts_with_d20(attack) and not defense.terms:
        return D20
    return COGG if is_coggs_matchup(attack, defense) else PLAIN


def idle_axes(values_of: ValuesOf) -> Iterator[Idle]:
    for attacker, target, who, whose in (("", FOE, "you have", "the foe's"), (FOE, "", "the foe has", "your")):
        attacks, defense = set(values_of(f"{attacker}attack")), f"{target}defense"
        has_spell = not attacker and any(dc is not None for dc in values_of("dc"))
        if attacks == {NONE} and not has_spell:
            axes = (*(attacker + name for name in OF_AN_ATTACK[1:]), defense, f"{defense}_rerolls", f"{target}hp")
            yield Idle(axes, f"{who} no attack", (Remedy("For an attack of, say, +4", f"{attacker}attack", "+4"),))
        elif attacks <= {NONE, AUTO} and not has_spell:
            yield Idle((f"{attacker}rerolls", defense, f"{defense}_rerolls"), "the attack always hits")
        elif not any(isinstance(one, Roll) and one.terms for one in map(AXES[defense].parsed, values_of(defense))):
            remedy = Remedy("For an attack that keeps the worse of two rolls", f"{attacker}rerolls", "-1")
            yield Idle((f"{defense}_rerolls",), f"{whose} defense is not rolled", (remedy,))


def check_defense(attack: Roll | str, defense: Roll | str, rules: str) -> None:
    if isinstance(attack, str):
        return
    if isinstance(defense, str):
        raise InputError("the defense is missing, and an attack roll needs one")
    if rules in AS_IN_STRIKE and defense.terms:
        raise InputError(f"under {rules} rules a defense is a number, and {defense} is a roll")


def check_hit_points(attack: Roll | str, hit_points: float, dc: float = float("nan")) -> None:
    if isnan(hit_points) and (attack != NONE or not isnan(dc)):
        raise InputError("the hit points are missing, and a fighter who is attacked needs them")


def check_extra(value: Roll | str | int, attack: Roll | str, defense: Roll | str, rules: str) -> None:
    """For first_hit, crit_extra and crit."""
    if value not in (NONE, 20) and attack != NONE and (found := rules_of(rules, attack, defense)) not in AS_IN_STRIKE:
        how = "always hits" if attack == AUTO else f"against {defense} is under {found} rules"
        raise InputError(f"{value} would count only under d20 or pf2 rules, and the attack {attack} {how}")


def check_penalty(penalty: int, attack: Roll | str, defense: Roll | str, rules: str) -> None:
    if penalty and isinstance(attack, Roll) and (found := rules_of(rules, attack, defense)) not in AS_IN_STRIKE:
        raise InputError(
            f"a penalty would count only under d20 or pf2 rules, and the attack {attack} against {defense} is under "
            f"{found} rules"
        )


def check_rerolls(
    rerolls: float, attack: Roll | str, defense: Roll | str, rules: str, dc: float = float("nan")
) -> None:
    if rerolls % 1 and (rules_of(rules, attack, defense) in AS_IN_STRIKE or not isnan(dc)):
        raise InputError(f"under {PF2 if rules == PF2 else D20} rules, rerolls are whole numbers, and {rerolls} is not")


def check_margins(damage: Roll, attack: Roll | str, defense: Roll | str, rules: str) -> None:
    if isinstance(attack, Roll) and isinstance(defense, Roll) and rules_of(rules, attack, defense) == COGG:
        margins = size_of(attack).span + size_of(defense).span
        if margins * size_of(damage).span > _MAX_MARGINS:
            raise InputError("these dice are too large together; use a fixed damage, or smaller dice")


def are_usual(values: Sequence[Any], *others: Sequence[Any]) -> bool:
    return all(value in (NONE, 20) for value in values)


def suit_penalties(penalties: Sequence[int], attacks: Any, defenses: Any, rules: Sequence[str]) -> bool:
    return not any(penalties) or set(rules) <= set(AS_IN_STRIKE)


def are_whole(rerolls: Sequence[float], *others: Sequence[Any]) -> bool:
    return not any(one % 1 for one in rerolls)


def are_small(damages: Sequence[Roll], *others: Sequence[Any]) -> bool:
    return all(size_of(damage).span * 2 * MAX_TOTALS <= _MAX_MARGINS for damage in damages)


def notes_on(values: Mapping[str, Sequence[Any]]) -> Iterator[str]:
    """The rules in force, since auto does not say which they are."""
    found = {rules for rules, _ in _attacks_made(values.__getitem__)}
    yield from (note for rules, note in _NOTES.items() if rules in found)
    has_saves = any(dc is not None for dc in values["dc"])
    if PF2 in values["rules"]:
        yield from pf2_notes(has_attacks=PF2 in found, has_saves=has_saves)
    if has_saves and set(values["rules"]) != {PF2}:
        yield "A foe that saves takes half the damage."
    if set(values[f"{FOE}attack"]) == {NONE}:
        yield "The foe does not strike back."


def has_bonus_dice(values_of: ValuesOf) -> bool:
    """Whether any attack has dice that its rerolls leave alone. Only those of `strike` do that."""
    return any(rules in AS_IN_STRIKE and len(attack.terms) > 1 for rules, attack in _attacks_made(values_of))


def _attacks_made(values_of: ValuesOf) -> Iterator[tuple[str, Roll]]:
    """An attack of each sort, with each of the rules that it is made under."""
    for names in ("attack", f"{FOE}defense"), (f"{FOE}attack", "defense"):
        rolls = [_one_of_each_sort(map(AXES[name].parsed, set(values_of(name)) - {None})) for name in names]
        for chosen, attack, defense in product(set(values_of("rules")), *rolls):
            yield rules_of(chosen, attack, defense), attack


def _one_of_each_sort(rolls: Iterable[Roll | str]) -> list[Roll]:
    """One roll of each sort that `rules_of` or `has_bonus_dice` tells apart."""

    def sort_of(roll: Roll) -> tuple[bool, ...]:
        size = size_of_single_die(roll)
        whose = (are_coggs([size], are_opposed=are_opposed) for are_opposed in (False, True))
        return bool(roll.terms), len(roll.terms) > 1, starts_with_d20(roll), bool(size), *whose

    return list({sort_of(roll): roll for roll in rolls if isinstance(roll, Roll)}.values())
