"""Writing and reading files, against libraries that do only that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq
import rustpy_xlsxwriter

from benchmarks.measuring import command, in_turns, markdown_table, process_time, timed, usage_of
from benchmarks.single_dice import LARGE_GRID
from rerolltables.outputs.writing.write_parquet import CODEC

WORKBOOK_GRID = "opposed --offense-die 5..1000:5"


def writing() -> str:
    """Writing files

    Our time is that of the whole command, with the computing. The other writer is handed the finished rows. Parquet and
    CSV have the 7,562,500 rows of `opposed` on the dice `4..1000:4`. The workbook has 484,000 rows, and
    rustpy-xlsxwriter writes only its Data sheet, with no formats.
    """
    process_time(f"{LARGE_GRID} -o rows.parquet")
    table = pq.read_table("rows.parquet").combine_chunks()
    frame = pl.DataFrame(table)
    process_time(f"{WORKBOOK_GRID} -o rows.parquet")
    sheet = pq.read_table("rows.parquet")
    jobs: list[tuple[str, str, str, Callable[[str], object]]] = [
        (LARGE_GRID, "parquet", "pyarrow", partial(pq.write_table, table, compression=CODEC)),
        (LARGE_GRID, "parquet", "polars", partial(frame.write_parquet, compression="snappy")),
        (LARGE_GRID, "csv", "pyarrow", partial(arrow_csv.write_csv, table)),
        (LARGE_GRID, "csv", "polars", partial(frame.write_csv, float_precision=6)),
        (WORKBOOK_GRID, "xlsx", "rustpy-xlsxwriter", partial(rustpy_xlsxwriter.write_worksheet, sheet)),
    ]

    def to_new_file(write: Callable[[str], object], name: str) -> float:
        Path(name).unlink(missing_ok=True)
        return timed(write, name)

    def run(grid: str, name: str) -> None:
        process_time(f"{grid} -o {name}")

    lines: list[list[str | float]] = []
    for grid, ending, other, write in jobs:
        measures = [partial(to_new_file, writer, f"out.{ending}") for writer in (partial(run, grid), write)]
        ours, theirs = in_turns(measures, rounds=3)
        megabytes = usage_of(command(f"{grid} -o out.{ending}")).megabytes
        lines.append([f"`.{ending}`, against {other}", ours, theirs, ours / theirs, megabytes])
    return markdown_table(["format", "ours, s", "theirs, s", "ours over theirs", "our MB"], lines)


def reading() -> str:
    """Reading files

    The whole command filters a saved CSV by `psuccess`. pyarrow's `read_csv` only reads it.
    """
    lines: list[list[str | float]] = []
    for dice in "10..1000:10", "2..1000:2":
        process_time(f"opposed --offense-die {dice} --defense-die 10..1000:10 -o saved.csv")
        line = "query saved.csv --where psuccess=50%..50.1% -o few.csv"
        ours, theirs = in_turns([partial(process_time, line), partial(timed, arrow_csv.read_csv, "saved.csv")], 5)
        size = f"{Path('saved.csv').stat().st_size / 1e6:.0f} MB"
        lines.append([size, ours, theirs, ours / theirs, usage_of(command(line)).megabytes])
    return markdown_table(["file", "ours, s", "pyarrow, s", "ours over pyarrow", "our MB"], lines)
