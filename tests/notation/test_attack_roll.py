"""An attack roll means the same in `strike`, in `fight` and on the left of a matchup."""

import re
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.notation.attack_roll import parse_attack

ONE_BLOW = {"damage": 1, "foe_defense": 15, "foe_hp": 1, "rounds": 1}


@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        *((typed, "d20+5") for typed in ("+5", "5", "1d20+5", "5+d20", "+5 + 1D20", "2+3", "/r 5+d20 # axe")),
        ("-1", "d20-1"),
        ("+5(1x)", "d20(1x)+5"),
        *((typed, "d20+d4+5") for typed in ("5+d4", "+d4+5", "d4+5+d20")),
        ("5-d4", "d20-d4+5"),
        ("+5+d6", "d20+d6+5"),
        *((typed, "2d6+2") for typed in ("2+2d6", "2d6+2")),
        ("-1+2d6", "2d6-1"),
        ("2+4dF", "4dF+2"),
        ("5+d100", "d100+5"),
        ("d4+5", "d4+5"),
        ("10-d6", "-d6+10"),
    ],
)
def test_a_bonus_or_a_whole_roll(typed, whole):
    assert str(parse_attack(typed)) == str(parse_attack(whole)) == whole
    assert rt.fight(attack=typed, **ONE_BLOW).attack.tolist() == [whole]


@pytest.mark.parametrize("typed", ["5+d6", "3+d10!", "+2d6", "+2+2d6", "2-d6", "2-d6+d8"])
def test_what_could_be_either_is_asked_about_with_both_spellings(typed):
    with pytest.raises(rt.InputError, match="could be the whole roll") as asked:
        parse_attack(typed)
    bonus, whole = re.search(r"Write (\S+) for a bonus, or (\S+) for", str(asked.value)).groups()
    assert str(parse_attack(bonus)) == bonus and str(parse_attack(whole)) == whole


def test_beside_another_roll_any_dice_are_a_bonus():
    assert rt.strike(roll="d10", bonus="2d6", armor=4, rerolls=0, damage=1).psuccess.item() == pytest.approx(0.9)


def test_ranges():
    assert rt.fight(attack="-1..1,3..4+d4,1..2+2d6", **ONE_BLOW).attack.tolist() == (
        ["d20-1", "d20", "d20+1", "d20+d4+3", "d20+d4+4", "2d6+1", "2d6+2"]
    )


@pytest.mark.parametrize(
    ("typed", "chance"),
    [
        *((typed, 0.55) for typed in ("1d20+5", "d20+5", "5+d20", "+5")),
        *((typed, 0.675) for typed in ("5+d4", "d4+5", "d4+d20+5")),
        ("5+d6", 0.725),
        ("2d20kh1+5", 0.7975),
    ],
)
def test_to_hit_is_the_same_in_strike_and_fight(typed, chance):
    builds = pd.DataFrame({"Build": ["A"], "To Hit": [typed], "Damage": ["d8"]})
    found = [
        rt.strike(rows_from=builds, armor=15, rerolls=0),
        rt.strike(bonus=typed, damage="d8", armor=15, rerolls=0),
        rt.fight(rows_from=builds, foe_defense=15, foe_hp=1, rounds=1),
    ]
    assert [table.psuccess.item() for table in found] == pytest.approx([chance] * 3)


def test_a_whole_roll_under_to_hit_takes_advantage_and_crits_as_any_d20(ok):
    Path("builds.csv").write_text("Build,To Hit,Damage\nA,1d20+5,d8\nB,+5,d8\n")
    table = rt.strike(rows_from="builds.csv", armor=15)
    assert table.mean_damage[:3].tolist() == table.mean_damage[3:].tolist()
    assert table.psuccess.tolist() == pytest.approx([0.3025, 0.55, 0.7975] * 2)
    ok("strike --rows-from builds.csv -o page.html")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--roll 2d10 --bonus d20+5", "Write the bonus as 5"),
        ("--roll d20+2 --bonus d20+5", "whole attack roll"),
        ("--bonus 2+2d6", "give it as the roll"),
    ],
)
def test_strike_asks_about_two_whole_rolls(refused, options, cause):
    assert cause in refused(f"strike {options}")
