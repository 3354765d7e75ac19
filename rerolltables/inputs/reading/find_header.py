"""Find a table among a sheet's rows: its header, which may take two rows, and any note under it."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from rerolltables.errors import InputError
from rerolltables.tables.declare.columns import normalize_name

_HEADER_WITHIN = 200  # rows
_LONGEST_NAME = 100  # characters; longer text names no column of ours, and patterns would be slow on it

NumberedRow = tuple[int, list[str]]  # a row that is not empty, after its number in the sheet

_UNIT = re.compile(r"\s*(?:[(\[][^()\[\]]*[)\]]|[\s,_/-](?:in )?(?:points|pts\.?|sides|size|count))\s*$", re.IGNORECASE)


class Header(NamedTuple):
    names: list[str]
    row: int  # the number of its last row
    has_known_names: bool


def without_unit(header: str) -> str:
    """`Modifier` for `Modifier (points)`."""
    return _UNIT.sub("", header) if len(header) < _LONGEST_NAME else header


def _header_score(row: Sequence[str], known: Collection[str]) -> tuple[int, int]:
    """How much a row looks like the header: first how many known names it has, and then how many filled cells."""
    count = len({_name_in(cell) for cell in row if not _is_number(cell)}.intersection(known))
    if count == 1 and any(map(_is_number, row)):  # a row of data that happens to be called Total
        count = 0
    return count, sum(bool(cell.strip()) for cell in row)


def find_header(rows: Iterable[list[str]], known: Collection[str]) -> Header:
    top = _top_rows(rows)
    if not top:
        raise InputError("it is empty")
    headers = [top[0][1], *(_joined(above, row, known) for (_, above), (_, row) in pairwise(top))]
    place = max(range(len(top)), key=lambda place: _header_score(headers[place], known))
    header = Header(headers[place], top[place][0], _header_score(headers[place], known)[0] > 0)
    if not header.has_known_names and _looks_like_data(header.names):
        return Header(headers[0], top[0][0], False)
    for number, row in top[:place]:
        if len(row) >= len(header.names) > 1 and _looks_like_data(row):
            raise InputError(f"row {number} looks like data, but it is above the header in row {header.row}")
    return header


def header_scores(rows: Iterable[list[str]], known: Collection[str]) -> list[tuple[int, int]]:
    """The score of each of the rows that could be the header."""
    return [_header_score(row, known) for _, row in _top_rows(rows)] or [(0, 0)]


def _top_rows(rows: Iterable[list[str]]) -> list[NumberedRow]:
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    return list(islice(filled, _HEADER_WITHIN))


def count_notes(last: Sequence[NumberedRow], width: int) -> int:
    """How many of a table's last rows are a note: only words, in few of its columns, and set off by an empty row."""
    count = 0
    for place in range(len(last) - 1, 0, -1):
        number, row = last[place]
        filled = [cell for cell in row if cell.strip()]
        if len(filled) > max(width // 2, 1) or width < 2 or not all(map(_is_prose, filled)):
            break
        if number > last[place - 1][0] + 1:
            count = len(last) - place
    return count


def _joined(above: list[str], row: list[str], known: Collection[str]) -> list[str]:
    """Join a header of two rows, such as Offense over Die and Rerolls. If that makes no known name, return `row`."""
    if _looks_like_data(row):
        return row
    group, joined, grouped = "", [], 0
    for upper, lower in zip_longest(above, row, fillvalue=""):
        group = upper.strip() or group
        if lower.strip() and group and _name_in(f"{group} {lower}") in known:
            joined.append(f"{group} {lower.strip()}")
            grouped += bool(normalize_name(lower))
        else:
            joined.append(lower if lower.strip() else upper)
    return joined if grouped else row


def _name_in(cell: str) -> str:
    return normalize_name(without_unit(cell)) if len(cell) < _LONGEST_NAME else ""


def _looks_like_data(row: Sequence[str]) -> bool:
    numbers = sum(map(_is_number, row))
    return numbers >= 2 and 2 * numbers >= len(row)


def _is_number(cell: str) -> bool:
    return cell.strip().lstrip("dD+-−").rstrip("x%+").replace(",", "").replace(".", "").isdecimal()


def _is_prose(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]{3}", cell)) and not re.match(r"\W*\d*d[\d%{f]\b|\W*\d*d\d", cell, re.IGNORECASE)
