"""The public functions other than the tables. Each imports what it needs when it is called."""

import os
import pathlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from rerolltables.columns import Names
from rerolltables.deferred import pd
from rerolltables.kind import ChartKind, Path
from rerolltables.tables import find_kind

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rerolltables.stream import Stream


class Blocks:
    """A table that is computed as it is read. `blocks` makes one.

    Iterating gives DataFrames in row order, and `write`, `query`, `pivot` and `plot` take it in place of a DataFrame.
    """

    def __init__(self, stream: "Stream") -> None:
        self._stream = stream

    @property
    def rows(self) -> int:
        """The number of rows, known without computing any."""
        return self._stream.source.rows

    def __iter__(self) -> "Iterator[pd.DataFrame]":
        from rerolltables.frames import block_frame

        first_row = 0
        for table in self._stream.blocks():
            yield block_frame(self._stream, table, first_row)
            first_row += len(table)


def blocks(table: "str | Callable[..., pd.DataFrame]", /, **arguments: Any) -> Blocks:
    """A table of any size, a block at a time. `table` is its function or its name, and takes the same keywords.

    >>> sum(len(block) for block in blocks("opposed"))
    48400
    """
    from rerolltables.planning import plan

    return Blocks(plan(find_kind(getattr(table, "__name__", table)), arguments))


def read(path: Path) -> "pd.DataFrame":
    """Read a CSV, TSV, xlsx or Parquet file, or a folder of parts, however it was saved."""
    return query(path)


def query(
    table: "pd.DataFrame | Blocks | Path", where: Names = None, *, sort: Names = None, columns: Names = None
) -> "pd.DataFrame":
    """The rows that meet conditions like `psuccess>=60% and defense_die=400,500`. `-psuccess` sorts largest first."""
    from rerolltables.frames import to_frame

    return to_frame(_selected(table, where, sort, columns))


def write(
    table: "pd.DataFrame | Blocks | Path",
    path: Path,
    *,
    where: Names = None,
    sort: Names = None,
    columns: Names = None,
    decimals: int | Literal["full"] | None = None,
    decimal_comma: bool = False,
    scheduler: str | None = None,
) -> int:
    """Save a table as .csv, .tsv, .parquet, .xlsx, .md or .html, or as parts in a `folder/`. Returns its rows."""
    from rerolltables.formats.look import make_look
    from rerolltables.saving import save

    return save(_selected(table, where, sort, columns), path, make_look(decimals, decimal_comma), scheduler)


def pivot(
    table: "pd.DataFrame | Blocks | Path",
    *,
    rows: Names = None,
    cols: Names = None,
    values: str | None = None,
    where: Names = None,
) -> "pd.DataFrame":
    """The wide grid, in the table's natural layout unless told otherwise. Rows are never averaged."""
    from rerolltables.frames import grid_frame
    from rerolltables.pivoting import Pivoter, choose_layout

    stream = _selected(table, where)
    layout = choose_layout(stream, rows, cols, values)
    return grid_frame(Pivoter(stream.in_memory("pivoting"), stream.columns).grid(layout))


def plot(
    table: "pd.DataFrame | Blocks | Path",
    path: Path | None = None,
    *,
    kind: ChartKind | None = None,
    x: str | None = None,
    y: Names = None,
    series: Names = None,
    panels: Names = None,
    highlight: Names = None,
    title: str | None = None,
    where: Names = None,
) -> "Figure":
    """Draw a table, and save the chart if `path` is a .png or .svg. It needs the extra `plot`."""
    from rerolltables.charts import draw
    from rerolltables.charts.choosing import Wishes

    wishes = Wishes(kind, x, y, series, panels, highlight, title)
    return draw(_selected(table, where), wishes, None if path is None else pathlib.Path(path))


def calc(
    *matchups: str,
    modifier: int | str = 0,
    low_face: int | None = None,
    ties: str | None = None,
    percentiles: str | None = None,
    tabletop: bool = False,
) -> "pd.DataFrame":
    """A row of results for each matchup.

    >>> calc("d20(1x) vs 15", tabletop=True).psuccess.tolist()
    [0.51]
    """
    rules = _rules(locals())
    from rerolltables.frames import to_frame
    from rerolltables.questions.answers import answer_table
    from rerolltables.questions.matchups import parse_matchups, solve

    parsed = parse_matchups(matchups, rules)
    return to_frame(answer_table(parsed, solve(parsed)))


def compare(
    *matchups: str,
    modifier: int | str = 0,
    low_face: int | None = None,
    ties: str | None = None,
    percentiles: str | None = None,
    tabletop: bool = False,
) -> "pd.DataFrame":
    """Like `calc`, with `psuccess_diff` and `ehit_points_diff`: each matchup's differences from the first."""
    rules = _rules(locals())
    from rerolltables.frames import to_frame
    from rerolltables.questions.answers import answer_table
    from rerolltables.questions.compare import comparison
    from rerolltables.questions.matchups import parse_matchups

    parsed = parse_matchups(matchups, rules)
    return to_frame(answer_table(parsed, comparison(parsed)))


def similar(
    matchup: str,
    *,
    within: str | float = "0.5%",
    modifier: int | str = 0,
    low_face: int | None = None,
    ties: str | None = None,
    percentiles: str | None = None,
    tabletop: bool = False,
) -> "pd.DataFrame":
    """The standard opposed grid's rows with about the same chance, nearest first."""
    rules = _rules(locals())
    from rerolltables.frames import to_frame
    from rerolltables.questions.answers import similar_table

    return to_frame(similar_table(matchup, within, rules))


def build(
    recipe: Path = "standard",
    folder: Path | None = None,
    *,
    formats: Names = None,
    jobs: int | None = None,
    progress: bool = False,
) -> list[pathlib.Path]:
    """Write everything in a recipe, which is a TOML file or the name of a shipped one. Returns the files written."""
    from rerolltables.building import prepare_build, run_build
    from rerolltables.recipe import load_recipe

    loaded = load_recipe(os.fspath(recipe), {"jobs": jobs, "progress": progress})
    return run_build(prepare_build(loaded, None if folder is None else pathlib.Path(folder), formats), progress)[1]


def _selected(table: object, where: Names, sort: Names = None, columns: Names = None) -> "Stream":
    from rerolltables.opening import open_table
    from rerolltables.selection import select

    return select(table._stream if isinstance(table, Blocks) else open_table(table), where, sort, columns)


def _rules(arguments: dict[str, Any]) -> dict[str, Any]:
    from rerolltables.questions.matchups import RULE_NAMES

    return {name: arguments[name] for name in RULE_NAMES}
