"""The app on a free port, for its tests, its benchmark and its pictures."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import psutil


class RunningApp(NamedTuple):
    address: str  # with a slash at its end
    process: psutil.Process

    @property
    def port(self) -> int:
        return int(self.address.strip("/").rpartition(":")[2])


@contextmanager
def running_app(environment: dict[str, str] | None = None, port: int = 0) -> Iterator[RunningApp]:
    command = [sys.executable, "-m", "rerolltables", "app", "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        assert server.stdout
        try:
            yield RunningApp(server.stdout.readline().split()[-1], psutil.Process(server.pid))
        finally:
            server.terminate()
