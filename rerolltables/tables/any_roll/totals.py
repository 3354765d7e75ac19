"""The `totals` table."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, RowsPerCombination, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation

_EXPLOSION_CUTOFF = 1e-6  # an exploding roll's totals are listed until only this chance is left
_TOTAL = Numbers("Total", "The total of the roll.", -(10**12), 10**12)


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    counts = np.empty(len(rows), int)
    for listed, same in any_roll.listed_totals(rows, _EXPLOSION_CUTOFF, "Use fewer rolls"):
        counts[same] = len(listed)
    return counts


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.totals.roll_total import total_of
    from rerolltables.engine.totals.statistics import at_least, chance_between, reached

    figures = np.empty((6, len(rows)))
    for (roll, rerolls), same in rows.groups("roll", "rerolls"):
        total = total_of(roll).rerolled(rerolls)
        places = np.flatnonzero(reached(total, _EXPLOSION_CUTOFF))[rows["position"][same]]
        values = total.totals[places]
        figures[:4, same] = (
            values,
            chance_between(total, values, values),
            at_least(total)[places],
            at_least(-total)[::-1][places],
        )
        figures[4:, same] = [[total.mean()], [total.deviation()]]
    return dict(zip(["total", *(column.name for column in KIND.results)], figures, strict=True))


_PRESENTATION = Presentation(
    fields={"roll": "3d6, 4d6kh3", "rerolls": "0"},
    opens_at={"roll": "4d6kh3", "total": 18},
    sentences=("{rolled} totals exactly {total} with a chance of {probability}.",),
    no_such_row="{roll} never totals {total}, or less often than once in a million rolls.",
    phrases={
        "rolled": Phrase(("roll", "rerolls"), lambda roll, rerolls: words.rolled(roll, 0, rerolls)),
        "reroll": Phrase(("rerolls",), words.advantage_name),
    },
    labels={"rerolls": Phrase(("rerolls",), words.advantage_label)},
    meanings={"rerolls": words.advantage_meaning},
    alternatives=(Alternative("rerolls", "{reroll}"), Alternative("roll", "{rolled}")),
)


def totals(
    *,
    roll: Annotated[Values, any_roll.ROLL, EXAMPLE] = "d20,2d6,3d6,4d6kh3,4dF,5d10>=8",
    rerolls: Annotated[Values, any_roll.REROLLS] = 0,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> totals(roll="2d2").probability.tolist()
    [0.25, 0.5, 0.25]
    """


KIND = Kind(
    function=totals,
    details=(
        "An exploding roll is listed until the chance of any higher total is under one in a million. The chance of "
        "at least a total includes those higher totals."
    ),
    reroll=words.reroll_of("all the dice"),
    question="How likely is an 18 on 4d6, dropping the lowest?",
    example='--roll "3d6,4d6kh3"',
    kernel=_kernel,
    results=(
        common.unranked(common.chance("probability", "Chance of the total", "The chance of exactly this total.")),
        common.chance("at_least", "Chance of at least the total", "The chance of this total or a higher one."),
        common.unranked(
            common.chance("at_most", "Chance of at most the total", "The chance of this total or a lower one.")
        ),
        Column("mean", "Mean total", "The mean total of this roll, with its rerolls.", "decimal"),
        common.unranked(Column("sd", "Spread of the total", "The standard deviation of the total.", "decimal")),
    ),
    rows_per_combination=RowsPerCombination({"total": _TOTAL}, ("roll", "rerolls"), _count),
    cost=any_roll.cost_of("roll"),
    layout=Layout(("total",), ("roll", "rerolls"), "probability"),
    chart=Chart("line", "total", "roll", ("rerolls",), "probability"),
    presentation=_PRESENTATION,
)
