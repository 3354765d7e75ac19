"""`battle` against an oracle in fractions, and with armies as players list them."""

import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from tests import battle_oracle, oracle

ROLLS = {"d6": (1, 2, 3, 4, 5, 6), "d4": (1, 2, 3, 4), "d3+2": (3, 4, 5), "2d2": (2, 3, 3, 4), "3": (3,)}
HITS = {"5+": range(5, 9), "3+": range(3, 9), "<=1": range(2), "<=3": range(4), "never": ()}
RISK = {"rules": "risk", "units": 10}
FIGURES = ["psuccess", "pdraw", "mean_left", "mean_rounds"]
ARMIES = "Army,Unit,Count,Hits on\nMixed,Infantry,4,<=1\nMixed,Tank,2,<=3\nMixed,Bomber,0,<=4\nFoot,Infantry,6,<=1\n"


def army(*rows):
    return pd.DataFrame([{"army": "A", "dice": 1, "hp": 1} | row for row in rows])


@pytest.mark.parametrize(
    ("keywords", "figures"),
    [
        (RISK | {"foe_units": 7}, (0.799833, 0, 4.529433, 6.431547)),
        (RISK | {"roll": "d6ro1", "foe_units": 10}, (0.752846, 0, 3.917831, 8.031996)),
        (
            RISK
            | {
                "roll": "2d6+9",
                "foe_units": 6,
                "foe_roll": "2d6+10",
                "max_dice": 1,
                "foe_max_dice": 1,
                "ties": "nobody",
            },
            (0.521518, 0, 2.047078, 14.295405),
        ),
        ({"units": 6, "hit": "<=1", "foe_units": 4, "foe_hit": "<=2"}, (0.550049, 0.015630, 1.815436, 4.906924)),
        (
            {"rows_from": army({"units": 4, "hit": "<=1"}, {"units": 2, "hit": "<=3"}), "together": "army"}
            | {"foe_units": 5, "foe_hit": "<=2"},
            (0.734932, 0.028140, 2.215520, 3.604046),
        ),
        (
            {"units": 8, "hit": "5+", "max_dice": 5, "rerolls": 1, "foe_units": 8, "foe_hit": "5+", "foe_max_dice": 5},
            (0.680484, 0.022630, 2.388186, 4.435498),
        ),
        (
            {
                "rows_from": [
                    army({"units": 3, "hit": "9+"}, {"units": 2, "hit": "5+", "hp": 2}),
                    army({"units": 1, "hit": "3+", "dice": 3, "hp": 2}, {"units": 2, "hit": "9+"}),
                ],
                "together": "army",
                "roll": "d10",
                "foe_roll": "d10",
            },
            (0.815223, 0.022627, 2.680314, 2.589267),
        ),
    ],
)
def test_battles_of_four_games(keywords, figures):
    (row,) = rt.battle(**keywords).to_dict("records")
    assert [row[name] for name in FIGURES] == pytest.approx(figures, abs=5e-7)
    assert row["worth"] == 2 if keywords.get("rerolls") else np.isnan(row["worth"])


def random_army(rng, name, rules):
    """The rows of a list, and the same side as the oracle takes it."""
    most, rerolls = rng.choice([1, 2, 3] + [None, None] * (rules == "hits")), rng.choice([0, 0, 1, 2, None])
    rows = [
        {
            "army": name,
            "units": rng.choice([0, 1, 1, 2, 3]),
            "roll": rng.choice(list(ROLLS)),
            "hit": rng.choice(list(HITS)),
        }
        | {"dice": rng.choice([0, 1, 1, 1, 2]), "hp": rng.choice([1, 1, 1, 2, 3])}
        | {"max_dice": most or "all", "rerolls": "all" if rerolls is None else rerolls}
        for _ in range(rng.choice([1, 2, 2]))
    ]
    return rows, (units_of(rows), most, rerolls)


def units_of(rows):
    return tuple(
        (ROLLS[row["roll"]], HITS[row["hit"]], row["dice"], row["hp"]) for row in rows for _ in range(row["units"])
    )


def random_lists(seed, rules, count=4):
    rng = random.Random(f"{seed} {rules}")
    sides = [[random_army(rng, f"army {number}", rules) for number in range(count)] for _ in range(2)]
    lists = [pd.DataFrame([row for rows, _ in side for row in rows]) for side in sides]
    return {"rows_from": lists, "together": "army", "rules": rules}, [
        (one, other) for one in sides[0] for other in sides[1]
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("rules", "ties"), [("hits", "foe"), ("risk", "foe"), ("risk", "nobody")])
def test_random_battles(seed, rules, ties):
    keywords, pairs = random_lists(seed, rules)
    rows = iter(rt.battle(**keywords, ties=ties, rounds="1,3,all").to_dict("records"))
    for (_, ours), (_, theirs) in pairs:
        for rounds in 1, 3, None:
            oracle.check(next(rows), battle_oracle.battle(ours, theirs, rules, ties, rounds))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", ["hits", "risk"])
