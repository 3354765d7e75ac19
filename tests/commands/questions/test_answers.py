import pandas as pd
import pytest

import rerolltables as rt


def test_similar_finds_every_near_matchup_nearest_first():
    table = rt.similar("d300(2x) vs d700(1x)")
    found = set(map(tuple, table.iloc[:, :4].to_numpy()))
    assert {(100, -1, 300, 0), (700, 5, 900, 5)} <= found
    assert table.psuccess_diff.abs().is_monotonic_increasing
    assert len(table) == ((rt.opposed().psuccess - table.psuccess[0]).abs() <= 0.005).sum()


@pytest.mark.parametrize("path", ["t.csv", "t.xlsx", "t.parquet"])
def test_answers_round_trip(path):
    for table in rt.compare("d6 vs 3", "d8 vs d4"), rt.similar("d6 vs 3"):
        rt.write(table, path, decimals=12)
        pd.testing.assert_frame_equal(rt.read(path), table, atol=1e-12)


def test_similar_answers_a_tabletop_question_with_physical_dice():
    for table in rt.similar("d20 vs 8", tabletop=True), rt.similar("2d6 vs 7"):
        assert len(table) and {*table.offense_die, *table.defense_die} <= {4, 6, 8, 10, 12, 20, 100}
