"""Align text in columns, for a monospaced font. `calc` uses this, so it must not load pyarrow."""

import unicodedata
from collections.abc import Sequence

GAP = "  "


def pad(texts: Sequence[str], *, left: bool) -> list[str]:
    """Pad one column's texts to the same width, aligned on the left or on the right."""
    widths = [display_width(text) for text in texts]
    widest = max(widths)
    spaces = [" " * (widest - width) for width in widths]
    return [text + space if left else space + text for text, space in zip(texts, spaces, strict=True)]


def join_columns(columns: Sequence[Sequence[str]]) -> str:
    """Put padded columns side by side. A blank first line is dropped."""
    return "\n".join(GAP.join(line).rstrip() for line in zip(*columns, strict=True)).removeprefix("\n")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A small table, with its first column aligned on the left and the others on the right."""
    return join_columns([pad(texts, left=place == 0) for place, texts in enumerate(zip(*rows, strict=True))])


def display_width(text: str) -> int:
    """East Asian characters take two places on a screen, and combining accents none."""
    if text.isascii():
        return len(text)
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
