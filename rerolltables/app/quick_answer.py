"""The answer for the box on the home page: any roll or matchup, or several with semicolons between them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rerolltables.app.distributions import of_matchups, of_rolls
from rerolltables.app.table_links import links_to_matchups, links_to_rolls
from rerolltables.commands.questions.calc import coggs_figures, reading, rolls_in_words
from rerolltables.commands.questions.compare import comparison, verdicts
from rerolltables.commands.questions.matchups import (
    RULE_NAMES,
    Matchup,
    are_rolls,
    parse_matchups,
    rules_in_force,
    solve,
)
from rerolltables.commands.questions.roll_summary import Described, describe_rolls, highest_mean
from rerolltables.errors import InputError
from rerolltables.tables.any_roll.shared import ROLL
from rerolltables.tables.common import PSUCCESS, REROLLS

_MAX_ANSWERS = 12


def quick_answer(typed: str, *, is_cogg: bool) -> dict[str, Any]:
    texts = [part.strip() for text in typed.split(";") for part in _at_commas(text) if part.strip()]
    has_rolls = are_rolls(texts)
    if (sum(len(ROLL.values(text)) for text in texts) if has_rolls else len(texts)) > _MAX_ANSWERS:
        raise InputError(f"the box compares up to {_MAX_ANSWERS} at once; for more, make a table")
    rules: dict[str, Any] = dict.fromkeys(RULE_NAMES)
    if has_rolls:
        return _rolls(describe_rolls(texts, rules | {"low_face": 0 if is_cogg else 1}), is_cogg)
    return _matchups(texts, rules | {"tabletop": False if is_cogg else None})


def _at_commas(text: str) -> list[str]:
    """Several rolls or matchups may have commas between them. In `d20 vs 15, with advantage` there is only one."""
    parts = re.split(r",(?![^{(\[]*[})\]])", text)
    kinds = {are_rolls([part]) for part in parts if part.strip()}
    if len(kinds) > 1 and not any(re.match(r"(?i)\s*with\b", part) for part in parts):
        raise InputError("commas separate choices, so write each in full, like d20 vs 15, d20+2 vs 15")
    return parts if len(kinds) == 1 else [" ".join(parts)]


def _rolls(described: Sequence[Described], is_cogg: bool) -> dict[str, Any]:
    largest = max(abs(one.figures["mean"]) for one in described) or 1
    lines = []
    for one in described:
        mean, low, high = (one.figures[name] for name in ("mean", "low_total", "high_total"))
        about = f"averages {mean:z.2f}. At least nine rolls in ten are from {low} to {high}."
        lines.append({"name": one.side.spelling, "figure": f"{mean:z.2f}", "share": mean / largest, "about": about})
    spellings = [one.side.spelling for one in described]
    rules = "Rules: faces start at 0, as in COGG." if is_cogg else "These are physical dice, whose faces start at 1."
    return {
        "lines": lines,
        "isMeans": True,
        "reading": highest_mean(described) if len(described) > 1 else "",
        "words": f"{rolls_in_words(one.side for one in described)} {rules}",
        "graph": of_rolls(spellings, 0 if is_cogg else 1),
        "links": [] if is_cogg else links_to_rolls(spellings),
    }


def _matchups(texts: Sequence[str], rules: Mapping[str, Any]) -> dict[str, Any]:
    matchups = parse_matchups(texts, rules)
    results = solve(matchups) if len(matchups) == 1 else comparison(matchups)
    is_physical = all(matchup.values["low_face"] for matchup in matchups)

    def plain(text: str) -> str:
        return text.replace("(0x)", "") if is_physical else text  # only COGG's players write (0x)

    lines, notes = [], []
    for text, matchup, result in zip(texts, matchups, results, strict=True):
        chance, spelling = result["psuccess"], plain(str(matchup))
        lines.append({"name": text, "figure": PSUCCESS.show(chance, 1), "share": chance, "about": ""})
        if text.replace(" ", "") != spelling.replace(" ", ""):
            notes.append(f"{text} is read as {spelling}.")
    notes.append(rolls_in_words(side for matchup in matchups for side in (matchup.offense, matchup.defense)))
    if is_physical:
        notes.append("These are physical dice.")
    notes += filter(None, [rules_in_force(matchups).for_readers, coggs_figures(matchups, rules)])
    said = _reading(matchups[0], results[0]) if len(matchups) == 1 else " ".join(verdicts(matchups, results))
    links = links_to_matchups(matchups, texts)
    graph = of_matchups(matchups, texts)
    return {"lines": lines, "reading": plain(said), "words": plain(" ".join(notes)), "graph": graph, "links": links}


def _reading(matchup: Matchup, result: Mapping[str, float]) -> str:
    """COGG's players want the margins. Anybody wants to know what a reroll would do."""
    chance, rerolls = result["psuccess"], matchup.values["offense_rerolls"]
    if not matchup.values["low_face"] or not 0.005 < chance < 0.995:
        return reading(matchup, result)
    margin = f"A success wins by {result['mhit_points']:.1f} on average."
    if rerolls + 1 > REROLLS.most:
        return margin
    (better,) = solve([matchup._replace(values={**matchup.values, "offense_rerolls": rerolls + 1}, quoted=None)])
    reroll = "One more reroll" if rerolls else "Rolling it all twice and keeping the better"
    return f"{reroll} would give {PSUCCESS.show(better['psuccess'], 1)}. {margin}"
