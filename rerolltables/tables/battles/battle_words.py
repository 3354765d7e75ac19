"""What the table `battle` says to a player: its questions and its sentences."""

from rerolltables.tables.battles.battle_axes import HITS, NEVER, RISK
from rerolltables.tables.declare.kind import ValuesOf
from rerolltables.tables.declare.presentation import Alternative, ExampleList, Phrase, Presentation, Question, Ranking
from rerolltables.tables.player_words import counted
from rerolltables.tables.two_sides import FOE, within


def reroll_in_words(values_of: ValuesOf) -> str:
    if HITS not in values_of("rules"):
        return "A reroll means one that is written in the roll, like d6ro1, and the new face stands."
    return "A reroll means rolling one missed die again, in every round, and the new roll stands."


def _rules_in_words(rules: str) -> str:
    return "In Risk, leave out the army that stays at home. The dice are sorted and paired." if rules == RISK else ""


def _army(units: int, roll: str, hit: str, rules: str) -> str:
    """Like `8 units hitting on 5+`."""
    die = "" if roll == "d6" else f" with {roll}"
    hitting = "" if rules == RISK else " that cannot hit" if hit == NEVER else f" hitting on {hit}"
    return f"{counted(units, 'unit')}{hitting}{die}"


def _rerolls(rerolls: int | None) -> str:
    return "rerolling every miss" if rerolls is None else counted(rerolls, "reroll") if rerolls else "no reroll"


def _with_rerolls(rerolls: int | None, rules: str) -> str:
    if rerolls == 0 or rules == RISK:
        return ""
    return f", {_rerolls(rerolls)}," if rerolls is None else f", with {_rerolls(rerolls)} a round,"


def _worth(worth: float | None) -> str:
    return f" Rerolling is worth {counted(worth, 'unit')}." if worth else ""


def _may_never_end(mean_rounds: float | None) -> str:
    return " The battle may never end, with nobody left who can hit." if mean_rounds is None else ""


_MIXED_ARMY = Question(
    "Does my mixed army take the territory?",
    "As in Axis & Allies: a row for each kind of unit, in the order that you give them up.",
    {},
    {},
    lists=(
        ExampleList(
            "Example armies",
            "attacker",
            (
                "Army,Unit,Units,Hit",
                "Infantry and tanks,Infantry,4,<=1",
                "Infantry and tanks,Tank,2,<=3",
                "All infantry,Infantry,8,<=1",
                "All tanks,Tank,4,<=3",
            ),
            together="Army",
        ),
        ExampleList(
            "Example defenders",
            "defender",
            (
                "Army,Unit,Units,Hit",
                "Garrison,Infantry,5,<=2",
                "With air cover,Infantry,4,<=2",
                "With air cover,Fighter,1,<=4",
            ),
            together="Army",
        ),
    ),
)
_RISK = Question(
    "In Risk, do my ten armies beat seven?",
    "Three dice against two, fought to the end. Leave out the army that stays at home.",
    {"rules": RISK, "units": "1..15", "foe_units": "1..12"},
    {"units": "10", "foe_units": "7"},
)
_LEADER = Question(
    "What is a leader's reroll worth in troops?",
    "As in War of the Ring: at most five dice a side, hitting on 5+.",
    {"units": "3..10", "hit": "5+", "max_dice": "5", "rerolls": "0..2", "foe_units": "3..10", "foe_hit": "5+"}
    | {"foe_max_dice": "5"},
    {"units": "8", "foe_units": "8", "rerolls": "1"},
)

_RESULT = "{within} with a chance of {psuccess}. On average you have {mean_left} units left.{worth_it}{endless}"
PRESENTATION = Presentation(
    fields={
        **{"units": "6..10", "roll": "", "hit": "5+", "max_dice": "", "rerolls": "0, 1"},
        **{"foe_units": "6..10", "foe_roll": "", "foe_hit": "5+", "foe_max_dice": "", "rules": ""},
    },
    of_the_game=("roll", "max_dice", "foe_roll", "foe_max_dice"),
    other_questions=(_RISK, _MIXED_ARMY, _LEADER),
    opens_at={"units": 8, "foe_units": 8, "rerolls": 1},
    sentences=("With {ours}{with_rerolls} against {theirs}, you win" + _RESULT,),
    group_sentences=("you{with_rerolls} win" + _RESULT,),
    phrases={
        "ours": Phrase(("units", "roll", "hit", "rules"), _army),
        "theirs": Phrase((f"{FOE}units", f"{FOE}roll", f"{FOE}hit", "rules"), _army),
        "with_rerolls": Phrase(("rerolls", "rules"), _with_rerolls, may_lack=("rerolls",)),
        "reroll": Phrase(("rerolls",), _rerolls, may_lack=("rerolls",)),
        "within": Phrase(("rounds",), within, may_lack=("rounds",)),
        "worth_it": Phrase(("worth",), _worth, may_lack=("worth",)),
        "endless": Phrase(("mean_rounds",), _may_never_end, may_lack=("mean_rounds",)),
    },
    meanings={"rules": _rules_in_words},
    alternatives=(Alternative("rerolls", "{reroll}"),),
    ranking=Ranking(
        "rerolls", "", ("psuccess", "plose", "pdraw", "worth", "mean_left", "mean_foe_left", "mean_rounds")
    ),
)
OF_SURVIVORS = Presentation(sentences=("you have {survivors} or more units left with a chance of {at_least}.",))
