"""Turn whole columns into the text of CSV cells: no exponents, no minus zero, and no formulas."""

import numpy as np
import pyarrow as pa

from rerolltables.notation.numerals import bare_number
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import pc

DECIMALS = 6

# A spreadsheet would run text that starts like this as a formula, so we prefix an apostrophe. Our reader removes it.
_FULL_WIDTH = "\uff1d\uff0b\uff0d\uff20"  # = + - and @, as East Asian keyboards type them
FORMULA_START = rf"'*(?:\s*[=+\-@{_FULL_WIDTH}]|[\t\r])"
PLAIN_NUMBER = r"^-\d+(\.\d+)?$"  # in a column of numbers, this needs no apostrophe


def cell_texts(cells: pa.Array, column: Column, places: int | None, mark: str = ".") -> pa.Array:
    """Format a column. Results get `places` decimals, and other numbers as many as they need. Nulls stay null."""
    if not pa.types.is_floating(cells.type):
        return cells.cast(pa.string())
    if places is None or column.style == "number":
        texts = _shortest(cells)
    else:
        texts = _chances(np.asarray(cells), places) if column.avoids_0_and_1 else _fixed(np.asarray(cells), places)
    return texts if mark == "." else pc.replace_substring(texts, ".", mark)


def csv_texts(texts: pa.Array, separator: str, mostly_numbers: bool = False) -> pa.Array:
    """Escape a user's text so that it cannot run as a formula, and quote it where CSV requires."""
    guarded = pc.replace_substring_regex(texts, f"^({FORMULA_START})", r"'\1")
    texts = pc.if_else(pc.match_substring_regex(texts, PLAIN_NUMBER), texts, guarded) if mostly_numbers else guarded
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    # Any separator, not just this file's: a spreadsheet that splits at another must not find a formula after it.
    needs_quotes = f'[{separator}"\r\n]|[,;\t]"?{FORMULA_START}'
    return pc.if_else(pc.match_substring_regex(texts, needs_quotes), in_quotes, texts)


def _shortest(cells: pa.Array) -> pa.Array:
    texts = pc.add(cells, 0.0).cast(pa.string())
    exponents = pc.match_substring(texts, "e").fill_null(False)
    spelled_out = [bare_number(value) for value in cells.filter(exponents).to_pylist()]
    return pc.replace_with_mask(texts, exponents, pa.array(spelled_out, pa.string()))


def _chances(values: np.ndarray, places: int) -> pa.Array:
    """Format chances so that none wrongly rounds to 0 or 1.

    Such a chance gets more decimals, up to DECIMALS. If that is not enough, it becomes 0.000001 or 0.999999.
    """
    is_uncertain, unit = (values > 0) & (values < 1), 10**places
    if places >= DECIMALS:
        return _fixed(np.where(is_uncertain, np.clip(values, 1 / unit, 1 - 1 / unit), values), places)
    needs_digits = is_uncertain & np.isin(np.rint(np.round(values * unit, 5)), (0, unit))
    texts = _fixed(values, places)
    return pc.replace_with_mask(texts, pa.array(needs_digits), _chances(values[needs_digits], places + 1))


def _fixed(values: np.ndarray, places: int) -> pa.Array:
    missing, unit = np.isnan(values), 10**places
    values = np.where(missing, 0, values)
    if np.abs(values).max(initial=1) * unit > 1e12:
        return pa.array([f"{value:z.{places}f}" for value in values.tolist()], pa.string(), mask=missing)
    # The inner rounding removes floating-point noise, so that an exact half rounds the same way on every machine.
    scaled = np.rint(np.round(values * unit, 5)).astype(np.int64)
    texts = pc.ascii_lpad(pa.array(np.abs(scaled), mask=missing).cast(pa.string()), places + 1, "0")
    if places:
        texts = pc.binary_replace_slice(texts, -places, -places, ".")
    if (scaled < 0).any():
        texts = pc.if_else(scaled < 0, pc.binary_replace_slice(texts, 0, 0, "-"), texts)
    return texts
