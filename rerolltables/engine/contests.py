"""Many contests at once: sums over the lead, which is the offense's face minus the defense's.

Where the two dice overlap, each chance is a polynomial in the face, so a few quadrature nodes stand in for the sum
over faces and the cost does not grow with the dice. Every term is positive.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rerolltables.engine.common import Array
from rerolltables.engine.quadrature import SCALE, nodes_and_weights
from rerolltables.engine.rolls import Roll, keep_count, make_roll, outcomes, tidy

_CHUNK_VALUES = 32_768  # nodes times rows in one step: small enough for the processor's cache


class Contests(NamedTuple):
    """One contest a row. Rows with the same `style`, the way both dice are rolled, stand together."""

    offense_faces: Array
    offense_rerolls: Array
    defense_faces: Array
    defense_rerolls: Array
    style: Array

    def take(self, rows: Array) -> "Contests":
        return Contests(*(column.take(rows) for column in self))

    def chunks(self) -> Iterator[tuple[slice, Roll, Roll]]:
        """Yield runs of rows that can be computed together, with their offense and defense."""
        edges = np.flatnonzero(self.style[1:] != self.style[:-1]) + 1
        for first, last in pairwise([0, *edges.tolist(), len(self.style)] if len(self.style) else []):
            offense, defense = keeps(int(self.style[first]))
            pieces = -(-(last - first) * (abs(offense) + abs(defense)) // (2 * _CHUNK_VALUES))
            size = -(-(last - first) // pieces)
            for start in range(first, last, size):
                rows = slice(start, min(start + size, last))
                yield (
                    rows,
                    make_roll(self.offense_faces[rows], offense, self.offense_rerolls[rows]),
                    make_roll(self.defense_faces[rows], defense, self.defense_rerolls[rows]),
                )


def keeps(style: int) -> tuple[int, int]:
    """The offense's and the defense's `keep` in a style."""
    offense, defense = divmod(style, 128)
    return offense - 64, defense - 64


def arrange(
    offense_faces: Array, offense_rerolls: Array, defense_faces: Array, defense_rerolls: Array
) -> tuple[Contests, Array]:
    """Put rows of the same style together, and return with them where each row came from."""
    style = (keep_count(offense_rerolls) + 64) * 128 + keep_count(defense_rerolls) + 64
    order = np.argsort(style, kind="stable")
    columns = offense_faces.astype(float), offense_rerolls, defense_faces.astype(float), defense_rerolls, style
    return Contests(*columns).take(order), order


def restore(order: Array, *columns: Array) -> list[Array]:
    """Undo `arrange` on columns of results."""
    back = np.empty_like(order)
    back[order] = np.arange(len(order))
    return [column.take(back) for column in columns]


def tails(contests: Contests, lead: Array) -> tuple[Array, Array]:
    """The chance of exactly this lead and of a larger one, both times SCALE."""
    at, above = np.empty((2, len(lead)))
    for rows, offense, defense in contests.chunks():
        at[rows], above[rows] = _sums(offense, defense, lead[rows], excess=False)
    return at, above


def totals(contests: Contests, lead: Array, ties_win: Array) -> tuple[Array, Array, Array]:
    """The chance of exactly this lead, the chance of beating it and the expected excess over it, all times SCALE."""
    at, hit, excess = np.empty((3, len(lead)))
    for rows, offense, defense in contests.chunks():
        tie, above, over = _sums(offense, defense, lead[rows], excess=True)
        total = outcomes(offense, defense)
        for column, values in (at, tie), (hit, above + tie * ties_win[rows]), (excess, over):
            column[rows] = tidy(values, total, SCALE)
    return at, hit, excess


def _sums(offense: Roll, defense: Roll, lead: Array, *, excess: bool) -> list[Array]:
    # Defense faces under `first` lose to every offense face; those from `first + length` up beat them all.
    first = np.minimum(np.maximum(-lead, 0), defense.faces)
    offense_first = np.minimum(np.maximum(lead, 0), offense.faces)
    length = np.minimum(defense.faces - first, offense.faces - offense_first)
    degree = abs(offense.keep) + abs(defense.keep) - (not excess)
    nodes, weights = nodes_and_weights(degree, length.astype(np.intp))

    defense_edges = defense.edges(first, nodes)
    offense_edges = offense.edges(offense_first, nodes)
    beats = offense.above(*offense_edges)
    mass = defense_edges[1] - defense_edges[0]
    mass *= weights
    sums = [_dot(mass, offense_edges[1] - offense_edges[0]), _dot(mass, beats)]
    head_start = first.any()
    if head_start:
        sums[1] += SCALE * defense.at_most(*defense.edges(first, -1))
    if excess:
        # The excess counts the points that the defense is at or under and the offense is above.
        over = _dot(weights * defense.at_most(*defense_edges), beats)
        beyond = offense.faces - offense_first - length
        if beyond.any():
            nodes, weights = nodes_and_weights(abs(offense.keep), beyond.astype(np.intp))
            over += _dot(weights, offense.above(*offense.edges(offense_first + length, nodes)))
        if head_start:
            nodes, weights = nodes_and_weights(abs(defense.keep), first.astype(np.intp))
            over += _dot(weights, defense.at_most(*defense.edges(np.zeros_like(first), nodes)))
            over += SCALE * np.maximum(-lead - defense.faces, 0)
        sums.append(over)
    return sums


def _dot(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", left, right))
