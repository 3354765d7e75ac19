"""Never overwrite a person's work. Each workbook has a seal, which any change breaks. Without it, the file is kept."""

import hashlib
import re
import shutil
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from rerolltables.remarks import warn

PROPERTY, PART = "rerolltables seal", "docProps/custom.xml"
OWN_LISTS = "rerolltables has edited lists"  # a property of a workbook that was refreshed after it had been edited
PLACEHOLDER = "seal-" + "0" * 32

_SEAL = re.compile(rb"seal-[0-9a-f]{32}")
_LARGEST_PART = 2**26  # bytes of properties


def sealed(properties: bytes, workbook: ZipFile) -> bytes:
    """The custom properties, with a hash of themselves and of every other part in the place of the seal."""
    parts = sorted((part.filename, part.CRC, part.file_size) for part in workbook.infolist() if part.filename != PART)
    digest = hashlib.sha256(repr(parts).encode() + _SEAL.sub(b"", properties, count=1)).hexdigest()
    return _SEAL.sub(f"seal-{digest[:32]}".encode(), properties, count=1)


def is_as_written(path: Path) -> bool:
    try:
        with ZipFile(path) as workbook:
            properties = _properties(workbook)
            return bool(_SEAL.search(properties)) and sealed(properties, workbook) == properties
    except (BadZipFile, KeyError, EOFError, zlib.error, RuntimeError, ValueError):
        return False


def has_edited_lists(path: Path) -> bool:
    """Whether a workbook that is as we wrote it may be the only place that has the user's latest lists."""
    with ZipFile(path) as workbook:
        return OWN_LISTS.encode() in _properties(workbook)


def _properties(workbook: ZipFile) -> bytes:
    with workbook.open(PART) as part:
        return part.read(_LARGEST_PART)


@contextmanager
def edits_kept(replacements: Mapping[Path, Path]) -> Iterator[None]:
    """While each file is replaced by its draft, keep every workbook that holds a person's work, under a dated name."""
    copies: dict[Path, Path] = {}
    try:
        for path, draft in replacements.items():
            is_workbook = path.suffix.lower() == ".xlsx" and path.is_file() and path.stat().st_size > 0
            if is_workbook and (not is_as_written(path) or (has_edited_lists(path) and not has_edited_lists(draft))):
                copies[path] = _dated_name(path)
                shutil.copy2(path, copies[path])
        yield
    except BaseException:
        for copy in copies.values():
            copy.unlink(missing_ok=True)
        raise
    for path, copy in copies.items():
        warn(f"{path.name} may hold your own work, so it is kept beside the new one, as {copy.name}.")


def _dated_name(path: Path) -> Path:
    """Like `odds 2026-12-30 1405.xlsx`, from when the file was last saved."""
    stem = f"{path.stem} {time.strftime('%Y-%m-%d %H%M', time.localtime(path.stat().st_mtime))}"
    names = (path.with_stem(stem if number == 1 else f"{stem} ({number})") for number in count(1))
    return next(name for name in names if not name.exists() and not name.is_symlink())
