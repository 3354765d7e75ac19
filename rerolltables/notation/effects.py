"""The effects of a wargame attack. Each is declared once, here; the parser, the help and the docs read this list."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rerolltables.errors import InputError, quoted
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_size import largest_total

ONES, FAILURES, ALL_BUT_CRITICALS = 1, 2, 3  # which dice are rerolled; if several apply, the highest counts
TYPES = (
    *("infantry", "vehicle", "monster", "character", "psyker", "fly", "mounted", "beast", "swarm", "walker"),
    *("titanic", "aircraft", "fortification", "daemon", "chaos", "hero", "cavalry", "war machine", "wizard", "priest"),
)
# Abilities that change no odds. They are ignored like any unknown word, but are never taken for a misspelling.
HARMLESS = (
    *("assault", "pistol", "hazardous", "precision", "indirect fire", "one shot", "extra attacks", "close quarters"),
    *("shoot in combat", "ranged"),
)
_CONDITION_OF_TYPE = {"charge": "target charged"}  # anti-charge names a condition, and not a type
_MAX_EFFECTS, _LARGEST_AMOUNT = 50, 20


class Effect(NamedTuple):
    """The declaration of one effect.

    `spelling` may have slots: +N is a signed number, N+ is a die's face, N is a number, X is a number or a roll, and
    TYPE is a type of target. The parsed number (by default `amount`) goes to the field of the attack's rules that
    `sets` names. If `needs` names another effect, this one applies only when that one is present too. Of several
    copies of an effect only the strongest applies, unless it `stacks`.

    It counts only among the abilities of its `side`. One with no side is part of the situation, and counts for either.
    """

    spelling: str
    meaning: str
    sets: str
    amount: int = 1
    needs: str = ""
    stacks: bool = False
    side: Side | None = "attacker"
    unless: str = ""  # an effect beside which this one does not apply


EFFECTS = (
    Effect("reroll hits", "Reroll failed hit rolls.", "hit_reroll", FAILURES),
    Effect("reroll wounds", "Reroll failed wound rolls.", "wound_reroll", FAILURES),
    Effect("reroll hit 1s", "Reroll hit rolls of 1.", "hit_reroll", ONES),
    Effect("reroll wound 1s", "Reroll wound rolls of 1.", "wound_reroll", ONES),
    Effect("fish for hits", "Reroll every hit roll that is not critical.", "hit_reroll", ALL_BUT_CRITICALS),
    Effect("fish for wounds", "Reroll every wound roll that is not critical.", "wound_reroll", ALL_BUT_CRITICALS),
    Effect("reroll one hit", "In the whole volley, reroll one failed hit roll not yet rerolled.", "one_hit"),
    Effect("reroll one wound", "In the whole volley, reroll one failed wound roll not yet rerolled.", "one_wound"),
    Effect("reroll damage", "Reroll each damage roll that is under its mean.", "damage_reroll"),
    Effect("reroll one damage", "In the whole volley, reroll one damage roll, chosen after seeing it.", "one_damage"),
    Effect(
        "reroll one roll",
        "In the whole volley, reroll any one hit, wound or damage roll, chosen after seeing it.",
        "one_roll",
    ),
    Effect("reroll saves", "The target rerolls failed saves.", "save_reroll", FAILURES, side="defender"),
    Effect("reroll save 1s", "The target rerolls saves of 1.", "save_reroll", ONES, side="defender"),
    Effect("+N to hit", "Modifies the hit roll. The total modifier is capped at +1 or -1.", "hit", stacks=True),
    Effect("+N to wound", "Modifies the wound roll, with the same cap.", "wound", stacks=True),
    Effect(
        "+N to save",
        "Modifies the save. With ap subtracted, the total is at most +1.",
        "save",
        stacks=True,
        side="defender",
    ),
    Effect("+N ap", "Changes armor penetration: +1 pierces more, and -1 pierces less.", "ap", stacks=True),
    Effect("+N damage", "Changes the damage of each attack, to a minimum of 1.", "damage", stacks=True),
    Effect(
        "half damage",
        "The damage of each attack is halved before -1 damage, and rounded up. In sigmar-4 it is rounded down.",
        "half_damage",
        side="defender",
    ),
    Effect("feel no pain N+", "A ward of N+. In a list, it goes into the column ward.", "ward", side="defender"),
    Effect("invulnerable save N+", "In a list, it goes into the column invulnerable.", "invulnerable", side="defender"),
    Effect(
        "stealth",
        "In 40k-10, -1 to hit. In 40k-11, cover. It does nothing against melee.",
        "stealth",
        unless="melee",
        side="defender",
    ),
    Effect(
        "cover",
        "In 40k-10, +1 to save, except for a save of 3+ or better against no ap. In 40k-11, the number to hit is one "
        "worse. In sigmar-4, -1 to hit.",
        "cover",
        side=None,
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
    Effect("psychic", "In 40k-11, penalties to hit and cover do nothing.", "psychic"),
    Effect("companion", "In sigmar-4, the weapon takes no buff that would help it.", "companion"),
    Effect("melee", "It is not a ranged weapon, so stealth does not apply.", ""),
    Effect("half range", "The target is within half range.", "", side=None),
    Effect("stationary", "The attackers did not move.", "", side=None),
    Effect("charged", "The attackers charged.", "", side=None),
    Effect("target charged", "The target charged, so that anti-charge applies.", "", side=None),
)
CONDITIONS = tuple(effect.spelling for effect in EFFECTS if not effect.sets)
OTHER_NAMES = {
    "twin-linked": "reroll wounds",
    "auto-hit": "torrent",
    "autohit": "torrent",
    "crit (2 hits)": "sustained hits 1",
    "crit (auto-wound)": "lethal hits",
    "reroll 1s to hit": "reroll hit 1s",
    "reroll 1s to wound": "reroll wound 1s",
    "+1 rend": "+1 ap",
    "command reroll": "reroll one roll",
}
# Other ways to write a ward or an invulnerable save, with the number before the name or after it.
_SAVES = {
    "feel no pain": r"feel no pain|fnp|ward(?: save)?",
    "invulnerable save": r"(?:invulnerable|invuln?|inv)(?: save| sv)?",
}
_ROLLED, _ONES = r"(?:to )?(hit|wound|save)(?:s| rolls?)?", r"(?:1|1 ?s|ones)"
# Spellings that can mean only one effect. Reroll 1 hit is not among them: it could be one die, or every 1.
_NEAR_SPELLINGS = (
    (rf"reroll (?:all )?{_ROLLED} (?:of )?{_ONES}", r"reroll \1 1s"),
    (rf"reroll (?:all )?(?:1 ?s|ones) (?:on |for )?{_ROLLED}", r"reroll \1 1s"),
    (r"reroll (?:all )?(?:failed )?(?:to )?(hit|wound|save)(?:s| rolls)", r"reroll \1s"),
    (r"reroll (?:all |the )?damage(?: rolls?)?", "reroll damage"),
    (r"reroll one (hit|wound|damage) roll", r"reroll one \1"),
    (r"(lethal hit|devastating wound)", r"\1s"),
    (r"sustained hit (\S+)", r"sustained hits \1"),
    (r"ignore cover", "ignores cover"),
    (r"twinlinked", "reroll wounds"),
)
_SAVE_MARKS = {"+++": "feel no pain", "++": "invulnerable save"}

_SLOTS = {
    "+N": r"(?P<signed>[+-] ?\d{1,3})",
    "N+": r"(?P<face>\d{1,3})\+?",
    "N": r"(?P<count>\d{1,3})",
    "X": r"(?P<roll>[\dd][\dd+]*)",
    "TYPE": r"(?P<type>[^\d]+?)",
}
_SLOT = re.compile("|".join(map(re.escape, _SLOTS)))


class ParsedEffect(NamedTuple):
    """One effect as the user gave it, with its amount. `effect` is None for a type of target or an ignored word."""

    spelling: str
    effect: Effect | None = None
    amount: Any = None
    needs: tuple[str, ...] = ()  # it applies only if one of these is present
    unless: tuple[str, ...] = ()  # it applies only if none of these is
    counts: bool = True  # false among the abilities of the wrong side

    @property
    def side(self) -> Side | None:
        """Whose ability it can be. A penalty like -1 to hit can be either's, and any other word is a target's type."""
        if not self.effect:
            return "defender"
        return None if isinstance(self.amount, int) and self.amount < 0 else self.effect.side

    @property
    def is_ignored(self) -> bool:
        return not self.counts or (not self.effect and self.spelling not in TYPES)

    @property
    def types(self) -> tuple[str, ...]:
        """The types of target that it names."""
        return tuple(name for name in (*self.needs, *self.unless) if name not in CONDITIONS)

    def applies(self, present: set[str]) -> bool:
        """Whether its conditions are met, given what `present_in` finds in the whole attack."""
        return (not self.needs or not present.isdisjoint(self.needs)) and present.isdisjoint(self.unless)


class Effects(NamedTuple):
    each: tuple[ParsedEffect, ...]

    def __str__(self) -> str:
        return " and ".join(stated.spelling for stated in self.each) or "none"

    def unknown(self) -> list[str]:
        return [stated.spelling for stated in self.each if stated.is_ignored]


def present_in(effects: Iterable[ParsedEffect]) -> set[str]:
    """The words that can meet another effect's condition."""
    return {parsed.spelling for parsed in effects if parsed.counts}


