"""The main loop of a worker process: read a job, do it, and report its events, until the server goes away."""

import json
import signal
import sys
import tempfile
import time
from contextlib import chdir
from threading import Lock, Thread
from typing import Any

import psutil

from rerolltables.app.worker_process import DONE, kill_with_helpers
from rerolltables.rows.workers.machine import keep_freed_memory
from rerolltables.rows.workers.progress import Progress, watching
from rerolltables.tables.declare.deferred import load_pyarrow

_PROGRESS_SECONDS = 0.2


class _Reporter:
    """Sends events to the server. While a job runs it also sends its progress, and so notices if the server dies."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._is_busy = False
        self._progress: Progress | None = None
        Thread(target=self._tick, daemon=True).start()

    def begin(self) -> None:
        self._is_busy, self._progress = True, None

    def watch(self, progress: Progress) -> None:
        self._progress = progress

    def send(self, event: str) -> None:
        with self._lock:
            self._write(event.encode() + b"\n")

    def end(self) -> None:
        with self._lock:
            self._is_busy = False
            self._write(DONE)

    def _tick(self) -> None:
        while True:
            time.sleep(_PROGRESS_SECONDS)
            with self._lock:
                if self._is_busy:
                    share = self._progress.share if self._progress else None
                    self._write(json.dumps({"event": "progress", "share": share}).encode() + b"\n")

    def _write(self, line: bytes) -> None:
        try:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        except OSError:
            kill_with_helpers(psutil.Process())


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, Ctrl-C reaches every process of the window
    load_pyarrow()
    from rerolltables.app.tasks import events_of  # only now, so that pyarrow does not load pandas

    keep_freed_memory()
    reporter = _Reporter()
    reporter.send(json.dumps({"event": "ready"}))
    for line in sys.stdin.buffer:
        job: dict[str, Any] = json.loads(line)
        reporter.begin()
        tempfile.tempdir = job["folder"]  # the server removes it, even if this process is killed
        with chdir(job["folder"]), watching(reporter.watch):
            for event in events_of(job["task"], job["asked"], job["lists"]):
                reporter.send(event)
        reporter.end()
