"""Make `.venv` and install the project into it, with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: str) -> str:
    """The environment's Python, with these extras. It installs again only when `pyproject.toml` has changed."""
    if tuple(sys.version_info[:2]) < (3, 11):
        sys.exit(f"rerolltables needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    stamp = VENV / f"installed-{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return str(PYTHON)

    print(f"Setting up {VENV}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        _step([sys.executable, "-m", "venv", "--clear", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _step([*pip, "--editable", f".[{extras}]"], "Check the network connection, and run this again.")
    stamp.write_text(wanted)
    return str(PYTHON)


def _step(command: "list[str]", advice: str) -> None:
    # Its output goes to stderr, because stdout may be a table on its way down a pipe.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up failed. {advice}")
