"""Every combination of a table's axes, split into blocks in row order. The split never depends on the workers."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from rerolltables.arrays import to_arrow
from rerolltables.columns import Column
from rerolltables.engine.common import Array, runs
from rerolltables.kind import Kind, Rows
from rerolltables.processes import shared_out
from rerolltables.stream import Held, Source

if TYPE_CHECKING:
    from rerolltables.conditions import Condition

OWN_ROW = "own_row"  # beside the axes from a user's file: which of its rows they came from


@dataclass(frozen=True)
class Sweep:
    """A factor is one axis, or all the axes from a user's file, which vary together. The first varies slowest."""

    kind: Kind
    factors: tuple[Rows, ...]
    options: Mapping[str, Any]
    own_columns: pa.Table | None = None

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.kind.columns(self.options.get("points", False))

    @cached_property
    def schema(self) -> pa.Schema:
        fractional = {name for factor in self.factors for name, values in factor.items() if values.dtype.kind == "f"}
        types = {"text": pa.string(), "whole": pa.int64(), "number": pa.int64()}
        fields = [
            (c.name, pa.float64() if c.style == "number" and c.name in fractional else types.get(c.style, pa.float64()))
            for c in self.columns
        ]
        return pa.schema([*fields, *(self.own_columns.schema if self.own_columns is not None else ())])

    @property
    def rows(self) -> int:
        lengths = self._listing_lengths
        return int(lengths.sum()) * (self._combination_count // lengths.size) if lengths.size else 0

    @property
    def count(self) -> int:
        return -(-self._combination_count // self._block_combinations)

    def over(self, names: Sequence[str]) -> Rows:
        """Every combination of just these axes."""
        factors = [factor for factor in self.factors if any(name in factor for name in names)]
        return _combinations(factors, 0, prod(map(_length, factors)))

    def block(self, number: int) -> pa.Table:
        rows = self._inputs(number)
        return self._table(rows | self.kind.kernel(rows, self.options))

    @contextmanager
    def shared(self, jobs: int) -> Iterator[Callable[[int], pa.Table]]:
        # Only the results travel between processes; the axes are quicker made again than sent.
        with shared_out(self._results, self.count, jobs) as results:
            yield lambda number: self._table(results(number) | self._inputs(number))

    def narrow(self, conditions: "Sequence[Condition]") -> "tuple[Source, Sequence[Condition]]":
        factors, remaining = list(self.factors), []
        for condition in conditions:
            places = [place for place, factor in enumerate(factors) if condition.names <= factor.keys() - {OWN_ROW}]
            for place in places:
                cells = {
                    c.name: self._arrow(c, factors[place][c.name]) for c in self.columns if c.name in condition.names
                }
                keep = np.asarray(condition.matches(pa.table(cells)))
                factors[place] = {name: values[keep] for name, values in factors[place].items()}
            remaining += [] if places else [condition]
        return replace(self, factors=tuple(factors)), remaining

    def distinct(self) -> Mapping[str, int]:
        if self.own_columns is not None:
            return {}
        return {name: len(values) for factor in self.factors for name, values in factor.items()}

    def fingerprint(self) -> str:
        axes = [{name: values.tolist() for name, values in factor.items()} for factor in self.factors]
        options = {name: value for name, value in self.options.items() if name != "tabletop"}
        own = self.own_columns is not None and Held(self.own_columns).fingerprint()
        return hashlib.sha256(repr((self.kind.name, axes, options, own, self._block_combinations)).encode()).hexdigest()

    def _inputs(self, number: int) -> dict[str, Array]:
        _keep_freed_memory()
        start = number * self._block_combinations
        rows = _combinations(self.factors, start, min(start + self._block_combinations, self._combination_count))
        if not self.kind.listing:
            return rows
        owner, position = runs(self.kind.listing.length(rows))
        return {name: values[owner] for name, values in rows.items()} | {"position": position}

    def _results(self, number: int) -> dict[str, Array]:
        results = self.kind.kernel(self._inputs(number), self.options)
        return {name: results[name] for name in self.schema.names if name in results}

    def _table(self, rows: Rows) -> pa.Table:
        arrays = [self._arrow(column, rows[column.name]) for column in self.columns]
        if self.own_columns is not None:
            arrays += [cells.take(rows[OWN_ROW]) for cells in self.own_columns.columns]
        return pa.Table.from_arrays(arrays, schema=self.schema)

    def _arrow(self, column: Column, values: Array) -> pa.Array:
        return to_arrow(values, self.schema.field(column.name).type, column.axis.choices if column.axis else ())

    @cached_property
    def _combination_count(self) -> int:
        return prod(map(_length, self.factors))

    @cached_property
    def _listing_lengths(self) -> Array:
        listing = self.kind.listing
        return listing.length(self.over(listing.depends_on)) if listing else np.ones(1, int)

    @cached_property
    def _block_combinations(self) -> int:
        """Blocks are all about the same size, so that workers finish together."""
        most = max(self.kind.block_rows // int(self._listing_lengths.max(initial=1)), 1)
        return -(-self._combination_count // -(-self._combination_count // most)) if self._combination_count else 1


@cache
def _keep_freed_memory() -> None:
    """Having freed one large array, glibc keeps such memory for reuse, instead of paging it in for every block."""
    np.empty(31 * 2**20, np.uint8)


def _length(factor: Rows) -> int:
    return len(next(iter(factor.values())))


def _combinations(factors: Sequence[Rows], start: int, stop: int) -> dict[str, Array]:
    """The combinations numbered start..stop."""
    if stop <= start:
        return {name: values[:0] for factor in factors for name, values in factor.items()}
    rows = {}
    stride = 1  # the rows for which a factor keeps one value
    for factor in reversed(factors):
        length = _length(factor)
        held = stride if length > 1 else stop
        first, last = start // held, (stop - 1) // held
        for name, values in factor.items():
            cycle = np.tile(np.roll(values, -(first % length)), (last - first) // length + 1)[: last + 1 - first]
            if length == 1:
                cycle = np.broadcast_to(cycle, stop - start)
            elif held > 1:
                cycle = cycle.repeat(np.diff(np.clip(np.arange(first, last + 2) * held, start, stop)).astype(np.intp))
            rows[name] = cycle
        stride *= length
    return rows
