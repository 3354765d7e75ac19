from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rerolltables as rt

PIVOT = "pivot faces.csv --rows face --cols die --values rerolls -o "


@pytest.fixture(autouse=True)
def faces():
    rt.write(rt.faces(die="2,3", rerolls=1), "faces.csv")


@pytest.mark.parametrize("target", ["p.parquet", "parts/"])
def test_an_axis_in_the_cells_keeps_its_gaps_in_parquet(ok, target):
    ok(PIVOT + target)
    assert pq.read_table(target).to_pydict() == {"face": [1, 2, 3], "die=2": [1, 1, None], "die=3": [1, 1, 1]}


def test_a_gap_is_blank_in_markdown(ok):
    ok(PIVOT + "p.md")
    assert "| 3 |  | 1x |" in Path("p.md").read_text(encoding="utf-8")
