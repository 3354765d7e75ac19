"""A kind of table. Its function, command, help, recipe keys and data dictionary all come from one declaration."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from rerolltables.axes import Axis
from rerolltables.columns import Column
from rerolltables.deferred import Array, pd

Path = str | os.PathLike[str]
Rows = Mapping[str, Array]  # one array for each axis; a choice is its position in the axis's choices
ChartKind = Literal["line", "bar", "heatmap"]


class Option(NamedTuple):
    """A setting for the whole table: a flag, or one of `choices`."""

    description: str
    choices: tuple[str, ...] = ()


class Preset(NamedTuple):
    """A default that `tabletop` changes."""

    cogg: int | str
    tabletop: int | str


class Layout(NamedTuple):
    """A pivot: the columns that go down and across, outermost first, and the one in the cells."""

    rows: tuple[str, ...]
    cols: tuple[str, ...]
    values: str = "psuccess"


class Chart(NamedTuple):
    """A default picture. In a heat map, `series` runs up the side and `y` is the colour."""

    kind: ChartKind
    x: str
    series: str
    panels: tuple[str, ...] = ()
    y: str = "psuccess"


class Listing(NamedTuple):
    """For a table with several rows to each combination: the columns that tell them apart, and how many there are."""

    axes: Mapping[str, Axis]
    depends_on: tuple[str, ...]
    length: Callable[[Rows], Array]


class JointLimit(NamedTuple):
    """A limit on several axes together. `check` takes one value of each, and raises an InputError."""

    axes: tuple[str, ...]
    check: Callable[..., None]


class Parameter(NamedTuple):
    """One keyword of a table's function."""

    name: str
    about: Axis | Option
    plain_default: Any
    preset: Preset | None

    def default(self, tabletop: bool) -> Any:
        return self.preset[tabletop] if self.preset else self.plain_default


@dataclass(frozen=True, eq=False)
class Kind:
    """`kernel` takes Rows and the options, and returns an array for each result. In a listing, the Rows are repeated
    and have a `position` that counts the repeats."""

    function: Callable[..., Any]
    kernel: Callable[[Rows, Mapping[str, Any]], dict[str, Array]]
    results: tuple[Column, ...]
    layout: Layout
    chart: Chart
    example: str
    listing: Listing | None = None
    joint_limit: JointLimit | None = None
    block_rows: int = 640_000  # at most; a slow kernel takes fewer, so that progress shows and workers share

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def description(self) -> str:
        """The function's docstring, up to its example."""
        return (inspect.getdoc(self.function) or "").split("\n\n>>>")[0]

    @property
    def title(self) -> str:
        return self.description.split("\n")[0].rstrip(".")

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found: dict[str, Parameter] = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            _, about, preset, *_ = (*get_args(parameter.annotation), None, None, None)
            if isinstance(about, Axis | Option):
                found[name] = Parameter(name, about, parameter.default, preset)
        return found

    @cached_property
    def axes(self) -> dict[str, Axis]:
        return {name: about for name, about, *_ in self.parameters.values() if isinstance(about, Axis)}

    def columns(self, points: bool = True) -> tuple[Column, ...]:
        axes = {**self.axes, **(self.listing.axes if self.listing else {})}
        results = (column for column in self.results if points or not column.optional)
        return (*(Column.of_axis(name, axis) for name, axis in axes.items()), *results)

    def frame(self, arguments: Mapping[str, Any]) -> "pd.DataFrame":
        """The body of the table's function."""
        from rerolltables.frames import to_frame
        from rerolltables.planning import plan

        defaults = {name: parameter.plain_default for name, parameter in self.parameters.items()}
        return to_frame(plan(self, {k: v for k, v in arguments.items() if k not in defaults or v is not defaults[k]}))