@pytest.mark.parametrize("rounds", [2, None])
def test_random_survivors(seed, rules, rounds):
    keywords, pairs = random_lists(seed, rules, 3)
    rows = iter(rt.battle(**keywords, rounds=rounds or "all", distribution=True).to_dict("records"))
    for (_, ours), (_, theirs) in pairs:
        found = battle_oracle.endings(ours, theirs, rules, "foe", rounds)
        found.pop("rounds", None)
        for number in range(1 + max(len(ours[0]), len(theirs[0]))):
            exact = {"survivors": number}
            for side, prefix in enumerate(["", "foe_"]):
                exact[f"{prefix}probability"] = sum(p for left, p in found.items() if left[side] == number)
                exact[f"{prefix}at_least"] = sum(p for left, p in found.items() if left[side] >= number)
            oracle.check(next(rows), exact)
    assert next(rows, None) is None


@pytest.mark.parametrize("seed", range(3))
def test_worth_is_the_fewest_extra_units_of_the_first_row(seed):
    keywords, pairs = random_lists(seed, "hits", 3)
    for row, ((rows, ours), (_, theirs)) in zip(rt.battle(**keywords).itertuples(), pairs, strict=True):
        goal = battle_oracle.battle(ours, theirs)["psuccess"]
        more = ([rows[0] | {"units": rows[0]["units"] + extra}, *rows[1:]] for extra in range(4))
        enough = [battle_oracle.battle((units_of(one), ours[1], 0), theirs)["psuccess"] >= goal for one in more]
        if ours[2] == 0:
            assert np.isnan(row.worth)
        else:
            assert row.worth == enough.index(True) if any(enough) else not row.worth < 4


def test_no_number_of_units_makes_up_for_a_reroll_in_one_round_of_capped_dice():
    axes = {"units": 5, "hit": "5+", "max_dice": 2, "foe_units": 2, "foe_hit": "5+", "rerolls": 1}
    assert rt.battle(**axes, rounds="1,all").worth.isna().tolist() == [True, False]


@pytest.mark.parametrize("axes", [{"rules": "risk"}, {"hit": "4+", "foe_hit": "<=2", "rerolls": 1, "foe_hp": 2}])
def test_a_grid_equals_its_rows_alone(axes):
    sizes = [7, 1, 30, 12]
    alone = pd.concat(
        [rt.battle(units=one, foe_units=other, **axes) for one in sizes for other in sizes], ignore_index=True
    )
    pd.testing.assert_frame_equal(rt.battle(units=sizes, foe_units=sizes, **axes), alone, rtol=1e-11, atol=0)


def test_swapping_the_sides_swaps_the_chances():
    keywords, _ = random_lists(9, "hits", 6)
    table, swapped = rt.battle(**keywords), rt.battle(**keywords | {"rows_from": keywords["rows_from"][::-1]})
    for name, other in ("psuccess", "plose"), ("pdraw", "pdraw"), ("mean_left", "mean_foe_left"):
        ours, theirs = table[name].to_numpy().reshape(6, 6), swapped[other].to_numpy().reshape(6, 6)
        np.testing.assert_allclose(ours, theirs.T, rtol=1e-11)


def test_a_battle_that_is_stopped_late_is_the_whole_battle():
    stopped, whole = rt.battle(**RISK, foe_units=9, rounds="1000,all").loc[:, "psuccess":"mean_foe_left"].to_numpy()
    np.testing.assert_allclose(stopped, whole, rtol=1e-12)


def test_a_far_tail_is_accurate_and_never_impossible():
    table = rt.battle(rules="risk", units=1, foe_units="400,1000")
    oracle.check(table.iloc[0], {"psuccess": Fraction(55, 216) ** 399 * Fraction(15, 36), "pdraw": 0})
    assert 0 < table.psuccess[1] < 1e-300 and table.plose[1] < 1


def test_armies_that_cannot_hit_never_finish():
    row = rt.battle(units=3, hit="7+", foe_units=2, foe_hit="never").iloc[0]
    assert row["psuccess":"pdraw"].tolist() == [0, 0, 0] and np.isnan(row.mean_rounds)
    assert (row.mean_left, row.mean_foe_left) == (3, 2)


def test_a_hit_of_one_in_a_million():
    row = rt.battle(units=1, roll="3d100", hit="300+", foe_units=1, foe_roll="3d100", foe_hit="<=3").iloc[0]
    million = 10**6
    oracle.check(row, {"pdraw": Fraction(1, 2 * million - 1), "mean_rounds": Fraction(million**2, 2 * million - 1)})


