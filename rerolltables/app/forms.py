"""A table's form, made from its declaration. Each field takes what the option of the same name takes."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rerolltables.tables.declare.axes import Axis, Words
from rerolltables.tables.declare.kind import Kind, Parameter
from rerolltables.tables.declare.presentation import Presentation

Control = Literal["text", "choices", "menu", "column", "flag"]

TABLETOP = "tabletop"  # the form has a switch for this option, between physical dice and COGG's

_FIRST_FIELDS = 4  # for a table that does not say which fields come first


class Field(NamedTuple):
    name: str
    label: str
    description: str
    control: Control = "text"
    default: str = ""  # what an empty field means
    start: str = ""  # what it holds when the address says nothing
    choices: Mapping[str, str] = {}  # the label of each word
    is_wide: bool = False
    joins: bool = False  # whether commas join its words into one value, as in a list; semicolons then separate values

    def as_option(self, text: str) -> str:
        return text.replace(",", " and ").replace(";", ",") if self.joins else text

    def from_option(self, text: str) -> str:
        return text.replace(",", "; ") if self.joins else text


class Form(NamedTuple):
    first: list[Field]
    more: list[Field]
    for_lists: list[Field]
    for_rows: list[Field]
    has_tabletop: bool
    column_meanings: Mapping[str, str]  # the label of each thing that a column of a list can be read as
    addable: list[str]  # those of them that a column can be added to

    @property
    def fields(self) -> list[Field]:
        return [*self.first, *self.more, *self.for_lists, *self.for_rows]

    def texts_at(self, query: Mapping[str, str]) -> dict[str, str]:
        """What each field holds when the page opens. The rule is that of `restore` in form.js."""
        is_fresh = not any(field.start and field.name in query for field in self.first)
        return {field.name: query.get(field.name, field.start if is_fresh else "") for field in self.fields}


_FOR_LISTS = [
    Field("ignore", "Words to ignore", "Words in your lists that are not meant to count, with commas between them."),
    Field("encoding", "Encoding", "Of a CSV file whose accents come out wrong, like windows-1250.", default="detected"),
    Field("keep_going", "Keep bad rows", "They get no results, and a column that says why.", "flag"),
]
_FOR_ROWS = [
    Field("where", "Keep only", "Rows that meet a condition, like psuccess>=60% or psuccess=10%..12%."),
    Field("nearest", "Nearest chance", "Keep only the target whose chance is nearest this, like 65%."),
    Field("vary", "Axis to search", "The axis in which to look for the nearest chance.", default="target"),
    Field("sort", "Sort by", "Columns to sort a download by. -psuccess is the largest chance first."),
    Field("columns", "Columns", "Keep only these columns, in this order, like target, psuccess."),
    Field("decimals", "Decimals", "How many decimals a download shows: 0 to 20, or full."),
    Field("decimal_comma", "Decimal comma", "Write 0,5 and separate with ; in a CSV file.", "flag"),
]


def form_of(kind: Kind) -> Form:
    starts = kind.presentation.fields or dict.fromkeys(list(kind.axes)[:_FIRST_FIELDS], "")
    parameters = {name: one for name, one in kind.parameters.items() if name != TABLETOP}
    fields = {name: _field(one, starts.get(name, ""), kind.presentation) for name, one in parameters.items()}
    more = [field for name, field in fields.items() if name not in starts and field.control != "column"]
    for_lists = [*(field for field in fields.values() if field.control == "column"), *_FOR_LISTS]
    meanings = {name: axis.label for name, axis in kind.list_axes.items()}
    meanings |= {one.name: one.name.replace("_", " ").capitalize() for one in kind.shorthands}
    addable = [name for name, axis in kind.axes.items() if type(axis).add is not Axis.add]
    first = [fields[name] for name in starts]
    return Form(first, more, for_lists, _FOR_ROWS, TABLETOP in kind.parameters, meanings, addable)


def _field(parameter: Parameter, start: str, presentation: Presentation) -> Field:
    name, about, axis = parameter.name, parameter.about, parameter.axis
    label = about.label if isinstance(about, Axis) else name.replace("_", " ").capitalize()
    if axis is None:
        return Field(name, label, about.description, "flag", start=start)
    if not isinstance(about, Axis) and about.names_column:
        return Field(name, label, about.description, "column")
    default = "" if parameter.default is None else str(parameter.default)
    if isinstance(axis, Words):
        phrase = presentation.labels.get(name)
        say = phrase.words if phrase and phrase.columns == (name,) else axis.show
        choices = {word: say(word) or word for word in axis.choices}
        return Field(name, label, about.description, "choices" if axis is about else "menu", default, start, choices)
    examples = f"Values: {axis.allowed}." if axis.style != "text" else f"Type it {axis.allowed}."
    if joins := axis.joins_columns and axis.side is not None:
        examples += " Words with commas between them all apply. To compare, put a semicolon between the choices."
    is_wide = len(start) > 10 or (axis.style == "text" and (len(start) > 4 or not start))
    return Field(name, label, f"{about.description} {examples}", "text", default, start, is_wide=is_wide, joins=joins)
