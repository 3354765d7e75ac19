"""Numbers as people type them."""

import re
import unicodedata
from decimal import Decimal

from rerolltables.errors import InputError, quoted

_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
_LOOKALIKES = _DASHES | {ord("×"): "x", 0x200B: "", 0x200E: "", 0xFEFF: ""}
_NUMBER = re.compile(r"[+-]? ?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)


def plain_text(text: str) -> str:
    """Lower case, with ordinary minus signs and spaces, and none at the ends."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).strip().lower()


def parse_decimal(text: str, prefix: str = "", suffix: str = "") -> Decimal:
    """Read one number, which may wear a prefix or a suffix: `d100`, `2x`, `4+`, `60%`."""
    word = plain_text(text)
    bare = word.removeprefix(prefix).removesuffix(suffix).strip()
    if len(bare) > 400 or not _NUMBER.fullmatch(bare):
        hint = ". A range is written like 1..5" if re.fullmatch(r"\d+ ?(-|:|to) ?\d+", bare) else ""
        raise InputError(f"{quoted(text.strip())} is not a number{hint}")
    number = Decimal(bare.replace(" ", ""))
    return number.scaleb(-2) if suffix == "%" and word.endswith("%") else number


def bare_number(number: float) -> str:
    """The shortest text that reads back as this number, with no exponent."""
    text = format(Decimal(repr(number + 0)), "f")
    return text.removesuffix(".0")
