"""Timing, memory and Markdown, for every part of the benchmark."""

import compileall
import io
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import psutil

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 9


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak that was resident in the command and its helpers together


def timed(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def in_turns(measures: Sequence[Callable[[], float]], rounds: int = ROUNDS) -> list[float]:
    """The median of each measurement, over rounds in which they take turns."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return list(np.median(results, axis=0))


def command(line: str) -> list[str]:
    return [sys.executable, "-m", "rerolltables", *line.split()]


def process_time(line: str, source: Path = ROOT, status: int = 0) -> float:
    """The seconds that a command line takes, with the package that is in the folder `source`."""
    environment = os.environ | {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    done = subprocess.run(command(line), env=environment, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{line} ended with status {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - start


def checked_out(commit: str) -> Path:
    """A folder with the package of an earlier commit, for `process_time`."""
    archive = subprocess.run(
        ["git", "archive", "--format=zip", commit, "rerolltables"], cwd=ROOT, capture_output=True, check=True
    )
    folder = Path("baseline").absolute()
    ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    compileall.compile_dir(folder, quiet=1)
    return folder


def usage_of(arguments: Sequence[str]) -> Usage:
    start, peak = time.perf_counter(), 0
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return Usage(time.perf_counter() - start, peak / 1e6)


def clear_caches() -> None:
    """Empty every cache in the package."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("rerolltables.") else ():
            if hasattr(type(value), "cache_clear"):
                value.cache_clear()


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    """The first column is text, and the others are aligned to the right. A number gets about three digits."""
    lines = [" | ".join(header), " | ".join(["---", *["--:"] * (len(header) - 1)])]
    lines += [" | ".join(cell if isinstance(cell, str) else figure(cell) for cell in row) for row in rows]
    return "\n".join(f"| {line} |" for line in lines)


def figure(number: float) -> str:
    if number >= 100:
        return f"{float(f'{number:.3g}'):,.0f}"
    return f"{number:.1f}" if number >= 10 else f"{number:.2f}"
