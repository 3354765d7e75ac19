from pathlib import Path

from rerolltables.commands.publish.readme import with_notes
from tests.helpers import ROOT
from tests.rows.files.test_atomic import RECIPE


def test_a_second_build_keeps_a_users_notes(ok, run):
    Path("r.toml").write_text(RECIPE.format(4))
    ok("build r.toml")
    readme = Path("r/README.md")
    readme.write_text(f"Before.\n{readme.read_text()}After.\n")
    Path("r.toml").write_text(RECIPE.format(6))
    ok("build r.toml")
    text = readme.read_text()
    assert text.startswith("Before.\n") and text.endswith("After.\n") and "| 42 |" in text and "| 28 |" not in text
    readme.write_text(edited := text.replace("Open a file", "Mind the gap. Open a file"))
    assert "left as it was" in run("build r.toml").err and readme.read_text() == edited


def test_a_readme_with_no_markers_is_left_as_it_is():
    released = (ROOT / "tests" / "saved" / "format-1" / "built-readme.txt").read_text()
    assert with_notes(f"{released}Mine.\n", "New.\n") is None
