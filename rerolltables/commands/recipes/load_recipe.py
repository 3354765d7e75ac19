"""Read and check a recipe: a TOML file that names tables and charts in the words of the command line."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from os.path import expanduser
from pathlib import Path
from typing import Any, NamedTuple

from rerolltables.errors import InputError, Keywords, Wording, as_literal, blame, blame_keyword, listed, quoted, unknown
from rerolltables.inputs.plan import plan
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.reading.text_encoding import decode
from rerolltables.inputs.request import flag, validate
from rerolltables.inputs.resolve import resolve
from rerolltables.outputs.charts.choosing import ChartOptions, check_chart_options
from rerolltables.outputs.charts.plot import CHART_FORMATS
from rerolltables.outputs.grids.best import choose_best
from rerolltables.outputs.web.links import CALCULATOR, HANDOUT
from rerolltables.outputs.writing.save import FORMATS
from rerolltables.rows.files.output_options import OutputOptions, make_output_options
from rerolltables.rows.selection import select
from rerolltables.rows.stream import Stream
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.columns import Names, find, normalize_name, split_names
from rerolltables.tables.declare.kind import Best, Kind
from rerolltables.tables.kinds import KINDS, find_kind

RECIPE_FORMAT = 1
SHIPPED = files("rerolltables.commands.recipes")

GRID_FORMATS = ("md", "html")

_DEFAULT_FORMATS = ["csv", "parquet", "xlsx", "html"]
_LIST_KEYS = ("list_sides", "use", "ignore", "keep_going", "encoding")
_COMMON_KEYS = ("table", "name", "title", "formats", "rows_from", *_LIST_KEYS, "where", "nearest", "vary")
_OWN_KEYS = {
    "table": ("sort", "columns", "decimals", "decimal_comma", "question", "opens_at", "values"),
    "chart": ChartOptions._fields,
    "grid": ("rows", "cols", "values", "best", "lowest", "highest", "decimals", "decimal_comma"),
}
_TOP_KEYS = ("format_version", "title", "formats", "every_table", "calculator", *_OWN_KEYS)
_RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # the last five are devices on Windows


class GridOptions(NamedTuple):
    rows: Names
    cols: Names
    values: str | None
    best: Best


@dataclass(frozen=True)
class Entry:
    place: str  # how an error message refers to the entry
    name: str
    title: str
    stream: Stream
    formats: tuple[str, ...]  # for a grid, html means that it appears in the handout
    output: OutputOptions
    question: str = ""
    chart_options: ChartOptions | None = None  # set for a chart
    grid: GridOptions | None = None

    @property
    def is_table(self) -> bool:
        return not (self.chart_options or self.grid)

    @property
    def possible_formats(self) -> Sequence[str]:
        return CHART_FORMATS if self.chart_options else GRID_FORMATS if self.grid else list(FORMATS)

    @property
    def files(self) -> list[str]:
        return [f"{self.name}.{ending}" for ending in self.formats if not (self.grid and ending == "html")]


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    entries: list[Entry]
    has_calculator: bool


class _RecipeWording(Wording):
    def giving(self, keywords: Keywords) -> str:
        texts = {name: "true" if value is True else as_literal(value) for name, value in keywords.items()}
        lines = [f"{name.replace('_', '-')} = {text}" for name, text in texts.items()]
        return "\n".join(["give the table these lines:", *lines]) if len(lines) > 1 else f"add the line {lines[0]}"

    def choosing(self, keyword: str) -> str:
        return f"add a line for {keyword.replace('_', '-')}"

    def leaving_out(self, keyword: str) -> str:
        return f"remove the line for {keyword.replace('_', '-')}"


@contextmanager
def _worded_for_a_recipe() -> Iterator[None]:
    """A remedy is then the line to add, whichever front end reads the recipe."""
    try:
        yield
    except InputError as error:
        raise InputError(_RecipeWording().message(error), keywords=error.keywords, cells=error.cells) from None


def shipped_names() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in SHIPPED.iterdir() if file.name.endswith(".toml"))


def recipe_text(source: str) -> str:
    """The text of a file, or of the shipped recipe with that name."""
    with blame(source):
        try:
            is_shipped = source in shipped_names() and not Path(expanduser(source)).is_file()
            return decode((SHIPPED / f"{source}.toml" if is_shipped else Path(expanduser(source))).read_bytes())
        except OSError as error:
            shipped = listed(shipped_names())
            raise InputError(f"cannot be read: {error.strerror}. The shipped recipes are {shipped}") from None


def load_recipe(source: str, running: Mapping[str, Any]) -> Recipe:
    """Check every entry, computing nothing. `running` holds `jobs` and `progress`."""
    path, text = Path(expanduser(source)), recipe_text(source)
    with blame(source):
        document = _parse(text)
        for key in document:
            if key not in _TOP_KEYS:
                raise unknown("key", key, _TOP_KEYS)
        version = document.get("format_version")
        if version is None:
            raise InputError(f"the first line should be: format_version = {RECIPE_FORMAT}")
        if str(version) != str(RECIPE_FORMAT):
            raise InputError(f"format_version is {quoted(version)}, and this rerolltables reads {RECIPE_FORMAT}")
        with blame_keyword("formats"):
            formats = parse_formats(_texts(document.get("formats", _DEFAULT_FORMATS)), list(FORMATS))
        with blame_keyword("every_table"):
            every_table = flag(document.get("every_table", False))
        with blame_keyword("calculator"):
            calculator = flag(document.get("calculator", False))

    entries: list[Entry] = []
    for section in _OWN_KEYS:
        items = document.get(section, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise InputError(f"{source}: start each entry with [[{section}]], in double brackets")
        if every_table and section == "table":
            named = {str(item.get("name", item.get("table"))).replace("_", "-") for item in items}
            items = [*items, *({"table": name} for name in KINDS if name not in named)]
        for number, item in enumerate(items, 1):
            place = f"{source}: [[{section}]] {number} ({item.get('name', item.get('table', 'no name'))})"
            with _worded_for_a_recipe(), blame(place):
                entries.append(_entry(place, section, item, formats, path.parent, running))
                if any(_clash(entries[-1], earlier) for earlier in entries[:-1]):
                    raise InputError(
                        f"name: an earlier entry is also called {entries[-1].name}; give each its own name"
                    )
    if not entries:
        raise InputError(f"{source}: there is no [[table]] entry")
    check_file_names(source, entries, calculator)
    if every_table:
        entries.sort(key=lambda entry: list(KINDS).index(entry.name) if entry.name in KINDS else len(KINDS))
    return Recipe(path.stem, str(document.get("title", path.stem)), entries, calculator)


def parse_formats(given: Names, allowed: Sequence[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.lower().removeprefix(".") for name in split_names(given)))
    for name in names or ("",):
        if name not in allowed:
            raise unknown("format", name, allowed)
    return names


def _parse(text: str) -> dict[str, Any]:
    try:
        return {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'not valid TOML: {error}. Ranges and words need quotes, like "1..5"') from None


def _entry(
    place: str,
    section: str,
    item: Mapping[str, Any],
    formats: tuple[str, ...],
    folder: Path,
    running: Mapping[str, Any],
) -> Entry:
    keys = {key.replace("-", "_"): value for key, value in item.items()}
    if len(keys) < len(item):
        raise InputError("a key is given twice, once with - and once with _")
    if "table" not in keys:
        raise InputError('the key "table" is missing; it says which table to make, like table = "opposed"')
    with blame_keyword("table"):
        kind = find_kind(keys["table"])
    allowed = [*_COMMON_KEYS, *kind.parameters, *kind.aliases, *_OWN_KEYS[section]]
    for key in item:
        if key.replace("-", "_") not in allowed:
            raise unknown("key", key, allowed)

    def get(key: str, read: Any = _texts, default: Any = None) -> Any:
        with blame_keyword(key):
            return read(keys[key]) if key in keys else default

    name = get("name", _file_name, kind.name)
    rows_from = get("rows_from", lambda rows: _own_lists(rows, folder))
    arguments = {key: keys[key] for key in (*kind.parameters, *kind.aliases, *_LIST_KEYS) if key in keys}
    nearest, vary = get("nearest", str), get("vary", str)
    request = validate(kind, arguments | {"rows_from": rows_from, **running}).searching(nearest, vary)
    stream = select(plan(resolve(request)), get("where"), get("sort"), get("columns"), nearest, vary)
    output = make_output_options(keys.get("decimals"), get("decimal_comma", flag, False))
    title = get("title", str, kind.title)
    stream = replace(stream, origin=replace(stream.origin, heading=title))
    output = output._replace(opens_at=get("opens_at", lambda given: _opening_values(given, stream), ()))
    if section == "table" and "values" in keys:
        output = output._replace(view={"value": get("values", lambda name: _result_name(str(name), stream))})
    question = get("question", str, kind.question if _answers_its_question(kind, stream) else title)
    entry = Entry(place, name, title, stream, formats, output, question)
    if section == "chart":
        chart_options = ChartOptions(
            **{key: get(key, str if key in ("kind", "title", "x") else _texts) for key in ChartOptions._fields}
        )
        check_chart_options(stream, chart_options)
        entry = replace(entry, chart_options=chart_options, formats=CHART_FORMATS[:1])
    elif section == "grid":
        best = choose_best(get("best", flag, False), get("lowest", flag, False), get("highest", flag, False))
        grid = GridOptions(get("rows"), get("cols"), get("values", str), best)
        for key in "rows", "cols", "values":
            get(key, lambda names: [find(stream.columns, name) for name in split_names(names)])
        entry = replace(entry, grid=grid, formats=GRID_FORMATS)
    return replace(
        entry, formats=get("formats", lambda given: parse_formats(_texts(given), entry.possible_formats), entry.formats)
    )


def _answers_its_question(kind: Kind, stream: Stream) -> bool:
    """Whether these rows include the one that the table's own question is about."""
    asked, spelled = kind.presentation.opens_at, stream.origin.options
    axes = [name for name in asked if name in kind.axes]
    return all(name in spelled and asked[name] in kind.axes[name].values(spelled[name]) for name in axes)


