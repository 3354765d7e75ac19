import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from rerolltables.tables.kinds import KINDS
from tests.helpers import COMMANDS, ROOT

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
    "build absent.toml": "d20, fate, five-dice, mechanics, pbta, pools, savage, standard, symbols and wargame",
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


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_examples_in_each_help_run(ok, name, monkeypatch):
    if name == "app":  # it would serve until it was stopped; tests/app has the real server
        monkeypatch.setattr("rerolltables.app.serving.serve", lambda port, announce: announce(f"port {port}", False))
        monkeypatch.setattr("webbrowser.open", len)
    examples = re.findall(r"^ +rerolltables (.+)$", ok(f"{name} --help").split("Example:")[1], re.MULTILINE)
    assert any(example.startswith(name) for example in examples)
    assert any([ok(example) for example in examples]) or list(Path().iterdir())  # noqa: C419 - every one must run


def test_help_says_that_an_axis_without_a_default_is_empty(ok):
    assert "or all; default: empty]" in " ".join(ok("hand --help").split())


def test_the_first_page_of_help_summarizes_each_command_as_its_own_help_does(ok):
    page = " ".join(ok("--help").split())
    for name in COMMANDS.keys() - KINDS.keys():
        assert f"{name} {COMMANDS[name].help.splitlines()[0]}" in page


def test_every_command_and_option_is_documented():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    flags_named = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", docs))
    for name, command in COMMANDS.items():
        assert f"`{name}`" in docs
        axes = KINDS[name].axes if name in KINDS else ()  # the reference of tables has a line for each
        for parameter in command.params:
            if parameter.opts[0].startswith("-"):
                assert f"| `{parameter.name}` |" in docs if parameter.name in axes else flags_named & {*parameter.opts}


def test_players_spellings_and_negative_values(ok):
    typed = ok("modifier --die d6,D10 --target 4+ --rerolls -1x..1x --modifier −1 --modifier +1,1 --rule 'Failed'")
    assert typed == ok("modifier --die 6,10 --target 4 --rerolls=-1,0,1 --modifier=-1,1")


def test_a_dry_run_prints_rows_and_size_and_writes_nothing(ok):
    assert ok("opposed --offense-die 1..1000 --defense-die 1..1000 -o all.parquet --dry-run").startswith(
        "121,000,000 rows: about 3."
    )
    assert "opposed: 48,400 rows" in ok("build --dry-run")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "md", "txt", "html"])
def test_the_estimated_size_is_near_the_real_one(ok, ending):
    line = f"opposed --offense-die 100..900:100 --defense-die 33..999:50 -o t.{ending}"
    number, unit = re.search(r"about (\S+) (\w+)", ok(f"{line} --dry-run")).groups()
    ok(line)
    assert float(number) * {"kB": 1e3, "MB": 1e6}[unit] == pytest.approx(Path(f"t.{ending}").stat().st_size, rel=0.3)


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (
            ["--help"],
            {"numpy", "pyarrow", "pandas", "tqdm", "rerolltables.tables.kinds", "rerolltables.tables.declare.kind"},
        ),
        (["opposed", "--help"], {"numpy", "pyarrow", "pandas", "tqdm"}),
        (["calc", "d6 vs d6"], {"pyarrow", "pandas", "tqdm", "rerolltables.tables.wargames.attack"}),
        (["opposed", "--sort", "psuccess", "-o", "t.csv"], {"pandas"}),
        (["opposed", "-o", "t.parquet"], {"pandas", "xlsxwriter", "matplotlib", "distributed", "pyarrow.compute"}),
    ],
)
def test_commands_import_only_what_they_use(arguments, unused):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    script += "from rerolltables.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    imported = set(done.stderr.split())
    assert "click" in imported and not imported & unused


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
