"""The questions that a workbook of ours holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rerolltables.errors import InputError, blame, listed
from rerolltables.inputs.reading.read_workbook import read_record, sheet_names
from rerolltables.rows.record import ENTRIES, QUESTION
from rerolltables.tables.declare.kind import Best, Kind, Layout
from rerolltables.tables.kinds import find_kind

_SELECTION = ("where", "sort", "columns", "nearest", "vary")


class Asked(NamedTuple):
    kind: Kind
    keywords: Mapping[str, Any]
    selection: Mapping[str, Any]
    list_sheets: list[str]
    name: str
    heading: str
    decimals: str | None
    layout: Layout | None
    best: Best
    has_data: bool


def questions_in(path: Path) -> tuple[str | None, list[Asked]]:
    """The title, if it is the workbook of a whole recipe, and its questions."""
    with blame(path.name):
        try:
            with path.open("rb") as file:
                if path.suffix.lower() != ".xlsx" or file.read(2) != b"PK":
                    raise InputError("it is not an xlsx workbook, or it is damaged")
            record = read_record(path)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
        if not record:
            raise InputError("it has no record of a question: rerolltables did not write it, or a program removed that")
        if "package_version" not in record:
            raise InputError("it is from an earlier release, which put no lists in a workbook. Make it once more")
        try:
            questions = [_asked(one) for one in record.get(ENTRIES, [record])]
        except (KeyError, TypeError, AttributeError):
            raise InputError("its rerolltables record is damaged") from None
        present = sheet_names(path)
        if missing := dict.fromkeys(name for one in questions for name in one.list_sheets if name not in present):
            raise InputError(
                f"the sheet {listed(missing)} held your list, and is now deleted, hidden or renamed. "
                "Put it back under that name"
            )
    return record.get("title"), questions


def _asked(record: Mapping[str, Any]) -> Asked:
    if QUESTION not in record:
        raise InputError("it was made from rows that were already computed, so it holds no question to ask again")
    asked, kind = record[QUESTION], find_kind(record["table"])
    # The file may come from a stranger, so it gets no say in which files are read.
    if asked["keywords"].keys() - {*kind.parameters, "use", "ignore", "keep_going"}:
        raise InputError("its rerolltables record is damaged")
    rows, cols, values = asked["layout"] or ((), (), "")
    return Asked(
        kind,
        asked["keywords"],
        {name: asked["selection"].get(name) for name in _SELECTION},
        [str(name) for name in asked["list_sheets"] if "/" not in name and "\\" not in name],
        str(record.get("name", kind.name)),
        str(asked["heading"]),
        asked["decimals"],
        Layout(tuple(rows), tuple(cols), values) if values else None,
        asked["best"],
        record.get("sheet", "Data") is not None,
    )
