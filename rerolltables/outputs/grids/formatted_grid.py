"""A grid with all that a reader sees: headings, labels, cell texts, winners and notes. Outputs only draw it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from rerolltables.engine.arrays import ceil_div
from rerolltables.errors import InputError, Remedy, listed
from rerolltables.outputs.grids.best import Direction, best_direction
from rerolltables.outputs.grids.grid import Grid, Winners
from rerolltables.outputs.grids.row_choice import legend_of
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.axes import Axis, Words
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kind import Best
from rerolltables.tables.declare.number_axis import Numbers

BEST = Column("best", "Best", "The column that wins this row.", "text", stays_on_screen=True)

_PAGE_WIDTH, _LABEL_WIDTH, _NARROWEST_BODY = 120, 15, 50  # in characters, for printing


class Heading(NamedTuple):
    text: str
    span: int  # how many columns of cells it stands over


class PrintedPart(NamedTuple):
    """As many of a grid's columns as fit across a page."""

    headings: list[list[Heading]]  # a row of headings for each table column that goes across
    cells: list[list[str]]


@dataclass(frozen=True)
class FormattedGrid:
    grid: Grid
    indexed: IndexedTable  # the table that the grid was made from
    origin: Origin
    best: Best = False
    places: int | None = None  # the decimals of its cells as they are printed; None for all

    def __post_init__(self) -> None:
        if self.best and not self.grid.cols:
            raise InputError(
                "the best is chosen among the columns that go across",
                remedies=[Remedy("To put the choices there", "cols")],
            )

    @cached_property
    def labels(self) -> list[list[str]]:
        """For each table column that goes down, its text in each row of the grid."""
        return [[column.show(key[at]) for key in self.grid.row_keys] for at, column in enumerate(self.grid.rows)]

    @cached_property
    def headings(self) -> list[list[str]]:
        """For each table column that goes across, its text over each column of the grid."""
        return [[column.show(key[at]) for key in self.grid.col_keys] for at, column in enumerate(self.grid.cols)]

    @property
    def down_titles(self) -> list[str]:
        return [f"{column.label} ↓" for column in self.grid.rows]

    @property
    def across_titles(self) -> list[str]:
        return [f"{column.label} →" for column in self.grid.cols]

    @cached_property
    def winners(self) -> Winners | None:
        return self.grid.winners(self.direction == "lowest", self.places) if self.direction else None

    @cached_property
    def direction(self) -> Direction | None:
        return best_direction(self.indexed, [column.name for column in self.grid.rows], self.grid.value, self.best)

    @property
    def title(self) -> str:
        """What was asked, like "Builds against monsters: chance of success"."""
        lists, subject = self.origin.keys.lists, self.origin.title
        if self.origin.heading and self.origin.heading != getattr(self.origin.kind, "title", ""):
            return subject
        if lists and all(one.title for one in lists):
            in_lists = {name for one in lists for name in one.names}
            shown = (column for column in self.grid.rows + self.grid.cols if column.name not in in_lists)
            by = [column.label.lower() for column in shown if self.indexed.count([column.name]) > 1]
            subject = " against ".join([lists[0].title, *(one.title[0].lower() + one.title[1:] for one in lists[1:])])
            subject += f", by {listed(by)}" if by else ""
        return f"{subject}: {self.grid.value.label.lower()}"

    @property
    def lead(self) -> Column:
        """The column that follows BEST. It is shown in the same way as the cells."""
        description, value = "How far the best is ahead of the runner-up.", self.grid.value
        return Column(
            "lead", "Lead", description, value.style, avoids_0_and_1=value.avoids_0_and_1, stays_on_screen=True
        )

    def cells_note(self, *, with_name: bool = True, with_advice: bool = False) -> str:
        advice = "what to do, and then the " if with_advice else ""
        name = f" ({self.grid.value.name})" if with_name else ""
        return f"In each cell: {advice}{self.grid.value.label.lower()}{name}."

    @property
    def across_note(self) -> str:
        """For outputs that have no corner in which to put `across_titles`."""
        return f"Across: {listed(column.label.lower() for column in self.grid.cols)}." if self.grid.cols else ""

    @property
    def legend(self) -> str:
        return legend_of(self.grid.rows + self.grid.cols)

    @property
    def constants_note(self) -> str:
        return self.indexed.constants([column.name for column in self.grid.rows + self.grid.cols])

    @property
    def notable_constants_note(self) -> str:
        shown = [column.name for column in self.grid.rows + self.grid.cols]
        return notable_constants(self.indexed, self.origin, shown)

    def printed_parts(self, decimal_comma: bool) -> list[PrintedPart]:
        """The texts of the grid, split into parts of equal width that each fit across a page."""
        cells = [show_cells(self.grid.value, row, self.places, decimal_comma) for row in self.grid.cells.tolist()]
        if not cells:
            return []
        headings = self.headings
        if self.winners:
            leads = show_cells(self.lead, self.winners.lead.tolist(), self.places, decimal_comma)
            for row, name, lead in zip(cells, self.winners.names, leads, strict=True):
                row += [name or "", lead]
            headings = [[*row, "", ""] for row in headings[:-1]] + [[*headings[-1], BEST.name, self.lead.name]]

        columns = len(cells[0])
        words = [word for row in headings[-1:] for text in row for word in text.split()]  # a heading may wrap
        cell_width = 2 + max(len(text) for row in [*cells, words] for text in row)
        room = max(_PAGE_WIDTH - _LABEL_WIDTH * len(self.grid.rows), _NARROWEST_BODY)
        per_part = ceil_div(columns, ceil_div(columns * cell_width, room))
        parts = []
        for start in range(0, columns, per_part):
            part = slice(start, start + per_part)
            parts.append(PrintedPart(_merged([row[part] for row in headings]), [row[part] for row in cells]))
        return parts


def show_cells(column: Column, values: Iterable[Any], places: int | None, decimal_comma: bool) -> list[str]:
    """Values of one column as people read them: `d100`, `2x`, `78.25%`."""
    texts = [column.show(value, places) for value in values]
    if decimal_comma and column.style != "text":
        return [text.replace(".", ",") for text in texts]
    return texts


def notable_constants(indexed: IndexedTable, origin: Origin, shown: Iterable[str] = ()) -> str:
    """Like `IndexedTable.constants`, but without unremarkable values, such as a modifier of 0."""
    parameters = origin.kind_or_similar.parameters if origin.kind_or_similar else {}
    unsaid = list(shown)
    for name, column in indexed.columns.items():
        default = parameters[name].default if name in parameters else None
        if column.axis and all(_is_unremarkable(column.axis, value, default) for value in indexed.filled(name)):
            unsaid.append(name)
    return indexed.constants(unsaid)


def _is_unremarkable(axis: Axis, value: Any, default: Any) -> bool:
    """Whether a value changes nothing, or is a default that nobody would ask about: 0, 1, empty, or a plain choice."""
    if isinstance(axis, Numbers) and axis.neutral is not None and value == axis.neutral:
        return True
    is_default = default is not None and axis.show(value) == str(default).replace("_", " ")
    return is_default and (isinstance(axis, Words) or value in (None, 0, 1, "0"))


def sentences(*notes: str) -> str:
    """Join notes into a paragraph, skipping the empty ones."""
    return " ".join(note for note in notes if note)


def _merged(headings: list[list[str]]) -> list[list[Heading]]:
    """Merge neighbouring headings that are equal, and that stand under equal headings."""
    merged = []
    for depth in range(len(headings)):
        paths = zip(*headings[: depth + 1], strict=True)
        merged.append([Heading(path[-1], len(list(run))) for path, run in groupby(paths)])
    return merged
