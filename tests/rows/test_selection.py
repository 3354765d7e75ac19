"""Conditions and sorting."""

import pandas as pd
import pyarrow.parquet as pq
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.rows.selection import select

CONDITIONS = {
    "psuccess>=60%": "psuccess >= 0.6",
    "PSuccess ≥ 0.6": "psuccess >= 0.6",
    "psuccess=10%..12%": "0.1 <= psuccess <= 0.12",
    "psuccess>0 AND psuccess<1": "0 < psuccess < 1",
    "target=-1,2..3 and skill!=2": "target in (-1, 2, 3) and skill != 2",
    "target=-4..4:4": "target in (-4, 0, 4)",
    "strategy=risky,All at once and target>=2+": "strategy in ('risky', 'all_at_once') and target >= 2",
    "strategy<>risky": "strategy != 'risky'",
    "mhit=empty": "mhit != mhit",
    "hihit>150%": "hihit > 1.5",
    "target<=skill": "target <= skill",
}


@pytest.mark.parametrize("where", CONDITIONS)
def test_a_condition_means_the_same_on_a_sweep_a_file_and_a_dataframe(where):
    table = rt.fudge(target="-4..5")
    rt.write(table, "t.parquet")
    expected = table.query(CONDITIONS[where]).reset_index(drop=True)
    assert 0 < len(expected) < len(table)
    for source in rt.blocks("fudge", target="-4..5"), "t.parquet", table:
        pd.testing.assert_frame_equal(rt.query(source, where), expected)


def test_an_exact_chance_is_not_lost_to_a_floats_last_bits():
    table = pd.DataFrame({"skill": [0, 1], "psuccess": [0.6 - 1e-16, 0.6 + 2e-16]})
    assert [len(rt.query(table, f"psuccess{operator}60%")) for operator in (">=", "=", "<=", ">", "<")] == [
        2,
        2,
        2,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--where psucess>0", "Did you mean psuccess?"),
        ("--where psuccess>60", "did you mean 60%?"),
        ("--where psuccess=10..12%", "did you mean 10%..12%?"),
        ("--where psuccess=12%..10%", "backward"),
        ("--where strategy=riksy", "Did you mean risky?"),
        ("--where strategy>risky", "only = and !="),
        ("--where skill=2%", "not a number"),
        ("--where skill=", "missing"),
        ("--where 'skill=1 or skill=2'", '"and"'),
        ("--where '__import__(\"os\").getcwd()'", "like psuccess>=60%"),
        ("--sort chance", "unknown column"),
        ("--columns skill,mhti", "Did you mean mhit?"),
    ],
)
def test_a_bad_selection(refused, options, cause):
    assert cause in refused(f"fudge {options}")


def test_conditions_on_a_users_own_columns():
    rows = pd.DataFrame(
        {"die": [4, 6, 8], "rerolls": 1, "name": ["Sword and board", "a,b", None], "cost": ["1.50", "10.00", "9.90"]}
    )
    table = rt.equivalence(rows_from=rows)
    for where, dice in {
        "name=sword and board and die<9": [4],
        'name="a,b"': [6],
        "name=empty": [8],
        "cost>2": [6, 8],
    }.items():
        assert rt.query(table, where).die.tolist() == dice
    assert rt.query(table, sort="cost").die.tolist() == [4, 8, 6]


def test_sorting_is_stable_puts_empty_cells_last_and_may_use_dropped_columns():
    table = rt.fudge(target="0..5")
    for sort in "-mhit,skill", ["mhit desc", "skill:asc"]:
        expected = table.sort_values(["mhit", "skill"], ascending=[False, True], kind="stable", ignore_index=True)
        pd.testing.assert_frame_equal(
            rt.query(table, sort=sort, columns="target,strategy"), expected[["target", "strategy"]]
        )


def test_a_condition_on_an_axis_narrows_a_sweep_before_it_is_computed(ok):
    ok(
        "opposed --offense-die 1..100000 --defense-die 1..100000 "
        "--where 'offense_die=7 and defense_die=d400,500' -o t.xlsx"
    )
    assert len(rt.read("t.xlsx")) == 242


def test_row_groups_that_cannot_match_are_not_read():
    rt.write(rt.blocks("opposed", offense_die="1..400"), "t.parquet")
    assert pq.read_metadata("t.parquet").num_row_groups == 4
    assert select(open_table("t.parquet"), "offense_die=400").source.count == 1
    assert len(rt.query("t.parquet", "offense_die=400")) == 2420
