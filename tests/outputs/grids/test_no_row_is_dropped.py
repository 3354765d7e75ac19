"""Every row of a random list is in the default Grid, page and chart, or is counted in a note."""

import random
import re

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.outputs.charts.choosing import ChartOptions, choose
from tests.helpers import grid_rows


def random_list(rng):
    """Each row has a damage of its own, by which its figures are known."""
    count = rng.choice([2, 3, 6, 15, 45])
    rows = pd.DataFrame({"Bonus": [rng.choice([3, 5, 7]) for _ in range(count)]})
    rows["Damage"] = [f"d4+{constant}" for constant in rng.sample(range(1, 9000, 7), count)]
    own = {
        "Build": [f"B{rng.randrange(rng.choice([2, count]))}" for _ in range(count)],
        "Level": [rng.choice([1, 5, 11]) for _ in range(count)],
        "Notes": [rng.choice([None, "slow"]) for _ in range(count)],
    }
    return rows.assign(**{name: cells for name, cells in own.items() if rng.random() < 0.6})


@pytest.mark.parametrize("seed", range(60))
def test_a_random_list(seed):
    rng = random.Random(seed)
    rows, options = random_list(rng), {"rerolls": rng.choice([0, "0,1"])}
    if rng.random() < 0.4:
        lists = [rows, pd.DataFrame({"Monster": ["Rat", "Ogre", "Wyrm"], "AC": [11, 14, 18]})]
    else:
        lists, options["armor"] = [rows], rng.choice([15, "12..16"])
    table = rt.strike(rows_from=lists, **options)

    rt.write(table, "t.xlsx")
    cells = np.array([cell for row in grid_rows("t.xlsx")[4:] for cell in row if isinstance(cell, int | float)])
    assert all(np.isclose(cells, figure, rtol=1e-12).any() for figure in table.mean_damage)

    plan = choose(open_table(table), ChartOptions())
    drawn = np.concatenate([panel.grids[0].cells.ravel() for panel in plan.panels])
    shown = table[np.isin(table.mean_damage, drawn)].damage.nunique()
    left_out = re.search(rf"Left out: (\d+) of the {len(rows)} rows", plan.caption)
    assert shown + int(left_out[1] if left_out else 0) == len(rows)
    assert shown == len(rows) or len(rows) > 12


def test_rows_that_are_the_same_are_noted():
    rows = pd.DataFrame({"Name": ["A", "B", "A"], "Bonus": 5, "Damage": "d6"})
    assert "row 3 repeats an earlier row" in " ".join(rt.strike(rows_from=rows).attrs["notes"])


@pytest.mark.parametrize("file", ["t.csv", "t.parquet"])
def test_builds_by_level_are_drawn_as_lines_over_the_levels(file):
    rows = pd.DataFrame({"Build": [*"aabb"], "Level": [1, 5] * 2, "Bonus": [5, 7, 4, 8], "Damage": ["d6", "d8"] * 2})
    rt.write(rt.strike(rows_from=rows, armor=15, rerolls=0), file)
    plan = choose(open_table(file), ChartOptions())
    (grid,) = plan.panels[0].grids
    assert (plan.kind, grid.row_keys, grid.col_keys) == ("line", [("a",), ("b",)], [(1,), (5,)])
