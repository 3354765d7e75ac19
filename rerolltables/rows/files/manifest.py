"""The manifest of a folder of Parquet parts: which sweep it holds, and how many parts it needs."""

from pathlib import Path
from typing import Any

from rerolltables.errors import InputError, blame
from rerolltables.rows.record import parse_record

MANIFEST = "_rerolltables.json"  # Parquet readers skip names that start with an underscore or a dot


def finished_parts(folder: Path) -> list[Path]:
    """The Parquet files of a folder, in row order. If it has our manifest, no part may be missing."""
    manifest = read_manifest(folder)
    if not manifest:
        if files := sorted(folder.glob("[!._]*.parquet")):
            return files
        raise InputError(f"{folder} is a folder with no Parquet files in it")
    parts = [part_path(folder, number, manifest["parts"]) for number in range(manifest["parts"])]
    if lacking := sum(not part.exists() for part in parts):
        raise InputError(f"{folder} is unfinished: {lacking} of {len(parts)} parts are missing. Run its command again")
    return parts


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    with blame(str(path)):
        manifest = parse_record(path.read_bytes()) if path.is_file() else {}
        if manifest and not isinstance(manifest.get("parts"), int):
            raise InputError("it does not say how many parts there are")
    return manifest


def part_path(folder: Path, number: int, count: int) -> Path:
    return folder / f"part-{number:0{max(len(str(count)), 5)}}.parquet"
