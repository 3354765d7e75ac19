import openpyxl
import pytest

import rerolltables as rt
from tests.commands.test_refresh import lists  # noqa: F401 (a fixture that every test uses)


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
