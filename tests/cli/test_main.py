import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

BAD_INPUT = {
    "opposed --offense-die ''": "offense_die: the value is empty",
    "opposed --offense-die 5,,6": "empty value",
    "opposed --offense-die 500..100": "runs backward",
    "opposed --offense-die 1..10:0": "step",
    "opposed --offense-die 1..10:-1": "step",
    "opposed --offense-die 1...10": "not a range",
    "opposed --offense-die 1-10": "like 1..5",
    "opposed --offense-die d0": "limits, 1 to 100000",
    "opposed --offense-die d2.5": "not a whole number",
    "opposed --offense-die 2x": "not a number",
    "opposed --offense-rerolls nan": "not a number",
    "opposed --offense-rerolls 51": "limits, -50 to 50",
    "opposed --offense-rerolls 0..1:0.00000000000001": "too many values",
    "opposed --modifier 1..100000000000000": "limits",
    "opposed --offense-die 1..100000 --defense-die 1..100000 --modifier 1..100": "the limit is",
    "opposed --offense-die 1..100000 --defense-die 1..100000 -o all.parquet": "disk",
    "opposed --offense-die 1..100000 --defense-die 1..100000 -o all/": "disk",
    "opposed --offense-die 1..100000 --defense-die 1..100000 --sort psuccess": "memory",
    "opposed --low-face 2": "limits, 0 to 1",
    "opposed --percentiles outer": "inner, standard",
    "opposed --jobs 0": "jobs",
    "opposed --decimals many": "decimals",
    "opposed --offence-die 5": "--offense-die",
    "opposed -o ''": "cannot tell the format",
    "opposed -o odds.doc": ".csv",
    "opposed -o nowhere/odds.csv": "no folder nowhere",
    "opposed --rows-from absent.csv": "absent.csv",
    "target --target 1,000": "thousands separator",
    "modifier --rule faild": "Did you mean failed?",
    "modifier --rerolls 0.5": "not a whole number",
    "fudge --dice 31": "limits",
    "fudge-totals --strategy all_at_once": "conservative, risky",
    "oposed": "Did you mean opposed?",
    "query": "FILE",
    "build --format doc": "unknown format",
    "build absent.toml": (
        "battles, d20, fate, five-dice, mechanics, pbta, pf2, pools, savage, standard, symbols and wargame"
    ),
}


@pytest.mark.parametrize("line", BAD_INPUT)
def test_bad_input_is_one_message_and_touches_no_file(refused, line):
    assert BAD_INPUT[line] in refused(line)


def test_a_folder_that_cannot_be_written(refused):
    Path("file").write_text("in the way")
    Path("folder.csv").mkdir()
    for line in (
        "build -o file/data",
        "build -o file",
        "fudge -o file/parts/",
        "fudge -o file/t.csv",
        "fudge -o folder.csv",
    ):
        assert "cannot write" in refused(line)


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [("matplotlib", "plot t.csv -o t.png", "plot"), ("distributed", "fudge --scheduler x -o p/", "dask")],
)
def test_a_missing_extra_says_how_to_install_it(ok, refused, monkeypatch, module, line, extra):
    ok("fudge -o t.csv")
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in refused(line)


def test_the_file_being_read_is_never_replaced(ok, refused):
    ok("equivalence -o t.xlsx")
    for line in "query t.xlsx --where die=6", "pivot ./t.xlsx", "equivalence --rows-from t.xlsx#Data":
        assert "would be lost" in refused(f"{line} -o t.xlsx")


@pytest.mark.parametrize(
    ("line", "advice"), [("fudge", "--jobs"), ("query t.csv", "--where"), ("calc 2d6", "smaller rolls")]
)
def test_advice_on_memory_fits_the_command(refused, monkeypatch, line, advice):
    monkeypatch.setattr("click.Context.invoke", Mock(side_effect=[None, MemoryError]))
    assert advice in refused(line)


def test_single_quotes_that_cmd_leaves_on(ok, refused):
    assert ok("""fudge --where "'skill=1'" """) == ok("fudge --where skill=1")
    assert "double quotes" in refused("""fudge --where "'psuccess" """)
