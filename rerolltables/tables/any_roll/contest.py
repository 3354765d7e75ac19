"""The `contest` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.notation import shorthands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation

_OFFENSE = replace(any_roll.ROLL, label="Offense", description="What the offense rolls.")
_DEFENSE = replace(
    any_roll.ROLL,
    label="Defense",
    description="What the defense rolls. {d8,d6}kh1 is the higher of two dice.",
    side="defender",
)
_OFFENSE_REROLLS = replace(any_roll.REROLLS, label="Offense rerolls", side="attacker")
_DEFENSE_REROLLS = replace(any_roll.REROLLS, label="Defense rerolls", side="defender")


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    """`calc` passes two options: `percentiles`, and `under` if the offense must roll low."""
    from rerolltables.engine.totals.roll_total import lead_of
    from rerolltables.engine.totals.statistics import hits_at

    figures, ties_win = np.empty((6, len(rows))), rows.holds("ties", "win")
    sign, inner = -1 if options.get("under") else 1, options.get("percentiles") == "inner"
    for (*sides, low_face), same in rows.groups("offense", "offense_rerolls", "defense", "defense_rerolls", "low_face"):
        make = lead_of(*sides, low_face=low_face, sign=sign)
        hits, tie = hits_at(make, -sign * rows["modifier"][same], ties_win[same], inner)
        figures[:, same] = *hits, tie, np.full(len(same), any_roll.top_of(sides[0], low_face))
    chance, margin, low, high, tie, top = figures
    return common.hit_results((chance, margin, low, high), top) | {"ptie": tie}


_PRESENTATION = Presentation(
    fields={"offense": "d20, d20+d4, 2d10", "offense_rerolls": "0, 1", "defense": "d20, d20+2, 3d6"},
    opens_at={"offense": "d20", "defense": "d20"},
    sentences=("{ours} {beats} {theirs} with a chance of {psuccess}.",),
    phrases={
        "ours": Phrase(("offense", "modifier", "offense_rerolls"), words.rolled),
        "theirs": Phrase(("defense", "defense_rerolls"), lambda roll, rerolls: words.rolled(roll, 0, rerolls)),
        "beats": words.BEATS,
        "reroll": Phrase(("offense_rerolls",), words.advantage_name),
    },
    labels={name: Phrase((name,), words.advantage_label) for name in ("offense_rerolls", "defense_rerolls")},
    meanings={"offense_rerolls": words.advantage_meaning, "defense_rerolls": words.advantage_meaning},
    minor_results=words.SHARES,
    alternatives=(Alternative("offense_rerolls", "{reroll}"), Alternative("offense", "{ours}")),
)


def contest(
    *,
    offense: Annotated[Values, _OFFENSE, EXAMPLE] = "d20,d20+d4,2d10,3d6",
    offense_rerolls: Annotated[Values, _OFFENSE_REROLLS] = "0,1",
    defense: Annotated[Values, _DEFENSE, EXAMPLE] = "d20,d20+d4,2d10,3d6",
    defense_rerolls: Annotated[Values, _DEFENSE_REROLLS] = 0,
    modifier: Annotated[Values, common.MODIFIER] = 0,
    low_face: Annotated[Values, common.LOW_FACE] = 1,
    ties: Annotated[Values, common.TIES] = "lose",
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> contest(offense="4dF", offense_rerolls=1, defense="4dF").psuccess.round(4).tolist()
    [0.5769]
    """


KIND = Kind(
    function=contest,
    details="The margin is the offense's total, plus the modifier, minus the defense's total.",
    reroll=words.reroll_of("all of one side's dice", "offense_rerolls", "defense_rerolls"),
    question="How often does my roll beat theirs?",
    example='--offense 4dF --defense 4dF --modifier "0,2"',
    kernel=_kernel,
    results=any_roll.HIT_RESULTS,
    shorthands=shorthands.ROLL_AGAINST_A_ROLL,
    cost=any_roll.cost_of("offense", "defense"),
    layout=Layout(("offense", "offense_rerolls"), ("defense", "defense_rerolls")),
    chart=Chart("bar", "offense", "offense_rerolls", ("defense",)),
    presentation=_PRESENTATION,
    block_rows=2**18,
)
