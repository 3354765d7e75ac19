"""The `app` command."""

import click

from rerolltables.cli.options import command
from rerolltables.outputs.web.links import APP_PORT


@command(
    [
        click.Option(
            ["--port"],
            type=click.IntRange(0, 65535),
            default=APP_PORT,
            metavar="N",
            help=f"The port on 127.0.0.1; 0 is any free one.  [default: {APP_PORT}]",
        ),
        click.Option(["--no-browser"], is_flag=True, help="Only print the address."),
    ],
    "app",
)
def app(port: int, no_browser: bool) -> None:
    """Make any table in your browser, with no more commands.

    The app runs on this computer only, and uses no network. If it is running already, this opens it.
    """
    import webbrowser
    from threading import Thread

    from rerolltables.app.serving import serve

    def announce(address: str, was_running: bool) -> None:
        if was_running:
            click.echo(f"The app is already running at {address}")
        else:
            click.echo(f"The app is at {address}\nLeave this window open. To stop the app, close it or press Ctrl-C.")
        if not no_browser:  # in a thread, because some browsers do not return until they are closed
            Thread(target=webbrowser.open, args=[address], daemon=not was_running).start()

    serve(port, announce)
