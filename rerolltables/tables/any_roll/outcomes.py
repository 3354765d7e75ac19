"""The `outcomes` table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isinf
from typing import Annotated, Any, Unpack

from rerolltables.errors import listed
from rerolltables.notation.bands import PRESETS, Bands, parse_bands
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.declare.axes import Text, Values
from rerolltables.tables.declare.deferred import Array, np, pd
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows
from rerolltables.tables.declare.kind import (
    EXAMPLE,
    Chart,
    Default,
    Kind,
    Layout,
    Option,
    RowsPerCombination,
    SharedKeywords,
    Stated,
)
from rerolltables.tables.declare.presentation import Alternative, Breakdown, Phrase, Presentation

_AGAINST = replace(
    any_roll.ROLL, label="Against", description="A number or a roll, taken off the total.", side="defender"
)
_BAND_TEXT = Text("Bands", "", parse_bands, example=PRESETS["pbta"], placeholder="BANDS")
_BANDS = Option(
    "Names for ranges of the total: pbta, fate, blades or savage, or your own.",
    _BAND_TEXT,
    per_row=True,
)
_OUTCOME = Text("Outcome", "The name of the band that the total falls in.")
_ROLLS = {"pbta": "2d6+-1..3", "fate": "4dF+0..4", "blades": "2d6kl1,1..5d6kh1", "savage": "{d4..12:2!,d6!}kh1"}


def _defaults(stated: Stated) -> dict[str, Default]:
    bands = stated.values.get("bands") or ["pbta"]
    return {"roll": Default(_ROLLS.get(bands[0], _ROLLS["pbta"]), is_example=True)}


def _bands(rows: Rows, options: Mapping[str, Any]) -> "tuple[Sequence[Bands], Array]":
    """The distinct sets of bands, and each row's index among them. A user's list may give each row its own."""
    if "bands" in rows.parsed:
        return rows.parsed["bands"], rows.arrays["bands"]
    return [parse_bands(options["bands"])], np.zeros(len(rows), int)


def _count(rows: Rows, options: Mapping[str, Any]) -> Array:
    sets, codes = _bands(rows, options)
    return np.take([len(bands.each) for bands in sets], codes)


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.totals.roll_total import lead_of
    from rerolltables.engine.totals.statistics import chance_between

    sets, codes = _bands(rows, options)
    names, *ends = zip(*(band for bands in sets for band in bands.each), strict=True)
    starts = np.cumsum([0, *(len(bands.each) for bands in sets)])
    band = starts[codes] + rows["position"]
    first, last = (np.take(end, band) - rows["modifier"] for end in ends)
    chances = np.empty(len(rows))
    for (roll, rerolls, against), same in rows.groups("roll", "rerolls", "against"):
        chances[same] = chance_between(lead_of(roll, rerolls, against)(float), first[same], last[same])
    return {"outcome": EncodedText(band, names), "probability": chances}


def _band_label(outcome: str, bands: str) -> str:
    """Like `weak (7 to 9)`."""
    _, first, last = next(band for band in parse_bands(bands).each if band.name == outcome)
    if isinf(first):
        totals = "any total" if isinf(last) else f"{last:.0f} or less"
    elif isinf(last):
        totals = f"{first:.0f} or more"
    else:
        totals = f"{first:.0f}" if first == last else f"{first:.0f} to {last:.0f}"
    return f"{outcome} ({totals})"


def _bands_meaning(bands: str) -> str:
    return f"The outcomes are {listed(_band_label(band.name, bands) for band in parse_bands(bands).each)}."


_PRESENTATION = Presentation(
    fields={"roll": "2d6+-1..3", "rerolls": "0, 1", "bands": "pbta"},
    opens_at={"roll": "2d6+1", "rerolls": 0},
    sentences=("{rolled}{opposed} has the outcome {outcome} with a chance of {probability}.",),
    phrases={
        "rolled": Phrase(("roll", "modifier", "rerolls"), words.rolled),
        "opposed": Phrase(("against",), lambda against: "" if against == "0" else f" against {against}"),
        "reroll": Phrase(("rerolls",), words.advantage_name),
    },
    labels={
        "rerolls": Phrase(("rerolls",), words.advantage_label),
        "outcome": Phrase(("outcome", "bands"), _band_label),
    },
    meanings={"rerolls": words.advantage_meaning, "bands": _bands_meaning},
    alternatives=(Alternative("rerolls", "{reroll}"),),
    breakdown=Breakdown("outcome"),
)


def outcomes(
    *,
    roll: Annotated[Values, any_roll.ROLL, EXAMPLE] = _ROLLS["pbta"],
    rerolls: Annotated[Values, any_roll.REROLLS] = "0,1",
    against: Annotated[Values, _AGAINST] = 0,
    modifier: Annotated[Values, common.MODIFIER] = 0,
    bands: Annotated[str, _BANDS] = "pbta",
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> outcomes(roll="2d6", rerolls=0, bands="miss:..6,hit:7..").probability.round(3).tolist()
    [0.417, 0.583]
    """


KIND = Kind(
    function=outcomes,
    details="Each outcome is a range of the total, plus the modifier, minus what it is against.",
    usage="If bands is a preset, the default rolls are those of its game.",
    reroll=words.reroll_of("all the dice"),
    question="How often is 2d6+1 a miss, a weak hit or a strong hit?",
    example="--bands fate --roll 4dF+2 --against 4dF",
    kernel=_kernel,
    results=(
        common.unranked(
            common.chance("probability", "Chance of the outcome", "The chance that the total falls in this band.")
        ),
    ),
    rows_per_combination=RowsPerCombination({"outcome": _OUTCOME}, ("roll", "bands"), _count),
    defaults=_defaults,
    cost=any_roll.cost_of("roll", "against"),
    layout=Layout(("rerolls", "roll"), ("outcome",), "probability"),
    chart=Chart("bar", "roll", "outcome", ("rerolls",), "probability"),
    presentation=_PRESENTATION,
    block_rows=2**16,
)