def _result_name(name: str, stream: Stream) -> str:
    return find((column for column in stream.columns if column.is_result and column.holds_numbers), name).name


def _opening_values(given: object, stream: Stream) -> tuple[tuple[str, Value], ...]:
    if not isinstance(given, dict):
        raise InputError("must give a value for some columns, like {target = 15}")
    values = []
    for name, value in given.items():
        column = find(stream.columns, name)
        values.append((column.name, column.axis.value(value) if column.axis else str(value)))
    return tuple(values)


def _texts(value: object) -> list[str]:
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"must be text in quotes, or a list of texts, not {quoted(value)}")
    return texts


def _file_name(value: object) -> str:
    """A bare name, so that nothing can be written outside the output folder."""
    if not isinstance(value, str) or not re.fullmatch(r"[^\W_][\w -]{0,99}", value) or _RESERVED.fullmatch(value):
        raise InputError(
            f"{quoted(value)} cannot name a file here; use letters, digits, - and _, with no folder or ending"
        )
    return value


def _own_lists(rows: object, folder: Path) -> list[Path | Sheet]:
    if isinstance(rows, list) and rows and all(isinstance(one, str | list) for one in rows):
        return [_own_rows(one, folder) for one in rows]
    return [_own_rows(rows, folder)]


def _own_rows(rows: object, folder: Path) -> Path | Sheet:
    """A file beside the recipe, or rows written in it."""
    if isinstance(rows, str):
        return folder / expanduser(rows)
    if not isinstance(rows, list) or not rows or not all(isinstance(row, dict) for row in rows):
        raise InputError("must be a file name, or a list of rows like [{rerolls = 1, modifier = 0}]")
    header = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[str(row.get(key, "")) for key in header] for row in rows]
    return Sheet.of_rows("rows_from", [header, *cells], set(map(normalize_name, header)))


def _clash(entry: Entry, other: Entry) -> bool:
    """Whether two tables, two charts or two grids have the same name."""
    is_alike = (entry.chart_options is None, entry.grid is None) == (other.chart_options is None, other.grid is None)
    return entry.name.lower() == other.name.lower() and is_alike


def check_file_names(source: str, entries: Sequence[Entry], has_calculator: bool) -> None:
    """Refuse a recipe in which two outputs would have the same file name."""
    files = [file.lower() for entry in entries for file in entry.files]
    files += [HANDOUT] if any(entry.grid for entry in entries) else []
    files += [CALCULATOR] if has_calculator else []
    if twice := [file for file in files if files.count(file) > 1]:
        raise InputError(f"{source}: two things would be written to {twice[0]}; give each its own name")
