"""Tell a note under a table from its last rows. In doubt a row is kept, so that it is read or is a bad row."""

import re
from collections.abc import Sequence

from rerolltables.inputs.reading.find_header import Header, NumberedRow


def count_notes(last: Sequence[NumberedRow], header: Header) -> int:
    """How many of a table's last rows are notes. An empty row must set them off from the table."""
    for place in range(1, len(last)):
        if last[place][0] > last[place - 1][0] + 1:
            above, below = ([row for _, row in rows] for rows in (last[:place], last[place:]))
            if _are_notes(below, above, header):
                return len(below)
    return 0


def _are_notes(rows: Sequence[list[str]], above: Sequence[list[str]], header: Header) -> bool:
    """Notes are sentences in the first column that cannot be whole rows, or stray cells beside the table."""
    inside = [
        place for place, name in enumerate(header.names) if name.strip() or any(row[place].strip() for row in above)
    ]
    first, others = inside[0], inside[1:]
    for row in rows:
        filled = [cell for cell in row if cell.strip()]
        is_stray = len(filled) == 1 and not row[first].strip()
        is_words = bool(filled) and all(map(_is_prose, filled))
        if any(row[place].strip() for place in others) or not (is_stray or is_words):
            return False
    texts = [row[first] for row in rows if row[first].strip()]
    lacks_a_value = any(all(row[place].strip() for row in above) for place in header.known if place != first)
    return not texts or (lacks_a_value and any(map(_is_sentence, texts)))


def _is_prose(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]{3}", cell)) and not re.match(r"\W*\d*d[\d%{f]\b|\W*\d*d\d", cell, re.IGNORECASE)


def _is_sentence(cell: str) -> bool:
    """Whether it is more than a name like Full house."""
    return len(cell.split()) > 2 or bool(re.search(r"^\s*[*#†‡(]|:|\.\s*$", cell))
