"""The rules in force, in words, so that nobody is given COGG's dice without knowing it."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from rerolltables.errors import listed


class DiceRules(NamedTuple):
    """The same rules in two wordings. Both are empty for a table that has no such rules."""

    for_terminal: str = ""  # may name options
    for_readers: str = ""  # of a sheet, a chart or a page, who have never seen the command line


def describe_rules(
    values: Mapping[str, Collection[Any]], percentiles: str | None, has_tabletop: bool = True
) -> DiceRules:
    """Describe the `values` that `low_face` and `ties` take. `has_tabletop` says whether the table has that option."""
    low_faces, ties = sorted(values.get("low_face", ())), sorted(values.get("ties", ()))
    dice = []
    if low_faces:
        dice.append(f"faces start at {listed(low_faces, 'or')}")
    if ties:
        dice.append(f"ties {listed(ties, 'or')}")
    everything = [*dice, f"{percentiles} percentiles"] if percentiles else dice
    if not everything:
        return DiceRules()

    is_cogg = low_faces == [0] and bool(ties) and has_tabletop
    hint = " (COGG's dice; --tabletop gives physical ones)" if is_cogg else ""
    sentences = [f"Rules: {', '.join(dice)}."] if dice else []
    if is_cogg:
        sentences.append("These are the dice of the online game COGG; physical dice start at 1.")
    if percentiles == "inner":
        sentences.append("A strong hit is rounded down, as COGG's players do.")
    return DiceRules(f"Rules: {', '.join(everything)}{hint}.", " ".join(sentences))
