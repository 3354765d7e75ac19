"""Real LibreOffice opens what we write."""

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.helpers import function_of, small

ENGLISH, GERMAN = 1033, 1031


def pivot_cells(pivot):
    """The pivot's cells by their row and column labels, leaving out subtotals."""
    cells, (top, left) = pivot["cells"], pivot["corner"]

    def keys(lines):
        key = None
        for line in lines:
            key = [new if new != "" else old for new, old in zip(line, key or line, strict=True)]
            yield None if line[-1] == "" else tuple(key)

    rows = list(keys(line[:left] for line in cells[top:]))
    cols = list(keys(zip(*(line[left:] for line in cells[top - len(pivot["cols"]) : top]), strict=True)))
    return {
        row + col: value
        for row, line in zip(rows, cells[top:], strict=True)
        for col, value in zip(cols, line[left:], strict=True)
        if row and col and value != ""
    }


def test_each_workbook_has_a_live_pivot_whose_cells_equal_the_data(office):
    tables = {name: function_of(name)(**small(name)) for name in KINDS} | {
        "opposed": rt.opposed(),
        "bucket": rt.bucket(dice="2,3", budget="1,2"),
    }
    for name, table in tables.items():
        rt.write(table, f"{name}.xlsx")
    books = office(*[(f"{name}.xlsx", None) for name in tables], only_pivots=True, resave=True)
    for (name, table), book in zip(tables.items(), books, strict=True):
        assert list(book) == ["Grid", "Lookup", "Pivot", "Data", "About"]
        (pivot,), layout = book["Pivot"]["pivots"], KINDS[name].layout
        assert (pivot["rows"], pivot["cols"]) == (
            ["budget"] * (name == "bucket") + list(layout.rows),
            list(layout.cols),
        )
        assert pivot["pages"] == ["psuccess_band"] * ("psuccess" in table)
        as_in_the_sheet = table.map(lambda cell: int(cell) if str(cell).isdecimal() else cell)
        expected = as_in_the_sheet.set_index(pivot["rows"] + pivot["cols"])[layout.values].to_dict()
        found = pivot_cells(pivot)
        assert found.keys() == expected.keys()
        np.testing.assert_allclose([found[key] for key in expected], list(expected.values()), 1e-12, equal_nan=False)
        pd.testing.assert_frame_equal(rt.read(f"{name}.resaved.xlsx"), table, rtol=1e-12)


def test_both_csv_dialects_are_numbers_in_their_locale(office):
    table = rt.target(
        offense_die="7,100", offense_rerolls="-2.5,0,2", target="0..120:30", modifier="-1,1", tabletop=False
    )
    rt.write(table, "english.csv")
    rt.write(table, "german.csv", decimal_comma=True)
    for book in office(("english.csv", f"44,34,76,1,,{ENGLISH}"), ("german.csv", f"59,34,76,1,,{GERMAN}")):
        header, *rows = next(iter(book.values()))["cells"]
        seen = pd.DataFrame([[None if cell == "" else cell for cell in row] for row in rows], columns=header)
        assert all(isinstance(cell, float) or cell in ("", "lose") for row in rows for cell in row)
        pd.testing.assert_frame_equal(seen, table, check_dtype=False, atol=1.01e-6, rtol=0)


def test_a_users_text_never_becomes_a_formula(office):
    notes = ["=1+1", "+2+3", "-2+3", "@SUM(1)", " =4", "x;=5+5", "<r>raw</r>", "Zoë"]
    table = rt.equivalence(rows_from=pd.DataFrame({"die": 6, "rerolls": 1, "=head": notes}))
    rt.write(table, "notes.csv")
    rt.write(table, "notes.xlsx")
    text, book = office(
        ("notes.csv", f"44/59,34,76,1,,{ENGLISH},false,true,false,false,true,,true"), ("notes.xlsx", None)
    )
    lookup = book.pop("Lookup")  # it has formulas of its own, and shows the user's text as a choice
    assert lookup["cells"][4][:2] == ["=head", notes[0]] and [row[7] for row in lookup["cells"][4:]] == notes
    assert not any(sheet["formulas"] for sheet in [*text.values(), *book.values()])
    assert [row[0] for row in book["Data"]["cells"]] == ["=head", *notes]
    assert [row[-1].removeprefix("'") for row in text["notes"]["cells"]] == ["=head", *notes]


def test_a_lookup_follows_its_choices(office):
    table = rt.bucket(dice="3,4", target=4, needed="2,9", rerolls=1, modifier=0, rule="failed,ones", budget="0,all")
    rt.write(table, "t.xlsx")
    choices = [[4, 2, "ones", "all"], [4, 2, "ones", 0], [3, 9, "failed", 0], [5, 2, "ones", 0], [4, 2, "ones", ""]]
    requests = [("t.xlsx", None, [("Lookup", row, 1, value) for row, value in enumerate(one, 4)]) for one in choices]
    found = [[row[4] for row in book["Lookup"]["cells"][4:8]] for book in office(*requests)]
    for one, results in zip(choices[:3], found, strict=False):
        row = rt.query(table, "dice={} and needed={} and rule={} and budget={}".format(*one)).iloc[0]
        assert results == pytest.approx(row.iloc[-4:].tolist(), rel=1e-12)
    assert found[3] == ["not in this table"] * 4 and found[4] == found[0]


def test_no_sheet_shows_the_uncertain_as_certain(office):
    rt.write(rt.target(offense_die=1000, offense_rerolls="-5,5", target="-1,100,900,2000"), "t.xlsx")
    (book,) = office(("t.xlsx", None, [("Lookup", 4, 1, 5), ("Lookup", 5, 1, 100)]), shown=["Grid", "Lookup", "Data"])
    assert [row[2:6] for row in book["Grid"]["shown"][5:7]] == [
        ["100.0%", "52.8%", "<0.1%", "0.0%"],
        ["100.0%", ">99.9%", "46.8%", "0.0%"],
    ]
    assert (book["Lookup"]["shown"][4][4], book["Data"]["shown"][3][6]) == (">99.9%", "<0.1%")
