"""The `fudge-totals` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.engine import choices
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, RowsPerCombination, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Presentation
from rerolltables.tables.pools.shared import FUDGE_DICE, SKILL, STRATEGY

_STRATEGY = replace(
    STRATEGY,
    description="conservative rerolls minuses; risky rerolls minuses, then blanks. The others need a target.",
    choices=choices.STRATEGIES_WITHOUT_TARGET,
)


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    return np.asarray(2 * rows["dice"] + 1)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.pools.pool_odds import totals

    results = {column.name: np.empty(len(rows["dice"])) for column in KIND.results}
    for (dice, skill, strategy), same in rows.groups("dice", "skill", "strategy"):
        for column, values in zip(
            results.values(), np.broadcast_arrays(*totals(dice, 3, skill, strategy)), strict=True
        ):
            column[same] = values[rows["position"][same]]
    return results | {"total": rows["position"] - rows["dice"]}


_PRESENTATION = Presentation(
    fields={"dice": "4", "skill": "0..4", "strategy": "conservative, risky"},
    opens_at={"skill": 2, "total": 2},
    sentences=("{dice}dF with {played} averages {mean}, and totals exactly {total} with a chance of {probability}.",),
    no_such_row="{dice}dF never totals {total}.",
    phrases=words.POOL_PHRASES,
    labels=words.POOL_LABELS,
    meanings={"strategy": words.strategy_meaning},
    alternatives=(Alternative("skill", "{allowed}"), Alternative("strategy", "{strategy}")),
)


def fudge_totals(
    *,
    dice: Annotated[Values, FUDGE_DICE] = 4,
    skill: Annotated[Values, SKILL, EXAMPLE] = "0..4",
    strategy: Annotated[Values, _STRATEGY, EXAMPLE] = "conservative,risky",
    rerolls: Values | None = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> fudge_totals(dice=1, skill=1, strategy="conservative").probability.round(3).tolist()
    [0.111, 0.444, 0.444]
    """


KIND = Kind(
    function=fudge_totals,
    reroll=words.reroll_by_strategy,
    question="What totals do Fudge dice give after rerolls?",
    example="--skill 2",
    kernel=_kernel,
    results=(
        common.unranked(
            common.chance("probability", "Chance of the total", "The chance of ending on exactly this total.")
        ),
        common.chance("at_least", "Chance of at least the total", "The chance of this total or a higher one."),
        Column("mean", "Mean total", "The mean total for these dice, skill and strategy.", "decimal"),
        common.unranked(Column("sd", "Spread of the total", "The standard deviation of the total.", "decimal")),
    ),
    rows_per_combination=RowsPerCombination(
        {"total": Numbers("Total", "The sum of the dice.", -FUDGE_DICE.most, FUDGE_DICE.most, signed=True, neutral=0)},
        ("dice",),
        _count,
    ),
    layout=Layout(("strategy", "skill"), ("total",), "probability"),
    chart=Chart("line", "total", "skill", ("strategy",), "probability"),
    presentation=_PRESENTATION,
)
