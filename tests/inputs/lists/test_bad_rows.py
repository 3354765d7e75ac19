"""Every fault of one row is a bad row, the report is short, and a preview shows it all."""

from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.app.list_preview import describe_lists
from rerolltables.inputs.request import validate
from rerolltables.inputs.resolve import resolve
from rerolltables.tables.kinds import KINDS

TARGET = {"toughness": 4, "save": 7, "wounds": 1, "ap": 0, "buff": "none"}
WEAPONS = "Name,A,BS,S,D,Rules\nGood,2,3+,4,1,heavy\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Loose comma,2,3+,4,1,heavy,lethal hits", "'lethal hits' is in no column"),
        ("Many,1001,3+,4,1,", "outside the limits"),
        ("Huge,1000,3+,4,1,sustained hits 20", "the limit is 10,000"),
        ("Weak,2,3+,-,1,", "the cell is empty"),
    ],
)
def test_a_bad_row_is_refused_or_kept(row, cause):
    Path("rows.csv").write_text(WEAPONS + row)
    with pytest.raises(rt.InputError, match=f"row 3, .*{cause}.*keep_going=True"):
        rt.attack(rows_from="rows.csv", **TARGET)
    table = rt.attack(rows_from="rows.csv", keep_going=True, **TARGET)
    assert cause in " ".join(table.attrs["notes"])
    assert table.mean_wounds[0] == pytest.approx(2 / 3) and table.mean_wounds.isna()[1] and cause in table.problem[1]


def test_a_limit_across_two_lists_is_blamed_on_the_row_that_always_fails():
    Path("weapons.csv").write_text(WEAPONS + "Other,3,3+,5,1,\n")
    Path("units.csv").write_text("Unit,T,Sv,W\nLevy,3,5+,1\nGhost,none,5+,1\n")
    table = rt.attack(rows_from=["weapons.csv", "units.csv"], ap=0, models=5, buff="none", keep_going=True)
    assert "units.csv: row 3, toughness is missing" in " ".join(table.attrs["notes"])
    assert table.problem.notna().tolist() == [False, True, False, True]


def test_errors_are_grouped_by_cause():
    ranges = [f"1-{high}" for high in range(2, 241)]
    with pytest.raises(rt.InputError) as raised:
        rt.strike(rows_from=pd.DataFrame({"Damage": ["d8", *ranges, "+1"]}), bonus=5)
    first, second = str(raised.value).splitlines()
    assert "rows 2, 3, 4, 5, 6 and 234 more" in first and "'1-3', '1-4', '1-5' and 235 more" in first
    assert len(first) < 300 and "row 241" in second and len(raised.value.cells) == 240


def preview(**keywords):
    resolved = resolve(validate(KINDS["strike"], {"rows_from": "rows.csv", "bonus": 5, **keywords}))
    return describe_lists(resolved, ["rows.csv"])[0], resolved.error


def test_a_preview_shows_how_each_cell_was_read():
    Path("rows.csv").write_text(
        "Name,AC,Damage\nImp,13,7 (1d8+3)\nRat,10..12,d4\n" + "Bat,9,d6\n" * 60 + "Elf,12,1-8\n"
    )
    shown, error = preview()
    assert dict(shown["columns"]) == {"Name": "", "AC": "armor", "Damage": "damage"}
    read = [[cell["read_as"] for cell in row["cells"]] for row in shown["rows"][:2]]
    assert read == [["", "13", "d8+3"], ["", "10 to 12", "d4"]]
    last = shown["rows"][-1]
    assert (shown["rowCount"], shown["badRowCount"], len(shown["rows"]), last["number"]) == (63, 1, 55, 64)
    assert "has no dice" in last["cells"][2]["problem"] and error.remedies[-1].keyword == "keep_going"


def test_a_preview_shows_the_sheet_when_no_header_is_known():
    Path("rows.csv").write_text("Who,Hurt\nImp,d8\n")
    shown, error = preview()
    assert dict(shown["columns"]) == {"Who": "", "Hurt": ""} and "no column is an axis" in str(error)
    assert preview(use={"damage": "1:Hurt"})[1] is None
