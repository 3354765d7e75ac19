"""Matchups as players write them, like `d100(1x) vs d150(-2x)` or `4dF+2 vs 4dF`, and their odds."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rerolltables.errors import InputError, blame, blame_keyword, quoted, some_of
from rerolltables.inputs.defaults import settle
from rerolltables.inputs.request import Request, validate
from rerolltables.notation.matchup_text import MatchupText, Target, count_sides, quoted_percent, read_matchup
from rerolltables.notation.numerals import bare_number
from rerolltables.notation.roll_words import in_words, rerolls_in_words
from rerolltables.notation.whose_dice import PERCENTILE_DIE
from rerolltables.remarks import warn
from rerolltables.tables import common
from rerolltables.tables.declare.deferred import np
from rerolltables.tables.declare.dice_rules import DiceRules, describe_rules
from rerolltables.tables.declare.kind import Kind, Stated
from rerolltables.tables.kinds import KINDS
from rerolltables.tables.single_dice import opposed, target

RULE_NAMES = ("modifier", "low_face", "ties", "percentiles", "tabletop")

_MIXED_TIES = "lose against a die and win against a number"

# A line that looks like a matchup, as opposed to the sentences that `calc` prints.
_TYPED = re.compile(r"\s*\d* ?[d{]\S.*\b(vs?|versus)\b", re.IGNORECASE)


class Side(NamedTuple):
    spelling: str
    words: str = ""  # the roll in plain words; empty for a number


class Matchup(NamedTuple):
    """One row of `opposed`, `target` or `contest`."""

    offense: Side
    defense: Side
    kind: Kind
    values: Mapping[str, Any]
    options: Mapping[str, Any]
    quoted: int | None = None  # the percentage after it, if it was read from earlier output of `calc`

    def __str__(self) -> str:
        return f"{self.offense.spelling} vs {self.defense.spelling}"


def are_rolls(texts: Sequence[str]) -> bool:
    """Whether these are rolls alone, and not matchups."""
    alone = [count_sides(str(text)) == 1 for text in texts]
    return bool(alone) and all(alone)


def parse_matchups(texts: Sequence[str], rules: Mapping[str, Any], places: Sequence[str] = ()) -> list[Matchup]:
    """Parse matchups. `rules` has the keys in RULE_NAMES, and `places` labels each text in an error.

    Each is judged alone: unless the rules say otherwise, its dice say whether they are physical.
    """
    if not texts:
        raise InputError('give a matchup, like "d20+5 vs 15" or "d100(1x) vs d150(-2x)"')
    requests = {kind: _checked_rules(kind, rules) for kind in (opposed.KIND, target.KIND)}
    matchups = []
    for text, place in zip(map(str, texts), places or [""] * len(texts), strict=True):
        with blame(f"{place}matchup {quoted(text)}"):
            read = read_matchup(text)
            dice = read.as_single_dice() if read.has_single_dice else None
            fixed, options = _settled_rules(requests[target.KIND if read.target else opposed.KIND], dice)
            matchup = _single_dice(dice, read.target, fixed) if dice else _any_rolls(read, fixed)
            matchups.append(matchup._replace(options={**matchup.options, **options}, quoted=quoted_percent(text)))
    return matchups


def with_coggs_dice(matchups: Sequence[Matchup], rules: Mapping[str, Any]) -> list[Matchup]:
    """Each d100 against a number again, with COGG's dice. There are none if the rules say whose dice they are."""
    if rules["tabletop"] is not None or rules["low_face"] is not None:
        return []
    texts = [str(one) for one in matchups if one.kind is target.KIND and one.values["offense_die"] == PERCENTILE_DIE]
    return parse_matchups(texts, {**rules, "modifier": None, "tabletop": False}) if texts else []


