"""The habits of d20 character sheets and stat blocks: +5 under Attack, damage in parts, and the six abilities."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.sheet_cells import is_placeholder, text_of_cell
from rerolltables.tables.d20.abilities import (
    ability_column,
    ability_named,
    holds_scores,
    listed_save,
    modifier_of,
    names_an_ability,
)
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.list_rules import Alias, ListRules, Part, ReadList, RowError, Texts

_SIGNED_HEADERS = ("attack", "atk", "hit")  # over cells like +5, they are the attack's bonus
_LISTS_OF_SAVES = ("savingthrow", "savingthrows", "saves")
_SNEAK_ATTACK = "^(sneak(attack)?|(divine)?smite)(dice|damage|dmg)?$"
_MORE_DAMAGE = (
    Part("(damage|dmg)(bonus|mod|plus)|^(damage|dmg)2$|(bonus|extra|additional|secondary)(damage|dmg)"),
    Part("^(acid|cold|fire|force|lightning|necrotic|poison|psychic|radiant|thunder|magic)(damage|dmg)$"),
)


@dataclass(frozen=True)
class StatBlocks(ListRules):
    """The fields name the axes of one table."""

    bonuses: Collection[str]  # to an attack roll
    first_hits: Mapping[str, str]  # for each axis of damage, that of the first hit
    take_modifiers: Collection[str]  # those to which an ability's modifier can be added
    save: str

    def parts_of(self, axis: str) -> Sequence[Part]:
        return (Part(_SNEAK_ATTACK, self.first_hits[axis]), *_MORE_DAMAGE) if axis in self.first_hits else ()

    def is_axis(self, axis: str, header: str, texts: Texts) -> bool:
        is_named = axis in self.bonuses and normalize_name(header) in _SIGNED_HEADERS
        return is_named and all(re.fullmatch(r"[+-]\d*", plain_text(text)) for text in texts(header))

    def is_alias(self, axis: str, name: str) -> bool:
        column = ability_column(name)
        return bool(axis in (self.save, *self.take_modifiers) and column and column.holds == "score")

    def alias(self, axis: str, name: str, headers: Sequence[str], texts: Texts) -> Alias | None:
        """An ability's bonus is from its save, or else a list of saves, its modifier or its score."""
        column = ability_column(name)
        assert column
        saves, modifiers, scores = (
            [header for header in headers if ability_column(header) == (column.ability, holds)]
            for holds in ("save", "modifier", "score")
        )
        found = [*modifiers, *scores]
        if axis == self.save:
            found = [*saves, *(header for header in headers if _lists_saves(header, texts)), *found]
        if not found:
            return None
        is_score = any(holds_scores(header, texts(header)) for header in scores)
        ways = [f"the modifier of the score in {one}" if is_score and one in scores else one for one in found]
        read = partial(_first_bonus, found, column.ability, is_score)
        return Alias(column.ability, tuple(found), read, ways if is_score or len(found) > 1 else ())

    def offer(self, axis: str, unused: Sequence[str]) -> Remedy | None:
        return self._is_dexterity if axis == self.save and any(map(ability_column, unused)) else None

    def ask(self, one: ReadList, given: Collection[str]) -> None:
        """Saving Throws lists several abilities, and leaves out those that are the score's plain modifier."""
        column = one.columns.get(self.save)
        if not column or column.alias:
            return
        has_gaps = column.has_gaps and self.save not in given and any(map(ability_column, one.unused))
        if has_gaps or any(map(names_an_ability, one.texts(column.headers[0]))):
            cause = f"which ability is the save? The column {column.headers[0]} depends on that"
            raise InputError(cause, keywords=[self.save], remedies=[self._is_dexterity])

    def bad_rows(self, one: ReadList, lists: Sequence[ReadList]) -> Iterator[RowError]:
        """A spell's row may name the ability of its save. The targets' bonus is for one ability, so it must be that."""
        saves = [other.columns[self.save] for other in lists if self.save in other.columns]
        names = (name for column in saves for name in (column.alias, *column.headers))
        used = {column.ability for name in names if (column := ability_column(name))}
        if not used or "dc" not in one.columns:
            return
        for header in (one.columns["dc"].headers[0], *(header for header in one.unused if "sav" in header.lower())):
            for row, cell in enumerate(one.cells(header)):
                ability = ability_named(text_of_cell(cell)) if cell and one.values["dc"][row] is not None else None
                if ability and ability not in used:
                    cause = f"{quoted(cell)} is another save than {min(used).capitalize()}, and a table has only one"
                    remedy = Remedy(f"For a table of the {ability.capitalize()} saves", "use", f"{self.save}={ability}")
                    yield row, InputError(cause, remedies=[remedy]), header

    @property
    def _is_dexterity(self) -> Remedy:
        return Remedy("If it is Dexterity", "use", f"{self.save}=dex")


def _lists_saves(header: str, texts: Texts) -> bool:
    if not re.search("sav|throw", header.lower()) or ability_column(header):
        return False
    has_bonuses = (names_an_ability(text) and re.search(r"[+-] ?\d", text) for text in texts(header))
    return normalize_name(header) in _LISTS_OF_SAVES or any(has_bonuses)


def _first_bonus(headers: Sequence[str], ability: str, is_score: bool, cells: Sequence[str]) -> str:
    for header, cell in zip(headers, cells, strict=False):
        column = ability_column(header)
        if is_placeholder(cell) and "#" not in cell:
            continue
        if column:
            return modifier_of(cell, is_score and column.holds == "score")
        if bonus := listed_save(cell, ability):
            return bonus
    return ""
