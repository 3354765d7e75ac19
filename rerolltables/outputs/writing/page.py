"""Write the explorer: one HTML page that holds a table and needs no other file."""

import base64
import gzip
from pathlib import Path

from rerolltables.outputs.web.links import APP_ADDRESS, CALCULATOR, FORMAT_NAMES, INDEX
from rerolltables.outputs.web.render_html import render_html
from rerolltables.outputs.writing.page_data import page_json
from rerolltables.outputs.writing.size_limits import check_page_rows
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.stream import Stream


def write(stream: Stream, path: Path, output: OutputOptions) -> int:
    table, origin = stream.collect(check_page_rows), stream.origin
    data = page_json(IndexedTable(table, stream.columns), origin, output)
    endings = {file: file.rpartition(".")[2] for file in output.beside if file != CALCULATOR}
    page = render_html(
        "explorer.html",
        title=origin.title,
        links_to_index=INDEX in output.beside,
        files={file: FORMAT_NAMES[ending] for file, ending in endings.items() if ending in ("xlsx", "parquet")},
        app_link=f"{APP_ADDRESS}table/{origin.kind.name}" if origin.kind else APP_ADDRESS,
        suits_calculator="offense_die" in table.schema.names,
        calculator=CALCULATOR if CALCULATOR in output.beside else "",
        data=base64.b64encode(gzip.compress(data.encode(), 6, mtime=0)).decode(),
    )
    path.write_text(page, encoding="utf-8", newline="\n")
    return len(table)
