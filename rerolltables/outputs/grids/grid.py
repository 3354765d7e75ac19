"""A table's values in rows and columns. Table rows that would share a cell are an error, and never averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, Remedy, listed, some_of
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.workers.machine import FEWER_ROWS, check_memory
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kind import Layout

Key = tuple[Any, ...]  # one value for each of the columns that go down, or that go across


class Winners(NamedTuple):
    """The winning cells of each row of a grid."""

    marked: Array  # True for each winning cell
    names: list[str | None]  # the headings of each row's winning cells
    lead: Array  # how far the winner is ahead of the runner-up; NaN if there is no runner-up


@dataclass(frozen=True)
class Grid:
    rows: tuple[Column, ...]  # the table's columns that go down
    cols: tuple[Column, ...]  # those that go across
    value: Column
    row_keys: list[Key]
    col_keys: list[Key]
    cells: Array  # NaN where empty
    sources: Array  # the number of the table row in each cell; -1 where empty

    def winners(self, lowest: bool, places: int | None) -> Winners:
        """Find the highest, or lowest, cells of each row. Cells that differ only by rounding error tie.

        A row has no winner if its cells all look the same with this many decimals.
        """
        cells = np.nan_to_num(-self.cells if lowest else self.cells, nan=-np.inf)
        padded = np.pad(cells, ((0, 0), (2, 0)), constant_values=-np.inf)  # so that every row has a top two
        runner_up, top = np.sort(padded, axis=1)[:, -2:].T
        marked = np.isfinite(cells) & np.isclose(cells, top[:, None], rtol=1e-11, atol=0)
        lead = np.subtract(top, runner_up, out=np.full(len(top), np.nan), where=np.isfinite(runner_up))
        lead[marked.sum(axis=1) > 1] = 0
        ends = zip(*(end.reduce(self.cells, axis=1).round(11).tolist() for end in (np.fmin, np.fmax)), strict=True)
        look_alike = np.array(
            [self.value.show(low, places) == self.value.show(high, places) for low, high in ends], bool
        )
        look_alike &= np.isfinite(runner_up)
        marked[look_alike], lead[look_alike] = False, np.nan
        headings = [show_key(self.cols, key, " ") for key in self.col_keys]
        names = [some_of([headings[at] for at in np.flatnonzero(row)]) if row.any() else None for row in marked]
        return Winners(marked, names, lead)


def make_grid(indexed: IndexedTable, layout: Layout) -> Grid:
    if missing_axes := indexed.undetermined_axes(layout.rows + layout.cols):
        example = f"{missing_axes[0]}={indexed.levels(missing_axes[0])[0][0]}"
        remedies = [Remedy("To keep one value", "where", example), Remedy("To lay it out too", "rows")]
        raise InputError(f"several rows would fall into one cell, because of {listed(missing_axes)}", remedies=remedies)
    row_firsts, row = indexed.keys(layout.rows)
    col_firsts, col = indexed.keys(layout.cols)
    height, width = len(row_firsts), len(col_firsts)
    check_memory(32 * height * width, f"a grid of {height:,} by {width:,}", FEWER_ROWS)

    values = np.asarray(indexed.table[layout.values].cast(pa.float64(), safe=False))
    cells = np.full((height, width), np.nan)
    cells[row, col] = values
    if not np.allclose(cells[row, col], values, rtol=1e-12, atol=0, equal_nan=True):
        raise InputError("several rows would fall into one cell, and the axis that tells them apart is missing")
    sources = np.full((height, width), -1)
    sources[row, col] = np.arange(len(values))
    return Grid(
        rows=tuple(indexed.columns[name] for name in layout.rows),
        cols=tuple(indexed.columns[name] for name in layout.cols),
        value=indexed.columns[layout.values],
        row_keys=indexed.labels(layout.rows, row_firsts),
        col_keys=indexed.labels(layout.cols, col_firsts),
        cells=cells,
        sources=sources,
    )


def show_key(columns: Sequence[Column], key: Key, separator: str = ", ") -> str:
    """A combination of values as players write it. A die and its rerolls are joined, as in d340(5x)."""
    words: list[str] = []
    for place, (column, value) in enumerate(zip(columns, key, strict=True)):
        follows_its_die = place > 0 and column.name == columns[place - 1].name.removesuffix("die") + "rerolls"
        if follows_its_die and value is not None:
            words[-1] += f"({column.show(value)})"
        else:
            words.append(column.show(value))
    return separator.join(words)
