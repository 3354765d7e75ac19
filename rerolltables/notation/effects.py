"""The effects of a wargame attack. Each is declared once, here; the parser, the help and the docs read this list."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rerolltables.errors import TYPING_ERROR, InputError, closest, quoted
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_size import largest_total

ONES, FAILURES, ALL_BUT_CRITICALS = 1, 2, 3  # which dice are rerolled; if several apply, the highest counts
TYPES = (
    *("infantry", "vehicle", "monster", "character", "psyker", "fly", "mounted", "beast", "swarm", "walker"),
    *("titanic", "aircraft", "fortification", "daemon", "chaos", "hero", "cavalry", "war machine", "wizard", "priest"),
)
_CONDITION_OF_TYPE = {"charge": "target charged"}  # anti-charge names a condition, and not a type
_MAX_EFFECTS, _LARGEST_AMOUNT = 50, 20


class Effect(NamedTuple):
    """The declaration of one effect.

    `spelling` may have slots: +N is a signed number, N+ is a die's face, N is a number, X is a number or a roll, and
    TYPE is a type of target. The parsed number (by default `amount`) goes to the field of the attack's rules that
    `sets` names. If `needs` names another effect, this one applies only when that one is present too. Of several
    copies of an effect only the strongest applies, unless it `stacks`.
    """

    spelling: str
    meaning: str
    sets: str
    amount: int = 1
    needs: str = ""
    stacks: bool = False


EFFECTS = (
    Effect("reroll hits", "Reroll failed hit rolls.", "hit_reroll", FAILURES),
    Effect("reroll wounds", "Reroll failed wound rolls.", "wound_reroll", FAILURES),
    Effect("reroll hit 1s", "Reroll hit rolls of 1.", "hit_reroll", ONES),
    Effect("reroll wound 1s", "Reroll wound rolls of 1.", "wound_reroll", ONES),
    Effect("fish for hits", "Reroll every hit roll that is not critical.", "hit_reroll", ALL_BUT_CRITICALS),
    Effect("fish for wounds", "Reroll every wound roll that is not critical.", "wound_reroll", ALL_BUT_CRITICALS),
    Effect("reroll one hit", "In the whole volley, reroll one failed hit roll not yet rerolled.", "one_hit"),
    Effect("reroll one wound", "In the whole volley, reroll one failed wound roll not yet rerolled.", "one_wound"),
    Effect("reroll saves", "The target rerolls failed saves.", "save_reroll", FAILURES),
    Effect("reroll save 1s", "The target rerolls saves of 1.", "save_reroll", ONES),
    Effect("+N to hit", "Modifies the hit roll. The total modifier is capped at +1 or -1.", "hit", stacks=True),
    Effect("+N to wound", "Modifies the wound roll, with the same cap.", "wound", stacks=True),
    Effect(
        "+N to save",
        "Modifies the save. With ap subtracted, the total is at most +1.",
        "save",
        stacks=True,
    ),
    Effect("+N ap", "Changes armor penetration: +1 pierces more, and -1 pierces less.", "ap", stacks=True),
    Effect("+N damage", "Changes the damage of each attack, to a minimum of 1.", "damage", stacks=True),
    Effect("half damage", "The damage of each attack is halved and rounded up, before -1 damage.", "half_damage"),
    Effect(
        "cover",
        "In 40k-10, +1 to save, except for a save of 3+ or better against no ap. In 40k-11, the number to hit is one "
        "worse. In sigmar-4, -1 to hit.",
        "cover",
    ),
    Effect("ignores cover", "Cover does nothing.", "ignores_cover"),
    Effect("critical hits N+", "A natural hit roll of N or more is a critical hit.", "critical_hit"),
    Effect("critical wounds N+", "A natural wound roll of N or more is a critical wound.", "critical_wound"),
    Effect("sustained hits X", "Each critical hit adds X ordinary hits. Dice are rolled for each.", "sustained"),
    Effect(
        "lethal hits",
        "A critical hit wounds automatically. That is not a critical wound. In 40k-11, it is used only if it helps.",
        "lethal",
    ),
    Effect("devastating wounds", "A critical wound allows no save.", "devastating"),
    Effect("crit (mortal)", "A critical hit skips the wound roll and the save.", "mortal"),
    Effect("torrent", "Every attack hits with no roll, so none is critical.", "torrent"),
    Effect("blast", "Each attacker has one more attack for every five models in the target.", "blast"),
    Effect("blast N", "Each attacker has N more attacks for every five models in the target.", "blast"),
    Effect("cleave N", "The same as blast N, for a melee weapon.", "cleave"),
    Effect("anti-TYPE N+", "Against a target of that type, a wound roll of N+ is critical.", "critical_wound"),
    Effect("anti-TYPE (+N rend)", "Against a target of that type, ap is N more.", "ap", stacks=True),
    Effect("rapid fire X", "X more attacks, if half range is also given.", "more_attacks", needs="half range"),
    Effect("melta X", "X more damage, if half range is also given.", "more_damage", needs="half range"),
    Effect("heavy", "+1 to hit, if stationary is also given.", "hit", needs="stationary"),
    Effect("lance", "+1 to wound, if charged is also given.", "wound", needs="charged"),
    Effect("charge (+N damage)", "N more damage, if charged is also given.", "damage", needs="charged"),
    Effect("half range", "The target is within half range.", ""),
    Effect("stationary", "The attackers did not move.", ""),
    Effect("charged", "The attackers charged.", ""),
    Effect("target charged", "The target charged, so that anti-charge applies.", ""),
)
OTHER_NAMES = {
    "twin-linked": "reroll wounds",
    "auto-hit": "torrent",
    "autohit": "torrent",
    "crit (2 hits)": "sustained hits 1",
    "crit (auto-wound)": "lethal hits",
    "reroll 1s to hit": "reroll hit 1s",
    "reroll 1s to wound": "reroll wound 1s",
    "+1 rend": "+1 ap",
}

_SLOTS = {
    "+N": r"(?P<signed>[+-] ?\d{1,3})",
    "N+": r"(?P<face>\d{1,3})\+?",
    "N": r"(?P<count>\d{1,3})",
    "X": r"(?P<roll>[\dd][\dd+]*)",
    "TYPE": r"(?P<type>[^\d]+?)",
}
_SLOT = re.compile("|".join(map(re.escape, _SLOTS)))


class ParsedEffect(NamedTuple):
    """One effect as the user gave it, with its amount. `effect` is None for a type of target or an unknown word."""

    spelling: str
    effect: Effect | None = None
    amount: Any = None
    needs: tuple[str, ...] = ()  # it applies only if one of these is present
    unless: tuple[str, ...] = ()  # it applies only if none of these is

    def applies(self, present: set[str]) -> bool:
        """Whether its conditions are met, given the spellings of all the attack's effects."""
        return (not self.needs or not present.isdisjoint(self.needs)) and present.isdisjoint(self.unless)


