"""Start the app's server on this computer's loopback address, or find that it is running already."""

import logging
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from threading import Thread

from waitress import create_server

from rerolltables.app import limits
from rerolltables.app.jobs import Jobs
from rerolltables.errors import InputError, Remedy
from rerolltables.outputs.web.links import APP_HOST
from rerolltables.version import SIGNATURE

_FORM_BYTES = 100_000  # room for the fields beside the uploads
_SPARE_THREADS = 6  # for pages and files, while every job holds a thread


def serve(port: int, announce: Callable[[str, bool], None]) -> None:
    """Serve until interrupted. Port 0 is any free port.

    `announce` is given the address once it accepts requests, and whether another copy of the app is what serves it.
    """
    try:
        listener = socket.create_server((APP_HOST, port))
    except OSError as error:
        if _is_the_app(port):
            announce(_address(port), True)
            return
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot use port {port}: {reason}", remedies=[Remedy("To choose another", "port")]) from None

    port = listener.getsockname()[1]
    logging.getLogger("waitress").setLevel(logging.ERROR)
    with closing(Jobs()) as jobs:
        from rerolltables.app.routes import create_app  # only now, so that Flask loads while the first worker starts

        server = create_server(
            create_app(port, jobs),
            sockets=[listener],
            threads=limits.MAX_JOBS + _SPARE_THREADS,
            max_request_body_size=limits.MAX_UPLOAD_MEGABYTES * 10**6 + _FORM_BYTES,
            channel_request_lookahead=1,  # keep reading during a request, to notice that its tab has closed
        )
        announce(_address(port), False)
        # Waitress runs in a thread of its own. If it saw the Ctrl-C, it would wait five seconds for running jobs.
        serving = Thread(target=server.run, daemon=True)
        serving.start()
        with suppress(KeyboardInterrupt):
            while serving.is_alive():
                serving.join(0.5)  # on Windows, Ctrl-C cannot interrupt a wait


def _address(port: int) -> str:
    return f"http://{APP_HOST}:{port}/"


def _is_the_app(port: int) -> bool:
    from rerolltables.app.routes import IDENTITY

    with suppress(OSError, HTTPException), closing(HTTPConnection(APP_HOST, port, timeout=3)) as connection:
        connection.request("GET", IDENTITY)
        return connection.getresponse().read(1000) == SIGNATURE.encode()
    return False
