import io

import pandas as pd
import pytest

import rerolltables as rt


@pytest.mark.parametrize(
    "typed",
    [
        '"D100 (1X)  VS.  d150( -2x )"',
        '"d100(+1)vsd150(−2×)"',
        '"1d100(1x) versus d150(-2x)"',
        '"d100(1x)" vs "d150(-2x)"',
    ],
)
def test_calc_forgives_spelling(ok, typed):
    assert ok(f"calc {typed}").splitlines()[0] == "d100(1x) vs d150(-2x): 78% (6% 45% 85%)"


def test_calc_reads_the_result_out_and_names_the_rules(ok):
    _, reading, rules = ok('calc "d20+5 vs d20" --tabletop').splitlines()
    assert "70.00%" in reading and rules == "Rules: faces start at 1, ties lose, standard percentiles."
    assert "faces start at 0" in ok('calc "d20 vs 15" --cogg')


def test_calc_says_which_kind_of_0_and_100_percent(ok):
    assert ok('calc "d100(0x) vs 200"').startswith("d100(0x) vs 200: 0% (impossible)\n")
    assert "unlikely but possible: about 1 in 1,030,000" in ok('calc "d100(-2x) vs 99" --cogg')
    assert "A hit is certain" in ok('calc "d100 vs -1"') and "not certain" in ok('calc "d100(50x) vs 2"')


def test_modifiers_on_either_side_count():
    assert rt.calc("d20+7 vs d20+2", "d20(0x)+4 vs d20-1", tabletop=True).psuccess.tolist() == [0.7, 0.7]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("calc d100 'd6 vs 3'", "two sides"),
        ("calc '2d6 vs <7'", "Write <="),
        ("calc 'd0 vs d6'", "offense_die"),
        ("calc 'd6 vs d6(99x)'", "defense_rerolls"),
        ("calc 'd6 vs 2.5'", "whole"),
        ("calc 'd6 vs d6' --ties all", "one value"),
        ("compare 'd6 vs d6'", "two matchups"),
        ("similar 'd6 vs d6' --within 2", "did you mean 2%"),
    ],
)
def test_a_bad_matchup(refused, line, cause):
    assert cause in refused(line)


def test_calc_reads_its_own_output_and_saves_tables(ok, run, monkeypatch):
    for typed in (
        "'d100(1x) vs d150(-2x)'",
        "'d100 vs 200' 'd100(-2x)+1 vs 100' 'd6 vs d6'",
        "'d6 vs 3'",
        "'d6 vs 4+' '4dF-9 vs dF' 'd6-d4 vs <=0'",
    ):
        printed = ok(f"calc {typed}")
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(printed.encode())))
        assert ok("calc -") == printed
    assert "the input says 50%" in run("calc 'd6 vs 3: 50% (1% 2% 3%)'").err
    ok("calc 'd100(1x) vs d150(-2x)' -o t.csv")
    assert rt.opposed(rows_from="t.csv").psuccess.round(6).tolist() == rt.read("t.csv").psuccess.tolist() == [0.783034]


def test_any_roll_on_either_side():
    table = rt.calc("4dF(1x) vs 4dF", "d20+5+d4 vs 15", "3d6(2x) vs <=6", "d20 vs DC 15", "d6 vs 4+", "d6 vs 4")
    assert table.psuccess.tolist() == pytest.approx([0.5769, 0.675, 39815 / 157464, 0.3, 0.5, 0.5], abs=5e-5)


def test_an_explicit_option_wins_over_tabletop():
    assert rt.calc("2d6 vs 7", ties="lose").psuccess[0] == pytest.approx(15 / 36)
    ours, released = (
        rt.calc(text, low_face=0, ties="lose", percentiles="inner") for text in ("d100*1 vs d150", "d100 vs d150")
    )
    pd.testing.assert_frame_equal(ours.iloc[:, 1:], released.iloc[:, 1:], rtol=1e-12)


def test_small_dice_are_physical_unless_the_rules_say_otherwise(ok):
    assert ok("calc 'd20+5 vs 15'").startswith("d20(0x)+5 vs 15: 55%")
    for options in "'d6 vs 4' --low-face 0", "'d6 vs 4+' --cogg", "'d32 vs 4'":
        assert "faces start at 0, ties lose" in ok(f"calc {options}")
