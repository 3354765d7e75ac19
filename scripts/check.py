"""Run the linters and the tests side by side, setting them up first if need be. Any arguments go to pytest."""

import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bootstrap import PYTHON, ROOT, prepare

PYTHON_LINTERS = {
    "ruff check": ["ruff", "check", "."],
    "ruff format": ["ruff", "format", "--check", "."],
    "import-linter": ["lint-imports", "--no-cache"],
    "mypy": ["mypy"],
}


class Result(NamedTuple):
    verdict: str  # "passed", "skipped" or "FAILED"
    output: str = ""


def run_quietly(*command: str | Path) -> Result:
    """Run a program, and keep its output only if it fails."""
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    return Result("FAILED", done.stdout) if done.returncode else Result("passed")


def check_javascript() -> Result:
    """Lint and test the JavaScript. Its tools are installed again only when the lock file has changed."""
    npm = shutil.which("npm")
    if npm is None:
        verdict = "FAILED" if os.environ.get("CI") else "skipped"
        return Result(verdict, "npm is not on the PATH. Install Node.js 20 or later to check the JavaScript.")

    stamp = ROOT / "node_modules" / ".installed"
    wanted = hashlib.sha256((ROOT / "package-lock.json").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        installation = run_quietly(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        if installation.verdict != "passed":
            return installation
        stamp.write_text(wanted)
    linting = run_quietly(npm, "run", "--silent", "lint")
    return run_quietly(npm, "test", "--silent") if linting.verdict == "passed" else linting


def run_linters() -> dict[str, Result]:
    results = {}
    for name, (program, *arguments) in PYTHON_LINTERS.items():
        results[name] = run_quietly(PYTHON.with_name(program), *arguments)
    results["JavaScript"] = check_javascript()
    return results


def run_tests(arguments: list[str]) -> Result:
    """Run pytest on every core, showing its output as it comes."""
    # The tests start Python dozens of times. Without cached bytecode, each start would compile the package again.
    environment = dict(os.environ)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already use every core
    command = [str(PYTHON.with_name("pytest")), "-q", "--numprocesses=auto", *arguments]
    return Result("FAILED" if subprocess.call(command, cwd=ROOT, env=environment) else "passed")


def main() -> int:
    prepare("plot,dask,dev")
    with ThreadPoolExecutor(max_workers=1) as background:
        linting = background.submit(run_linters)
        tests = run_tests(sys.argv[1:])
        results = {**linting.result(), "pytest": tests}
    for name, result in results.items():
        print(f"{name}: {result.verdict}")
        if result.output:
            print(result.output)
    return 1 if any(result.verdict == "FAILED" for result in results.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
