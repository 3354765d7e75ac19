"""Find installed fonts for the characters that matplotlib's default font lacks, such as Japanese."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font


@contextmanager
def without_font_messages() -> Iterator[None]:
    """Hide matplotlib's message for each missing character, and for each font that lacks a weight such as bold."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return "Failed to find font weight" not in record.getMessage()

    logger = logging.getLogger("matplotlib.font_manager")
    logger.addFilter(is_wanted)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            yield
    finally:
        logger.removeFilter(is_wanted)


@without_font_messages()
def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The font families to add after the default one, and the characters that no installed font has."""
    missing = _lacking(findfont(FontProperties()), {letter for letter in text if not letter.isspace()})
    families = []
    # The Last Resort font claims every character, but draws only boxes.
    for family in sorted({font.name for font in fontManager.ttflist if not font.name.startswith("Last Resort")}):
        if not missing:
            break
        still_missing = _lacking(findfont(FontProperties(family=[family])), missing)
        if still_missing != missing:
            families.append(family)
            missing = still_missing
    return families, missing


def _lacking(font_path: str, letters: set[str]) -> set[str]:
    glyphs = get_font(font_path).get_charmap()
    return {letter for letter in letters if ord(letter) not in glyphs}
