import re
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt


def test_csv_is_plain_ascii_with_fixed_decimals(ok):
    assert ok("target --cogg --offense-die 100 --offense-rerolls -0.5,0 --target 80,200 --points").splitlines() == [
        "offense_die,offense_rerolls,target,modifier,low_face,ties,psuccess,mhit,lowhit,hihit,ehit,ptie,"
        "mhit_points,lowhit_points,hihit_points,ehit_points",
        "100,-0.5,80,0,0,lose,0.118616,0.099504,0.010000,0.180000,0.011803,0.006960,9.950413,1,18,1.180276",
        "100,-0.5,200,0,0,lose,0.000000,,,,0.000000,0.000000,,,,0.000000",
        "100,0,80,0,0,lose,0.198020,0.105000,0.010000,0.190000,0.020792,0.009901,10.500000,1,19,2.079208",
        "100,0,200,0,0,lose,0.000000,,,,0.000000,0.000000,,,,0.000000",
    ]


@pytest.mark.parametrize(
    ("decimals", "least", "most"),
    [
        (6, "0.000001", "0.999999"),
        (2, "0.000001", "0.999999"),
        (0, "0.000001", "0.999999"),
        (14, "0.00000000000001", "0.99999999999999"),
    ],
)
def test_unlikely_is_not_impossible(ok, decimals, least, most):
    rolls = "--cogg --offense-die 100 --offense-rerolls -50,50 --target -1,50,100"
    text = ok(f"target {rolls} --columns psuccess --decimals {decimals}")
    certain, tiny, impossible, _, huge, _ = text.split()[1:]
    assert (float(certain), float(impossible), tiny, huge) == (1, 0, least, most)


@pytest.mark.parametrize("decimals", ["0", "6", "9", "20", "full"])
def test_no_exponents_and_no_minus_zero(ok, decimals):
    line = (
        f"modifier --die 100000 --target 2,99999 --rerolls -50,1 --modifier -1,0 --rule ones,best --decimals {decimals}"
    )
    assert not re.search(r"\d[eE]|-0\.?0*(,|\n)|nan", ok(line))


def test_few_decimals_gain_digits_where_a_chance_would_be_lost(ok):
    assert ok("faces --die 100 --rerolls 0 --where face=2,50 --columns probability,at_least --decimals 1").split()[
        1:
    ] == ["0.01,0.99", "0.01,0.5"]
    assert ok("target --offense-die 1000 --offense-rerolls 5 --target 0 --columns ptie").split()[1] == "0.000001"


def test_full_width_formulas_are_guarded_too():
    table = rt.equivalence(
        rows_from=pd.DataFrame({"die": 6, "rerolls": 1, "note": [sign + "1" for sign in "\uff1d\uff0b\uff0d\uff20"]})
    )
    rt.write(table, "t.csv")
    assert pd.read_csv("t.csv").note.str.startswith("'").all() and rt.read("t.csv").note.tolist() == table.note.tolist()


def test_a_byte_order_mark_only_for_a_users_other_characters():
    for notes, marked in (["plain"] * 65, False), (["Zoë"] * 65, True), (["plain"] * 64 + ["Zoë"], True):
        rows = pd.DataFrame({"die": 6, "rerolls": 1, "note": notes})  # two blocks
        rt.write(rt.blocks("equivalence", rows_from=rows), "t.csv")
        assert Path("t.csv").read_bytes().startswith(b"\xef\xbb\xbfdie" if marked else b"die")
        assert rt.read("t.csv").note.tolist() == notes


def test_a_csv_longer_than_a_sheet_gets_a_warning(run):
    outcome = run("faces --die 100000 --rerolls 0..10 --columns face -o long.csv")
    assert outcome.status == 0 and "1,100,000 rows" in outcome.err and "1,048,576" in outcome.err
