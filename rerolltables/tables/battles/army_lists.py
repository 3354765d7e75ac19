"""How players list their armies: often with a bare number for what a die needs, and for attack and defense apart."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.tables.battles.battle_axes import ARMY_HEADERS, AXES, FOR_RISK
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.list_rules import Alias, ListRules, ReadList, Texts
from rerolltables.tables.two_sides import FOE

# For each side's axis, the headers under which it is likeliest.
_HEADERS = {"hit": r"(attack|att|atk)(value)?", f"{FOE}hit": r"(defense|defence|def)(value)?"}
_ALIAS = r"(.+) or (less|more)"
_BARE_NUMBER = r"\s*([1-9]\d{0,2})(\.0+)?\s*"
_KINDS_OF_UNIT = ("unit", "ship", "type", "unittype")


class ArmyLists(ListRules):
    own_words = ("cost", "ipc", "ipcs", "move", "movement", "capacity")

    def is_alias(self, axis: str, name: str) -> bool:
        """Like `Attack or less`, which says how the bare numbers of a column are meant."""
        return axis in _HEADERS and bool(re.fullmatch(_ALIAS, name))

    def alias(
        self, axis: str, name: str, headers: Sequence[str], texts: Texts, ignored: Collection[str]
    ) -> Alias | None:
        wanted, _, way = name.rpartition(" or ")
        for header in (header for header in headers if normalize_name(header) == normalize_name(wanted)):
            return Alias(f"{header} or {way}", (header,), partial(_with_direction, header, way))
        return None

    def offers(self, axis: str, one: ReadList, lists: Sequence[ReadList]) -> Sequence[Remedy]:
        """Risk needs no such column, but is not meant by a list that seems to have one."""
        if axis not in _HEADERS:
            return ()
        for header in (header for header in one.unused if re.fullmatch(_HEADERS[axis], normalize_name(header))):
            return _ways_to_read(axis, header, one, lists)
        return () if any(_holds_needs(one.texts(header)) for header in one.unused) else (FOR_RISK,)

    def questions(
        self, one: ReadList, lists: Sequence[ReadList], given: Mapping[str, Sequence[Any]]
    ) -> Iterator[InputError]:
        yield from _about_kinds_of_unit(one)
        for axis in (axis for axis in _HEADERS if axis in one.columns and not one.columns[axis].alias):
            header = one.columns[axis].headers[0]
            if numbers := _bare_numbers(one.texts(header)):
                cause = (
                    f"the column {header} has {quoted(numbers[0])}. Does a die hit on that or less, or that or more?"
                )
                yield InputError(cause, keywords=[axis], remedies=_ways_to_read(axis, header, one, lists))


def _about_kinds_of_unit(one: ReadList) -> Iterator[InputError]:
    """Rows like Infantry and Tank, with no column for their army, are more likely one army than several."""
    if one.groups() or set(map(normalize_name, one.unused)) & set(map(normalize_name, (*ARMY_HEADERS, "Name"))):
        return
    for header in one.undecided:
        if normalize_name(header) in _KINDS_OF_UNIT and len(kinds := one.texts(header)) > 1:
            yield InputError(
                f"are {quoted(kinds[0])} and {quoted(kinds[1])} one army? If so, add a column headed Army, with its "
                "name on each row",
                remedies=[Remedy.own("If each row fights alone", header)],
            )
            return


def _bare_numbers(texts: Sequence[str]) -> list[int]:
    return [int(match[1]) for text in texts if (match := re.fullmatch(_BARE_NUMBER, text))]


def _holds_needs(texts: Sequence[str]) -> bool:
    with suppress(InputError):
        needs = list(map(AXES["hit"].parsed, texts))
        return any(need.test for need in needs)
    return False


def _with_direction(header: str, way: str, cells: Sequence[str]) -> tuple[str, str]:
    match = re.fullmatch(_BARE_NUMBER, cells[0])
    return f"{match[1]} or {way}" if match else cells[0], header


def _ways_to_read(axis: str, header: str, one: ReadList, lists: Sequence[ReadList]) -> list[Remedy]:
    """Numbers up to 4 are more likely those of a game that rolls low."""
    name = (
        next(f"{place}:{header}" for place, other in enumerate(lists, 1) if other is one) if len(lists) > 1 else header
    )
    if not (numbers := _bare_numbers(one.texts(header))):
        return [Remedy.use(f"If a die needs what {header} says", axis, header, name)]
    ways = ["less", "more"] if max(numbers) <= 4 else ["more", "less"]
    return [
        Remedy.use(f"If a die hits on the number in {header} or {way}", axis, header, f"{name} or {way}")
        for way in ways
    ]
