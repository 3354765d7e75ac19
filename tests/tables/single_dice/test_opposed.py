"""`opposed` against the exact oracle."""

import random

import icepool
import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests import oracle
from tests.helpers import compute

both_rules = pytest.mark.parametrize("percentiles", ["inner", "standard"])


def random_roll(rng, side):
    reach = rng.choice([1, 5, 5, 50])
    rerolls = rng.randint(-reach, reach) if rng.random() < 0.8 else round(rng.uniform(-reach, reach), 2)
    return {f"{side}_die": rng.randint(1, rng.choice([3, 20, 100, 600])), f"{side}_rerolls": rerolls}


def random_rules(rng):
    modifier = rng.choice([0, 0, rng.randint(-8, 8), rng.randint(-300, 300)])
    return {"modifier": modifier, "low_face": rng.randint(0, 1), "ties": rng.choice(["lose", "win"])}


def check_table(name, table, percentiles):
    for row in table.to_dict("records"):
        oracle.check(
            row, getattr(oracle, name)(**{axis: row[axis] for axis in KINDS[name].axes}, percentiles=percentiles)
        )


@both_rules
def test_random_opposed_rows(percentiles):
    rng = random.Random(percentiles)
    rows = [random_roll(rng, "offense") | random_roll(rng, "defense") | random_rules(rng) for _ in range(600)]
    for row, answer in compute("opposed", rows, percentiles=percentiles, points=True):
        oracle.check(answer, oracle.opposed(**row, percentiles=percentiles))


@both_rules
@pytest.mark.parametrize("modifier", [0, -7, 30])
def test_a_sample_of_a_grid_large_enough_for_guessed_starts(percentiles, modifier):
    axes = {
        "offense_die": "1..300:3",
        "defense_die": "1..300:7",
        "offense_rerolls": "-3,0,0.5,5",
        "defense_rerolls": "-5..5:5",
    }
    check_table(
        "opposed",
        rt.opposed(**axes, modifier=modifier, percentiles=percentiles, points=True).sample(300, random_state=1),
        percentiles,
    )


@both_rules
def test_small_dice_where_exact_ties_and_single_faces_abound(percentiles):
    dice = {
        "offense_die": "1..5,15,19,20,24,40",
        "offense_rerolls": "-1..1",
        "percentiles": percentiles,
        "points": True,
    }
    check_table(
        "opposed", rt.opposed(**dice, defense_die="1..5,19,20", defense_rerolls="-1,0,50", low_face="0,1"), percentiles
    )
    check_table("target", rt.target(**dice, target="0..21", ties="all"), percentiles)


def test_exact_5_and_95_percent():
    # Twenty equally likely margins: C(1) is exactly 5%, and C(19) exactly 95%.
    for percentiles in "inner", "standard":
        rules = {"percentiles": percentiles, "tabletop": False}
        row = rt.target(offense_die=100, offense_rerolls=0, target=80, **rules, points=True).iloc[0]
        assert (row.lowhit_points, row.hihit_points) == (1, 19)


@both_rules
def test_ties_missed_by_less_than_a_float_can_show(percentiles):
    # The defense is all but certain to show one face, so C is within 1e-15 of 5% and 95%, on either side.
    axes = {"offense_die": "20,21,22,40,41", "offense_rerolls": 0, "defense_die": 1, "defense_rerolls": "-50,-49.5,50"}
    check_table("opposed", rt.opposed(**axes, percentiles=percentiles, points=True), percentiles)


@pytest.mark.parametrize(
    "row",
    [
        (1, -50, 1000, 50, 0),
        (1000, 50, 1, -50, 0),
        (1, 1, 1000, 50, 0),
        (100_000, 1, 99_999, -2, 0),
        (100_000, -1, 100_000, 2, -99_990),
        (7, 3, 100_000, 0, 50_000),
        (20_000, 50, 19_999, 50, 0),
        (5000, -50, 5000, 50, -4999),
    ],
    ids=str,
)
def test_extremes(row):
    axes = dict(zip(KINDS["opposed"].axes, row, strict=False))
    check_table("opposed", rt.opposed(**axes, points=True), "inner")


