"""The kernels of the table `sequence`: the figures of each plan, or its advice."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.sequences.advice import Situations, advise
from rerolltables.engine.sequences.step_odds import count_failures
from rerolltables.engine.sequences.stock import Plan, chances_of, solve, worth_of
from rerolltables.errors import InputError
from rerolltables.notation.steps import ALL, MOST, Spend, Steps, with_dice
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows
from rerolltables.tables.sequences.sequence_words import play_name, unused_names

_PLAN_AXES = ("steps", "needed", "spend", "works", "rerolls")
_MAX_SITUATIONS = 1_000_000  # of one step
_MAX_WORK = 3e9  # states, times the situations of all the steps


def check_size(steps: Steps, spend: Spend, needed: int | str, stock: int) -> None:
    most, total = _count_failures(steps, spend)
    states = (stock + 1) * 2 ** len(steps.names) * (min(needed, steps.top_score) + 1 if isinstance(needed, int) else 1)
    if most > _MAX_SITUATIONS or states * total > _MAX_WORK:
        raise InputError("these steps can fail in too many ways to compute. Use smaller dice, or fewer steps or names")


@lru_cache(maxsize=256)
def _count_failures(steps: Steps, spend: Spend) -> tuple[int, int]:
    """The most ways in which one step can fail, and the ways of all the steps."""
    counts = [count_failures(step.test, spend) for step in steps.each]
    return max(counts), sum(counts)


def kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    """One solution serves every stock, and every number needed."""
    results = {name: np.full(len(rows), np.nan) for name in ("psuccess", "mean_score", "gain", "worth")}
    numbers = rows.each("needed", lambda needed: needed if isinstance(needed, int) else 0)
    aims = rows.each("needed", lambda needed: (ALL, MOST).index(needed) if isinstance(needed, str) else 2)
    for (steps, spend, works, aim), same in reported(
        Rows({**rows.arrays, "aim": aims}, rows.parsed).groups("steps", "spend", "works", "aim")
    ):
        stock, needed = rows["rerolls"][same], np.minimum(numbers[same], steps.top_score + 1)
        plan = Plan(with_dice(steps, options.get("tabletop")), (ALL, MOST, int(needed.max()))[aim], spend, works)
        values = solve(plan, int(stock.max()))
        now, before = values[:, stock, needed], values[:, 0, needed]
        if plan.needed == MOST:
            results["mean_score"][same], side = now[0], 0
        else:
            results["psuccess"][same], side = chances_of(now), (now[0] > 0.5).astype(int)
        gain = np.choose(side, now - before)
        results["gain"][same] = np.where(gain > 1e-13 * np.abs(np.choose(side, before)), gain, 0)
        results["worth"][same] = worth_of(plan, now, needed)
    return results


def figure_of(steps: Steps, needed: int | str, spend: Spend, works: int, stock: int, tabletop: bool | None) -> float:
    """One plan's chance or, if it plays for the most, its mean score."""
    number = min(needed, steps.top_score + 1) if isinstance(needed, int) else 0
    plan = Plan(with_dice(steps, tabletop), number if isinstance(needed, int) else needed, spend, works)
    values = solve(plan, stock)[:, [stock], [number]]
    return float((values[0] if needed == MOST else chances_of(values))[0])


def situations_of(
    steps: Steps, needed: int | str, spend: Spend, works: int, stock: int, tabletop: bool | None
) -> Situations:
    return advise(Plan(with_dice(steps, tabletop), needed, spend, works), stock)


def count_situations(rows: Rows, options: Mapping[str, Any]) -> Array:
    counts = np.empty(len(rows), int)
    for (steps, needed, spend, works, stock), same in rows.groups(*_PLAN_AXES):
        counts[same] = len(situations_of(steps, needed, spend, works, stock, options.get("tabletop")).step)
    return counts


def advice_kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    numbers = dict(zip(Situations._fields, np.empty((len(Situations._fields), len(rows))), strict=True))
    texts: dict[str, dict[str, int]] = {"free": {}, "play": {}}
    codes = {name: np.empty(len(rows), int) for name in texts}
    for (steps, needed, spend, works, stock), same in rows.groups(*_PLAN_AXES) if len(rows) else ():
        every = situations_of(steps, needed, spend, works, stock, options.get("tabletop"))
        found = Situations(*(column[rows["position"][same]] for column in every))
        for name, column in found._asdict().items():
            numbers[name][same] = column
        if isinstance(needed, int):
            numbers["still_needed"][same] = needed - found.still_needed
        words = {
            "free": (unused_names(steps, bits) for bits in found.unused.tolist()),
            "play": (
                play_name(steps, spend, *one) for one in zip(found.step.tolist(), found.play.tolist(), strict=True)
            ),
        }
        for name, each in words.items():
            codes[name][same] = [texts[name].setdefault(text, len(texts[name])) for text in each]
    numbers |= {"score": numbers["still_needed"], "their_roll": numbers["theirs"]}
    return {**numbers, **{name: EncodedText(codes[name], list(texts[name]) or [""]) for name in texts}}