@pytest.mark.parametrize(
    ("typed", "hits"),
    [
        (">=5", ["5+"]),
        ("5 or more", ["5+"]),
        (">4", ["5+"]),
        ("≤ 2", ["<=2"]),
        ("2-", ["<=2"]),
        ("<3", ["<=2"]),
        ("3..5+", ["3+", "4+", "5+"]),
        ("<=1..<=2", ["<=1", "<=2"]),
    ],
)
def test_ways_to_write_what_a_die_needs(typed, hits):
    assert rt.battle(units=1, hit=typed, foe_units=1, foe_hit="5+").hit.tolist() == hits


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--units 10 --foe-units 7", "--rules risk"),
        ("--units 10 --hit 5+ --foe-units 7", "what do the foe's dice need to hit?"),
        ("--hit 5+ --foe-hit 9+", "a d6 cannot roll 9+. Each side has a roll of its own, so what does the foe roll?"),
        ("--roll d10 --hit 5+ --foe-hit 7+", "--foe-roll d10"),
        ("--hit '3+ (x3)' --foe-hit 5+", "a column headed Dice"),
        ("--hit 2 --foe-hit 5+", "write 2+ or <=2"),
        ("--rules risk --units 1000000000", "outside the limits"),
        ("--rules risk --hit 5+", "no part"),
        ("--rules risk --rerolls 1", "like d6ro1"),
        ("--hit 5+ --foe-hit 5+ --ties nobody", "no part"),
        ("--hit 5+ --foe-hit 5+ --units 201", "201 dice, and the limit is 200"),
        ("--hit 5+ --foe-hit 5+ --units 100 --hp 30", "3,000 hits"),
        ("--hit 5+ --foe-hit 5+ --units 200 --hp 3", "at most 166 dice"),
        ("--rules risk --units 20 --max-dice all", "the limit under risk is 10"),
        ("--rules risk --roll d5000", "too many different totals"),
        ("--rules risk --units 1000 --rounds 500", "--rounds all"),
    ],
)
def test_bad_input(refused, options, cause):
    assert cause in refused(f"battle {options}")


def test_the_rows_of_an_army_are_asked_about(refused, ok):
    Path("ours.csv").write_text(ARMIES)
    command = "battle --rows-from ours.csv --foe-units 5 --foe-hit '<=2'"
    assert "--together Army" in refused(command)
    ok(f"{command} --together Army -o t.csv")
    assert rt.read("t.csv").psuccess[0] == pytest.approx(0.734932, abs=5e-7)


def test_kinds_of_unit_with_no_army_are_asked_about(refused, ok):
    Path("ours.csv").write_text("Unit,Count,Hit\nInfantry,4,<=1\nTank,2,<=3\n")
    command = "battle --rows-from ours.csv --foe-units 5 --foe-hit '<=2'"
    assert "are 'Infantry' and 'Tank' one army?" in refused(command)
    ok(f"{command} --ignore Unit -o t.csv")
    assert rt.read("t.csv").Unit.tolist() == ["Infantry", "Tank"]


def test_a_list_with_no_hit_is_asked_about(refused):
    Path("ours.csv").write_text("Territory,Armies\nPeru,10\n")
    assert "--rules risk" in refused("battle --rows-from ours.csv --foe-units 7")


def last_command(message):
    return message.rstrip().splitlines()[-1].removeprefix("rerolltables ")


@pytest.mark.parametrize("sign", ["", "<="])
def test_the_first_answers_read_attack_and_defense_as_in_axis_and_allies(refused, ok, sign):
    header = "Stack,Unit,Count,Attack,Defense,Cost\n"
    Path("ours.csv").write_text(f"{header}A,Infantry,4,{sign}1,{sign}2,3\nA,Tank,2,{sign}3,{sign}3,6\n")
    Path("theirs.csv").write_text(f"{header}B,Infantry,2,{sign}1,{sign}2,3\nB,Militia,3,{sign}1,{sign}2,3\n")
    ok(last_command(refused("battle --rows-from ours.csv --rows-from theirs.csv -o t.xlsx")))
    ok("refresh t.xlsx")
    assert rt.read("t.xlsx").psuccess.tolist() == pytest.approx([0.734932], abs=5e-7)


def test_the_first_answers_read_fleets_as_in_twilight_imperium(refused, ok):
    header = "Fleet,Ship,Qty,Combat,Dice,Sustain Damage\n"
    Path("ours.csv").write_text(f"{header}A,Fighter,3,9,1,No\nA,Dreadnought,2,5,1,Yes\n")
    Path("theirs.csv").write_text(f"{header}B,War sun,1,3,3,Yes\nB,Carrier,2,9,1,\n")
    ok(last_command(refused("battle --rows-from ours.csv --rows-from theirs.csv -o t.csv")))
    assert rt.read("t.csv").psuccess.tolist() == pytest.approx([0.815223], abs=5e-7)


def test_an_army_of_equal_rows_does_not_show_the_size_of_one():
    table = rt.battle(rows_from=army(*[{"units": 2, "hit": "5+"}] * 2), together="army", foe_units=4, foe_hit="5+")
    assert pd.isna(table.units[0]) and table.psuccess[0] == pytest.approx(table.plose[0])


def test_an_empty_cell_is_no_reroll():
    ours = pd.DataFrame({"Name": ["a", "b"], "Units": 3, "Hit": "5+", "Rerolls": [None, "all"]})
    table = rt.battle(rows_from=ours, foe_units=3, foe_hit="5+")
    assert table.rerolls[0] == 0 and table.psuccess[0] == pytest.approx(table.plose[0]) and table.psuccess[1] > 0.7
