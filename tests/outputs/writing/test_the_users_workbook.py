"""A workbook is the user's document: it can be sorted, edited, kept and refreshed."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import rerolltables as rt
from tests.helpers import ROOT, grid_rows
from tests.outputs.writing.test_workbooks import faults, words

BUILDS = "Build,To Hit,Damage,Notes\nDuelist,+7,d6+4,\nBrute,+5,2d6+4,slow\nArcher,+10,d8+1,\n"
MONSTERS = "Monster,AC\nRat,10\nKnight,21\nOgre,14\n"
LEVELS = """Build,Level,Weapon,Attacks,Bonus,Damage
Knife,1,Main,1,5,d6+3
Knife,1,Off hand,1,5,d6
Knife,5,Main,2,7,d6+4
Knife,5,Off hand,1,7,d6
Maul,1,Maul,1,5,2d6+3
Maul,5,Maul,2,7,2d6+4
"""
FIGHTS = "strike --rows-from builds.csv --rows-from monsters.csv --rerolls 0"


@pytest.fixture(autouse=True)
def lists():
    for name, text in ("builds", BUILDS), ("monsters", MONSTERS), ("levels", LEVELS):
        Path(f"{name}.csv").write_text(text)


def visible(sheet):
    return [row for at, row in enumerate(sheet["cells"]) if any(top <= at <= end for top, end in sheet["visible"])]


def kept_files(name="t"):
    return sorted(Path().glob(f"{name} 20*.xlsx"))


def edit(path, change):
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)


def test_sorting_and_filtering_keep_each_label_with_its_figures(office):
    table = rt.opposed(offense_die="100..400:100", offense_rerolls="0,2", defense_die="100,300", defense_rerolls="0,1")
    rt.write(table, "t.xlsx")
    axes = ["offense_rerolls", "offense_die", "defense_rerolls", "defense_die"]
    expected = table.set_index(axes).psuccess
    presses = [("sort", 1, False), ("sort", 3, False), ("filter", 1, 300), ("filter", 2, 0.8)]
    books = office(*[("t.xlsx", None, [], [("Grid", *press), ("Data", *press)]) for press in presses])
    for (action, field, value), book in zip(presses, books, strict=True):
        _, _, _, rerolls, dice, _, *rows = visible(book["Grid"])
        rows = [row for row in rows if isinstance(row[0], float)]
        if action == "sort":
            assert len(rows) == 8 and [row[field] for row in rows] == sorted((row[field] for row in rows), reverse=True)
        else:
            assert 0 < len(rows) < 8 and all(row[field] >= value for row in rows)
        for row in rows:
            assert row[2:6] == pytest.approx([expected[(*row[:2], rerolls[at], dice[at])] for at in range(2, 6)])
        header, *rows = visible(book["Data"])
        seen = pd.DataFrame(rows, columns=header).set_index(axes).psuccess
        assert seen.tolist() == pytest.approx(expected[seen.index].tolist())
        choices = {row[0]: row[1] for row in book["Lookup"]["cells"][4:8]}
        key = [choices[name.replace("_", " ").capitalize()] for name in axes]
        assert book["Lookup"]["cells"][4][4] == pytest.approx(expected[tuple(key)])


def test_the_best_of_a_row_moves_with_it(ok, office):
    ok(f"{FIGHTS} -o t.xlsx")
    (book,) = office(("t.xlsx", None, [], [("Grid", "sort", 1, True)]), resave=True)
    grid = book["Grid"]
    assert grid["cells"][0][0] == "Builds against monsters: mean damage" and grid["charts"] == 1
    names, expected = grid["cells"][3][1:4], rt.pivot("t.xlsx", best=True)
    assert [row[0] for row in grid["cells"][5:8]] == ["Knight", "Ogre", "Rat"]
    for row, cells in zip(grid["cells"][5:8], openpyxl.load_workbook("t.resaved.xlsx")["Grid"]["B6:D8"], strict=True):
        assert row[1:4] == pytest.approx(expected.loc[row[0], names].tolist()) and row[4] == expected.best[row[0]]
        assert [name for name, cell in zip(names, cells, strict=True) if cell.font.underline] == [row[4]]


def test_edit_a_list_and_add_a_sheet_in_libreoffice_and_refresh(run, ok, office):
    ok(f"{FIGHTS} --use armor=monsters.csv:AC --where Monster!=Ogre --decimals 2 -o t.xlsx")
    mean = "=AVERAGE(Results[mean_damage])"
    edits = [("builds", 1, 1, "+9"), ("monsters", 4, 0, "Wyrm"), ("monsters", 4, 1, 19), ("Mine", 0, 0, mean)]
    (book,) = office(("t.xlsx", None, edits), resave=True)
    assert book["Mine"]["cells"][0][0] == pytest.approx(rt.read("t.xlsx").mean_damage.mean())
    Path("t.resaved.xlsx").replace("t.xlsx")
    edited = Path("t.xlsx").read_bytes()
    Path("builds.csv").write_text(BUILDS.replace("+7", "+9"))
    Path("monsters.csv").write_text(MONSTERS + "Wyrm,19\n")
    ok(f"{FIGHTS} --where Monster!=Ogre -o expected.xlsx")
    for path in Path().glob("*.csv"):
        path.unlink()

    done = run("refresh t.xlsx")
    (kept,) = kept_files()
    assert done.status == 0 and kept.name in done.err and kept.read_bytes() == edited
    pd.testing.assert_frame_equal(rt.read("t.xlsx"), rt.read("expected.xlsx"))
    assert "Monster!=Ogre" in words(openpyxl.load_workbook("t.xlsx")["About"]) and not faults("t.xlsx")
    assert run("refresh t.xlsx").status == 0 and kept_files() == [kept]


def test_a_question_that_comes_up_in_a_refresh_is_answered_there(run, ok, refused):
    ok(f"{FIGHTS} -o t.xlsx")

    def add_a_column(book):
        book["builds"]["E1"], book["builds"]["E2"] = "Damage Bonus", 2

    edit("t.xlsx", add_a_column)
    before = Path("t.xlsx").read_bytes()
    assert '--use "damage=Damage+Damage Bonus"' in refused("refresh t.xlsx")
    assert Path("t.xlsx").read_bytes() == before and not kept_files()
    assert run('refresh t.xlsx --use "damage=Damage+Damage Bonus" --rerolls 1').status == 0
    assert rt.refresh("t.xlsx") == 9
    assert (rt.read("t.xlsx").damage[0], set(rt.read("t.xlsx").rerolls)) == ("d6+6", {1})


@pytest.mark.parametrize(
    "text",
    [
        "Name;Offense Die;Offense Rerolls;Weight\n007;d100;1,5;2,50\n=1+1;200;0..1;1,5\n",
        'Name,Offense Die,Offense Rerolls\nA,100,1\nB,1,000,2\n"C\x0b_x0041_ ",300,\nD,400,1\n',
    ],
)
def test_a_refresh_of_an_untouched_workbook_changes_nothing(ok, text):
    Path("data.csv").write_text(text)
    ok("opposed --rows-from data.csv --defense-die 100 --defense-rerolls 0 --keep-going -o t.xlsx")
    before = rt.read("t.xlsx")
    ok("refresh t.xlsx")
    after, good = rt.read("t.xlsx"), before.psuccess.notna()
    assert after.psuccess.notna().tolist() == good.tolist() and not kept_files() and not faults("t.xlsx")
    pd.testing.assert_frame_equal(after[good], before[good], check_dtype=False)


def test_a_merged_cost_still_counts_once_after_a_refresh():
    book = openpyxl.Workbook()
    for row in ["Squad", "A", "Points"], ["Line", 2, 120], [None, 3, None], ["Guns", 1, 50]:
        book.active.append(row)
    for cells in "A2:A3", "C2:C3":
        book.active.merge_cells(cells)
    book.save("squads.xlsx")
    profile = {"hit": 3, "strength": 4, "ap": 0, "damage": 1, "buff": "none"}
    rt.write(rt.attack(rows_from="squads.xlsx", together="Squad", cost="Points", **profile), "t.xlsx")
    rt.refresh("t.xlsx")
    assert rt.read("t.xlsx").cost.tolist() == [120, 50] and not faults("t.xlsx")


def test_refresh_refuses_what_it_cannot_compute_and_changes_nothing(ok, refused):
    ok(f"{FIGHTS} -o t.xlsx")
    ok("query t.xlsx -o queried.xlsx")
    Path("cut.xlsx").write_bytes(Path("t.xlsx").read_bytes()[:3000])
    Path("text.xlsx").write_text("a,b\n")
    openpyxl.Workbook().save("theirs.xlsx")
    shutil.copy(ROOT / "tests/saved/format-1/table.xlsx", "old.xlsx")
    edit("t.xlsx", lambda book: book.remove(book["monsters"]))
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    causes = {"cut": "cannot be read as a workbook", "text": "not an xlsx workbook", "theirs": "did not write it"}
    causes |= {"old": "earlier release", "t": "the sheet monsters held your list", "queried": "already computed"}
    for name, cause in (causes | {"absent": "cannot be read"}).items():
        assert cause in refused(f"refresh {name}.xlsx")
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_an_edited_workbook_is_kept_and_an_untouched_one_is_replaced(ok, run):
    for _ in range(2):
        ok("faces -o t.xlsx")
    assert not kept_files()
    for count in 1, 2:
        edit("t.xlsx", lambda book: book.create_sheet("Mine"))
        assert "kept beside the new one" in run("faces -o t.xlsx").err and len(kept_files()) == count
    assert all("Mine" in openpyxl.load_workbook(path) for path in kept_files())
    edit("t.xlsx", lambda book: book.create_sheet("Mine"))
    with pytest.warns(UserWarning, match="kept beside"):
        rt.write(rt.faces(), "t.xlsx")


def test_a_build_keeps_an_edited_workbook_and_calculator(ok, run):
    Path("r.toml").write_text('format_version = 1\ncalculator = true\nformats = ["xlsx"]\n[[table]]\ntable = "faces"')
    ok("build r.toml -o .")
    ok("build r.toml -o .")
    assert not kept_files("*")
    for name in "faces", "calculator":
        edit(f"{name}.xlsx", lambda book: book.create_sheet("Mine"))
    assert run("build r.toml -o .").err.count("kept beside") == len(kept_files("*")) == 2


def test_standard_input_is_not_replaced():
    with Path("builds.csv").open("rb") as file:
        command = [sys.executable, "-m", "rerolltables", "strike", "--rows-from", "-", "-o", "builds.csv"]
        done = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert done.returncode == 2 and "would be lost" in done.stderr and Path("builds.csv").read_text() == BUILDS


def test_zip64_is_used_only_for_a_part_that_needs_it(monkeypatch):
    def versions():
        with zipfile.ZipFile("t.xlsx") as archive:
            return {part.extract_version for part in archive.infolist()}

    table = rt.check(target="1..200")
    rt.write(table, "t.xlsx")
    with zipfile.ZipFile("t.xlsx") as archive:
        largest = max(part.file_size for part in archive.infolist())
    for limit, expected in (largest, {20}), (largest - 1, {20, 45}):
        monkeypatch.setattr("zipfile.ZIP64_LIMIT", limit)
        rt.write(table, "t.xlsx")
        assert versions() == expected and len(rt.read("t.xlsx")) == len(table)


@pytest.mark.parametrize("together", ["Build", "Build,Level", "level, build"])
def test_levels_are_never_added_into_one_turn(ok, together):
    ok(f"strike --rows-from levels.csv --together '{together}' --armor 15 --rerolls 0 -o t.xlsx")
    assert rt.read("t.xlsx").mean_damage.tolist() == pytest.approx([5.85, 12.55, 5.85, 15])
    rows = grid_rows("t.xlsx")
    assert rows[0][0] == "Builds, by level: mean damage" and rows[3][1:3] == ("Knife", "Maul")
    assert [(row[0], row[3]) for row in rows[5:]] == [(1, None), (5, "Maul")]


def test_data_is_a_table_with_the_names_first_and_the_pivot_has_no_subtotals(ok, office):
    ok("strike --rows-from levels.csv --armor 15 --rerolls 0 -o t.xlsx")
    data = openpyxl.load_workbook("t.xlsx")["Data"]
    assert next(data.values)[:3] == ("Build", "Level", "Weapon") and data.tables["Results"].ref == data.dimensions
    ok("strike --rows-from builds.csv --armor 15 --rerolls 0,1 -o u.xlsx")
    ok("pivot u.xlsx --rows bonus,Build --cols rerolls -o u2.xlsx")
    levels, bonuses = (book["Pivot"]["pivots"][0] for book in office(("t.xlsx", None), ("u2.xlsx", None)))
    figures = [cell for row in levels["cells"][levels["corner"][0] :] for cell in row[levels["corner"][1] :] if cell]
    assert sorted(figures) == pytest.approx(sorted(rt.read("t.xlsx").mean_damage))
    assert [row[0] for row in bonuses["cells"][bonuses["corner"][0] :]] == [5, 7, 10]


def test_nothing_is_marked_where_nothing_is_best():
    rows = [pd.DataFrame({"Name": ["A", "B"], f"{side}_die": [100, 200]}) for side in ("offense", "defense")]
    table = rt.worth(rows_from=rows, offense_rerolls=0, defense_rerolls=0)
    rt.write(table, "t.xlsx")
    assert "best" not in words(openpyxl.load_workbook("t.xlsx")["Grid"]).split()
    assert "best" not in rt.pivot(table, best=True) and "best" in rt.pivot(table, highest=True)


def test_a_whole_recipe_is_one_workbook_that_can_be_refreshed(ok, office):
    ok("build wargame -o all.xlsx")
    ok("build wargame -o each --format parquet")
    assert not faults("all.xlsx")
    (book,) = office(("all.xlsx", None))
    assert set(book) == {"Contents", *(row[0] for row in book["Contents"]["cells"][2:])}
    for path in Path("each").iterdir():
        pd.testing.assert_frame_equal(rt.read(f"all.xlsx#{path.stem} data"), rt.read(path), check_dtype=False)
    ok("refresh all.xlsx")
    (again,) = office(("all.xlsx", None))
    assert list(again) == list(book)
    assert all(again[name]["cells"] == book[name]["cells"] for name in book if name.endswith(" data"))


def test_a_column_that_is_filled_in_later_replaces_the_option_that_filled_it(run, ok):
    Path("monsters.csv").write_text(MONSTERS + "Troll,\n")
    ok(f"{FIGHTS} --armor 12 -o t.xlsx")
    edit("t.xlsx", lambda book: book["monsters"].cell(5, 2, 19))
    assert "only after a refresh" in rt.read("t.xlsx").attrs["notes"][-1]
    assert run("refresh t.xlsx").status == 0 and rt.read("t.xlsx").armor[:4].tolist() == [10, 21, 14, 19]


def test_an_option_that_overruled_a_column_still_does_after_a_refresh(ok):
    Path("monsters.csv").write_text("Monster,AC,Save Bonus\nRat,10,1\nOgre,14,2\n")
    ok("strike --rows-from monsters.csv --damage 8d6 --dc none,15 --armor 12 -o t.xlsx")
    ok("refresh t.xlsx")
    assert set(rt.read("t.xlsx").armor) == {12}


def test_lists_that_were_edited_and_refreshed_are_kept_when_the_first_command_runs_again(run, ok):
    ok(f"{FIGHTS} -o t.xlsx")
    edit("t.xlsx", lambda book: book["monsters"].append(["Wyrm", 19]))
    run("refresh t.xlsx")
    kept_files()[0].unlink()
    ok("refresh t.xlsx")
    assert "kept beside" in run(f"{FIGHTS} -o t.xlsx").err and "Wyrm" in set(rt.read(kept_files()[0]).Monster)
