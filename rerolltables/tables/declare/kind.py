"""The declaration of a table. Its function, command, help, recipe keys and data dictionary all come from this."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import takewhile
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, Union, get_args

from rerolltables.errors import Remedy, about
from rerolltables.notation.matchup_text import Side
from rerolltables.notation.shorthands import Shorthand
from rerolltables.tables.declare.axes import Axis, Value
from rerolltables.tables.declare.catalog import SUMMARIES, Summary
from rerolltables.tables.declare.columns import Column, Names, normalize_name
from rerolltables.tables.declare.deferred import Array, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.list_rules import ListRules
from rerolltables.tables.declare.presentation import Presentation

Path = str | os.PathLike[str]
OwnRows = Union[Path, "pd.DataFrame", Sequence[Union[Path, "pd.DataFrame"]], None]
Use = Mapping[str, str | None] | str | Sequence[str] | None
ChartKind = Literal["line", "bar", "heatmap"]
ValuesOf = Callable[[str], Collection[Any]]  # gives the distinct values of an axis, by its name
Best = bool | Literal["lowest", "highest"]  # which cell wins each row of a grid; with True, the side decides


class SharedKeywords(TypedDict, total=False):
    """The keywords that every table's function takes, after its own."""

    rows_from: Annotated[
        OwnRows, "A file or a DataFrame of your own rows, in place of a grid. Given several, every pair of their rows."
    ]
    list_sides: Annotated[
        Names, "Whom each list describes, in order: attacker, defender or both. By default their headers say."
    ]
    use: Annotated[
        Use, "Which column holds an axis, like {'save': 'units.csv:Sv'}; 'Damage+Extra' adds two. None means no column."
    ]
    ignore: Annotated[Names, "Columns of your lists, or words in them, that are your own and are not meant to count."]
    keep_going: Annotated[bool, "Keep the rows that cannot be read, with empty results and a `problem` column."]
    encoding: Annotated[str | None, "The encoding of your CSV files, like 'windows-1250'. By default it is detected."]
    jobs: Annotated[int | None, "How many cores to use; by default, all."]
    progress: Annotated[bool, "Whether to show a bar on stderr."]


class Option(NamedTuple):
    """A setting for the whole table. It is a flag, or it takes one value that `axis` reads."""

    description: str
    axis: Axis | None = None
    per_row: bool = False  # whether a user's list may give each row its own; the kernel then finds it among the axes
    names_column: bool = False  # whether its value is a header in the user's lists; it is then unset by default


EXAMPLE = "example"  # in a keyword's annotation, it marks a default that only stands in for the user's own value


class Parameter(NamedTuple):
    """One keyword of a table's function."""

    name: str
    about: Axis | Option
    default: Any
    is_example: bool  # otherwise the default is neutral: it changes nothing, or it is a sweep that the grid shows

    @property
    def axis(self) -> Axis | None:
        """What reads its values. None for a flag."""
        return self.about if isinstance(self.about, Axis) else self.about.axis


class Stated(NamedTuple):
    """What the user has said, in options and in lists."""

    values: Mapping[str, Sequence[Any]]  # by axis or option
    headers: Mapping[str, str]  # for an axis from a list, the header of its column
    recorded: Mapping[str, Any]  # the options of a list that is an earlier output
    is_output: bool  # whether any list is one


class Default(NamedTuple):
    """A default that depends on what the user has said."""

    values: Any  # as the keyword takes them
    is_example: bool = False
    reason: str = ""  # for the notes, if the user could not guess it
    # Axes of words or text that decide it in each row. `values` is then a function of their parsed values.
    follows: tuple[str, ...] = ()


class Idle(NamedTuple):
    """Some axes that play no part in any row."""

    axes: tuple[str, ...]
    reason: str  # it follows "because"
    remedies: tuple[Remedy, ...] = ()  # for what was probably meant


class Layout(NamedTuple):
    """A pivot: the columns that go down and across, outermost first, and the one in the cells."""

    rows: tuple[str, ...]
    cols: tuple[str, ...]
    values: str = "psuccess"


class Chart(NamedTuple):
    """A table's default chart. In a heat map, `series` runs up the side and `y` is the colour."""

    kind: ChartKind
    x: str
    series: str
    panels: tuple[str, ...] = ()
    y: str = "psuccess"


class RowsPerCombination(NamedTuple):
    """For a table with several rows for each combination of its axes, such as one for each face of a die."""

    axes: Mapping[str, Axis]  # the columns that tell those rows apart; the kernel fills them, even if they are inputs
    depends_on: tuple[str, ...]  # the axes that decide how many there are
    length: Callable[[Rows, Mapping[str, Any]], Array]  # counts them, given the rows and the table's options


class JointLimit(NamedTuple):
    """A limit on several axes together. `check` takes one parsed value of each, and may raise an InputError."""

    axes: tuple[str, ...]
    check: Callable[..., None]
    # To save time: takes a list of values for each axis, and returns True only if every combination would pass.
    all_pass: Callable[..., bool] | None = None


