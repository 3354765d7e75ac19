"""Look over the effects of a whole `attack` table: note those that are off, and ask about a type that is nearly met."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from rerolltables.engine.wargames.editions import EDITIONS, NOT_IN_EVERY_EDITION
from rerolltables.errors import TYPING_ERROR, InputError, Remedy, closest, listed, quoted
from rerolltables.notation.effects import CONDITIONS, Effects, ParsedEffect, present_in
from rerolltables.tables.declare.columns import TOGETHER, normalize_name
from rerolltables.tables.declare.list_rules import ListRules, ReadList
from rerolltables.tables.wargames import attack_axes as axes

_LEADER = "leader"
_ATTACHED = r"attached(to|unit|leader)?|leads|leading|joins|joined(to|by)|ledby|leaderof|bodyguard(of|for)?"


def review_effects(values: Mapping[str, Sequence[Any]]) -> Iterator[str]:
    keywords, traits, buffs = (
        [axis.parsed(text) for text in dict.fromkeys(values[name])]
        for name, axis in (("keywords", axes.KEYWORDS), ("traits", axes.TRAITS), ("buff", axes.BUFF))
    )
    stated = dict.fromkeys(parsed for effects in (*keywords, *traits, *buffs) for parsed in effects.each)
    effects = [parsed for parsed in stated if parsed.effect]
    for target in traits:
        _check_types(target, {name for parsed in effects for name in parsed.types})

    if None in values["hit"]:
        yield "A hit roll of auto, N/A or a dash always hits, and is never critical."
    if TOGETHER in values and any(parsed.spelling == "precision" for parsed in stated):
        yield "The ability precision is declined: a unit's rows take attacks in order, so a leader comes last."
    present = present_in(stated)
    off: dict[str, list[str]] = {}  # by reason
    for parsed in effects:
        if reason := _why_off(parsed, present, set(values["edition"])):
            off.setdefault(reason, []).append(parsed.spelling)
    for reason, words in off.items():
        yield f"Off {reason}: {', '.join(words)}."


class Datasheets(ListRules):
    own_words = ("ld", "leadership", "bravery", "morale", "control", "oc", "m", "cast", "casting", "banishment")

    def needless(self, axis: str) -> tuple[str, Callable[[Any], bool]] | None:
        """A weapon that hits automatically has any kind of mark for its skill, like 0 or *."""
        if axis != "hit":
            return None
        return "keywords", lambda text: "torrent" in present_in(axes.KEYWORDS.parsed(text).each)

    def questions(
        self, one: ReadList, lists: Sequence[ReadList], given: Mapping[str, Sequence[Any]]
    ) -> Iterator[InputError]:
        yield from _about_attached_leaders(one)
        yield from _about_the_order(one)
        yield from _about_whose_abilities(one)

    def notes(self, one: ReadList) -> Iterator[str]:
        models = one.values.get("models", ())
        if models and any(models[rows[0]] == 1 < max(models[row] for row in rows) for rows in one.groups()):
            yield "Some unit starts with a single model, which takes attacks first. If it is a leader, put it last."


def _about_attached_leaders(one: ReadList) -> Iterator[InputError]:
    for header in one.undecided if "wounds" in one.values else ():
        if re.fullmatch(_ATTACHED, normalize_name(header)):
            yield InputError(
                f"the column {header} is not read, so each leader would stand alone. To attach one, give its row the "
                "unit's name under Unit, and put it after the unit's other rows",
                remedies=[Remedy.own("To go on without that column", header)],
            )


def _about_the_order(one: ReadList) -> Iterator[InputError]:
    traits = one.values.get("traits", ()) if "attacks" not in one.values else ()
    leads = [_LEADER in axes.TRAITS.parsed(text).unknown() for text in traits]
    for rows in one.groups() if any(leads) else ():
        if any(leads[row] and not leads[following] for row, following in pairwise(rows)):
            yield InputError(
                "a unit has its leader before other rows, so the leader would take attacks first. Move that row last",
                remedies=[Remedy("To keep this order", "ignore", _LEADER)],
            )
            return


def _about_whose_abilities(one: ReadList) -> Iterator[InputError]:
    """In a list that describes both sides, a column of abilities could be either's."""
    column = one.columns.get("keywords")
    if not column or column.is_chosen or "traits" in one.values or not one.has_both_sides:
        return
    ignored, header = axes.KEYWORDS.ignored_in(one.values["keywords"]), column.headers[0]
    if word := next((word for word in ignored if axes.TRAITS.counts(word)), None):
        remedies = [
            Remedy.use("If the target's", "traits", header),
            Remedy.use("If the weapon's", "keywords", header),
        ]
        cause = f"the column {header} has {quoted(word)}. Are those the weapon's abilities, or the target's?"
        yield InputError(cause, keywords=["keywords"], remedies=remedies)


def _why_off(parsed: ParsedEffect, present: set[str], editions: set[str]) -> str | None:
    """Why an effect applies in no row. None if it may apply in some."""
    if parsed.needs and present.isdisjoint(parsed.needs):
        wanted = listed(parsed.needs, "or")
        return f"without {wanted}" if parsed.needs[0] in CONDITIONS else f"with no target of the type {wanted}"
    rules = [EDITIONS[name] for name in editions]
    if parsed.spelling in NOT_IN_EVERY_EDITION and not any(one.has(parsed.spelling) for one in rules):
        return f"in {listed(sorted(editions))}"
    return None


def _check_types(target: Effects, wanted: set[str]) -> None:
    """Ask about a target's word that nearly is a type which some effect names, like `jump infantry` or `vehical`."""
    missing = sorted(wanted - present_in(target.each))
    for word in (parsed.spelling for parsed in target.each if parsed.is_ignored and parsed.counts):
        within = (name for name in missing if f" {name} " in f" {word} ")
        if word not in wanted and (name := next(within, None) or closest(word, missing, TYPING_ERROR)):
            raise InputError(
                f"is a target with {quoted(word)} of the type {name}? If so, add {name} to its traits",
                keywords=["traits"],
                remedies=[Remedy("If not", "ignore", word)],
            )
