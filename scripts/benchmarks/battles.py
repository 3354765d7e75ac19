"""The `battle` table: against icepool, and at its largest."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import icepool
import numpy as np

import rerolltables
from benchmarks.measuring import clear_caches, command, in_turns, markdown_table, timed, usage_of

ARMIES = 30


def battles() -> str:
    """Battles

    The first table is the Risk grid of 1 to 30 armies a side, with nothing cached. icepool's own way is to solve a
    Markov chain for each battle; that takes so long that only the largest of the 900 is timed. The other way is a
    recursion written on icepool, which builds each battle's endings from those of the smaller ones. Both give the same
    chances. The second table has whole commands.
    """
    sizes, found = f"1..{ARMIES}", list[Any]()

    def ours() -> float:
        clear_caches()
        return timed(lambda: found.append(rerolltables.battle(rules="risk", units=sizes, foe_units=sizes).psuccess))

    our_time, their_time = in_turns([ours, partial(timed, lambda: found.append(_with_icepool()))], rounds=5)
    np.testing.assert_allclose(found[-2], found[-1], rtol=1e-12)
    chain_time = timed(lambda: found.append(_largest_as_a_chain()))
    np.testing.assert_allclose(found[-1], found[-2][-1], rtol=1e-12)
    ways = {"`battle()`": our_time, "icepool's chain, for 30 against 30 alone": chain_time, "the recursion": their_time}
    speeds: list[list[str | float]] = [[way, 1e3 * seconds, seconds / our_time] for way, seconds in ways.items()]

    large = "battle --units 200 --hit 5+ --foe-units 200 --foe-hit 5+"
    jobs = {
        "the Risk grid of 1 to 1,000 a side": "battle --rules risk --units 1..1000 --foe-units 1..1000 -o all.parquet",
        "one battle of 200 dice a side": large,
        "the same with `--rerolls 1`, and so with `worth`": f"{large} --rerolls 1",
        "the same with `--distribution`": f"{large} --distribution",
    }
    usages: list[list[str | float]] = [[job, *usage_of(command(text))] for job, text in jobs.items()]
    tables = [
        markdown_table(["way", "ms", "relative time"], speeds),
        markdown_table(["job", "seconds", "MB"], usages),
    ]
    return "\n\n".join(tables)


def _rounds() -> Callable[[int, int], Any]:
    """Gives the armies that are left after a round, as a die. It works out each kind of round once."""

    @cache
    def wins(dice: int, foe_dice: int) -> Any:
        ours, theirs = (icepool.d6.pool(count).highest(min(dice, foe_dice)) for count in (dice, foe_dice))
        return ours.sort_pair(">", theirs).size()

    def after_round(units: int, foe_units: int) -> Any:
        if not (units and foe_units):
            return units, foe_units
        dice = min(units, 3), min(foe_units, 2)
        return wins(*dice).map(lambda won: (units - min(dice) + won, foe_units - won))

    return after_round


def _largest_as_a_chain() -> float:
    endings = icepool.Die([(ARMIES, ARMIES)]).map(_rounds(), star=True, repeat="inf")
    return float(endings.marginals[1].probability(0))


def _with_icepool() -> list[float]:
    after_round, sizes = _rounds(), range(1, ARMIES + 1)

    @cache
    def endings(units: int, foe_units: int) -> Any:
        return after_round(units, foe_units).map(endings, star=True) if units and foe_units else (units, foe_units)

    return [float(endings(units, foe_units).marginals[1].probability(0)) for units in sizes for foe_units in sizes]
