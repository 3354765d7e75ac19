"""All the commands, and the first page of the help."""

from importlib import import_module

import click

from rerolltables.cli.options import examples
from rerolltables.errors import unknown
from rerolltables.tables.declare.catalog import MAIN_TABLES, SUMMARIES, other_tables
from rerolltables.version import VERSION

_FIRST_COMMANDS = {
    "app": "Make any table in your browser, with no more commands.",
    "build": "Write the standard set of tables, or those of a recipe.",
    "calc": "The odds of a matchup, or the mean and range of a roll.",
    "compare": "Choices side by side, with a verdict.",
    "similar": "Matchups with about the same chance, nearest first.",
}
_FILE_COMMANDS = {
    "query": "Filter, sort or convert a saved table.",
    "pivot": "Lay a saved table out as a wide grid.",
    "plot": "Draw a saved table as a chart.",
    "refresh": "Compute a workbook again from its own list sheets.",
}
# The module of each command that is not a table.
MODULES = {
    "app": "app_command",
    "build": "build_command",
    **dict.fromkeys(("calc", "compare", "similar"), "question_commands"),
    **dict.fromkeys(("query", "pivot", "plot"), "file_commands"),
    "refresh": "refresh_command",
}


class _Commands(click.Group):
    """A command is imported only when it is run, because importing them all would slow every run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*MODULES, *SUMMARIES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("_", "-")
        if name in MODULES:
            command: click.Command = getattr(import_module(f"rerolltables.cli.{MODULES[name]}"), name)
            return command
        if name in SUMMARIES:
            from rerolltables.cli.table_commands import table_command

            return table_command(name)
        if ctx.resilient_parsing:
            return None
        raise unknown("command", cmd_name, self.list_commands(ctx))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = {
            game: {name: f"For {SUMMARIES[name].best_for}." for name in names} for game, names in other_tables().items()
        }
        sections = {
            "Start here": _FIRST_COMMANDS,
            "The tables that answer most questions": {name: f"{SUMMARIES[name].title}." for name in MAIN_TABLES},
            **others,
            "Saved tables": _FILE_COMMANDS,
        }
        for heading, summaries in sections.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:12}", summary) for name, summary in summaries.items()])


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=examples('calc "d20+5 vs 15"', 'calc "d100(1x) vs d150(-2x)"', "check --help"),
    invoke_without_command=True,
)
@click.version_option(VERSION)
@click.pass_context
def rerolltables(context: click.Context) -> None:
    """Exact probability tables for dice rerolls."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
