"""`--target all`."""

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
