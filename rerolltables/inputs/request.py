"""Check what a user asked of a table, and fill in the defaults. This happens before any large library loads."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from rerolltables.errors import InputError, blame_keyword, quoted, unknown
from rerolltables.tables.declare.axes import MAX_VALUES, Value, is_all
from rerolltables.tables.declare.columns import normalize_name
from rerolltables.tables.declare.kind import Kind, Option

_NEEDS_A_LIST = "it names a column of your own list, so it needs --rows-from"


class Request(NamedTuple):
    """A checked request for one table."""

    kind: Kind
    axes: Mapping[str, list[Value]]
    options: Mapping[str, Any]
    given: frozenset[str]  # the axes and options that the user named
    set_to_all: frozenset[str]  # the axes given as `all`; their values are found later, from the dice
    lists: tuple[object, ...]  # the sources of `rows_from`
    use: Mapping[str, str]  # the column that holds each axis, as COLUMN or FILE:COLUMN; "" if none does
    keep_going: bool
    jobs: object
    progress: bool
    encoding: str | None  # of the lists' text; None to detect it
    given_as_default: frozenset[str]  # those of `given` that a program passed with the signature's own default
    searched: str = ""  # the axis that `--nearest` searches
    examples: frozenset[str] = frozenset()  # those of `given` that a form started with, and the user left as they were

    def values(self, name: str) -> list[Value]:
        """The values of one of the table's `list_axes`, for rows that do not give their own."""
        return self.axes[name] if name in self.axes else [self.options[name]]

    def overrules_default(self, name: str) -> bool:
        """Whether the user gave this keyword a value other than the signature's default."""
        return name in self.given - self.given_as_default

    def with_value_defaults(self, listed: Mapping[str, list[Value]]) -> "Request":
        """Settle the defaults that depend on the user's values. `listed` has the values from their lists."""
        if not self.kind.value_defaults:
            return self
        users_values = {name: values for name, values in self.axes.items() if name in self.given} | dict(listed)
        defaults = self.kind.value_defaults(users_values)
        changed = {name: values for name, values in defaults.items() if name not in self.given}
        return self._replace(axes={**self.axes, **changed})

    def searching(self, nearest: object, vary: str | None) -> "Request":
        """With `--nearest`, set the axis that it searches to `all`, unless the user gave it values."""
        name = (vary or "target").strip().lower()
        if nearest is None or name not in self.kind.all_values:
            return self
        if name in self.given and name not in self.set_to_all:
            return self
        return self._replace(set_to_all=self.set_to_all | {name}, searched=name)


def validate(kind: Kind, arguments: Mapping[str, Any]) -> Request:
    """Check the keywords of the table's function. A keyword that is None counts as not given."""
    given = {name: value for name, value in arguments.items() if value is not None}
    rows_from = given.pop("rows_from", ())
    lists = tuple(rows_from) if isinstance(rows_from, list | tuple) else (rows_from,)
    jobs, progress = given.pop("jobs", None), bool(given.pop("progress", False))
    encoding = given.pop("encoding", None)
    with blame_keyword("use"):
        use = _read_use(kind, given.pop("use")) if "use" in given else {}
        if use and not lists:
            raise InputError(_NEEDS_A_LIST)
    with blame_keyword("keep_going"):
        keep_going = flag(given.pop("keep_going", False))
    given = _without_aliases(kind, given)
    with blame_keyword("tabletop"):
        tabletop = flag(given.get("tabletop") or False)

    defaults = {name: parameter.default(tabletop) for name, parameter in kind.parameters.items()}
    if kind.defaults:  # which may read a value before it is read below, so an iterator must not run out
        given = {name: _rereadable(value) for name, value in given.items()}
        defaults |= kind.defaults(given, bool(lists))
    axes: dict[str, list[Value]] = {}
    options: dict[str, Any] = {}
    set_to_all = set()
    for name, value in (defaults | given).items():
        meaning = kind.parameters[name].about
        with blame_keyword(name):
            if isinstance(meaning, Option) and meaning.names_column:
                if value is not None:
                    options[name] = _read_header(value, bool(lists))
            elif isinstance(meaning, Option):
                options[name] = meaning.axis.value(value) if meaning.axis else flag(value)
            elif name in kind.all_values and any(map(is_all, _as_list(value))):
                set_to_all.add(name)
                axes[name] = []
            else:
                axes[name] = meaning.values(value)
    as_default = [name for name, value in given.items() if _is_default(value, kind.parameters[name].plain_default)]
    request = Request(
        kind=kind,
        axes=axes,
        options=options,
        given=frozenset(given),
        set_to_all=frozenset(set_to_all),
        lists=lists,
        use=use,
        keep_going=keep_going,
        jobs=jobs,
        progress=progress,
        encoding=encoding,
        given_as_default=frozenset(as_default),
    )
    return request.with_value_defaults({})


def flag(value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"must be true or false, not {quoted(value)}")
    return bool(value)


def _without_aliases(kind: Kind, given: Mapping[str, Any]) -> dict[str, Any]:
    """The same keywords, each under its proper name."""
    proper = {}
    for typed, value in given.items():
        name = kind.aliases.get(typed, typed)
        if name not in kind.parameters:
            raise unknown(f"{kind.name} setting", name, kind.parameters)
        if name in proper:
            raise InputError(f"{kind.axes[name].alias} is another name for {name}; give only one", keywords=[name])
        proper[name] = value
    return proper


def _rereadable(value: object) -> object:
    return list(islice(value, MAX_VALUES + 1)) if isinstance(value, Iterator) else value


def _is_default(value: object, default: object) -> bool:
    return isinstance(value, int | str) and value == default


def _as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _read_header(value: object, has_lists: bool) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"must be the name of one column, not {quoted(value)}")
    if not has_lists:
        raise InputError(_NEEDS_A_LIST)
    return value.strip()


def _read_use(kind: Kind, given: Any) -> dict[str, str]:
    """The column for each axis, from a mapping or from texts like `modifier=Bonus`."""
    if isinstance(given, Mapping):
        given = [f"{name}={column or ''}" for name, column in given.items()]
    names = [*kind.list_axes, *(shorthand.name for shorthand in kind.shorthands)]
    by_normal_name = {normalize_name(name): name for name in names} | kind.aliases
    found = {}
    for text in _as_list(given):
        name, equals, column = str(text).partition("=")
        if not equals:
            raise InputError(f"write an axis and its column, like modifier=Bonus, not {quoted(text)}")
        if normalize_name(name) not in by_normal_name:
            raise unknown("axis", name, names)
        found[by_normal_name[normalize_name(name)]] = column.strip()
    return found
