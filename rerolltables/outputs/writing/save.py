"""Save a table in the format that its file name asks for."""

import os
from collections.abc import Callable
from importlib import import_module
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from rerolltables.errors import InputError, listed, quoted
from rerolltables.outputs.writing.parts import write_parts
from rerolltables.outputs.writing.size_limits import check_page, check_workbook
from rerolltables.rows.files.atomic import check_writable, clear_dead_drafts, replacing
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.stream import Stream
from rerolltables.rows.workers.machine import check_disk


class Format(NamedTuple):
    """How to write one format, and what is known about it without loading its writer."""

    module: str  # in this package; imported on first use, because some writers are slow to import
    axis_bytes: float  # the typical size in the file of one cell of an axis
    result_bytes: float  # and of any other cell
    check: Callable[[Stream, OutputOptions], None] = lambda stream, output: None  # refuses a table that is too large

    def size(self, stream: Stream) -> int:
        """The estimated size of the file, if no row is filtered out."""
        row = sum(self.axis_bytes if column.axis else self.result_bytes for column in stream.columns)
        return round(stream.source.rows * row) + 1000

    def write(self, stream: Stream, path: Path, output: OutputOptions) -> int:
        write: Callable[..., int] = import_module(f"rerolltables.outputs.writing.{self.module}").write
        return write(stream, path, output)


FORMATS = {
    "csv": Format("write_csv", 3.3, 9),
    "tsv": Format("write_csv", 3.3, 9),
    "parquet": Format("write_parquet", 0.05, 5.3),
    "xlsx": Format("workbook.write_xlsx", 3, 14, check_workbook),
    "md": Format("markdown", 6.5, 9),
    "txt": Format("text", 9, 9),
    "html": Format("page", 0.1, 7, check_page),
}


def is_folder(target: str | os.PathLike[str]) -> bool:
    """Whether the name asks for a folder of Parquet parts."""
    if os.fspath(target).endswith(("/", os.sep)):
        return True
    path = Path(expanduser(target))
    return target != "" and path.is_dir() and path.suffix[1:].lower() not in FORMATS


def format_name(target: str | os.PathLike[str]) -> str:
    name = "parquet" if is_folder(target) else Path(target).suffix[1:].lower()
    if name not in FORMATS:
        endings = listed((f".{name}" for name in FORMATS), "or")
        raise InputError(
            f"cannot tell the format of {quoted(target)}: end the name with {endings}, or with / for a folder"
        )
    return name


def needs_a_folder() -> InputError:
    return InputError("a cluster writes its parts to a folder, so end the output's name with /", keywords=["scheduler"])


def save(stream: Stream, target: str | os.PathLike[str], output: OutputOptions, scheduler: str | None = None) -> int:
    """Write the table, and return its number of rows. The file appears only when it is complete."""
    target = expanduser(target)
    name, path = format_name(target), Path(target)
    size = FORMATS[name].size(stream) if stream.rows else 0
    if is_folder(target):
        return write_parts(stream, path, size, scheduler)
    if scheduler:
        raise needs_a_folder()
    output = output._replace(tabs=name == "tsv")
    FORMATS[name].check(stream, output)
    check_writable(path, stream.origin.read_from)
    clear_dead_drafts(path.parent)
    check_disk(size, path.parent)
    with replacing(path) as draft:
        return FORMATS[name].write(stream, draft, output)
