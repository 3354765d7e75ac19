"""Nothing is lost: files held open, drafts, and odd paths."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rerolltables.rows.files.atomic import DRAFT_PREFIX, draft_in
from tests.helpers import posix_only

RECIPE = (
    'format_version = 1\nformats = "csv,md"\n[[table]]\ntable = "faces"\ndie = {}\n[[table]]\ntable = "equivalence"\n'
)


def hold(monkeypatch, method, name, when=lambda *_: True):
    """As Windows does with a file that another program has open."""
    real = getattr(Path, method)

    def refusing(path, *arguments, **keywords):
        if str(path) == name and when(*arguments):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments, **keywords)

    monkeypatch.setattr(Path, method, refusing)


@pytest.mark.parametrize("name", ["r/faces.csv", "r/README.md"])
def test_a_file_held_open_is_named_before_any_work(ok, refused, monkeypatch, name):
    Path("r.toml").write_text(RECIPE.format(4))
    ok("build r.toml")
    hold(monkeypatch, "open", name, lambda mode="", *_: "+" in mode)
    monkeypatch.delattr("rerolltables.engine.single_dice.rerolled_die.face_chances")
    assert f"cannot write {name}: another program has it open" in refused("build r.toml")


def test_a_build_that_cannot_move_one_file_puts_back_all(ok, refused, monkeypatch):
    Path("r.toml").write_text(RECIPE.format(4))
    ok("build r.toml --format csv")
    Path("r.toml").write_text(RECIPE.format(6) + "die = 3\n")
    hold(monkeypatch, "replace", "r/faces.csv")
    assert "cannot write r/faces.csv" in refused("build r.toml")


@pytest.mark.parametrize("line", ["fudge -o out/", "fudge -o out/t.csv", "build fate --format csv -o out"])
def test_only_a_dead_runs_drafts_are_cleared(ok, line):
    Path("out").mkdir()
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        pass
    live, elsewhere, old = draft_in(Path("out")), Path("out", f"{DRAFT_PREFIX}far"), Path("out", f"{DRAFT_PREFIX}old")
    dead = live.with_name(live.name.replace(f"-{os.getpid()}-", f"-{process.pid}-"))
    dead.mkdir()
    for draft in live, elsewhere, old, dead / "inside":
        draft.touch()
    os.utime(old, (0, 0))
    ok(line)
    assert set(Path("out").glob(".*")) == {live, elsewhere}


@posix_only
@pytest.mark.parametrize(
    "line", ["fudge -o loop.csv", "fudge -o loop.csv/", "build fate -o loop.csv", "query loop.csv"]
)
def test_a_link_to_itself(refused, line):
    Path("loop.csv").symlink_to("loop.csv")
    assert "loop.csv" in refused(line)


def test_a_tilde_is_the_home_folder(ok, monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    for line in (
        "faces -o ~/a.csv",
        "query ~/a.csv -o ~/parts/",
        "plot ~/a.csv -o ~/a.png",
        "build fate --format csv -o ~/f",
    ):
        ok(line)
    written = {path.name for path in Path().iterdir()} - {".cache", ".config"}  # matplotlib may make these two
    assert written == {"a.csv", "parts", "a.png", "f"}
