"""Answers about matchups as tables, which can be filtered, saved or converted to pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.commands.questions.calc import headline
from rerolltables.commands.questions.compare import comparison
from rerolltables.commands.questions.matchups import (
    Matchup,
    are_rolls,
    parse_matchups,
    rules_in_force,
    solve,
)
from rerolltables.commands.questions.roll_summary import FIGURES, Described, describe_rolls
from rerolltables.errors import InputError, blame_keyword
from rerolltables.inputs.plan import plan
from rerolltables.inputs.request import validate
from rerolltables.inputs.resolve import resolve
from rerolltables.rows.arrow_cells import to_arrow
from rerolltables.rows.conditions import parse_number
from rerolltables.rows.keys import Keys, ListKeys
from rerolltables.rows.origin import Origin
from rerolltables.rows.stream import Stream
from rerolltables.tables.common import DIFFERENCES, PSUCCESS
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.dice_rules import DiceRules
from rerolltables.tables.single_dice import opposed

_DICE, _REROLLS = "4,6,8,10,12,20,100", "-3..3"
_PHYSICAL = {"offense_die": _DICE, "defense_die": _DICE, "offense_rerolls": _REROLLS, "defense_rerolls": _REROLLS}
_MATCHUP = Column("matchup", "Matchup", "The offense and the defense, as players write them.", "text", users_own=True)


def answer_table(matchups: Sequence[Matchup], results: Sequence[Mapping[str, float]]) -> Stream:
    """A row for each matchup, given the results of `solve` or `comparison`."""
    columns = [column for column in (*opposed.KIND.results, *DIFFERENCES) if column.name in results[0]]
    return _table(list(map(str, matchups)), columns, results, rules_in_force(matchups))


def description_table(described: Sequence[Described]) -> Stream:
    return _table([one.side.spelling for one in described], FIGURES, [one.figures for one in described], DiceRules())


def answers(texts: Sequence[str], rules: Mapping[str, Any], *, compared: bool) -> Stream:
    """A table of results for matchups, or of means and spreads for rolls with no opponent."""
    if are_rolls(texts):
        return description_table(describe_rolls(texts, rules))
    matchups = parse_matchups(texts, rules)
    return answer_table(matchups, comparison(matchups) if compared else solve(matchups))


def _table(
    names: list[str], columns: Sequence[Column], results: Sequence[Mapping[str, float]], rules: DiceRules
) -> Stream:
    cells = {_MATCHUP.name: pa.array(names, pa.string())}
    for column in columns:
        values = np.array([result[column.name] for result in results])
        cells[column.name] = to_arrow(values, pa.int64() if column.style == "whole" else pa.float64())
    return Stream.of(
        pa.table(cells),
        [_MATCHUP, *columns],
        Origin(dice_rules=rules, keys=Keys((ListKeys("Matchups", (_MATCHUP.name,)),))),
    )


def similar_table(text: str, within: str | float, rules: Mapping[str, Any]) -> Stream:
    """The rows of `opposed` with about the matchup's chance, nearest first.

    Under tabletop rules, only physical dice are searched.
    """
    with blame_keyword("within"):
        reach = parse_number(str(within), PSUCCESS)
        if reach < 0:
            raise InputError("must not be negative")
    (matchup,) = parse_matchups([text], rules)
    (result,) = solve([matchup])
    arguments = {name: value for name, value in rules.items() if name != "modifier"}
    arguments["tabletop"] = matchup.options["tabletop"]
    if arguments["tabletop"]:
        arguments |= _PHYSICAL
    stream = plan(resolve(validate(opposed.KIND, arguments)))
    table = stream.in_memory("searching")
    gap_column = DIFFERENCES[0]
    gap = np.round(np.asarray(table["psuccess"]) - result["psuccess"], 13) + 0.0
    order = np.argsort(np.abs(gap), kind="stable")
    table = table.append_column(gap_column.name, to_arrow(gap, pa.float64())).take(order[np.abs(gap[order]) <= reach])
    note = f"Within {100 * reach:g}% of {headline(matchup, result)}, nearest first."
    return Stream.of(table, [*stream.columns, gap_column], replace(stream.origin, question=None, caption=note))
