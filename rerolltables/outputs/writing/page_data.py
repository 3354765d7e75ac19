"""The data behind a page, offline or in the app: the table's rows, and what the page's scripts need to know."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.outputs.grids.formatted_grid import notable_constants
from rerolltables.outputs.writing.page_opening import THROW, Opening, level_texts, opening_of
from rerolltables.outputs.writing.page_words import PageWords
from rerolltables.rows.files.cell_text import DECIMALS, FORMULA_START, PLAIN_NUMBER, cell_texts
from rerolltables.rows.files.output_options import FILTER, FILTER_WORDS, OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.tables.common import DISTRIBUTION
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import pc

_UNIT = 1e8  # results keep eight decimals, two more than the page ever shows
_TINY = 1e-4  # smaller results keep five significant digits instead


def page_json(indexed: IndexedTable, origin: Origin, output: OutputOptions) -> str:
    opening = opening_of(indexed, origin, output)
    words = PageWords(opening.indexed, origin)
    data = {
        "name": origin.name,
        "length": len(indexed.table),
        "title": origin.title,
        "fixed": notable_constants(indexed, origin),
        "view": {name: text for name, text in output.view.items() if name not in (FILTER, FILTER_WORDS)},
        "names": opening.names,
        "subjects": [{"keys": keys, "isDefender": is_defender} for keys, is_defender in opening.subjects],
        "ownKeys": [name for name in origin.keys.of_lists if indexed.columns[name].users_own],
        "keys": opening.keys,
        "layout": opening.layout._asdict(),
        "openingRow": opening.row,
        "isFiltered": origin.selection.leaves_out_rows,
        "hasGrid": opening.has_grid,
        "answer": words.answer(opening, output.best),
        "hasDistribution": bool(origin.kind and DISTRIBUTION in origin.kind.variants),
        "details": origin.details,
        "notes": origin.rules_for_readers,
        "assumed": origin.notes,
        "command": origin.command,
        "takesWhere": origin.selection.nearest is None,  # a condition would come before that search, and change it
        "formulaStart": FORMULA_START,
        "plainNumber": PLAIN_NUMBER,
        "decimalComma": output.decimal_comma,
        "columns": [_column(column, opening, words, output) for column in opening.indexed.columns.values()],
    }
    return json.dumps(data, separators=(",", ":"))


def _column(column: Column, opening: Opening, words: PageWords, output: OutputOptions) -> dict[str, Any]:
    """Describe one column.

    An axis or a name has `levels`, which are its distinct values, and each row's index among them in `codes`. Any other
    column has its CSV text in `cells`. A column of fractions also has `figures`, from which the page shows it.
    Numbers are joined into one text, which is many times quicker to write than a list.
    """
    cells, places = opening.indexed.table[column.name].combine_chunks(), output.places(DECIMALS)
    described: dict[str, Any] = {
        "name": column.name,
        "label": column.label,
        "description": column.description,
        "style": column.style,
        "isAxis": column.axis is not None,
        "isChance": column.is_chance,
        "mostlyNumbers": column.may_hold_numbers,
        "isInFile": column.name not in opening.only_on_the_page,
        "isMinor": column.name in (*opening.throw_columns, *words.minor_results),
    }
    if column.axis or column.name in opening.keys or any(column.name in keys for keys, _ in opening.subjects):
        described["codes"] = _joined(pa.array(opening.indexed.levels(column.name)[1]))
        described["levels"] = _levels(column, level_texts(opening.indexed, column.name, output), opening, words)
    elif column.style == "text":
        described["cells"] = cells.fill_null("").to_pylist()
    else:
        described["cells"] = _joined(cell_texts(cells, column, places))
        if column.style in ("percent", "decimal"):
            described["figures"] = _joined(pa.array(_shortened(np.asarray(cells)), from_pandas=True))
    return described


def _levels(column: Column, texts: Sequence[str], opening: Opening, words: PageWords) -> list[dict[str, Any]]:
    if column.name == THROW:
        throws = [
            [{"faces": die.faces, "showing": die.showing, "isTheirs": die.is_theirs} for die in opening.throws[text]]
            for text in texts
        ]
        return [{"text": text, "shown": text, "dice": dice} for text, dice in zip(texts, throws, strict=True)]
    levels = zip(texts, words.labels(column), words.meanings(column), words.conditions(column), strict=True)
    return [dict(zip(("text", "shown", "meaning", "condition"), level, strict=True)) for level in levels]


def _joined(cells: pa.Array) -> str:
    texts = cells.cast(pa.string()).fill_null("")
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), ",")[0].as_py())


def _shortened(values: Array) -> Array:
    """Round to eight decimals, to keep the page small.

    The page rounds again for display. So that it never sees a false tie, an inexact value whose last digit would be 0
    or 5 is moved one unit toward its true value.
    """
    scaled = np.round(values * _UNIT, 4)
    near = np.rint(scaled)
    is_rounded_to_one = (near == _UNIT) & (values < 1)
    near += np.where(near % 5 == 0, np.sign(scaled - near), 0)
    short = np.where(is_rounded_to_one, _UNIT - 1, near) / _UNIT
    tiny = np.flatnonzero((np.abs(values) < _TINY) & (values != 0))
    short[tiny] = [float(f"{value:.5g}") for value in values[tiny].tolist()]
    return np.asarray(short)
