"""Limits on a file's shape, which keep the time and memory of reading it in step with its filled cells."""

HEADER_WITHIN = 200  # rows that are not empty
MAX_COLUMNS = 5_000
MAX_EQUAL_ROWS = 10_000  # in a run in an ods file, which stores any number of them in a few bytes

_ALWAYS_ALLOWED = 2_000_000  # cells, whether filled or not
_CELLS_PER_FILLED = 20


def is_too_sparse(rows: int, columns: int, filled: int) -> bool:
    """Whether a table of this size would be large, and nearly all empty cells."""
    return rows * columns > max(_ALWAYS_ALLOWED, _CELLS_PER_FILLED * filled)