@lru_cache(maxsize=2**14)
def parse_effects(text: str, side: Side | None = None) -> Effects:
    """Parse effects joined by "and", commas, full stops or bars. Case, hyphens, brackets and HTML tags are ignored.

    If they are the abilities of one `side`, those that belong to the other are kept as words that do not count.
    """
    from html import unescape  # its table of entities is slow to load

    separated = re.sub(r"<br\s*/?>|\]\s*\[", ",", text.lower())
    bare = unescape(re.sub(r"<[^<>]*>", "", separated))
    words = [normalize_word(part) for part in re.split(r"[,;&|\n]|\.(?!\d)|\band\b", bare)]
    stated = [parse_effect(word) for word in words if word not in ("", "none", "-", "n/a")]
    if len(stated) > _MAX_EFFECTS:
        raise InputError(f"{quoted(text)} has more than {_MAX_EFFECTS} effects")
    if side:
        stated = [one if one.side in (None, side) else ParsedEffect(one.spelling, counts=False) for one in stated]
    return Effects(tuple(stated))


def example_of(effect: Effect) -> str:
    samples = {"+N": "+1", "N+": "5+", "N": "2", "X": "1", "TYPE": "infantry"}
    return _SLOT.sub(lambda slot: samples[slot[0]], effect.spelling)


