"""Write a folder of Parquet parts, one for each block, so that an interrupted run can be resumed."""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from rerolltables.errors import InputError, missing_extra
from rerolltables.outputs.writing.write_parquet import write_blocks
from rerolltables.rows.files.atomic import DRAFT_PREFIX, clear_dead_drafts, replacing, writing
from rerolltables.rows.files.manifest import MANIFEST, finished_parts, part_path, read_manifest
from rerolltables.rows.record import record_of
from rerolltables.rows.stream import Stream
from rerolltables.rows.sweep import Sweep
from rerolltables.rows.workers.helper_processes import helper_pool
from rerolltables.rows.workers.machine import check_disk
from rerolltables.rows.workers.progress import progress_bar
from rerolltables.rows.workers.threads import in_order
from rerolltables.tables.declare.deferred import pq
from rerolltables.version import VERSION

_SYSTEM_FILES = (".ds_store", "desktop.ini", "thumbs.db")  # a file manager leaves these in any folder
_TIMEOUT = 20  # seconds to wait for the scheduler, and for its first worker


def write_parts(stream: Stream, folder: Path, size: int, scheduler: str | None) -> int:
    """Write the parts that the folder lacks, locally or on a cluster. Returns the rows in all the parts."""
    stream = stream.sorted()
    conditions = [condition.text for condition in stream.conditions] or ()
    identity = repr((stream.source.fingerprint(), conditions, stream.schema.names))
    count = max(stream.source.count, 1)
    manifest = record_of(stream) | {"parts": count, "fingerprint": hashlib.sha256(identity.encode()).hexdigest()}
    with writing(folder), ExitStack() as stack:
        present = _check_folder(folder, manifest)
        done = _intact_parts(stream, folder, present, count)
        clear_dead_drafts(folder)
        check_disk(size * (count - len(done)) // count, folder)
        missing = [number for number in range(count) if number not in done]
        task = partial(_write_part, stream, folder.absolute(), count)
        if scheduler:
            results: Iterator[int] = _on_cluster(scheduler, task, missing)
        else:
            processes = stream.jobs if isinstance(stream.source, Sweep) else 1
            results = in_order(stack.enter_context(helper_pool(task, len(missing), processes)), missing, stream.jobs)

        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MANIFEST).exists():
            with replacing(folder / MANIFEST) as draft:
                draft.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        with progress_bar(stream.progress, stream.origin.name, stream.source.rows * len(missing) // count) as report:
            for rows in results:
                report(rows)
        clear_dead_drafts(folder)
        return sum(pq.read_metadata(part).num_rows for part in finished_parts(folder))


def _write_part(stream: Stream, folder: Path, count: int, number: int) -> int:
    if not (folder / MANIFEST).exists():
        raise InputError(f"a worker cannot see {folder}; every worker needs the folder under that path")
    whole = stream.source.block(number) if stream.source.count else None
    with replacing(part_path(folder, number, count)) as draft:
        write_blocks(stream, [stream.selected(whole)] if whole else [], draft)
    return len(whole or ())


def _check_folder(folder: Path, manifest: dict[str, Any]) -> list[int]:
    """Refuse a folder that holds anything other than this sweep. Returns the numbers of the parts that it has."""
    if not folder.exists():
        return []
    found = read_manifest(folder)
    if found and found.get("fingerprint") != manifest["fingerprint"]:
        version = found.get("package_version", VERSION)
        release = "" if version == VERSION else f", from version {version}"
        raise InputError(f"{folder} holds a different sweep ({found.get('command')}{release}). Choose another folder")
    present = []
    for path in sorted(folder.iterdir()):
        digits = path.name.removeprefix("part-").removesuffix(".parquet")
        number = int(digits) if digits.isdecimal() else -1
        if found and 0 <= number < found["parts"] and path == part_path(folder, number, found["parts"]):
            present.append(number)
        elif not (_is_ignored(path.name) or (found and path.name == MANIFEST)):
            raise InputError(f"{folder} holds other files, such as {path.name}. Choose a new or empty folder")
    return present


def _is_ignored(name: str) -> bool:
    """Whether a file is one of our drafts, or was left by the system. macOS keeps a file's attributes in ._NAME."""
    return name.startswith((DRAFT_PREFIX, "._")) or name.lower() in _SYSTEM_FILES


def _intact_parts(stream: Stream, folder: Path, present: list[int], count: int) -> set[int]:
    """The parts that can be read in full, with correct checksums. A power cut or a bad disk can damage one."""

    def is_intact(number: int) -> bool:
        try:
            with pq.ParquetFile(part_path(folder, number, count), page_checksum_verification=True) as file:
                return bool(file.read(use_threads=False).column_names == stream.schema.names)
        except (OSError, UnicodeError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return False

    intact = set()
    with progress_bar(stream.progress, "checking", len(present), " parts") as done:
        for number, verdict in zip(present, in_order(is_intact, present, stream.jobs), strict=True):
            if verdict:
                intact.add(number)
            done(1)
    return intact


def _on_cluster(address: str, task: Callable[[int], int], numbers: Sequence[int]) -> Iterator[int]:
    """Hand numbered tasks to a Dask cluster, which schedules them and repeats the work of a worker that dies.

    It connects now, and returns an iterator of the results, in any order. The tasks start when that is first read.
    """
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
