import random

from tests import oracle
from tests.helpers import compute
from tests.tables.single_dice.test_opposed import both_rules, random_roll, random_rules


@both_rules
def test_random_target_rows(percentiles):
    rng = random.Random(percentiles)
    rows = [random_roll(rng, "offense") | random_rules(rng) for _ in range(600)]
    rows = [row | {"target": rng.randint(-3, row["offense_die"] + 3)} for row in rows]
    for row, answer in compute("target", rows, percentiles=percentiles, points=True):
        oracle.check(answer, oracle.target(**row, percentiles=percentiles))
