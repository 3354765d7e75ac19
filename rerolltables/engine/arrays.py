"""Array types and small array operations that the whole engine shares."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Whole = TypeVar("Whole", int, Array)
Item = TypeVar("Item")

_AS_LIKELY = 1e-11


class Hits(NamedTuple):
    """For each row: the chance of a hit, and the mean, 5th and 95th percentile of a hit's margin, in points.

    The margins are NaN where no hit is possible.
    """

    chance: Array
    mean: Array
    low: Array
    high: Array


def ceil_div(amount: Whole, size: Whole) -> Whole:
    """Whole-number division, rounded up."""
    quotient: Whole = (amount + size - 1) // size
    return quotient


def clamp_open_interval(chance: Array, possible: Array, certain: Array) -> Array:
    """Return exactly 0 only where an event is impossible, and exactly 1 only where it is certain.

    Any other chance that has rounded to 0 or 1 becomes the nearest normal float between them.
    """
    result: Array = np.clip(chance, np.finfo(float).tiny, np.nextafter(1.0, 0.0))
    for is_exact, value in (~possible, 0.0), (certain, 1.0):
        if is_exact.any():
            np.copyto(result, value, where=is_exact)
    return result


def clamp_outcomes(chances: Array, possible: Array) -> Array:
    """The same for all the outcomes of something, on the first axis. One is certain if no other is possible."""
    return clamp_open_interval(chances, possible, possible & (possible.sum(axis=0) == 1))


def is_as_likely(chance: Array, rest: Array, goal: Array, goals_rest: Array) -> Array:
    """Whether a chance reaches a goal, but for rounding. Near 1 their complements, the rests, are more accurate."""
    return np.where(goal > 0.5, rest <= goals_rest * (1 + _AS_LIKELY), chance >= goal * (1 - _AS_LIKELY))


def exact_chance(count: Array, total: Array) -> Array:
    """Turn exact counts of outcomes, which may be too large for floats, into chances."""
    return clamp_open_interval((count / total).astype(float), count > 0, count == total)


def groups(*keys: Array) -> Iterator[tuple[tuple[Any, ...], Array]]:
    """Yield each distinct combination of the keys, with the indices of its rows."""
    order = np.lexsort(keys[::-1])
    sorted_keys = [key[order] for key in keys]
    changes = np.any([key[1:] != key[:-1] for key in sorted_keys], axis=0)
    boundaries = [0, *(np.flatnonzero(changes) + 1), len(order)]
    for start, stop in pairwise(boundaries):
        if stop > start:
            yield tuple(key[start].item() for key in sorted_keys), order[start:stop]


def runs(lengths: Array) -> tuple[Array, Array]:
    """Lay runs of the given lengths end to end. Return each item's run, and its position within that run.

    For the lengths [2, 3], these are [0, 0, 1, 1, 1] and [0, 1, 0, 1, 2].
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    run_starts = np.cumsum(lengths) - lengths
    return run, np.arange(len(run)) - run_starts[run]


def tail_sums(weights: Array) -> Array:
    """Item i is the sum of `weights[i:]`. The result is one item longer than `weights`, and ends in 0."""
    sums = np.zeros(len(weights) + 1, weights.dtype)
    sums[-2::-1] = weights[::-1].cumsum()
    return sums


def row_tail_sums(table: Array) -> Array:
    """Item [..., i] is the sum of `table[..., i:]`. Unlike `tail_sums`, the result has no extra 0 at the end."""
    return table[..., ::-1].cumsum(axis=-1)[..., ::-1]


def head_sums(weights: Array) -> Array:
    """Item i is the sum of `weights[:i]`. The result is one item longer than `weights`, and starts with 0."""
    sums = np.zeros(len(weights) + 1, weights.dtype)
    sums[1:] = weights.cumsum()
    return sums


def sum_by_index(indices: Array, weights: Array, length: int) -> Array:
    """Add up the weights that have the same index. Unlike np.bincount, this keeps exact integers exact."""
    sums = np.zeros(length, weights.dtype)
    np.add.at(sums, indices.ravel(), weights.ravel())
    return sums


def batches(rows: Array, cells: int, most: int) -> list[Array]:
    """Split rows that need so many `cells` in all into even parts of about `most`. None is empty."""
    return np.array_split(rows, min(ceil_div(cells, most), len(rows))) if len(rows) else []


def size_class(sizes: Array) -> Array:
    """For batches that are padded to one size: numbers of one class differ by less than a factor of 2."""
    return np.asarray(np.frexp(sizes)[1])


def stacked(parts: Sequence[Array]) -> Array:
    """Stack arrays that have the same number of dimensions, padding each with zeros at the end of every axis."""
    table = np.zeros((len(parts), *np.max([part.shape for part in parts], axis=0)), parts[0].dtype)
    for number, part in enumerate(parts):
        table[number][tuple(slice(length) for length in part.shape)] = part
    return table


def combine_copies(combine: Callable[[Item, Item], Item], item: Item, count: int) -> Item:
    """Combine `count` copies of `item` by repeated squaring. `count` is at least 1."""
    result = item
    for bit in f"{count:b}"[1:]:
        result = combine(result, result)
        if bit == "1":
            result = combine(result, item)
    return result


def distinct(*keys: Array) -> tuple[Array, Array]:
    """Number the distinct combinations of some integer keys, in sorted order.

    Returns the index of one sample row for each combination, and the number of each row's combination.
    """
    packed, capacity = np.zeros(len(keys[0]), np.int64), 1
    for key in keys:
        least = int(key.min())
        size = int(key.max()) + 1 - least
        if capacity * size >= 2**62:  # renumber what is packed so far, so that it cannot overflow
            values, packed = np.unique(packed, return_inverse=True)
            capacity = len(values)
        if size > 1:
            packed, capacity = packed * size + (key.astype(np.int64) - least), capacity * size
    values, combination = np.unique(packed, return_inverse=True)
    sample_rows = np.empty(len(values), int)
    sample_rows[combination] = np.arange(len(combination))
    return sample_rows, combination
