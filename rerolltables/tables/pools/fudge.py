"""The `fudge` table."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Breakdown, Phrase, Presentation
from rerolltables.tables.pools.shared import FUDGE_DICE, SKILL, STRATEGY, pool_results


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
    labels=words.POOL_LABELS,
    meanings={"strategy": words.strategy_meaning},
    minor_results=words.SHARES,
    alternatives=(Alternative("skill", "{allowed}"),),
    breakdown=Breakdown("strategy", "Best to reroll"),
)


def fudge(
    *,
    dice: Annotated[Values, FUDGE_DICE] = 4,
    skill: Annotated[Values, SKILL, EXAMPLE] = "0..4",
    strategy: Annotated[Values, STRATEGY, EXAMPLE] = "all",
    target: Annotated[Values, common.TARGET, EXAMPLE] = "-4..4",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    points: Annotated[bool, common.POINTS] = False,
    rerolls: Values | None = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> fudge(skill=4, strategy="all_at_once", target=1).psuccess.round(4).tolist()
    [0.7528]
    """


KIND = Kind(
    function=fudge,
    details="Faces are -1, 0 and +1. A roll succeeds when total plus modifier reaches the target.",
    reroll=words.reroll_by_strategy,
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
