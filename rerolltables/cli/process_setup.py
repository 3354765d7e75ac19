"""Process-wide settings. Only the command changes them: the library leaves its caller's process alone."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def set_up_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would only compete with ours
    gc.set_threshold(100_000)  # by default, the collector keeps searching the modules and cells that are being loaded
    atexit.register(gc.freeze)  # skip the final garbage collection, which only delays the exit
    # A closed stream is None. Replace it, so that stdin is empty, writing to stdout fails, and messages are dropped.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in sys.stdout, sys.stderr:  # redirected output on Windows would otherwise use a code page, and \r\r\n
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Treat a request to terminate, or a lost terminal, like Ctrl-C, so that unfinished files are removed.

    A signal that is already handled or ignored, as under nohup, is left alone.
    """
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def drop_unwritable_output() -> None:
    """Discard buffered output that cannot be written. Python would otherwise try again at exit, and print an error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
