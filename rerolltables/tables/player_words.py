"""The words that players use for rerolls, rules and strategies. Several tables' pages share them."""

from collections.abc import Callable

from rerolltables.notation.numerals import bare_number
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.tables import common
from rerolltables.tables.declare.kind import ValuesOf
from rerolltables.tables.declare.presentation import Phrase

_STRATEGIES = {
    "conservative": "You reroll the dice below the average face, all together (conservative).",
    "risky": "You reroll the dice at or below the average face, all together (risky).",
    "all_at_once": "You reroll as many of the lowest dice as give the best chance, together (all at once).",
    "one_at_a_time": "You reroll the lowest fresh die, for as long as the roll fails (one at a time).",
    "repeatable": "You reroll the lowest die while the roll fails, even the same die again (repeatable).",
    "whole_roll": "You reroll all the dice, for as long as the roll fails (whole roll).",
}
_STRATEGY_LABELS = {
    "conservative": "dice below average",
    "risky": "dice at or below average",
    "all_at_once": "the best few dice at once",
    "one_at_a_time": "one die at a time",
    "repeatable": "one die, even the same again",
    "whole_roll": "all the dice",
}
_NATURALS = {
    "off": "A natural 1 can pass, and the top face can fail.",
    "one_fails": "A natural 1 always fails.",
    "top_succeeds": "The top face always passes, and a natural 1 can.",
    "both": "A natural 1 always fails, and the top face always passes.",
}
_NATURAL_LABELS = {"off": "neither", "one_fails": "a 1 fails", "top_succeeds": "the top face passes", "both": "both"}
# What each rule does with rerolls that help, and with those that are forced on the player.
_RULES = {
    "failed": ("rerolling every failure", "rerolling every success"),
    "ones": ("rerolling 1s", "rerolling the top face"),
    "unmodified": ("rerolling failures before the modifier", "rerolling successes before the modifier"),
    "push": ("rerolling failures other than 1s", "rerolling successes other than the top face"),
    "best": ("rerolling and keeping the best", "rerolling and keeping the worst"),
}
_WHEN_REROLLED = {
    "failed": "it fails",
    "ones": "it shows a 1",
    "unmodified": "it fails both with and without the modifier",
    "push": "it fails and is not a 1",
}


def counted(number: float, one: str, several: str = "") -> str:
    """Like `1 die` or `3 dice`."""
    return f"{bare_number(number)} {one if number == 1 else several or one + 's'}"


def advantage_label(rerolls: int) -> str:
    names = {-1: "disadvantage", 0: "plain", 1: "advantage"}
    return names.get(rerolls, f"{'best' if rerolls > 0 else 'worst'} of {abs(rerolls) + 1}")


def advantage_name(rerolls: int) -> str:
    label = advantage_label(rerolls)
    return "a plain roll" if rerolls == 0 else label if abs(rerolls) == 1 else f"the {label}"


def with_advantage(rerolls: int) -> str:
    return f" with {advantage_name(rerolls)}" if rerolls else ""


def advantage_meaning(rerolls: int) -> str:
    if abs(rerolls) == 1:
        kept = "better" if rerolls > 0 else "worse"
        return f"{advantage_label(rerolls).capitalize()} ({rerolls}) is rolling twice, and keeping the {kept}."
    return f"Rerolls of {rerolls} keep {advantage_name(rerolls)} rolls." if rerolls else ""


def rerolls_meaning(rerolls: float) -> str:
    """For rerolls written like 2x, which may be fractional."""
    if not rerolls:
        return "0x is no reroll."
    rolls = bare_number(abs(rerolls) + 1) + (" rolls on average" if rerolls % 1 else " rolls")
    return f"{bare_number(rerolls)}x keeps the {'best' if rerolls > 0 else 'worst'} of {rolls}."


def rolled(roll: str, modifier: int = 0, rerolls: int = 0) -> str:
    """Like `d20+7 with advantage`."""
    parsed = parse_roll(roll)
    return f"{parsed._replace(constant=parsed.constant + modifier)}{with_advantage(rerolls)}"


