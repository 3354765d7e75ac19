"""Every fault of one row is a bad row, the report is short, and a preview shows it all."""

from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.lists.preview import preview_lists
from rerolltables.inputs.request import validate
from rerolltables.tables.kinds import KINDS

TARGET = {"toughness": 4, "save": 7, "wounds": 1, "buff": "none"}
WEAPONS = "Name,A,BS,S,D,Rules\nGood,2,3+,4,1,heavy\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Loose comma,2,3+,4,1,heavy,lethal hits", "'lethal hits' is in no column"),
        ("Many,1001,3+,4,1,", "outside the limits"),
        ("Huge,1000,3+,4,1,sustained hits 20", "the limit is 10,000"),
        ("Weak,2,3+,-,1,", "strength is missing"),
    ],
)
def test_a_bad_row_is_refused_or_kept(row, cause):
    Path("rows.csv").write_text(WEAPONS + row)
    with pytest.raises(rt.InputError, match=f"row 3, .*{cause}.*--keep-going"):
        rt.attack(rows_from="rows.csv", **TARGET)
    with pytest.warns(UserWarning, match=cause):
        table = rt.attack(rows_from="rows.csv", keep_going=True, **TARGET)
    assert table.mean_wounds[0] == pytest.approx(2 / 3) and table.mean_wounds.isna()[1] and cause in table.problem[1]


def test_a_limit_across_two_lists_is_blamed_on_the_row_that_always_fails():
    Path("weapons.csv").write_text(WEAPONS + "Other,3,3+,5,1,\n")
    Path("units.csv").write_text("Unit,T,Sv,W\nLevy,3,5+,1\nGhost,-,5+,1\n")
    with pytest.warns(UserWarning, match="units.csv: row 3, toughness is missing"):
        table = rt.attack(rows_from=["weapons.csv", "units.csv"], buff="none", keep_going=True)
    assert table.problem.notna().tolist() == [False, True, False, True]


def test_errors_are_grouped_by_cause():
    ranges = [f"1-{high}" for high in range(2, 241)]
    with pytest.raises(rt.InputError) as raised:
        rt.strike(rows_from=pd.DataFrame({"Damage": ["d8", *ranges, "+1"]}))
    first, second = str(raised.value).splitlines()
    assert "rows 2, 3, 4, 5, 6 and 234 more" in first and "'1-3', '1-4', '1-5' and 235 more" in first
    assert len(first) < 300 and "row 241" in second and len(raised.value.cells) == 240


def preview(table, **keywords):
    return preview_lists(validate(KINDS[table], keywords), most_rows=2)


def test_a_preview_shows_how_each_cell_was_read():
    Path("rows.csv").write_text("Name,AC,Damage\nImp,13,7 (1d8+3)\nRat,10..12,d4\nBat,9,d6\nElf,12,1-8\n")
    shown = preview("strike", rows_from="rows.csv")
    (one,) = shown.lists
    assert one.columns == {"Name": None, "AC": "armor", "Damage": "damage"}
    assert [[cell.read_as for cell in row.cells] for row in one.rows[:2]] == [
        ["", "13", "d8+3"],
        ["", "10 to 12", "d4"],
    ]
    assert (one.row_count, one.bad_row_count, one.rows[2].number) == (4, 1, 5)
    assert "has no dice" in one.rows[2].cells[2].problem and "--keep-going" in str(shown.error)


def test_a_preview_shows_the_sheet_when_no_header_is_known():
    Path("rows.csv").write_text("Who,Hurt\nImp,d8\n")
    shown = preview("strike", rows_from="rows.csv")
    assert shown.lists[0].columns == {"Who": None, "Hurt": None} and "no column is an axis" in str(shown.error)
    assert preview("strike", rows_from="rows.csv", use={"damage": "1:Hurt"}).error is None
