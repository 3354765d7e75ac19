"""Where a table starts and ends in a sheet, and what its columns are called."""

from pathlib import Path

import pytest

import rerolltables as rt
from rerolltables.errors import InputError
from rerolltables.inputs.reading.read_any import read_sheet
from rerolltables.tables.declare.columns import free_names, normalize_name

KNOWN = set(map(normalize_name, ["goal", "locked", "roll", "bonus", "damage", "cover"]))
GOALS = "Name,Goal,Locked,Notes\nPair,set>=2,,\nThree,set>=3,,\n\n"


def read(text):
    Path("rows.csv").write_text(text, encoding="utf-8")
    return read_sheet("rows.csv", KNOWN)


def test_a_last_row_of_words_is_computed():
    Path("rows.csv").write_text(GOALS + "Full house,sets 3+2,,\n")
    table = rt.hand(rows_from="rows.csv", roll="5d6", rerolls=2)
    assert table.Name.unique().tolist() == ["Pair", "Three", "Full house"]


@pytest.mark.parametrize(
    "text",
    [
        GOALS + "Full house,sets 3+2,,\n",
        GOALS + ",full house,,\n",
        GOALS + "The one that I forgot,,,ask Ann\n",
        GOALS + "Full house,,,\n",
        GOALS + ",,,,Full house,sets 3+2\n",
        "Goal,Name\nset>=2,Pair\nset>=3,Three\n\nsets 3 + 2,\n",
    ],
)
def test_a_last_row_that_may_be_data_is_kept(text):
    sheet = read(text)
    assert (sheet.row_numbers.tolist(), sheet.notes) == ([2, 3, 5], ())


@pytest.mark.parametrize("note", ["Made in May", "Source: the rulebook,,,", "Notes\nAll from the rulebook\n"])
def test_a_note_under_the_table_is_left_out_and_named(note):
    sheet = read(GOALS + note)
    assert sheet.row_numbers.tolist() == [2, 3] and not sheet.faults
    assert sheet.notes[0].startswith("rows.csv: row 5 is left out, as a note under the table")


@pytest.mark.parametrize(
    ("rows", "faults"),
    [("Axe,4,d8\nBow,5", [3]), ("Axe,4,d8\nBow,5\n", []), ("Axe,4\nBow,5", []), ("Axe,4,d8\nBow,5,", [])],
)
def test_only_a_short_last_row_with_no_line_break_was_cut(rows, faults):
    assert list(read("Name,Bonus,Damage\n" + rows).faults) == faults


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("Roll" + ",x" * 5000 + "\nd6\n", "5,001 columns, and the limit is 5,000", id="wide"),
        pytest.param("Roll" + ",x" * 3000 + "\n" * 100_000 + "d6\n", "down to row 100001 are missing", id="sparse"),
        pytest.param("Roll" + f",{'x' * 40}" * 3000 + "\nd6\n", "within the first 100,000 bytes", id="long header"),
    ],
)
def test_a_csv_past_a_limit_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_repeated_names_are_numbered():
    assert free_names(["a", "A", "a (3)", "a", "b"], taken=["B"]) == ["a", "A (2)", "a (3)", "a (4)", "b (2)"]
