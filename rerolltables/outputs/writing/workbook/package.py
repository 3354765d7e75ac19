"""Make a workbook's file: XlsxWriter's parts, with the rows of its long sheets added, and our seal."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from rerolltables.outputs.writing.workbook.pivot_parts import PivotWorkbook
from rerolltables.outputs.writing.workbook.sheet_rows import SheetRows, sheet_xml
from rerolltables.outputs.writing.workbook.sheet_tools import printable
from rerolltables.rows.files import edited_workbooks as seal
from rerolltables.rows.workers.progress import progress_bar

_COMPRESSION = 3  # zlib's usual level, 6, takes more than twice as long, and saves only an eighth of the size


class _PartTooLarge(Exception):
    pass


@contextmanager
def open_workbook(
    path: Path, title: str, sheets: Sequence[SheetRows] = (), jobs: int = 1, progress: bool = False
) -> Iterator[Any]:
    """Open an XlsxWriter workbook. When it is closed, it gets the rows that are in `sheets` by then."""
    packed = io.BytesIO()
    book = PivotWorkbook(packed, {"in_memory": True, "nan_inf_to_errors": True})
    book.set_properties({"title": printable(title)})
    book.set_custom_property(seal.PROPERTY, seal.PLACEHOLDER)
    yield book
    book.close()
    cell_count = sum(rows.height * rows.width for rows in sheets)
    with ZipFile(packed) as parts, progress_bar(progress, "workbook", cell_count, " cells") as report_cells:
        try:
            _pack(parts, sheets, path, jobs, report_cells, zip64=False)
        except _PartTooLarge:  # Excel may offer to repair a file with ZIP64, so that is a last resort
            _pack(parts, sheets, path, jobs, report_cells, zip64=True)


def _pack(
    parts: ZipFile,
    sheets: Sequence[SheetRows],
    path: Path,
    jobs: int,
    report_cells: Callable[[int], object],
    *,
    zip64: bool,
) -> None:
    by_part = {f"xl/worksheets/sheet{rows.sheet_index + 1}.xml": rows for rows in sheets if rows.height}
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as workbook:
        for name in (name for name in parts.namelist() if name != seal.PART):
            xml, rows, size = parts.read(name), by_part.get(name), 0
            with workbook.open(name, "w", force_zip64=zip64 and rows is not None) as part:
                for piece in sheet_xml(xml, rows, jobs, report_cells) if rows else [xml]:
                    size += len(piece)
                    if size > zipfile.ZIP64_LIMIT and not zip64:
                        raise _PartTooLarge
                    part.write(piece)
        with_seal = seal.sealed(parts.read(seal.PART), workbook)
        with workbook.open(seal.PART, "w") as part:
            part.write(with_seal)
