"""What the table `hand` says to a player: its advice, and the sentences of its page."""

import re
from functools import lru_cache

from rerolltables.errors import listed
from rerolltables.notation.goal_words import goal_in_words
from rerolltables.notation.goals import parse_goal
from rerolltables.notation.hand_dice import hand_in_words, parse_limit, parse_locked, parse_showing, parse_their_hand
from rerolltables.tables.common import PSUCCESS
from rerolltables.tables.declare.presentation import Alternative, Die, Glossary, Phrase, Presentation, Question, Throw
from rerolltables.tables.hands.hand_axes import GLOSSARY


def _short_advice(rerolls: int, keep: str, reroll: str, chance: float | None) -> str:
    """What to do, in few enough words for the cell of a cheat sheet. A score has no chance."""
    if chance == 1 or (chance is None and reroll == "none"):
        return "Keep them all"
    if reroll == "none":
        return "No reroll helps" if rerolls else "No reroll is left"
    return "Reroll them all" if keep == "none" else f"Keep {_dice(keep, reroll)}, and reroll {_dice(reroll, keep)}"


def _dice(faces: str, others: str) -> str:
    """Like `the 1`, `one 5` or `1 2 5`. A lone number must not read as a number of dice."""
    if " " in faces:
        return faces
    return f"one {faces}" if faces in others.split() else f"the {faces}"


def _goal_label(goal: str) -> str:
    """A goal of one total against the other, as a player says it. Any other goal stays as it was typed."""
    match = re.fullmatch(r"total(>=?)their total([+-]\d+)?", goal)
    if not match:
        return goal
    margin = int(match[2] or 0) + (match[1] == ">")
    if margin < 0:
        return f"a loss by at most {-margin}"
    return {0: "a tie or better", 1: "a win"}.get(margin, f"a win by {margin} or more")


def _meets(goal: str) -> str:
    return f"meets {goal}" if _goal_label(goal) == goal else f"gets {_goal_label(goal)}"


def _settled(goal: str, rerolls: int, keep: str, chance: float) -> str | None:
    """What to say when there is nothing to decide, and otherwise None."""
    if chance == 1:
        return f"This throw already {_meets(goal)}. Keep them all."
    if chance == 0:
        reason = "no reroll can reach it" if rerolls else "no reroll is left"
        return f"This throw misses {_goal_label(goal)}, and {reason}."
    return None


def _rerolls(rerolls: int) -> str:
    return {0: "no reroll", 1: "one reroll"}.get(rerolls, f"{rerolls} rerolls")


def _rules(rerolls: int, limit: str, locked: str) -> str:
    """Like `2 rerolls of one die, with 1 locked`."""
    if not rerolls:
        return _rerolls(0)
    dice = {"any": "", "whole": " of the whole roll", "1": " of one die"}.get(limit, f" of up to {limit} dice")
    return _rerolls(rerolls) + dice + ("" if locked == "none" else f" and {listed(locked.split())} locked")


def _before(roll: str, against: str, goal: str, rerolls: int, limit: str, locked: str, keep: str) -> str:
    """`keep` is unused. It is empty before rolling, and a phrase with an empty column is skipped."""
    value, rules = _value_before(roll, against, goal, rerolls, limit, locked), _rules(rerolls, limit, locked)
    outcome = f"{_meets(goal)} with a chance of {PSUCCESS.show(value, 1)}"
    if parse_goal(goal).score:
        outcome = f"scores {value:.2f} on average for {goal}"
    return f"Before rolling, with {rules}, {roll}{_opposed(against)} {outcome}."


@lru_cache(maxsize=256)
def _value_before(roll: str, against: str, goal: str, rerolls: int, limit: str, locked: str) -> float:
    from rerolltables.tables.hands.hand_kernel import value_before_rolling

    dice = parse_their_hand(roll), parse_their_hand(against)
    return value_before_rolling(*dice, parse_goal(goal), rerolls, parse_limit(limit), parse_locked(locked))


