"""What a table is and how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from rerolltables.tables.declare.dice_rules import DiceRules
from rerolltables.tables.declare.kind import Kind


class ListKeys(NamedTuple):
    """What tells apart the rows of one of a user's lists."""

    names: tuple[str, ...]  # their own columns, like Build and Level
    axes: tuple[str, ...] = ()  # the axes that only this list gives
    title: str = ""  # what its rows are, like Builds


class TypedList(NamedTuple):
    """A list's cells, as the user typed them."""

    label: str  # its file's or its sheet's name
    cells: pa.Table
    decimal_mark: str | None
    merged: frozenset[tuple[int, int]]  # the row and column, from 0, of each cell that is merged with the one above


class Question(NamedTuple):
    """All that it takes to compute a table again."""

    keywords: Mapping[str, Any]  # of the table's function, without the lists, in a form that JSON can hold
    lists: tuple[TypedList, ...] = ()
    selection: Mapping[str, Any] = {}  # the keywords of `select`


@dataclass(frozen=True)
class Origin:
    """What a table is and how it was made. It travels with the rows, into every format that can hold it."""

    kind: Kind | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    dice_rules: DiceRules = field(default_factory=DiceRules)
    command: str = ""
    read_from: tuple[Path, ...] = ()
    caption: str = ""  # shown under the table on a terminal and in text files
    notes: tuple[str, ...] = ()  # what was assumed or left out
    lists: tuple[ListKeys, ...] = ()  # the attackers' list is first
    question: Question | None = None  # None if the rows cannot be computed again from it alone
    heading: str = ""  # a recipe's title for it
    may_have_gaps: bool = False  # whether bad rows or groups may leave results or axes empty
    similar_kind: Kind | None = None  # if the kind is uncertain, a similar one whose layout and chart can be used

    @property
    def names(self) -> tuple[str, ...]:
        """The user's own columns that name the rows of their lists."""
        return tuple(name for one in self.lists for name in one.names)

    @property
    def kind_or_similar(self) -> Kind | None:
        """The table whose layout and chart to use."""
        return self.kind or self.similar_kind

    @property
    def name(self) -> str:
        return self.kind.name if self.kind else "table"

    @property
    def title(self) -> str:
        return self.heading or (self.kind.title if self.kind else "Table")

    @property
    def details(self) -> str:
        return self.kind.details if self.kind else ""