def glossary() -> dict[str, str]:
    terms = {effect.spelling: effect.meaning for effect in EFFECTS}
    terms |= {name: f"Another name for {meant}." for name, meant in OTHER_NAMES.items()}
    terms |= {f"N{marks}": f"Another name for {meant} N+." for marks, meant in _SAVE_MARKS.items()}
    terms["EFFECT: TYPE"] = "The effect applies only against a target of that type, as in lethal hits: vehicle."
    several = "After anti-, monster/vehicle means either, and non-monster/vehicle means neither."
    return terms | {"TYPE": f"A type of target, as a trait: {', '.join(TYPES)}. {several}"}


def normalize_word(word: str) -> str:
    word = re.sub(r"\bre[- ]?roll", "reroll", re.sub(r"""[][()"'*_]""", " ", word))
    return " ".join(re.sub(r"(?<=[a-z]{2})-(?=[a-z])", " ", word).split())


@cache
def _patterns() -> list[tuple[re.Pattern[str], Effect]]:
    found = []
    for effect in EFFECTS:
        words = normalize_word(effect.spelling.replace("-", " "))
        found.append((re.compile(_SLOT.sub(lambda slot: _SLOTS[slot[0]], words)), effect))
    return found


@lru_cache(maxsize=2**14)
def parse_effect(word: str) -> ParsedEffect:
    """One normalized word. If it is unknown, the result has only its spelling."""
    word = _usual_name(word)
    name, _, types = (part.strip() for part in word.partition(":"))
    if types and (whole := parse_effect(name)).effect and not whole.needs + whole.unless:
        if re.fullmatch(r"[a-z /]+", types):
            return _against(whole._replace(spelling=f"{whole.spelling}: {types}"), types)
        return ParsedEffect(word)
    for pattern, effect in _patterns():
        if match := pattern.fullmatch(word):
            return _fill_slots(effect, match.groupdict(), word)
    return ParsedEffect(word)


def _usual_name(word: str) -> str:
    word = re.sub(r"^(core|faction): |^(this model has|models in this unit have) an? |\.$", "", word)
    if match := re.fullmatch(r"(\d)(\+{2,3})", word):
        return f"{_SAVE_MARKS[match[2]]} {match[1]}+"
    for name, pattern in _SAVES.items():
        if match := re.fullmatch(rf"(?:{pattern}):? (\d)\+*|(\d)\++ (?:{pattern})", word):
            return f"{name} {match[1] or match[2]}+"
    for pattern, meant in _NEAR_SPELLINGS:
        if match := re.fullmatch(pattern, word):
            return match.expand(meant)
    return next((meant for name, meant in OTHER_NAMES.items() if normalize_word(name) == word), word)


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
    needs, unless = (effect.needs,) if effect.needs else (), (effect.unless,) if effect.unless else ()
    parsed = ParsedEffect(spelling, effect, amount, needs, unless)
    return _against(parsed, slots["type"]) if "type" in slots else parsed


def _against(parsed: ParsedEffect, text: str) -> ParsedEffect:
    """Limit an effect to some types of target, like `monster/vehicle` or `non monster/vehicle`."""
    names = [name.strip() for name in text.removeprefix("non ").split("/")]
    types = tuple(_CONDITION_OF_TYPE.get(name, singular(name)) for name in names)
    return parsed._replace(unless=types) if text.startswith("non ") else parsed._replace(needs=types)


def singular(word: str) -> str:
    """`vehicle` for `vehicles`. Only the known types are changed."""
    return word[:-1] if word.endswith("s") and word[:-1] in TYPES else word
