"""The decorator that turns a signature into a table's public function."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from rerolltables.declare.deferred import pd
from rerolltables.declare.kind import Kind
from rerolltables.declare.request import validate

Keywords = ParamSpec("Keywords")

_SHARED_KEYWORDS = {
    "rows_from": "A file or a DataFrame of your own rows, in place of a grid. Given several, every pair of their rows.",
    "use": "Which column holds an axis, like {'modifier': 'Bonus'} or {'save': 'units.csv:Sv'}. None means no column.",
    "keep_going": "Keep the rows that cannot be read, with empty results and a `problem` column.",
    "encoding": "The encoding of your CSV files, like 'windows-1250'. By default it is detected.",
    "jobs": "How many cores to use; by default, all.",
    "progress": "Whether to show a bar on stderr.",
}
_AXIS_VALUES = "An axis takes a value, an iterable, or text like '1,5..20:5'."


def table_function(kind: Kind) -> "Callable[[Callable[Keywords, pd.DataFrame]], Callable[Keywords, pd.DataFrame]]":
    """Decorate a function with no body: its signature declares the axes and options, and its docstring is an example.

    The wrapper sees which keywords the caller really passed. That matters, because some defaults depend on it.
    """

    def decorate(declared: "Callable[Keywords, pd.DataFrame]") -> "Callable[Keywords, pd.DataFrame]":
        kind.bind(declared)

        @wraps(declared)
        def compute(*arguments: Keywords.args, **keywords: Keywords.kwargs) -> "pd.DataFrame":
            from rerolltables.planning.plan import plan
            from rerolltables.rows.frames import to_frame

            declared(*arguments, **keywords)  # raises Python's usual TypeError for an unknown keyword
            return to_frame(plan(validate(kind, keywords)))

        compute.__doc__ = _docstring(kind, example=inspect.getdoc(declared) or "")
        return compute

    return decorate


def _docstring(kind: Kind, example: str) -> str:
    keywords = {}
    for name, parameter in kind.parameters.items():
        allowed = f" Values: {parameter.axis.allowed}." if parameter.axis else ""
        keywords[name] = parameter.about.description + allowed
    for alias, name in kind.aliases.items():
        keywords[alias] = f"Another name for `{name}`."
    lines = "".join(f"\n    {name}: {text}" for name, text in (keywords | _SHARED_KEYWORDS).items())
    returns = (
        f"Returns {'one or more rows' if kind.rows_per_combination else 'a row'} for each combination of the axes."
    )
    return f"{kind.description}\n\nArgs:{lines}\n\n{returns} {_AXIS_VALUES}\n\n{example}"
