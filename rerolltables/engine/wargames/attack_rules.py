"""Combine an attack's effects into its rules, and find the chances of its hit, wound and save rolls."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.totals.distribution import Distribution
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.wargames.editions import NOT_IN_EVERY_EDITION, Edition
from rerolltables.notation.effects import ALL_BUT_CRITICALS, FAILURES, ONES, Effects, ParsedEffect, present_in
from rerolltables.notation.rolls import Roll


class Rules(NamedTuple):
    """The combined effects of an attack. `Effect.sets` names one of these fields.

    In a sweep, each field is an array with a value for each row.
    """

    hit: Any = 0
    wound: Any = 0
    save: Any = 0
    ap: Any = 0
    damage: Any = 0  # the bonuses
    less_damage: Any = 0  # the penalties, which apply after any halving
    half_damage: Any = 0
    halves_bonuses: Any = 0
    halves_down: Any = 0
    critical_hits_pass: Any = 1
    critical_wounds_pass: Any = 1
    ward: Any = 7
    invulnerable: Any = 7
    number_to_hit: Any = 0  # changes the weapon's own number, and so is outside the cap on modifiers
    hit_reroll: Any = 0
    wound_reroll: Any = 0
    save_reroll: Any = 0
    damage_reroll: Any = 0
    one_hit: Any = 0
    one_wound: Any = 0
    one_damage: Any = 0
    one_roll: Any = 0
    critical_hit: Any = 6
    critical_wound: Any = 6
    cover_save: Any = 0
    lethal: Any = 0
    lethal_is_optional: Any = 0
    devastating: Any = 0
    mortal: Any = 0
    torrent: Any = 0
    blast: Any = 0
    cleave: Any = 0
    sustained: Any = Roll(())
    more_attacks: Any = Roll(())
    more_damage: Any = Roll(())


ROLL_FIELDS = ("sustained", "more_attacks", "more_damage")
SINGLE_REROLLS = ("one_hit", "one_wound", "one_damage", "one_roll")
_CRITICAL_ABILITIES = ("sustained", "lethal", "mortal")
_MODIFIERS = ("hit", "wound", "save", "ap", "damage", "less_damage")
_LOWEST_IS_BEST = ("critical_hit", "critical_wound", "ward", "invulnerable")


def add_up(effects: Iterable[ParsedEffect], edition: Edition) -> Rules:
    """Combine effects. Modifiers are added together; for any other rule, only the strongest effect counts."""
    amounts = defaultdict(list)
    for name, amount in _in_force(list(effects)):
        amounts["less_damage" if name == "damage" and amount < 0 else name].append(amount)
    abilities = [name for name in NOT_IN_EVERY_EDITION if amounts.pop(name, None) and edition.has(name)]
    for name, change in (edition.changes[ability] for ability in abilities if ability in edition.changes):
        amounts[name].append(change)
    if "psychic" in abilities:
        amounts["hit"] = [amount for amount in amounts["hit"] if amount > 0]
        amounts["ignores_cover"] = [1]
    totals = {name: sum(values) if name in _MODIFIERS else _strongest(name, values) for name, values in amounts.items()}
    if totals.pop("cover", 0) > totals.pop("ignores_cover", 0):
        name, change = edition.cover
        totals[name] = totals.get(name, 0) + change
    has_critical_ability = any(name in totals for name in _CRITICAL_ABILITIES)
    return Rules(
        **totals,
        lethal_is_optional=edition.lethal_is_optional,
        halves_bonuses=edition.halves_bonuses,
        halves_down=edition.halves_down,
        critical_hits_pass=edition.criticals_pass or has_critical_ability,
        critical_wounds_pass=edition.criticals_pass,
    )


def buff_for(keywords: Effects, buff: Effects, edition: Edition) -> list[ParsedEffect]:
    """The part of a buff that applies to a weapon. A companion weapon takes nothing that helps the attacker."""
    is_companion = "companion" in edition.abilities and any(one.spelling == "companion" for one in keywords.each)
    return [parsed for parsed in buff.each if not (is_companion and parsed.side == "attacker")]


def _in_force(effects: list[ParsedEffect]) -> Iterator[tuple[str, Any]]:
    """The field and the amount of each effect that applies. Copies of an effect that does not stack count once."""
    present, copies = present_in(effects), defaultdict(list)
    for parsed in effects:
        if parsed.effect and parsed.effect.sets and parsed.applies(present):
            copies[parsed.effect].append(parsed.amount)
    for effect, amounts in copies.items():
        for amount in amounts if effect.stacks else [_strongest(effect.sets, amounts)]:
            yield effect.sets, amount


def _strongest(name: str, amounts: list[Any]) -> Any:
    """Rolls are compared by their means. Of two with the same mean, the first is taken."""
    if name in ROLL_FIELDS:
        return max(amounts, key=lambda roll: round(total_of(roll).mean(), 9))
    return min(amounts) if name in _LOWEST_IS_BEST else max(amounts)


class RollOutcomes(NamedTuple):
    """The outcomes of a hit or wound roll, as counts out of 36.

    A failure is `rerollable` if the die has not been rerolled yet, and `failed` if it has.
    """

    rerollable: Array
    failed: Array
    passed: Array
    critical: Array

    @classmethod
    def of(cls, lowest_pass: Array, lowest_critical: Array, reroll: Array) -> "RollOutcomes":
        (fails, passes, criticals), (failures_again, passes_again) = count_faces(lowest_pass, lowest_critical, reroll)
        again = failures_again + passes_again
        return cls(
            rerollable=6 * (fails - failures_again),
            failed=again * fails,
            passed=6 * (passes - passes_again) + again * passes,
            critical=(6 + again) * criticals,
        )

    def automatic_where(self, is_automatic: Array) -> "RollOutcomes":
        """Make the die always pass, never critically, in the rows that need no roll."""
        return RollOutcomes(
            *(np.where(is_automatic, sure, count) for count, sure in zip(self, (0, 0, 36, 0), strict=True))
        )


class Die(NamedTuple):
    """The chances of a roll's outcomes, which are on the first axis. `standing` and `rerolled` add up to 1."""

    fresh: Array  # of a roll that stands whatever it shows, as a reroll does
    standing: Array  # that it ends so, and no ability has rerolled it
    rerolled: Array  # that it ends so after an ability's reroll


