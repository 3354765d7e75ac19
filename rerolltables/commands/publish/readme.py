"""The README of a built folder. A new build replaces the generated part, and keeps a user's notes around it."""

import re
import zlib
from collections.abc import Sequence
from urllib.parse import quote

from rerolltables.commands.publish.calculator_formulas import LARGEST_DIE
from rerolltables.commands.publish.entries import BuiltEntry
from rerolltables.outputs.web.links import CALCULATOR
from rerolltables.outputs.writing.markdown import escaped
from rerolltables.tables.kinds import by_game
from rerolltables.version import SIGNATURE

_CALCULATOR = f"""**For one die against another or against a number, open [{CALCULATOR}]({CALCULATOR}).**
Type any dice up to d{LARGEST_DIE} and their rerolls, and read the odds. It needs nothing but a spreadsheet.

"""
_OPENING = (
    "<!-- rerolltables build writes from here to the next such line ({check}). Your notes can go around it. -->\n"
)
_CLOSING = "<!-- End of what rerolltables build writes. -->\n"
_MARKED = re.compile(rf"<!-- rerolltables build writes from here[^\n(]*\((\w+)\)[^\n]*\n(.*?){_CLOSING}?", re.DOTALL)


def readme(title: str, tables: Sequence[BuiltEntry], has_calculator: bool) -> str:
    games = by_game(tables, lambda table: table.entry.stream.origin.kind)
    sections = "".join(_section(game if len(games) > 1 else "", some) for game, some in games.items())
    calculator = _CALCULATOR if has_calculator else ""
    return f"""# {title}

{calculator}Open a file in any spreadsheet. Each row is one roll: the first columns say what is rolled, and the
rest how it goes.

{sections}## Reading them

- `psuccess` is the chance of success, from 0 to 1: 0.78 is 78%. Only the impossible is 0, and only the certain is 1.
- `mhit` is the mean margin of a success, as a share of the highest natural roll. Nine successes in ten fall between
  `lowhit` and `hihit`. The three are empty where success is impossible.
- Rerolls of 2 mean three rolls, keeping the best. Rerolls of -2 mean three rolls, keeping the worst. Where there is a
  `rule` column, it says what is rerolled.
- In a roll, `kh3` keeps the three highest dice, `ro1` rerolls a 1 once, `!` explodes, and `>=8` counts those dice.
- If the numbers open as text or come out far too large, import the file again with its language set to match its
  decimal mark: English for a point.

[datapackage.json](datapackage.json) describes every column. {SIGNATURE}; `rerolltables build` writes this folder.
"""


def _section(game: str, tables: Sequence[BuiltEntry]) -> str:
    lines = [f"## {game}\n"] if game else []
    lines += ["| file | rows | what it holds | for example |", "|---|--:|---|---|"]
    for table in tables:
        origin, file = table.entry.stream.origin, f"{table.entry.name}.csv"
        holds = f"{escaped(table.entry.title)}. {origin.dice_rules.for_readers}".strip()
        lines.append(f"| [{file}]({quote(file)}) | {table.rows:,} | {holds} | {escaped(table.entry.question)} |")
    return "\n".join(lines) + "\n\n"


def with_notes(earlier: str | None, ours: str) -> str | None:
    """Put `ours` in place of the generated part of the earlier README. None if that part was edited, or is missing."""
    marked = _OPENING.format(check=_checksum(ours)) + ours + _CLOSING
    if earlier is None:
        return marked
    earlier = earlier.replace("\r\n", "\n")
    found = _MARKED.search(earlier)
    if found and found[1] != _checksum(found[2]):
        return None
    return earlier[: found.start()] + marked + earlier[found.end() :] if found else None


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
