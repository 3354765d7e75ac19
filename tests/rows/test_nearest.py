import pandas as pd
import pytest

import rerolltables as rt


def test_the_target_nearest_a_chance(ok):
    line = "pool --dice 2,3 --skill 0 --strategy risky --nearest 65% --columns dice,target"
    assert ok(line).split() == ["dice,target", "2,7", "3,10"]
    assert ok("target --offense-die 20 --offense-rerolls 0 --tabletop --nearest 0.65 --columns target") == "target\n8\n"


def test_nearest_along_another_axis_and_along_a_list():
    table = rt.opposed(offense_die="1..300", offense_rerolls="0,1", defense_die=100, defense_rerolls=0)
    rows = (table.psuccess - 0.65).abs().groupby(table.offense_rerolls).idxmin().sort_values()
    pd.testing.assert_frame_equal(
        rt.query(table, nearest="65%", vary="offense_die"), table.loc[rows].reset_index(drop=True)
    )
    builds = pd.DataFrame({"build": ["A", "Twin", "B"], "offense": ["d10", "d10", "d20(1x)"]})
    table = rt.target(rows_from=builds, target="all", tabletop=True)
    assert rt.query(table, nearest=0.5).target.tolist() == [6, 6, 15]
    assert rt.query(table, "target=9", nearest=1, vary="build").build.tolist() == ["B"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pool --nearest 65", "did you mean 65%"),
        ("opposed --nearest 65%", "give --vary"),
        ("faces --nearest 65%", "psuccess"),
        ("pool --vary skill", "give --nearest"),
    ],
)
def test_a_bad_search(refused, line, cause):
    assert cause in refused(line)
