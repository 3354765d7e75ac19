import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import rerolltables as rt
from tests.helpers import ROOT

FOES = "Monster,To Hit,Damage,AC,HP\nHulk,+9,2d8+3,12,70\n"
FIGHTER = "--attack +5 --damage d8+3 --hp 30 --defense 15"


def test_a_lone_list_of_foes_stays_the_foes(ok):
    Path("foes.csv").write_text(FOES)
    ok(f"fight --rows-from foes.csv {FIGHTER} -o t.xlsx")
    for _ in range(3):
        assert rt.read("t.xlsx").psuccess.tolist() == [pytest.approx(0.000566, abs=5e-7)]
        ok("refresh t.xlsx")


def edit(sheet, **cells):
    book = openpyxl.load_workbook("t.xlsx")
    for place, value in cells.items():
        book[sheet][place] = value
    book.save("t.xlsx")


def refreshed(run, options=""):
    outcome = run(f"refresh t.xlsx {options}")
    assert outcome.status == 0, outcome.err
    return rt.read("t.xlsx")


@pytest.mark.parametrize("path", sorted((ROOT / "tests/saved/workbook-1").glob("*.xlsx")), ids=lambda path: path.stem)
def test_a_workbook_of_version_2_refreshes_to_the_rows_that_it_holds(path, ok):
    shutil.copy(path, "t.xlsx")
    held = rt.read("t.xlsx")
    figures = [name for name in held.columns if name != "rules"]
    for _ in range(2):
        ok("refresh t.xlsx")
        pd.testing.assert_frame_equal(rt.read("t.xlsx")[figures], held[figures], rtol=1e-12)


def test_only_a_new_column_is_decided(run, ok):
    Path("b.csv").write_text("Build,To Hit,Damage,Swings\nRogue,+5,d8,2\n")
    ok("strike --rows-from b.csv --ignore Swings --armor 15 --rerolls 0 -o t.xlsx")
    edit("b", E1="AC", E2=11, F1="Crit Range", F2="19-20")
    table = refreshed(run)
    assert table[["attacks", "armor", "crit", "psuccess"]].to_numpy().tolist() == [[1, 11, 19, pytest.approx(0.75)]]
    edit("b", G1="Armor", G2=18)
    assert "'Armor' could be it too" in run("refresh t.xlsx").err
    assert refreshed(run, "--use armor=Armor").armor.tolist() == [18]


def test_a_column_that_said_nothing_is_decided_once_it_does(run, ok):
    Path("b.csv").write_text("Build,To Hit,Damage,Damage Bonus\nRogue,+5,d8,0\n")
    ok("strike --rows-from b.csv --armor 15 --rerolls 0 -o t.xlsx")
    edit("b", D2=3)
    assert "is the column 'Damage Bonus' to be added" in run("refresh t.xlsx").err


def test_a_chosen_column_that_is_renamed_is_asked_about(run, ok):
    Path("b.csv").write_text("Build,To Hit,Damage,Mod\nRogue,+5,d8,3\n")
    ok("strike --rows-from b.csv --use damage=Damage+Mod --armor 15 --rerolls 0 -o t.xlsx")
    edit("b", D1="Might")
    assert "the column Mod was used for damage, and is gone" in run("refresh t.xlsx").err
    assert refreshed(run, "--use damage=Damage+Might").damage.tolist() == ["d8+3"]


def test_the_sides_can_be_stated_and_changed(run, ok, refused):
    Path("foes.csv").write_text(FOES)
    Path("us.csv").write_text("Name,To Hit,Damage,AC,HP\nKnight,+5,d8+3,15,30\n")
    ok("fight --rows-from foes.csv --rows-from us.csv --list-sides defender,attacker -o t.xlsx")
    assert refreshed(run).psuccess.tolist() == [pytest.approx(0.000566, abs=5e-7)]
    assert refreshed(run, "--list-sides attacker,defender").plose.tolist() == [pytest.approx(0.000566, abs=5e-7)]
    assert "one side for each list" in refused("fight --rows-from foes.csv --list-sides attacker,defender")
    assert "Choose from: attacker, defender, both" in refused("fight --rows-from foes.csv --list-sides left")
