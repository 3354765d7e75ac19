"""Run ruff, mypy and pytest, setting them up first if need be. Any arguments go to pytest."""

import subprocess
import sys

from bootstrap import ROOT, prepare

CHECKS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["pytest", "-q", *sys.argv[1:]]]

if __name__ == "__main__":
    python = prepare("plot,dask,dev")
    statuses = [subprocess.call([python, "-m", *check], cwd=ROOT) for check in CHECKS]
    sys.exit(1 if any(statuses) else 0)
