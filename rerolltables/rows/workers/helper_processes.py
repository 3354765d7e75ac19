"""Spread a long computation over several processes.

Threads would spend much of their time waiting for the GIL. `multiprocessing` would run the caller's script again in
each process, and a large sweep takes longer with loky. The main process works from the start, and each helper joins in
when it is ready. If a helper fails, the user is warned and the main process does its task.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, Protocol

from rerolltables.errors import InputError
from rerolltables.remarks import warn
from rerolltables.rows.workers.machine import affordable_workers, keep_freed_memory
from rerolltables.tables.declare.deferred import load_pyarrow

Task = Callable[[int], Any]


class Run(Protocol):
    def __call__(self, number: int, here: Callable[[], Any] | None = None, /) -> Any:
        """The result of one task. If the main process runs it and `here` is given, `here` is called in its place."""


_MIN_TASKS_PER_HELPER = 6  # with fewer, starting the helper costs more than it saves
_FAILURES = (OSError, EOFError, ValueError, pickle.PickleError)


def count_helpers(tasks: int, jobs: int) -> int:
    can_start = sys.executable and not getattr(sys, "frozen", False)
    return min(affordable_workers(jobs) - 1, tasks // _MIN_TASKS_PER_HELPER) if can_start else 0


@contextmanager
def helper_pool(task: Task, count: int, jobs: int) -> Iterator[Run]:
    """Yield a function that runs the task in whichever process is idle. The task must be picklable.

    The function will be called `count` times, from `jobs` threads.
    """
    wanted, stopping = count_helpers(count, jobs), threading.Event()

    def run_here(number: int, here: Callable[[], Any] | None = None) -> Any:
        return here() if here else task(number)

    if not wanted:
        yield run_here
        return
    idle: SimpleQueue[_Helper | None] = SimpleQueue()  # None is this process
    idle.put(None)

    @contextmanager
    def dropped_if_it_fails(helper: _Helper) -> Iterator[None]:
        """Turn a failure into a warning. The helper is not put back, so the task goes to the next idle process."""
        try:
            yield
        except InputError:
            raise
        except _FAILURES:
            if not stopping.is_set():
                warn(f"a helper process failed ({helper.failure_reason()}). The results are not affected.")

    def run(number: int, here: Callable[[], Any] | None = None) -> Any:
        while helper := idle.get():
            with dropped_if_it_fails(helper):
                result = helper.ask(number)
                idle.put(helper)
                if isinstance(result, InputError):
                    raise result
                return result
        try:
            return run_here(number, here)
        finally:
            idle.put(None)

    def enlist(helper: _Helper) -> None:
        with dropped_if_it_fails(helper):
            helper.ask(packed)
            idle.put(helper)

    helpers, packed = [], pickle.dumps(task, pickle.HIGHEST_PROTOCOL)  # pickle it before a thread changes it
    try:
        for _ in range(wanted):
            try:
                helpers.append(_Helper())
            except OSError as error:
                warn(f"a helper process could not start ({error}). The results are not affected.")
                break
            threading.Thread(target=copy_context().run, args=(enlist, helpers[-1]), daemon=True).start()
        yield run
    finally:
        stopping.set()
        for helper in helpers:
            helper.stop()


def child_python(module: str) -> dict[str, Any]:
    """The arguments of Popen for a Python that runs a module's `_serve`, and talks through its input and output."""
    return {
        "args": [sys.executable, "-P", "-c", f"from {module} import _serve; _serve()"],
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "start_new_session": True,  # Ctrl-C is for the parent, which stops its children
        "env": os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
    }


class _Helper:
    def __init__(self) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - it is closed with the pipes
        self._process = subprocess.Popen(stderr=self._stderr, **child_python(__name__))
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # a wider pipe carries blocks three times as fast
                fcntl.fcntl(self._replies, fcntl.F_SETPIPE_SZ, 2**20)

    def ask(self, question: object) -> Any:
        pickle.dump(question, self._requests, pickle.HIGHEST_PROTOCOL)
        self._requests.flush()
        return pickle.load(self._replies)

    def failure_reason(self) -> str:
        self._process.kill()
        status = self._process.wait()
        with suppress(ValueError, IndexError):
            self._stderr.seek(0)
            return self._stderr.read().decode(errors="replace").splitlines()[-1]
        return f"status {status}"

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in self._requests, self._replies, self._stderr:
            with suppress(OSError):
                pipe.close()


def _serve() -> None:
    """The main loop of a helper: receive the task, then reply to each task number until the pipe closes."""
    load_pyarrow()
    keep_freed_memory()
    with open(sys.stdout.fileno(), "wb", closefd=False) as answers:
        task, answer = pickle.loads(pickle.load(sys.stdin.buffer)), None
        while True:
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
            try:
                answer = task(pickle.load(sys.stdin.buffer))
            except InputError as error:  # a user's mistake is a reply, not a failure of the helper
                answer = error