class Effects(NamedTuple):
    each: tuple[ParsedEffect, ...]

    def __str__(self) -> str:
        return " and ".join(stated.spelling for stated in self.each) or "none"

    def unknown(self) -> list[str]:
        return [stated.spelling for stated in self.each if not stated.effect and stated.spelling not in TYPES]


@lru_cache(maxsize=2**14)
def parse_effects(text: str) -> Effects:
    """Parse effects joined by "and", commas, full stops or bars. Case, hyphens, brackets and HTML tags are ignored."""
    from html import unescape  # its table of entities is slow to load

    separated = re.sub(r"<br\s*/?>|\]\s*\[", ",", text.lower())
    bare = unescape(re.sub(r"<[^<>]*>", "", separated))
    words = [_normalize(part) for part in re.split(r"[,;&|\n]|\.(?!\d)|\band\b", bare)]
    stated = tuple(_parse_effect(word) for word in words if word not in ("", "none", "-", "n/a"))
    if len(stated) > _MAX_EFFECTS:
        raise InputError(f"{quoted(text)} has more than {_MAX_EFFECTS} effects")
    return Effects(stated)


def unmet_conditions(all_effects: Iterable[Effects]) -> dict[str, str]:
    """The condition of each effect that needs one, like half range, if none of these effects states it."""
    each = [stated for effects in all_effects for stated in effects.each]
    missing = {effect.spelling for effect in EFFECTS if not effect.sets} - {stated.spelling for stated in each}
    return {
        stated.spelling: stated.needs[0] for stated in each if len(stated.needs) == 1 and stated.needs[0] in missing
    }


