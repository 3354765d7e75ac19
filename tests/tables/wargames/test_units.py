"""Units of several rows and the chosen rerolls, against an oracle that rolls one die at a time."""

import random
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.notation.effect_cells import known_words
from tests import oracle, unit_oracle
from tests.attack_oracle import fixed
from tests.roll_oracle import uniform
from tests.tables.wargames.test_attack import CHOICES, ROLLS, random_row

WEAPON_AXES = ("attackers", "attacks", "hit", "strength", "wound", "ap", "damage")
MODEL_AXES = ("toughness", "save", "invulnerable", "ward", "wounds", "models")
TRAITS = [
    {"+2 to save": {"save": 2}},
    {"reroll saves": {"save_reroll": "failures"}},
    {"half damage": {"half": True}},
    {"stealth": {"stealth": 1}},
    {"cover": {"cover": 1}},
    {"-1 damage": {"less_damage": 1}},
    {"-1 to hit": {"less_hit": 1}},
    {"-1 to wound": {"wound": -1}},
]
OF_TRAITS = {name for line in TRAITS for effects in line.values() for name in effects} | {"ap", "critical_wound"}
KEYWORDS = [line for line in CHOICES if not any(effects.keys() & OF_TRAITS for effects in line.values())]
KEYWORDS += [{"reroll one damage": {"one_damage": True}, "reroll one roll": {"one_roll": True}}]
AGAINST_HEROES = {
    "anti-hero 3+": {"critical_wound": 3},
    "anti-hero (+1 rend)": {"ap": 1},
    "devastating wounds: hero": {"devastating": 1},
    "reroll damage: hero": {"damage_reroll": True},
}
BUFFS = {
    "none": [],
    "reroll one hit": ["one_hit"],
    "reroll one wound and reroll one hit": ["one_hit", "one_wound"],
    "reroll one damage": ["one_damage"],
    "reroll one roll": ["one_roll"],
    "reroll one roll and reroll one damage and reroll one wound": ["one_roll", "one_damage", "one_wound"],
}
SQUADS = "Squad,Weapon,A,BS,S,AP,D\nLine,Rifles,20,3+,4,-1,1\nLine,Gun,3,3+,8,-2,d6\n"
UNITS = "Unit,Model,Models,T,Sv,Inv,W\nGuard,Guards,5,5,5+,-,1\nGuard,Chief,1,6,4+,5+,6\nAlone,Chief,1,6,4+,5+,6\n"
BOTH = "attack --rows-from squads.csv --rows-from units.csv --buff none"
CANNON = {"attacks": 3, "hit": 3, "strength": 9, "ap": 4, "toughness": 9, "save": 3, "wounds": 10, "models": 1}


def write_lists(squads=SQUADS, units=UNITS):
    Path("squads.csv").write_text(squads)
    Path("units.csv").write_text(units)


def units_table(squads=SQUADS, units=UNITS, **keywords):
    write_lists(squads, units)
    return rt.attack(rows_from=["squads.csv", "units.csv"], **{"together": "Squad,Unit", "buff": "none"} | keywords)


def test_guards_and_their_chief():
    unit, alone = units_table().to_dict("records")
    figures = unit["mean_lost"], unit["mean_slain"], unit["pwipe"], alone["pwipe"]
    assert figures == pytest.approx((5.514902, 4.366566, 0.106387, 0.506249), abs=5e-7)
    assert pd.isna(unit["wounds"]) and alone["wounds"] == 6


def test_the_single_rerolls_of_a_cannon():
    buffs = "none,reroll one damage,reroll one hit,reroll one wound,reroll one roll,reroll damage"
    table = rt.attack(**CANNON, damage="d6", buff=buffs)
    assert table.mean_lost[:5].tolist() == pytest.approx([3.421296, 3.994856, 4.180041, 4.559414, 4.901920], abs=5e-7)
    assert table.added.tolist() == pytest.approx((table.mean_lost - table.mean_lost[0]).tolist())
    assert round(table.gain[5], 2) == 0.19
    assert table.mean_lost[5] == pytest.approx(rt.attack(**CANNON, damage="d6ro<=3", buff="none").mean_lost[0])


def pick(rng, lines, share):
    chosen = [rng.choice(list(line.items())) for line in lines if rng.random() < share]
    return [text for text, _ in chosen], {name: value for _, effects in chosen for name, value in effects.items()}


