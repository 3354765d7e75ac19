"""The `modifier` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from rerolltables.engine import choices
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values, Words
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation

if TYPE_CHECKING:
    from rerolltables.engine.wargames.target_die import TargetDice

REROLLS = replace(
    common.REROLLS,
    description="How many times a die may be rerolled under the rule; if negative, how many times it must be.",
    fractional=False,
    legend="2x is up to two rerolls that help you; -2x is up to two that you are forced to make.",
)
RULE = Words(
    "Reroll rule",
    "What is rerolled. failed: a failure. ones: a 1. unmodified: what fails both with and without the modifier. "
    "push: a failure other than a 1. best: anything, keeping the best. Negative rerolls mirror each rule.",
    choices.RULES,
)
NATURALS = Words(
    "Natural rolls",
    "Whether a 1 always fails, and whether the top face always succeeds.",
    choices.NATURALS,
)


def dice_of(rows: Rows) -> "TargetDice":
    """The rows as the engine takes them."""
    from rerolltables.engine.wargames.target_die import TargetDice

    rule, naturals = rows.each("rule", choices.RULES.index), rows.each("naturals", choices.NATURALS.index)
    return TargetDice(rows["die"], rows["target"], rows["rerolls"], rows["modifier"], rule, naturals)


def every_face(rows: Rows) -> Array:
    return common.targets_between(1 + rows["modifier"], rows["die"] + rows["modifier"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.wargames.target_die import solve

    hits, gain = solve(dice_of(rows))
    return common.hit_results(hits, rows["die"]) | {"gain": gain}


_GAIN = Column("gain", "Gain in chance", "psuccess minus that of the roll with no reroll and no modifier.", "percent")


def _reroll_name(rerolls: int, rule: str) -> str:
    """Like `a reroll`, `2 forced rerolls` or `a reroll (ones)`."""
    noun = "reroll" if rerolls > 0 else "forced reroll"
    name = f"a {noun}" if abs(rerolls) == 1 else f"{abs(rerolls)} {noun}s"
    return "no reroll" if not rerolls else name if rule == "failed" else f"{name} ({rule})"


_PRESENTATION = Presentation(
    fields={"die": "d6", "target": "2..6", "rerolls": "0, 1", "modifier": "0, +1", "rule": "failed", "naturals": "off"},
    opens_at={"die": 6, "target": 4, "rerolls": 0, "modifier": 0},
    sentences=(
        "a {die} needing {target}+{at_modifier}, with {reroll}, passes with a chance of {psuccess}. {natural_rule}",
    ),
    phrases={**words.RULE_PHRASES, "reroll": Phrase(("rerolls", "rule"), _reroll_name)},
    labels=words.RULE_LABELS,
    meanings={"rule": words.rule_meaning},
    minor_results=words.SHARES,
    alternatives=(Alternative("rerolls", "{reroll}"), Alternative("modifier", "{modifier}")),
)


def modifier(
    *,
    die: Annotated[Values, common.DIE, EXAMPLE] = "6,10",
    target: Annotated[Values, common.TARGET, EXAMPLE] = "1..10",
    rerolls: Annotated[Values, REROLLS, EXAMPLE] = "0..3",
    modifier: Annotated[Values, common.MODIFIER, EXAMPLE] = "-3..3",
    rule: Annotated[Values, RULE] = "failed",
    naturals: Annotated[Values, NATURALS] = "off",
    points: Annotated[bool, common.POINTS] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> modifier(die=6, target="4+", rerolls=1, modifier=0).psuccess.tolist()
    [0.75]
    """


KIND = Kind(
    function=modifier,
    details=("Faces start at 1, and a roll passes when face plus modifier reaches the target. The last roll stands."),
    reroll=words.reroll_by_rule,
    question="On one die, is a reroll better than +1?",
    example='--die d6 --target 4+ --rerolls "0,1" --modifier "0,+1" --rule "failed,ones"',
    kernel=_kernel,
    results=(common.PSUCCESS, *common.SHARES, _GAIN, *common.IN_POINTS),
    all_values={"target": AllValues(("die", "modifier"), every_face)},
    layout=Layout(("die", "rerolls", "modifier"), ("target",)),
    chart=Chart("line", "target", "rerolls", ("die",)),
    presentation=_PRESENTATION,
    block_rows=2**16,
)
