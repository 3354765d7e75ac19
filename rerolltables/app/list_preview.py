"""How the user's lists are read, for the preview under the form."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from rerolltables.inputs.lists.preview import ListPreview, Preview
from rerolltables.tables.declare.kind import Kind

_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def describe_lists(preview: Preview, files: Sequence[str]) -> list[dict[str, Any]]:
    """One entry for each file. It has no `columns` if the file could not be opened."""
    described: list[dict[str, Any]] = [{"sheets": _sheet_names(file)} for file in files]
    for entry, one in zip(described, preview.lists, strict=False):
        entry |= _describe(one)
    return described


def axes_in(preview: Preview, kind: Kind) -> set[str]:
    """The axes that the lists' columns give, or can imply."""
    names = {name for one in preview.lists for name in one.columns.values() if name}
    shorthands = [one for one in kind.shorthands if one.name in names]
    return names.union(*(one.replaces for one in shorthands), *(one.implies for one in shorthands))


def _describe(one: ListPreview) -> dict[str, Any]:
    return {
        "side": one.side,
        "columns": list(one.columns.items()),
        "rows": [
            {"number": row.number, "cells": [cell._asdict() for cell in row.cells], "problems": row.problems}
            for row in one.rows
        ],
        "rowCount": one.row_count,
        "badRowCount": one.bad_row_count,
    }


def _sheet_names(file: str) -> list[str]:
    """Empty for a file that is not a workbook. If it is a damaged one, reading it reports that."""
    if file.lower().endswith(_WORKBOOK_ENDINGS):
        with suppress(CalamineError), CalamineWorkbook.from_path(file) as book:
            return book.sheet_names
    return []
