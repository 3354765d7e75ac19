"""The `faces` table."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import EXAMPLE, Chart, Kind, Layout, RowsPerCombination, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    return np.asarray(rows["die"] + 1 - rows["low_face"])


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.single_dice.rerolled_die import face_chances

    exactly, at_least = face_chances(_count(rows, options), rows["rerolls"], rows["position"])
    return {"face": rows["position"] + rows["low_face"], "probability": exactly, "at_least": at_least}


_PRESENTATION = Presentation(
    fields={"die": "d6", "rerolls": "-2..2"},
    opens_at={"die": 6, "rerolls": 0, "face": 6},
    sentences=("{rolled} shows {face} with a chance of {probability}.",),
    no_such_row="A {die} has no face {face}.",
    phrases={"rolled": Phrase(("die", "rerolls"), words.single_die)},
    meanings={"rerolls": words.rerolls_meaning},
    alternatives=(Alternative("rerolls", "{rolled}"),),
    down=("face",),
    across=("rerolls",),
)


def faces(
    *,
    die: Annotated[Values, common.DIE, EXAMPLE] = "4,6,10,20",
    rerolls: Annotated[Values, common.REROLLS, EXAMPLE] = "-3..3",
    low_face: Annotated[Values, common.LOW_FACE] = 1,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> (faces(die=4, rerolls=2).probability * 64).tolist()
    [1.0, 7.0, 19.0, 37.0]
    """


KIND = Kind(
    function=faces,
    reroll=words.reroll_of("the die"),
    question="How does a reroll change the chance of each face?",
    example="--die d6 --rerolls 0..2",
    kernel=_kernel,
    results=(
        common.unranked(
            common.chance("probability", "Chance of the face", "The chance of ending on exactly this face.")
        ),
        common.chance("at_least", "Chance of at least the face", "The chance of this face or a higher one."),
    ),
    rows_per_combination=RowsPerCombination(
        {"face": Numbers("Face", "The face that is kept.", 0, common.LARGEST_DIE)}, ("die", "low_face"), _count
    ),
    layout=Layout(("die", "face"), ("rerolls",), "probability"),
    chart=Chart("line", "face", "rerolls", ("die",), "probability"),
    presentation=_PRESENTATION,
)
