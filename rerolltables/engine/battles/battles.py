"""How many battles end. Those that differ only in the sizes of their armies share one pass."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rerolltables.engine.arrays import Array, batches, clamp_outcomes, distinct, groups, size_class
from rerolltables.engine.battles.armies import Army
from rerolltables.engine.battles.passes import DRAWN, FOE_LEFT, LEFT, LOST, ROUNDS, UNFINISHED, WON, Rules, Table
from rerolltables.engine.battles.rounds import WHOLE
from rerolltables.engine.kernel_progress import reported

_CELLS_AT_ONCE = 2**17


class Side(NamedTuple):
    """One side of many battles."""

    armies: Sequence[Army]  # the distinct ones, whatever the size of their first row
    which: Array  # for each battle, its index in `armies`
    first: Array  # and the units in its first row

    def take(self, rows: Array) -> "Side":
        return Side(self.armies, self.which[rows], self.first[rows])

    def army(self, row: int) -> Army:
        return self.armies[int(self.which[row])].with_first(int(self.first[row]))

    def hits(self) -> Array:
        each, others = np.array([(army.rows[0].hp, army.with_first(0).hits) for army in self.armies]).T
        return np.asarray(self.first * each[self.which] + others[self.which])

    def dice(self) -> Array:
        parts = [(army.rows[0].dice, army.with_first(0).dice, army.max_dice) for army in self.armies]
        each, others, most = np.array(parts)[self.which].T
        return np.asarray(np.minimum(self.first * each + others, most).astype(int))

    def own_size(self) -> Array:
        """0 where the army is just what a larger one wears down to. That is not so if it has units to damage first."""
        takes_damage = np.array([any(row.hp > 1 for row in army.rows) for army in self.armies])
        return np.asarray(takes_damage[self.which] * self.first)


class Battles(NamedTuple):
    ours: Side
    theirs: Side
    limit: Array  # of rounds; it may be infinite
    are_paired: Array
    we_lose_ties: Array

    def take(self, rows: Array) -> "Battles":
        ours, theirs, *arrays = self
        return Battles(ours.take(rows), theirs.take(rows), *(array[rows] for array in arrays))


class Outcome(NamedTuple):
    psuccess: Array
    plose: Array
    pdraw: Array
    mean_rounds: Array
    mean_left: Array
    mean_foe_left: Array
    no_win: Array  # 1 - psuccess, but accurate when it is small


def outcome(battles: Battles) -> Outcome:
    values = _backward(battles, ROUNDS + 1)
    is_possible = values[: UNFINISHED + 1] > 0
    chances = clamp_outcomes(values[: UNFINISHED + 1] / WHOLE, is_possible)
    rounds = np.where(is_possible[UNFINISHED] & np.isinf(battles.limit), np.nan, values[ROUNDS])
    left = values[[LEFT, FOE_LEFT]] / WHOLE
    return Outcome(chances[WON], chances[LOST], chances[DRAWN], rounds, left[0], left[1], _no_win(values))


def win_chances(battles: Battles) -> tuple[Array, Array]:
    """Only psuccess and no_win, which is quicker."""
    values = _backward(battles, UNFINISHED + 1)
    return values[WON] / WHOLE, _no_win(values)


def _no_win(values: Array) -> Array:
    return np.asarray(values[[LOST, DRAWN, UNFINISHED]].sum(axis=0) / WHOLE)


def survivors(battles: Battles) -> Array:
    """By [side, battle, units left], the chances. Each battle takes a forward pass of its own."""
    count = len(battles.limit)
    most = max(side.army(row).units for side in battles[:2] for row in range(count))
    found = np.zeros((2, count, most + 1))
    for batch in reported(_batches(battles, np.arange(count))):
        table, limit = batch.table(1), battles.limit[batch.rows]
        table.by_state[batch.cells] = WHOLE
        if np.isinf(limit).all():
            table.forward()
        for ending in _endings(table.forward_by_round(), limit):
            chances = np.array(table.by_units_left())[:, batch.cells[0][ending]]
            found[:, batch.rows[ending], : chances.shape[2]] = chances
    return found


def _backward(battles: Battles, values: int) -> Array:
    ours, theirs = battles[:2]
    rules = battles.are_paired, battles.we_lose_ties, np.isinf(battles.limit)
    _, pair = distinct(ours.which, ours.own_size(), theirs.which, theirs.own_size(), *rules)
    found = np.empty((values, len(pair)))
    for batch in reported(_batches(battles, pair)):
        table, limit = batch.table(values), battles.limit[batch.rows]
        if np.isinf(limit).all():
            table.backward()
        for ending in _endings(table.backward_by_round(), limit):
            found[:, batch.rows[ending]] = table.by_state[tuple(index[ending] for index in batch.cells)].T
    return found


def _endings(rounds: Iterator[None], limit: Array) -> Iterator[Array]:
    """Go through the rounds, and yield the indices of the battles that are stopped after each, if there are any."""
    done = 0
    for (last,), ending in groups(limit):
        if np.isfinite(last):
            deque(islice(rounds, int(last) - done), maxlen=0)
            done = int(last)
        yield ending


class _Batch(NamedTuple):
    """Pairs of armies that are solved together, and their battles."""

    ours: Sequence[Army]
    theirs: Sequence[Army]
    rules: Rules
    rows: Array
    cells: tuple[Array, Array, Array]  # where each battle starts in the table

    def table(self, values: int) -> Table:
        return Table(self.ours, self.theirs, self.rules, values)


def _batches(battles: Battles, pair: Array) -> Iterator[_Batch]:
    """`pair` numbers the battles, with one number for those that can share a pass. Pairs of like sizes go together."""
    hits = [side.hits() for side in battles[:2]]
    # For each side of each pair, a battle in which it is largest.
    largest = [np.lexsort((one, pair))[np.cumsum(np.bincount(pair)) - 1] for one in hits]
    tops = [one[rows] + 1 for one, rows in zip(hits, largest, strict=True)]
    dice = [side.take(rows).dice() + 1 for side, rows in zip(battles[:2], largest, strict=True)]
    rules = (column[largest[0]] for column in (battles.are_paired, battles.we_lose_ties, np.isinf(battles.limit)))

    parts = []
    for key, same in groups(*rules, *map(size_class, (*tops, *dice))):
        cells = np.prod([tops[side][same].max() + dice[1 - side][same].max() for side in (0, 1)])
        parts += [(Rules(*key[:2]), some) for some in batches(same, len(same) * int(cells), _CELLS_AT_ONCE)]
    part_of, place = np.empty((2, len(tops[0])), int)
    for number, (_, pairs) in enumerate(parts):
        part_of[pairs], place[pairs] = number, np.arange(len(pairs))

    for (rule, pairs), (_, rows) in zip(parts, groups(part_of[pair]), strict=True):
        ours, theirs = (list(map(side.army, some[pairs])) for side, some in zip(battles[:2], largest, strict=True))
        yield _Batch(ours, theirs, rule, rows, (place[pair[rows]], hits[0][rows], hits[1][rows]))
