"""Whole commands, on their own and against an earlier commit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.files import WORKBOOK_GRID
from benchmarks.measuring import ROOT, checked_out, in_turns, markdown_table, process_time
from benchmarks.single_dice import DICE, LARGE_GRID

# Each command line, and its number of rounds.
_COMPARED = {
    "--help": 15,
    "calc d100(1x) vs d150(-2x)": 15,
    "query saved.csv --where psuccess=50%..50.1% -o out.csv": 5,
    f"{LARGE_GRID} -o out.parquet": 5,
    f"{WORKBOOK_GRID} -o out.xlsx": 3,
    "attack --attacks 1..1000 --wounds 2 --models 20": 5,
    "strike --damage 20d6 --attacks 1..100": 5,
    "pool --dice 10 --die 10 --skill 0..10 --target all": 5,
    "strike --rows-from wide.csv --armor 15 --rerolls 0 -o out.parquet": 3,
    "attack --rows-from wide.csv --hit 3 --strength 4 --ap 0 --buff none -o out.parquet": 3,
}
_PROSE = "the old heavy blade of a fen wyrm strikes true and deals damage to its foe when it hits"
_NESTED_ROLL = "{{{{d6(50x),d6}kh1(50x),d6}kh1(50x),d6}kh1(50x),d6}kh1(50x)+d20"


def against(commit: str) -> str:
    """The baseline is taken from git, and run with the same Python and libraries. `saved.csv` has 92 MB."""
    baseline = checked_out(commit)
    process_time("opposed --offense-die 10..1000:10 --defense-die 10..1000:10 -o saved.csv")
    _write_wide_list(10_000, "wide.csv")

    def measure(line: str, source: Path) -> float:
        for path in Path().glob("out.*"):
            path.unlink()
        return process_time(line, source)

    lines: list[list[str | float]] = []
    for line, rounds in _COMPARED.items():
        now, before = in_turns([partial(measure, line, source) for source in (ROOT, baseline)], rounds)
        lines.append([f"`{line}`", now, before, before / now])
    return markdown_table(["command", "seconds", "baseline", "faster by"], lines)


def _write_wide_list(rows: int, name: str) -> None:
    """200 columns, of which all but four are flags, ids, prose, prices, speeds and fractions."""
    rng = np.random.default_rng(1)
    words = _PROSE.split()
    kinds: list[Callable[[], object]] = [
        lambda: rng.integers(2, size=rows),
        lambda: rng.integers(10**6, size=rows),
        lambda: [" ".join(some) for some in rng.choice(words, (rows, 6))],
        lambda: [f"{price} gp" for price in rng.integers(1000, size=rows)],
        lambda: rng.choice(["30 ft.", "40 ft."], rows),
        lambda: rng.random(rows).round(4),
    ]
    columns = {"Name": [f"row {row}" for row in range(rows)], "Attacks": rng.integers(1, 4, rows)}
    columns |= {"Bonus": rng.integers(9, size=rows), "Damage": rng.choice(["d3", "d6", "2"], rows)}
    pd.DataFrame(columns | {f"c{at}": kinds[at % len(kinds)]() for at in range(196)}).to_csv(name, index=False)


def other_commands() -> str:
    """Other commands

    `small.csv` has 10,000 unrelated matchups up to d1000 and 5 rerolls, and `large.csv` up to d100000 and 50 rerolls.
    `wide.csv` has 10,000 rows and 200 columns, nearly all unused, and `long.csv` has 40,000 such rows.
    """
    rng = np.random.default_rng(1)
    for name, die, rerolls in ("small", 1000, 5), ("large", 100_000, 50):
        rows = rng.integers([1, -rerolls] * 2, [die, rerolls] * 2, (10_000, 4), endpoint=True)
        pd.DataFrame(rows, columns=DICE).to_csv(f"{name}.csv", index=False)
    _write_wide_list(10_000, "wide.csv")
    _write_wide_list(40_000, "long.csv")
    answered = [
        "build --format csv,parquet",
        "build",
        "worth",
        "target --offense-die 1..1000 --target 1..1000 -o t.parquet",
        "opposed --rows-from small.csv",
        "opposed --rows-from large.csv",
        "strike --rows-from wide.csv --armor 15 --rerolls 0 -o t.parquet",
        "strike --rows-from long.csv --armor 15 --rerolls 0 -o t.parquet",
        "fudge --dice 20 --skill 0..20 --target -20..20",
        "bucket --dice 200 --needed 1..200 --budget 1,50,all",
        f"calc {_NESTED_ROLL} vs 7",
        "check --roll d1..20000 --dry-run",
    ]
    refused = ["check --roll d1..20000 -o t.xlsx"]
    lines: list[list[str | float]] = [[f"`{line}`", process_time(line)] for line in answered]
    lines += [[f"`{line}`, which is refused", process_time(line, status=2)] for line in refused]
    return markdown_table(["command", "seconds"], lines)
