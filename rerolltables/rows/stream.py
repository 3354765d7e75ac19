"""A table that is not yet in memory: numbered blocks of rows, and what is known about them."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import pyarrow as pa

from rerolltables.engine import kernel_progress
from rerolltables.engine.arrays import ceil_div
from rerolltables.errors import Remedy
from rerolltables.rows.conditions import Condition
from rerolltables.rows.nearest import Nearest
from rerolltables.rows.origin import Origin
from rerolltables.rows.sorting import SortKey, sort_rows
from rerolltables.rows.workers.machine import FEWER_ROWS, check_memory
from rerolltables.rows.workers.progress import progress_bar
from rerolltables.rows.workers.threads import Result, in_order
from rerolltables.tables.declare.columns import Column

_IN_MEMORY_BLOCK_ROWS = 2**18


class Source(Protocol):
    """Where blocks come from. Each block can be fetched independently, from any thread."""

    @property
    def rows(self) -> int: ...

    @property
    def count(self) -> int: ...

    def block(self, number: int) -> pa.Table: ...

    def block_fetcher(self, jobs: int) -> AbstractContextManager[Callable[[int], pa.Table]]:
        """Yield a function like `block`, for `jobs` threads that will fetch every block. It may start helpers."""
        return nullcontext(self.block)

    def narrow(self, conditions: Sequence[Condition]) -> "tuple[Source, Sequence[Condition]]":
        """Skip what cannot match. Also returns the conditions that rows must still be tested against."""
        return self, conditions

    def distinct(self) -> Mapping[str, int]:
        """How many values each axis has, if every combination of them is a row."""
        return {}

    def fingerprint(self) -> str:
        """Text that identifies the blocks, so that an interrupted write can be resumed."""


@dataclass(frozen=True)
class Stream:
    source: Source
    schema: pa.Schema
    columns: tuple[Column, ...]
    origin: Origin
    conditions: tuple[Condition, ...] = ()
    jobs: int = 1
    progress: bool = False
    order: tuple[SortKey, ...] = ()
    nearest: Nearest | None = None
    has_chosen_columns: bool = False  # by --columns

    @classmethod
    def of(cls, table: pa.Table, columns: Sequence[Column], origin: Origin) -> "Stream":
        return cls(InMemory(table), table.schema, tuple(columns), origin)

    @property
    def rows(self) -> int | None:
        """The number of rows, if it is known without computing them."""
        return None if self.conditions or self.nearest else self.source.rows

    @cached_property
    def names(self) -> list[str]:
        """The user's own columns that name the rows of their lists."""
        own = {column.name for column in self.columns if column.users_own}
        return [name for name in self.origin.keys.of_lists if name in own]

    @property
    def row_bytes(self) -> int:
        """Roughly what a row takes in memory."""
        return sum(24 if column.style == "text" else 8 for column in self.columns)

    def selected(self, table: pa.Table) -> pa.Table:
        """Filter one of the source's blocks. Unwanted columns are dropped too, unless sorting may still need them."""
        for condition in self.conditions:
            table = table.filter(condition.matches(table))
        return table if self.order or self.nearest else table.select(self.schema.names)

    def blocks(self) -> Iterator[pa.Table]:
        """Every block that has rows, in order."""
        return self.converted(lambda table: table)

    def converted(self, convert: Callable[[pa.Table], Result]) -> Iterator[Result]:
        """Like `blocks`, but each block is passed through `convert` in the thread that computed it."""
        return self.sorted()._filtered_blocks(convert)

    def sorted(self) -> "Stream":
        """The same table, with `nearest` and its sorting done. Those take all the rows in memory."""
        if not (self.order or self.nearest):
            return self
        check = self._memory_check("sorting", FEWER_ROWS)
        check(0 if self.conditions else self.source.rows)
        table = self._gather(self._filtered_blocks(lambda table: table), check)
        if len(table) and self.nearest:
            table = self.nearest.rows(table)
        if len(table) and self.order:
            table = sort_rows(table, self.order)
        return self.with_rows(table.select(self.schema.names))

    def with_columns(self, columns: Sequence[Column]) -> "Stream":
        schema = pa.schema([self.schema.field(column.name) for column in columns])
        origin = replace(self.origin, keys=self.origin.keys.within(schema.names))
        return replace(self, columns=tuple(columns), schema=schema, origin=origin, has_chosen_columns=True)

    def names_first(self) -> "Stream":
        """Move the columns of a user's names to the front, unless the user chose the columns."""
        names = [column for column in self.columns if column.name in self.names]
        if self.has_chosen_columns or not names:
            return self
        return self.with_columns([*names, *(column for column in self.columns if column not in names)])

    def collect(self, check: Callable[[int], None]) -> pa.Table:
        """All the rows. `check` may refuse their number, in advance if it is known and otherwise as they arrive."""
        check(self.rows or 0)
        return self._gather(self.blocks(), check)

    def in_memory(self, purpose: str, advice: str | Remedy = FEWER_ROWS) -> pa.Table:
        """All the rows, if there is room for them and for a working copy."""
        return self.collect(self._memory_check(purpose, advice))

    def with_rows(self, table: pa.Table) -> "Stream":
        """The same table, with these rows."""
        return replace(self, source=InMemory(table), conditions=(), order=(), nearest=None)

    def _filtered_blocks(self, convert: Callable[[pa.Table], Result]) -> Iterator[Result]:
        count = self.source.count

        def task(number: int) -> list[Result]:
            reported = 0

            def report(share: float) -> None:
                nonlocal reported
                rows = max(int(share * self._block_rows), reported)
                done(rows - reported)
                reported = rows

            token = kernel_progress.listener.set(report)
            try:
                table = self.selected(whole := block(number))
            finally:
                kernel_progress.listener.reset(token)
            done(len(whole) - reported)
            return [convert(table)] if len(table) else []

        bar = progress_bar(self.progress, self.origin.name, self.source.rows)
        with self.source.block_fetcher(self.jobs) as block, bar as done:
            for results in in_order(task, range(count), self.jobs if count > 1 else 1):
                yield from results

    @cached_property
    def _block_rows(self) -> int:
        return self.source.rows // self.source.count

    def _memory_check(self, purpose: str, advice: str | Remedy) -> Callable[[int], None]:
        return lambda rows: check_memory(2 * rows * self.row_bytes, f"{purpose} {rows:,} rows", advice)

    def _gather(self, blocks: Iterator[pa.Table], check: Callable[[int], None]) -> pa.Table:
        tables, rows = [], 0
        for table in blocks:
            tables.append(table)
            rows += len(table)
            if self.rows is None:
                check(rows)
        return pa.concat_tables(tables) if tables else self.schema.empty_table()


@dataclass(frozen=True)
class InMemory(Source):
    """The source of rows that are already in memory."""

    table: pa.Table

    @property
    def rows(self) -> int:
        return len(self.table)

    @property
    def count(self) -> int:
        return ceil_div(self.rows, _IN_MEMORY_BLOCK_ROWS)

    def block(self, number: int) -> pa.Table:
        return self.table.slice(number * _IN_MEMORY_BLOCK_ROWS, _IN_MEMORY_BLOCK_ROWS)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for cells in self.table.columns:
            digest.update(repr(cells.to_pylist()).encode() if cells.type == pa.string() else cells.to_numpy().tobytes())
        return digest.hexdigest()
