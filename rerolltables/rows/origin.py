"""What a table is and how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from rerolltables.rows.keys import Keys
from rerolltables.rows.question import Question, Selection
from rerolltables.tables.declare.dice_rules import DiceRules
from rerolltables.tables.declare.kind import Kind


class TypedList(NamedTuple):
    """A list's cells, as the user typed them."""

    label: str  # its file's or its sheet's name
    cells: pa.Table
    decimal_mark: str | None
    merged: frozenset[tuple[int, int]]  # the row and column, from 0, of each cell that is merged with the one above


@dataclass(frozen=True)
class Origin:
    """What a table is and how it was made. It travels with the rows, into every format that can hold it."""

    kind: Kind | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    dice_rules: DiceRules = field(default_factory=DiceRules)
    reroll: str = ""  # a sentence on what a reroll is in this table
    question: Question | None = None  # None if no one command for a table makes these rows
    other_command: str = ""  # what makes them then, if anything does
    selection: Selection = field(default_factory=Selection)  # the one that its command has
    typed_lists: tuple[TypedList, ...] | None = None  # None if the rows were not computed but read, from a file
    read_from: tuple[Path, ...] = ()
    caption: str = ""  # shown under the table on a terminal and in text files
    notes: tuple[str, ...] = ()  # what was assumed or left out
    keys: Keys = field(default_factory=Keys)
    heading: str = ""  # a recipe's title for it
    may_have_gaps: bool = False  # whether bad rows or groups may leave results or axes empty
    similar_kind: Kind | None = None  # if the kind is uncertain, a similar one whose layout and chart can be used

    @property
    def command(self) -> str:
        return self.question.command if self.question else self.other_command

    @property
    def rules_for_terminal(self) -> str:
        return f"{self.reroll} {self.dice_rules.for_terminal}".strip()

    @property
    def rules_for_readers(self) -> str:
        return f"{self.reroll} {self.dice_rules.for_readers}".strip()

    @property
    def lists_to_keep(self) -> tuple[TypedList, ...] | None:
        """The lists from which, with the question, the table can be computed again. None if it cannot be."""
        return self.typed_lists if self.question else None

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
