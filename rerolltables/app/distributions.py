"""Distributions for a page to draw: those of the rolls in the home box, and that of a table's chosen row."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.app.table_request import TableRequest
from rerolltables.commands.questions.matchups import Matchup
from rerolltables.engine.arrays import Array, clamp_open_interval, head_sums, tail_sums
from rerolltables.engine.totals.distribution import Distribution
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.engine.totals.statistics import chance_between
from rerolltables.errors import InputError
from rerolltables.inputs.plan import plan
from rerolltables.inputs.resolve import resolve
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.rows.conditions import Condition
from rerolltables.rows.stream import Stream
from rerolltables.tables.common import DISTRIBUTION
from rerolltables.tables.declare.columns import Column

_MAX_POINTS = 400  # with more totals than this, evenly spaced ones are drawn
_RAREST = 1e-4  # a long tail is drawn until only this chance is left
_SHORT = 60  # totals; up to this, all are drawn, however rare
_MAX_PRODUCTS = 4e8  # in the convolution of a matchup's two rolls


class Curve(NamedTuple):
    name: str
    total: Distribution
    hits: tuple[float, float] | None = None  # the first and the last total that succeed


def of_rolls(spellings: Sequence[str], low_face: int) -> dict[str, Any]:
    return _drawn([Curve(text, total_of(parse_roll(text), low_face)) for text in spellings], "Total")


def of_matchups(matchups: Sequence[Matchup], names: Sequence[str]) -> dict[str, Any] | None:
    """The totals, or against any roll the margins. None if a roll is too large, or has fractional rerolls."""
    by_margin = any(matchup.defense.words for matchup in matchups)
    with suppress(InputError):
        curves = [_curve(matchup, name, by_margin) for matchup, name in zip(matchups, names, strict=True)]
        return _drawn(curves, "Margin" if by_margin else "Total")
    return None


def _curve(matchup: Matchup, name: str, by_margin: bool) -> Curve:
    values, is_under = matchup.values, matchup.options.get("under")
    low_face, must_beat = values["low_face"], values["ties"] == "lose"
    if is_under:
        ours = -(-total_of(parse_roll(values["offense"]), low_face)).rerolled(values["offense_rerolls"])
    else:
        ours = total_of(parse_roll(matchup.offense.spelling), low_face)
    theirs = total_of(parse_roll(matchup.defense.spelling.strip("<=+")), low_face)
    if len(ours.weights) * len(theirs.weights) > _MAX_PRODUCTS:
        raise InputError("the rolls are too large to draw")
    if by_margin:
        return Curve(name, theirs + -ours if is_under else ours + -theirs, (must_beat, inf))
    return Curve(name, ours, (-inf, theirs.lowest - must_beat) if is_under else (theirs.lowest + must_beat, inf))


def _drawn(curves: Sequence[Curve], label: str) -> dict[str, Any]:
    ends = [end for curve in curves for end in _ends(curve.total)]
    first, last = min(ends), max(ends)
    if last - first < _SHORT:
        totals = np.arange(first, last + 1)
    else:  # as for 2d6*100, most of them may be impossible
        possible = np.unique(np.concatenate([curve.total.totals[curve.total.weights > 0] for curve in curves]))
        totals = possible[(possible >= first) & (possible <= last)]
    totals = totals[:: len(totals) // _MAX_POINTS + 1]
    return {"label": label, "totals": totals.tolist(), "curves": [_points(curve, totals) for curve in curves]}


def _ends(total: Distribution) -> tuple[int, int]:
    if np.count_nonzero(total.weights) <= _SHORT and total.most == total.highest:
        return total.lowest, total.highest
    likely = total.totals[(np.cumsum(total.weights) >= _RAREST) & (tail_sums(total.weights)[:-1] >= _RAREST)]
    return int(likely[0]), int(likely[-1])


def _points(curve: Curve, totals: Array) -> dict[str, Any]:
    total, (first, last) = curve.total, curve.hits or (inf, inf)
    start, stop = (np.clip(totals + step - total.lowest, 0, len(total.weights)) for step in (0, 1))
    at_least = clamp_open_interval(tail_sums(total.weights)[start], totals <= total.most, totals <= total.least)
    at_most = clamp_open_interval(head_sums(total.weights)[stop], totals >= total.least, totals >= total.most)
    return {
        "name": curve.name,
        "exactly": chance_between(total, totals, totals).tolist(),
        "atLeast": at_least.tolist(),
        "atMost": at_most.tolist(),
        "isHit": ((totals >= first) & (totals <= last)).tolist() if curve.hits else None,
    }


def chosen_rows(table: TableRequest, chosen: Mapping[str, str]) -> Stream:
    """The distribution of one row. `chosen` has its axes and names, as a CSV would write them."""
    request = table.request
    request = request._replace(
        kind=table.kind.with_flags([DISTRIBUTION]), given={**request.given, DISTRIBUTION: [True]}
    )
    stream = plan(resolve(request))
    conditions = [_equal_to(column, chosen[column.name]) for column in stream.columns if column.name in chosen]
    source, remaining = stream.source.narrow(conditions)
    origin = replace(stream.origin, question=None)
    return replace(stream, source=source, conditions=tuple(remaining), origin=origin)


def _equal_to(column: Column, text: str) -> Condition:
    if not text:
        return Condition(column, "", empty=True)
    if column.style == "text":
        return Condition(column, "", exact=text)
    return Condition(column, "", ranges=((float(text), float(text)),))


def of_chosen_row(rows: Stream) -> dict[str, Any] | None:
    """A table with a column like foe_probability too has a curve for each side."""
    kind = rows.origin.kind
    assert kind and kind.rows_per_combination
    ((name, axis),) = kind.rows_per_combination.axes.items()
    table = rows.in_memory("a distribution of")
    if not len(table) or table[kind.results[0].name].null_count:
        return None
    if "probability" not in table.column_names:
        return _in_time(table, name, axis.label, kind.results)
    amounts, first = np.unique(np.asarray(table[name]), return_index=True)  # equal rows of a list repeat the amounts
    prefixes = [one.name.removesuffix("probability") for one in kind.results if one.name.endswith("probability")]
    exactly, at_least = (
        np.array([np.asarray(table[prefix + column])[first] for prefix in prefixes])
        for column in ("probability", "at_least")
    )
    drawn = np.flatnonzero((at_least.max(axis=0) >= _RAREST) | (amounts <= 20))
    drawn = drawn if len(drawn) <= _MAX_POINTS else drawn[exactly.max(axis=0)[drawn] > 0]
    drawn = drawn[:: len(drawn) // _MAX_POINTS + 1]
    chances = {"exactly": exactly, "atLeast": at_least, "atMost": np.minimum(np.cumsum(exactly, axis=1), 1)}
    curves = [
        {"name": title, "isHit": None} | {way: values[side, drawn].tolist() for way, values in chances.items()}
        for side, title in enumerate(kind.side_names if len(prefixes) > 1 else [axis.label])
    ]
    return {"label": axis.label, "totals": amounts[drawn].tolist(), "curves": curves}


def _in_time(table: pa.Table, name: str, label: str, results: Sequence[Column]) -> dict[str, Any]:
    """For chances that grow with each round. One that stays 0 is left out, unless it is the first."""
    steps, first = np.unique(np.asarray(table[name]), return_index=True)
    chances = {column.label: np.asarray(table[column.name])[first] for column in results}
    curves = [
        {"name": result, "byThen": values.tolist()}
        for place, (result, values) in enumerate(chances.items())
        if values.any() or not place
    ]
    return {"label": label, "totals": steps.tolist(), "curves": curves}
