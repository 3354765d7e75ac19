"""An axis of effects: a weapon's keywords, a target's traits, or a buff."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rerolltables.errors import InputError, Remedy, quoted, suggestion
from rerolltables.notation.effect_cells import (
    PROSE,
    ColumnReader,
    column_reader,
    doubt_about,
    is_prose,
    known_words,
    separated,
)
from rerolltables.notation.effects import HARMLESS, TYPES, Effects, normalize_word, parse_effect, parse_effects
from rerolltables.notation.numerals import plain_letters
from rerolltables.tables.declare.axes import Text, Value

_AXIS_OF_SIDE = {"attacker": "keywords", "defender": "traits"}
_OWN_AXES = ("ward", "invulnerable")  # in a list, an effect that sets one of these gives that axis


@dataclass(frozen=True)
class EffectsAxis(Text):
    def parsed(self, value: Any) -> Effects:
        return parse_effects(value, self.side)

    def expand(self, part: str) -> Iterable[Value]:
        return [self.value(separated(plain_letters(part)))]

    def values(self, given: object) -> list[Value]:
        """In an option, a word that would not count is a mistake. In a user's list it is only ignored."""
        values = super().values(given)
        for parsed in (parsed for value in values for parsed in self.parsed(value).each):
            word = parsed.spelling
            if parsed.is_ignored and word not in HARMLESS:
                raise _not_counted(word)
            if question := doubt_about(parsed, self.side):
                raise InputError(question)
        return values

    def counts(self, value: Any) -> bool:
        return not all(parsed.is_ignored for parsed in self.parsed(value).each)

    def ignored_in(self, values: Iterable[Any]) -> list[str]:
        return list(dict.fromkeys(word for value in dict.fromkeys(values) for word in self.parsed(value).unknown()))

    def reading(self, name: str, value: Value, ignored: Collection[str]) -> Mapping[str, Value]:
        unwanted = {parse_effect(normalize_word(word.lower())).spelling for word in ignored}
        kept, saves = [], dict[str, int]()
        for parsed in self.parsed(value).each:
            if parsed.spelling in unwanted:
                continue
            if question := doubt_about(parsed, self.side):
                raise InputError(question, remedies=[Remedy("To leave it out", "ignore", parsed.spelling)])
            if is_prose(parsed, self.side) and PROSE not in unwanted:
                raise InputError(
                    f"{quoted(parsed.spelling)} may change the odds, but is not an effect that can be counted. If it "
                    "should count, write it as one of the table's effects, like torrent or critical hits 5+",
                    remedies=[Remedy("To leave out all such text", "ignore", PROSE)],
                )
            if parsed.effect and parsed.effect.sets in _OWN_AXES and self.side and not parsed.types:
                saves[parsed.effect.sets] = min(parsed.amount, saves.get(parsed.effect.sets, parsed.amount))
            else:
                kept.append(parsed)
        return {name: str(Effects(tuple(kept))), **saves}

    def column_reader(self, header: str, cells: Sequence[str]) -> ColumnReader | None:
        return column_reader(header, cells, self.side) if self.side else None

    @property
    def joins_columns(self) -> bool:
        return True

    def add(self, first: Any, second: Any) -> Value:
        """An effect that both columns have counts once."""
        present = self.parsed(first).each
        return str(Effects((*present, *(parsed for parsed in self.parsed(second).each if parsed not in present))))


def _not_counted(word: str) -> InputError:
    parsed = parse_effect(word)
    if parsed.side and not parsed.is_ignored:
        owner = "weapon" if parsed.side == "attacker" else "target"
        remedy = Remedy(f"To give it to the {owner}", _AXIS_OF_SIDE[parsed.side], word)
        return InputError(f"{quoted(word)} belongs to the {owner}", remedies=[remedy])
    if re.search(r"^reroll.*damage.*\b(1s?|ones)$|^reroll (1s|ones).*damage", word):
        remedy = Remedy("To reroll each 1 on a d6", "damage", "d6ro1")
        return InputError("a reroll of some faces of the damage is written in the damage roll", remedies=[remedy])
    close = suggestion(word, [*known_words(None), *TYPES])
    return InputError(f"unknown effect {quoted(word)}.{close} The help lists them all, under Effects")
