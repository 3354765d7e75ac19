"""What a saved table is taken to be, and a user's own columns in it."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.reading.read_any import read_sheet

WEAPONS = "name|S|AP|\nGun|4|-0|\nCannon|16|-4|\nCoil|2D6|-2|\nMaul|9|-2|\n"


def record(table):
    return table.attrs["rerolltables"]


def test_a_mostly_numeric_column_acts_as_numbers_and_stays_as_typed(ok, run):
    Path("w.csv").write_text(WEAPONS)
    outcome = run("query w.csv --sort -S --columns S,AP")
    assert outcome.out.split() == ["S,AP", "16,-4", "9,-2", "4,-0", "2D6,-2"] and "'2D6' cannot be read" in outcome.err
    for where, names in {"S>=9": "Cannon Maul", "AP=0": "Gun", "AP=-4..-3": "Cannon", "S=2d6": "Coil"}.items():
        assert run(f"query w.csv --where '{where}' --columns name").out.split()[1:] == names.split()
    ok("query w.csv -o w.xlsx")
    assert [row[1] for row in openpyxl.load_workbook("w.xlsx")["Data"].values] == ["S", 4, 16, "2D6", 9]
    assert ok("query w.xlsx") == ok("query w.csv")


def test_the_sheet_that_was_read_is_named():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"item": ["axe"], "price": 3}).to_excel(book, sheet_name="Shop", index=False)
        pd.DataFrame({"die": [6], "rerolls": 1}).to_excel(book, sheet_name="Dice", index=False)
    assert read_sheet("book.xlsx", {"die", "rerolls"}).notes == ("book.xlsx: the sheet Dice was read, and not Shop.",)


def test_a_file_that_could_be_several_tables_claims_none_and_still_pivots(ok):
    ok("pool --columns dice,skill,strategy,target,psuccess -o t.csv")
    claimed = record(rt.read("t.csv"))
    assert not claimed["table"] and "Fudge" not in str(claimed)
    assert rt.pivot("t.csv").shape == (18, 11)


def test_a_sliced_dataframe_does_not_keep_the_command_of_the_whole():
    table = rt.target(offense_die=20, target="1..20", tabletop=True)
    assert record(rt.query(table))["command"].startswith("rerolltables target")
    for changed in table[:5], table.sort_values("psuccess", ignore_index=True), table.assign(modifier=3):
        claimed = record(rt.query(changed))
        assert (claimed["command"], claimed["options"]) == ("", {"percentiles": "standard", "tabletop": True})


def test_arguments_as_pandas_and_numpy_give_them():
    table = rt.fudge(jobs=np.int64(2))
    assert list(rt.query(table, columns=table.columns[:3], sort=table.columns[:1])) == ["dice", "skill", "strategy"]
    with pytest.raises(rt.InputError, match=r"table\[mask\]"):
        rt.query(table, table.skill > 1)
