"""A roll with no "vs" after it: its mean, spread and usual range."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

from rerolltables.commands.questions.matchups import Side
from rerolltables.errors import InputError, blame_keyword, listed
from rerolltables.notation.roll_words import in_words
from rerolltables.tables import common
from rerolltables.tables.any_roll.shared import ROLL
from rerolltables.tables.declare.columns import Column

FIGURES = (
    Column("mean", "Mean total", "The mean total.", "decimal"),
    Column("sd", "Spread of the total", "The standard deviation of the total.", "decimal"),
    Column("low_total", "Total on a bad roll", "The 5th percentile of the total.", "whole"),
    Column("high_total", "Total on a good roll", "The 95th percentile of the total.", "whole"),
)


class Described(NamedTuple):
    side: Side
    figures: dict[str, float]
    least: float
    most: float

    def __str__(self) -> str:
        mean, spread, low, high = self.figures.values()
        ends = self.least, self.most
        least, most = (f"{end:.0f}".replace("-inf", "no lower limit").replace("inf", "no limit") for end in ends)
        usually = f"usually {low} to {high} (from {least} to {most})"
        return f"{self.side.spelling}: mean {mean:z.2f}, spread {spread:.2f}, {usually}"


def describe_rolls(texts: Sequence[str], rules: Mapping[str, Any]) -> list[Described]:
    """Summarize each roll, expanding any ranges. Faces start at 1, unless the rules say otherwise."""
    from rerolltables.engine.totals.roll_total import lead_of
    from rerolltables.engine.totals.statistics import usual_range

    with blame_keyword("low_face"):
        by_default = int(rules["tabletop"] is not False)
        low_face = by_default if rules["low_face"] is None else int(str(common.LOW_FACE.value(rules["low_face"])))
    with blame_keyword("modifier"):
        modifier = int(str(common.MODIFIER.value(rules["modifier"] or 0)))
    described = []
    for roll in (ROLL.parsed(value) for text in texts for value in ROLL.values(text)):
        roll = roll._replace(constant=roll.constant + modifier)
        make = lead_of(roll, 0, low_face=low_face)
        total = make(float)
        figures = [float(total.mean()), total.deviation(), *usual_range(make)]
        names = (column.name for column in FIGURES)
        described.append(
            Described(Side(str(roll), in_words(roll)), dict(zip(names, figures, strict=True)), total.least, total.most)
        )
    return described


def highest_mean(described: Sequence[Described]) -> str:
    if len(described) < 2:
        raise InputError('give two rolls or more, like "2d6" "d12"')
    best = max(one.figures["mean"] for one in described)
    leaders = [one.side.spelling for one in described if isclose(one.figures["mean"], best, rel_tol=1e-11)]
    return f"Highest mean: {listed(leaders)}."
