"""A column of a user's list that gives an axis, and a list whose columns have been matched to the axes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

from rerolltables.errors import InputError
from rerolltables.inputs.lists.header_names import Meaning, axes_of
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.sheet_cells import is_blank, is_placeholder
from rerolltables.rows.question import DecidedBy, Role, Use
from rerolltables.tables.declare.axes import Axis

IGNORED = Role("own", by="user")


def group_name(cell: object) -> str:
    """Rows are one group whatever the case and the spaces of their names."""
    return " ".join(str(cell).casefold().split())


class Source(NamedTuple):
    """One column, or several that are read as one, and what it gives."""

    header: str
    meaning: Meaning
    cells: pa.ChunkedArray
    is_added: bool = False  # whether it is added to the axis, and is not the whole of it
    by: DecidedBy = "header"
    # Turns a cell into the text that the axis reads, and gives the header of the column that this came from.
    convert: Callable[[str], tuple[str, str]] | None = None
    other_headers: tuple[str, ...] = ()  # the other columns that `cells` were made from
    stays: bool = False  # whether its columns also stay in the table, as the user's own
    alias: str = ""  # the name that it was asked for by, if that stands for several columns
    pieces: tuple[str, ...] = ()  # what each of those columns is, like count and size
    is_first_part: bool = False  # whether its role is a part, although the others are added to it
    is_implied: bool = False  # whether it only follows from such a part, and so has no role
    note: str = ""  # how it is read, if the user could not guess that

    @property
    def headers(self) -> tuple[str, ...]:
        return (self.header, *self.other_headers)

    @property
    def name(self) -> str:
        """As `use` takes it."""
        return self.alias or " or ".join(self.headers)

    @property
    def is_chosen(self) -> bool:
        return self.by == "user"

    @property
    def role(self) -> Role:
        return Role("part" if self.is_added or self.is_first_part else "axis", self.meaning.name, self.by, self.alias)


@dataclass(frozen=True, eq=False)
class Columns:
    """One list, and what its columns are taken to be."""

    sheet: Sheet
    side: Side | None = None  # None if it has axes of both sides, or of neither
    sources: tuple[Source, ...] = ()
    is_side_chosen: bool = False
    label: str = ""  # if an earlier question gave it one
    roles: frozenset[tuple[str, Role]] = frozenset()  # the headers that have other roles than those of the sources
    ignored_words: frozenset[str] = frozenset()
    overruled: frozenset[str] = frozenset()  # the headers of axes that an option gives instead
    idle: frozenset[str] = frozenset()  # the headers of axes that play no part in any row
    passed_over: Mapping[str, str] = field(default_factory=dict)  # headers that name an axis but do not give it: why
    described: frozenset[Side] = frozenset()  # the sides that it describes, for which no example is used

    @cached_property
    def axes(self) -> set[str]:
        """The axes that its columns give whole."""
        return {name for source in self.sources if not source.is_added for name in axes_of(source.meaning)}

    @cached_property
    def used(self) -> set[str]:
        return {header for source in self.sources for header in source.headers}

    @cached_property
    def ignored(self) -> set[str]:
        """The headers that the user called their own."""
        return {header for header, role in self.roles if role == IGNORED}

    def headers_for(self, use: Use) -> list[str]:
        """Those that have the role `together` or `cost`, from the left."""
        headers = {header for header, role in self.roles if role.use == use}
        return [header for header in self.sheet.table.column_names if header in headers]

    @property
    def acting_side(self) -> Side:
        """The side of its groups. In a list that describes both sides, a group is the attacker's."""
        return self.side or ("defender" if self.described == {"defender"} else "attacker")

    def shared_name(self, header: str) -> str | None:
        """The first name in a column that several rows share. An empty cell may stand for the name above it."""
        seen: dict[str, str] = {}
        for cell in self.sheet.table[header].to_pylist():
            if seen and is_blank(cell):
                return [*seen.values()][-1]
            if group_name(cell) in seen:
                return str(cell)
            if not is_blank(cell):
                seen[group_name(cell)] = str(cell)
        return None

    def source_of(self, name: str) -> Source | None:
        return next((one for one in self.sources if one.meaning.name == name and not one.is_added), None)

    @cached_property
    def free(self) -> list[str]:
        """The headers that are neither used nor ignored. A wholly empty column cannot be an axis, so it is left out."""
        table, settled = self.sheet.table, self.used | self.ignored
        headers = (header for header in table.column_names if header not in settled)
        return [header for header in headers if not len(table) or self.texts(header)]

    @cached_property
    def undecided(self) -> list[str]:
        """Those of the free headers that have no role yet. When a question is asked again, they are the new ones."""
        decided = {header for header, _ in self.roles}
        return [header for header in self.free if header not in decided]

    def texts(self, header: str) -> list[str]:
        """The first distinct cells of a column that are not blank."""
        return self.sheet.first_texts(header)

    def holds_values(self, header: str, axis: Axis) -> bool:
        """Whether any of a column's first cells is a value of this axis."""
        for cell in self.texts(header):
            with suppress(InputError):
                if not is_placeholder(cell) and any(map(axis.counts, axis.expand(axis.cell_text(cell, None)))):
                    return True
        return False
