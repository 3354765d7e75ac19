"""The `check` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.notation import shorthands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.declare.axes import Values, Words
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation

_TARGET = replace(
    common.TARGET, description="The number that the total must reach. all means every total that the rolls can reach."
)
_SUCCEED = Words(
    "Succeed",
    "at_least: the total must reach the target. at_most: it must be at or under it, and rerolls keep the lowest.",
    ("at_least", "at_most"),
)
_EXPLOSION_CUTOFF = 1e-3  # `all` lists an exploding roll's totals until only this chance is left
_SEARCH_CUTOFF = 1e-18  # and `--nearest` searches them until only this chance is left


def _targets(rows: Rows, cutoff: float = _EXPLOSION_CUTOFF) -> Array:
    """Every total that some row can reach, with its modifier."""
    most = int(_TARGET.most)
    is_reached = np.zeros(2 * most + 1, bool)  # for the targets from -most to most
    shifts = rows["modifier"] + most
    for totals, same in any_roll.listed_totals(rows, cutoff, "Use fewer rolls, or give the targets"):
        for shift in set(shifts[same].tolist()):
            if isinstance(totals, range):
                is_reached[max(totals.start + shift, 0) : max(totals.stop + shift, 0)] = True
            else:
                places = totals + shift
                is_reached[places[(places >= 0) & (places < len(is_reached))]] = True
    return np.flatnonzero(is_reached) - most


def _targets_to_search(rows: Rows) -> Array:
    """The cutoff is far enough out for any rerolls, whether they keep the highest or the lowest."""
    without_rerolls = replace(rows, arrays={**rows.arrays, "rerolls": np.zeros(len(rows), int)})
    return _targets(without_rerolls, _SEARCH_CUTOFF)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.totals.roll_total import lead_of
    from rerolltables.engine.totals.statistics import hits_at, worth_in_points

    figures = np.empty((8, len(rows)))
    for (roll, rerolls, succeed), same in rows.groups("roll", "rerolls", "succeed"):
        sign, modifier = 1 if succeed == "at_least" else -1, rows["modifier"][same]
        make, level = lead_of(roll, rerolls, sign=sign), sign * (rows["target"][same] - modifier)
        hits, tie = hits_at(make, level, np.ones(len(same), bool))
        worth = worth_in_points(lead_of(roll, 0, sign=sign)(float), make(float), level) if rerolls else 0 * level
        mean = sign * make(float).mean(sign * modifier)
        figures[:, same] = *hits, tie, mean, worth, np.full(len(same), any_roll.top_of(roll))
    chance, margin, low, high, tie, mean, worth, top = figures
    return common.hit_results((chance, margin, low, high), top) | {"ptie": tie, "mean": mean, "worth": worth}


_PRESENTATION = Presentation(
    fields={"roll": "d20, d20+d4", "rerolls": "0, 1", "target": "8..20"},
    opens_at={"roll": "d20", "rerolls": 0, "target": 15},
    sentences=("{rolled} {reaches} {target} with a chance of {psuccess}.",),
    phrases={
        "rolled": Phrase(("roll", "modifier", "rerolls"), words.rolled),
        "reaches": Phrase(("succeed",), lambda succeed: "reaches" if succeed == "at_least" else "is at or under"),
        "reroll": Phrase(("rerolls",), words.advantage_name),
    },
    labels={"rerolls": Phrase(("rerolls",), words.advantage_label)},
    meanings={"rerolls": words.advantage_meaning},
    minor_results=words.SHARES,
    alternatives=(
        Alternative("rerolls", "{reroll}"),
        Alternative("roll", "{rolled}"),
        Alternative("modifier", "{rolled}"),
    ),
)


def check(
    *,
    roll: Annotated[Values, any_roll.TESTED_ROLL, EXAMPLE] = "d20,d20+d4,d20ro1,2d10,3d6,4d6kh3",
    rerolls: Annotated[Values, any_roll.REROLLS] = "-1..1",
    target: Annotated[Values, _TARGET] = "all",
    modifier: Annotated[Values, common.MODIFIER] = 0,
    succeed: Annotated[Values, _SUCCEED] = "at_least",
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> check(roll="d20,d20+d4", rerolls="0,1", target=15).psuccess.round(3).tolist()
    [0.3, 0.51, 0.425, 0.669]
    """


KIND = Kind(
    function=check,
    details=(
        "The margin is how far the total, with the modifier, is over the target, or under it if the roll must be low."
    ),
    reroll=words.reroll_of("all the dice"),
    question="Is advantage better than a d4 bonus?",
    example='--roll "d20,d20+d4" --target 15',
    kernel=_kernel,
    results=(
        *any_roll.HIT_RESULTS,
        Column("mean", "Mean total", "The mean total after rerolls, with the modifier.", "decimal"),
        Column(
            "worth",
            "Worth of the rerolls in points",
            "How many points easier the target must be, to give the nearest chance with no rerolls.",
            "whole",
            favors="nobody",
        ),
    ),
    all_values={"target": AllValues(("roll", "rerolls", "modifier"), _targets, _targets_to_search)},
    shorthands=shorthands.ROLL_AGAINST_A_NUMBER,
    cost=any_roll.cost_of("roll"),
    layout=Layout(("roll", "rerolls"), ("target",)),
    chart=Chart("line", "target", "rerolls", ("roll",)),
    presentation=_PRESENTATION,
    block_rows=2**18,
)
