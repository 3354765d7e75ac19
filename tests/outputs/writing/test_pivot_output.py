"""A table laid out as a grid."""

import pandas as pd
import pytest

import rerolltables as rt
from tests.helpers import page_data


def test_the_natural_pivot_is_sorted_numerically():
    table = rt.opposed(
        offense_die="1000,50,200", offense_rerolls="1,-10,-2", defense_die="100,20", defense_rerolls="0,-1"
    )
    rt.write(table, "t.csv", decimals="full")
    expected = table.pivot(
        index=["offense_rerolls", "offense_die"], columns=["defense_rerolls", "defense_die"], values="psuccess"
    )
    pd.testing.assert_frame_equal(rt.pivot("t.csv"), expected.sort_index().sort_index(axis=1))


def test_pivot_writes_each_format(ok, tmp_path):
    ok("modifier --die 6 --target 4,10 --rerolls 0,1 --modifier 0,1 -o t.csv")
    line = "pivot t.csv --rows rerolls --cols modifier --where target=4"
    assert ok(line) == "rerolls,modifier=0,modifier=1\n0,0.500000,0.666667\n1,0.750000,0.888889\n"
    for ending in "md", "xlsx", "html", "parquet":
        ok(f"{line} -o grid.{ending}")
    assert (
        "| rerolls | +0 | +1 |\n| ---: | ---: | ---: |\n| 0x | 50.00% | 66.67% |" in (tmp_path / "grid.md").read_text()
    )
    assert pd.read_parquet("grid.parquet").to_dict("list") == {
        "rerolls": [0, 1],
        "modifier=0": [1 / 2, 3 / 4],
        "modifier=1": [0.666667, 0.888889],
    }
    page = page_data("grid.html")
    assert page["layout"].items() >= {"rows": ["rerolls"], "cols": ["modifier"], "values": "psuccess"}.items()
    (chances,) = (column["cells"] for column in page["columns"] if column["name"] == "psuccess")
    assert list(map(float, chances.split(","))) == pytest.approx([1 / 2, 2 / 3, 3 / 4, 8 / 9], abs=1e-6)
    assert pd.read_excel("grid.xlsx", header=None, engine="openpyxl").iloc[5:].values.ravel() == pytest.approx(
        [0, 1 / 2, 2 / 3, 1, 3 / 4, 8 / 9]
    )


@pytest.mark.parametrize("output", ["", "-o grid.xlsx"])
def test_pivot_names_the_axis_to_fix_and_never_averages(ok, refused, output):
    ok("fudge --modifier 0,2 -o t.csv")
    assert "--where modifier=0" in refused(f"pivot t.csv --rows strategy,skill --cols target {output}")
    assert ok("pivot t.csv").startswith("modifier,strategy,skill,")
    ok("query t.csv --columns strategy,skill,target,psuccess -o fewer.csv")
    assert "one cell" in refused(f"pivot fewer.csv {output}")
