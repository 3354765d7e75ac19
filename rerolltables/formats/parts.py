"""A Parquet data set in a folder: one part for each block, so that stopped work can go on where it was."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rerolltables.errors import InputError, blame
from rerolltables.formats.atomic import DRAFT_PREFIX, replacing, writing
from rerolltables.formats.parquet import write_blocks
from rerolltables.formats.record import parse_record, record_of
from rerolltables.machine import check_disk
from rerolltables.processes import shared_out
from rerolltables.stream import Stream
from rerolltables.sweep import Sweep
from rerolltables.workers import in_order, progress_bar

MANIFEST = "_rerolltables.json"  # Parquet readers skip names that start with an underscore or a dot


def write_parts(stream: Stream, folder: Path, size: int, scheduler: str | None) -> int:
    """Write the parts that the folder lacks, here or on a cluster. Returns the rows in all the parts."""
    stream = stream.settled()
    identity = repr(
        (stream.source.fingerprint(), stream.conditions and [c.text for c in stream.conditions], stream.schema.names)
    )
    count = max(stream.source.count, 1)
    manifest = record_of(stream) | {"parts": count, "fingerprint": hashlib.sha256(identity.encode()).hexdigest()}
    with writing(folder), ExitStack() as stack:
        present = _check_folder(folder, manifest)
        done = {number for number in present if _rows_in(_part(folder, number, count)) is not None}
        check_disk(size * (count - len(done)) // count, folder)
        missing = [number for number in range(count) if number not in done]
        task = partial(_write_part, stream, folder.absolute(), count)
        if scheduler:
            from rerolltables.cluster import on_cluster

            results: Iterator[int] = on_cluster(scheduler, task, missing)
        else:
            processes = stream.jobs if isinstance(stream.source, Sweep) else 1
            results = in_order(stack.enter_context(shared_out(task, len(missing), processes)), missing, stream.jobs)

        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MANIFEST).exists():
            with replacing(folder / MANIFEST) as draft:
                draft.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        with progress_bar(stream.progress, stream.origin.name, stream.source.rows * len(missing) // count) as report:
            for rows in results:
                report(rows)
        for leftover in folder.glob(DRAFT_PREFIX + "*"):
            leftover.unlink(missing_ok=True)
        return sum(_rows_in(part) or 0 for part in finished_parts(folder))


def finished_parts(folder: Path) -> list[Path]:
    """The Parquet files of a folder, in row order. A data set of ours must be whole."""
    manifest = _read_manifest(folder)
    if not manifest:
        if files := sorted(folder.glob("[!._]*.parquet")):
            return files
        raise InputError(f"{folder} is a folder with no Parquet files in it")
    parts = [_part(folder, number, manifest["parts"]) for number in range(manifest["parts"])]
    if lacking := sum(not part.exists() for part in parts):
        raise InputError(f"{folder} is unfinished: {lacking} of {len(parts)} parts are missing. Run its command again")
    return parts


def _write_part(stream: Stream, folder: Path, count: int, number: int) -> int:
    if not (folder / MANIFEST).exists():
        raise InputError(f"a worker cannot see {folder}; every worker needs the folder under that path")
    whole = stream.source.block(number) if stream.source.count else None
    with replacing(_part(folder, number, count)) as draft:
        write_blocks(stream, [stream.selected(whole)] if whole else [], draft)
    return len(whole or ())


def _check_folder(folder: Path, manifest: dict[str, Any]) -> list[int]:
    """Refuse a folder with anything but this very sweep in it. Returns the parts that are there."""
    if not folder.exists():
        return []
    found = _read_manifest(folder)
    if found and found.get("fingerprint") != manifest["fingerprint"]:
        raise InputError(f"{folder} holds a different sweep ({found.get('command')}). Choose another folder")
    present = []
    for path in sorted(folder.iterdir()):
        digits = path.name.removeprefix("part-").removesuffix(".parquet")
        number = int(digits) if digits.isdecimal() else -1
        if found and 0 <= number < found["parts"] and path == _part(folder, number, found["parts"]):
            present.append(number)
        elif not (path.name.startswith(DRAFT_PREFIX) or (found and path.name in (MANIFEST, ".DS_Store"))):
            raise InputError(f"{folder} holds other files, such as {path.name}. Choose a new or empty folder")
    return present


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    with blame(str(path)):
        manifest = parse_record(path.read_bytes()) if path.is_file() else {}
        if manifest and not isinstance(manifest.get("parts"), int):
            raise InputError("it does not say how many parts there are")
    return manifest


def _part(folder: Path, number: int, count: int) -> Path:
    return folder / f"part-{number:0{max(len(str(count)), 5)}}.parquet"


def _rows_in(part: Path) -> int | None:
    """None for a part that was damaged, as by a power cut."""
    try:
        return int(pq.read_metadata(part).num_rows)
    except (OSError, pa.ArrowInvalid):
        return None
