"""The one exception for a user's mistake, and help with wording messages.

A message is data: its cause, the keywords that it is about, and its remedies. A cause names no option, because each
front end gives options in its own way. A `Wording` turns the data into text for one front end.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple

SHEET = "sheet"  # in a remedy, in place of a keyword: its value is the file's name with a sheet's after it
TYPING_ERROR = 0.8  # the least likeness, for `closest`, at which a word is probably a misspelling


class Cell(NamedTuple):
    """A place in a user's file. Rows are numbered as in a spreadsheet; `column` is None for a whole row."""

    file: str
    row: int
    column: str | None = None


class Remedy(NamedTuple):
    """One step that settles a mistake: giving a keyword, or leaving one out."""

    purpose: str  # the start of its sentence, like "If it is the bonus"
    keyword: str
    value: str | bool | None = None  # True for a flag, False to leave it out, and None if the user is to choose
    column: str = ""  # the header of the column that it is about, if any


class Wording:
    """How a front end speaks of keywords. This one is for Python."""

    def keyword(self, keyword: str) -> str:
        return keyword

    def step(self, remedy: Remedy) -> str:
        """What to do, like `add models=1`."""
        if remedy.keyword == SHEET:
            return f"write {remedy.value}"
        if remedy.value is None:
            return f"give {remedy.keyword}="
        if remedy.value is False:
            return f"leave out {remedy.keyword}"
        value = json.dumps(remedy.value, ensure_ascii=False) if isinstance(remedy.value, str) else remedy.value
        return f"add {remedy.keyword}={value}"

    def message(self, error: "InputError") -> str:
        subject = [self.keyword(error.subject)] if error.subject else []
        sentences = [f"{remedy.purpose}, {self.step(remedy)}" for remedy in error.remedies]
        cause = error.cause.rstrip(".") if sentences else error.cause
        text = ": ".join([*error.places, *subject, cause])
        for sentence in sentences:
            text += f" {sentence}" if text.endswith("?") else f". {sentence}"
        return text


class InputError(ValueError):
    """What was asked for cannot be done. The message names the cause.

    Attributes:
        cause: What is wrong, without the place and the remedies.
        keywords: The axes or options that the mistake is about, by their Python names. It may be empty.
        cells: The cells of the user's files that it is about, each with a `file`, a `row` and a `column`.
        remedies: The steps that would each settle it, with a `purpose`, a `keyword` and a `value`.
    """

    def __init__(
        self,
        cause: str = "",
        *,
        keywords: Iterable[str] = (),
        cells: Iterable[Cell] = (),
        remedies: Iterable[Remedy] = (),
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.keywords = tuple(keywords)
        self.cells = tuple(cells)
        self.remedies = tuple(remedies)
        self.places: tuple[str, ...] = ()  # such as a file's name, outermost first
        self.subject = ""  # the keyword whose value is wrong

    def __str__(self) -> str:
        return Wording().message(self)


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put a place, such as a file's name, in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.places = (place, *error.places)
        raise


@contextmanager
def about(*keywords: str) -> Iterator[None]:
    """Record that any InputError raised inside is about these axes or options, unless it already names some."""
    try:
        yield
    except InputError as error:
        error.keywords = error.keywords or keywords
        raise


@contextmanager
def blame_keyword(keyword: str) -> Iterator[None]:
    """Name one axis or option, both in the message and in `keywords`."""
    try:
        yield
    except InputError as error:
        error.keywords = error.keywords or (keyword,)
        if error.places or error.subject:
            error.places = (keyword, *error.places)
        else:
            error.subject = keyword
        raise


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    """The error for a word that is not among the choices. It suggests the closest one."""
    choices = list(choices)
    return InputError(f"unknown {what} {quoted(word)}.{suggestion(word, choices)} Choose from: {', '.join(choices)}")


def suggestion(word: object, choices: Sequence[str]) -> str:
    """' Did you mean X?' for the closest choice, or an empty string if none is close."""
    meant = closest(str(word), choices)
    return f" Did you mean {meant}?" if meant else ""


def closest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice most like this word, ignoring case, if any is at least this alike on difflib's scale of 0 to 1."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, n=1, cutoff=likeness)
    return by_lower[close[0]] if close else None


def quoted(value: object) -> str:
    """A user's value as a message shows it: in quotes, on one line, and at most 60 characters long."""
    is_huge = isinstance(value, int) and value.bit_length() > 190
    text = f"{Decimal(value):.3e}" if is_huge and isinstance(value, int) else str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """'a', 'a and b', or 'a, b and c'."""
    *first, last = map(str, words)
    return f"{', '.join(first)} {joiner} {last}" if first else last


def some_of(words: Sequence[object], most: int = 5) -> str:
    """Like `listed`, but 'a, b, c and 7 more' if there are more than `most`."""
    return listed(words if len(words) <= most else [*words[:most], f"{len(words) - most:,} more"])


def option_name(keyword: str) -> str:
    """The command line's option for a Python keyword: `--low-face` for `low_face`."""
    return "--" + keyword.replace("_", "-")


def missing_extra(feature: str, library: str, extra: str) -> InputError:
    """The error for a feature whose optional library is not installed."""
    return InputError(
        f"{feature} needs {library}, which comes with the extra rerolltables[{extra}]. "
        f'In the project\'s folder, run: pip install ".[{extra}]"'
    )
