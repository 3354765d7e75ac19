import gc
import json
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.outputs.writing.save import FORMATS
from rerolltables.rows.files.output_options import OutputOptions
from tests.helpers import ROOT, every_table, function_of, small

NOTES = [
    "=1+1",
    "'=quoted",
    "'plain",
    "007",
    "+1",
    "a,b;c",
    'say "hi"',
    "two\nlines",
    " padded ",
    "Zoë 龍",
    "_x0041_",
    "<r>x</r>",
    None,
]


@every_table
@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("t.parquet", {}),
        ("parts/", {}),
        ("t.xlsx", {}),
        ("t.csv", {"decimals": "full"}),
        ("t.csv", {"decimals": "full", "decimal_comma": True}),
        ("t.tsv", {"decimals": "full"}),
    ],
    ids=str,
)
def test_round_trip(name, path, options):
    table = function_of(name)(**small(name))
    assert rt.write(table, path, **options) == len(table)
    again = rt.read(path)
    pd.testing.assert_frame_equal(again, table, rtol=1e-15 if path == "t.xlsx" else 0, atol=0)
    assert again.attrs["rerolltables"]["table"] == name


@pytest.mark.parametrize("path", ["t.csv", "t.tsv", "t.xlsx", "t.parquet"])
@pytest.mark.parametrize("decimal_comma", [False, True])
def test_a_users_columns_round_trip(path, decimal_comma):
    rows = pd.DataFrame({"die": 6, "rerolls": 1, "@note": NOTES, "cost": 1.5, "count": range(len(NOTES))})
    table = rt.equivalence(rows_from=rows)
    rt.write(table, path, decimals="full", decimal_comma=decimal_comma)
    pd.testing.assert_frame_equal(rt.read(path), table)
    pd.testing.assert_frame_equal(rt.equivalence(rows_from=path), table)


def test_csv_is_plain_ascii_with_fixed_decimals(ok):
    assert ok("target --offense-die 100 --offense-rerolls -0.5,0 --target 80,200 --points").splitlines() == [
        "offense_die,offense_rerolls,target,modifier,low_face,ties,psuccess,mhit,lowhit,hihit,ehit,ptie,"
        "mhit_points,lowhit_points,hihit_points,ehit_points",
        "100,-0.5,80,0,0,lose,0.118616,0.099504,0.010000,0.180000,0.011803,0.006960,9.950413,1,18,1.180276",
        "100,-0.5,200,0,0,lose,0.000000,,,,0.000000,0.000000,,,,0.000000",
        "100,0,80,0,0,lose,0.198020,0.105000,0.010000,0.190000,0.020792,0.009901,10.500000,1,19,2.079208",
        "100,0,200,0,0,lose,0.000000,,,,0.000000,0.000000,,,,0.000000",
    ]


@pytest.mark.parametrize(
    ("decimals", "least", "most"),
    [
        (6, "0.000001", "0.999999"),
        (2, "0.000001", "0.999999"),
        (0, "0.000001", "0.999999"),
        (14, "0.00000000000001", "0.99999999999999"),
    ],
)
def test_unlikely_is_not_impossible(ok, decimals, least, most):
    text = ok(
        f"target --offense-die 100 --offense-rerolls -50,50 --target -1,50,100 --columns psuccess --decimals {decimals}"
    )
    certain, tiny, impossible, _, huge, _ = text.split()[1:]
    assert (float(certain), float(impossible), tiny, huge) == (1, 0, least, most)


@pytest.mark.parametrize("decimals", ["0", "6", "9", "20", "full"])
def test_no_exponents_and_no_minus_zero(ok, decimals):
    line = (
        f"modifier --die 100000 --target 2,99999 --rerolls -50,1 --modifier -1,0 --rule ones,best --decimals {decimals}"
    )
    assert not re.search(r"\d[eE]|-0\.?0*(,|\n)|nan", ok(line))


def test_few_decimals_gain_digits_where_a_chance_would_be_lost(ok):
    assert ok("faces --die 100 --rerolls 0 --where face=2,50 --columns probability,at_least --decimals 1").split()[
        1:
    ] == ["0.01,0.99", "0.01,0.5"]
    assert ok("target --offense-die 1000 --offense-rerolls 5 --target 0 --columns ptie").split()[1] == "0.000001"


def test_full_width_formulas_are_guarded_too():
    table = rt.equivalence(
        rows_from=pd.DataFrame({"die": 6, "rerolls": 1, "note": [sign + "1" for sign in "\uff1d\uff0b\uff0d\uff20"]})
    )
    rt.write(table, "t.csv")
    assert pd.read_csv("t.csv").note.str.startswith("'").all() and rt.read("t.csv").note.tolist() == table.note.tolist()


def test_a_byte_order_mark_only_for_a_users_other_characters():
    for notes, marked in (["plain"] * 65, False), (["Zoë"] * 65, True), (["plain"] * 64 + ["Zoë"], True):
        rows = pd.DataFrame({"die": 6, "rerolls": 1, "note": notes})  # two blocks
        rt.write(rt.blocks("equivalence", rows_from=rows), "t.csv")
        assert Path("t.csv").read_bytes().startswith(b"\xef\xbb\xbfdie" if marked else b"die")
        assert rt.read("t.csv").note.tolist() == notes


