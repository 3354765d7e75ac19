import random

import pandas as pd

import rerolltables as rt
from tests import oracle
from tests import roll_oracle as rolls
from tests.tables.any_roll.test_shared import seeds


@seeds
def test_random_contests(seed):
    rng = random.Random(seed + 10)
    for _ in range(20):
        offense, defense, ours, theirs = rolls.random_roll(rng), rolls.random_roll(rng), *rng.choices(range(-2, 3), k=2)
        sides = {"offense": offense.text, "offense_rerolls": ours, "defense": defense.text, "defense_rerolls": theirs}
        for row in rt.contest(**sides, modifier="-4,0,1", ties="all").to_dict("records"):
            oracle.check(row, rolls.contest(offense, ours, defense, theirs, row["modifier"], row["ties"]))


def test_contest_from_zero_is_opposed():
    rerolls = {"offense_rerolls": "-50,-1,0,2", "defense_rerolls": "-2,0,50", "modifier": "-30,0,7", "ties": "all"}
    table = rt.contest(offense="d1,d19,d20,d400", defense="d1,d20,d150", low_face=0, **rerolls)
    single = rt.opposed(
        offense_die="1,19,20,400", defense_die="1,20,150", percentiles="standard", points=True, **rerolls
    )
    pd.testing.assert_frame_equal(table.iloc[:, 4:], single.iloc[:, 4:], rtol=1e-9, atol=0)
