"""What a saved table records about itself."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from rerolltables.errors import InputError
from rerolltables.rows.origin import ListKeys
from rerolltables.rows.stream import Stream
from rerolltables.version import TABLE_FORMAT, VERSION

KEY = "rerolltables"
QUESTION = "asked"  # in a workbook's record: what `refresh` needs
ENTRIES = "entries"  # in that of a whole recipe: the record of each table and grid

_PROPERTY_LENGTH = 255


def record_of(stream: Stream) -> dict[str, Any]:
    origin = stream.origin
    return {
        "format_version": TABLE_FORMAT,
        "package_version": VERSION,
        "table": origin.kind.name if origin.kind else "",
        "variant": origin.kind.variant_of if origin.kind else "",
        "options": dict(origin.options),
        "rules": origin.dice_rules.for_terminal,
        "plain_rules": origin.dice_rules.for_readers,
        "command": origin.command,
        "has_problems": origin.may_have_gaps,
        "lists": [one._asdict() for one in origin.lists],
        "notes": list(origin.notes),
        "columns": {column.name: column.description for column in stream.columns},
    }


def lists_in(record: Mapping[str, Any], columns: Collection[str]) -> tuple[ListKeys, ...]:
    """The recorded keys of a user's lists, as far as they are among these columns.

    A record from before version 2.0 has only one name for each list.
    """
    recorded = record.get("lists") or [{"names": [name], "axes": [], "title": ""} for name in record.get("names", ())]
    lists = []
    for one in recorded:
        names, axes = (tuple(name for name in one[part] if name in columns) for part in ("names", "axes"))
        lists.append(ListKeys(names, axes, one["title"]))
    return tuple(one for one in lists if one.names or one.axes)


def as_properties(record: Mapping[str, Any]) -> dict[str, str]:
    """A record as the custom properties of a workbook, each of which holds only 255 characters."""
    # Spreadsheets may trim spaces, and they decode text like _x0041_, so both are escaped.
    text = json.dumps(record, separators=(",", ":")).replace(" ", r"\u0020").replace("_x", r"\u005fx")
    pieces = [text[start : start + _PROPERTY_LENGTH] for start in range(0, len(text), _PROPERTY_LENGTH)]
    head = {"format_version": TABLE_FORMAT, "table": record.get("table", ""), "pieces": len(pieces)}
    return {KEY: json.dumps(head)} | {f"{KEY} {number}": piece for number, piece in enumerate(pieces, 1)}


def parse_properties(properties: Mapping[str, str]) -> dict[str, Any]:
    """The record in a workbook's custom properties. Before version 2.0, it was short enough for one."""
    head = parse_record(properties.get(KEY))
    if not isinstance(head.get("pieces"), int):
        return head
    count = min(head["pieces"], len(properties))
    return parse_record("".join(properties.get(f"{KEY} {number}", "\0") for number in range(1, count + 1)))


def parse_record(text: str | bytes | None) -> dict[str, Any]:
    """Parse a saved record. The result is empty if the file has none."""
    if not text:
        return {}
    try:
        record: dict[str, Any] = json.loads(text)
        is_newer = record["format_version"] > TABLE_FORMAT
    except (ValueError, KeyError, TypeError):
        raise InputError("its rerolltables record is damaged") from None
    if is_newer:
        raise InputError(f"it was saved in format version {record['format_version']}; upgrade rerolltables to read it")
    return record
