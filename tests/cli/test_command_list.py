import re
import subprocess
import sys
from pathlib import Path

import pytest

from rerolltables.tables.kinds import KINDS
from tests.helpers import COMMANDS, ROOT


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
