"""The commands that work on a saved table."""

from typing import TYPE_CHECKING, Any, get_args

import click

from rerolltables.cli.messages import show_notes, stderr_is_terminal
from rerolltables.cli.options import ENCODING, OUTPUT, SELECTION, WHERE, command
from rerolltables.cli.output import deliver, destination, output_options_of
from rerolltables.tables.declare.deferred import load_pyarrow
from rerolltables.tables.declare.kind import ChartKind

if TYPE_CHECKING:
    from rerolltables.rows.stream import Stream

_FILE = click.Argument(["file"])
_MAKE_ONE = "opposed -o odds.csv"


def _open(file: str, encoding: str | None) -> "Stream":
    load_pyarrow()
    from rerolltables.inputs.saved.open_table import open_table
    from rerolltables.rows.workers.machine import keep_freed_memory

    keep_freed_memory()
    return open_table(file, stderr_is_terminal(), encoding)


def _names(name: str, description: str) -> click.Option:
    return click.Option([name], metavar="COLUMNS", help=description)


@command([_FILE, ENCODING, *SELECTION, *OUTPUT], _MAKE_ONE, 'query odds.csv --where "psuccess>=60%" --sort psuccess')
def query(file: str, **options: Any) -> None:
    """Filter, sort or convert a saved table.

    FILE is CSV, TSV, xlsx or Parquet, a folder of parts, or - for standard input. book.xlsx#Sheet names a sheet.
    """
    deliver(_open(file, options["encoding"]), options)


@command(
    [
        _FILE,
        _names("--rows", "The columns that go down, outermost first."),
        _names("--cols", "The columns that go across."),
        click.Option(["--values"], metavar="COLUMN", help="The column in the cells."),
        click.Option(
            ["--best"],
            is_flag=True,
            help="Add each row's best column, and its lead. That is the highest, or the lowest if they are defenders.",
        ),
        click.Option(["--lowest"], is_flag=True, help="Like --best, and the lowest wins."),
        click.Option(["--highest"], is_flag=True, help="Like --best, and the highest wins."),
        WHERE,
        ENCODING,
        *OUTPUT,
    ],
    _MAKE_ONE,
    'pivot odds.csv --where "offense_die=100 and defense_die=100" --rows offense_rerolls --cols defense_rerolls',
)
def pivot(file: str, rows: str | None, cols: str | None, values: str | None, where: tuple[str], **options: Any) -> None:
    """Lay a saved table out as a wide grid.

    The default layout uses the names in your own lists, or else is the table's usual one. Rows are never averaged,
    so if another axis varies, choose one of its values with --where.
    """
    from rerolltables.outputs.grids.best import choose_best
    from rerolltables.outputs.writing.pivot_output import Pivot
    from rerolltables.rows.selection import select

    output_options, name = output_options_of(options), destination(options["output"])
    stream = select(_open(file, options["encoding"]), where)
    best = choose_best(options["best"], options["lowest"], options["highest"])
    stream, output_options = Pivot.of(stream, rows, cols, values, best).for_format(name, output_options)
    deliver(stream, options, output_options)


@command(
    [
        _FILE,
        click.Option(["-o", "--output"], required=True, metavar="FILE", help="The chart to write: .png, .svg or .pdf."),
        click.Option(["--kind"], metavar="|".join(get_args(ChartKind)), help="The kind of chart."),
        click.Option(["--x"], metavar="COLUMN", help="The column that goes across."),
        _names("--y", "The result to draw; lowhit,mhit,hihit makes a band. An axis here is the side of a heat map."),
        _names("--series", "A line, a bar or a row of the heat map for each value of these."),
        _names("--panels", "A small chart for each value of these."),
        click.Option(
            ["--highlight"], multiple=True, metavar="CONDITION", help="Fade the series that meet none of these."
        ),
        click.Option(["--title"], help="The chart's title."),
        WHERE,
        ENCODING,
    ],
    _MAKE_ONE,
    'plot odds.csv -o odds.png --x offense_die --series offense_rerolls --where "defense_die=400"',
)
def plot(file: str, output: str, where: tuple[str], encoding: str | None, **chart_options: Any) -> None:
    """Draw a saved table as a chart.

    Each table has a default chart. An axis that is not drawn is held at one value, and the chart says which.
    """
    from rerolltables.outputs.charts.choosing import ChartOptions
    from rerolltables.outputs.charts.plot import draw
    from rerolltables.rows.selection import select

    stream = select(_open(file, encoding), where)
    draw(stream, ChartOptions(**chart_options), output)
    show_notes(stream.origin.notes)
