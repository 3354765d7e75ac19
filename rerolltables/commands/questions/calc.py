"""The text that `calc` prints for a matchup."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import Any

from rerolltables.commands.questions.matchups import Matchup, Side, solve, with_coggs_dice
from rerolltables.errors import listed
from rerolltables.tables.common import PSUCCESS


def headline(matchup: Matchup, result: Mapping[str, float]) -> str:
    """The line that players post: psuccess (lowhit mhit hihit)."""
    line = f"{matchup}: {result['psuccess']:.0%}"
    if not result["psuccess"]:
        return f"{line} (impossible)"
    margins = " ".join(f"{result[name]:.0%}" for name in ("lowhit", "mhit", "hihit"))
    return line if isnan(result["mhit"]) else f"{line} ({margins})"


def reading(matchup: Matchup, result: Mapping[str, float]) -> str:
    """The figures of the headline, in plain words."""
    if not result["psuccess"]:
        return "A hit is impossible: even the best roll falls short."
    mean, low, high = (result[f"{name}_points"] for name in ("mhit", "lowhit", "hihit"))
    if isnan(mean):
        return chance_in_words(result["psuccess"])
    top = f"d{matchup.values['offense_die']}" if "offense_die" in matchup.values else "highest natural roll"
    share = "" if isnan(result["mhit"]) else f", which is {result['mhit']:.0%} of the {top}"
    return (
        f"{chance_in_words(result['psuccess'])} A hit wins by {mean:.1f} points on average{share}. "
        f"A weak hit (5th percentile) wins by {low:.0f}, a strong one (95th) by {high:.0f}."
    )


def coggs_figures(matchups: Sequence[Matchup], rules: Mapping[str, Any]) -> str:
    """A d100 against a number is physical, but COGG has that roll too. This sentence gives its chance there."""
    others = with_coggs_dice(matchups, rules)
    pairs = zip(others, solve(others), strict=True)
    figures = [f"{other} is {PSUCCESS.show(result['psuccess'])}" for other, result in pairs]
    return f"With COGG's dice, which start at 0 and lose ties, {listed(figures)}." if figures else ""


def rolls_in_words(sides: Iterable[Side]) -> str:
    """A sentence for each distinct roll, which says in plain words how it was read."""
    return " ".join(f"{side.spelling} is {side.words}." for side in dict.fromkeys(sides) if side.words)


def chance_in_words(chance: float) -> str:
    if chance == 1:
        return "A hit is certain."
    if chance <= 0.005:
        return f"A hit is unlikely but possible: {_one_in(chance)}."
    if chance >= 0.995:
        return f"A hit is likely but not certain: misses are {_one_in(1 - chance)}."
    return f"The offense hits {chance:.2%} of the time."


def _one_in(chance: float) -> str:
    return f"about 1 in {float(f'{1 / chance:.3g}'):,.0f}" if chance > 1e-12 else "rarer than 1 in a trillion"
