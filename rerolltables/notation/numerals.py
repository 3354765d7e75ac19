"""Numbers as people type them."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from rerolltables.errors import InputError, quoted

_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
_LOOKALIKES = _DASHES | {ord("×"): "x", 0x200B: "", 0x200E: "", 0xFEFF: ""}
_NUMBER = re.compile(r"[+-]? ?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?"
_DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+( .*)?|\d+/\d+|\d+\.?[- /]?{_MONTH}([- /]\d+)?|{_MONTH}[- /]\d+")
_RANGE = re.compile(r"(.*?[^.])\.\.([^.:][^:]*)(?::(.+))?")


def plain_letters(text: str) -> str:
    """Replace typographic dashes, spaces and other lookalikes by their plain forms, and strip the ends."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).strip()


def plain_text(text: str) -> str:
    """Like `plain_letters`, and in lower case."""
    return plain_letters(text).lower()


def parse_decimal(text: str, prefix: str = "", suffix: str = "", ignored_marks: str = "") -> Decimal:
    """Parse one number, like `d100`, `2x`, `60%` or `4+`.

    The `prefix` and `suffix` are optional in the text, and any `ignored_marks` at its end are skipped.
    """
    word = plain_text(text)
    bare = word.rstrip(ignored_marks).removeprefix(prefix).removesuffix(suffix).strip()
    if len(bare) > 400 or not _NUMBER.fullmatch(bare):
        raise InputError(f"{quoted(text.strip())} is not a number{_hint(bare)}")
    number = Decimal(bare.replace(" ", ""))
    return number.scaleb(-2) if suffix == "%" and word.endswith("%") else number


def refuse_dotted_thousands(text: str) -> None:
    """Refuse a number like `1.000`, which means a thousand in some countries and one in others."""
    if match := re.fullmatch(r"[^\d.]*(?:1d)?([1-9]\d{0,2})\.(\d{3})[^\d.]*", plain_text(text)):
        small = f"{match[1]}.{match[2]}".rstrip("0").rstrip(".")
        raise InputError(
            f"{quoted(text.strip())} could have thousands or decimals; write {match[1]}{match[2]} or {small}"
        )


def refuse_date(text: str) -> None:
    """Refuse a date where a roll belongs."""
    if _DATE.fullmatch(plain_text(text)):
        advice = "If a spreadsheet made it from a range like 1-4, type the roll, like d4"
        raise InputError(f"{quoted(text)} is a date, not a roll. {advice}")


def parse_range(
    text: str, read_end: Callable[[str], Decimal], read_step: Callable[[str], Decimal] = parse_decimal
) -> tuple[Decimal, Decimal, Decimal]:
    """Parse `1..5` or `100..1000:50` into its first value, last value and step."""
    text = text.strip()
    if worded := re.fullmatch(r"(.+?)\s*\b(?:step|by|every|in steps of)\s*(\S+)", text, re.IGNORECASE):
        raise InputError(f"a step follows a colon, so write {quoted(text)} as {worded[1]}:{worded[2]}")
    match = _RANGE.fullmatch(text)
    if not match:
        raise InputError(f"{quoted(text)} is not a range; write it like 1..5 or 100..1000:50")
    first, last, step = read_end(match[1]), read_end(match[2]), read_step(match[3] or "1")
    if step <= 0:
        raise InputError(f"the step of {quoted(text)} must be more than zero")
    if last < first:
        raise InputError(f"the range {quoted(text)} runs backward; put the smaller number first")
    return first, last, step


def bare_number(number: float) -> str:
    """The shortest text that reads back as this number, with no exponent."""
    text = repr(number + 0)
    if "e" in text or "n" in text:  # as in 1e-07 and inf; most numbers need no Decimal, which is slow
        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def _hint(text: str) -> str:
    """Advice to append to the error for text that looks like a date or a misspelled range."""
    if _DATE.fullmatch(text):
        return ". If a spreadsheet turned a range like 1-3 into a date, type it again as 1..3"
    return ". A range is written like 1..5" if re.fullmatch(r"\d+ ?(-|:|to) ?\d+", text) else ""


def refuse_signed(text: str) -> None:
    """Refuse a value like a strength of `+1`, which in the game means one more than somebody else's."""
    if plain_text(text).startswith("+"):
        raise InputError(f"{quoted(text.strip())} is a change to another value; write the whole value, with no sign")
