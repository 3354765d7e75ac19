import math
from fractions import Fraction

import rerolltables as rt
from tests import oracle


def test_fudge_totals():
    for (dice, skill, strategy), rows in rt.fudge_totals(dice="1..5", skill="0..6").groupby(
        ["dice", "skill", "strategy"]
    ):
        totals = oracle.pool_totals(oracle.FUDGE, int(dice), int(skill), strategy, 0)
        mean = sum(total * chance for total, chance in totals.items())
        sd = math.sqrt(sum((total - mean) ** 2 * chance for total, chance in totals.items()))
        assert rows.total.tolist() == list(range(-dice, dice + 1))
        for row in rows.to_dict("records"):
            at_least = sum(chance for total, chance in totals.items() if total >= row["total"])
            oracle.check(
                row, {"probability": totals[row["total"]], "at_least": at_least, "mean": mean, "sd": Fraction(sd)}
            )