def count_faces(lowest_pass: Array, lowest_critical: Array, reroll: Array) -> tuple[list[Array], list[Array]]:
    """How many faces fail, pass and are critical; and how many of the first two kinds an ability rerolls."""
    fails, passes, criticals = lowest_pass - 1, lowest_critical - lowest_pass, 7 - lowest_critical
    failures_again = np.select([reroll >= FAILURES, reroll == ONES], [fails, 1], 0)
    return [fails, passes, criticals], [failures_again, passes * (reroll == ALL_BUT_CRITICALS)]


def lowest_faces(needed: Array, modifier: Array, critical: Array, criticals_pass: Array) -> tuple[Array, Array]:
    """The lowest face that passes, and the lowest that is critical. Each is 7 if no face is.

    A natural 1 fails, and modifiers are capped at +1 or -1. Unless `criticals_pass`, a face that fails is not critical.
    """
    lowest_pass = np.clip(needed - np.clip(modifier, -1, 1), 2, np.where(criticals_pass, critical, 7))
    return lowest_pass, np.maximum(critical, lowest_pass)


def wound_roll(strength: Array, toughness: Array) -> Array:
    """The roll needed to wound."""
    steps = [strength >= 2 * toughness, strength > toughness, strength == toughness, 2 * strength <= toughness]
    return np.select(steps, [2, 3, 4, 6], 5)


def failed_saves(save: Array, invulnerable: Array, ap: Array, rules: Rules) -> Array:
    """How many of 36 saving throws fail, after any reroll."""
    ap = np.maximum(ap + rules.ap, 0)
    cover = rules.cover_save * ~((save <= 3) & (ap == 0))
    needed = np.minimum(save - np.minimum(rules.save + cover - ap, 1), np.minimum(invulnerable, rules.invulnerable))
    failing = np.clip(needed, 2, 7) - 1
    rerolled = np.where(rules.save_reroll == FAILURES, failing, rules.save_reroll == ONES)
    return np.asarray(6 * (failing - rerolled) + rerolled * failing)


def as_chances(counts: Any, whole: int, dtype: type) -> Any:
    """Divide counts by `whole`, giving floats, or exact fractions if `dtype` is object."""
    return counts / whole if dtype is float else np.asarray(counts).astype(object) * Fraction(1, whole)


def chances_from_zero(total: Distribution) -> Array:
    """The chance of each total, in an array that starts at the total 0."""
    weights = total.padded(0, total.highest)
    return np.asarray(as_chances(weights, weights.sum(), object)) if total.is_exact else weights


def mean_of(chances: Array) -> Array:
    """The last axis has the chance of each number from 0 up."""
    return np.asarray(chances @ np.arange(chances.shape[-1]))
