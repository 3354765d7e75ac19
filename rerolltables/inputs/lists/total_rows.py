"""Find the rows of a user's list that only add up the others."""

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.notation.sheet_cells import number_in
from rerolltables.tables.declare.deferred import pc

_WORD = r"((grand|sub)[ -]?)?totals?|sum|average|avg|summe|gesamt|totaal|totale|totaux"
_MAX_TRIED = 100


def find_totals(table: pa.Table, label_headers: list[str], axis_headers: list[str], is_unreadable: Array) -> Array:
    """Which rows are totals. A label is not enough, since a monster may be called Average.

    A row is a total in two cases:
    - its axis cells are the sums of those above, and it has a word like Total in its label, or is last and unlabelled;
    - its label is just such a word, and its axis cells cannot be read.
    """
    is_named, is_suspect = np.zeros((2, len(table)), bool)
    for cells in (table[header] for header in label_headers if table[header].type == pa.string()):
        is_named |= _matches(cells, rf"^\s*({_WORD})\s*[:.]?\s*$")
        is_suspect |= _matches(cells, rf"\b({_WORD})\b")
        is_suspect[-1] |= cells.null_count == 1 and not cells[-1].is_valid
    is_total = is_named & is_unreadable
    for row in np.flatnonzero(is_suspect & ~is_total)[:_MAX_TRIED].tolist():
        every_row = np.flatnonzero(~is_total[:row])
        since_last_total = every_row[every_row > np.flatnonzero(is_total[:row]).max(initial=-1)]
        is_total[row] = any(
            len(above) > (0 if is_named[row] else 1) and _adds_up(table.select(axis_headers), above, row)
            for above in (since_last_total, every_row)
        )
    return is_total


def _matches(cells: pa.ChunkedArray, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern, ignore_case=True).fill_null(False))


def _adds_up(table: pa.Table, above: Array, row: int) -> bool:
    """Whether each filled cell of the row is the sum of the numbers in the rows above."""
    for cells in table.columns:
        total = sum(number_in(str(cell or 0)) or 0 for cell in cells.take(above).to_pylist())
        if cells[row].is_valid and number_in(str(cells[row].as_py())) != total:
            return False
    return True
