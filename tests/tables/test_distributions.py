"""`--distribution`, against the oracles and against the same rows' other figures."""

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from tests.tables.test_together import squads_table


def test_the_damage_of_a_turn():
    table = rt.strike(bonus=5, armor=15, damage="d4", rerolls=0, distribution=True)
    critical = 0.05 * np.array([0, 0, 1, 2, 3, 4, 3, 2, 1]) / 16
    expected = np.array([0.45, 0.125, 0.125, 0.125, 0.125, 0, 0, 0, 0]) + critical
    assert table.dealt.tolist() == list(range(9)) and table.probability.tolist() == pytest.approx(expected)
    assert table.at_least.tolist() == pytest.approx(np.cumsum(expected[::-1])[::-1]) and table.at_least[0] == 1


def test_each_build_has_the_mean_of_its_own_row_and_a_bad_one_stays_one_row():
    rows = pd.DataFrame({"Build": [*"aabc"], "Bonus": [5, 7, 6, "x"], "Damage": ["d6", "d8!", "2d6+3", "d4"]})
    options = {"rows_from": rows, "together": "Build", "armor": "12,18", "rerolls": 0, "keep_going": True}
    table = rt.strike(**options, distribution=True)
    means = (table.dealt * table.probability).groupby([table.Build, table.armor]).sum()
    assert means[:4].tolist() == pytest.approx(rt.strike(**options).mean_damage[:4].tolist(), abs=1e-4)
    assert len(table[table.Build == "c"]) == 2


@pytest.mark.parametrize("together", [None, "Squad"])
def test_the_models_slain(together):
    figures, table = squads_table(together=together), squads_table(together=together, distribution=True)
    for row, (_, rows) in zip(figures.itertuples(), table.groupby((table.slain == 0).cumsum()), strict=True):
        assert rows.probability.sum() == pytest.approx(1) and len(rows) == row.models + 1
        assert (rows.slain @ rows.probability, rows.at_least.iloc[-1]) == pytest.approx((row.mean_slain, row.pwipe))


@pytest.mark.parametrize("file", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_saved_distribution_is_known_again(ok, file):
    ok(f"attack --attacks 1 --hit 4 --models 2 --buff none --distribution -o {file}")
    assert rt.pivot(file).to_numpy().ravel().tolist() == [1, 0.125, 0]
