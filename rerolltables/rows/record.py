"""What a saved table records about itself."""

import json
from typing import Any

from rerolltables.errors import InputError
from rerolltables.rows.stream import Stream
from rerolltables.version import TABLE_FORMAT, VERSION

KEY = "rerolltables"


def record_of(stream: Stream) -> dict[str, Any]:
    origin = stream.origin
    return {
        "format_version": TABLE_FORMAT,
        "package_version": VERSION,
        "table": origin.kind.name if origin.kind else "",
        "options": dict(origin.options),
        "rules": origin.dice_rules.for_terminal,
        "plain_rules": origin.dice_rules.for_readers,
        "command": origin.command,
        "has_problems": origin.may_have_gaps,
        "names": [name for name in origin.names if name in stream.schema.names],
        "notes": list(origin.notes),
        "columns": {column.name: column.description for column in stream.columns},
    }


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
