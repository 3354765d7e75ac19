"""The `build` command."""

import click

from rerolltables.cli.messages import show_notes, stderr_is_terminal
from rerolltables.cli.options import RUNNING, command
from rerolltables.cli.output import warn_if_long
from rerolltables.outputs.web.links import INDEX
from rerolltables.tables.declare.deferred import load_pyarrow


@command(
    [
        click.Argument(["recipe"], default="standard"),
        click.Option(
            ["-o", "--output"],
            metavar="DIR",
            help="The folder, or one workbook like all.xlsx.  [default: data, or the recipe's name]",
        ),
        click.Option(
            ["--format", "formats"],
            multiple=True,
            metavar="FORMATS",
            help="Write only these, from csv, tsv, parquet, xlsx, md, txt, html, png, svg and pdf.",
        ),
        click.Option(["--show"], is_flag=True, help="Only print the recipe, as a starting point for your own."),
        *RUNNING,
    ],
    'build --format "csv,parquet"',
    "build fate -o my-tables",
)
def build(recipe: str, output: str | None, formats: tuple[str], show: bool, jobs: int | None, dry_run: bool) -> None:
    """Write the standard set of tables, or those of a recipe.

    RECIPE is a TOML file, or one of the shipped examples: battles, d20, fate, five-dice, mechanics, pbta, pf2, pools,
    savage, symbols or wargame. The standard set has every table as CSV, Parquet, a workbook and a page, and charts if
    matplotlib is installed. Open index.html in the folder to see it all.
    """
    from rerolltables.commands.publish.build import prepare_build, run_build
    from rerolltables.commands.publish.one_workbook import as_one_workbook, write_recipe_workbook
    from rerolltables.commands.recipes.load_recipe import load_recipe, recipe_text
    from rerolltables.rows.workers.machine import keep_freed_memory, size_text

    if show:
        click.echo(recipe_text(recipe), nl=False)
        return
    load_pyarrow()
    loaded = load_recipe(recipe, {"jobs": jobs, "progress": stderr_is_terminal()})
    workbook = as_one_workbook(output, formats or None)
    if workbook and not dry_run:
        write_recipe_workbook(loaded, workbook)
        click.echo(f"Wrote {workbook}.", err=True)
        return
    job = prepare_build(loaded, output or None, "xlsx" if workbook else formats or None)
    if dry_run:
        for entry in job.recipe.entries:
            click.echo(f"{entry.name}: {entry.stream.source.rows:,} rows, as {', '.join(entry.formats)}")
        click.echo(f"The tables would take up to about {size_text(job.size(with_filtered=True))} in {job.folder}.")
        return
    keep_freed_memory()
    saved, paths = run_build(job, jobs, stderr_is_terminal())
    for table in saved:
        if (origin := table.entry.stream.origin).read_from:  # a recipe's own rows need no explaining
            show_notes(f"{table.entry.name}: {note}" for note in origin.notes)
        if {"csv", "tsv"} & set(table.entry.formats):
            warn_if_long(table.entry.name, table.rows)
    summary, index = f"Wrote {len(paths)} files to {job.folder}.", job.folder / INDEX
    if index in paths:
        summary += f" Start with {index}."
    for line in *job.notes, summary:
        click.echo(line, err=True)
