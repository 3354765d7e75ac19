"""Squads and turns against oracles in fractions, and how the groups of a list are read."""

import random
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.outputs.charts.choosing import ChartOptions, choose
from tests import attack_oracle, oracle
from tests.attack_oracle import fixed
from tests.helpers import grid_rows
from tests.roll_oracle import uniform
from tests.tables.d20.test_strike import exact_turn, random_attack
from tests.tables.wargames.test_attack import CHOICES, ROLLS, assert_gain, by_side, gain_of, random_row

SQUADS = """Squad,Weapon,Attackers,A,BS,S,AP,D,Points
Line,Rifles,8,2,3+,4,-1,1,120
Line,Heavy gun,1,2,3+,8,-3,2,25
Line,Hammer,1,3,3+,8,-2,2,30
Burners,Flame throwers,5,D6,N/A,5,0,1,100
"""
UNITS = "Unit,Models,T,Sv,W\nLevy,10,3,5+,1\nGuards,3,5,3+,3\n"
BOTH = "attack --rows-from squads.csv --rows-from units.csv --together Squad"
WEAPON_AXES = ("attackers", "attacks", "hit", "strength", "wound", "ap", "damage")
BUFFS = {
    "none": ({}, []),
    "torrent": ({"torrent": 1}, []),
    "reroll one hit": ({}, ["one_hit"]),
    "reroll one wound": ({}, ["one_wound"]),
    "reroll one wound and torrent and reroll one hit": ({"torrent": 1}, ["one_hit", "one_wound"]),
}


def write_lists(squads=SQUADS):
    Path("squads.csv").write_text(squads)
    Path("units.csv").write_text(UNITS)


def squads_table(squads=SQUADS, **keywords):
    write_lists(squads)
    return rt.attack(rows_from=["squads.csv", "units.csv"], **{"together": "Squad", "buff": "none"} | keywords)


def test_the_line_squad():
    table, alone = squads_table(), squads_table(together=None)
    assert table.Squad.tolist() == ["Line", "Line", "Burners", "Burners"]
    assert table.mean_lost[:2].tolist() == pytest.approx([8.321597, 4.442611], abs=5e-7)
    assert table.pwipe[:2].tolist() == pytest.approx([0.356632, 0.029592], abs=5e-7)
    by_hand = alone[alone.Squad == "Line"].groupby("Unit", sort=False).sum(numeric_only=True)
    assert by_hand.mean_lost.tolist() == pytest.approx([8.690891, 4.688512], abs=5e-7)
    for name in "mean_hits", "mean_wounds", "mean_unsaved", "mean_damage":
        assert table[name][:2].tolist() == pytest.approx(by_hand[name].tolist())


def test_the_order_of_weapons_matters_and_their_rows_need_not_be_adjacent():
    header, rifles, gun, hammer, burners = SQUADS.splitlines()
    row = squads_table("\n".join([header, hammer, burners, gun, rifles])).iloc[1]
    assert (row.mean_lost, row.pwipe) == pytest.approx((4.457515, 0.029592), abs=5e-7)


def test_what_differs_within_a_group_is_empty():
    line, burners = squads_table().iloc[[0, 2]].to_dict("records")
    assert all(pd.isna(line[name]) for name in ("attackers", "attacks", "damage", "Weapon", "Points"))
    assert (line["hit"], burners["attackers"], burners["Weapon"], burners["Points"]) == (3, 5, "Flame throwers", 100)


def exact_squad(weapons, buff):
    shared, single_rerolls = BUFFS[buff]
    automatic = {"hit": None} if shared else {}
    rolled = [
        (row | {name: ROLLS[row[name]] for name in ("attacks", "damage")} | automatic, effects)
        for row, effects in weapons
    ]
    return attack_oracle.squad(rolled, single_rerolls)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_searched", [False, True])
def test_random_squads(seed, is_searched, monkeypatch):
    monkeypatch.setattr("rerolltables.engine.wargames.squads._TRIES_PER_SEARCH", 0 if is_searched else 1000)
    rng, rows, expected = random.Random(seed), [], []
    for number in range(20):
        target, buff, weapons = random_row(rng), rng.choice(list(BUFFS)), []
        for _ in range(rng.choice([1, 2, 2, 3])):
            row = target | {name: value for name, value in random_row(rng).items() if name in WEAPON_AXES}
            chosen = [rng.choice(list(line.items())) for line in CHOICES if rng.random() < 0.15]
            weapons.append((row, {name: value for _, effects in chosen for name, value in effects.items()}))
            rows.append(row | {"squad": number, "hit": row["hit"] or "auto", "buff": buff} | by_side(chosen))
        expected.append((exact_squad(weapons, buff), exact_squad(weapons, "none")))
    table = rt.attack(rows_from=pd.DataFrame(rows), together="squad", use="wound=wound")
    for row, (exact, plain) in zip(table.to_dict("records"), expected, strict=True):
        oracle.check(row, exact)
        assert_gain(row, gain_of(exact, plain))


