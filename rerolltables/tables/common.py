"""The axes, options and results that several tables share."""

from dataclasses import replace

from rerolltables.notation.whose_dice import RULE_IN_WORDS
from rerolltables.tables.declare.axes import Looks, Text, Words
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import Array, np
from rerolltables.tables.declare.kind import Option
from rerolltables.tables.declare.number_axis import Numbers

LARGEST_DIE = 100_000
_LARGEST_TARGET = 1_000_000
_MORE_THAN_A_DIE = (
    r"^1?d?\d+ ?\(.*x\)|^1?d\d+ ?[-+]",
    "is more than a die. Write its size alone, and give the rerolls and the modifier apart",
)
# For an axis that counts dice.
NOT_A_COUNT = r"\d ?d ?[\df]", "is a roll. Write only how many dice there are, like 2 for 2d6"

DIE = Numbers(
    "Die",
    "The die's highest face: 6 for a d6.",
    1,
    LARGEST_DIE,
    prefix="d",
    looks=Looks(words=("die", "dice", "sides", "die size")),
    cell_mistakes=(_MORE_THAN_A_DIE,),
)
REROLLS = Numbers(
    "Rerolls",
    "Extra rolls, keeping the best; if negative, keeping the worst. 2.3 is 3 rerolls 30% of the time and 2 otherwise.",
    -50,
    50,
    fractional=True,
    suffix="x",
    legend="2x is two rerolls, keeping the best of three rolls; -2x keeps the worst of three.",
    neutral=0,
    looks=Looks(r"\dx$|advantage|(best|worst) of", ("rerolls", "advantage", "disadvantage")),
)
OFFENSE_DIE = replace(DIE, label="Offense die", description="The highest face of the offense's die.", side="attacker")
DEFENSE_DIE = replace(DIE, label="Defense die", description="The highest face of the defense's die.", side="defender")
OFFENSE_REROLLS = replace(REROLLS, label="Offense rerolls", side="attacker")
DEFENSE_REROLLS = replace(REROLLS, label="Defense rerolls", side="defender")
TARGET = Numbers(
    "Target",
    "The number to reach. all means every total that the dice can reach.",
    -_LARGEST_TARGET,
    _LARGEST_TARGET,
    ignored_marks="+",
    # DC 15; 15 (natural armor); 15 Natural Armor; and 14 (natural armor), 11 while prone
    cell_words=r"^(dc|tn|ac)\s*|\s*\([^()]*[a-z]{3}[^()]*\)(, \d+ [a-z ]+)?$|(?<=\d) [a-z ]*(armou?r|shield)$",
    headers=("DC", "TN"),
    looks=Looks(r"^(dc|tn|ac) ?\d|armou?r|\d\+$", ("difficulty", "difficulty class", "ac", "armor class")),
    side="defender",
)
MODIFIER = Numbers(
    "Modifier",
    "Added to the roll.",
    -_LARGEST_TARGET,
    _LARGEST_TARGET,
    signed=True,
    neutral=0,
    headers=("Offense Modifier", "Attack Modifier", "Offense Mod"),
    looks=Looks(words=("bonus", "penalty")),
)
LOW_FACE = Numbers("Lowest face", "The lowest face of a die: 0 in COGG, 1 on physical dice.", 0, 1, is_dice_rule=True)
TIES = Words("Ties", "Whether the offense loses or wins when the margin is 0.", ("lose", "win"), is_dice_rule=True)

TABLETOP = Option(f"Whether the dice are physical, or the MUD COGG's. By default: {RULE_IN_WORDS}")
POINTS = Option("Add columns with the margins in points, as well as shares of the highest roll.")
PERCENTILES = Option(
    "Which definition of the 95th percentile hihit uses. inner, which COGG uses, is usually one point less than "
    "standard.",
    Words("Percentiles", "", ("inner", "standard"), is_dice_rule=True),
)


DISTRIBUTION = "distribution"  # the flag that gives a row for each amount of damage or of models slain


def column_option(description: str) -> Option:
    """An option whose value is a header in the user's lists."""
    description += " If two lists have that header, put the list's number first, like 2:Name."
    return Option(description, Text("Column", "", placeholder="COLUMN"), names_column=True)


def chance(name: str, label: str, description: str) -> Column:
    """A column of probabilities. It holds 0 only for the impossible, and 1 only for the certain."""
    return Column(name, label, description, "percent", avoids_0_and_1=True)


def unranked(column: Column) -> Column:
    """A result of which no value is best."""
    return replace(column, favors="nobody")


PSUCCESS = chance("psuccess", "Chance of success", "The chance of a hit, from 0 to 1.")
PTIE = unranked(chance("ptie", "Chance of a tie", "The chance of a margin of exactly 0."))

_SHARE = "as a share of the highest natural roll"
_NO_HIT = "Empty where no hit is possible."
SHARES = (
    Column("mhit", "Mean hit", f"The mean margin on a hit, {_SHARE}. {_NO_HIT}", "percent"),
    Column("lowhit", "Weak hit", f"The 5th percentile of the margin on a hit, {_SHARE}. {_NO_HIT}", "percent"),
    Column("hihit", "Strong hit", f"The 95th percentile of the margin on a hit, {_SHARE}. {_NO_HIT}", "percent"),
    Column(
        "ehit", "Share per attempt", f"psuccess times mhit: the expected margin with a miss as 0, {_SHARE}.", "percent"
    ),
)
IN_POINTS = tuple(
    Column(
        f"{share.name}_points",
        "Points per attempt" if share.name == "ehit" else f"{share.label} in points",
        f"{share.name}, in points.",
        "decimal" if share.name in ("mhit", "ehit") else "whole",
        added_by="points",
    )
    for share in SHARES
)

# Added by `compare` and `similar`.
DIFFERENCES = (
    Column("psuccess_diff", "Difference in chance", "psuccess minus that of the first matchup given.", "percent"),
    Column("ehit_points_diff", "Difference in margin", "ehit_points minus that of the first matchup given.", "decimal"),
)


def hit_results(hits: tuple[Array, Array, Array, Array], top: Array) -> dict[str, Array]:
    """psuccess and the margins, in points and as shares of the highest natural roll."""
    chance, mean, low, high = hits
    points = {"mhit": mean, "lowhit": low, "hihit": high, "ehit": np.fmax(chance * mean, 0)}
    shares = {name: values / top for name, values in points.items()}
    return {"psuccess": chance, **shares, **{f"{name}_points": values for name, values in points.items()}}


def targets_between(lowest: Array | int, highest: Array) -> Array:
    """Every target from the lowest total of any row to the highest."""
    return np.arange(max(int(np.min(lowest)), -_LARGEST_TARGET), min(int(highest.max()), _LARGEST_TARGET) + 1)


def in_points(column: Column) -> Column:
    """A gain, for a table in which some rows play for a score. Their gain is in points, so none is shown in percent."""
    return replace(column, style="decimal", avoids_0_and_1=False)
