"""The limits on several axes of the `attack` table together."""

from collections.abc import Sequence
from functools import lru_cache
from math import isnan

from rerolltables.engine.wargames.editions import EDITIONS
from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.notation.effects import Effects
from rerolltables.notation.roll_size import largest_total
from rerolltables.notation.rolls import Roll
from rerolltables.tables.declare.kind import Grouping, JointLimit

MAX_ATTACKS = 1000
MAX_HITS = 10_000
MAX_WEAPONS = 50
MAX_ROWS, MAX_MODELS = 50, 100  # of a unit
# These two hold where attacks are resolved one at a time.
MAX_WOUNDS = 1000
MAX_DAMAGE_TO_CHOOSE = 30


_CHOSEN_REROLLS = ("one_damage", "one_roll")


def _check_attacks(attackers: int, attacks: Roll) -> None:
    if not 1 <= attackers * largest_total(attacks) <= MAX_ATTACKS:
        each = f"{attackers} times {attacks}" if attackers > 1 else attacks
        raise InputError(f"attacks: {each} is outside the limits, 1 to {MAX_ATTACKS:,} in all")


def _check_wound(wound: float, strength: float, toughness: float) -> None:
    if isnan(wound) and (isnan(strength) or isnan(toughness)):
        missing = "strength" if isnan(strength) else "toughness"
        raise InputError(f"{missing} is missing; give both strength and toughness, or the wound roll")


def _check_hits(
    attackers: int, attacks: Roll, models: int, keywords: Effects, traits: Effects, buff: Effects, edition: str
) -> None:
    from rerolltables.engine.wargames.attack_rules import add_up

    rules = add_up([*keywords.each, *traits.each, *buff.each], EDITIONS[edition])
    each = largest_total(attacks) + largest_total(rules.more_attacks) + (rules.blast + rules.cleave) * (models // 5)
    most = attackers * each * (1 + largest_total(rules.sustained))
    if most > MAX_HITS:
        raise InputError(f"with their effects, these attacks can make {most:,} hits, and the limit is {MAX_HITS:,}")


def _hits_are_few(
    attackers: Sequence[int],
    attacks: Sequence[Roll],
    models: Sequence[int],
    keywords: Sequence[Effects],
    traits: Sequence[Effects],
    buffs: Sequence[Effects],
    editions: Sequence[str],
) -> bool:
    """An upper bound on the hits of any combination, as if every effect applied and all of them added up."""

    def most(field: str) -> float:
        return sum(max(_total_of(field, effects) for effects in axis) for axis in (keywords, traits, buffs))

    each = max(map(largest_total, attacks)) + most("more_attacks") + (most("blast") + most("cleave")) * max(models) / 5
    return max(attackers) * each * (1 + most("sustained")) <= MAX_HITS


@lru_cache(maxsize=2**14)
def _total_of(field: str, effects: Effects) -> float:
    amounts = (parsed.amount for parsed in effects.each if parsed.effect and parsed.effect.sets == field)
    return sum(largest_total(amount) if isinstance(amount, Roll) else amount for amount in amounts)


def _check_blast(effects: Effects, edition: str) -> None:
    for parsed in effects.each if edition != "40k-11" else ():
        if parsed.effect and parsed.effect.spelling == "blast N":
            raise InputError(
                f"{quoted(parsed.spelling)} adds attacks only in 40k-11; in Kill Team the number is a distance",
                remedies=[
                    Remedy("For that edition", "edition", "40k-11"),
                    Remedy("To leave it out of a list", "ignore", parsed.spelling),
                ],
            )


def _check_squad(attackers: Sequence[int], attacks: Sequence[Roll]) -> None:
    if len(attackers) > MAX_WEAPONS:
        raise InputError(f"there are {len(attackers):,} weapons, and the limit is {MAX_WEAPONS}")
    total = sum(count * largest_total(each) for count, each in zip(attackers, attacks, strict=True))
    if total > MAX_ATTACKS:
        raise InputError(f"there are up to {total:,} attacks in all, and the limit is {MAX_ATTACKS:,}")


def _check_unit(wounds: Sequence[int], models: Sequence[int]) -> None:
    if len(models) > MAX_ROWS:
        raise InputError(f"there are {len(models):,} rows, and the limit is {MAX_ROWS}")
    if sum(models) > MAX_MODELS:
        raise InputError(f"there are {sum(models):,} models in all, and the limit is {MAX_MODELS}")
    total = sum(each * count for each, count in zip(wounds, models, strict=True))
    if len(models) > 1 and total > MAX_WOUNDS:
        raise InputError(f"there are {total:,} wounds in all, and the limit is {MAX_WOUNDS:,}")


def _chosen_reroll(*effects: Effects) -> str | None:
    chosen = (one for some in effects for one in some.each if one.effect and one.effect.sets in _CHOSEN_REROLLS)
    return next((parsed.spelling for parsed in chosen), None)


def _check_chosen_reroll(keywords: Effects, buff: Effects, damage: Roll, wounds: int, models: int) -> None:
    if not (name := _chosen_reroll(keywords, buff)):
        return
    if wounds * models > MAX_WOUNDS:
        raise InputError(f"the unit has {wounds * models:,} wounds in all, and the limit with {name} is {MAX_WOUNDS:,}")
    if damage.terms and largest_total(damage) > MAX_DAMAGE_TO_CHOOSE:
        raise InputError(
            f"the damage {damage} is too large for {name}, whose limit is a roll of {MAX_DAMAGE_TO_CHOOSE}"
        )


def _suit_chosen_rerolls(
    keywords: Sequence[Effects],
    buffs: Sequence[Effects],
    damages: Sequence[Roll],
    wounds: Sequence[int],
    models: Sequence[int],
) -> bool:
    are_small = max(wounds) * max(models) <= MAX_WOUNDS and max(map(largest_total, damages)) <= MAX_DAMAGE_TO_CHOOSE
    return are_small or not _chosen_reroll(*keywords, *buffs)


_OF_BOTH = ("buff", "excess", "needed", "edition")
UNITS = Grouping(
    shared=_OF_BOTH,
    limit=JointLimit(("wounds", "models"), _check_unit),
    headers=("Unit",),
    name="unit",
    counts=("models",),
)
SQUADS = Grouping(
    shared=("toughness", "save", "invulnerable", "ward", "wounds", "models", *_OF_BOTH),
    limit=JointLimit(("attackers", "attacks"), _check_squad),
    headers=("Squad", "Unit"),
)
JOINT_LIMITS = (
    JointLimit(("attackers", "attacks"), _check_attacks),
    JointLimit(("keywords", "edition"), _check_blast),
    JointLimit(("buff", "edition"), _check_blast),
    JointLimit(("wound", "strength", "toughness"), _check_wound),
    JointLimit(("attackers", "attacks", "models", "keywords", "traits", "buff", "edition"), _check_hits, _hits_are_few),
    JointLimit(("keywords", "buff", "damage", "wounds", "models"), _check_chosen_reroll, _suit_chosen_rerolls),
)
