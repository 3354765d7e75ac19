"""Every fault of one row is a bad row, and the report is short."""

from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt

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
