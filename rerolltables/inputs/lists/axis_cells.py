"""Read the cells of a user's list as values of axes. Each distinct cell is read once; a range makes several rows."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array, runs
from rerolltables.errors import InputError, quoted
from rerolltables.inputs.lists.header_names import Meaning, axes_of
from rerolltables.inputs.request import Request
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.sheet_cells import FOOTNOTE_MARKS, check_no_error, is_blank, text_of_cell
from rerolltables.notation.shorthands import Shorthand
from rerolltables.tables.declare.axes import Axis, Value, check_count
from rerolltables.tables.declare.deferred import pc
from rerolltables.tables.declare.kind import Kind

Reading = list[Mapping[str, Value]]  # the rows that one cell stands for, each as its values by axis

_ADVICE_FOR_MISSING_AXIS = {
    "target": ". For a die, write it with a d; for a fixed number, use the table target",
    "defense_die": ". Use the table opposed",
}


class AxisCells(NamedTuple):
    """One column of a list, with a reading or an error for each of its distinct cells."""

    header: str
    meaning: Meaning
    readings: list[Reading]
    errors: dict[int, str]
    codes: Array  # for each row, the index of its distinct cell
    gaps: list[int]  # the distinct cells that count as empty

    @property
    def axes(self) -> list[str]:
        """The axes that any of its cells gives."""
        stated = (name for reading in self.readings for name in reading[0])
        return list(dict.fromkeys([*axes_of(self.meaning), *stated]))


def read_cells(
    cells: pa.ChunkedArray, header: str, meaning: Meaning, request: Request, decimal_mark: str | None, is_output: bool
) -> AxisCells:
    distinct = pc.unique(cells)
    gaps = []
    readings: list[Reading] = []
    errors = {}
    for code, cell in enumerate(distinct.to_pylist()):
        try:
            if isinstance(meaning, Shorthand):
                readings.append(_read_notation(cell, meaning, request.kind))
                continue
            axis = request.kind.list_axes[meaning.name]
            if _is_gap(cell, axis):
                gaps.append(code)
                values = _fill_gap(axis, request.values(meaning.name), is_output)
            elif isinstance(cell, str):
                values = list(axis.expand(axis.cell_text(cell, decimal_mark)))
            else:
                values = [axis.value(cell)]
            readings.append([{meaning.name: value} for value in values])
        except InputError as error:
            errors[code] = str(error)
            readings.append([{}])
    return AxisCells(header, meaning, readings, errors, np.asarray(pc.index_in(cells, distinct)), gaps)


def expand_ranges(columns: list[AxisCells]) -> tuple[Array, list[Reading]]:
    """Make a row for each value of each range. Returns the index of each row's source, and each column's values."""
    counts = [np.array([len(reading) for reading in column.readings], int)[column.codes] for column in columns]
    check_count(int(np.prod(counts, axis=0, dtype=float).sum()) - len(counts[0]))
    sources, position = runs(np.prod(counts, axis=0))
    values = []
    for column, count in reversed(list(zip(columns, counts, strict=True))):
        position, choices = np.divmod(position, count[sources])
        pairs = zip(column.codes[sources].tolist(), choices.tolist(), strict=True)
        values.append([column.readings[code][choice] for code, choice in pairs])
    return sources, values[::-1]


def _is_gap(cell: object, axis: Axis) -> bool:
    """A dash is an empty cell too, unless it is one of the axis's values."""
    if plain_text(str(cell)) != "-":
        return is_blank(cell)
    try:
        axis.value("-")
    except InputError:
        return True
    return False


def _fill_gap(axis: Axis, fallback: list[Value], is_output: bool) -> list[Value]:
    """The values that an empty cell stands for: the option or the default, if that is a single value.

    Otherwise they are `axis.in_empty_cell()`. If that is None, shown as `auto`, the list must be a table of ours.
    """
    if len(fallback) == 1:
        return fallback
    values = axis.in_empty_cell()
    if values and (is_output or values != [None]):
        return values
    raise InputError("the cell is empty")


def _read_notation(cell: Any, shorthand: Shorthand, kind: Kind) -> Reading:
    if is_blank(cell):
        if shorthand.replaces:
            raise InputError("the cell is empty")
        return [{}]
    check_no_error(cell)
    text = text_of_cell(cell).strip().rstrip(FOOTNOTE_MARKS)
    stated = {}
    for name, part in shorthand.read(text).items():
        if name not in kind.axes:
            advice = _ADVICE_FOR_MISSING_AXIS.get(name, "")
            raise InputError(f"{quoted(text)} gives a {name.replace('_', ' ')}, which {kind.name} lacks{advice}")
        stated[name] = list(kind.axes[name].expand(part.replace(",", ".") if name in shorthand.implies else part))
    check_count(prod(map(len, stated.values())))
    return [dict(zip(stated, values, strict=True)) for values in product(*stated.values())]
