"""The `fudge-advice` table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, AllValues, Chart, Kind, Layout, RowsPerCombination, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Die, Phrase, Presentation, Throw
from rerolltables.tables.pools.shared import FUDGE_DICE, SKILL

_FACES = ("−", "0", "+")
_FIRST_ROLL = {
    name: Numbers(name.capitalize(), f"How many dice of the first roll show {face}.", 0, FUDGE_DICE.most)
    for name, face in {"minuses": "a minus", "blanks": "a blank", "pluses": "a plus"}.items()
}


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    return np.asarray((rows["dice"] + 1) * (rows["dice"] + 2) // 2)


def _targets(rows: Rows) -> Array:
    return common.targets_between(-rows["dice"], rows["dice"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.pools.pool_odds import advice

    table = np.empty((7, len(rows["dice"])))
    for (dice, skill, target), same in rows.groups("dice", "skill", "target"):
        counts, probability, rerolled, chance = advice(dice, 3, skill, target + dice)
        minuses = np.minimum(rerolled, counts[:, 0])
        order = np.lexsort(counts.T[::-1])[rows["position"][same]]
        table[:, same] = np.vstack([counts.T, minuses, rerolled - minuses, probability, chance])[:, order]
    return dict(zip([*_FIRST_ROLL, *(column.name for column in KIND.results)], table, strict=True))


def _in_words(minuses: int, blanks: int, minuses_to_go: int, blanks_to_go: int) -> str:
    parts = []
    for one, several, showing, going in (
        ("minus", "minuses", minuses, minuses_to_go),
        ("blank", "blanks", blanks, blanks_to_go),
    ):
        if going:
            parts.append(f"{going} {several}" if going > 1 else f"the {one}" if showing == 1 else f"1 {one}")
    return f"Reroll {' and '.join(parts)}" if parts else "Keep them all"


def _settled(minuses: int, blanks: int, pluses: int, target: int, chance: float, *to_go: int) -> str | None:
    """What to say when the result is decided, and otherwise None."""
    if pluses - minuses < target:
        return f"A target of {target} cannot be reached from this throw, with these rerolls." if chance == 0 else None
    play = _in_words(minuses, blanks, *to_go) + (": the total may rise, and still succeeds" if any(to_go) else "")
    return f"This throw already succeeds: its total of {pluses - minuses:+} reaches {target}. {play}."


def _dice_showing(minuses: int, blanks: int, pluses: int) -> list[Die]:
    counts = zip(_FACES, (minuses, blanks, pluses), strict=True)
    return [Die(_FACES, face) for face, count in counts for _ in range(count)]


_PRESENTATION = Presentation(
    fields={"dice": "4", "skill": "2", "target": "all"},
    opens_at={"skill": 2, "target": 2, "minuses": 1, "blanks": 1, "pluses": 2},
    sentences=(
        "{settled}",
        "{play}. The chance of reaching {target} is then {psuccess}.",
    ),
    phrases={
        "settled": Phrase(
            ("minuses", "blanks", "pluses", "target", "psuccess", "reroll_minuses", "reroll_blanks"), _settled
        ),
        "play": Phrase(("minuses", "blanks", "reroll_minuses", "reroll_blanks"), _in_words),
    },
    advice="play",
    printed_advice="play",
    throw=Throw("Your dice", ("minuses", "blanks", "pluses"), _dice_showing),
)


def fudge_advice(
    *,
    dice: Annotated[Values, FUDGE_DICE] = 4,
    skill: Annotated[Values, SKILL, EXAMPLE] = "0..4",
    target: Annotated[Values, common.TARGET, EXAMPLE] = "-4..4",
    rerolls: Values | None = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> fudge_advice(dice=1, skill=1, target=1).reroll_blanks.tolist()
    [0, 1, 0]
    """


KIND = Kind(
    function=fudge_advice,
    details=(
        "The advice is for one reroll, all at once, of the dice that give the best chance of reaching the target."
    ),
    reroll="A reroll means rolling again one die that you choose after the roll, and the new face stands.",
    question="I have rolled. Which Fudge dice do I reroll?",
    example="--skill 2 --target 2",
    kernel=_kernel,
    results=(
        common.unranked(Column("reroll_minuses", "Minuses to reroll", "How many of the minuses to reroll.", "whole")),
        common.unranked(
            Column("reroll_blanks", "Blanks to reroll", "How many of the blanks to reroll with them.", "whole")
        ),
        common.unranked(common.chance("probability", "Chance of the first roll", "The chance of this first roll.")),
        replace(common.PSUCCESS, description="The chance of success from this first roll, following the advice."),
    ),
    rows_per_combination=RowsPerCombination(_FIRST_ROLL, ("dice",), _count),
    all_values={"target": AllValues(("dice",), _targets)},
    layout=Layout(("skill", "minuses", "blanks", "pluses"), ("target",)),
    chart=Chart("heatmap", "pluses", "minuses", ("skill",)),
    presentation=_PRESENTATION,
)
