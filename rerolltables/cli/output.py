"""Send a table where the options say."""

import shutil
import sys
from typing import TYPE_CHECKING, Any

import click

from rerolltables.cli.messages import show_notes, stderr_is_terminal
from rerolltables.remarks import remark
from rerolltables.rows.files.output_options import SCREEN, SHEET_ROWS, OutputOptions, make_output_options

if TYPE_CHECKING:
    from rerolltables.rows.stream import Stream


def output_options_of(options: dict[str, Any]) -> OutputOptions:
    return make_output_options(options["decimals"], options["decimal_comma"])


def destination(output: str | None) -> str:
    """The format that `-o` asks for. Without `-o`, it is SCREEN for a terminal and CSV for a pipe."""
    from rerolltables.outputs.writing.save import format_name

    if output is None:
        return SCREEN if sys.stdout.isatty() else "csv"
    return "csv" if output == "-" else format_name(output)


def deliver(stream: "Stream", options: dict[str, Any], output_options: OutputOptions | None = None) -> None:
    """Apply the SELECTION, OUTPUT and RUNNING options that the command has."""
    from rerolltables.outputs.writing.save import format_name, needs_a_folder, save
    from rerolltables.rows.selection import select
    from rerolltables.rows.workers.machine import keep_freed_memory

    keep_freed_memory()
    output_options = output_options or output_options_of(options)
    target = None if options["output"] == "-" else options["output"]
    stream = select(stream, *map(options.get, ("where", "sort", "columns", "nearest", "vary")))
    if destination(options["output"]) != SCREEN:  # a screen has them under the table
        show_notes(stream.origin.notes)
        if stream.origin.rules_for_terminal and not options.get("dry_run"):
            remark(stream.origin.rules_for_terminal)
    if options.get("dry_run"):
        _print_estimate(stream, [format_name(target)] if target else ["csv", "parquet"], output_options)
    elif target is not None:
        rows = save(stream, target, output_options, options.get("scheduler"))
        if format_name(target) in ("csv", "tsv"):
            warn_if_long(target, rows)
        if stderr_is_terminal():
            click.echo(f"Wrote {rows:,} row{'' if rows == 1 else 's'} to {target}.", err=True)
    elif options.get("scheduler"):
        raise needs_a_folder()
    elif destination(options["output"]) == SCREEN:
        from rerolltables.outputs.writing.terminal import render

        click.echo(render(stream, output_options, shutil.get_terminal_size().columns))
    else:
        from rerolltables.outputs.writing.write_csv import write_to

        rows, _ = write_to(stream, sys.stdout.buffer, output_options)
        sys.stdout.flush()
        warn_if_long("this CSV", rows)


def warn_if_long(name: object, rows: int) -> None:
    if rows > SHEET_ROWS:
        click.echo(
            f"Warning: {name} has {rows:,} rows. A spreadsheet opens only {SHEET_ROWS + 1:,}, header included, and may "
            "drop the rest without warning. Narrow it with --where.",
            err=True,
        )


def _print_estimate(stream: "Stream", formats: list[str], output_options: OutputOptions) -> None:
    from rerolltables.outputs.writing.save import FORMATS
    from rerolltables.rows.workers.machine import size_text

    for name in formats:
        FORMATS[name].check(stream, output_options)
    sizes = ", ".join(f"about {size_text(FORMATS[name].size(stream))} as {name}" for name in formats)
    rows = "rows before --where" if stream.rows is None else "rows"
    click.echo(f"{stream.source.rows:,} {rows}: {sizes}.")
