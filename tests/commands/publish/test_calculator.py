"""The committed calculator is current, and in real LibreOffice it agrees with the engine."""

import random
import re
import shutil
from zipfile import ZipFile

import openpyxl
import pytest

import rerolltables as rt
from rerolltables.commands.publish.calculator import write_calculator
from tests.helpers import ROOT

COMMITTED = ROOT / "data" / "calculator.xlsx"
FIRST = 5
RESULTS = ["psuccess", "mhit", "lowhit", "hihit"]


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def typed(office, rows):
    shutil.copyfile(COMMITTED, "calculator.xlsx")
    edits = [("Matchups", row, at, cell) for row, cells in enumerate(rows, FIRST) for at, cell in enumerate(cells, 1)]
    (book,) = office(("calculator.xlsx", None, edits), shown=["Matchups"])
    return [row[8:13] for row in book["Matchups"]["cells"][FIRST:]], book["Matchups"]["shown"][FIRST:]


def test_the_committed_calculator_is_current_small_and_plain(tmp_path):
    write_calculator(tmp_path / "new.xlsx")
    assert parts("new.xlsx") == parts(COMMITTED), "run: python3 scripts/run.py build"
    assert COMMITTED.stat().st_size < 200_000
    formulas = " ".join(re.findall("<f>(.*?)</f>", parts(COMMITTED)["xl/worksheets/sheet1.xml"].decode()))
    old = "ABS AND IF IFERROR INDEX INT ISBLANK ISNUMBER MAX MIN N OR ROUND SUMPRODUCT "
    old += "LEFT LEN LOWER MID RIGHT SUBSTITUTE TRIM VALUE"
    assert set(re.findall(r"([\w.]+)\(", formulas)) == set(old.split())


def test_a_preview_shows_its_examples():
    row = list(openpyxl.load_workbook(COMMITTED, data_only=True)["Matchups"].values)[FIRST + 1]
    assert row[1:5] == (100, 1, 150, -2)
    assert row[8:12] == pytest.approx((0.783034, 0.448358, 0.06, 0.85), abs=1e-6)


def random_matchup(rng):
    def side():
        return [rng.randint(1, rng.choice([6, 100, 2000])), rng.choice([0, 1, -2, 0.5, -3.25, rng.randint(-50, 50)])]

    offense, rules = side(), [rng.choice(["", rng.randint(-60, 60)]), rng.choice(["", "no", "yes"])]
    return offense + ([*side(), ""] if rng.random() < 0.7 else ["", "", rng.randint(-2, offense[0] + 2)]) + rules


def test_new_inputs_give_the_engines_answers(office):
    rng = random.Random(1)
    rows = [[100, "", "", "", 80, "", ""], [20, 0, "", "", 1, "", "yes"], [2000, -1, 2000, 1, "", 2500, ""]]
    rows += [
        [2000, 50, 2000, -50, "", "", ""],
        [1000, -9, "", "", 990, "", ""],
        *([die, 1, other, 0, "", "", ""] for die, other in ((100, 20), (6, 100), (24, 30), (20, 21))),
        *([die, 1, "", "", 12, "", ""] for die in (24, 25, 30)),
        *(random_matchup(rng) for _ in range(38)),
    ]
    results, shown = typed(office, rows)
    for (die, rerolls, other, other_rerolls, target, modifier, switch), found in zip(rows, results, strict=True):
        matchup = f"d{die}({rerolls or 0}x) vs " + (f"d{other}({other_rerolls}x)" if other else str(target))
        expected = rt.calc(matchup, modifier=modifier or 0, tabletop={"yes": True, "no": False}.get(switch))[
            RESULTS
        ].iloc[0]
        assert found[4] == "" and [cell == "" for cell in found[:4]] == expected.isna().tolist(), matchup
        assert [cell for cell in found[:4] if cell != ""] == pytest.approx(
            expected.dropna().tolist(), rel=1e-9, abs=0
        ), matchup
    assert [row[8] for row in shown[1:4]] == ["100.00%", "100.00%", ">99.99%"]
    # LibreOffice applies a conditional format only when it draws.
    ((area, (rule,)),) = (
        (str(one.sqref), one.rules) for one in openpyxl.load_workbook(COMMITTED)["Matchups"].conditional_formatting
    )
    assert (area, rule.dxf.numFmt.formatCode) == ("I6:I55", '"<0.01%"')


def test_bad_input_shows_a_message_and_no_number(office):
    good = [100, 0, 100, 0, "", "", ""]
    changes = [
        (0, "2d6"),
        (0, "d6+1"),
        (0, "d"),
        (0, "d2001"),
        (0, 2001),
        (0, 2.5),
        (0, ""),
        (1, "x"),
        (1, "2x2"),
        (1, 51),
        (2, 0),
        (2, ""),
        (3, "=1/0"),
        (4, 5),
        (5, 0.5),
        (6, "si"),
    ]
    results, _ = typed(office, [[*good[:at], cell, *good[at + 1 :]] for at, cell in changes])
    assert all(row[:4] == [""] * 4 and len(row[4]) > 15 for row in results[: len(changes)])
    assert results[len(changes)] == [""] * 5


def test_it_takes_a_name_and_players_spellings(office):
    spellings = [["d100", "1x", "d150", "-2x"], ["1D100", "+1X", " D150 ", "−2x"], ["100", "1", "150", "-2"]]
    results, shown = typed(office, [[*row, "", "", ""] for row in spellings])
    for row in results[:3]:
        assert row[:4] == pytest.approx([0.783034, 0.448358, 0.06, 0.85], abs=1e-6) and row[4] == ""
    assert shown[0][0] == "Axe against an ogre"
    (book,) = office(("calculator.xlsx", None, [("Matchups", FIRST + 9, 0, "Only a name")]))
    assert book["Matchups"]["cells"][FIRST + 9][:13] == ["Only a name", *[""] * 12]
