"""A command for each table, made from its declaration."""

from functools import partial
from textwrap import fill
from typing import Any

import click

from rerolltables.cli.messages import stderr_is_terminal
from rerolltables.cli.options import ENCODING, OUTPUT, RUNNING, SELECTION, examples
from rerolltables.cli.output import deliver, output_options_of
from rerolltables.errors import option_name
from rerolltables.inputs.request import validate
from rerolltables.remarks import remark
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.deferred import load_pyarrow
from rerolltables.tables.declare.kind import Kind, Parameter, SharedKeywords
from rerolltables.tables.kinds import KINDS

_ROWS_FROM = click.Option(
    ["--rows-from"],
    multiple=True,
    metavar="FILE",
    help="Compute the rows of your own CSV, xlsx or Parquet file. Given twice, every pair of their rows.",
)
ABOUT_LISTS = [
    click.Option(
        ["--list-sides"],
        metavar="SIDES",
        help="Whom each list describes, in order: attacker, defender or both.  [default: as their headers say]",
    ),
    click.Option(
        ["--use"],
        multiple=True,
        metavar="AXIS=COLUMN",
        help="Read an axis from this column; with two lists, it may be FILE:COLUMN. A+B adds two, and +B only adds. "
        "With nothing after =, read it from no column.",
    ),
    click.Option(
        ["--ignore"],
        multiple=True,
        metavar="NAME",
        help="A column of your list, or a word in it, that is your own and is not meant to count.",
    ),
    click.Option(["--keep-going"], is_flag=True, help="Keep bad rows, with empty results and a problem column."),
]
_LISTS = [_ROWS_FROM, *ABOUT_LISTS, ENCODING]
_SCHEDULER = click.Option(["--scheduler"], metavar="ADDRESS", help="Have a Dask cluster write the parts of -o FOLDER/.")
_VALUES = (
    "VALUES is one value (100), a list (100,250,975), a range (-5..5), a range with a step (100..1000:50), or a mix."
)


def table_command(name: str) -> click.Command:
    kind = KINDS[name]
    results = ", ".join(column.name for column in kind.results if not column.added_by)
    return click.Command(
        kind.name,
        callback=partial(_run, kind),
        params=[*map(option_for, kind.parameters.values()), *_LISTS, *SELECTION, *OUTPUT, *RUNNING, _SCHEDULER],
        help=f"{kind.description}\n\nResults: {results}.\n\n{_VALUES}{_glossary(kind)}",
        epilog=examples(f"{kind.name} {kind.example}"),
    )


def option_for(parameter: Parameter, *, single: bool = False) -> click.Option:
    """The option for one keyword of a table. Given more than once, an axis takes all the values."""
    name, about, default, _ = parameter
    axis = parameter.axis
    if name == "tabletop":
        return click.Option(["--tabletop/--cogg"], default=None, help=about.description)
    if axis is None:
        return click.Option([option_name(name)], is_flag=True, default=None, help=about.description)
    if not isinstance(about, Axis) and about.names_column:
        return click.Option([option_name(name)], metavar="COLUMN", help=about.description)
    flags = [option_name(spelling) for spelling in (name, axis.alias) if spelling]
    if default is None:
        default = "as the dice say" if axis.is_dice_rule else "empty"
    placeholder, hint = axis.usage()
    if single and axis.style != "text":
        placeholder = "N"
    notes = f"{hint}; default: {default}" if hint else f"default: {default}"
    several = isinstance(about, Axis) and not single
    return click.Option(flags, multiple=several, metavar=placeholder, help=f"{about.description}  [{notes}]")


def _run(kind: Kind, /, **options: Any) -> None:
    arguments = {name: options[name] for name in kind.parameters if options[name] != ()}
    arguments |= {name: options[name] for name in SharedKeywords.__annotations__ if name != "progress"}
    arguments["progress"] = stderr_is_terminal()
    request = validate(kind, arguments).searching(options["nearest"], options["vary"])
    output_options = output_options_of(options)

    load_pyarrow()  # only now, so that a mistake is reported before the large libraries load
    from rerolltables.inputs.notes import columns_taken
    from rerolltables.inputs.plan import plan
    from rerolltables.inputs.resolve import resolve

    resolved = resolve(request)
    stream = plan(resolved)
    for text in columns_taken(resolved):
        remark(text)
    deliver(stream, options, output_options)


def _glossary(kind: Kind) -> str:
    glossary = kind.presentation.glossary
    if not glossary:
        return ""
    lines = (
        fill(meaning, 78, initial_indent=f"{term:22}", subsequent_indent=" " * 22)
        for term, meaning in glossary.terms.items()
    )
    return f"\n\n\b\n{glossary.title}, joined by {glossary.joined_by}:\n" + "\n".join(lines)
