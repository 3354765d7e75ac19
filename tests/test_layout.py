"""Imports run one way, from `cli` down to `engine`."""

import re
import sys

from tests.helpers import ROOT

PACKAGE = ROOT / "rerolltables"


def imports(path):
    return set(re.findall(r"^ *(?:from (\S+) import|import (\S+))", path.read_text(encoding="utf-8"), re.MULTILINE))


def imported_by(paths):
    return {"".join(found) for path in paths for found in imports(path)}


def test_the_engine_imports_numpy_the_standard_library_and_itself():
    outside = {
        name.split(".")[0]
        for name in imported_by(PACKAGE.glob("engine/*.py"))
        if not name.startswith("rerolltables.engine")
    }
    assert outside - sys.stdlib_module_names == {"numpy"}


def test_nothing_imports_the_package_root_and_only_the_entry_point_imports_the_cli():
    assert "rerolltables" not in imported_by(PACKAGE.rglob("*.py"))
    library = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "cli" and path.name != "__main__.py"]
    assert not any(name.startswith(("rerolltables.cli", "click")) for name in imported_by(library))
