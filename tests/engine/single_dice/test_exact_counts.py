import random
from fractions import Fraction

from rerolltables.engine.single_dice import exact_counts as exact
from tests import oracle


def test_the_tie_breaker_agrees_with_the_oracle():
    rng = random.Random(1)
    for _ in range(200):
        dice = [(rng.randint(1, 40), rng.choice([-7, -2.3, -1, 0, 0.5, 1, 4])) for _ in range(2)]
        offense, defense = (exact.ExactRoll(*die) for die in dice)
        lead, total = rng.randint(-45, 45), offense.total * defense.total
        assert (
            Fraction(exact.tail(offense, defense, lead), total)
            == oracle.opposed(*dice[0], *dice[1], -lead, 1, "win")["psuccess"]
        )
        assert (
            Fraction(exact.excess(offense, defense), total) == oracle.opposed(*dice[0], *dice[1], 0, 1)["ehit_points"]
        )
