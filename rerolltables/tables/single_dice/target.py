"""The `target` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.notation import shorthands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Presentation
from rerolltables.tables.single_dice.opposed import opposed_results
from rerolltables.tables.single_dice.shared import LARGE_DICE, dice_defaults

_TARGET = replace(
    common.TARGET, description="The number to beat, or to reach if ties win. all means every number the die can reach."
)


def _targets(rows: Rows) -> Array:
    return common.targets_between(rows["low_face"] + rows["modifier"], rows["offense_die"] + rows["modifier"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    one = np.ones((1,) * rows["target"].ndim, int)
    return opposed_results(rows, options, one, one - 1, rows["low_face"] + rows["modifier"] - rows["target"])


_PRESENTATION = Presentation(
    fields={"offense_die": "100..1000:100", "offense_rerolls": "0..2", "target": "50..500:50"},
    opens_at={"offense_die": 400, "offense_rerolls": 1, "target": 300},
    sentences=("{offense} {beats} {target} with a chance of {psuccess}.",),
    phrases={"offense": words.OFFENSE, "beats": words.BEATS},
    meanings=words.SIDE_MEANINGS,
    alternatives=(Alternative("offense_rerolls", "{offense}", matched_by="offense_die"),),
)


def target(
    *,
    offense_die: Annotated[Values, common.OFFENSE_DIE, EXAMPLE] = LARGE_DICE,
    offense_rerolls: Annotated[Values, common.OFFENSE_REROLLS, EXAMPLE] = "-5..5",
    target: Annotated[Values, _TARGET, EXAMPLE] = "0..1000:25",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    low_face: Annotated[Values | None, common.LOW_FACE] = None,
    ties: Annotated[Values | None, common.TIES] = None,
    percentiles: Annotated[str | None, common.PERCENTILES] = None,
    tabletop: Annotated[bool | None, common.TABLETOP] = None,
    points: Annotated[bool, common.POINTS] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> target(offense_die=20, offense_rerolls="0,1", target=15).psuccess.tolist()
    [0.3, 0.51]
    """


KIND = Kind(
    function=target,
    details="The margin is the roll, plus the modifier, minus the target.",
    usage="If every die is a d24, a d30, a d100 or at most a d20, the dice are physical, and need only reach the "
    "target. Otherwise they are all COGG's, which start at 0 and must beat it.",
    reroll=words.reroll_of("the die", "offense_rerolls"),
    question="How often does my die, with rerolls, beat a number?",
    example='--offense-die d20 --offense-rerolls "-1..1" --target "10,15"',
    kernel=_kernel,
    takes_grids=True,
    results=(common.PSUCCESS, *common.SHARES, common.PTIE, *common.IN_POINTS),
    all_values={"target": AllValues(("offense_die", "low_face", "modifier"), _targets)},
    defaults=dice_defaults("offense_die", physical_ties="win"),
    shorthands=shorthands.DIE_AGAINST_A_NUMBER,
    layout=Layout(("offense_rerolls", "offense_die"), ("target",)),
    chart=Chart("line", "target", "offense_rerolls"),
    presentation=_PRESENTATION,
)
