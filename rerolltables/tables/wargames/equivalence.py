"""The `equivalence` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Phrase, Presentation

_REROLLS = replace(
    common.REROLLS, description="Extra rolls, keeping the best; if negative, keeping the worst.", fractional=False
)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.single_dice.closest_modifier import closest_modifier

    answers = np.array(list(map(closest_modifier, rows["die"].tolist(), rows["rerolls"].tolist())))
    return {column.name: values for column, values in zip(KIND.results, answers.T, strict=True)}


_PRESENTATION = Presentation(
    fields={"die": "d4, d6, d8, d10, d12, d20", "rerolls": "-2..2"},
    opens_at={"die": 20, "rerolls": 1},
    sentences=("On a {die}, {reroll} is closest to a modifier of {closest}, and moves the mean roll by {mean_shift}.",),
    phrases={
        "reroll": Phrase(("rerolls",), words.advantage_name),
        "closest": Phrase(("best_modifier",), lambda modifier: f"{modifier:+}"),
    },
    labels={"rerolls": Phrase(("rerolls",), words.advantage_label)},
    meanings={"rerolls": words.advantage_meaning},
)


def equivalence(
    *,
    die: Annotated[Values, common.DIE, EXAMPLE] = "4,6,8,10,12,20",
    rerolls: Annotated[Values, _REROLLS, EXAMPLE] = "-3..3",
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> equivalence(die=[6, 10], rerolls=1).best_modifier.tolist()
    [1, 2]
    """


_RESULTS = (
    Column("best_modifier", "Closest modifier", "The modifier with the least mean gap; on a tie, nearest 0.", "whole"),
    Column("mean_gap", "Mean gap", "The mean difference in chance between the rerolls and that modifier.", "percent"),
    Column("max_gap", "Largest gap", "The largest such difference, at any one target.", "percent"),
    Column("mean_shift", "Shift of the mean roll", "How far the rerolls move the mean roll, in points.", "decimal"),
)

KIND = Kind(
    function=equivalence,
    details=(
        "The chance with rerolls is compared with the chance with a modifier, over every target from 1 to the top face."
    ),
    reroll=words.reroll_of("the die"),
    question="What bonus is advantage worth?",
    example='--die "d6,d10,d20" --rerolls 1',
    kernel=_kernel,
    results=tuple(map(common.unranked, _RESULTS)),
    layout=Layout(("die",), ("rerolls",), "best_modifier"),
    chart=Chart("bar", "die", "rerolls", y="best_modifier"),
    presentation=_PRESENTATION,
    block_rows=64,
)
