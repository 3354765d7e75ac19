"""Word messages for the command line, and print them in the way that suits a terminal or a log."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from rerolltables.errors import SHEET, Remedy, Wording, option_name
from rerolltables.notation.command_line import command_line
from rerolltables.remarks import listening, remark


class CommandWording(Wording):
    def step(self, remedy: Remedy) -> str:
        if remedy.keyword == SHEET:
            return super().step(remedy)
        option = option_name(remedy.keyword)
        if remedy.value is None:
            return f"give {option}"
        if remedy.value is False:
            return f"leave out {option}"
        return f"add {command_line([option, remedy.value]) if isinstance(remedy.value, str) else option}"


def stderr_is_terminal() -> bool:
    """Progress is shown only if this is true."""
    return sys.stderr.isatty()


@contextmanager
def remarks_shown() -> Iterator[None]:
    """Print each distinct remark on stderr.

    A terminal gets it immediately. A log gets it only after success, so that a failed run logs just its error.
    """
    heard: dict[str, None] = {}

    def hear(text: str) -> None:
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        if text not in heard and stderr_is_terminal():
            click.echo(text, err=True)
        heard[text] = None

    with listening(hear):
        yield
    for text in () if stderr_is_terminal() else heard:
        click.echo(text, err=True)


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        remark(f"Note: {note}")


def say(text: str) -> None:
    """Print a paragraph. It is wrapped on a terminal, and one line in a pipe."""
    click.echo(textwrap.fill(text, min(shutil.get_terminal_size().columns, 100)) if sys.stdout.isatty() else text)
