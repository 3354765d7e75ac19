"""What the tables of pools share. A Fudge die is a die with the faces -1, 0 and +1."""

from rerolltables.engine import choices
from rerolltables.tables import common
from rerolltables.tables.declare.axes import Words
from rerolltables.tables.declare.deferred import Array
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.number_axis import Numbers

FUDGE_DICE = Numbers("Dice", "How many Fudge dice are rolled.", 1, 30, cell_mistakes=(common.NOT_A_COUNT,))
SKILL = Numbers(
    "Rerolls allowed",
    "How many rerolls are allowed. The lowest dice are rerolled first, and a new roll stands.",
    0,
    30,
    alias="rerolls",
    headers=("Rerolls",),
)
STRATEGY = Words(
    "Strategy",
    "Which dice are rerolled. conservative: those below the average face, all together. risky: those at or below it, "
    "all together. all_at_once: as many of the lowest as give the best chance, all together. one_at_a_time: while "
    "the roll fails, the lowest die that has not been rerolled. repeatable: while the roll fails, the lowest die, "
    "even if it was rerolled before. whole_roll: while the roll fails, all the dice.",
    choices.STRATEGIES,
)


def pool_results(rows: Rows, lowest: int, highest: Array) -> Results:
    """The results of summing dice with the faces lowest..highest."""
    from rerolltables.engine.pools.pool_odds import solve

    goal = rows["target"] - rows["modifier"] - rows["dice"] * lowest
    strategy = rows.each("strategy", choices.STRATEGIES.index)
    hits = solve(rows["dice"], highest + 1 - lowest, rows["skill"], strategy, goal)
    return common.hit_results(hits, rows["dice"] * highest)
