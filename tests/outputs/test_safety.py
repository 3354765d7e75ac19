"""Nothing is lost: files held open, damaged parts, sources, drafts and a user's notes."""

import errno
import os
import random
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rerolltables as rt
from rerolltables.commands.publish.readme import with_notes
from rerolltables.rows.files.atomic import DRAFT_PREFIX, draft_in
from tests.helpers import ROOT, posix_only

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


def test_a_flipped_bit_is_refused_and_the_command_mends_it(ok, refused):
    ok("target -o parts/")
    part, rng = Path("parts/part-00000.parquet"), random.Random(1)
    sound, chunk = part.read_bytes(), pq.read_metadata(part).row_group(0).column(6)
    for _ in range(6):
        damaged = bytearray(sound)
        damaged[chunk.data_page_offset + rng.randrange(100, chunk.total_compressed_size)] ^= 1 << rng.randrange(8)
        part.write_bytes(damaged)
        assert "checksum" in refused("query parts/")
        ok("target -o parts/")
        assert part.read_bytes() == sound


@pytest.mark.parametrize("name", ["part-00000.parquet", "more.parquet"])
def test_a_folder_being_read_is_not_written_into(ok, refused, name):
    ok("fudge -o parts/")
    assert "would be lost" in refused(f"query parts/ --where skill=0 -o parts/{name}")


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


def test_a_file_managers_own_files_do_not_make_a_folder_foreign(ok):
    Path("parts").mkdir()
    Path("parts/desktop.ini").touch()
    for _ in range(2):
        ok("fudge -o parts/")
    assert len(rt.read("parts")) == 270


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
