"""Make `.venv` and install the project into it, with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
import sysconfig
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
    if stamp.exists() and stamp.read_text() == wanted and _runs("-S", "-c", ""):
        return str(PYTHON)

    print(f"Setting up {VENV}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if not _runs("-m", "pip", "--version"):
        _step([sys.executable, "-m", "venv", "--clear", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=pyarrow"]
    _step([*pip, "--editable", f".[{extras}]"], install_advice())
    stamp.write_text(wanted)
    return str(PYTHON)


def _runs(*arguments: str) -> bool:
    """On Windows, the environment's python.exe is still there after the Python that it starts has been removed."""
    try:
        return not subprocess.run([PYTHON, *arguments], stdin=subprocess.DEVNULL, capture_output=True).returncode
    except OSError:
        return False


def install_advice() -> str:
    """pyarrow is not built for every Python, and pip then fails much as it does with no network."""
    if sys.maxsize < 2**32:
        return "This Python is 32-bit, and pyarrow needs a 64-bit one. Install that, delete .venv, and run this again."
    if sysconfig.get_platform() == "win-arm64":
        return (
            "This Python is for Windows on ARM, for which pyarrow may have no build. Install the x64 Python, which "
            "runs there too, delete .venv, and run this again."
        )
    return (
        "If pip found no pyarrow for this Python, use an older Python. Otherwise, check the network and run this again."
    )


def _step(command: "list[str]", advice: str) -> None:
    # Its output goes to stderr, because stdout may be a table on its way down a pipe.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up failed. {advice}")
