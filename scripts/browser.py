"""Headless Chromium, for the pictures, the benchmark, and the tests of the pages and the app."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

# The headless shell comes first, because it opens a page in half the time.
_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    arguments = [*_QUIET, *flags]
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM, args=arguments) as browser:
        yield browser