@pytest.mark.parametrize("excess", ["lost", "carries"])
def test_searching_a_larger_squad_finds_the_best_of_every_pair_of_weapons(monkeypatch, excess):
    rng = random.Random(excess)
    choices = {"attacks": ["1", "3", "d6"], "hit": [2, 3, 5], "strength": [3, 5, 9], "damage": ["1", "3", "d6+1"]}
    choices |= {"keywords": ["none", "lethal hits", "sustained hits d3"], "ap": [0, 2], "attackers": [1, 2]}
    rows = [{"squad": row // 7} | {axis: rng.choice(some) for axis, some in choices.items()} for row in range(21)]
    target = {"toughness": 5, "save": 3, "wounds": 3, "models": 12, "excess": excess}
    tables = []
    for tries in (0, 1000):
        monkeypatch.setattr("rerolltables.engine.wargames.squads._TRIES_PER_SEARCH", tries)
        buff = "reroll one hit and reroll one wound"
        tables.append(rt.attack(rows_from=pd.DataFrame(rows), together="squad", buff=buff, **target))
    pd.testing.assert_frame_equal(*tables, rtol=1e-10)


def test_each_weapon_of_a_squad_makes_its_own_choice_of_lethal_hits():
    target = {"toughness": 4, "save": 3, "invulnerable": 7, "ward": 7, "wounds": 2, "models": 3, "needed": 1}
    target |= {"edition": "40k-11", "excess": "lost", "attackers": 1, "hit": 3, "strength": 4, "wound": None, "ap": 0}
    rules = {"lethal": 1, "devastating": 1}
    weapons = [(target | {"attacks": "2", "damage": "d3"}, rules | {"critical_wound": face}) for face in (2, 6)]
    rows = [
        row | {"squad": "A", "keywords": f"critical wounds {effects['critical_wound']}+"} for row, effects in weapons
    ]
    table = rt.attack(rows_from=pd.DataFrame(rows), together="squad", buff="lethal hits and devastating wounds")
    oracle.check(table.iloc[0], exact_squad(weapons, "none"))


def test_a_squad_with_an_exact_5_percent():
    """Both weapons must wound, and the d5 must roll a 5, to slay six models."""
    row = {"attackers": 1, "hit": None, "wound": 4, "strength": 1, "toughness": 1, "ap": 0, "save": 7, "ward": 7}
    row |= {"invulnerable": 7, "wounds": 1, "models": 6, "excess": "carries", "needed": 6, "edition": "40k-10"}
    damages = fixed(1), uniform([1, 2, 3, 4, 5])
    exact = attack_oracle.squad([(row | {"attacks": fixed(1), "damage": damage}, {}) for damage in damages])
    assert (20 * exact["psuccess"], exact["high_slain"]) == (1, 5)
    rows = pd.DataFrame({"squad": ["other", "tie", "tie"], "damage": ["2", "1", "d5"]})
    table = rt.attack(
        rows_from=rows,
        together="squad",
        **row | {"hit": "auto", "strength": None, "toughness": None},
        attacks=1,
        buff="none",
    )
    oracle.check(table.iloc[1], exact)


@pytest.mark.parametrize("excess", ["lost", "carries"])
def test_a_large_unit_in_small_batches(monkeypatch, excess):
    for module in "casualties", "squads":
        monkeypatch.setattr(f"rerolltables.engine.wargames.{module}.MAX_CELLS", 2000)
    target = {"toughness": 4, "save": 5, "invulnerable": 7, "ward": 6, "wounds": 4, "models": 26, "needed": 3}
    target |= {"edition": "40k-10", "excess": excess, "attackers": 2, "hit": 3, "strength": 4, "wound": None, "ap": 0}
    weapons = [(target | {"attacks": "3", "damage": damage}, {}) for damage in ("d6-1", "3")]
    rows = [row | {"squad": name} for name, some in (("A", weapons), ("B", weapons[::-1])) for row, _ in some]
    table = rt.attack(rows_from=pd.DataFrame(rows), together="squad", buff="none")
    oracle.check(table.iloc[0], exact_squad(weapons, "none"))
    oracle.check(table.iloc[1], exact_squad(weapons[::-1], "none"))


def test_random_turns():
    rng = random.Random(7)
    turns = [[random_attack(rng) for _ in range(rng.randint(1, 3))] for _ in range(60)]
    rows = pd.DataFrame([attack | {"build": f"build {number}"} for number, turn in enumerate(turns) for attack in turn])
    for row, turn in zip(
        rt.strike(rows_from=rows, together="build", use="dc=dc").to_dict("records"), turns, strict=True
    ):
        oracle.check(row, exact_turn(turn))


def test_a_group_of_one_equals_its_row():
    pd.testing.assert_frame_equal(
        squads_table(together="Weapon", buff=None), squads_table(together=None, buff=None), rtol=1e-11
    )
    builds = pd.DataFrame(
        {"name": ["a", "b"], "damage": ["d6", "2d6"], "first_hit": ["3d6", None], "attacks": 2}
    ).assign(bonus=4)
    pd.testing.assert_frame_equal(rt.strike(rows_from=builds, together="name"), rt.strike(rows_from=builds))


def test_two_equal_rows_equal_one_with_twice_as_many():
    weapon = {
        "attacks": "d6",
        "hit": 3,
        "strength": 5,
        "ap": 0,
        "damage": "d3",
        "keywords": "blast and sustained hits 1",
    }
    target = {"toughness": 4, "save": 4, "wounds": "1,3", "ward": "5,7", "excess": "all"}
    pair = rt.attack(rows_from=pd.DataFrame([weapon | {"squad": "A"}] * 2), together="squad", **target).loc[
        :, "psuccess":"gain"
    ]
    pd.testing.assert_frame_equal(
        pair, rt.attack(attackers=2, **weapon, **target)[pair.columns], rtol=1e-11, atol=1e-13
    )

    attack = {"bonus": 5, "damage": "d6+2", "first_hit": "4d6+2"}
    pair = rt.strike(rows_from=pd.DataFrame([attack | {"build": "A"}] * 2), together="build").loc[
        :, "psuccess":"high_damage"
    ]
    pd.testing.assert_frame_equal(pair, rt.strike(attacks=2, **attack)[pair.columns], rtol=1e-11)


def test_cost_with_and_without_groups():
    table, alone = squads_table(cost="points"), squads_table(cost="Points", together=None)
    assert table.cost.tolist() == [175, 175, 100, 100] and alone.cost[::2].tolist() == [120, 25, 30, 100]
    for one in table, alone:
        assert one.lost_per_100.tolist() == pytest.approx((100 * one.mean_lost / one.cost).tolist())
    assert "cost" not in squads_table()


def test_a_cost_that_is_repeated_down_every_squad_is_asked_about():
    repeated = SQUADS.replace(",25\n", ",120\n").replace(",30\n", ",120\n")
    with pytest.raises(rt.InputError, match=r"'Line', every row has the same Points.*whole cost on one row"):
        squads_table(repeated, cost="Points")


def test_an_empty_cost_adds_nothing_and_no_cost_gives_no_rate():
    table = squads_table(SQUADS.replace(",25", ",").replace(",30", ",2.5").replace(",100", ",0"), cost="Points")
    assert table.cost[::2].tolist() == [122.5, 0] and table.lost_per_100.isna().tolist() == [False, False, True, True]


def test_a_column_called_cost_stays_the_users_own_without_the_option(ok):
    write_lists(SQUADS.replace("Points", "Cost").replace(",100", ",free"))
    ok("attack --rows-from squads.csv --rows-from units.csv -o t.csv")
    assert rt.read("t.csv").Cost.iloc[-1] == "free"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Hammer,1,3,3+", "Hammer,1,3,9+", "row 4, column BS: '9+' is outside the limits"),
        ("Hammer,1,3", "Hammer,1,990", "1,008 attacks in all, and the limit is 1,000"),
        ("Hammer,1,3", "Hammer,1..2,3", "a range"),
        (",30", ",many", "row 4, column Points: 'many' is not a number"),
        ("Burners", "Line,Knife,1,1,3+,3,0,1,0\n" * 48 + "Burners", "51 weapons, and the limit is 50"),
    ],
)
def test_a_bad_group_is_one_bad_row(run, old, new, cause):
    write_lists(SQUADS.replace(old, new))
    command = f"{BOTH} --cost Points --buff none -o t.parquet"
    assert cause in run(command).err and not Path("t.parquet").exists()
    assert run(f"{command} --keep-going").status == 0
    table = rt.read("t.parquet")
    assert table.Squad.tolist() == ["Line", "Line", "Burners", "Burners"] and cause in table.problem[0]
    assert table.mean_lost.isna().tolist() == table.problem.notna().tolist() == [True, True, False, False]


