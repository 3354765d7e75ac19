"""The command as a real process: pipes, terminals, signals and limits."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.helpers import COMMAND, gate, posix_only, wait_until

HUGE = ["opposed", "--offense-die", "1..1000", "--defense-die", "1..100"]


def limited(limit, arguments):
    return subprocess.run(
        ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh", *COMMAND, *arguments], capture_output=True, text=True
    )


def on_terminal(arguments, until=None):
    import termios

    screen, device = os.openpty()
    termios.tcsetwinsize(device, (24, 100))
    shown = b""
    with subprocess.Popen([*COMMAND, *arguments], stdout=device, stderr=device) as process, suppress(OSError):
        os.close(device)
        while chunk := os.read(screen, 65536):
            shown += chunk
            if until and until in shown:
                process.terminate()
    os.close(screen)
    return shown.decode()


def test_head_ends_it_quietly():
    with subprocess.Popen([*COMMAND, *HUGE], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"offense_die,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("name", ["odds.csv", "odds.parquet"])
def test_an_interruption_leaves_the_earlier_file_and_no_process(stop, name, monkeypatch):
    Path(name).write_text("earlier")
    command = [*COMMAND, "fudge", "--modifier", "-1200..0", "--jobs", "2", "-o", name]  # 20 small blocks
    with gate(monkeypatch, after=10), subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(path.stat().st_size > 1000 for path in Path().glob(".*")), process)
        helpers = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130 and helpers and not psutil.wait_procs(helpers, timeout=30)[1]
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "earlier"}


@posix_only
@pytest.mark.parametrize("name", ["odds.csv", "odds.parquet", "odds.xlsx", "odds.md", "odds.html"])
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file(name):
    Path(name).write_text("earlier")
    done = limited("-f 100", ["target", "-o", name])
    assert (done.returncode, done.stderr) == (2, f"Error: cannot write {name}: File too large\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "earlier"}


@posix_only
def test_under_a_2_gb_cap_bad_input_is_refused_and_good_input_works():
    for arguments in (
        ["target", "--target", "1..100000000000000"],
        ["target", "--target", "-1000000..999", "--offense-die", "1..100000", "-o", "t.csv"],
        *(["check", "--roll", roll] for roll in ("1000d100000", "{" * 5000, "1..1000d1..1000+1..1000")),
    ):
        done = limited("-v 2000000", arguments)
        assert done.returncode == 2 and done.stderr.startswith("Error: ")
    done = limited("-v 2000000", ["opposed", "--offense-die", "1..300", "-o", "t.parquet"])
    assert done.returncode == 0 and done.stderr.startswith("A reroll means") and done.stderr.count("\n") == 1


@posix_only
def test_a_terminal_gets_a_short_table_and_the_rules():
    shown = on_terminal(HUGE)
    assert shown.count("\n") < 40 and "12,100,000 rows" in " ".join(shown.split()) and "faces start at 0" in shown
    assert "faces start at 1" in on_terminal(["target", "--tabletop", "-o", "t.csv"])


@posix_only
def test_long_work_shows_a_bar_on_a_terminal(monkeypatch):
    with gate(monkeypatch, after=1):
        assert "/12.1M" in on_terminal([*HUGE, "-o", "t.csv"], until=b"rows/s")


def test_matchups_and_tables_on_standard_input():
    def output(arguments, text):
        return subprocess.run([*COMMAND, *arguments], input=text.encode("utf-8-sig"), capture_output=True)

    lines = output(["calc"], "d100(1x) vs d150(-2x)\r\n\r\nD6 VS. 3\r\n").stdout.decode().splitlines()
    assert lines[:2] == ["d100(1x) vs d150(-2x): 78% (6% 45% 85%)", "d6(0x) vs 3: 67% (0% 25% 50%)"]
    bad = output(["calc"], "d6 vs d6\n\nd6 vs ogre\n")
    assert (bad.returncode, bad.stdout) == (2, b"") and b"line 3" in bad.stderr
    assert output(["query", "-", "--where", "die=6"], "die;rerolls\n4;1\n6;2\n").stdout == b"die,rerolls\n6,2\n"


@posix_only
def test_a_closed_stdout_is_one_message_or_no_matter():
    def closed(*arguments):
        done = subprocess.run(["sh", "-c", 'exec "$@" >&-', "sh", *COMMAND, *arguments], capture_output=True, text=True)
        return done.returncode, done.stderr

    for arguments in ["faces"], ["calc", "d6 vs 3"], ["--help"]:
        assert closed(*arguments) == (2, "Error: cannot write the output: Bad file descriptor\n")
    status, said = closed("faces", "-o", "t.csv")
    assert status == 0 and said.startswith("A reroll means") and said.count("\n") == 1 and Path("t.csv").exists()


def test_a_closed_pipe_as_windows_reports_it_ends_quietly():
    script = "import click, rerolltables.cli as cli\n"
    script += "def echo(*_, **__): raise OSError(22, 'Invalid argument')\nclick.echo = echo; cli.main()"
    done = subprocess.run([sys.executable, "-c", script, "calc", "d6 vs 3"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_redirected_output_is_utf_8_whatever_the_code_page(monkeypatch):
    recipe = "# Łódź\r\nformat_version = 1\r\n".encode()
    Path("my.toml").write_bytes(recipe)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert subprocess.run([*COMMAND, "build", "my.toml", "--show"], capture_output=True).stdout == recipe


@posix_only
def test_work_with_no_bar_shows_a_clock():
    os.mkfifo("never.csv")
    assert " s..." in on_terminal(["query", "never.csv"], until=b" s...")


@posix_only
def test_a_grid_too_wide_for_the_terminal_still_shows_its_winner(ok):
    ok("opposed --offense-die 100 --offense-rerolls 0 --defense-die 10..300:10 --defense-rerolls 0 -o t.csv")
    shown = on_terminal(["pivot", "t.csv", "--rows", "offense_die", "--cols", "defense_die", "--best"])
    row = next(line.split() for line in shown.splitlines() if "%" in line)
    words = " ".join(shown.split())
    assert row[-2] == "d300" and "The lowest is best." in words and "No room for" in words
