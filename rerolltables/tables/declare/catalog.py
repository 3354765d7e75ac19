"""Which tables there are, and how to choose among them. The first page of the help needs only this file."""

from typing import NamedTuple


class Summary(NamedTuple):
    folder: str  # in `tables`; the module there is named after the table
    title: str
    best_for: str  # when to choose this table, especially over a similar one


# If a saved file's columns would fit several tables, it gets the layout of the one that comes first here.
SUMMARIES = {
    "opposed": Summary(
        folder="single_dice",
        title="One die against another, each with rerolls",
        best_for="large grids of one die against another, as in COGG; for other rolls use contest",
    ),
    "target": Summary(
        folder="single_dice",
        title="One die with rerolls against a fixed number",
        best_for="COGG's dice, huge dice or fractional rerolls against a number; otherwise use check",
    ),
    "faces": Summary(
        folder="single_dice",
        title="How rerolls reshape a die, face by face",
        best_for="COGG's dice or fractional rerolls, face by face; otherwise use totals",
    ),
    "modifier": Summary(
        folder="wargames",
        title="One wargame die: a reroll against a modifier",
        best_for="one die whose new roll must stand; in check a reroll keeps the better roll",
    ),
    "equivalence": Summary(
        folder="wargames",
        title="The modifier that a reroll is closest to",
        best_for="one modifier over all targets; check gives a reroll's worth at each target",
    ),
    "worth": Summary(
        folder="single_dice",
        title="One more reroll, priced in points of die size",
        best_for="a reroll against a larger die; equivalence compares it with a modifier",
    ),
    "bucket": Summary(
        folder="wargames",
        title="Many wargame dice, counting hits",
        best_for="counting the hits of many dice of any size; attack goes on to wounds and saves",
    ),
    "fudge": Summary(
        folder="pools",
        title="Fudge and Fate dice with rerolls, under six strategies",
        best_for="rerolling some of the Fudge dice; to reroll them all, use check with 4dF",
    ),
    "fudge-totals": Summary(
        folder="pools",
        title="The chance of every total of Fudge dice, after rerolls",
        best_for="the distribution after rerolling some Fudge dice; totals rerolls them all",
    ),
    "fudge-advice": Summary(
        folder="pools",
        title="Which Fudge dice to reroll, for every first roll",
        best_for="what to reroll after you have rolled; fudge gives the chance before",
    ),
    "pool": Summary(
        folder="pools",
        title="A sum of ordinary dice with rerolls, under six strategies",
        best_for="rerolling some dice of a sum; check rerolls them all",
    ),
    "check": Summary(
        folder="any_roll",
        title="Any roll against a target number",
        best_for="any roll against a number, which is the most common question",
    ),
    "contest": Summary(
        folder="any_roll",
        title="Any roll against any other",
        best_for="any roll against another, such as 3d6 against d20+2",
    ),
    "totals": Summary(
        folder="any_roll",
        title="The chance of every total of any roll",
        best_for="the whole distribution of any roll, with no target",
    ),
    "outcomes": Summary(
        folder="any_roll",
        title="The chance of each outcome, from a miss to a strong hit",
        best_for="a miss, a weak hit and a strong hit together, where check gives one threshold",
    ),
    "strike": Summary(
        folder="d20",
        title="A d20 attack against armor, with its damage",
        best_for="d20 attacks, when you want the damage as well as the chance of a hit",
    ),
    "attack": Summary(
        folder="wargames",
        title="A wargame attack, from the hit roll to the models slain",
        best_for="wargame attacks, and choosing between buffs, weapons or squads",
    ),
    "hand": Summary(
        folder="hands",
        title="Rerolls that you choose: the best play for sets, runs, symbols and opposed dice",
        best_for="choosing what to reroll after you see the dice, and for dice with symbols",
    ),
    "sequence": Summary(
        folder="sequences",
        title="Several rolls that share a few rerolls",
        best_for="a stock like team rerolls, luck points or fate points, and when to spend it",
    ),
    "fight": Summary(
        folder="fights",
        title="Two fighters with hit points: who wins, and in how many rounds",
        best_for="a whole fight, where strike and opposed give one turn",
    ),
    "battle": Summary(
        folder="battles",
        title="Two armies that wear down: who wins, and with how many left",
        best_for="battles where losses take dice away, as in Risk and Axis & Allies",
    ),
}

# The few that answer most questions. The help, the README and docs/tables.md all lead with this list.
MAIN_TABLES = ("check", "contest", "strike", "attack", "hand", "sequence", "fight", "battle", "opposed")

# How the index and the docs lead a reader from their game to its tables.
GAMES = {
    "Any roll: d20, 2d6, dice pools, exploding dice": (
        "check",
        "contest",
        "strike",
        "outcomes",
        "totals",
        "equivalence",
    ),
    "Choosing what to reroll: sets, runs, symbols and opposed dice": ("hand",),
    "Rerolls in short supply: team rerolls, luck points and fate points": ("sequence",),
    "Whole fights, with hit points": ("fight",),
    "Battles, as in Risk and Axis & Allies": ("battle",),
    "Wargames": ("attack", "bucket", "modifier", "pool"),
    "Fudge and Fate, rerolling single dice": ("fudge", "fudge-advice", "fudge-totals"),
    "One large die, as in the MUD COGG": ("opposed", "target", "worth", "faces"),
}


def other_tables() -> dict[str, list[str]]:
    """The tables that are not main ones, by game. A game that has none is left out."""
    others = {game: [name for name in names if name not in MAIN_TABLES] for game, names in GAMES.items()}
    return {game: names for game, names in others.items() if names}