def _opposed(against: str) -> str:
    return "" if against == "none" else f" against {against}"


def _dice_meaning(dice: str) -> str:
    hand = parse_their_hand(dice)
    return f"{dice} is {hand_in_words(hand)}." if hand.kinds else ""


def _dice_showing(showing: str, roll: str, against: str) -> list[Die]:
    shown, dice = parse_showing(showing), []
    for hand, faces, is_theirs in (roll, shown.yours, False), (against, shown.theirs, True):
        sides = [tuple(map(str, kind.sides)) for kind in parse_their_hand(hand).kinds for _ in range(kind.number)]
        dice += [Die(options, str(face), is_theirs) for options, face in zip(sides, faces, strict=False)]
    return dice


PRESENTATION = Presentation(
    hides_empty_columns=True,
    fields={"roll": "5d6", "against": "", "goal": "run>=5", "rerolls": "1, 2", "showing": "all"},
    other_questions=(
        Question(
            "My three dice against their two: how often do I win both pairs?",
            "Opposed dice, sorted and paired from the highest down, as in Risk.",
            {"roll": "3d6", "against": "2d6", "goal": "wins>=1..2", "rerolls": "0, 1"},
            {"goal": "wins>=2", "rerolls": "0"},
        ),
        Question(
            "What is the best mean total of five dice, and which do I keep?",
            "Play for a score, with two rerolls.",
            {"roll": "5d6", "goal": "most total", "rerolls": "1, 2", "showing": "all"},
            {"rerolls": "2"},
        ),
        Question(
            "My dice have symbols. How often do I get three claws?",
            "List the faces of your own dice, and say which ones you need.",
            {"roll": "6d{claw,heart,bolt,blank:3}", "goal": "claw>=1..6", "rerolls": "0..2"},
            {"goal": "claw>=3", "rerolls": "2"},
        ),
    ),
    opens_at={"goal": "run>=5", "rerolls": 2, "showing": "2 3 4 5 5"},
    sentences=(
        "{before} {settled}",
        "{before} For this throw: {play}. With {rules}, the chance is then {psuccess}.",
        "{before} For this throw: {play}. With {rules}, the mean score is then {mean_score}.",
        "With {rules}, {roll}{opposed} scores {mean_score} on average, if you play for {goal}.",
        "{settled}",
        "{play}. With {rules}, the chance of {goal} is then {psuccess}.",
        "With {rules}, {roll}{opposed} {meets} with a chance of {psuccess}{with_best_play}.",
    ),
    phrases={
        "before": Phrase(("roll", "against", "goal", "rerolls", "limit", "locked", "keep"), _before),
        "settled": Phrase(("goal", "rerolls", "keep", "psuccess"), _settled),
        "play": Phrase(("rerolls", "keep", "reroll", "psuccess"), _short_advice, may_lack=("psuccess",)),
        "rules": Phrase(("rerolls", "limit", "locked"), _rules),
        "meets": Phrase(("goal",), _meets),
        "opposed": Phrase(("against",), _opposed),
        "with_best_play": Phrase(("rerolls",), lambda rerolls: ", if you play for it" if rerolls else ""),
        "other_rerolls": Phrase(("rerolls",), _rerolls),
    },
    labels={"goal": Phrase(("goal",), _goal_label)},
    meanings={
        "roll": _dice_meaning,
        "against": _dice_meaning,
        "goal": lambda goal: f"{_goal_label(goal)} means that {goal_in_words(parse_goal(goal))}.",
    },
    advice="play",
    printed_advice="play",
    glossary=Glossary("Terms of a goal", "+ and -", GLOSSARY),
    throw=Throw("Dice showing", ("showing",), _dice_showing, given=("roll", "against"), chance="probability"),
    alternatives=(Alternative("rerolls", "{other_rerolls}"),),
)