def single_die(die: int, rerolls: float, modifier: int = 0) -> str:
    """Like `a d400(2x)+5`."""
    return f"a d{die}" + (f"({bare_number(rerolls)}x)" if rerolls else "") + (f"{modifier:+}" if modifier else "")


def summed_dice(dice: int, die: int | str, modifier: int = 0) -> str:
    return f"{dice}d{die}" + (f"{modifier:+}" if modifier else "")


def rerolling(rerolls: int, rule: str) -> str:
    """What a wargamer does under a reroll rule, like `rerolling 1s`."""
    if not rerolls:
        return "no reroll"
    return _RULES[rule][rerolls < 0] + (f" up to {abs(rerolls)} times" if abs(rerolls) > 1 else "")


def reroll_of(dice: str, *axes: str) -> Callable[[ValuesOf], str]:
    """What a reroll is, where it needs no choice. `axes` count the rerolls."""

    def in_words(values_of: ValuesOf) -> str:
        is_forced = any((count or 0) < 0 for name in axes or ("rerolls",) for count in values_of(name))
        worse = "; a negative one keeps the worse" if is_forced else ""
        return f"A reroll means rolling {dice} again, every time, and keeping the better roll{worse}."

    return in_words


def reroll_by_rule(values_of: ValuesOf) -> str:
    rules = set(values_of("rule")) - {None}
    if rules == {"best"}:
        return reroll_of("a die")(values_of)
    when = _WHEN_REROLLED[rules.pop()] if len(rules) == 1 else "its rule says so"
    exception = ", except under the rule best" if "best" in rules else ""
    forced = "; a negative one is forced on a good roll" if any((one or 0) < 0 for one in values_of("rerolls")) else ""
    return f"A reroll means rolling a die again if {when}, and the new roll stands{exception}{forced}."


def reroll_by_strategy(values_of: ValuesOf) -> str:
    strategies = set(values_of("strategy"))
    if strategies == {"whole_roll"}:
        return "A reroll means rolling all the dice again if they fail, and the new roll stands."
    whole = " (under whole roll, all of them)" if "whole_roll" in strategies else ""
    return (
        f"A reroll means rolling again one die that the strategy picks after the roll{whole}, and the new face stands."
    )


def rule_meaning(rule: str) -> str:
    return f"{rule.capitalize()} means {_RULES[rule][0]}."


def strategy_meaning(strategy: str) -> str:
    return _STRATEGIES[strategy]


def strategy_label(strategy: str) -> str:
    return _STRATEGY_LABELS[strategy]


def _allowed(skill: int) -> str:
    return counted(skill, "reroll") if skill else "no reroll"


def _played(skill: int, strategy: str) -> str:
    return f"{_allowed(skill)} ({strategy_label(strategy)})" if skill else _allowed(skill)


# For the tables in which some dice of a sum are rerolled.
POOL_PHRASES = {"allowed": Phrase(("skill",), _allowed), "played": Phrase(("skill", "strategy"), _played)}
POOL_LABELS = {"strategy": Phrase(("strategy",), strategy_label)}
# Margins as shares of the die, which only COGG's players ask for.
SHARES = tuple(column.name for column in common.SHARES)
# For the tables of wargame dice.
RULE_LABELS = {"naturals": Phrase(("naturals",), _NATURAL_LABELS.get)}
RULE_PHRASES = {
    "natural_rule": Phrase(("naturals",), _NATURALS.get),
    "rerolling": Phrase(("rerolls", "rule"), rerolling),
    "at_modifier": Phrase(("modifier",), lambda modifier: f" at {modifier:+}" if modifier else ""),
}
OFFENSE = Phrase(("offense_die", "offense_rerolls", "modifier"), single_die)
DEFENSE = Phrase(("defense_die", "defense_rerolls"), single_die)
SIDE_MEANINGS = {"offense_rerolls": rerolls_meaning, "defense_rerolls": rerolls_meaning}
BEATS = Phrase(("ties",), lambda ties: "beats or ties" if ties == "win" else "beats")
