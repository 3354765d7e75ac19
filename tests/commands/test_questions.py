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


def test_compare_gives_a_split_verdict(ok):
    assert (
        "Against d400(2x), d400(3x) hits more often than d420(2x) (56.89% to 56.60%) "
        "but earns less margin per attempt (50.1 to 52.1 points)."
    ) in ok("compare 'd400(3x) vs d400(2x)' 'd420(2x) vs d400(2x)'")


def test_compare_knows_an_exact_draw_and_names_the_best_of_several(ok):
    text = ok("compare 'd500(1x) vs d500' 'd500 vs d500(-1x)' 'd600(1x) vs d500'")
    assert "hits as often as d500(0x) vs d500(-1x) (66.57%) and earns the same margin" in text
    assert "Hits most often: d600(1x) vs d500(0x)." in text


def test_compare_as_a_table():
    table = rt.compare("d20 vs 11", "d20(1x) vs 11", tabletop=True)
    assert table[["matchup", "psuccess_diff"]].values.tolist() == [["d20(0x) vs 11", 0], ["d20(1x) vs 11", 0.25]]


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


def test_a_roll_alone_is_described(ok):
    assert ok("calc 4d6d1").startswith(
        "4d6dl1: mean 12.24, spread 2.85, usually 7 to 17 (from 3 to 18)\n4d6dl1 is 4 dice"
    )
    assert "Highest mean: 2d6." in ok("compare d12 2d6")
    assert rt.calc("d20").values.tolist() == [["d20", 10.5, pytest.approx(33.25**0.5), 1, 19]]


def test_similar_answers_a_tabletop_question_with_physical_dice():
    for table in rt.similar("d20 vs 8", tabletop=True), rt.similar("2d6 vs 7"):
        assert len(table) and {*table.offense_die, *table.defense_die} <= {4, 6, 8, 10, 12, 20, 100}
