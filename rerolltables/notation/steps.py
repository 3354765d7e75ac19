"""The steps of a sequence, and what a stock can be spent on. `str` of each gives its canonical spelling.

steps = steps joined by `then`
step  = maybe `N times`, a test, maybe `worth W`, and maybe `with NAME`
test  = a matchup, or a number to reach on a d6, like 3+
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from rerolltables.errors import InputError, blame, listed, quoted
from rerolltables.notation.matchup_text import Test, read_test, sides_of
from rerolltables.notation.numerals import plain_text
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_ranges import unfold_ranges
from rerolltables.notation.roll_words import in_words, rerolls_in_words
from rerolltables.notation.rolls import Roll

MAX_STEPS, MAX_NAMES, MAX_SCORE = 200, 6, 1000
ALL, MOST = "all", "most"

_LONGEST_TEXT = 20_000
_D6 = parse_roll("d6")
_STEP = re.compile(
    r"(?:(?P<times>\d+) ?(?:times|x) )?(?P<test>.*?)(?: worth (?P<worth>\S+))?"
    r"(?: with (?P<name>.+?))?(?: worth (?P<worth_after>\S+))?"
)
_NAME = r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,3}"
# A player who writes these after "with" means something else than a free reroll.
_NOT_NAMES = r"(dis)?advantage|(an? |one |the )?(team )?re ?-?rolls?|.*\b(and|or|times|worth|vs|with)\b.*"


class Step(NamedTuple):
    test: Test
    worth: int = 1
    name: str = ""  # of the free reroll that it may use

    def __str__(self) -> str:
        roll, against, is_under = self.test
        is_short = roll == _D6 and not against.terms and not is_under and against.constant > 0
        text = f"{against}+" if is_short else f"{roll} vs {'<=' if is_under else ''}{against}"
        return text + (f" worth {self.worth}" if self.worth != 1 else "") + (f" with {self.name}" if self.name else "")


@dataclass(frozen=True, eq=False)  # equal texts are parsed once, and hashing every step would be slow
class Steps:
    each: tuple[Step, ...]

    def __str__(self) -> str:
        return " then ".join(f"{count} times {step}" if count > 1 else str(step) for step, count in self.runs())

    def runs(self) -> list[tuple[Step, int]]:
        """Equal steps that follow each other, with their number."""
        return [(step, len(list(run))) for step, run in groupby(self.each)]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.name for step in self.each if step.name))

    @cached_property
    def top_score(self) -> int:
        return sum(step.worth for step in self.each)


class Spend(NamedTuple):
    """What one from the stock can buy. The player chooses after the failure."""

    has_reroll: bool
    bonuses: tuple[Roll, ...] = ()

    def __str__(self) -> str:
        return " or ".join(self.choices)

    @property
    def choices(self) -> list[str]:
        return ["reroll"] * self.has_reroll + [f"+{bonus}" for bonus in self.bonuses]


@lru_cache(maxsize=2**12)
def parse_steps(text: str) -> Steps:
    steps: list[Step] = []
    for part in re.split(r"[,;]? ?\bthen\b ?", _tidy(text)):
        with blame(f"the step {quoted(part)}"):
            step, times = _step(part)
        if len(steps) + times > MAX_STEPS:
            raise InputError(f"{quoted(text)} has more than {MAX_STEPS} steps, which is the limit")
        steps += [step] * times
    whole = Steps(tuple(steps))
    if len(whole.names) > MAX_NAMES:
        raise InputError(f"there are {len(whole.names)} names of free rerolls, and the limit is {MAX_NAMES}")
    if whole.top_score > MAX_SCORE:
        raise InputError(f"the steps are worth {whole.top_score:,} in all, and the limit is {MAX_SCORE:,}")
    return whole


def unfold_steps(text: str) -> Iterator[str]:
    """The text of each sequence that the ranges stand for, as in `1..12 times d20 vs 11`."""
    return unfold_ranges(_tidy(text), parse_steps, "sequences")


def _tidy(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"{quoted(text)} is too long; the limit is {_LONGEST_TEXT:,} characters")
    if re.search(r"\d{10}", text):
        raise InputError(f"{quoted(text)} has a number that is too large")
    return " ".join(plain_text(text).strip("'\"").split())


@lru_cache(maxsize=2**12)
def _step(text: str) -> tuple[Step, int]:
    parts = _STEP.fullmatch(text)
    if not parts or not parts["test"]:
        raise InputError("a test is missing, like 3+ or d20+5 vs 15")
    worth, times, name = parts["worth"] or parts["worth_after"] or "1", int(parts["times"] or 1), parts["name"] or ""
    if not (worth.isascii() and worth.isdecimal() and int(worth)) or (parts["worth"] and parts["worth_after"]):
        raise InputError("worth takes one whole number, from 1 up")
    if not times:
        raise InputError("it must be made at least once")
    if re.search(r"\b(loner|pro)\b", f"{parts['test']} {name}"):
        raise InputError("a reroll that may not work is no free one. Give what it must roll under works, like 4")
    if re.search(r"\d", name):
        raise InputError('write "then" between two steps')
    if name and (not re.fullmatch(_NAME, name) or re.fullmatch(_NOT_NAMES, name)):
        raise InputError(
            f'after "with" comes the name of one free reroll, like a skill, and {quoted(name)} is none. For advantage, '
            "write d20(1x); the stock is given apart from the steps"
        )
    return Step(_test(parts["test"]), int(worth), name), times


def _test(text: str) -> Test:
    if re.fullmatch(r"\d+ ?\+", text):
        return read_test(f"d6 vs {text}")
    # A roll's own parser would take an unknown word for a comment.
    if word := re.search(r"\b(?!(?:vs|v|versus|against|dc|tn|ac|df|adv|dis)\b)[^\W\d_]{2,}\b", text):
        raise InputError(
            f'unknown word {quoted(word[0])}. Write "then" between two steps, and "with" before a skill that gives a '
            "free reroll. A step has no other label: it is like 2 times d20+5 vs 15 worth 3 with luck"
        )
    if len(sides_of(text)) != 2:
        raise InputError('write a test like 3+ or d20+5 vs 15, and "then" between two steps')
    return read_test(text)


@lru_cache(maxsize=256)
def parse_spend(text: str) -> Spend:
    choices = _tidy(text).split(" or ")
    rerolls = [choice for choice in choices if re.fullmatch(r"(a )?re-?roll", choice)]
    bonuses = []
    for choice in (choice for choice in choices if choice not in rerolls):
        if not re.fullmatch(r"\+? ?(\d|d[\d%f{])\S*", choice):
            raise InputError(f"{quoted(choice)} is not something to buy; write reroll, +2, +d6 or reroll or +2")
        bonuses.append(parse_roll(choice.removeprefix("+")))
    if len(bonuses) > MAX_NAMES:
        raise InputError(f"there are {len(bonuses)} bonuses to choose from, and the limit is {MAX_NAMES}")
    return Spend(bool(rerolls), tuple(dict.fromkeys(bonuses)))


def parse_needed(text: str) -> int | str:
    word = plain_text(text)
    if word in (ALL, MOST):
        return word
    if not re.fullmatch(r"\+?[0-9]{1,9}", word):
        raise InputError(f"{quoted(text)} is not {ALL}, {MOST} or a whole number")
    if int(word) > MAX_SCORE:
        raise InputError(f"{int(word):,} is more than any score; the limit is {MAX_SCORE:,}")
    return int(word)


def steps_in_words(steps: Steps) -> str:
    """So that a player can see how they were read."""
    parts = []
    for (test, worth, name), count in steps.runs():
        once, rerolls = test.with_rerolls_apart()
        goal = f"beat {in_words(test.against)}" if test.against.terms else f"reach {test.against}"
        if test.is_under:
            goal = f"{'stay under' if test.against.terms else 'be at most'} {test.against}"
        words = f"{in_words(once)}{rerolls_in_words(rerolls, 'lowest', 'highest')} must {goal}"
        words += f", for {worth} points" if worth > 1 else ""
        words += f", and may use the free reroll {name}" if name else ""
        parts.append(words if count == 1 else f"{count} times, {words}")
    shared = f" Each free reroll ({listed(steps.names)}) can be used once in all." if steps.names else ""
    text = "; then ".join(parts)
    return f"{text[0].upper()}{text[1:]}.{shared}"