class Grouping(NamedTuple):
    """How the rows of one side act together, in a table with the option `together`. A kernel uses `Rows.members`."""

    shared: tuple[str, ...]  # the axes that must be the same in all the rows of a group
    limit: JointLimit  # its `check` takes a list for each axis, with the parsed value of each of a group's rows
    headers: tuple[str, ...] = ()  # rows that share a name under one of these are probably a group
    name: str = ""  # of a group, like unit. If it is set, the user is asked about such rows
    counts: tuple[str, ...] = ()  # axes that count a row's members. For several rows they are empty, even if all agree


class CostEstimate(NamedTuple):
    """Work that is done once for each combination of some axes, so that blocks can be sized to take about a second."""

    axes: tuple[str, ...]
    seconds: Callable[..., float]  # given each axis's parsed values, the time of the most expensive combination


class AllValues(NamedTuple):
    """What `all` means for an axis of numbers, such as every target that the dice can reach."""

    depends_on: tuple[str, ...]
    values: Callable[[Rows], Array]
    values_to_search: Callable[[Rows], Array] | None = None  # for `--nearest`, if `values` leaves out unlikely ones


class Variant(NamedTuple):
    """Other rows or results for the same axes. A flag like `distribution` asks for it, or the axes' values do."""

    results: tuple[Column, ...]
    layout: Layout
    chart: Chart
    presentation: Presentation | None = None  # where one of these three is None, it is the table's own
    kernel: Callable[[Rows, Mapping[str, Any]], Results] | None = None
    rows_per_combination: RowsPerCombination | None = None
    # For a variant that a value asks for, and not a flag: the axis, a test of its values, and the result that is then
    # filled. In `sequence`, needed=most asks for the variant that fills mean_score.
    chosen_by: tuple[str, Callable[[Any], bool], str] | None = None


