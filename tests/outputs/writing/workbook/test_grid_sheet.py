import openpyxl
import pandas as pd
import pytest

import rerolltables as rt
from tests.commands.test_refresh import (
    FIGHTS,
    lists,  # noqa: F401 (a fixture that every test uses)
)
from tests.outputs.writing.workbook.test_write_xlsx import words


def visible(sheet):
    return [row for at, row in enumerate(sheet["cells"]) if any(top <= at <= end for top, end in sheet["visible"])]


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


def test_nothing_is_marked_where_nothing_is_best():
    rows = [pd.DataFrame({"Name": ["A", "B"], f"{side}_die": [100, 200]}) for side in ("offense", "defense")]
    table = rt.worth(rows_from=rows, offense_rerolls=0, defense_rerolls=0)
    rt.write(table, "t.xlsx")
    assert "best" not in words(openpyxl.load_workbook("t.xlsx")["Grid"]).split()
    assert "best" not in rt.pivot(table, best=True) and "best" in rt.pivot(table, highest=True)