def test_a_csv_longer_than_a_sheet_gets_a_warning(run):
    outcome = run("faces --die 100000 --rerolls 0..10 --columns face -o long.csv")
    assert outcome.status == 0 and "1,100,000 rows" in outcome.err and "1,048,576" in outcome.err


def test_parquet_records_the_table_and_its_options(ok):
    ok("opposed --offense-die 10..30:10 --tabletop -o t.parquet")
    record = json.loads(pq.read_schema("t.parquet").metadata[b"rerolltables"])
    assert (record["format_version"], record["table"]) == (1, "opposed")
    assert {"offense_die": "10..30:10", "low_face": "1", "percentiles": "standard"}.items() <= record["options"].items()
    assert list(record["columns"]) == pq.read_schema("t.parquet").names and all(record["columns"].values())
    assert record["command"] == "rerolltables opposed --offense-die 10..30:10 --tabletop"
    pd.testing.assert_frame_equal(
        pd.read_parquet("t.parquet"), rt.opposed(offense_die="10..30:10", tabletop=True), check_exact=True
    )


def test_a_file_from_a_later_format_is_refused(ok, refused):
    ok("faces -o t.parquet")
    pq.write_table(
        pq.read_table("t.parquet").replace_schema_metadata({"rerolltables": '{"format_version": 2}'}), "t.parquet"
    )
    assert "upgrade" in refused("query t.parquet")


@pytest.mark.parametrize("saved", ["table.csv", "table.xlsx", "table.parquet", "parts", "recipe.toml"])
def test_files_of_format_version_1_open_whole(saved):
    path = ROOT / "tests" / "saved" / "format-1" / saved
    if path.suffix == ".toml":
        rt.build(path, "built")
        path = "built/table.csv"
    expected = rt.target(offense_die=20, offense_rerolls="0,0.5,1", target="15,21", tabletop=True, points=True)
    pd.testing.assert_frame_equal(rt.read(path), expected, atol=1e-6)


def test_markdown_is_for_people_and_escapes_their_text():
    rows = pd.DataFrame({"offense_die": [20], "offense_rerolls": 1, "target": 15, "note": "a|b <i>*c*\nd_e"})
    rt.write(rt.target(rows_from=rows, tabletop=True), "t.md", columns="offense_die,offense_rerolls,psuccess,note")
    assert Path("t.md").read_text().splitlines() == [
        "| offense_die | offense_rerolls | psuccess | note |",
        "| ---: | ---: | ---: | --- |",
        r"| d20 | 1x | 51.00% | a\|b &lt;i&gt;\*c\* d_e |",
        "",
        "A reroll means rolling the die again, every time, and keeping the better roll. "
        "Rules: faces start at 1, ties win, standard percentiles.",
    ]


def test_a_workbook_is_ready_to_read(ok):
    ok(
        "opposed --offense-die 20,100 --offense-rerolls 0,1 --defense-die 20,5 --defense-rerolls 0 "
        "--modifier 0,5 --tabletop -o t.xlsx"
    )
    book = openpyxl.load_workbook("t.xlsx")
    grid, data = book["Grid"], book["Data"]
    assert book.sheetnames == ["Grid", "Lookup", "Pivot", "Data", "About"]
    assert [cell.value for cell in grid[5]][2:] == ["Defense die →", 5, 20]
    assert [cell.value for cell in grid[11]] == [5, 0, 20, 1, 0.7]  # the modifier varies, so it goes down too
    assert (grid["E11"].number_format, grid.freeze_panes, data.freeze_panes, data.tables["Results"].autoFilter.ref) == (
        "0.0%",
        "D7",
        "A2",
        "A1:N17",
    )
    assert len(grid.conditional_formatting) == 1
    assert [row[-1] for row in data.values][:3] == ["psuccess_band", 45, 70]
    about = dict(book["About"].values)
    assert about["Rules"].startswith("faces start at 1") and about["Command"].endswith("--tabletop") and about["mhit"]


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ("--offense-die 1..100000", "1,048,576 rows"),
        ("--offense-die 5 --offense-rerolls 0 --defense-die 1..2000", "16,384 columns"),
    ],
)
def test_a_table_too_large_for_a_sheet_is_refused_before_computing(refused, monkeypatch, axes, cause):
    monkeypatch.delattr("rerolltables.engine.single_dice.opposed_roll.solve")
    message = refused(f"opposed {axes} -o t.xlsx")
    assert cause in message and "--where" in message


def test_a_workbook_without_a_possible_grid_still_has_its_data(ok):
    for selection, rows in ("--columns skill,psuccess", 270), ("--where skill>9", 0):
        ok(f"fudge {selection} -o t.xlsx")
        assert openpyxl.load_workbook("t.xlsx").sheetnames == ["Data", "About"]
        assert len(rt.read("t.xlsx")) == rows


def test_text_too_long_for_a_cell_is_refused_not_cut():
    with pytest.raises(rt.InputError, match="32,767"):
        rt.write(rt.equivalence(rows_from=pd.DataFrame({"die": [6], "rerolls": 1, "note": "x" * 40_000})), "t.xlsx")
    assert not list(Path().iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("ending", FORMATS)
def test_a_full_disk_is_one_plain_error_in_every_format(ending):
    Path("full").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        FORMATS[ending].write(open_table(rt.faces()), Path("full"), OutputOptions())
    gc.collect()