def random_case(rng):
    """The keywords of `attack`, and the same weapons as the oracle takes them."""
    whole = {name: value for name, value in random_row(rng).items() if name in ("excess", "needed", "edition")}
    members = []
    for _ in range(rng.choice([1, 2, 2, 3])):
        row = {name: value for name, value in random_row(rng).items() if name in MODEL_AXES}
        row |= {"wounds": rng.randint(1, 3), "models": rng.randint(1, 2)}
        members.append((row, *pick(rng, [*TRAITS, {"hero": {"hero": 1}}, {"hero": {"hero": 1}}], 0.2)))
    rows, weapons = [], []
    for _ in range(rng.choice([1, 2])):
        row = {name: value for name, value in random_row(rng).items() if name in WEAPON_AXES} | {"attackers": 1}
        (words, effects), (more_words, if_hero) = pick(rng, KEYWORDS, 0.22), pick(rng, [AGAINST_HEROES], 0.5)
        rows.append(row | {"Squad": "A", "hit": row["hit"] or "auto", "keywords": ", ".join(words + more_words)})
        rolled = whole | row | {name: ROLLS[row[name]] for name in ("attacks", "damage")}
        weapons.append([(rolled | one, effects | own | (if_hero if "hero" in own else {})) for one, _, own in members])
    targets = [row | {"Unit": "B", "traits": ", ".join(words)} for row, words, _ in members]
    return whole | {"rows_from": [pd.DataFrame(rows), pd.DataFrame(targets)]}, weapons


@pytest.mark.parametrize("seed", range(6))
def test_random_squads_and_units(seed):
    rng = random.Random(seed)
    for buff, single_rerolls in BUFFS.items():
        keywords, weapons = random_case(rng)
        (row,) = rt.attack(**keywords, together="Squad,Unit", use="wound=wound", buff=buff).to_dict("records")
        exact = unit_oracle.squad(weapons, single_rerolls)
        oracle.check(row, exact)
        added = exact["mean_lost"] - unit_oracle.squad(weapons)["mean_lost"]
        assert row["added"] == pytest.approx(float(added), abs=1e-11)


