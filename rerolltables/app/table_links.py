"""Links from the box on the home page to tables that hold everything that was typed in it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from rerolltables.app.forms import DICE
from rerolltables.commands.questions.matchups import Matchup
from rerolltables.errors import InputError, listed
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.tables.common import REROLLS

_ONE_LINK = "Make a table of it"
_USUAL = {"succeed": "at_least", "defense_rerolls": "0"}  # of `check` and `contest`; the form need not show these


class _Row(NamedTuple):
    """A matchup, as a value for each field of a table's form."""

    table: str
    fields: Mapping[str, str]


def links_to_rolls(spellings: Sequence[str]) -> list[dict[str, str]]:
    query = urlencode({"roll": ", ".join(spellings), "rerolls": "0"})
    return [{"text": _ONE_LINK, "address": f"/table/totals?{query}"}]


def links_to_matchups(matchups: Sequence[Matchup], texts: Sequence[str]) -> list[dict[str, str]]:
    """One link for each kind of table that the matchups need, and for each kind of dice."""
    by_table: dict[tuple[str, bool], dict[str, _Row]] = {}
    for text, matchup in zip(texts, matchups, strict=True):
        is_physical = bool(matchup.values["low_face"])
        if row := _row_of(matchup, is_physical):
            by_table.setdefault((row.table, is_physical), {})[text] = row
    return [
        {
            "text": _ONE_LINK if len(rows) == len(texts) else f"Make a table of {listed(rows)}",
            "address": _address(list(rows.values()), is_physical),
        }
        for (_, is_physical), rows in by_table.items()
    ]


def _row_of(matchup: Matchup, is_physical: bool) -> _Row | None:
    if matchup.kind.name == "contest" and not is_physical:  # `check` has no dice that start at 0
        if matchup.options.get("under"):
            return None
        names = "offense", "offense_rerolls", "defense", "defense_rerolls", "low_face", "ties"
        return _Row("contest", {name: str(matchup.values[name]) for name in names})
    if is_physical:
        with suppress(InputError):  # the tables of any roll take no fractional rerolls
            return _row_of_any_roll(matchup)
    fields = {name: bare_number(value) for name, value in matchup.values.items() if name not in ("low_face", "ties")}
    return _Row(matchup.kind.name, fields)


def _row_of_any_roll(matchup: Matchup) -> _Row:
    is_under = matchup.options.get("under")
    if is_under:  # the matchup has already moved the rerolls, which then keep the lowest
        roll, rerolls = matchup.values["offense"], str(matchup.values["offense_rerolls"])
    else:
        roll, rerolls = _split_rerolls(matchup.offense.spelling)
    if matchup.defense.words:
        defense, theirs = _split_rerolls(matchup.defense.spelling)
        fields = {"offense": roll, "offense_rerolls": rerolls, "defense": defense, "defense_rerolls": theirs}
        return _Row("contest", fields)
    target, succeed = matchup.defense.spelling.strip("<=+"), "at_most" if is_under else "at_least"
    return _Row("check", {"roll": roll, "rerolls": rerolls, "target": target, "succeed": succeed})


def _split_rerolls(spelling: str) -> tuple[str, str]:
    """A roll and its rerolls. Rerolling a term is the same as rerolling everything only if it is the one term."""
    once, rerolls = parse_roll(spelling).with_rerolls_apart()
    return str(once), str(rerolls)


def _address(rows: Sequence[_Row], is_physical: bool) -> str:
    """The table's address, opening at the first row. If all rows have the same rerolls, it also has one more."""
    table, first = rows[0]
    values = {name: list(dict.fromkeys(row.fields[name] for row in rows)) for name in first}
    rerolls = values["rerolls" if table == "check" else "offense_rerolls"]
    if len(rerolls) == 1 and float(rerolls[0]) + 1 <= REROLLS.most:
        rerolls.append(bare_number(float(rerolls[0]) + 1))
    fields = {name: ", ".join(texts) for name, texts in values.items()}
    if table in ("check", "contest"):
        fields = {name: text for name, text in fields.items() if text != _USUAL.get(name)}
    if table in ("opposed", "target"):
        fields[DICE] = "physical" if is_physical else "cogg"
    chosen = {f"at.{name}": text for name, text in first.items() if len(values[name]) > 1}
    return f"/table/{table}?{urlencode(fields)}#{urlencode(chosen)}"