def test_a_sample_agrees_with_icepool():
    def roll(size, rerolls):
        die = icepool.Die(range(size + 1))
        return die.highest(rerolls + 1) if rerolls >= 0 else die.lowest(1 - rerolls)

    table = rt.opposed(offense_die="20..120:25", defense_die="15..90:25", percentiles="standard", points=True)
    for row in table.sample(25, random_state=2).itertuples():
        margin = roll(row.offense_die, row.offense_rerolls) - roll(row.defense_die, row.defense_rerolls)
        hits = icepool.Die({points: count for points, count in margin.items() if points > 0})
        assert row.psuccess == pytest.approx(float(margin.probability(">", 0)), rel=1e-9, abs=0)
        assert row.mhit_points == pytest.approx(float(hits.mean()), rel=1e-9)
        assert (row.lowhit_points, row.hihit_points) == (hits.quantile_low(5), hits.quantile_low(95))


def test_a_hit_and_the_other_sides_hit_add_up_to_one():
    axes = {"offense_die": "10..1000:90", "defense_die": "10..1000:90"}
    ours, theirs = (rt.opposed(**axes, ties=ties).psuccess.to_numpy().reshape(132, 132) for ties in ("lose", "win"))
    assert np.allclose(ours + theirs.T, 1, rtol=0, atol=1e-12)


def test_an_impossible_hit_is_zero_with_empty_margins():
    row = rt.target(offense_die=100, offense_rerolls=0, target=200).iloc[0]
    assert (row.psuccess, row.ehit) == (0, 0) and row[["mhit", "lowhit", "hihit"]].isna().all()


def test_tabletop_changes_defaults_and_an_explicit_option_wins():
    roll = {"offense_die": 20, "offense_rerolls": 0, "tabletop": True}
    assert rt.target(**roll, target=11)[["low_face", "ties", "psuccess"]].values.tolist() == [[1, "win", 0.5]]
    assert rt.target(**roll, target=11, ties="lose", low_face=0).psuccess[0] == 9 / 21
    contest = rt.opposed(**roll, defense_die=20, defense_rerolls=0)
    assert (contest.ties[0], contest.hihit[0]) == (
        "lose",
        float(oracle.opposed(20, 0, 20, 0, 0, 1, "lose", "standard")["hihit"]),
    )


def test_a_grid_of_many_pairs_of_rerolls():
    axes = {
        "offense_die": "100,900",
        "defense_die": "7,400",
        "offense_rerolls": "-50..50",
        "defense_rerolls": "-50..50,2.5",
    }
    check_table("opposed", rt.opposed(**axes, points=True).sample(200, random_state=3), "inner")


@pytest.mark.parametrize("block_rows", [97, 1000, 10_000])
def test_a_grid_cut_anywhere_equals_its_rows_as_a_list(monkeypatch, block_rows):
    axes = {"offense_die": "3..40:6", "offense_rerolls": "-2,0,1.5,3", "defense_die": "2..30:4"}
    axes |= {"defense_rerolls": "-1..1", "modifier": "-35,0,4", "ties": "all"}
    monkeypatch.setattr(KINDS["opposed"], "block_rows", block_rows)
    monkeypatch.setattr("rerolltables.engine.single_dice.contest_matrix._BATCH_ROWS", 150)
    grid = rt.opposed(**axes, jobs=1)
    as_list = rt.opposed(rows_from=grid[list(axes)], jobs=1)
    pd.testing.assert_frame_equal(grid, as_list, rtol=1e-12, atol=0)


@both_rules
@pytest.mark.parametrize("rerolls", ["-3..3", "-50,-7.5,0,0.25,1,1,50"])
def test_a_grid_whose_rerolls_share_their_dice(rerolls, percentiles):
    axes = {"offense_die": "1,2,5,20,90,300", "defense_die": "1,3,5,21,250", "modifier": "-100,-4,0,1,6,280"}
    axes |= {"offense_rerolls": rerolls, "defense_rerolls": rerolls, "low_face": "0,1", "ties": "all"}
    grid = rt.opposed(**axes, percentiles=percentiles, points=True)
    check_table("opposed", grid.sample(150, random_state=5), percentiles)
    as_list = rt.opposed(rows_from=grid[list(axes)], percentiles=percentiles, points=True)
    pd.testing.assert_frame_equal(grid, as_list, rtol=1e-10, atol=0)
