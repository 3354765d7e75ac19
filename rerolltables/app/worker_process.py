"""The server's end of a worker process. Each message, in either direction, is a line of JSON."""

import json
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

import psutil

from rerolltables.rows.workers.helper_processes import child_python

DONE = b'{"event": "done"}\n'  # the last line of every job
OUTPUT_FOLDER = "output"  # in a job's folder; a file that the job leaves there is offered as a download


class WorkerProcess:
    def __init__(self) -> None:
        self._process = psutil.Popen(**child_python("rerolltables.app.worker_loop"))
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self.ready = Event()  # set when it has loaded its libraries, or has died
        Thread(target=self._read, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: Mapping[str, object]) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, which `receive` reports
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> bytes | None:
        """The next line, None if there is none in time, or an empty line if the process has ended."""
        try:
            return self._lines.get(timeout=seconds)
        except Empty:
            return None

    def kill(self) -> None:
        assert self._process.stdin
        kill_with_helpers(self._process)
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            lines.readline()  # its first line only says that it is ready
            self.ready.set()
            for line in lines:
                if line.endswith(b"\n"):  # a process that dies may leave half a line
                    self._lines.put(line)
        self._lines.put(b"")


def kill_with_helpers(process: psutil.Process) -> None:
    """The helpers go first, so that a worker can do this to itself."""
    family = [process]
    with suppress(psutil.NoSuchProcess):
        family = [*process.children(recursive=True), process]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
