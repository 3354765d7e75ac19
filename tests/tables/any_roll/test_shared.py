"""What the tables of any roll have in common: their ranges, limits and refusals."""

import random

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.engine.percentiles import TooLargeForIntegers
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.notation.roll_parser import parse_roll
from tests import roll_oracle as rolls

seeds = pytest.mark.parametrize("seed", range(4))


def test_exploding_once():
    assert rt.totals(roll="d6xo6")["mean"][0] == pytest.approx(49 / 12)


def test_all_means_the_totals_that_can_happen():
    rng = random.Random(3)
    for _ in range(150):
        roll = rolls.random_roll(rng)
        targets = rt.check(roll=roll.text, rerolls=0, modifier="-1,40").target
        assert set(targets) == {total + modifier for total in roll.chances for modifier in (-1, 40)}, roll.text


def test_rows_are_counted_and_refused_without_computing_a_distribution(ok, refused, monkeypatch):
    monkeypatch.setattr("rerolltables.engine.totals.roll_total.total_of", None)
    assert ok("check --roll d1..2000 --dry-run").startswith("12,000,000 rows")
    assert ok("totals --roll d1..2000 --dry-run").startswith("2,001,000 rows")
    assert "too few for 12,000,000" in refused("check --roll d1..2000 -o t.xlsx")
    assert "too long to list every total" in refused("check --roll 500..600d100x --dry-run")


def test_exact_arithmetic_is_given_up_before_its_numbers_grow_huge():
    nested = "{{{{d6(50x),d6}kh1(50x),d6}kh1(50x),d6}kh1(50x),d6}kh1(50x)+d20"
    with pytest.raises(TooLargeForIntegers):
        total_of(parse_roll(nested), 1, object)
    row = rt.check(roll=nested, rerolls=0, target=7).iloc[0]
    assert row.psuccess < 1 and row.mhit_points == pytest.approx(9.5)


def test_explosions_have_no_end_but_tables_do():
    far = rt.check(roll="d6!,-d6!,{d6!,500}kl1", rerolls=0, target="-900,500,900").psuccess
    assert ((far > 0).tolist(), (far < 1).tolist()) == ([1, 1, 1, 1, 0, 0, 1, 1, 0], [0, 1, 1, 1, 1, 1, 0, 1, 1])
    assert rt.check(roll="d6!", rerolls=0).target.tolist() == [total for total in range(1, 24) if total % 6]
    last = rt.totals(roll="d6!").iloc[-1]
    assert last.at_least >= 1e-6 > last.at_least - last.probability > 0


@pytest.mark.parametrize(
    "roll", ["200d6", "100d100", "d100000", "30d20kh15", "20d10!!kh10", "{d4!,d6!,d8!,d10!,d12!,d20,2d6,d%}kh3"]
)
def test_the_promised_sizes_work(roll):
    assert rt.totals(roll=roll).probability.sum() == pytest.approx(1, abs=2e-6)
    assert rt.check(roll=roll, rerolls=1).psuccess.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("outcomes --bands a:..6,b:6..", "overlap"),
        ("outcomes --bands a:9..7", "backward"),
        ("outcomes --bands pbt", "Did you mean pbta"),
        ("strike --damage 100d100 --attacks 100", "too many different totals"),
        ("check --roll d6 --rerolls 0.5", "whole"),
    ],
)
def test_bad_input(refused, line, cause):
    assert cause in refused(line)


def test_a_list_of_rolls_needs_no_other_column_and_a_list_of_weapons_is_no_table():
    rows = pd.DataFrame({"Name": ["Axe", "Luck"], "Matchup": ["1D12 + 1 vs 7", "3d6 vs <=6"]})
    assert rt.check(rows_from=rows, rerolls=0).psuccess.tolist() == pytest.approx([7 / 12, 20 / 216])
    weapons = pd.DataFrame({"Damage": ["1D8", "special"], "Armor": ["plate", "none"]})
    pd.testing.assert_frame_equal(rt.query(weapons), weapons)
