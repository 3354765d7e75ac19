"""Write one self-contained page that explores a table, and the index of a folder of them."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from rerolltables.columns import Column
from rerolltables.errors import InputError
from rerolltables.formats.cells import FORMULA_START, cell_texts
from rerolltables.formats.csv import DECIMALS
from rerolltables.formats.datapackage import SIGNATURE, Saved
from rerolltables.formats.look import Look
from rerolltables.kind import Layout
from rerolltables.pivoting import Pivoter, natural_layout
from rerolltables.stream import Stream

MOST_ROWS = 250_000
_WEB = files("rerolltables.formats") / "web"
_SCRIPTS = ("table.js", "view.js", "heatmap.js", "list.js", "explorer.js")
_FILE_NAMES = {
    "html": "Explore",
    "xlsx": "Workbook",
    "csv": "CSV",
    "tsv": "TSV",
    "parquet": "Parquet",
    "md": "Markdown",
}


def check(stream: Stream, look: Look) -> None:
    _check_length(stream.rows or 0)


def write(stream: Stream, path: Path, look: Look) -> int:
    table, origin = stream.collect(_check_length), stream.origin
    pivoter = Pivoter(table, stream.columns)
    layout = look.layout or natural_layout(stream) or Layout((), (), "")
    data = {
        "name": origin.name,
        "layout": layout._asdict(),
        "formulaStart": FORMULA_START,
        "decimalComma": look.decimal_comma,
        "columns": [_column(column, pivoter, look) for column in stream.columns],
    }
    # Compressed and in base 64, no text of the user's can close the element that holds it.
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    page = Template(_asset("explorer.html")).substitute(
        title=escape(origin.title),
        about=escape(f"{origin.details} {origin.rules}"),
        command=escape(origin.command),
        signature=SIGNATURE,
        style=_asset("style.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
    )
    path.write_text(page, encoding="utf-8", newline="\n")
    return len(table)


def index_page(title: str, saved: Sequence[Saved]) -> str:
    tables, charts = [], []
    for entry in saved:
        links = {name: quote(f"{entry.name}.{name}") for name in entry.formats}
        heading = escape(entry.title)
        if anchors := [f'<a href="{links[name]}">{text}</a>' for name, text in _FILE_NAMES.items() if name in links]:
            facts = escape(f"{entry.name}: {entry.rows:,} rows. {entry.stream.origin.rules}")
            tables.append(f"<li><h3>{heading}</h3><p>{facts}</p><p>{' '.join(anchors)}</p></li>")
        else:
            charts += [f'<li><a href="{link}"><img src="{link}" alt="{heading}"></a></li>' for link in links.values()]
    return Template(_asset("index.html")).substitute(
        title=escape(title),
        style=_asset("style.css"),
        tables="\n".join(tables),
        charts="\n".join(charts),
        charts_hidden="" if charts else " hidden",
        signature=SIGNATURE,
    )


def _column(column: Column, pivoter: Pivoter, look: Look) -> dict[str, Any]:
    """The cells are the text that the CSV would hold. An axis also lists its values as players write them."""
    cells, places = pivoter.table[column.name].combine_chunks(), look.places(DECIMALS)
    described: dict[str, Any] = {
        "name": column.name,
        "label": column.label,
        "description": column.description,
        "style": column.style,
        "cells": cell_texts(cells, column, places).fill_null("").to_pylist(),
    }
    if column.axis:
        values = pivoter.levels(column.name)[0]
        texts = cell_texts(pa.array(values, cells.type), column, places).fill_null("").to_pylist()
        described["levels"] = [
            {"text": text, "shown": column.show(value)} for text, value in zip(texts, values, strict=True)
        ]
    return described


def _asset(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")


def _check_length(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"a page holds {MOST_ROWS:,} rows, too few for {rows:,}. Use fewer values, keep some rows with --where, "
            "or write .parquet and narrow that with `rerolltables query`"
        )
