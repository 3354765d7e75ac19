import random
from fractions import Fraction
from math import comb

import pytest

import rerolltables as rt
from tests import oracle
from tests.helpers import compute
from tests.tables.wargames.test_modifier import random_die


def test_random_buckets():
    rng = random.Random(4)
    rows = [
        random_die(rng, rng.choice([6, 20]), 3)
        | {
            "dice": (dice := rng.randint(1, 12)),
            "needed": rng.randint(0, dice + 1),
            "budget": rng.choice([None, 0, 1, 2, 5]),
        }
        for _ in range(600)
    ]
    for row, answer in compute("bucket", rows):
        oracle.check(answer, oracle.bucket(**row))


def test_a_bucket_with_an_exact_5_percent():
    row = rt.bucket(dice=1, die=20, target="2,20", needed=1, rerolls=0, modifier=0, rule="failed")
    assert row[["low_hits", "high_hits"]].values.tolist() == [[0, 1], [0, 0]]


def test_ten_dice_at_four_up():
    table = rt.bucket(dice=10, target=4, needed=7).set_index(["rerolls", "modifier", "rule"]).psuccess
    assert [f"{table[key]:.2%}" for key in [(1, 0, "ones"), (0, 1, "failed"), (1, 0, "failed")]] == [
        "34.14%",
        "55.93%",
        "77.59%",
    ]


def test_200_dice_keep_their_accuracy_in_the_far_tail():
    table = rt.bucket(
        dice=200, target=6, needed="1,100,200", rerolls=1, modifier=0, rule="failed", budget="all,200,199"
    )
    hit = Fraction(11, 36)
    for row in table[table.budget != 199].to_dict("records"):
        exact = sum(comb(200, hits) * hit**hits * (1 - hit) ** (200 - hits) for hits in range(row["needed"], 201))
        oracle.check(row, {"psuccess": exact, "mean_hits": 200 * hit})
    all_hit = hit**200 - Fraction(5, 36) ** 200  # unless every die needed its reroll
    assert table.psuccess.iloc[-1] == pytest.approx(float(all_hit), rel=1e-9, abs=0)