@dataclass(eq=False, kw_only=True)
class Kind:
    """A kind of table. Its name, axes and options are those of its function."""

    function: Callable[..., Any]  # it has no body: its keywords declare the axes and options, its docstring an example
    details: str = ""  # how the table's rolls work, for every reader
    usage: str = ""  # further details, shown only in the help, the docstring and the reference
    # A sentence on what a reroll is here: what is rolled again, when, and which roll counts. It is a function if
    # that depends on the values of some axes.
    reroll: str | Callable[[ValuesOf], str]
    question: str  # one that the table answers, in a player's words
    example: str  # options for the command

    # Takes the rows and the options, and returns an array for each result. With `rows_per_combination`, each row is
    # repeated, and has a `position` that numbers the repeats.
    kernel: Callable[[Rows, Mapping[str, Any]], Results]
    results: tuple[Column, ...]
    layout: Layout
    chart: Chart

    rows_per_combination: RowsPerCombination | None = None
    joint_limits: tuple[JointLimit, ...] = ()
    grouping: Mapping[Side, Grouping] = field(default_factory=dict)
    cost: CostEstimate | None = None
    all_values: Mapping[str, AllValues] = field(default_factory=dict)
    replaced_by: Mapping[str, str] = field(default_factory=dict)  # these play no part where that axis has a value
    needs: Mapping[str, str] = field(default_factory=dict)  # these play a part only where that axis has a value
    idle: Callable[[ValuesOf], Iterable[Idle]] | None = None  # finds the other axes that play no part in any row
    twins: Mapping[str, str] = field(default_factory=dict)  # if both sides are alike: the defender's name for each axis
    side_names: tuple[str, str] = ("the attackers", "the defenders")  # whom a list can describe
    list_rules: ListRules = field(default_factory=ListRules)
    shorthands: tuple[Shorthand, ...] = ()
    defaults: Callable[[Stated], Mapping[str, Default]] | None = None  # those that replace the signature's
    # Takes the values of every axis. It returns notes for the result, or raises an InputError to ask about them.
    review: Callable[[Mapping[str, Sequence[Value]]], Iterable[str]] | None = None
    presentation: Presentation = field(default_factory=Presentation)
    variants: Mapping[str, Variant] = field(default_factory=dict)  # by name, which is that of its flag if it has one
    variant_of: str = ""  # in a variant, that name
    later_columns: tuple[str, ...] = ()  # those that a table saved by an earlier release may lack
    takes_grids: bool = False  # whether the kernel also takes arrays that broadcast, with a dimension for each axis
    block_rows: int = 640_000  # the most rows in a block; a slow kernel takes fewer, so that workers can share them

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def summary(self) -> Summary:
        return SUMMARIES[self.name]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The axes and options, from the function's annotated keywords."""
        parameters = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            annotations = get_args(parameter.annotation)
            meaning = next((one for one in annotations if isinstance(one, Axis | Option)), None)
            if meaning:
                parameters[name] = Parameter(name, meaning, parameter.default, EXAMPLE in annotations)
        return parameters

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle by reference: another process finds the same declaration in its own copy of the module."""
        return _declared_in, (self.function.__module__, self.variant_of)

    @cached_property
    def variant_kinds(self) -> dict[str, "Kind"]:
        kinds = {}
        for name, variant in self.variants.items():
            changes = {part: value for part, value in variant._asdict().items() if value and part != "chosen_by"}
            kinds[name] = replace(self, **changes, variants={}, variant_of=name)
        return kinds

    def for_values(self, values_of: ValuesOf) -> "Kind":
        """The variant that the values of some axis ask for, or else this table."""
        chosen = {name: one.chosen_by for name, one in self.variants.items() if one.chosen_by}
        return self.with_flags([name for name, (axis, test, _) in chosen.items() if any(map(test, values_of(axis)))])

    def reroll_in_words(self, values_of: ValuesOf) -> str:
        return self.reroll if isinstance(self.reroll, str) else self.reroll(values_of)

    def with_flags(self, flags: Collection[str]) -> "Kind":
        """The variant that one of these flags asks for, or else this table."""
        return next((kind for flag, kind in self.variant_kinds.items() if flag in flags), self)

    @property
    def title(self) -> str:
        return self.summary.title

    @property
    def description(self) -> str:
        """All that the help, the docstring and the reference say about the table, in paragraphs."""
        best_for = f"Best for {self.summary.best_for}."
        return "\n\n".join(filter(None, [f"{self.title}.", self.details, self.usage, best_for]))

    @cached_property
    def axes(self) -> dict[str, Axis]:
        return {name: one.about for name, one in self.parameters.items() if isinstance(one.about, Axis)}

    @cached_property
    def list_axes(self) -> dict[str, Axis]:
        """All that a column of a user's list can give: the axes, and the options that may differ by row."""
        options = {name: one.about for name, one in self.parameters.items() if isinstance(one.about, Option)}
        return self.axes | {name: option.axis for name, option in options.items() if option.axis and option.per_row}

    @cached_property
    def once_a_turn(self) -> dict[str, str]:
        """The axes that stand in for another once a turn, as first_hit does for damage."""
        return dict(self.list_rules.first_hits)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The axis that each alias stands for, such as `skill` for `rerolls`."""
        return {axis.alias: name for name, axis in self.axes.items() if axis.alias}

    def columns(self, options: Collection[str] | None = None) -> tuple[Column, ...]:
        """Its axes, and then its results. Of those that an option adds, all are there, or those of these `options`."""
        results = (one for one in self.results if not one.added_by or options is None or one.added_by in options)
        return (*self._axis_columns, *results)

    @cached_property
    def _axis_columns(self) -> list[Column]:
        axes = {**self.axes, **(self.rows_per_combination.axes if self.rows_per_combination else {})}
        return [Column.of_axis(name, axis) for name, axis in axes.items()]

    def columns_in(self, headers: Sequence[str]) -> tuple[Column, ...]:
        """The columns that are ours in a saved table with these headers.

        Only the user's own columns follow the results, so one of theirs that is called `cost` or `save` does not count.
        """
        always = [one.name for one in self.results if not one.added_by and one.name not in self.later_columns]
        if not set(always) <= set(headers):
            return self.columns({one.added_by for one in self.results if one.name in headers} | {"points"})
        # A later result at the very end cannot be told from a user's column by its place.
        at_the_end = [one.name for one in takewhile(lambda one: one.name not in always, reversed(self.results))]
        ours = [*always, *(name for name in at_the_end if name in self.later_columns and name in headers)]
        before = headers[: max(map(headers.index, ours)) + 1]
        options = {one.added_by for one in self.results if one.name in before} | {"points"}
        own = set(map(normalize_name, headers[len(before) :])) - set(map(normalize_name, before))
        may_be_own = {*self.later_columns, *(one.name for one in self._axis_columns)}
        return tuple(
            one for one in self.columns(options) if not (one.name in may_be_own and normalize_name(one.name) in own)
        )

    def check_joint_limits(self, values: Mapping[str, Any]) -> None:
        """Check the joint limits whose axes are all among these values."""
        for limit in self.joint_limits:
            if all(name in values for name in limit.axes):
                with about(*limit.axes):
                    limit.check(*(self.list_axes[name].parsed(values[name]) for name in limit.axes))

    def inputs(self, rows: Sequence[Mapping[str, Any]]) -> Rows:
        """Check a few rows of values, and put them in the form that the kernel takes."""
        for row in rows:
            self.check_joint_limits(row)
        arrays, parsed = {}, {}
        for name, axis in self.axes.items():
            values = [row[name] for row in rows]
            vocabulary = axis.vocabulary(values)
            arrays[name] = axis.encode(values, vocabulary)
            if vocabulary:
                parsed[name] = [axis.parsed(text) for text in vocabulary]
        return Rows(arrays, parsed)


def _declared_in(module: str, flag: str) -> Kind:
    kind: Kind = import_module(module).KIND
    return kind.with_flags([flag])
