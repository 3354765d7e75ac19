"""The `fudge` table."""

from collections.abc import Mapping
from typing import Annotated, Any

from rerolltables.declare.axes import Values, Words
from rerolltables.declare.catalog import SUMMARIES
from rerolltables.declare.deferred import Array, np, pd
from rerolltables.declare.kernel_rows import Results, Rows
from rerolltables.declare.kind import AllValues, Chart, Kind, Layout, OwnRows, Use
from rerolltables.declare.number_axis import Numbers
from rerolltables.declare.presentation import Alternative, Breakdown, Phrase, Presentation
from rerolltables.engine import choices
from rerolltables.planning.table_function import table_function
from rerolltables.tables import common
from rerolltables.tables import player_words as words

DICE = Numbers("Dice", "How many Fudge dice are rolled.", 1, 30)
SKILL = Numbers(
    "Rerolls allowed",
    "How many rerolls are allowed. The lowest dice are rerolled first, and a new roll stands.",
    0,
    30,
    alias="rerolls",
    headers=("Rerolls",),
)
STRATEGY = Words(
    "Strategy",
    "Which dice are rerolled. conservative: those below the average face, all together. risky: those at or below it, "
    "all together. all_at_once: as many of the lowest as give the best chance, all together. one_at_a_time: while "
    "the roll fails, the lowest die that has not been rerolled. repeatable: while the roll fails, the lowest die, "
    "even if it was rerolled before. whole_roll: while the roll fails, all the dice.",
    choices.STRATEGIES,
)


def pool_results(rows: Rows, lowest: int, highest: Array) -> Results:
    """The results of summing dice with the faces lowest..highest."""
    from rerolltables.engine.pools.pool_odds import solve

    goal = rows["target"] - rows["modifier"] - rows["dice"] * lowest
    strategy = rows.each("strategy", choices.STRATEGIES.index)
    hits = solve(rows["dice"], highest + 1 - lowest, rows["skill"], strategy, goal)
    return common.hit_results(hits, rows["dice"] * highest)


def _targets(rows: Rows) -> Array:
    return common.targets_between(rows["modifier"] - rows["dice"], rows["modifier"] + rows["dice"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    return pool_results(rows, -1, np.ones_like(rows["dice"]))


_PRESENTATION = Presentation(
    fields={"dice": "4", "skill": "0..4", "strategy": "all_at_once, one_at_a_time", "target": "all"},
    opens_at={"skill": 2, "strategy": "all_at_once", "target": 2},
    sentences=("{rolled} with {played} reaches {target} with a chance of {psuccess}.",),
    phrases={
        **words.POOL_PHRASES,
        "rolled": Phrase(("dice", "modifier"), lambda dice, modifier: words.summed_dice(dice, "F", modifier)),
    },
    meanings={"strategy": words.strategy_meaning},
    minor_results=words.SHARES,
    alternatives=(Alternative("skill", "{allowed}"),),
    breakdown=Breakdown("strategy", "Best strategy"),
)

KIND = Kind(
    summary=SUMMARIES["fudge"],
    details="Faces are -1, 0 and +1. A roll succeeds when total plus modifier reaches the target.",
    question="How often do I succeed, if I may reroll some Fudge dice?",
    example='--skill 4 --strategy "all_at_once,one_at_a_time" --target "1,2"',
    kernel=_kernel,
    results=(common.PSUCCESS, *common.SHARES, *common.IN_POINTS),
    all_values={"target": AllValues(("dice", "modifier"), _targets)},
    layout=Layout(("strategy", "skill"), ("target",)),
    chart=Chart("line", "target", "skill", ("strategy",)),
    presentation=_PRESENTATION,
    block_rows=2**14,
)


@table_function(KIND)
def fudge(
    *,
    dice: Annotated[Values, DICE] = 4,
    skill: Annotated[Values, SKILL] = "0..4",
    strategy: Annotated[Values, STRATEGY] = "all",
    target: Annotated[Values, common.TARGET] = "-4..4",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    points: Annotated[bool, common.POINTS] = False,
    rerolls: Values | None = None,
    rows_from: OwnRows = None,
    use: Use = None,
    keep_going: bool = False,
    encoding: str | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> "pd.DataFrame":
    """
    >>> fudge(skill=4, strategy="all_at_once", target=1).psuccess.round(4).tolist()
    [0.7528]
    """
