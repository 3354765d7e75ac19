"""Options that several commands share."""

from collections.abc import Callable, Sequence

import click

Action = Callable[..., None]

WHERE = click.Option(
    ["--where"],
    multiple=True,
    metavar="CONDITION",
    help='Keep only some rows, like "psuccess>=60% and defense_die=400,500" or "psuccess=10%..12%".',
)
ENCODING = click.Option(
    ["--encoding"], metavar="NAME", help="The encoding of your CSV, like windows-1250.  [default: detected]"
)
SELECTION = [
    WHERE,
    click.Option(["--nearest"], metavar="CHANCE", help="Keep only the target whose chance is nearest this, like 65%."),
    click.Option(["--vary"], metavar="AXIS", help="The axis that --nearest searches.  [default: target]"),
    click.Option(
        ["--sort"], multiple=True, metavar="COLUMNS", help="Sort by these columns; -psuccess is largest first."
    ),
    click.Option(["--columns"], metavar="COLUMNS", help="Keep only these columns, in this order."),
]
NUMBERS = [
    click.Option(["--decimals"], metavar="N|full", help="Decimals to show. CSV has 6; Parquet always keeps them all."),
    click.Option(
        ["--decimal-comma"], is_flag=True, help="Write 0,5 and separate with ; for a spreadsheet that expects it."
    ),
]
OUTPUT = [
    click.Option(
        ["-o", "--output"],
        metavar="FILE",
        help="Write a .csv, .tsv, .xlsx, .parquet, .md, .txt or .html file, or Parquet parts into a FOLDER/. Without "
        "it, a terminal gets a short table and a pipe gets CSV.",
    ),
    *NUMBERS,
]
RUNNING = [
    click.Option(["--jobs"], type=int, metavar="N", help="How many cores to use.  [default: all]"),
    click.Option(["--dry-run"], is_flag=True, help="Print the rows and the estimated size, and write nothing."),
]


def command(parameters: Sequence[click.Parameter], *example_lines: str) -> Callable[[Action], click.Command]:
    """A decorator that makes a function into a command, with these parameters and examples."""
    return lambda action: click.Command(
        action.__name__, callback=action, params=list(parameters), help=action.__doc__, epilog=examples(*example_lines)
    )


def examples(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  rerolltables {line}" for line in lines)
