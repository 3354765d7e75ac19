"""The `rerolltables` command: arguments, progress and messages."""

import errno
import os
import sys
from contextlib import suppress
from typing import NoReturn

import click

from rerolltables.cli.command_list import MODULES, rerolltables
from rerolltables.cli.messages import CommandWording, remarks_shown, stderr_is_terminal
from rerolltables.cli.process_setup import drop_unwritable_output, set_up_process, signals_as_interrupts
from rerolltables.errors import InputError
from rerolltables.rows.workers.progress import clock

_TO_SAVE_MEMORY = {
    "file_commands": "Keep fewer rows with --where",
    "question_commands": "Ask about fewer or smaller rolls",
    "build_command": "Use fewer --jobs, or fewer values in the recipe",
}


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake prints one message, and exits with status 2."""
    if arguments is None:
        set_up_process()
        arguments = sys.argv[1:]
    name = arguments[0] if arguments else ""
    try:
        with (
            signals_as_interrupts(),
            rerolltables.make_context("rerolltables", arguments) as context,
            remarks_shown(),
            # A clock would overwrite what the user types, and the app runs until it is stopped.
            clock(stderr_is_terminal() and "-" not in arguments and name != "app"),
        ):
            rerolltables.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.UsageError as error:
        _fail(error.format_message())
    except InputError as error:
        _fail(CommandWording().message(error))
    except MemoryError:
        advice = _TO_SAVE_MEMORY.get(MODULES.get(name, ""), "Use fewer values, or fewer --jobs")
        _fail(f"there is not enough memory for this. {advice}")
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:  # a closed pipe (EINVAL on Windows)
            os._exit(0)  # the reader has all it wants, so do not wait for unfinished blocks
        drop_unwritable_output()
        _fail(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
    except KeyboardInterrupt:
        with suppress(OSError):
            click.echo("Stopped. Finished files are as they were.", err=True)
        os._exit(130)


def _fail(message: str) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(2)
