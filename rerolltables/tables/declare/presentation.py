"""How a table is shown to a player, on a page and in the app. Every part is optional.

A template is text with names in braces. A name is a column, which is shown as it is in the grid, or a Phrase.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rerolltables.notation.matchup_text import Side
from rerolltables.notation.roll_words import in_words
from rerolltables.notation.rolls import Roll
from rerolltables.tables.declare.axes import Axis, Value


class Phrase(NamedTuple):
    """Words that depend on a row. `words` takes the values of these columns or options, and gives None if none fit."""

    columns: tuple[str, ...]
    words: Callable[..., str | None]
    may_lack: tuple[str, ...] = ()  # results and options that `words` takes even where they are empty or not given


class Alternative(NamedTuple):
    """What the player could have instead: the same row, with a neighbouring value of one axis.

    If an axis has several alternatives, the first is used whose `name` template can be filled in for the row.
    """

    axis: str
    name: str  # a template for that other row, as in "advantage gives 75%"
    matched_by: str = ""  # an axis that could give the same result, as in "about the same as a d500"


class Breakdown(NamedTuple):
    """A short list with every value of one axis, while the rest of the row stays as it is."""

    axis: str
    best: str = ""  # if set, the list is ranked, and this introduces the winners, like "Best buff"
    also: tuple[str, ...] = ()  # results to show beside the main one


class Die(NamedTuple):
    """One die on the table."""

    faces: tuple[str, ...]
    showing: str
    is_theirs: bool = False  # the other side's dice come last, after the word vs


class Throw(NamedTuple):
    """Columns that together say what the player has rolled. A page shows them as dice to tap."""

    label: str
    columns: tuple[str, ...]
    dice: Callable[..., Sequence[Die]]  # takes a row's values in those columns, and then in those `given`
    given: tuple[str, ...] = ()  # columns that say which dice they are; if the dice vary, there are no dice to tap
    chance: str = ""  # the column with each throw's chance, so that a page can open on a likely one


class ExampleList(NamedTuple):
    """An invented list, for the user to change or replace."""

    name: str
    side: Side
    lines: tuple[str, ...]  # the header and the rows, with commas between the cells
    together: str  # the header of the column that names its groups


class Question(NamedTuple):
    """A further card on the app's home page, which leads to the table's form with these fields and lists."""

    text: str
    about: str
    fields: Mapping[str, str]
    opens_at: Mapping[str, str]
    lists: tuple[ExampleList, ...] = ()
    result: str = ""  # the one in the grid's cells, if it is not the usual one


class Ranking(NamedTuple):
    """How a terminal shortens a wide table: it ranks the axis `choice` by any result `by`, and shows `results`."""

    choice: str
    by: str
    results: tuple[str, ...]


class Glossary(NamedTuple):
    """The words that a table's axes of text take."""

    title: str
    joined_by: str
    terms: Mapping[str, str]


@dataclass(eq=False, kw_only=True)
class Presentation:
    # The fields that come first in the app's form, each with the text that it starts with.
    fields: Mapping[str, str] = field(default_factory=dict)
    of_the_game: tuple[str, ...] = ()  # fields that a list leaves as they are, unless it has their column
    other_questions: tuple[Question, ...] = ()
    # The row that answers the table's question. A page opens there, if the table has these values.
    opens_at: Mapping[str, Value] = field(default_factory=dict)
    # Templates for the answer. A row gets the first one for which it has every value.
    sentences: tuple[str, ...] = ()
    group_sentences: tuple[str, ...] = ()  # used instead, when each row is a group of a list's rows
    # A template of axes only, for a combination that has no row.
    no_such_row: str = ""
    phrases: Mapping[str, Phrase] = field(default_factory=dict)
    labels: Mapping[str, Phrase] = field(default_factory=dict)  # a player's name for each value of an axis
    meanings: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)  # a sentence on each value of an axis
    alternatives: tuple[Alternative, ...] = ()
    breakdown: Breakdown | None = None
    minor_results: tuple[str, ...] = ()  # left out of the figures beside the grid, unless they are in its cells
    result_labels: Mapping[str, str] = field(default_factory=dict)  # templates, for the figures beside the grid
    throw: Throw | None = None
    advice: str = ""  # the phrase that says what the player should do
    card: str = ""  # a phrase of several lines that sums up a plan's advice; a terminal shows it in place of the rows
    hides_empty_columns: bool = False  # on a terminal, for a table with columns that only some questions fill
    ranking: Ranking | None = None
    glossary: Glossary | None = None
    printed_advice: str = ""  # a phrase that a printed grid has before each chance, to make it a cheat sheet
    # The grid that a page opens with, outermost first, if the table's own layout does not suit a screen.
    down: tuple[str, ...] = ()
    across: tuple[str, ...] = ()


def meaning_of(presentation: Presentation, name: str, axis: Axis, value: Value) -> str:
    """A sentence on one value of an axis or option, or an empty text. A roll of dice needs no declared meaning."""
    if value is None:
        return ""
    if name in presentation.meanings:
        return presentation.meanings[name](value)
    parsed = axis.parsed(value)
    return f"{value} is {in_words(parsed)}." if isinstance(parsed, Roll) and parsed.terms else ""
