import base64
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import rerolltables
from rerolltables.cli import rerolltables as cli
from rerolltables.inputs.plan import plan
from rerolltables.inputs.request import validate
from rerolltables.inputs.resolve import resolve
from rerolltables.outputs.writing.terminal import render
from rerolltables.rows.files.output_options import OutputOptions
from rerolltables.tables.kinds import KINDS

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "rerolltables"]
COMMANDS = {name: cli.get_command(None, name) for name in cli.list_commands(None)}

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or terminals")


def with_two_gigabytes(line):
    """All that a command line prints when its memory is capped. It must give an answer or a refusal."""
    capped = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2**31, 2**31)); import rerolltables.cli as c; c.main()"
    done = subprocess.run([sys.executable, "-c", capped, *shlex.split(line)], capture_output=True, text=True)
    assert done.returncode in (0, 2) and "memory" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def on_screen(name, width=100, **keywords):
    """What a terminal shows of a table."""
    return render(plan(resolve(validate(KINDS[name], keywords))), OutputOptions(), width)


def function_of(name):
    return getattr(rerolltables, name.replace("-", "_"))


def compute(name, rows, **options):
    """Each of these rows of a table, paired with its results."""
    answers = function_of(name)(rows_from=pd.DataFrame(rows), **options).to_dict("records")
    return zip(rows, answers, strict=True)


def small(name):
    """Keywords for a small table of this kind."""
    dice = {"offense_die": "100,200", "offense_rerolls": "-1..1", "defense_die": "100,400", "defense_rerolls": "0,2"}
    return {
        "opposed": dice | {"points": True},
        "worth": dice,
        "attack": {"attacks": "4,d6", "hit": "3,4", "buff": "none,+1 to hit,lethal hits and blast"},
        "target": {"offense_die": "50,100", "offense_rerolls": "0,0.5", "target": "0..120:40"},
        "bucket": {"dice": "2,3", "needed": "1..4", "target": 4, "budget": "1,all"},
    }.get(name, {})


every_table = pytest.mark.parametrize("name", KINDS)


def page_data(path):
    """What an explorer page carries."""
    packed = re.search(r'<script id="data"[^>]*>([^<]*)', Path(path).read_text(encoding="utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def grid_rows(path):
    """The values of a workbook's Grid, without the notes under it."""
    rows = list(openpyxl.load_workbook(path)["Grid"].values)
    gaps = [number for number, row in enumerate(rows) if number > 3 and not any(cell is not None for cell in row)]
    return rows[: min(gaps, default=None)]


@contextmanager
def gate(monkeypatch, after):
    """Hold up every block numbered `after` or more, in all the Pythons started inside, until the gate is opened.

    A test can then stop a command at a known point, instead of racing it. Gives the function that opens the gate.
    """
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        closed = Path(folder, "closed")
        closed.touch()
        Path(folder, "sitecustomize.py").write_text(_GATE.format(closed=str(closed), after=after))
        patch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
        yield closed.unlink


def wait_until(condition, process=None):
    patience = time.monotonic() + 300
    while not condition():
        assert (process is None or process.poll() is None) and time.monotonic() < patience
        time.sleep(0.01)


_GATE = """
import os, signal, time
from rerolltables.rows.sweep import Sweep

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
if os.name == 'posix':
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # and this, under nohup

def _span(self, number, span=Sweep._span):
    patience = time.monotonic() + 120
    while number >= {after} and os.path.exists({closed!r}) and time.monotonic() < patience:
        time.sleep(0.01)
    return span(self, number)

Sweep._span = _span
"""
