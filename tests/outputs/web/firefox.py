"""Real Firefox, driven over its own Marionette protocol."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers import wait_until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
needs_firefox = pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH (Debian: firefox-esr)")
QUIET = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
}


@contextmanager
def firefox():
    profile = Path("profile").resolve()
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in QUIET.items())
    )
    command, port = (
        [FIREFOX, "--headless", "--marionette", "--profile", profile],
        profile / "MarionetteActivePort",
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: port.exists() and port.read_text(), process)
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 60) as link,
                link.makefile("rb") as replies,
            ):

                def receive():
                    return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":")))))

                def ask(name, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                    link.sendall(b"%d:%s" % (len(message), message))
                    _, _, error, result = receive()
                    assert not error, error
                    return result

                receive()
                ask("NewSession")
                yield ask
        finally:
            process.kill()


def when(ask, condition, then="true"):
    """Wait until a JavaScript expression is true in the page, and give the value of another."""
    script = f"""
      const [done] = arguments, find = (selector) => document.querySelector(selector);
      const timer = setInterval(() => {{
        if (!({condition})) return;
        clearInterval(timer);
        done({then});
      }}, 20);
    """
    return ask("ExecuteAsyncScript", script=script, args=[])["value"]


def click(ask, selector):
    (element,) = ask("FindElement", using="css selector", value=selector)["value"].values()
    ask("ElementClick", id=element)