def random_squads(rng, count, edition):
    words = [word for word in known_words("attacker") if word != "blast 2" or edition == "40k-11"]
    choices = {"attacks": ["1", "3", "d6"], "hit": [2, 3, 6], "strength": [3, 5, 9], "damage": ["1", "3", "d6+1"]}
    choices |= {"ap": [0, 2], "attackers": [1, 2]}
    rows = [{axis: rng.choice(some) for axis, some in choices.items()} for _ in range(3 * count)]
    abilities = [", ".join([words[number % len(words)], *rng.sample(words, 3)]) for number in range(len(rows))]
    return pd.DataFrame(rows).assign(keywords=abilities, Squad=[number // 3 for number in range(len(rows))])


def random_units(rng):
    words = [word for word in known_words("defender") if "pain" not in word and "invul" not in word]
    choices = {"toughness": [3, 5, 9], "save": [2, 4, 7], "ward": [5, 7], "wounds": [1, 2, 5]}
    rows = [{axis: rng.choice(some) for axis, some in choices.items()} for _ in range(4)]
    traits = [", ".join([*words[number::4], "infantry"]) for number in range(4)]
    return pd.DataFrame(rows).assign(traits=traits, Unit=[*"abcd"], models=6)


@pytest.mark.parametrize("edition", ["40k-10", "40k-11", "sigmar-4"])
def test_a_unit_split_into_equal_rows_gives_the_same_figures(edition):
    rng = random.Random(edition)
    squads, units = random_squads(rng, 18, edition), random_units(rng)
    split = pd.concat([units.assign(models=models) for models in (2, 1, 3)])
    buffs = "none,reroll one hit and reroll one wound,reroll one roll,lethal hits and devastating wounds,reroll damage"
    whole, apart = (
        rt.attack(rows_from=[squads, one], together="Squad,Unit", edition=edition, buff=buffs, needed=2, excess="all")
        for one in (units, split)
    )
    pd.testing.assert_frame_equal(
        whole.loc[:, "psuccess":"added"], apart.loc[:, "psuccess":"added"], rtol=1e-9, atol=1e-12
    )


@pytest.mark.parametrize("edition", ["40k-10", "40k-11", "sigmar-4"])
def test_any_one_roll_is_never_worse_than_another_single_reroll(edition):
    rng = random.Random(edition)
    squads, units = random_squads(rng, 18, edition), random_units(rng).assign(Unit=[*"aabc"], models=2)
    buffs = "reroll one roll,reroll one hit,reroll one wound,reroll one damage"
    added = rt.attack(rows_from=[squads, units], together="Squad,Unit", edition=edition, buff=buffs).added
    by_buff = added.to_numpy().reshape(-1, 4)
    assert (by_buff[:, :1] >= by_buff - 1e-12).all() and (by_buff[:, 0] > by_buff[:, 1:].max(axis=1) + 0.01).any()


def test_a_reroll_that_gains_nothing_is_kept():
    """After the only model is slain, nothing is worth rerolling; and any damage slays it."""
    axes = CANNON | {"attacks": 2, "hit": 4, "wounds": 1, "damage": "d6", "strength": 18}
    plain, one_damage, one_roll = rt.attack(**axes, buff="none,reroll one damage,reroll one roll").itertuples()
    assert one_damage.added == 0 and one_damage.mean_damage == pytest.approx(plain.mean_damage)
    assert one_roll.mean_damage == pytest.approx(3.5 * one_roll.mean_unsaved)


@pytest.mark.parametrize(
    ("damage", "buff", "mean"),
    [
        ("d6ro1", "reroll one damage", Fraction(17, 4)),  # the 1 is rerolled anyway, and the 2 and 3 by choice
        ("d6ro1", "reroll damage", Fraction(17, 4)),
        ("d6ro<=3", "reroll damage and reroll one roll", Fraction(17, 4)),
        ("d6(1x)", "reroll one damage", Fraction(161, 36)),
        ("d6", "reroll damage and reroll one damage", Fraction(17, 4)),
    ],
)
def test_a_damage_die_is_never_rerolled_twice(damage, buff, mean):
    row = rt.attack(**CANNON | {"attacks": 1}, damage=damage, buff=buff).iloc[0]
    assert row.mean_damage / row.mean_unsaved == pytest.approx(float(mean))


def test_a_single_reroll_against_one_type_needs_that_type():
    table = rt.attack(**CANNON, traits="vehicle,infantry", buff="reroll one hit: vehicle,reroll one roll: vehicle")
    assert (table.added > 0).tolist() == [True, True, False, False]


def test_a_unit_with_an_exact_5_percent():
    row = {"attackers": 1, "hit": None, "wound": 4, "strength": 1, "toughness": 1, "ap": 0, "save": 7, "ward": 7}
    row |= {"invulnerable": 7, "wounds": 1, "models": 5, "excess": "carries", "needed": 10, "edition": "40k-10"}
    exact = unit_oracle.squad([[(row | {"attacks": fixed(1), "damage": uniform([*range(1, 11)])}, {})] * 2])
    assert (20 * exact["psuccess"], exact["high_slain"]) == (1, 9)
    units = pd.DataFrame({"Unit": [*"abb"], "models": [3, 5, 5], "save": 7, "wounds": 1})
    axes = {"hit": "auto", "wound": 4, "attacks": 1, "damage": "d10", "excess": "carries", "needed": 10}
    oracle.check(rt.attack(rows_from=units, together="Unit", **axes, buff="none").iloc[1], exact)


def test_a_far_tail_is_never_shown_as_impossible():
    units = pd.DataFrame({"Unit": "a", "models": 15, "save": [2, 3], "wounds": 10})
    table = rt.attack(rows_from=units, together="Unit", attacks="299,300", hit=6, wound=6, buff="none")
    assert table.pwipe[0] == 0 and 0 < table.pwipe[1] < 1e-300


def test_the_distribution_counts_all_the_models():
    table = units_table(distribution=True)
    assert table.slain.tolist() == [*range(7), 0, 1] and table.probability[6] == pytest.approx(0.106387, abs=5e-7)
    no_models = UNITS.replace("Models", "Note")
    assert units_table(units=no_models, distribution=True, models=2).slain.tolist() == [*range(5), *range(3)]


def test_precision_is_declined_and_the_notes_say_so():
    squads = SQUADS.replace(",D\n", ",D,Abilities\n").replace("d6", "d6,precision")
    table = units_table(squads)
    assert table.mean_lost[0] == units_table().mean_lost[0]
    assert any("precision is declined" in note for note in table.attrs["notes"])


@pytest.mark.parametrize("header", ["Unit", "unit name"])
def test_rows_that_share_a_unit_are_asked_about(refused, ok, header):
    write_lists(units=UNITS.replace("Unit", header))
    assert f'--together "Squad,{header}"' in refused(f"{BOTH} --together Squad")
    ok(f"{BOTH} --together Squad --ignore '{header}' -o t.csv")
    assert len(rt.read("t.csv")) == 3


def test_the_first_answer_makes_squads_too(refused):
    write_lists(SQUADS.replace("Squad", "Unit"))
    assert refused(BOTH).rstrip().endswith('--together "1:Unit,2:Unit"')


def test_a_name_on_only_the_first_row_never_leaves_the_leader_alone(refused):
    write_lists(SQUADS.replace("Squad", "Unit"), UNITS.replace("Guard,Chief", ",Chief"))
    assert "belong to 'Guard' under Unit" in refused(f"{BOTH} --together 1:Unit")
    assert "repeat the name on each row" in refused(f"{BOTH} --together Unit")


def test_a_column_that_attaches_leaders_is_asked_about(refused):
    write_lists(units="Unit,Attached to,Models,T,Sv,W\nGuards,,5,5,5+,1\nChief,Guards,1,6,4+,6\n")
    assert "each leader would stand alone" in refused(BOTH)


def test_a_leader_who_is_listed_first(refused):
    units = "Unit,Abilities,Models,T,Sv,W\nGuard,Leader,1,6,4+,6\nGuard,,5,5,5+,1\n"
    write_lists(units=units)
    assert "Move that row last" in refused(f"{BOTH} --together Squad,Unit")
    notes = units_table(units=units.replace("Leader", "")).attrs["notes"]
    assert any("If it is a leader, put it last" in note for note in notes)


def test_a_range_is_no_shared_name():
    assert len(units_table(units="Unit,Models,T,Sv,W\nLevy,5..7,3,5+,1\n", together="Squad")) == 3


def test_a_header_in_both_lists_groups_the_targets_only_if_it_is_unit():
    squads = SQUADS.replace("Squad", "Unit")
    assert len(units_table(squads, together="Unit")) == 2
    assert len(units_table(squads.replace("Unit", "Name"), UNITS.replace("Unit", "Name"), together="Name")) == 3


def test_a_leader_added_to_a_workbook_is_asked_about(ok, refused):
    import openpyxl

    write_lists(units=UNITS.replace("Guard,Chief,1,6,4+,5+,6\n", ""))
    ok(f"{BOTH} --together Squad -o t.xlsx")
    book = openpyxl.load_workbook("t.xlsx")
    book["units"].append(["Guard", "Chief", 1, 6, "4+", "5+", 6])
    book.save("t.xlsx")
    assert "Are they one unit?" in refused("refresh t.xlsx")
    ok("refresh t.xlsx --together Squad,Unit")
    ok("refresh t.xlsx")
    assert rt.read("t.xlsx").pwipe.tolist() == pytest.approx([0.106387, 0.506249], abs=5e-7)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Chief,1,6,4+,5+,6\nAlone", "Chief,1,6,9+,5+,6\nAlone", "row 3, column Sv: '9+' is outside the limits"),
        ("Alone", "Guard,Pet,1,3,6+,-,1\n" * 49 + "Alone", "51 rows, and the limit is 50"),
        ("Guards,5", "Guards,100", "101 models in all, and the limit is 100"),
        ("Guards,5,5,5+,-,1", "Guards,50,5,5+,-,20", "1,006 wounds in all, and the limit is 1,000"),
    ],
)
def test_a_bad_unit_is_one_bad_row(run, old, new, cause):
    write_lists(units=UNITS.replace(old, new))
    command = f"{BOTH} --together Squad,Unit -o t.parquet"
    assert cause in run(command).err and not Path("t.parquet").exists()
    assert run(f"{command} --keep-going").status == 0
    table = rt.read("t.parquet")
    assert table.Unit.tolist() == ["Guard", "Alone"] and cause in table.problem[0]
    assert table.mean_lost.isna().tolist() == [True, False]