def test_a_turn_past_a_limit():
    rows = pd.DataFrame(
        {"build": [*"aabbc"], "attacks": [60, 60, 50, 50, 1], "damage": ["1", "1", "20d100", "d2000", "d6"]}
    )
    table = rt.strike(rows_from=rows, together="build", bonus=5, armor=10, rerolls=0, keep_going=True)
    assert "The whole group is kept without results" in table.attrs["notes"][-1]
    assert "120 attacks in all" in table.problem[0] and "too many different totals" in table.problem[1]
    assert table.mean_damage.notna().tolist() == [False, False, True]


def test_a_squad_has_one_target():
    rows = pd.DataFrame({"squad": "A", "attacks": 1, "hit": 3, "wound": 3, "damage": 1, "save": 4, "wounds": [1, 2]})
    with pytest.raises(rt.InputError, match="differ in wounds"):
        rt.attack(rows_from=rows, together="squad", ap=0, models=5)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("attack --together Squad", "give --rows-from"),
        ("attack --cost Points", "give --rows-from"),
        (BOTH.replace("Squad", "Sqad"), "Did you mean Squad?"),
        ("strike --rows-from foes.csv --together Name", "describes the targets"),
        (f"{BOTH} --cost Price", "unknown column 'Price'"),
    ],
)
def test_bad_options(refused, command, cause):
    write_lists()
    Path("foes.csv").write_text("Name,AC\nOgre,11\n")
    assert cause in refused(command)


