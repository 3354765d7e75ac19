"""The questions about `attack` that the app's home page offers. The profiles are invented."""

from rerolltables.tables.declare.presentation import ExampleList, Question

_SQUADS = ExampleList(
    "Example squads",
    "attacker",
    (
        "Squad,Weapon,Attackers,A,BS,S,AP,D",
        "Line,Rifles,10,2,3+,4,-1,1",
        "Line,Heavy gun,1,3,3+,8,-2,D6",
        "Hunters,Cannons,3,1,3+,9,-4,D6",
        "Gunners,Autoguns,4,2,3+,9,-1,3",
    ),
    together="Squad",
)
_UNITS = ExampleList(
    "Example units",
    "defender",
    (
        "Unit,Model,Models,T,Sv,Inv,W",
        "Guards and chief,Guard,5,5,5+,-,1",
        "Guards and chief,Chief,1,6,4+,5+,6",
        "Chief alone,Chief,1,6,4+,5+,6",
        "Tank,Tank,1,9,3+,-,10",
    ),
    together="Unit",
)

QUESTIONS = (
    Question(
        "Can I get through the bodyguard to the leader?",
        "Squads against a unit of several rows, with its leader last.",
        {"buff": "none"},
        {},
        lists=(_SQUADS, _UNITS),
        result="pwipe",
    ),
    Question(
        "Which squad gets my Command Re-roll?",
        "The wounds that one reroll adds, if you spend it well after seeing the roll.",
        {"buff": "reroll one roll"},
        {},
        lists=(_SQUADS, _UNITS),
        result="added",
    ),
)
