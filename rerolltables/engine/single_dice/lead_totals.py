"""The counts that give the chance of a hit and its mean margin, for many opposed rolls at once.

Each count is a sum, over the nodes of a quadrature rule, of the offense's term times the defense's term. In a grid, the
same two dice are rolled with every pair of rerolls. So each side's terms are computed once for each of its own rerolls,
and only the products are computed for every pair. All counts are multiplied by SCALE.
"""

from collections.abc import Sequence

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div
from rerolltables.engine.single_dice.contest_matrix import ContestMatrix
from rerolltables.engine.single_dice.lead_sums import Contests, Overlap, below
from rerolltables.engine.single_dice.quadrature import SCALE, nodes_and_weights
from rerolltables.engine.single_dice.rerolled_die import RerolledDie, count_rolls, make_die

_CHUNK_VALUES = 2**17  # one side's dice, times nodes, times columns: few enough for the processor's caches
_MIN_COLUMNS = 2**7  # in a chunk; with fewer, the loop over a side's dice takes longer than the arithmetic
_MAX_ROLLS_TO_ROUND = 6  # with up to this many rolls on both sides together, counts are rounded to integers


def lead_totals(matrix: ContestMatrix, lead: Array) -> Array:
    """Count the outcomes with exactly this lead and those with a larger lead, and sum how far those exceed it.

    `lead` is a matrix, and the result is three matrices.
    """
    contests = matrix.contests
    by_column = contests.offense_faces, contests.defense_faces, lead
    if matrix.height and matrix.width >= _MIN_COLUMNS and all(len(values) == 1 for values in by_column):
        offense_rerolls, offense_of_line = np.unique(contests.offense_rerolls.ravel(), return_inverse=True)
        defense_rerolls, defense_of_line = np.unique(contests.defense_rerolls.ravel(), return_inverse=True)
        if len(offense_rerolls) * len(defense_rerolls) <= matrix.height:
            columns = (np.broadcast_to(values[0], matrix.width) for values in by_column)
            return _of_grid(offense_rerolls, defense_rerolls, *columns)[:, offense_of_line, defense_of_line]
    return matrix.in_batches(_of_batch, 3, lead)


def _of_grid(
    offense_rerolls: Array, defense_rerolls: Array, offense_faces: Array, defense_faces: Array, lead: Array
) -> Array:
    """The totals for every pair of these rerolls, in every column of faces and lead."""
    rolls = np.add.outer(count_rolls(offense_rerolls), count_rolls(defense_rerolls))
    result = np.empty((3, *rolls.shape, len(lead)))
    most = max(2 * _CHUNK_VALUES // (max(rolls.shape) * int(rolls.max())), _MIN_COLUMNS)
    step = ceil_div(len(lead), ceil_div(len(lead), most))
    for start in range(0, len(lead), step):
        columns = slice(start, start + step)
        offenses = _dice(offense_faces[columns], offense_rerolls)
        defenses = _dice(defense_faces[columns], defense_rerolls)
        _fill(result[..., columns], offenses, defenses, rolls, lead[columns])
    return result


def _dice(faces: Array, rerolls: Array) -> list[RerolledDie]:
    """These faces, rolled with each of the rerolls in turn."""
    counts = count_rolls(rerolls).tolist()
    return [make_die(faces, bool(own >= 0), rolls, own) for own, rolls in zip(rerolls, counts, strict=True)]


def _of_batch(contests: Contests, lead: Array) -> list[Array]:
    result = np.empty((3, 1, 1, len(lead)))
    for rows, rolls, offense, defense in contests.chunks():
        _fill(result[..., rows], [offense], [defense], np.array([[rolls]]), lead[rows])
    return list(result[:, 0, 0])


def _fill(
    result: Array, offenses: Sequence[RerolledDie], defenses: Sequence[RerolledDie], rolls: Array, lead: Array
) -> None:
    """Compute the totals of every offense against every defense. `rolls` is how many rolls each pair has together.

    The dice of one side have the same faces, and differ only in their rerolls.
    """
    tie, above, excess = result
    overlap = Overlap.at(offenses[0].faces, defenses[0].faces, lead)
    nodes, weights = nodes_and_weights(int(rolls.max()), overlap.length)

    offense_at, offense_over = np.empty((2, len(offenses), *nodes.shape))
    for die, at, over in zip(offenses, offense_at, offense_over, strict=True):
        edges = die.edges(overlap.offense_first, nodes)
        np.subtract(edges[1], edges[0], out=at)
        over[:] = die.reaching(edges)[1]
    defense_at, defense_at_most = np.empty((2, len(defenses), *nodes.shape))
    for die, at, at_most in zip(defenses, defense_at, defense_at_most, strict=True):
        edges = die.edges(overlap.defense_first, nodes)
        np.multiply(weights, edges[1] - edges[0], out=at)
        np.multiply(weights, die.at_most(edges), out=at_most)

    _sum_products(offense_at, defense_at, tie)
    _sum_products(offense_over, defense_at, above)
    # A lead of n passes n thresholds. So the excess is a sum, over each threshold, of the outcomes in which the
    # defense is at or under it and the offense is above it.
    _sum_products(offense_over, defense_at_most, excess)

    past_overlap = overlap.offense_first + overlap.length
    if (faces_past := offenses[0].faces - past_overlap).any():
        excess += _products(
            [_sum_over(die, past_overlap, faces_past) for die in offenses], [die.total() for die in defenses]
        )
    if overlap.defense_first.any():
        totals = [die.total() for die in offenses]
        above += _products(totals, [below(die, overlap.defense_first) for die in defenses])
        excess += _products(totals, [_sum_at_most(die, overlap.defense_first, lead) for die in defenses])

    # Counts are whole. Rounding the small ones makes them exact, so that 51 in 100 comes out as 0.51.
    for offense, defense in np.argwhere(rolls <= _MAX_ROLLS_TO_ROUND).tolist():
        if offenses[offense].one_fewer_chance is None and defenses[defense].one_fewer_chance is None:
            counts = result[:, offense, defense]
            np.multiply(np.rint(counts * (1 / SCALE)), SCALE, out=counts)


def _sum_over(offense: RerolledDie, first: Array, length: Array) -> Array:
    """Sum the outcomes above each of the thresholds past the overlap."""
    nodes, weights = nodes_and_weights(offense.most_rolls, length.astype(np.intp))
    over = offense.reaching(offense.edges(first, nodes))[1]
    return np.asarray(np.einsum("ij,ij->j", weights, over))


def _sum_at_most(defense: RerolledDie, length: Array, lead: Array) -> Array:
    """Sum the outcomes at or under each of the thresholds before the overlap."""
    nodes, weights = nodes_and_weights(defense.most_rolls, length.astype(np.intp))
    on_the_die = np.einsum("ij,ij->j", weights, defense.at_most(defense.edges(0 * length, nodes)))
    return np.asarray(on_the_die + SCALE * defense.total() * np.maximum(-lead - defense.faces, 0))


def _sum_products(offense_terms: Array, defense_terms: Array, out: Array) -> None:
    """For every offense and defense, sum the products of their terms over the nodes."""
    np.einsum("onc,dnc->odc", offense_terms, defense_terms, out=out)


def _products(offense_counts: Sequence[Array], defense_counts: Sequence[Array]) -> Array:
    return np.asarray(np.array(offense_counts)[:, None] * np.array(defense_counts))
