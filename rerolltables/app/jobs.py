"""Run each job in a worker process, with a temporary folder of its own, and pass on what the worker says."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Lock
from typing import IO, NamedTuple

import psutil

from rerolltables.app import limits
from rerolltables.app.worker_process import DONE, OUTPUT_FOLDER, WorkerProcess

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.3  # an abandoned job that ends this soon is not killed, because a new worker is slow to start
_SLOW_SECONDS = 1.0  # when a job has run this long, a spare worker is started for the next one
_RETIRE_SECONDS = 5.0  # a worker is not kept after a job this long, so that its memory is given back
_MAX_IDLE = 2
_MAX_UNFETCHED = 8  # finished files that no browser has asked for; the oldest is removed
_CRASH = "This job stopped unexpectedly. The app is still running, and its window may show the cause."
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # not file names on Windows


class TooManyJobs(Exception):
    pass


class FinishedFile(NamedTuple):
    path: Path
    folder: TemporaryDirectory[str]


class Jobs:
    """All the jobs of one running app."""

    def __init__(self) -> None:
        _remove_abandoned_folders()
        self._lock = Lock()
        self._idle = [WorkerProcess()]
        self._running: set[Job] = set()
        self._files: dict[str, FinishedFile] = {}
        self._is_closed = False

    def start(
        self, task: str, asked: Mapping[str, object], lists: Sequence[tuple[str, IO[bytes]]], *, is_long: bool
    ) -> "Job":
        """`lists` has the name and the content of each upload. The caller must close the job."""
        with self._lock:
            if is_long and sum(job.is_long for job in self._running) >= limits.MAX_LONG_JOBS:
                raise TooManyJobs(f"{limits.MAX_LONG_JOBS} long jobs are running already. Wait for one, or cancel it.")
            if len(self._running) >= limits.MAX_JOBS:
                raise TooManyJobs(f"{limits.MAX_JOBS} jobs are running already. Wait for one, or cancel it.")
            for worker in [worker for worker in self._idle if not worker.is_alive]:
                self._idle.remove(worker)
                worker.kill()  # this closes its pipes
            job = Job(self, self._idle.pop() if self._idle else WorkerProcess(), is_long)
            self._running.add(job)
        try:
            job.prepare(task, asked, lists)
        except OSError:
            job.close()
            raise
        return job

    def keep_a_spare(self) -> None:
        with self._lock:
            if not self._idle and not self._is_closed:
                self._idle.append(WorkerProcess())

    def finish(self, job: "Job", *, reuse_worker: bool) -> None:
        with self._lock:
            self._running.discard(job)
            if reuse_worker and len(self._idle) < _MAX_IDLE and not self._is_closed:
                self._idle.append(job.worker)
                return
        job.worker.kill()
        self.keep_a_spare()

    def offer_file(self, finished: FinishedFile) -> str:
        """Returns the token by which it can be fetched."""
        token = secrets.token_urlsafe()
        with self._lock:
            self._files[token] = finished
            if len(self._files) > _MAX_UNFETCHED:
                self._files.pop(next(iter(self._files))).folder.cleanup()
        return token

    def take_file(self, token: str) -> FinishedFile | None:
        with self._lock:
            return self._files.pop(token, None)

    def close(self) -> None:
        """Stop every worker, and remove every folder."""
        with self._lock:
            self._is_closed = True
            for worker in *self._idle, *(job.worker for job in self._running):
                worker.kill()
            for folder in *(job.folder for job in self._running), *(one.folder for one in self._files.values()):
                folder.cleanup()


class Job:
    def __init__(self, jobs: Jobs, worker: WorkerProcess, is_long: bool) -> None:
        self._jobs, self.worker, self.is_long = jobs, worker, is_long
        self.folder = TemporaryDirectory(prefix=f"rerolltables-job-{os.getpid()}-", ignore_cleanup_errors=True)
        self._order: dict[str, object] = {}
        self._started = time.monotonic()
        self._is_working = self._keeps_folder = False

    def prepare(self, task: str, asked: Mapping[str, object], lists: Sequence[tuple[str, IO[bytes]]]) -> None:
        names: list[str] = []
        for name, content in lists:
            names.append(_safe_name(name, [*names, OUTPUT_FOLDER]))
            with Path(self.folder.name, names[-1]).open("wb") as file:
                shutil.copyfileobj(content, file)
        self._order = {"task": task, "folder": self.folder.name, "asked": asked, "lists": names}

    def events(self, is_abandoned: Callable[[], bool]) -> Iterator[bytes]:
        """Lines of JSON, until the job ends or nobody is listening."""
        while not self.worker.ready.wait(_POLL_SECONDS):
            if is_abandoned():  # as when the user types on; the worker is then left to finish starting
                return
        self.worker.send(self._order)
        self._started, self._is_working = time.monotonic(), True
        while not is_abandoned():
            line = self.worker.receive(_POLL_SECONDS)
            if line == DONE:
                self._is_working = False
                yield from self._offer_output()
                yield DONE
                return
            if line == b"":
                yield _line(event="mistake", message=_CRASH, fields=[])
                yield DONE
                return
            if line:
                yield line
            if time.monotonic() - self._started > _SLOW_SECONDS:
                self._jobs.keep_a_spare()

    def close(self) -> None:
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._is_working and (left := deadline - time.monotonic()) > 0:
            line = self.worker.receive(left)
            if not line:
                break
            self._is_working = line != DONE
        was_quick = time.monotonic() - self._started < _RETIRE_SECONDS
        self._jobs.finish(self, reuse_worker=not self._is_working and (was_quick or not self.worker.ready.is_set()))
        if not self._keeps_folder:
            self.folder.cleanup()

    def _offer_output(self) -> Iterator[bytes]:
        for path in list(Path(self.folder.name, OUTPUT_FOLDER).glob("*"))[:1]:
            self._keeps_folder = True
            token = self._jobs.offer_file(FinishedFile(path, self.folder))
            yield _line(event="file", name=path.name, address=f"/file/{token}")


def _remove_abandoned_folders() -> None:
    """Those of an app that was killed. They may hold a user's lists."""
    for folder in Path(gettempdir()).glob("rerolltables-job-*"):
        owner = re.fullmatch(r"rerolltables-job-(\d{1,9})-\w+", folder.name)
        if owner and not psutil.pid_exists(int(owner[1])):
            shutil.rmtree(folder, ignore_errors=True)  # it follows no link, and leaves what is another user's


def _line(**event: object) -> bytes:
    return json.dumps(event).encode() + b"\n"


def _safe_name(name: str, taken: Sequence[str]) -> str:
    """A bare file name, as near to the user's as possible, because messages and the command repeat it."""
    name = re.sub(r"[^\w .,'&+()-]", "_", name)[-60:].strip(" .-") or "list"
    if _DEVICE.match(name) or name.lower() in map(str.lower, taken):
        return f"another {name}"
    return name
