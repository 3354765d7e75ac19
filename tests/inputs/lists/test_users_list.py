"""A user's own lists: pairing them, their names, players' notation, and input that is easily misread."""

import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests import oracle
from tests.helpers import every_table, function_of, page_data, small

BUILDS = "Build,Offense\nBrute,d520\nDuelist,d400(2x)\nSoldier,d450(1x)\n"
MONSTERS = "Monster,Defense\nRat,d120(-1x)\nOgre,d420(-2x)\nKnight,d380(2x)\nDragon,d900(3x)\n"
WINNERS = {"Rat": "Duelist", "Ogre": "Duelist", "Knight": "Soldier", "Dragon": "Brute"}
BOTH = "opposed --rows-from builds.csv --rows-from monsters.csv"
HEADER = "Name,Offense Die,Offense Rerolls,Defense Die,Defense Rerolls"
OGRE = "Ogre,100,1,150,-2"


def chance(*matchup, **rules):
    return pytest.approx(float(oracle.opposed(*matchup, **rules)["psuccess"]), rel=1e-9)


def fights(text, **options):
    Path("rows.csv").write_text(text, encoding="utf-8")
    return rt.opposed(rows_from="rows.csv", **options)


def workbook(*rows):
    with xlsxwriter.Workbook("rows.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                if isinstance(cell, tuple):
                    sheet.write_formula(number, place, cell[0], None, cell[1])
                else:
                    sheet.write(number, place, cell)
    return "rows.xlsx"


@pytest.fixture(autouse=True)
def lists(in_empty_folder):
    Path("builds.csv").write_text(BUILDS)
    Path("monsters.csv").write_text(MONSTERS)


def test_two_lists_make_every_pair_in_order():
    table = rt.opposed(rows_from=["builds.csv", "monsters.csv"])
    assert list(table.columns) == [*rt.opposed(offense_die=1, defense_die=1), "Build", "Offense", "Monster", "Defense"]
    assert table.Monster.tolist() == list(WINNERS) * 3
    assert table.psuccess[10] == chance(450, 1, 380, 2) and f"{table.psuccess[10]:.2%}" == "57.04%"


@every_table
def test_every_table_takes_two_lists_that_both_have_a_name(name):
    first, second, *_ = KINDS[name].axes
    second = KINDS[name].twins.get(first, second)  # where both sides are alike, the second list is the other side's
    rest = [axis for axis in KINDS[name].axes if axis not in (first, second)]
    grid = function_of(name)(**small(name))
    chosen = {axis: grid[axis].drop_duplicates().tolist()[:2] for axis in (first, second)}
    for axis, values in chosen.items():
        pd.DataFrame({"name": [f"{axis} {value}" for value in values], axis: values}).to_csv(f"{axis}.csv", index=False)
    others = {axis: [None if pd.isna(grid[axis][0]) else grid[axis][0]] for axis in rest if axis in grid}
    table = function_of(name)(rows_from=[f"{first}.csv", f"{second}.csv"], **others)
    expected = function_of(name)(**chosen, **others)
    pd.testing.assert_frame_equal(table[expected.columns], expected)
    assert table[f"{second}_name"].tolist() == [f"{second} {value}" for value in table[second]]
    assert table["name"].tolist() == [f"{first} {value}" for value in table[first]]


@pytest.mark.parametrize("path", ["t.csv", "t.xlsx", "t.parquet"])
@pytest.mark.parametrize("line", [BOTH, "opposed --rows-from monsters.csv --rows-from builds.csv"])
def test_the_best_build_against_each_monster(ok, line, path):
    ok(f"{line} -o {path}")
    grid = rt.pivot(path, best=True)
    assert list(grid) == ["Brute", "Duelist", "Soldier", "best", "lead"]
    assert list(grid.best.items()) == list(WINNERS.items())
    assert grid.lead["Knight"] == pytest.approx(0.5704 - 0.5691, abs=1e-4)
    assert ok(f"pivot {path} --best").startswith("Monster,Brute,Duelist,Soldier,best,lead\nRat,")


def test_a_tie_names_both_and_one_column_has_no_lead():
    twins = pd.DataFrame({"name": ["A", "B", "C"], "offense": ["d9", "d9(0x)", "d2"]})
    table = rt.opposed(rows_from=[twins, "monsters.csv"])
    assert rt.pivot(table, best=True)[["best", "lead"]].values.tolist() == [["A and B", 0]] * 4
    assert rt.pivot(table, best=True, where="name=C").lead.isna().all()


def test_names_lead_in_every_format_for_people(ok):
    for ending in "xlsx", "md", "txt", "html":
        ok(f"{BOTH} -o t.{ending}")
    assert Path("t.md").read_text().startswith("| Build | Monster | offense_die |")
    lines = Path("t.txt").read_text().splitlines()
    assert lines[3].split()[:3] == ["Brute", "Rat", "d520"] and len({line.index("%") for line in lines[3:15]}) == 1
    assert page_data("t.html")["layout"] == {"rows": ["Monster"], "cols": ["Build"], "values": "psuccess"}
    rows = [row for row in openpyxl.load_workbook("t.xlsx")["Grid"].rows if row[0].value in WINNERS]
    assert {row[0].value: row[4].value for row in rows} == WINNERS
    assert [[cell.font.b for cell in row[1:4]].index(True) for row in rows] == [1, 1, 2, 0]
    (axes,) = rt.plot("t.xlsx").axes
    assert [label.get_text() for label in axes.get_xticklabels()] == list(WINNERS)
    assert [bars.get_label() for bars in axes.containers] == ["Brute", "Duelist", "Soldier"]


def test_rows_with_one_name_and_other_dice_stay_apart():
    Path("monsters.csv").write_text(MONSTERS + "Rat,d5\n")
    assert rt.pivot(rt.opposed(rows_from=["builds.csv", "monsters.csv"])).shape == (5, 3)


def test_a_chart_never_drops_a_dies_rerolls():
    builds = pd.DataFrame({"offense_die": [340, 520], "offense_rerolls": [5, 0]})
    table = rt.target(rows_from=builds, target="0..500:10")
    assert [line.get_label() for line in rt.plot(table, series="offense_die").axes[0].lines] == ["d340(5x)", "d520(0x)"]
    labels = rt.plot(rt.target(rows_from=builds, target=9)).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["d340(5x)", "d520(0x)"]


def test_ranking_different_dice_by_ehit_points_to_ehit_points(ok, run):
    ok(f"{BOTH} --points -o t.csv")
    for line in "pivot t.csv --best --values ehit", "query t.csv --sort -ehit", "plot t.csv --y ehit -o t.png":
        assert "ehit_points" in run(line).err
    assert "ehit" not in run("pivot t.csv --best --values ehit_points").err


def test_a_recipe_takes_a_list_of_lists(ok):
    Path("r.toml").write_text(
        'format_version = 1\n[[table]]\ntable = "opposed"\nformats = "csv"\n'
        'rows-from = ["builds.csv", [{ foe = "Imp", roll = "d50" }]]\nuse = { defense = "roll" }\n'
    )
    ok("build r.toml")
    assert rt.read("r/opposed.csv")[["defense_die", "foe"]].values.tolist() == [[50, "Imp"]] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Name,Matchup\nOgre,d100(1x) vs d150(-2x)",
        "Name,Matchup\nOgre,d100(1x) vs d150(-2x): 78% (6% 45% 85%)",
        "Name,Offence,Defence\nOgre,1D100 (+1x),d150(−2x)",
        "Name,Offense,Offense Rerolls,Defense\nOgre,100,1,d150(-2x)",
        f"{HEADER}\nOgre,1d100,1,1d150,-2\n\nUpdated in May",
        f"{HEADER}\n{OGRE}\n,,,,\nSource: page 3 of the wiki,,,,\nAsk Sam",
        f",Offense,,Defense,\nName,Die,Rerolls,Die,Rerolls\n{OGRE}",
        f"My fights\nName,Offense,Offense,Defense,Defense\n,Die,Rerolls,Die,Rerolls\n{OGRE}",
        f"{HEADER},Modifier\n{OGRE},",
        f"{HEADER},Modifier,Modifier (old)\n{OGRE},0,20",
        f"{HEADER}\nOgre,100.00000000000001,0.9999999999999999,150,-2",
    ],
)
def test_ordinary_ways_to_write_one_fight(text):
    assert fights(text)[["Name", "psuccess"]].values.tolist() == [["Ogre", chance(100, 1, 150, -2)]]


