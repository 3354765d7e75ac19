"""Measure speed and memory, as ratios within one run, and put the figures in docs/speed.md."""

import argparse
import inspect
import os
import platform
import re
import tempfile
from collections.abc import Callable
from contextlib import chdir
from importlib.metadata import version

import psutil
from benchmarks import app, attacks, battles, commands, fights, files, hands, rolls, sequences, single_dice
from benchmarks.measuring import ROOT

PAGE = ROOT / "docs" / "speed.md"
_LIBRARIES = ("numpy", "pyarrow", "polars", "rustpy-xlsxwriter", "icepool", "dyce")


def machine() -> str:
    """The machine"""
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return (
        f"{platform.system()} on {platform.machine()}, with {os.cpu_count()} cores and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory.\nPython {platform.python_version()}, {libraries}."
    )


PARTS: list[Callable[[], str]] = [
    machine,
    single_dice.against_other_ways,
    rolls.any_roll,
    attacks.attacks,
    hands.hands,
    sequences.sequences,
    sequences.game_rules,
    fights.fights,
    battles.battles,
    app.the_app,
    files.writing,
    files.refreshing,
    files.reading,
    single_dice.growth,
    single_dice.every_matchup,
    commands.other_commands,
]


def measure(part: Callable[[], str]) -> str:
    """Run a part in an empty folder, and return its section of the page."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return f"## {inspect.getdoc(part)}\n\n{part()}\n"


def save(section: str) -> None:
    """Replace the page's section that has the same heading, or add this one at the end."""
    introduction, *sections = re.split(r"\n(?=## )", PAGE.read_text(encoding="utf-8"))
    by_heading = {text.partition("\n")[0]: text for text in [*sections, section]}
    PAGE.write_text("\n".join([introduction, *by_heading.values()]), encoding="utf-8", newline="\n")


def main() -> None:
    by_name = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"by default, all of them: {', '.join(by_name)}")
    parser.add_argument("--save", action="store_true", help="update the page, as well as printing the figures")
    parser.add_argument("--against", metavar="COMMIT", help="only compare some commands with those of this commit")
    options = parser.parse_args()
    if options.against:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            print(commands.against(options.against))
        return
    if unknown := set(options.parts) - by_name.keys():
        parser.error(f"unknown part: {', '.join(unknown)}")
    for name in options.parts or by_name:
        section = measure(by_name[name])
        print(section, flush=True)
        if options.save:
            save(section)


if __name__ == "__main__":
    main()
