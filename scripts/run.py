"""Run `rerolltables` with these arguments, setting it up first if need be: `python3 scripts/run.py build`."""

import os
import signal
import subprocess
import sys

from bootstrap import prepare

if __name__ == "__main__":
    command = [prepare("plot"), "-P", "-m", "rerolltables", *sys.argv[1:]]
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command too, which tidies up and ends
    sys.exit(subprocess.call(command))