@pytest.mark.parametrize("header", ["Modifier (points)", "Modifier [pts]", "modifier_points", "Mod (+/-)"])
def test_a_header_with_a_unit(header):
    assert fights(f"{HEADER},{header}\n{OGRE},+20").psuccess[0] == chance(100, 1, 150, -2, 20)


def test_modifiers_in_notation_add_up_and_ranges_make_rows():
    table = fights("Offense,Defense,Modifier\nd20+5,d20+2,1\nd6..8:2(0..1x),d4,-1..0")
    rows = [[20, 0, 4], *([die, rerolls, bonus] for die in (6, 8) for rerolls in (0, 1) for bonus in (-1, 0))]
    assert table[["offense_die", "offense_rerolls", "modifier"]].values.tolist() == rows
    assert rt.target(rows_from=pd.DataFrame({"matchup": ["d20(1x) vs 15"]}), tabletop=True).psuccess[0] == 0.51


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{HEADER}\nOgre,1.000,1,150,-2", "thousands or decimals"),
        (f"{HEADER}\nOgre,d1.000,1,150,-2".replace(",", "\t"), "thousands or decimals"),
        (HEADER.replace(",", ";") + "\nOgre;1,000;0,5;150;0", "thousands or decimals"),
        ("Matchup\nd1.000 vs d5", "thousands or decimals"),
        (f"{HEADER},Modifier\n{OGRE},#REF!", "the error #REF!"),
        (f"{HEADER}\nOgre,100,3-Jan,150,-2", "into a date"),
        (f"{HEADER}\nOgre,100,2026-01-03,150,-2", "1..3"),
        ("Offense,Defense\nd100,200", "use the table target"),
        ("Offense,Offense Rerolls,Defense\nd100(1x),2,d5", "both give offense_rerolls"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(rt.InputError, match=re.escape(cause)):
        fights(text)


@pytest.mark.parametrize("line", ["opposed --offense-die 1.000", "calc 'd1.000 vs d5'", "target --where target=1.000"])
def test_a_dotted_thousand_is_refused_everywhere(refused, line):
    assert "write 1000 or 1" in refused(line)


@pytest.mark.parametrize(("saved", "cause"), [("#N/A", "the error #N/A (cell F2)"), ("", "no saved value (cell F2)")])
def test_a_formula_that_failed_is_refused_by_its_cell(refused, saved, cause):
    workbook([*HEADER.split(","), "Modifier"], ["Ogre", 100, 1, 150, -2, ("=VLOOKUP(1,A1:B1,2,0)", saved)])
    assert cause in refused("opposed --rows-from rows.xlsx")


def test_a_formulas_float_noise_and_a_resaved_apostrophe(ok):
    workbook(HEADER.split(","), ["'=1+1", ("=100*1.1", 110.00000000000001), 1, 150, -2])
    row = ok("opposed --rows-from rows.xlsx").splitlines()[1]
    assert row.startswith("110,1,150") and row.endswith(",'=1+1")


@pytest.mark.parametrize("label", ["Total", "GRAND TOTAL:", "Total (2 fights)", ""])
def test_a_row_of_totals_is_kept_without_results(label):
    table = fights(f"{HEADER}\n{OGRE}\nTotal War,100,0,100,3\n{label},200,1,250,1")
    assert "row 4 only adds up" in table.attrs["notes"][-1]
    assert table.psuccess.isna().tolist() == table.problem.notna().tolist() == [False, False, True]


def test_the_columns_taken_are_said_and_can_be_chosen(run):
    Path("rows.csv").write_text("Skill,Tries,Target,Rules,dice\n3,1,2,see the book,\n")
    assert (
        "rows.csv: the axes are from Skill as skill; Target as target."
        in run("fudge --rows-from rows.csv --strategy risky").err
    )
    for use, options, skill in ({"skill": "tries"}, {}, 1), ("skill=", {"skill": 2}, 2):
        table = rt.fudge(rows_from="rows.csv", use=use, strategy="risky", **options)
        assert table[["dice", "skill", "your_Skill"]].values.tolist() == [[4, skill, 3]]
    assert rt.modifier(rows_from="rows.csv", die=6, rerolls=0, modifier=0).Rules[0] == "see the book"
    assert "Did you mean" in run("fudge --rows-from rows.csv --use skil=Tries").err


BAD = f"{HEADER}\nImp,0,0,5,0\n{OGRE}\nBat,5,x,5,\nElf,0,0,9,0\n"


def test_all_bad_rows_are_listed_at_once(run):
    Path("rows.csv").write_text(BAD)
    outcome = run("opposed --rows-from rows.csv")
    assert outcome.status == 2 and "--keep-going" in outcome.err
    assert re.findall(r"rows? [^,]+, column [\w ]+", outcome.err) == [
        "rows 2 and 5, column Offense Die",
        "row 4, column Offense Rerolls",
        "row 4, column Defense Rerolls",
    ]


@pytest.mark.parametrize("path", ["t.csv", "t.xlsx", "t.parquet", "parts/"])
def test_keep_going_keeps_bad_rows_through_every_format(ok, run, path):
    Path("rows.csv").write_text(BAD)
    assert "Note: rows.csv: rows 2 and 5" in run(f"opposed --rows-from rows.csv --keep-going -o {path}").err
    table = rt.read(path)
    assert table.psuccess.notna().tolist() == table.problem.isna().tolist() == [False, True, False, False]
    assert table.offense_die.fillna(-1).tolist() == [-1, 100, 5, -1] and "'0' is outside" in table.problem[0]
    for line in f"pivot {path}", f"plot {path} -o t.png", f"query {path} -o t.html", f"query {path} -o t.md":
        ok(line)


def test_keep_going_in_a_listing_and_past_a_joint_limit():
    faces = rt.faces(rows_from=pd.DataFrame({"die": [2, 0, 3]}), rerolls=0, keep_going=True)
    assert faces.face.fillna(-1).tolist() == [1, 2, -1, 1, 2, 3]
    rows = pd.DataFrame({"dice": [13, 2], "die": 10, "skill": 0, "target": 20})
    pools = rt.pool(rows_from=rows, strategy="risky", keep_going=True)
    assert "13d10 is past" in pools.problem[0] and pools.psuccess[1] == pytest.approx(0.01)
    with pytest.raises(rt.InputError, match=r"13d10 is past.*No row of the DataFrame can be computed"):
        rt.pool(rows_from=rows[:1], strategy="risky", keep_going=True)


def test_a_tabletop_workbook_is_recomputed_under_its_own_rule(ok, run):
    ok("opposed --offense-die 20 --defense-die 20 --tabletop -o t.xlsx")
    assert ok("opposed --rows-from t.xlsx") == ok("query t.xlsx")
    ok("opposed --offense-die 20 --defense-die 20 --cogg -o t.csv")
    assert "start at 1, but the column low_face says otherwise" in run("opposed --rows-from t.csv --tabletop").err


def test_one_axis_in_both_lists_is_refused(refused):
    Path("dice.csv").write_text("die\n6\n")
    assert "both give die" in refused("faces --rows-from dice.csv --rows-from dice.csv")


def test_a_condition_on_a_users_column_that_has_the_name_of_an_axis(ok):
    Path("rows.csv").write_text("Name,Attacks,edition\nBolter,2,deluxe\nPistol,1,plain\n")
    options = "--hit 3 --wound 4 --ap 0 --damage 1 --save 4 --wounds 1 --buff none --use edition="
    assert ok(f"attack --rows-from rows.csv {options} --where your_edition=deluxe --columns Name").split() == [
        "Name",
        "Bolter",
    ]
