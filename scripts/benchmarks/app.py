"""Measure the app as its user meets it, in Chromium."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPResponse
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
from browser import chromium
from running_app import RunningApp, running_app

from benchmarks.measuring import markdown_table

ROUNDS = 5
SMALL = {"table": "check", "roll": "d20+7", "rerolls": "0,1", "target": "18"}
LONG = {"table": "opposed", "offense_die": "1..1000", "defense_die": "1..1000", "where": "ptie>99%", "format": "csv"}

# The milliseconds from the next key to the frame that shows its table, by the page's own clock.
_TIME_THE_NEXT_KEY = """() => {
  const main = document.querySelector("main");
  window.measured = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      new MutationObserver((_, observer) => {
        if (main.dataset.state !== "shown") return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - timeStamp));
      }).observe(main, { attributeFilter: ["data-state"] });
    }, { once: true });
  });
}"""


def _job(app: RunningApp, task: str, fields: dict[str, str]) -> HTTPResponse:
    asked: dict[str, object] = dict(fields)
    if "table" in fields:
        values = {name: text for name, text in fields.items() if name not in ("table", "where", "format")}
        selection = {"where": [fields["where"]] if "where" in fields else []}
        asked["question"] = {"table": fields["table"], "values": values, "selection": selection}
    body = urlencode({"asked": json.dumps(asked)}).encode()
    response: HTTPResponse = build_opener(ProxyHandler({})).open(f"{app.address}job/{task}", body)
    return response


def _median(measure: Callable[[], float]) -> float:
    return median(measure() for _ in range(ROUNDS))


def the_app() -> str:
    """The app

    It is driven in Chromium. A small table waits 0.1 s for more typing.
    """
    key, grid = _screens()
    lines: list[list[str | float]] = [
        ["from starting the command to its first computed answer", _start()],
        ["from the last key to a small table and its graph on the screen", key],
        ["from opening its address to the standard `opposed` grid, of 48,400 rows", grid],
        ["from Cancel to the end of the job's processes", _cancel()],
    ]
    return f"{markdown_table(['wait', 'seconds'], lines)}\n\n{_memory()}"


def _start() -> float:
    def measure() -> float:
        start = time.perf_counter()
        with running_app() as app, _job(app, "answer", {"rolls": "d20+7 vs 18"}) as response:
            assert b"50.0%" in response.read()
            return time.perf_counter() - start

    return _median(measure)


def _screens() -> tuple[float, float]:
    with running_app() as app, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(f"{app.address}table/check")
        page.wait_for_selector("main[data-state=shown]")
        page.locator("[name=roll]").press("End")

        def key() -> float:
            page.evaluate(_TIME_THE_NEXT_KEY)
            page.keyboard.press("Backspace" if page.input_value("[name=roll]").endswith("0") else "0")
            return float(page.evaluate("window.measured")) / 1000

        def standard_grid() -> float:
            start = time.perf_counter()
            page.goto(f"{app.address}table/opposed?offense_die=&dice_rules=cogg")
            page.wait_for_selector("#chosen-cell")
            seconds = time.perf_counter() - start
            assert page.inner_text("#row-count") == "48,400 rows"
            return seconds

        return _median(key), _median(standard_grid)


def _cancel() -> float:
    with running_app() as app:

        def measure() -> float:
            with _job(app, "download", LONG) as response:
                while (json.loads(response.readline()).get("share") or 0) < 0.02:
                    pass
                workers = [one for one in app.process.children() if Path(one.cwd()).name.startswith("rerolltables-")]
                working = [*workers, *(helper for worker in workers for helper in worker.children())]
            start = time.perf_counter()
            for process in working:
                with suppress(psutil.NoSuchProcess):
                    while process.status() != psutil.STATUS_ZOMBIE:
                        time.sleep(0.005)
            return time.perf_counter() - start

        return _median(measure)


def _memory() -> str:
    with running_app() as app:
        megabytes = {}
        for number in range(1, 1101):
            with _job(app, "check", SMALL | {"roll": f"d20+{number}", "target": "all"}) as response:
                assert b'"event": "table"' in response.read()
            if number in (100, 1100):
                family = [app.process, *app.process.children()]
                megabytes[number] = [one.memory_info().rss / 1e6 for one in family]
    before, after = (sum(sizes) for sizes in megabytes.values())
    return f"Over 1,000 different tables, the server and its workers went from {before:.0f} to {after:.0f} MB."
