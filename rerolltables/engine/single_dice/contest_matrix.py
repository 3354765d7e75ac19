"""Many opposed rolls as a matrix, with a line for each pair of rerolls.

The inputs are arrays that broadcast against each other, with a dimension for each axis of a grid. To bring rolls with
the same rerolls together, only the lines are sorted, and whole lines are copied at a time. A plain list of rolls is a
matrix with one roll in each line.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div
from rerolltables.engine.single_dice.lead_sums import Contests, styles

_BATCH_ROWS = 2**16  # small enough for the processor's caches, large enough that threads seldom wait for the GIL


class ContestMatrix:
    """`dice` are the offense's faces and rerolls, and then the defense's. `others` are any further inputs."""

    def __init__(self, dice: Sequence[Array], *others: Array) -> None:
        offense_faces, offense_rerolls, defense_faces, defense_rerolls = dice
        style = styles(offense_rerolls, defense_rerolls)
        columns = offense_faces.astype(float), offense_rerolls, defense_faces.astype(float), defense_rerolls, style
        self._shape = np.broadcast_shapes(*(values.shape for values in (*columns, *others)))
        self._down = [axis for axis, length in enumerate(style.shape) if length != 1]
        self._across = [axis for axis in range(len(self._shape)) if axis not in self._down]
        self.height, self.width = style.size, prod(self._shape[axis] for axis in self._across)
        self.contests = Contests(*map(self._from_grid, columns))
        self.others = [self._from_grid(values) for values in others]

    def in_batches(self, compute: Callable[..., Sequence[Array]], count: int, *matrices: Array) -> Array:
        """Call `compute` with each batch's Contests and its values of the `matrices`. It returns `count` arrays.

        In a batch, the rolls with the same style are consecutive. The result is `count` matrices.
        """
        height, width = self.height, self.width
        results = np.empty((count, height, width))
        if not results.size:
            return results
        lines_by_style = np.argsort(self.contests.style.ravel(), kind="stable")
        line_groups = np.array_split(lines_by_style, min(height * width // _BATCH_ROWS + 1, height))
        step = ceil_div(width, width // _BATCH_ROWS + 1)
        for lines, start in product(line_groups, range(0, width, step)):
            columns = slice(start, min(start + step, width))
            contests = Contests(*(_cells(matrix, lines, columns) for matrix in self.contests))
            batch = compute(contests, *(_cells(matrix, lines, columns) for matrix in matrices))
            for result, values in zip(results, batch, strict=True):
                result[lines, columns] = values.reshape(len(lines), columns.stop - columns.start)
        return results

    def to_grid(self, matrix: Array) -> Array:
        """Give a matrix of results the shape of all the inputs."""
        axes = self._down + self._across
        grid = matrix.reshape([self._shape[axis] for axis in axes])
        return np.ascontiguousarray(grid.transpose(np.argsort(axes)))

    def _from_grid(self, values: Array) -> Array:
        """Reshape an input to a matrix. A dimension along which the input is constant keeps a length of 1."""
        full_shape = list(values.shape)
        for axes in self._down, self._across:
            if any(values.shape[axis] != 1 for axis in axes):
                for axis in axes:
                    full_shape[axis] = self._shape[axis]
        height, width = (prod(full_shape[axis] for axis in axes) for axes in (self._down, self._across))
        return np.broadcast_to(values, full_shape).transpose(self._down + self._across).reshape(height, width)


def _cells(matrix: Array, lines: Array, columns: slice) -> Array:
    """The values in these lines and columns, line after line."""
    if matrix.shape[1] > 1:
        matrix = matrix[:, columns]
    if matrix.shape[0] > 1:
        matrix = matrix[lines]
    return np.broadcast_to(matrix, (len(lines), columns.stop - columns.start)).ravel()
