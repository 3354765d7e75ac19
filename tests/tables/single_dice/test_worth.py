import random

import rerolltables as rt
from tests import oracle
from tests.helpers import compute


def test_a_reroll_is_worth_20_points_to_the_offense_and_5_to_the_defense():
    table = rt.worth(offense_die=100, offense_rerolls=0, defense_die=100, defense_rerolls=3, measure="psuccess")
    assert dict(zip(table.side, table.worth, strict=True)) == {"offense": 20, "defense": 5}


def test_each_further_reroll_is_worth_less():
    table = rt.worth(
        offense_die=400, offense_rerolls="0..5", defense_die=400, defense_rerolls=2, side="offense", measure="psuccess"
    )
    assert table.worth.tolist() == [100, 38, 21, 14, 10, 8]


def test_random_rows():
    rng = random.Random(5)
    rows = [
        {
            "offense_die": rng.randint(1, rng.choice([3, 40])),
            "offense_rerolls": rng.choice([-3, -1, -0.5, 0, 0, 1, 2.3, 4]),
            "defense_die": rng.randint(1, rng.choice([3, 40])),
            "defense_rerolls": rng.choice([-3, -1, -0.5, 0, 0, 1, 2.3, 4]),
            "side": rng.choice(["offense", "defense"]),
            "measure": rng.choice(["psuccess", "margin"]),
            "low_face": rng.randint(0, 1),
            "ties": rng.choice(["lose", "win"]),
        }
        for _ in range(300)
    ]
    for row, answer in compute("worth", rows):
        oracle.check(answer, oracle.worth(**row))


def test_chances_too_near_one_for_a_float():
    table = rt.worth(
        offense_die=60, offense_rerolls="30,50", defense_die=5, defense_rerolls="-50,0", measure="psuccess"
    )
    for row in table.to_dict("records"):
        oracle.check(row, oracle.worth(*list(row.values())[:8]))


def test_no_die_within_the_limit_is_enough():
    table = rt.worth(offense_die=90_000, offense_rerolls=0, defense_die=100, defense_rerolls=0, side="offense")
    assert table[["equivalent_die", "worth"]].isna().all(axis=None)


def test_a_reroll_that_changes_nothing_is_worth_0():
    duel = {"offense_die": 10, "offense_rerolls": 0, "defense_die": 1, "defense_rerolls": 0, "measure": "psuccess"}
    assert rt.worth(**duel, low_face=1, ties="win")[["equivalent_die", "worth"]].values.tolist() == [[10, 0], [1, 0]]


def test_one_more_than_the_most_rerolls_on_either_side():
    table = rt.worth(offense_die=9, offense_rerolls="-50,50", defense_die=8, defense_rerolls="-50,50")
    for row in table.to_dict("records"):
        oracle.check(row, oracle.worth(*list(row.values())[:8]))
