"""The contracts in pyproject.toml keep imports running one way. Here they are shown to fail, and the rest is added."""

import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from tests.helpers import ROOT

PLANTED = {
    "errors.py": ("from rerolltables import api", "only from those below it BROKEN"),
    "tables/any_roll/check.py": ("def f():\n    import rerolltables.inputs.plan", "only from those below it BROKEN"),
    "inputs/reading/sheet.py": ("import rerolltables.outputs.writing.write_csv", "only from those below it BROKEN"),
    "tables/declare/kind.py": ("import rerolltables.tables.common", "know no table BROKEN"),
    "rows/conditions.py": ("if TYPE_CHECKING:\n    import rerolltables.rows.stream", "within a folder BROKEN"),
}


@pytest.mark.parametrize("file", PLANTED)
def test_the_contracts_catch_a_planted_import(file):
    shutil.copytree(ROOT / "rerolltables", "rerolltables", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", ".")
    line, complaint = PLANTED[file]
    with Path("rerolltables", file).open("a") as source:
        source.write(f"\n{line}\n")
    done = subprocess.run([Path(sys.executable).with_name("lint-imports")], capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and complaint in done.stdout


def test_who_may_import_what():
    graph = grimp.build_graph("rerolltables", include_external_packages=True, cache_dir=None)
    engine = graph.find_descendants("rerolltables.engine")
    used = {name.split(".")[0] for module in engine for name in graph.find_modules_directly_imported_by(module)}
    assert used - sys.stdlib_module_names == {"numpy", "rerolltables"}
    assert not graph.find_modules_that_directly_import("rerolltables")
    assert all(name.startswith("rerolltables.cli") for name in graph.find_modules_that_directly_import("click"))


def test_the_root_stays_small():
    assert sum(path.is_file() for path in (ROOT / "rerolltables").iterdir()) <= 8
