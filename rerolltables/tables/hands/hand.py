"""The `hand` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.notation.goals import Goal, parse_goal
from rerolltables.notation.hand_dice import Hand, Locked, Showing, check_locked
from rerolltables.tables import common
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import (
    EXAMPLE,
    Chart,
    JointLimit,
    Kind,
    Layout,
    RowsPerCombination,
    SharedKeywords,
    ValuesOf,
    Variant,
)
from rerolltables.tables.hands import hand_axes, hand_words


def _check_game(goal: Goal, locked: Locked, against: Hand, roll: Hand) -> None:
    """`roll` is last because the last axis varies fastest, so a roll that is too large is found with the first goal."""
    from rerolltables.engine.hands.game import Game

    Game(roll, against, goal, locked.faces)


def _check_showing(roll: Hand, against: Hand, showing: Showing) -> None:
    from rerolltables.tables.hands.hand_kernel import check_showing

    check_showing(roll, against, showing)


def _reroll(values_of: ValuesOf) -> str:
    limits = set(values_of("limit"))
    which = "all your dice" if limits == {"whole"} else "any dice that you choose"
    limit = "" if limits <= {"any", "whole"} else ", up to the limit,"
    return f"A reroll means rolling again {which}{limit} after you have seen them, and the new faces stand."


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    from rerolltables.tables.hands.hand_kernel import count_rows

    return count_rows(rows)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.tables.hands.hand_kernel import solve

    return solve(rows, options)


def hand(
    *,
    roll: Annotated[Values, hand_axes.ROLL, EXAMPLE] = "5d6",
    against: Annotated[Values, hand_axes.AGAINST] = "none",
    goal: Annotated[Values, hand_axes.GOAL, EXAMPLE] = "set>=3..5,sets 3+2,run>=4..5",
    rerolls: Annotated[Values, hand_axes.REROLLS] = "0..2",
    limit: Annotated[Values, hand_axes.LIMIT] = "any",
    locked: Annotated[Values, hand_axes.LOCKED] = "none",
    showing: Annotated[Values | None, hand_axes.SHOWING] = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> hand(roll="5d6", goal="set>=5", rerolls=2).psuccess.round(4).tolist()
    [0.046]
    >>> hand(roll="5d6", goal="run>=5", rerolls=1, showing="2 3 4 5 5").keep.tolist()
    ['2 3 4 5']
    """


_RESULTS = (
    replace(common.PSUCCESS, description="The chance of the goal, with the best play for it. Empty for a score."),
    common.chance("gain", "Gain from the rerolls", "psuccess or mean_score, minus the same with no rerolls."),
    common.unranked(
        common.chance("probability", "Chance of the first throw", "With showing: the chance of that first throw.")
    ),
    Column("keep", "Keep", "With showing: the faces to keep now.", "text"),
    Column(
        "reroll",
        "Reroll",
        "With showing: the faces to reroll now. Among equally good plays, it is one with the fewest dice.",
        "text",
    ),
    Column(
        "mean_score",
        "Mean score",
        "For a goal of most or least: the mean score with the best play.",
        "decimal",
    ),
)
_SCORES = Variant(
    results=tuple(common.in_points(one) if one.name == "gain" else one for one in _RESULTS),
    layout=Layout(("goal",), ("rerolls",), "mean_score"),
    chart=Chart("bar", "goal", "rerolls", ("roll",), "mean_score"),
    chosen_by=("goal", lambda goal: bool(parse_goal(goal).score), "mean_score"),
)

KIND = Kind(
    function=hand,
    later_columns=("mean_score",),
    details=(
        "You see the dice, and then choose which to reroll. Each row plays for its own goal, so the chances of "
        "several goals cannot all be had at once."
    ),
    usage=(
        "A goal compares two sums of terms and numbers with =, !=, <, <=, > or >=. "
        'Join comparisons with "and" or "or"; "and" binds first. Put a goal in quotes. '
        "To play for a score, write most or least and a sum, like most total."
    ),
    reroll=_reroll,
    question="I have rolled. Which dice do I keep for a straight?",
    example='--roll 5d6 --goal "run>=5" --rerolls 1 --showing "2 3 4 5 5"',
    kernel=_kernel,
    results=_RESULTS,
    rows_per_combination=RowsPerCombination({"showing": hand_axes.SHOWING}, ("roll", "against", "showing"), _count),
    joint_limits=(
        JointLimit(("roll", "locked"), check_locked),
        JointLimit(("goal", "locked", "against", "roll"), _check_game),
        JointLimit(("roll", "against", "showing"), _check_showing),
    ),
    layout=Layout(("goal",), ("rerolls",)),
    chart=Chart("bar", "goal", "rerolls", ("roll",)),
    presentation=hand_words.PRESENTATION,
    variants={"scores": _SCORES},
    block_rows=2**18,
)
