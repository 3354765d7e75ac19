"""Never overwrite a person's work. Each workbook has a seal, which any change breaks. Without it, the file is kept."""

import hashlib
import re
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from rerolltables.remarks import warn

PROPERTY, PART = "rerolltables seal", "docProps/custom.xml"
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
        with ZipFile(path) as workbook, workbook.open(PART) as part:
            properties = part.read(_LARGEST_PART)
            return bool(_SEAL.search(properties)) and sealed(properties, workbook) == properties
    except (BadZipFile, KeyError, EOFError, zlib.error, RuntimeError, ValueError):
        return False


@contextmanager
def edits_kept(paths: Iterable[Path]) -> Iterator[None]:
    """Around the replacing of these files, keep each workbook that is not as we wrote it, under a dated name."""
    copies: dict[Path, Path] = {}
    try:
        for path in paths:
            is_workbook = path.suffix.lower() == ".xlsx" and path.is_file() and path.stat().st_size > 0
            if is_workbook and not is_as_written(path):
                copies[path] = _dated_name(path)
                shutil.copy2(path, copies[path])
        yield
    except BaseException:
        for copy in copies.values():
            copy.unlink(missing_ok=True)
        raise
    for path, copy in copies.items():
        warn(f"{path.name} was not as rerolltables last wrote it, so it is kept beside the new one, as {copy.name}.")


def _dated_name(path: Path) -> Path:
    """Like `odds 2026-12-30 1405.xlsx`, from when the file was last saved."""
    stem = f"{path.stem} {time.strftime('%Y-%m-%d %H%M', time.localtime(path.stat().st_mtime))}"
    names = (path.with_stem(stem if number == 1 else f"{stem} ({number})") for number in count(1))
    return next(name for name in names if not name.exists() and not name.is_symlink())