def without_typed_targets(all_effects: Iterable[Effects]) -> list[str]:
    """The anti- effects that need a known type of target, if none of these effects states one."""
    each = [stated for effects in all_effects for stated in effects.each]
    spellings = {stated.spelling for stated in each}
    idle = [stated for stated in each if _names_a_type(stated) and not stated.applies(spellings)]
    typed = (stated.spelling for stated in idle if set(stated.needs) <= set(TYPES))
    return list(dict.fromkeys(typed)) if spellings.isdisjoint(TYPES) else []


def misspelled_types(all_effects: Iterable[Effects]) -> dict[str, str]:
    """Each type after anti- that is neither known nor stated here, with the type that it resembles."""
    each = [stated for effects in all_effects for stated in effects.each]
    types = {*TYPES, *(stated.spelling for stated in each if not stated.effect)}
    unknown = {name for stated in filter(_names_a_type, each) for name in (*stated.needs, *stated.unless)} - types
    return {name: meant for name in sorted(unknown) if (meant := closest(name, types, TYPING_ERROR))}


def _names_a_type(stated: ParsedEffect) -> bool:
    return bool(stated.effect and "TYPE" in stated.effect.spelling)


def examples() -> list[str]:
    """One valid spelling of each effect, alternative name and type of target."""
    samples = {"+N": "+1", "N+": "5+", "N": "2", "X": "1", "TYPE": "infantry"}
    return [*(_SLOT.sub(lambda slot: samples[slot[0]], effect.spelling) for effect in EFFECTS), *OTHER_NAMES, *TYPES]


def glossary() -> dict[str, str]:
    terms = {effect.spelling: effect.meaning for effect in EFFECTS}
    terms |= {name: f"Another name for {meant}." for name, meant in OTHER_NAMES.items()}
    several = "After anti-, monster/vehicle means either, and non-monster/vehicle means neither."
    return terms | {"TYPE": f"A type of target, as a trait: {', '.join(TYPES)}. {several}"}


def _normalize(word: str) -> str:
    word = re.sub(r"\bre[- ]?roll", "reroll", re.sub(r"""[][()"'*_]""", " ", word))
    return " ".join(re.sub(r"(?<=[a-z]{2})-(?=[a-z])", " ", word).split())


@cache
def _patterns() -> list[tuple[re.Pattern[str], Effect]]:
    found = []
    for effect in EFFECTS:
        words = _normalize(effect.spelling.replace("-", " "))
        found.append((re.compile(_SLOT.sub(lambda slot: _SLOTS[slot[0]], words)), effect))
    return found


def _parse_effect(word: str) -> ParsedEffect:
    word = next((meant for name, meant in OTHER_NAMES.items() if _normalize(name) == word), word)
    for pattern, effect in _patterns():
        if match := pattern.fullmatch(word):
            return _fill_slots(effect, match.groupdict(), word)
    return ParsedEffect(word)


def _fill_slots(effect: Effect, slots: dict[str, str], word: str) -> ParsedEffect:
    amount: Any = effect.amount
    if "signed" in slots:
        amount = int(slots["signed"].replace(" ", ""))
    elif "face" in slots:
        amount = int(slots["face"])
        if not 2 <= amount <= 6:
            raise InputError(f"in {quoted(word)}, the number is from 2+ to 6+")
    elif "count" in slots:
        amount = int(slots["count"])
    elif "roll" in slots:
        amount = parse_roll(slots["roll"])
    if (largest_total(amount) if "roll" in slots else abs(amount)) > _LARGEST_AMOUNT:
        raise InputError(f"in {quoted(word)}, the amount is at most {_LARGEST_AMOUNT}")
    texts = {
        "+N": f"{amount:+}" if "signed" in slots else "",
        "N+": f"{amount}+",
        "N": str(amount),
        "X": str(amount),
        "TYPE": slots.get("type", ""),
    }
    spelling = _SLOT.sub(lambda slot: texts[slot[0]], effect.spelling)
    if "type" not in slots:
        return ParsedEffect(spelling, effect, amount, (effect.needs,) if effect.needs else ())
    names = [name.strip() for name in slots["type"].removeprefix("non ").split("/")]
    types = tuple(_CONDITION_OF_TYPE.get(name, name) for name in names)
    if slots["type"].startswith("non "):
        return ParsedEffect(spelling, effect, amount, unless=types)
    return ParsedEffect(spelling, effect, amount, needs=types)
