"""The `opposed` table."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rerolltables.notation import shorthands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import Array, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Presentation
from rerolltables.tables.single_dice.shared import LARGE_DICE, dice_defaults


def opposed_results(rows: Rows, options: Mapping[str, Any], faces: Array, rerolls: Array, bonus: Array) -> Results:
    """The results of the rows' offense against a defense with these faces and rerolls."""
    from rerolltables.engine.single_dice.opposed_roll import solve

    offense = rows["offense_die"] + 1 - rows["low_face"], rows["offense_rerolls"]
    ties_win = rows.holds("ties", "win")
    hits, tie = solve(*offense, faces, rerolls, bonus, ties_win, inner=options["percentiles"] == "inner")
    return common.hit_results(hits, rows["offense_die"]) | {"ptie": tie}


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    return opposed_results(
        rows, options, rows["defense_die"] + 1 - rows["low_face"], rows["defense_rerolls"], rows["modifier"]
    )


_PRESENTATION = Presentation(
    fields={
        "offense_die": "100..1000:100",
        "offense_rerolls": "0..3",
        "defense_die": "100..1000:100",
        "defense_rerolls": "1",
    },
    opens_at={"offense_die": 400, "offense_rerolls": 2, "defense_die": 500, "defense_rerolls": 1},
    sentences=("{offense} {beats} {defense} with a chance of {psuccess}.",),
    phrases={"offense": words.OFFENSE, "defense": words.DEFENSE, "beats": words.BEATS},
    meanings=words.SIDE_MEANINGS,
    alternatives=(Alternative("offense_rerolls", "{offense}", matched_by="offense_die"),),
)


def opposed(
    *,
    offense_die: Annotated[Values, common.OFFENSE_DIE, EXAMPLE] = LARGE_DICE,
    offense_rerolls: Annotated[Values, common.OFFENSE_REROLLS, EXAMPLE] = "-5..5",
    defense_die: Annotated[Values, common.DEFENSE_DIE, EXAMPLE] = LARGE_DICE,
    defense_rerolls: Annotated[Values, common.DEFENSE_REROLLS, EXAMPLE] = "-5..5",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    low_face: Annotated[Values | None, common.LOW_FACE] = None,
    ties: Annotated[Values, common.TIES] = "lose",
    percentiles: Annotated[str | None, common.PERCENTILES] = None,
    tabletop: Annotated[bool | None, common.TABLETOP] = None,
    points: Annotated[bool, common.POINTS] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> opposed(offense_die=20, offense_rerolls=0, defense_die=20, defense_rerolls=0).psuccess.tolist()
    [0.475]
    """


KIND = Kind(
    function=opposed,
    details="The margin is the offense's roll, plus the modifier, minus the defense's roll.",
    usage="If every die is a d24, a d30 or at most a d20, the dice are physical. Otherwise they are all the text MUD "
    "COGG's, which start at 0.",
    reroll=words.reroll_of("the die", "offense_rerolls", "defense_rerolls"),
    question="How often does a d400(2x) beat a d500(1x)?",
    example='--offense-die 100..500:50 --offense-rerolls "-2..2" -o odds.csv',
    kernel=_kernel,
    takes_grids=True,
    results=(common.PSUCCESS, *common.SHARES, common.PTIE, *common.IN_POINTS),
    defaults=dice_defaults("offense_die", "defense_die"),
    shorthands=shorthands.DIE_AGAINST_A_DIE,
    layout=Layout(("offense_rerolls", "offense_die"), ("defense_rerolls", "defense_die")),
    chart=Chart("heatmap", "defense_die", "offense_die", ("offense_rerolls",)),
    presentation=_PRESENTATION,
)
