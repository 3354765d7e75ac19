"""Folders of parts, on this machine and on a local cluster."""

import random
import subprocess
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import rerolltables as rt
from tests.helpers import COMMAND, gate, wait_until

SWEEP = "pool --dice 1,2 --die 2..6 --skill 0..2 --target 1..20 --modifier -5..4"  # five parts
# Twenty parts. This table has small blocks, so it gives many parts for little work.
BIG = ["equivalence", "--die", "1..256", "--rerolls", "-2..2"]


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in sorted(Path(folder).glob("part-*"))}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    subprocess.run([*COMMAND, *BIG, "--jobs", "1", "-o", folder], check=True)
    return contents(folder)


def test_pandas_query_and_pivot_read_a_folder_in_row_order(ok):
    ok(f"{SWEEP} -o parts/")
    ok(f"{SWEEP} -o one.parquet")
    assert len(stamps("parts")) == 5
    pd.testing.assert_frame_equal(pd.read_parquet("parts"), pd.read_parquet("one.parquet"), check_exact=True)
    for line in "query {} --where die=5", "pivot {} --where 'dice=2 and die=6 and modifier=0'":
        assert ok(line.format("parts")) == ok(line.format("one.parquet"))


def test_missing_and_damaged_parts_are_made_again(ok, refused):
    ok(f"{SWEEP} --where psuccess>0 -o parts/")
    before, times = contents("parts"), stamps("parts")
    Path("parts/part-00001.parquet").unlink()
    Path("parts/part-00003.parquet").write_bytes(b"PAR1")
    assert "unfinished" in refused("query parts")
    ok(f"{SWEEP} --where psuccess>0 -o parts/")
    assert contents("parts") == before
    assert [name[9] for name, stamp in stamps("parts").items() if stamp != times[name]] == ["1", "3"]


def test_after_a_kill_the_same_command_keeps_the_finished_parts(whole, monkeypatch):
    with gate(monkeypatch, after=2), subprocess.Popen([*COMMAND, *BIG, "--jobs", "1", "-o", "parts/"]) as process:
        wait_until(lambda: len(stamps("parts")) == 2, process)
        process.kill()
    finished = stamps("parts")
    assert len(finished) == 2
    done = subprocess.run([*COMMAND, *BIG, "--jobs", "3", "-o", "parts/"], capture_output=True, text=True)
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    assert finished.items() <= stamps("parts").items()
    assert contents("parts") == whole


@pytest.mark.parametrize(
    "change", ["--points", "--target 21", "--where psuccess>0", "--columns psuccess", "--sort mhit"]
)
def test_a_different_sweep_is_refused(ok, refused, change):
    ok(f"{SWEEP} -o parts/")
    assert "different sweep" in refused(f"{SWEEP} {change} -o parts/")


@pytest.mark.parametrize("name", ["notes.txt", "part-00000.parquet", ".hidden"])
def test_anybody_elses_files_are_refused(refused, name):
    Path("parts").mkdir()
    Path("parts", name).write_text("mine")
    assert name in refused(f"{SWEEP} -o parts/")


def test_a_filter_that_keeps_nothing_makes_an_empty_data_set(ok):
    ok("fudge --where skill>9 -o parts/")
    assert rt.read("parts").shape == pd.read_parquet("parts").shape == (0, 10)


def test_a_cluster_finishes_although_a_worker_is_killed(whole, monkeypatch):
    distributed, psutil = pytest.importorskip("distributed"), pytest.importorskip("psutil")
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        gate(monkeypatch, after=18) as open_gate,
        distributed.LocalCluster(**settings, worker_dashboard_address="127.0.0.1:0") as cluster,
    ):
        victim = psutil.Process(cluster.workers[0].pid)
        with subprocess.Popen([*COMMAND, *BIG, "-o", "parts/", "--scheduler", cluster.scheduler_address]) as process:
            wait_until(lambda: stamps("parts"), process)
            victim.kill()
            assert len(stamps("parts")) <= 18 < len(whole) - 1
            open_gate()
            assert process.wait(300) == 0
    assert contents("parts") == whole


def test_a_scheduler_needs_a_folder_and_an_address(refused):
    assert "to a folder" in refused("fudge --scheduler tcp://127.0.0.1:1 -o t.parquet")
    assert "cannot reach" in refused("fudge --scheduler nonsense://127.0.0.1 -o parts/")


def test_attribute_files_do_not_block_a_resume():
    rows = rt.write(rt.blocks("faces"), "parts/")
    Path("parts/part-00000.parquet").unlink()
    for name in "._part-00000.parquet", ".__rerolltables.json":
        Path("parts", name).write_bytes(b"\0\5\26\7")
    assert rt.write(rt.blocks("faces"), "parts/") == rows
    assert rt.read("parts/").equals(rt.faces())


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


def test_a_file_managers_own_files_do_not_make_a_folder_foreign(ok):
    Path("parts").mkdir()
    Path("parts/desktop.ini").touch()
    for _ in range(2):
        ok("fudge -o parts/")
    assert len(rt.read("parts")) == 270
