"""The figures that other people printed. See published/README.md for the credit."""

import csv
import json
from fractions import Fraction

import pytest

import rerolltables as rt
from tests.helpers import ROOT, function_of


def published(name):
    return list(csv.DictReader((ROOT / "tests" / "published" / f"{name}.csv").read_text().splitlines()))


def matchup(row):
    return "d{offense_die}({offense_rerolls}x) vs d{defense_die}({defense_rerolls}x)".format(**row)


@pytest.mark.parametrize("row", published("opposed"), ids=matchup)
def test_forum_line_as_printed(row, ok):
    printed = "{psuccess_pct}% ({lowhit_pct}% {mhit_pct}% {hihit_pct}%)".format(**row)
    assert ok(f'calc "{matchup(row)}"').splitlines()[0] == f"{matchup(row)}: {printed}"


def test_standard_percentiles_raise_23_of_the_64():
    rows = published("opposed")
    standard = rt.calc(*map(matchup, rows), percentiles="standard").hihit
    rises = [int(f"{value:.0%}"[:-1]) - int(row["hihit_pct"]) for value, row in zip(standard, rows, strict=True)]
    assert sorted(rises) == [0] * 41 + [1] * 23


def test_42_chances_of_a_d6():
    table = rt.modifier(die=6).set_index(["target", "rerolls", "modifier"]).psuccess
    rows = published("modifier")
    assert len(rows) == 42
    for row in rows:
        assert f"{table[int(row['target']), int(row['rerolls']), int(row['modifier'])]:.2f}" == row["psuccess"]


@pytest.mark.parametrize("row", published("others"), ids=lambda row: f"{row['table']} {row['arguments']}")
def test_single_figure(row):
    arguments = dict(pair.split("=") for pair in row["arguments"].split())
    defaults = {"modifier": {"rerolls": 0}}.get(row["table"], {})
    (value,) = function_of(row["table"])(**defaults | arguments)[row["column"]]
    assert value == pytest.approx(float(Fraction(row["exact"])), rel=1e-12)
    decimals = len(row["printed"].rstrip("%").partition(".")[2])
    assert format(value, f".{decimals}{'%' if '%' in row['printed'] else 'f'}") == row["printed"]


def test_100_chances_to_win_at_risk():
    table = rt.battle(rules="risk", units="1..10", foe_units="1..10").set_index(["units", "foe_units"]).psuccess
    rows = published("risk")
    assert len(rows) == 100
    for row in rows:
        assert f"{table[int(row['units']), int(row['foe_units'])]:.3f}" == row["psuccess"]


def test_a_reroll_is_closest_to_plus_one_on_a_d6_and_plus_two_on_a_d10():
    assert rt.equivalence(die="6,10", rerolls=1).best_modifier.tolist() == [1, 2]


def test_three_matchups_succeed_about_11_percent():
    chances = rt.calc("d300(2x) vs d700(1x)", "d100(-1x) vs d300(0x)", "d700(5x) vs d900(5x)").psuccess
    assert {f"{chance:.0%}" for chance in chances} == {"11%"}


def test_risky_has_the_mean_of_conservative_and_a_wider_spread():
    table = rt.fudge_totals(skill="1..4").groupby(["strategy", "skill"])[["mean", "sd"]].first()
    assert table.loc["risky", "mean"].tolist() == table.loc["conservative", "mean"].tolist()
    assert (table.loc["risky", "sd"] > table.loc["conservative", "sd"]).all()


def test_the_two_misprints_have_their_true_values(ok):
    assert ok('calc "d110(0x) vs d100(3x)"').startswith("d110(0x) vs d100(3x): 27% (2% 18% 45%)\n")
    assert (rt.faces(die=4, rerolls=2).probability * 64).tolist() == [1, 7, 19, 37]


GAMES = published("games") + published("hand") + published("scarce")


@pytest.mark.parametrize("row", GAMES, ids=lambda row: row["source"])
def test_figure_from_a_game(row):
    (value,) = function_of(row["table"])(**json.loads(row["arguments"]))[row["column"]]
    assert value == pytest.approx(float(Fraction(row["exact"])), rel=1e-12)
