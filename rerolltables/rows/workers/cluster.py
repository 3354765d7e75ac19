"""Hand numbered tasks to a Dask cluster. Dask does the scheduling, and repeats the work of a worker that dies."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rerolltables.errors import InputError, missing_extra

_TIMEOUT = 20  # seconds to wait for the scheduler, and for its first worker


def on_cluster(address: str, task: Callable[[int], int], numbers: Sequence[int]) -> Iterator[int]:
    """Connect now, and return an iterator of the results, in any order. The tasks start when it is first read."""
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("a cluster", "Dask", "dask") from None
    try:
        client = Client(address, timeout=_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=_TIMEOUT)
    except TimeoutError:
        client.close()
        raise InputError(f"the Dask scheduler at {address} has no workers") from None
    return _results(client, task, numbers)


def _results(client: Any, task: Callable[[int], int], numbers: Sequence[int]) -> Iterator[int]:
    from distributed import KilledWorker, as_completed

    with client:
        # Send the task only once. As a future, the scheduler can recreate it if the worker that holds it dies.
        shared = client.submit(pickle.loads, pickle.dumps(task), pure=False)
        futures = as_completed(client.map(_run, numbers, task=shared, pure=False), loop=client.loop)
        try:
            for future in futures:
                yield future.result()
        except KilledWorker as error:
            raise InputError(f"the cluster's workers keep dying; the finished parts are kept. {error}") from None


def _run(number: int, task: Callable[[int], int]) -> int:
    return task(number)
