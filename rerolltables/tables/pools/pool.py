"""The `pool` table."""

from collections.abc import Mapping
from dataclasses import replace
from math import comb
from typing import Annotated, Any, Unpack

from rerolltables.errors import InputError
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import Array, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, JointLimit, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Breakdown, Phrase, Presentation
from rerolltables.tables.pools.shared import SKILL, STRATEGY, pool_results

MAX_THROWS = 400_000

_DICE = Numbers("Dice", "How many dice are summed.", 1, 20, cell_mistakes=(common.NOT_A_COUNT,))
_DIE = replace(common.DIE, most=100)


def _check_size(dice: int, die: int) -> None:
    fitting = max(count for count in range(1, dice + 1) if comb(count + die - 1, count) <= MAX_THROWS)
    if fitting < dice:
        raise InputError(f"{dice}d{die} is past the limit of {MAX_THROWS:,} different throws; {fitting}d{die} fits")


def _targets(rows: Rows) -> Array:
    return common.targets_between(rows["dice"] + rows["modifier"], rows["dice"] * rows["die"] + rows["modifier"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    return pool_results(rows, 1, rows["die"])


_PRESENTATION = Presentation(
    fields={"dice": "2", "die": "d6", "skill": "0, 1", "strategy": "one_at_a_time, whole_roll", "target": "all"},
    opens_at={"dice": 2, "die": 6, "skill": 1, "strategy": "one_at_a_time", "target": 9},
    sentences=("{rolled} with {played} reaches {target} with a chance of {psuccess}.",),
    phrases={**words.POOL_PHRASES, "rolled": Phrase(("dice", "die", "modifier"), words.summed_dice)},
    labels=words.POOL_LABELS,
    meanings={"strategy": words.strategy_meaning},
    minor_results=words.SHARES,
    alternatives=(Alternative("skill", "{allowed}"),),
    breakdown=Breakdown("strategy", "Best to reroll"),
)


def pool(
    *,
    dice: Annotated[Values, _DICE, EXAMPLE] = 2,
    die: Annotated[Values, _DIE, EXAMPLE] = 6,
    skill: Annotated[Values, SKILL, EXAMPLE] = "0..2",
    strategy: Annotated[Values, STRATEGY, EXAMPLE] = "all",
    target: Annotated[Values, common.TARGET, EXAMPLE] = "2..12",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    points: Annotated[bool, common.POINTS] = False,
    rerolls: Values | None = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> pool(dice=2, die=6, skill=1, strategy="whole_roll", target=9).psuccess.round(3).tolist()
    [0.478]
    """


KIND = Kind(
    function=pool,
    details="Faces start at 1, and a roll succeeds when total plus modifier reaches the target.",
    usage="The largest pools are 20d7, 12d10, 10d12, 6d20 and 3d100.",
    reroll=words.reroll_by_strategy,
    question="For a charge of 9, do I reroll one die or both?",
    example="--dice 2 --die d6 --skill 1 --target 9",
    kernel=_kernel,
    results=(common.PSUCCESS, *common.SHARES, *common.IN_POINTS),
    joint_limits=(JointLimit(("dice", "die"), _check_size),),
    all_values={"target": AllValues(("dice", "die", "modifier"), _targets)},
    layout=Layout(("strategy", "skill"), ("target",)),
    chart=Chart("line", "target", "skill", ("strategy",)),
    presentation=_PRESENTATION,
    block_rows=2**13,
)