def matchup_lines(text: str) -> tuple[list[str], list[str]]:
    """Return labels like "line 3: ", and the matchup on each line. Sentences that `calc` printed are skipped."""
    lines = {f"line {number}: ": line for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    is_output = any(quoted_percent(line) is not None for line in lines.values())
    kept = {
        place: line
        for place, line in lines.items()
        if not line.startswith("#") and (not is_output or quoted_percent(line) is not None or _TYPED.match(line))
    }
    return list(kept), list(kept.values())


def solve(matchups: Sequence[Matchup]) -> list[dict[str, float]]:
    """Every result of each matchup, with the margins in points too."""
    alike: dict[tuple[Kind, str], list[int]] = {}
    for place, matchup in enumerate(matchups):
        alike.setdefault((matchup.kind, repr(matchup.options)), []).append(place)
    results: list[dict[str, float]] = [{} for _ in matchups]
    for (kind, _), places in alike.items():
        columns = kind.kernel(kind.inputs([matchups[place].values for place in places]), matchups[places[0]].options)
        for column in kind.results:
            for place, value in zip(places, np.asarray(columns[column.name]).tolist(), strict=True):
                results[place][column.name] = value
    for matchup, result in zip(matchups, results, strict=True):
        if matchup.quoted is not None and f"{matchup.quoted}%" != f"{result['psuccess']:.0%}":
            warn(
                f"{matchup} is {result['psuccess']:.0%}, but the input says {matchup.quoted}%. "
                "That may have been computed with other rules."
            )
    return results


def rules_in_force(matchups: Sequence[Matchup]) -> DiceRules:
    """If some matchups have physical dice and some COGG's, each kind gets a sentence that names its matchups."""
    by_dice: dict[int, list[Matchup]] = {}
    for matchup in matchups:
        by_dice.setdefault(matchup.values["low_face"], []).append(matchup)
    described = []
    for low_face, same in by_dice.items():
        ties = {matchup.values["ties"] for matchup in same}
        values = {"low_face": {low_face}, "ties": ties if len(ties) == 1 else {_MIXED_TIES}}
        rules = describe_rules(values, same[0].options["percentiles"])
        heading = f"Rules for {some_of(same)}:" if len(by_dice) > 1 else "Rules:"
        described.append(DiceRules(*(text.replace("Rules:", heading) for text in rules)))
    return DiceRules(*map(" ".join, zip(*described, strict=True)))


def _checked_rules(kind: Kind, rules: Mapping[str, Any]) -> Request:
    request = validate(kind, rules)
    if several := [name for name, values in request.given.items() if len(values) > 1]:
        raise InputError(f"{several[0]} takes one value here")
    return request


def _settled_rules(request: Request, dice: Mapping[str, str] | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rules that are axes, and those that are options. `dice` is None for notation that COGG lacks."""
    stated: dict[str, list[Any]] = {"tabletop": [True]} if dice is None else {}
    for name, text in (dice or {}).items():
        if name.endswith("_die"):
            with blame_keyword(name):
                stated[name] = [request.kind.axes[name].value(text)]
    settings = settle(request, Stated({**stated, **request.given}, {}, {}, False))
    rules = {name: settings[name].values[0] for name in RULE_NAMES}
    options = {name: rules.pop(name) for name in ("percentiles", "tabletop")}
    return rules, options


def _single_dice(dice: Mapping[str, str], number: Target | None, fixed: Mapping[str, Any]) -> Matchup:
    stated, kind = dict(dice), target.KIND if number else opposed.KIND
    modifier = int(stated.pop("modifier", 0)) + fixed["modifier"]
    values: dict[str, Any] = {**fixed, "modifier": common.MODIFIER.value(modifier)}
    for name, part in ({name: "0" for name in kind.axes if name.endswith("_rerolls")} | stated).items():
        with blame_keyword(name):
            values[name] = kind.axes[name].value(part)

    def side(name: str, bonus: int) -> Side:
        die, rerolls = values[f"{name}_die"], values[f"{name}_rerolls"]
        spelling, words = f"d{die}({bare_number(rerolls)}x)", f"one die from {values['low_face']} to {die}"
        words += rerolls_in_words(rerolls)
        if not bonus:
            return Side(spelling, words)
        return Side(f"{spelling}{bonus:+}", f"{words}, {'plus' if bonus > 0 else 'minus'} {abs(bonus)}")

    defense = _number_side(number, fixed["ties"]) if number else side("defense", 0)
    return Matchup(side("offense", modifier), defense, kind, values, {})


def _any_rolls(read: MatchupText, fixed: Mapping[str, Any]) -> Matchup:
    against = _number_side(read.target, fixed["ties"]) if read.target else None
    test = read.as_test()
    test = test._replace(roll=test.roll._replace(constant=test.roll.constant + fixed["modifier"]))
    once, rerolls = test.with_rerolls_apart()
    rolls = {"offense": str(once), "offense_rerolls": rerolls, "defense": str(test.against), "defense_rerolls": 0}
    ours = Side(str(test.roll), in_words(once) + rerolls_in_words(rerolls, "lowest", "highest"))
    theirs = against or Side(str(test.against), in_words(test.against))
    return Matchup(ours, theirs, KINDS["contest"], {**fixed, "modifier": 0, **rolls}, {"under": test.is_under})


def _number_side(number: Target, ties: str) -> Side:
    with blame_keyword("target"):
        value = common.TARGET.value(number.number)
    return Side(f"<={value}" if number.is_under else f"{value}+" if number.is_marked and ties == "win" else str(value))
