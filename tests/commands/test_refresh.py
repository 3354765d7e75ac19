from pathlib import Path

import pytest

import rerolltables as rt

FOES = "Monster,To Hit,Damage,AC,HP\nHulk,+9,2d8+3,12,70\n"
FIGHTER = "--attack +5 --damage d8+3 --hp 30 --defense 15"


def test_a_lone_list_of_foes_stays_the_foes(ok):
    Path("foes.csv").write_text(FOES)
    ok(f"fight --rows-from foes.csv {FIGHTER} -o t.xlsx")
    for _ in range(3):
        assert rt.read("t.xlsx").psuccess.tolist() == [pytest.approx(0.000566, abs=5e-7)]
        ok("refresh t.xlsx")