def test_a_row_with_no_group_is_bad(refused):
    write_lists(SQUADS.replace("Line,Hammer", ",Hammer"))
    assert "row 4, column Squad: the cell is empty" in refused(BOTH)


def test_a_row_of_totals_is_no_weapon(run):
    write_lists(SQUADS + "Total,,15,,,,,,275")
    assert run(f"{BOTH} --cost Points --buff none -o t.parquet").status == 0
    assert rt.read("t.parquet").cost.tolist() == [175, 175, 100, 100]


@pytest.mark.parametrize("file", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_saved_table_of_squads_is_laid_out_by_their_names(ok, file):
    write_lists()
    ok(f"{BOTH} --cost Points --buff none -o {file}")
    assert rt.read(file).lost_per_100[0] == pytest.approx(8.321597 / 1.75, abs=1e-5)
    ok(f"pivot {file} --values lost_per_100 --best -o best.csv")
    assert pd.read_csv("best.csv").set_index("Unit").best.to_dict() == {"Levy": "Burners", "Guards": "Burners"}
    ok(f"pivot {file} -o grid.md")
    assert "attackers" not in Path("grid.md").read_text().lower()  # only the Burners have one number of them


@pytest.mark.parametrize("file", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_mixed_hit_roll_is_not_shown_as_automatic(ok, file):
    write_lists(SQUADS.replace("Burners", "Line"))
    ok(f"{BOTH} -o {file}")
    ok(f"pivot {file} -o grid.md")
    assert "auto" not in Path("grid.md").read_text().partition("\n\n")[0]  # a later note explains auto


def test_own_columns_named_like_new_ones_stay_so_in_an_older_file():
    rt.strike(armor=15).drop(columns=["first_hit", "dc", "save", "crit_extra"]).assign(save="Dex", dc="hard").to_csv(
        "t.csv", index=False
    )
    assert set(rt.read("t.csv").save) == {"Dex"}


def test_charts_of_squads_and_of_turns_with_no_one_chance_of_a_hit():
    plan = choose(open_table(squads_table(buff=None)), ChartOptions())
    assert plan.panels[0].grids[0].cells[0].tolist() == pytest.approx([8.321597, 4.442611])
    rows = pd.DataFrame({"build": [*"aab"], "bonus": [3, 7, 5], "damage": "d6"})
    plan = choose(open_table(rt.strike(rows_from=rows, together="build", rerolls=0, keep_going=True)), ChartOptions())
    assert plan.panels[0].grids[0].row_keys == [("a",), ("b",)]


def test_the_workbook_and_a_condition(ok):
    write_lists()
    ok(f"{BOTH} --buff none -o t.xlsx")
    rows = grid_rows("t.xlsx")[-2:]
    assert [(row[0], row[3]) for row in rows] == [("Levy", "Line"), ("Guards", "Line")]
    ok(f"{BOTH} --buff none --where attackers=5,8 -o t.csv")
    assert set(rt.read("t.csv").Squad) == {"Burners"}
