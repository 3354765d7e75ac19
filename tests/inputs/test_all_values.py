"""`--target all` and `--nearest`."""

import pandas as pd
import pytest

import rerolltables as rt


@pytest.mark.parametrize(
    ("table", "axes", "targets"),
    [
        (rt.pool, {"dice": "2,3"}, range(2, 19)),
        (rt.fudge, {"dice": 2, "modifier": 1}, range(-1, 4)),
        (rt.fudge_advice, {"dice": 2}, range(-2, 3)),
        (rt.bucket, {"die": 10, "modifier": 0, "dice": 1}, range(1, 11)),
        (rt.modifier, {"die": 4}, range(-2, 8)),
        (rt.target, {"offense_die": 20}, range(1, 21)),
        (rt.target, {"offense_die": 21}, range(22)),
        (rt.target, {"rows_from": pd.DataFrame({"offense": ["d6", "d8(1x)"]}), "tabletop": True}, range(1, 9)),
    ],
)
def test_all_follows_the_dice(table, axes, targets):
    assert table(**axes, target="all").target.unique().tolist() == list(targets)


@pytest.mark.parametrize("line", ["bucket --die 10", "pool --dice 3", "target --offense-die 20 --where target=7"])
def test_a_default_that_does_not_fit_is_said(run, line):
    assert "all would be" in run(line).err
    assert "all would be" not in run(f"{line} --target all").err + run(line.split()[0]).err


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
