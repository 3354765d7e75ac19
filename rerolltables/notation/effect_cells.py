"""Effects as people keep them in a sheet: run together, misspelled, or with a column for each."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rerolltables.errors import TYPING_ERROR, InputError, closest, quoted
from rerolltables.notation.effects import (
    EFFECTS,
    HARMLESS,
    OTHER_NAMES,
    TYPES,
    ParsedEffect,
    example_of,
    normalize_word,
    parse_effect,
    parse_effects,
    singular,
)
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.numerals import plain_text

_YES, _NO = ("yes", "y", "true", "x", "1", "✓", "✔"), ("no", "n", "false", "0", "-", "none", "n/a")
_MAX_TOKENS = 20  # a longer text is prose, and not effects that have run together
_MODIFIER_HEADER = r"(?:to )?(hit|wound|save|ap|damage)(?: roll)? (?:mod|modifier|bonus)"
_WITH_SUFFIX = {"reroll hits": "reroll hit 1s", "reroll wounds": "reroll wound 1s"}
# Words that only an effect has. An unknown text with one of them is probably an effect that we failed to read.
_TELLING = {
    "attacker": r"\b(lethal hits?|sustained hits?|devastating wounds?|twin linked|rapid fire|melta \w*\d|anti \D+\d)",
    "defender": r"\b(feel no pain|fnp|invulnerable|invuln?)\b|\d\+\+|\bward \d",
}
_ALSO_TELLING = r"^reroll\b|^[+-] ?\d+ (to )?(hit|wound|save|ap|rend|damage|attack|strength|toughness)"


class ColumnReader(NamedTuple):
    read: Callable[[str], str]  # from a cell to its effects, which may be an empty text
    says_more: bool = False  # whether the column holds other things too, as Range does


def separated(text: str) -> str:
    """Put "and" between the effects, or the types, that have only a space or a slash between them."""
    words = []
    for parsed in parse_effects(text).each:
        words += [parsed.spelling] if parsed.effect else _split(parsed.spelling)
    return " and ".join(words) or "none"


@lru_cache(maxsize=2**14)
def _split(word: str) -> list[str]:
    """The known words that make up all of this one. Types are not mixed with effects: they may be a condition."""
    tokens = word.replace("/", " / ").split()
    if len(tokens) > _MAX_TOKENS:
        return [word]
    for is_known in _is_effect, lambda text: singular(text) in TYPES:
        if parts := _split_into(tokens, is_known):
            return list(map(singular, parts))
    return [word]


def _split_into(tokens: Sequence[str], is_known: Callable[[str], bool]) -> list[str] | None:
    rest_from: dict[int, list[str]] = {len(tokens): []}  # how the tokens from each place on can be split
    for start in reversed(range(len(tokens))):
        for stop in sorted(rest_from, reverse=True):
            text = " ".join(tokens[start:stop]).replace(" / ", "/")
            if text == "/" or is_known(text):
                rest_from[start] = rest_from[stop] if text == "/" else [text, *rest_from[stop]]
                break
    return rest_from.get(0)


def _is_effect(word: str) -> bool:
    return word in HARMLESS or parse_effect(word).effect is not None


@lru_cache(maxsize=2**14)
def doubt_about(parsed: ParsedEffect, side: Side | None) -> str | None:
    """A question about a word that was probably meant to count for this side, but would not. Otherwise None."""
    word = parsed.spelling
    for name in parsed.types:
        if name not in TYPES and (meant := closest(name, TYPES, TYPING_ERROR)):
            return f"in {quoted(word)}, is {name} meant to be {meant}?"
    if parsed.effect or word in (*HARMLESS, *TYPES) or parse_effect(word).effect:
        return None
    if meant := closest(word, known_words(side), TYPING_ERROR):
        return f"is {quoted(word)} meant to be {meant}?"
    patterns = [pattern for owner, pattern in _TELLING.items() if side in (None, owner)]
    if re.search("|".join([*patterns, _ALSO_TELLING]), word):
        return f"{quoted(word)} looks like an effect, but is not one that can be counted"
    return None


@cache
def known_words(side: Side | None) -> list[str]:
    """One valid spelling of each effect that this side can have."""
    words = [*map(example_of, EFFECTS), *OTHER_NAMES]
    return [word for word in words if side is None or parse_effect(normalize_word(word)).side in (None, side)]


def column_reader(header: str, cells: Sequence[str], side: Side | None) -> ColumnReader | None:
    """If a column states effects of this side under another header, how to read it.

    That is a column headed by an effect, a weapon's Range that says Melee, or a target's Role that has its types.
    """
    name = normalize_word(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower().rstrip("?"))
    if side == "attacker" and name in ("range", "rng", "type", "weapon type"):
        has_other_effects = any(re.search(_TELLING[side], normalize_word(plain_text(cell))) for cell in cells)
        return ColumnReader(_melee, says_more=True) if any(map(_melee, cells)) and not has_other_effects else None
    if side == "defender" and name in ("role", "type", "unit type", "category"):
        return ColumnReader(_types, says_more=True) if any(map(_types, cells)) else None
    if match := re.fullmatch(_MODIFIER_HEADER, name):
        changed = match[1] if match[1] in ("ap", "damage") else f"to {match[1]}"
        return ColumnReader(partial(_modifier, changed=changed))
    for example in name, f"{name} 2", f"{name} +1 rend":
        parsed = parse_effect(example)
        is_known = parsed.effect or example in TYPES
        if is_known and parsed.side in (None, side):
            return ColumnReader(partial(_flag, name))
    return None


def _melee(cell: str) -> str:
    return "melee" if plain_text(cell) == "melee" else ""


def _types(cell: str) -> str:
    with suppress(InputError):
        return " and ".join(word for word in separated(cell).split(" and ") if word in TYPES)
    return ""


def _modifier(cell: str, changed: str) -> str:
    text = plain_text(cell)
    if text in _NO:
        return ""
    if not re.fullmatch(r"[+-]?\d{1,2}", text):
        raise InputError(f"{quoted(cell)} is not a modifier, like +1 or -1")
    return f"{int(text):+} {changed}" if int(text) else ""


def _flag(name: str, cell: str) -> str:
    """The effect of a cell under the header `name`, like `sustained hits 2` for 2."""
    text = plain_text(cell)
    if text in _NO:
        return ""
    if text in _YES and (name in TYPES or parse_effect(name).effect):
        return name
    if name in _WITH_SUFFIX and text in ("1s", "ones", "all", "failed"):
        return _WITH_SUFFIX[name] if text in ("1s", "ones") else name
    whole = normalize_word(f"{name} {text}")
    if not parse_effect(whole).effect:
        wanted = "yes or no" if name in TYPES or parse_effect(name).effect else "its number"
        raise InputError(f"{quoted(cell)} is no value of {name}; write {wanted}")
    return whole
