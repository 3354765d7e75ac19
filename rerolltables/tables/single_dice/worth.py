"""The `worth` table."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rerolltables.notation import shorthands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values, Words
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Phrase, Presentation
from rerolltables.tables.single_dice.shared import dice_defaults

_DICE = "100..1000:100"
_SIDE = Words("Side", "Who gets the extra reroll, or the larger die.", ("offense", "defense"))
_MEASURE = Words(
    "Measure",
    "What to judge by: the offense's chance of a hit (psuccess), or its expected margin per attempt, in points.",
    ("psuccess", "margin"),
)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.single_dice.equivalent_die import Duels, solve

    defending = rows.holds("side", "defense")
    extra_face = 1 - rows["low_face"]  # a die that starts at 0 has one face more than its size
    offense, defense = ((rows[f"{side}_die"] + extra_face, rows[f"{side}_rerolls"]) for side in ("offense", "defense"))
    own_faces, own_rerolls = (np.where(defending, *pair) for pair in zip(defense, offense, strict=True))
    other_faces, other_rerolls = (np.where(defending, *pair) for pair in zip(offense, defense, strict=True))
    by_margin = rows.holds("measure", "margin")
    ties_win = rows.holds("ties", "win")
    duels = Duels(own_faces, own_rerolls, other_faces, other_rerolls, defending, by_margin, ties_win)
    before, after, faces = solve(duels, common.LARGEST_DIE + extra_face)
    return {"before": before, "after": after, "equivalent_die": faces - extra_face, "worth": faces - own_faces}


def _change(measure: str, before: float, after: float) -> str:
    if measure == "psuccess":
        show = common.PSUCCESS.show
        return f"The reroll takes the chance of a hit from {show(before, 1)} to {show(after, 1)}."
    return f"The reroll takes the margin from {before:.1f} to {after:.1f} points."


_PRESENTATION = Presentation(
    fields={
        "offense_die": "100..1000:100",
        "offense_rerolls": "0..3",
        "defense_die": "100..1000:100",
        "defense_rerolls": "2",
        "side": "offense",
        "measure": "psuccess",
    },
    opens_at={"offense_die": 400, "offense_rerolls": 2, "defense_die": 400, "defense_rerolls": 2},
    sentences=(
        "With {offense} against {defense}, one more reroll for the {side} is worth {worth} points of "
        "die: a d{equivalent_die} does as well, judged by {measure}. {change}",
        "With {offense} against {defense}, one more reroll for the {side} is worth {worth} points of "
        "die: a d{equivalent_die} does as well, judged by {measure}.",
        "With {offense} against {defense}, no larger die does as well for the {side} as one more reroll. {change}",
        "With {offense} against {defense}, no larger die does as well for the {side} as one more reroll.",
    ),
    phrases={
        "offense": Phrase(("offense_die", "offense_rerolls"), words.single_die),
        "defense": words.DEFENSE,
        "change": Phrase(("measure", "before", "after"), _change),
    },
    minor_results=("before", "after"),
    labels={
        "measure": Phrase(
            ("measure",), lambda measure: "the chance of a hit" if measure == "psuccess" else "the margin"
        )
    },
    meanings=words.SIDE_MEANINGS,
)


def worth(
    *,
    offense_die: Annotated[Values, common.OFFENSE_DIE, EXAMPLE] = _DICE,
    offense_rerolls: Annotated[Values, common.OFFENSE_REROLLS, EXAMPLE] = "-3..3",
    defense_die: Annotated[Values, common.DEFENSE_DIE, EXAMPLE] = _DICE,
    defense_rerolls: Annotated[Values, common.DEFENSE_REROLLS, EXAMPLE] = "-3..3",
    side: Annotated[Values, _SIDE] = "offense,defense",
    measure: Annotated[Values, _MEASURE] = "psuccess,margin",
    low_face: Annotated[Values | None, common.LOW_FACE] = None,
    ties: Annotated[Values, common.TIES] = "lose",
    tabletop: Annotated[bool | None, common.TABLETOP] = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> matchup = dict(offense_die=100, offense_rerolls=0, defense_die=100, defense_rerolls=3)
    >>> worth(**matchup, measure="psuccess").worth.tolist()
    [20, 5]
    """


_RESULTS = (
    Column(
        "before",
        "Chance or margin now",
        "The measure as things stand: a chance from 0 to 1, or points.",
        "decimal",
        avoids_0_and_1=True,
    ),
    Column(
        "after",
        "Chance or margin with the reroll",
        "The measure with one more reroll for that side.",
        "decimal",
        avoids_0_and_1=True,
    ),
    Column(
        "equivalent_die",
        "Equivalent die",
        "The smallest die that does as well without the extra reroll; never smaller than the present die. "
        f"Empty if a d{common.LARGEST_DIE} is not enough.",
        "whole",
    ),
    Column(
        "worth",
        "Worth of a reroll in die points",
        "equivalent_die minus that side's present die.",
        "whole",
    ),
)

KIND = Kind(
    function=worth,
    details="In an opposed roll, how much larger must a side's die be to do as well as one more reroll would?",
    reroll=words.reroll_of("the die", "offense_rerolls", "defense_rerolls"),
    question="Should I buy a reroll or a larger die?",
    example="--offense-die 100 --offense-rerolls 0 --defense-die 100 --defense-rerolls 3",
    kernel=_kernel,
    results=tuple(map(common.unranked, _RESULTS)),
    defaults=dice_defaults("offense_die", "defense_die", example=_DICE),
    shorthands=shorthands.DIE_AGAINST_A_DIE,
    layout=Layout(("side", "measure", "offense_rerolls", "offense_die"), ("defense_rerolls", "defense_die"), "worth"),
    chart=Chart("line", "offense_rerolls", "defense_rerolls", ("side", "measure"), "worth"),
    presentation=_PRESENTATION,
    block_rows=2**16,
)
