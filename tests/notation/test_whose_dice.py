"""One rule says whose dice they are, in every table that has both kinds."""

from pathlib import Path

import pytest

import rerolltables as rt
from tests.helpers import on_screen, page_data


@pytest.mark.parametrize(
    ("die", "other", "is_cogg"),
    [
        *((die, None, False) for die in (6, 20, 24, 30, 100)),
        *((die, None, True) for die in (21, 50, 99, 150)),
        (24, 30, False),
        (100, 100, True),
        (100, 6, True),
        (20, 100, True),
        (6, 150, True),
    ],
)
def test_the_rule(die, other, is_cogg):
    defense, low = f"d{other}" if other else "4", int(not is_cogg)
    ours, theirs = range(low, die + 1), range(low, other + 1) if other else [4]
    wins = sum(one > two or (one == two and not (other or is_cogg)) for one in ours for two in theirs)
    dice = {"offense_die": die, "offense_rerolls": 0}
    found = [
        rt.calc(f"d{die} vs {defense}"),
        rt.sequence(steps=f"d{die} vs {defense}", rerolls=0),
        rt.fight(attack=f"d{die}", damage=1, foe_defense=defense, foe_hp=1, rounds=1),
        rt.opposed(**dice, defense_die=other, defense_rerolls=0) if other else rt.target(**dice, target=4),
    ]
    assert [table.psuccess.item() for table in found] == pytest.approx([wins / len(ours) / len(theirs)] * 4)
    assert not other or set(rt.worth(**dice, defense_die=other, defense_rerolls=0).low_face) == {low}


def test_the_forums_matchup_in_a_sequence():
    table = rt.sequence(steps="d100(1x) vs d150(-2x) then 4+", rerolls=0)
    assert table.psuccess.item() == pytest.approx(0.783034 / 2, abs=1e-6)
    assert table.attrs["notes"] == ["The dice are COGG's in d100(1x) vs d150(-2x): faces start at 0, and ties lose."]


def test_options_overrule_it():
    physical = rt.sequence(steps="d100(1x) vs d150(-2x)", rerolls=0, tabletop=True)
    assert physical.psuccess.item() == pytest.approx(0.7818, abs=5e-5) and not physical.attrs["notes"]
    coggs = rt.sequence(steps="d100 vs 45", rerolls=1, tabletop=False)
    assert coggs.psuccess.item() == pytest.approx(1 - (46 / 101) ** 2) and "every step" in coggs.attrs["notes"][0]


def test_the_advice_follows_the_option(ok):
    plan = {"steps": "d6 vs 6", "rerolls": 1, "advice": True}
    assert "fails: reroll." in on_screen("sequence", **plan)
    assert "fails: spend nothing." in on_screen("sequence", **plan, tabletop=False)
    for option, play in ("", "reroll"), ("--cogg", "spend nothing"):
        ok(f'sequence --steps "d6 vs 6" --rerolls 1 --advice {option} -o card.html')
        assert f"fails: {play}." in str(page_data("card.html"))


def test_a_d100_leaves_the_other_rows_of_a_list_alone():
    rows = "Name,Offense Die,Offense Rerolls,Target\nSave,d20,0,11\nSkill,d6,0,4\nLoot,d100,0,45\n"
    Path("dice.csv").write_text(rows)
    assert rt.target(rows_from="dice.csv").psuccess.tolist() == pytest.approx([0.5, 0.5, 0.56])


def test_check_and_contest_stay_physical():
    assert rt.check(roll="d150", rerolls=0, target=76).psuccess.item() == pytest.approx(0.5)
    assert rt.contest(offense="d100", defense="d100", offense_rerolls=0).psuccess.item() == pytest.approx(0.495)


def test_calc_gives_coggs_figure_too_for_a_d100_against_a_number(ok):
    printed = ok('calc "d100 vs 45"')
    assert "56.00%" in printed
    assert "With COGG's dice, which start at 0 and lose ties, d100(0x) vs 45 is 54.46%." in printed.splitlines()
    assert "d100(0x)+5 vs 45 is 59.41%" in ok('calc "d100 vs 45" "d6 vs 3" --modifier 5')
    for typed in '"d100 vs 45" --tabletop', '"d100 vs 45" --cogg', '"d20 vs 15"', '"d100 vs d100"', '"d100 vs <=45"':
        assert "With COGG's" not in ok(f"calc {typed}")
