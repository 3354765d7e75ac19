"""A table's form, made from its declaration. Each field takes what the option of the same name takes."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

from rerolltables.app import limits
from rerolltables.rows.question import Role
from rerolltables.tables.declare.axes import Axis, Words
from rerolltables.tables.declare.kind import Kind, Option, Parameter
from rerolltables.tables.declare.presentation import ExampleList, Presentation, Question

Control = Literal["text", "choices", "menu", "flag"]

TABLETOP, DICE = "tabletop", "dice_rules"  # the option, and the menu that the form has for it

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

    def from_option(self, text: str) -> str:
        return text.replace(",", "; ") if self.joins else text


class Box(NamedTuple):
    """The place for one list. Where both sides are alike, the box says whose its list is."""

    title: str = ""
    side: str | None = None


class Form(NamedTuple):
    first: list[Field]
    more: list[Field]
    for_lists: list[Field]
    for_rows: list[Field]
    boxes: list[Box]
    sides: Mapping[str, str]  # the label of each side that a list can have; empty if the table has only one
    roles: Mapping[str, str]  # the label of each role that a column can have, like `axis damage` or `together`
    parts: Mapping[str, str]  # the same for the roles that add a column to an axis
    pieces: Mapping[str, str]  # and for those of a column that is read together with others, like `size damage`

    @property
    def fields(self) -> list[Field]:
        return [*self.first, *self.more, *self.for_lists, *self.for_rows]

    def texts_at(self, query: Mapping[str, str]) -> dict[str, str]:
        """What each field holds when the page opens. The rule is that of `recall` in history.js."""
        names = "work", "given", "example", *(one.name for one in self.first if one.start)
        is_fresh = not any(name in query for name in names)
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


_DICE = Field(
    DICE,
    "Dice",
    "Physical dice start at 1, and COGG's at 0.",
    "menu",
    "as their sizes say",
    choices={"physical": "physical, from 1", "cogg": "COGG's, from 0"},
)


def form_of(kind: Kind) -> Form:
    starts = kind.presentation.fields or dict.fromkeys(list(kind.axes)[:_FIRST_FIELDS], "")
    options = {name: one.about for name, one in kind.parameters.items() if isinstance(one.about, Option)}
    of_columns = [name for name, option in options.items() if option.names_column]
    parameters = {name: one for name, one in kind.parameters.items() if name not in (TABLETOP, *of_columns)}
    fields = {name: _field(one, starts.get(name, ""), kind.presentation) for name, one in parameters.items()}
    first = [*(fields[name] for name in starts), *([_DICE] if TABLETOP in options else [])]
    more = [field for name, field in fields.items() if name not in starts]

    roles = {f"axis {name}": axis.label for name, axis in kind.list_axes.items()}
    roles |= {f"axis {one.name}": one.name.replace("_", " ").capitalize() for one in kind.shorthands}
    roles |= {name: name.capitalize() for name in of_columns}
    parts = {
        f"part {name}": f"add to {axis.label}" for name, axis in kind.axes.items() if type(axis).add is not Axis.add
    }
    for once, name in kind.once_a_turn.items():
        parts[f"part {once}"] = f"{kind.axes[once].label}, added to the {kind.axes[name].label.lower()}"

    pieces: dict[str, str] = {}
    for name, axis in kind.axes.items():
        if axis.looks.takes_pieces:
            pieces |= {
                f"count {name}": f"{axis.label}: number of dice",
                f"size {name}": f"{axis.label}: size of the die",
            }
        if axis.looks.means:
            pieces[f"mean {name}"] = f"{axis.label}: mean of the dice"
        if kind.parameters[name].is_example or (axis.side == "defender" and not kind.twins):
            pieces[f"other {name}"] = f"{axis.label}, where its column is empty"

    boxes, sides = [Box()] * limits.MAX_LISTS, {}
    if any(axis.side == "defender" for axis in kind.axes.values()):
        sides = dict(zip(("attacker", "defender", "both"), (*kind.side_names, "both sides"), strict=True))
    if kind.twins:
        boxes = [Box(sides[side].capitalize(), side) for side in ("attacker", "defender")]
    return Form(first, more, _FOR_LISTS, _FOR_ROWS, boxes, sides, roles, parts, pieces)


def declared(kind: Kind, form: Form) -> dict[str, Any]:
    """What the page's scripts know of the form."""
    fields = [
        {"name": one.name, "label": one.label, "start": one.start, "control": one.control, "joins": one.joins}
        | {"isValue": one.name in kind.parameters, "isFirst": one in form.first}
        for one in form.fields
    ]
    return {
        "table": kind.name,
        "fields": fields,
        "boxes": [box._asdict() for box in form.boxes],
        "twins": {**kind.twins, **{theirs: ours for ours, theirs in kind.twins.items()}},
        "examples": [list(map(_example, one.lists)) for one in kind.presentation.other_questions],
        "megabytes": limits.MAX_UPLOAD_MEGABYTES,
    }


def _example(one: ExampleList) -> dict[str, Any]:
    """As state.js has a list."""
    text = "".join(line.replace(",", "\t") + "\n" for line in one.lines)
    roles = [[one.together, [Role("together", by="user")]]]
    return {"name": one.name, "source": {"text": text}, "side": one.side, "isSideChosen": False, "roles": roles}


def address_of(kind: Kind, question: Question) -> str:
    """The form, filled in for one of the table's other questions."""
    example = {"example": str(kind.presentation.other_questions.index(question))} if question.lists else {}
    view = {f"at.{name}": text for name, text in question.opens_at.items()}
    view |= {"value": question.result} if question.result else {}
    return f"/table/{kind.name}?{urlencode({**question.fields, **example})}#{urlencode(view)}"


def _field(parameter: Parameter, start: str, presentation: Presentation) -> Field:
    name, about, axis = parameter.name, parameter.about, parameter.axis
    label = about.label if isinstance(about, Axis) else name.replace("_", " ").capitalize()
    if axis is None:
        return Field(name, label, about.description, "flag", start=start)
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
