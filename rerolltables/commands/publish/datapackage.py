"""Describe a folder of CSV files for programs, in a Frictionless `datapackage.json`."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from rerolltables.commands.publish.entries import BuiltEntry
from rerolltables.version import SIGNATURE


def datapackage(title: str, tables: Sequence[BuiltEntry]) -> str:
    resources: dict[str, dict[str, Any]] = {}
    for table in tables:
        name = slug = _slug(table.entry.name) or "table"
        number = 1
        while name in resources:  # different names, like Würfel and Wurfel, can have the same slug
            number += 1
            name = f"{slug}-{number}"
        resources[name] = _resource(name, table)
    package = {
        "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
        "name": _slug(title) or "tables",
        "title": title,
        "description": f"{SIGNATURE}: exact probability tables for dice rerolls.",
        "resources": list(resources.values()),
    }
    return json.dumps(package, indent=2) + "\n"


def _resource(name: str, table: BuiltEntry) -> dict[str, Any]:
    origin, types = table.entry.stream.origin, {pa.int64(): "integer", pa.float64(): "number", pa.string(): "string"}
    fields = []
    for column, field in zip(table.entry.stream.columns, table.entry.stream.schema, strict=True):
        comma = {"decimalChar": ","} if table.entry.output.decimal_comma and field.type == pa.float64() else {}
        fields.append(
            {"name": column.name, "type": types[field.type], "title": column.label, "description": column.description}
            | comma
        )
    return {
        "name": name,
        "type": "table",
        "path": f"{table.entry.name}.csv",
        "title": table.entry.title,
        "description": f"{origin.dice_rules.for_terminal} Command: {origin.command}".strip(),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ";" if table.entry.output.decimal_comma else ",", "lineTerminator": "\n"},
        "schema": {"fields": fields},
    }


def _slug(text: str) -> str:
    """A name that a data package allows: lower-case ASCII letters, digits, `.`, `_` and `-`. Accents are dropped."""
    letters = [letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)]
    return re.sub(r"[^a-z0-9._]+", "-", "".join(letters)).strip("-")
