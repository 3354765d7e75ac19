"""A matchup has one chance in all the tables that accept it, under the same rules."""

from random import Random

import pandas as pd
import pytest

import rerolltables as rt

SIZES = (4, 6, 12, 20, 20, 20, 24, 30, 50, 100, 100, 150)


def random_matchup(rng):
    """The attack as typed, its size if it is one die, and the defense. No natural 1 or 20 changes a result."""
    die, bonus, rerolls = rng.choice(SIZES), rng.randint(0, 5), rng.choice(["", "(1x)", "(-2x)"])
    spellings = [f"d{die}{rerolls}+{bonus}", f"1D{die} + {bonus}{rerolls}"]
    if die >= 20:
        spellings.append(f"{bonus}+d{die}{rerolls}")
    if die == 20:
        spellings.append(f"+{bonus}")
    attack = rng.choice(spellings)
    if rng.random() < 0.25:
        attack, die = rng.choice([f"{bonus}+2d6", f"4dF+{bonus}", f"{bonus}+d4", f"d4+d20+{bonus}"]), None
    number = bonus + (rng.randint(6, 12) if die in (20, None) else rng.randint(1, die))
    return attack, die, rng.choice([str(number), f"d{rng.choice(SIZES)}{rng.choice(['', '(1x)'])}"])


@pytest.mark.parametrize("tabletop", [None, True, False])
@pytest.mark.parametrize("seed", range(40))
def test_one_chance_in_every_table(seed, tabletop):
    attack, die, defense = random_matchup(Random(seed))
    matchup, is_number = f"{attack} vs {defense}", defense.isdecimal()
    listed = pd.DataFrame({"Matchup": [matchup]})
    rules = {None: "auto", True: "plain", False: "cogg"}[tabletop]
    tables = {
        "sequence": rt.sequence(steps=matchup, rerolls=0, tabletop=tabletop),
        "fight": rt.fight(attack=attack, damage=1, foe_defense=defense, foe_hp=1, rounds=1, rules=rules),
    }
    is_physical = tabletop is not False
    if die:
        tables["single dice"] = (rt.target if is_number else rt.opposed)(rows_from=listed, tabletop=tabletop)
        is_physical = bool(tables["single dice"].low_face.item())
    if not is_number:
        tables["contest"] = rt.contest(rows_from=listed, offense_rerolls=0, low_face=int(is_physical))
    elif is_physical:
        tables["check"] = rt.check(rows_from=listed, rerolls=0)
        if die == 20 or "d4+d20" in attack or attack.endswith("+d4"):
            tables["strike"] = rt.strike(bonus=attack, armor=defense, rerolls=0, damage=1)
    chance = rt.calc(matchup, tabletop=tabletop).psuccess.item()
    found = {name: table.psuccess.item() for name, table in tables.items()}
    assert found == pytest.approx(dict.fromkeys(tables, chance), abs=1e-12), matchup


def test_a_d100_in_strike_does_not_hit_from_20_up_unasked():
    with pytest.raises(rt.InputError, match='add crit="100"'):
        rt.strike(roll="d100", bonus=0, armor=45)
    assert rt.strike(roll="d100", bonus=0, armor=45, crit=100, rerolls=0).psuccess[0] == pytest.approx(0.56)


@pytest.mark.parametrize("table", [rt.check, rt.strike])
def test_a_bonus_is_not_taken_for_the_whole_roll(table):
    with pytest.raises(rt.InputError, match=r"like d20\+5"):
        table(roll="+5")


@pytest.mark.parametrize("line", ["strike --bonus {}", "strike --roll d20+{}", "fight --attack {}"])
def test_an_attack_says_that_bonus_dice_are_not_rerolled(run, line):
    for bonus in "5", "5+d4":
        assert ("Bonus dice are rolled once." in run(f"{line.format(bonus)} --rerolls 1").err) == ("d4" in bonus)


@pytest.mark.parametrize("table", [rt.strike, rt.fight])
@pytest.mark.parametrize("cell", ["+7 (x2)", "+7 x2", "+7 (2 attacks)"])
def test_a_count_of_attacks_beside_a_bonus_is_sent_to_its_own_column(table, cell):
    with pytest.raises(rt.InputError, match="column headed Attacks"):
        table(rows_from=pd.DataFrame({"To Hit": [cell], "Damage": ["d8"], "HP": [9], "AC": [12]}))


@pytest.mark.parametrize("plain", ["--rules plain", "--foe-defense d20"])
def test_it_does_not_say_so_under_rules_that_reroll_them(run, plain):
    assert "Bonus dice" not in run(f"fight --attack 5+d4 --rerolls 1 {plain}").err
