"""Every combination of a table's axes, split into blocks in row order. The split never depends on the workers."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from math import ceil, prod
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array, ceil_div, runs
from rerolltables.rows.arrow_cells import arrow_type, to_arrow
from rerolltables.rows.conditions import Condition
from rerolltables.rows.factors import (
    Factor,
    Follower,
    OwnList,
    combinations,
    count_combinations,
    covering_grid,
    length_of,
    with_gaps,
)
from rerolltables.rows.stream import InMemory, Source
from rerolltables.rows.workers.helper_processes import helper_pool
from rerolltables.tables.declare.columns import PROBLEM, Column
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows
from rerolltables.tables.declare.kind import Kind

_BLOCK_SECONDS = 1.0


@dataclass(frozen=True)
class Sweep(Source):
    """The source that computes a table. Its rows are the combinations of its factors.

    In a factor, an axis of words or text holds indices into its vocabulary.
    """

    kind: Kind
    factors: tuple[Factor, ...]
    vocabularies: Mapping[str, tuple[str, ...]]
    options: Mapping[str, Any]
    lists: tuple[OwnList, ...] = ()
    followers: Mapping[str, Follower] = field(default_factory=dict)  # the axes that are in no factor

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The table's own columns, without those of the user's lists."""
        return self.kind.columns([name for name, value in self.options.items() if value])

    @cached_property
    def schema(self) -> pa.Schema:
        fields = [(column.name, self._type_of(column)) for column in self.columns]
        fields += [(one.name, one.type) for own in self.lists for one in own.cells.schema]
        return pa.schema([*fields, (PROBLEM.name, pa.string())] if self.has_problem_column else fields)

    @property
    def has_problem_column(self) -> bool:
        return any(own.problems is not None for own in self.lists)

    @property
    def rows(self) -> int:
        lengths = self._row_counts
        return int(lengths.sum()) * (self._combination_count // lengths.size) if lengths.size else 0

    @property
    def count(self) -> int:
        return ceil_div(self._combination_count, self._block_combinations)

    def block(self, number: int) -> pa.Table:
        rows = self._inputs(number)
        return self._table(rows, self._results(number, rows))

    @contextmanager
    def block_fetcher(self, jobs: int) -> Iterator[Callable[[int], pa.Table]]:
        def block(number: int) -> pa.Table:
            rows = self._inputs(number)
            return self._table(rows, run(number, lambda: self._results(number, rows)))

        # Only results are sent between processes. Helpers rebuild the inputs, which is faster than sending them.
        with helper_pool(self._results, self.count, jobs) as run:
            yield block

    def narrow(self, conditions: Sequence[Condition]) -> tuple[Source, Sequence[Condition]]:
        factors, remaining = list(self.factors), []
        filled_by_kernel = self.kind.rows_per_combination.axes if self.kind.rows_per_combination else {}
        inputs = self.kind.axes.keys() - filled_by_kernel.keys()
        for condition in conditions:
            places = [place for place, factor in enumerate(factors) if condition.names <= factor.keys() & inputs]
            owners = [own for own in self.lists if condition.names <= set(own.cells.column_names)]
            if owners:
                (place,) = (place for place, factor in enumerate(factors) if owners[0].key in factor)
                keep = np.asarray(condition.matches(owners[0].cells))[factors[place][owners[0].key]]
                factors[place] = {name: values[keep] for name, values in factors[place].items()}
                continue
            if not places:
                remaining.append(condition)
                continue
            factor = factors[places[0]]
            keep = np.asarray(condition.matches(pa.table({n: self._arrow(n, factor) for n in condition.names})))
            factors[places[0]] = {name: values[keep] for name, values in factor.items()}
        return replace(self, factors=tuple(factors)), remaining

    def distinct(self) -> Mapping[str, int]:
        if self.lists:
            return {}
        return {name: length_of(factor) for factor in self.factors for name in factor if name == next(iter(factor))}

    def fingerprint(self) -> str:
        members = [{**own.members.values, "sizes": own.members.sizes} for own in self.lists if own.members]
        axes = [{name: values.tolist() for name, values in factor.items()} for factor in (*self.factors, *members)]
        tables = [own.cells for own in self.lists]
        tables += [pa.table([own.problems], [PROBLEM.name]) for own in self.lists if own.problems]
        own = [InMemory(table).fingerprint() for table in tables]
        parts = self.kind.name, axes, self.vocabularies, self.options, own, self._block_combinations
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _span(self, number: int) -> tuple[int, int]:
        """The first combination of a block, and the one after its last."""
        start = number * self._block_combinations
        return start, min(start + self._block_combinations, self._combination_count)

    def _inputs(self, number: int) -> Rows:
        rows = self._rows_of(combinations(self.factors, *self._span(number)))
        if not self.kind.rows_per_combination:
            return rows
        owner, position = runs(self._lengths(rows))
        return self._rows_of({**rows.take(owner).arrays, "position": position})

    def _results(self, number: int, inputs: Rows | None = None) -> Results:
        """The results of a block. If its `inputs` have been made already, passing them saves time."""
        if self.kind.takes_grids and all(own.is_bad is None for own in self.lists):
            arrays, wanted = covering_grid(self.factors, *self._span(number))
            results = self.kind.kernel(Rows(arrays, self._parsed), self.options)
            return {name: np.asarray(results[name]).ravel()[wanted] for name in self.schema.names if name in results}
        return self._results_by_row(self._inputs(number) if inputs is None else inputs)

    def _results_by_row(self, rows: Rows) -> Results:
        good = self._good(rows.arrays)
        if good is None:
            results = self.kind.kernel(rows, self.options)
        elif good.any():
            results = with_gaps(self.kind.kernel(rows.take(good), self.options), good)
        else:
            nothing = np.full(len(rows), np.nan)
            made = (column for column in self.columns if column.name not in self.kind.axes)
            results = {
                column.name: EncodedText(nothing, [""]) if column.style == "text" else nothing for column in made
            }
        return {name: results[name] for name in self.schema.names if name in results}

    def _rows_of(self, arrays: Mapping[str, Array]) -> Rows:
        grouped = {own.side: own.members for own in self.lists if own.members and own.key in arrays}
        following = {name: one.values_in(arrays) for name, one in self.followers.items() if one.is_decided_by(arrays)}
        return Rows({**arrays, **following}, self._parsed, grouped)

    def _table(self, rows: Rows, results: Results) -> pa.Table:
        cells = {**rows.arrays, **results}
        arrays = [self._arrow(column.name, cells) for column in self.columns]
        arrays += [own_cells.take(rows[own.key]) for own in self.lists for own_cells in own.cells.columns]
        if problems := [own.problems.take(rows[own.key]) for own in self.lists if own.problems is not None]:
            arrays.append(reduce(_join_problems, problems))
        return pa.Table.from_arrays(arrays, schema=self.schema)

    def _arrow(self, name: str, cells: Mapping[str, Any]) -> pa.Array:
        values = cells[name]
        if name in self.vocabularies and not isinstance(values, EncodedText):
            values = EncodedText(values, self.vocabularies[name])
        array = to_arrow(values, self.schema.field(name).type)
        for own in self.lists:
            if name in own.hidden:
                array = pc.if_else(own.hidden[name][cells[own.key]], None, array)
        return array

    def _good(self, arrays: Mapping[str, Array]) -> Array | None:
        """Which of these rows have no problem; None if no list has any."""
        bad = [mask[arrays[own.key]] for own in self.lists if own.key in arrays and (mask := own.is_bad) is not None]
        return ~np.any(bad, axis=0) if bad else None

    def _lengths(self, rows: Rows) -> Array:
        """How many rows each combination makes. A combination with a problem makes one row."""
        assert self.kind.rows_per_combination
        good = self._good(rows.arrays)
        if good is None:
            return self.kind.rows_per_combination.length(rows, self.options)
        lengths = np.ones(len(rows), int)
        lengths[good] = self.kind.rows_per_combination.length(rows.take(good), self.options)
        return lengths

    def _type_of(self, column: Column) -> pa.DataType:
        if column.style == "number":
            is_fractional = any(factor[column.name].dtype.kind == "f" for factor in self._factors_of([column.name]))
            return pa.float64() if is_fractional else pa.int64()
        return arrow_type(column)

    def _factors_of(self, names: Sequence[str]) -> list[Factor]:
        return [factor for factor in self.factors if any(name in factor for name in names)]

    @cached_property
    def _parsed(self) -> dict[str, list[Any]]:
        return {name: list(map(self.kind.list_axes[name].parsed, texts)) for name, texts in self.vocabularies.items()}

    @cached_property
    def _combination_count(self) -> int:
        return count_combinations(self.factors)

    @cached_property
    def _row_counts(self) -> Array:
        rows_per_combination = self.kind.rows_per_combination
        if not rows_per_combination:
            return np.ones(1, int)
        keys = [own.key for own in self.lists if own.is_bad is not None or own.members]
        return self._lengths(self._rows_of(combinations(self._factors_of([*rows_per_combination.depends_on, *keys]))))

    @cached_property
    def _block_combinations(self) -> int:
        """The combinations in each block. Blocks are about equal, so that workers finish together."""
        if not self._combination_count:
            return 1
        group_size = prod(own.members.sizes.mean() for own in self.lists if own.members)
        rows_each = max(ceil(self._row_counts.max() * group_size), 1)
        most = min(max(self.kind.block_rows // rows_each, 1), self._combinations_per_second())
        return ceil_div(self._combination_count, ceil_div(self._combination_count, most))

    def _combinations_per_second(self) -> int:
        """How many combinations fit in a block of about one second."""
        cost = self.kind.cost
        if not cost:
            return self._combination_count
        arrays = {name: values for factor in self.factors for name, values in factor.items()}
        seconds = cost.seconds(*(self._parsed.get(name, arrays[name]) for name in cost.axes))
        last = max(place for place, factor in enumerate(self.factors) if any(name in factor for name in cost.axes))
        sharing = count_combinations(self.factors[last + 1 :])  # consecutive rows that share the expensive work
        return sharing * max(int(_BLOCK_SECONDS / seconds), 1)


def _join_problems(first: pa.Array, second: pa.Array) -> pa.Array:
    return pc.coalesce(pc.binary_join_element_wise(first, second, "; "), first, second)
