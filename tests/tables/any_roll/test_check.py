import random
from fractions import Fraction

import icepool
import pytest

import rerolltables as rt
from tests import oracle
from tests import roll_oracle as rolls
from tests.tables.any_roll.test_shared import seeds


@seeds
def test_random_checks(seed):
    rng = random.Random(seed)
    for _ in range(30):
        roll, modifier = rolls.random_roll(rng), rng.randint(-2, 2)
        targets = {min(roll.chances) - 3, max(roll.chances) + 3, *rng.choices(list(roll.chances), k=3)}
        table = rt.check(
            roll=roll.text, rerolls=rng.sample(range(-3, 4), 2), target=targets, modifier=modifier, succeed="all"
        )
        for row in table.to_dict("records"):
            oracle.check(row, rolls.check(roll, row["rerolls"], row["target"], modifier, row["succeed"]))


def test_a_chance_too_small_for_a_float_is_not_0_and_keeps_its_margins():
    row = rt.check(roll="100d100", rerolls=-1, target=9999).iloc[0]
    assert 0 < row.psuccess < 1e-300 and (row.lowhit_points, row.hihit_points) == (0, 0)
    assert row.mhit_points == pytest.approx(1 / 101**2, rel=1e-9)
    assert rt.check(roll="200d100kl2", rerolls=0, target="200,201").psuccess.gt(0).tolist() == [True, False]


def test_the_mean_margin_is_right_when_only_the_totals_above_the_target_underflow():
    ways = icepool.Die([-1, 0, 1]).pool(40).sum()
    worst_of_51 = [Fraction(ways.quantity(">=", total), 3**40) ** 51 for total in range(23, 41)]
    margin = rt.check(roll="40dF", rerolls=-50, target=23).mhit_points.item()
    assert margin == pytest.approx(float(sum(worst_of_51[1:]) / worst_of_51[0]), rel=1e-9, abs=0)


@pytest.mark.parametrize(("options", "goal"), [("--rerolls 5", "0.01%"), ("--rerolls -5 --succeed at_most", "99.99%")])
def test_nearest_looks_far_into_an_explosion(ok, options, goal):
    target = ok(f"check --roll d6x {options} --nearest {goal} --columns target").split()[-1]
    assert target == ("38" if goal == "0.01%" else "37")
