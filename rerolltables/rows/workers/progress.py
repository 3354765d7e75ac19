"""Show on stderr that work is going on: a bar where its size is known, and otherwise a clock."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from threading import Event, Lock, Thread

_TICK_SECONDS = 0.5
_CLOCK_DELAY_SECONDS = 1.4
_bars: list[object] = []  # those now on the terminal; the clock is hidden while there is one


class Progress:
    """How much of one piece of work is finished, for a watcher that draws its own bar."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._lock = total, 0, Lock()

    def add(self, amount: int) -> None:
        with self._lock:
            self._done += amount

    @property
    def share(self) -> float:
        return self._done / max(self._total, 1)


_watcher: ContextVar[Callable[[Progress], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[Progress], None]) -> Iterator[None]:
    """Give `watcher` each piece of work that starts inside, in place of drawing a bar for it on stderr."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress_bar(show: bool, label: str, total: int, unit: str = " rows") -> Iterator[Callable[[int], object]]:
    """Yield a function that takes an amount of newly finished work. The bar appears after half a second."""
    if not show:
        yield lambda amount: None
        return
    if watcher := _watcher.get():
        progress = Progress(total)
        watcher(progress)
        yield progress.add
        return
    from tqdm import tqdm

    bar = tqdm(total=total, desc=label, unit=unit, unit_scale=total > 999, delay=_TICK_SECONDS, leave=False, miniters=0)
    with bar:
        _bars.append(bar)
        try:
            with _ticking(lambda: bar.update(0)):  # keep redrawing during one slow step
                yield bar.update
        finally:
            _bars.pop()


@contextmanager
def clock(show: bool) -> Iterator[None]:
    """Show the seconds elapsed while no bar is shown. The cursor stays at the line's start, so output covers it."""
    start, shown = time.monotonic(), ""

    def tick() -> None:
        nonlocal shown
        if not _bars and (seconds := time.monotonic() - start) > _CLOCK_DELAY_SECONDS:
            shown = f"{seconds:.0f} s..."
            print(shown, end="\r", file=sys.stderr, flush=True)

    with _ticking(tick) if show else nullcontext():
        yield
    if shown:
        print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


@contextmanager
def _ticking(tick: Callable[[], object]) -> Iterator[None]:
    finished = Event()

    def run() -> None:
        while not finished.wait(_TICK_SECONDS):
            with suppress(OSError):  # the terminal has gone
                tick()

    ticker = Thread(target=run, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
