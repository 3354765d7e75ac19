"""The `bucket` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation
from rerolltables.tables.wargames.modifier import NATURALS, REROLLS, RULE, dice_of, every_face

_DICE = Numbers("Dice", "How many dice are rolled.", 1, 1000, cell_mistakes=(common.NOT_A_COUNT,))
_NEEDED = Numbers(
    "Hits needed",
    "How many hits make a success. all means from 1 to the number of dice.",
    0,
    _DICE.most,
    ignored_marks="+",
)
_TARGET = replace(common.TARGET, description="The number that each die must reach to hit. all means every face.")
_MODIFIER = replace(common.MODIFIER, description="Added to each die.")
_BUDGET = Numbers(
    "Reroll budget", "How many of the dice may be rerolled. Empty, or all: every die.", 0, _DICE.most, empty="all"
)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.wargames.hit_counts import solve

    budget = np.fmin(rows["budget"], rows["dice"]).astype(int)
    results = solve(dice_of(rows), rows["dice"], rows["needed"], budget)
    return {column.name: values for column, values in zip(KIND.results, results, strict=True)}


def _under_rule(rerolls: int, rule: str, budget: int | None) -> str:
    limit = "" if budget is None else f" on at most {words.counted(budget, 'die', 'dice')}"
    return f", {words.rerolling(rerolls, rule)}{limit}," if rerolls else ""


_PRESENTATION = Presentation(
    fields={
        "dice": "10",
        "target": "2..6",
        "needed": "all",
        "rerolls": "0, 1",
        "rule": "failed",
        "modifier": "0",
        "naturals": "off",
    },
    opens_at={"dice": 10, "target": 4, "needed": 7, "rerolls": 0, "rule": "failed"},
    sentences=(
        "{handful}{at_modifier}{under_rule} will average {mean_hits} hits, "
        "and score {needed} or more with a chance of {psuccess}. {natural_rule}",
    ),
    phrases={
        **words.RULE_PHRASES,
        "handful": Phrase(("dice", "die", "target"), lambda dice, die, target: f"{dice}d{die} needing {target}+"),
        "under_rule": Phrase(("rerolls", "rule", "budget"), _under_rule),
    },
    labels=words.RULE_LABELS,
    meanings={"rule": words.rule_meaning},
    alternatives=(
        Alternative("rerolls", "{rerolling}"),
        Alternative("modifier", "{modifier}"),
        Alternative("budget", "a budget of {budget}"),
    ),
    down=("target", "rerolls"),
    across=("needed",),
)


def bucket(
    *,
    dice: Annotated[Values, _DICE, EXAMPLE] = "1..20",
    die: Annotated[Values, common.DIE, EXAMPLE] = 6,
    target: Annotated[Values, _TARGET, EXAMPLE] = "2..6",
    needed: Annotated[Values, _NEEDED, EXAMPLE] = "1..20",
    rerolls: Annotated[Values, REROLLS, EXAMPLE] = "0,1",
    modifier: Annotated[Values, _MODIFIER, EXAMPLE] = "0,1",
    rule: Annotated[Values, RULE, EXAMPLE] = "failed,ones",
    naturals: Annotated[Values, NATURALS] = "off",
    budget: Annotated[Values | None, _BUDGET] = "all",
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> bucket(dice=10, target=4, needed=7, rerolls=1, modifier=0).psuccess.round(4).tolist()
    [0.7759, 0.3414]
    """


KIND = Kind(
    function=bucket,
    details="A die hits when its face plus the modifier reaches the target.",
    usage=(
        "Each die follows the rules of the `modifier` table. A `budget` of 2 lets only two dice be rerolled. With "
        "a budget, `rule=best` rerolls failures, as `rule=failed` does; with negative rerolls, both reroll "
        "successes."
    ),
    reroll=words.reroll_by_rule,
    question="How many hits will ten dice at 4+ give?",
    example="--dice 10 --target 4+ --needed 7",
    kernel=_kernel,
    results=(
        replace(common.PSUCCESS, description="The chance of at least the hits needed, from 0 to 1."),
        Column("mean_hits", "Mean hits", "The mean number of hits.", "decimal"),
        Column("low_hits", "Hits on a bad roll", "The 5th percentile of the number of hits.", "whole"),
        Column("high_hits", "Hits on a good roll", "The 95th percentile of the number of hits.", "whole"),
    ),
    all_values={
        "target": AllValues(("die", "modifier"), every_face),
        "needed": AllValues(("dice",), lambda rows: common.targets_between(1, rows["dice"])),
    },
    layout=Layout(("target", "rule", "rerolls", "modifier", "dice"), ("needed",)),
    chart=Chart("line", "needed", "target", ("rerolls", "modifier")),
    presentation=_PRESENTATION,
    block_rows=2**16,
)
