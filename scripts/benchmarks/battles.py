"""The `battle` table: against icepool, and at its largest."""

from functools import cache, partial
from typing import Any

import icepool
import numpy as np

import rerolltables
from benchmarks.measuring import clear_caches, command, in_turns, markdown_table, timed, usage_of

ARMIES = 30


def battles() -> str:
    """Battles

    The first table is the Risk grid of 1 to 30 armies a side, with nothing cached. icepool works out each kind of round
    once, and then builds the endings of each battle from those of the smaller ones. It gives the same chances. The
    second table has whole commands.
    """
    sizes, found = f"1..{ARMIES}", list[Any]()

    def ours() -> float:
        clear_caches()
        return timed(lambda: found.append(rerolltables.battle(rules="risk", units=sizes, foe_units=sizes).psuccess))

    our_time, their_time = in_turns([ours, partial(timed, lambda: found.append(_with_icepool()))], rounds=5)
    np.testing.assert_allclose(found[-2], found[-1], rtol=1e-12)
    speeds: list[list[str | float]] = [[1e3 * our_time, 1e3 * their_time, their_time / our_time]]

    large = "battle --units 200 --hit 5+ --foe-units 200 --foe-hit 5+"
    jobs = {
        "the Risk grid of 1 to 1,000 a side": "battle --rules risk --units 1..1000 --foe-units 1..1000 -o all.parquet",
        "one battle of 200 dice a side": large,
        "the same with `--rerolls 1`, and so with `worth`": f"{large} --rerolls 1",
        "the same with `--distribution`": f"{large} --distribution",
    }
    usages: list[list[str | float]] = [[job, *usage_of(command(text))] for job, text in jobs.items()]
    tables = [
        markdown_table(["`battle()`, ms", "icepool, ms", "we are faster by"], speeds),
        markdown_table(["job", "seconds", "MB"], usages),
    ]
    return "\n\n".join(tables)


def _with_icepool() -> list[float]:
    @cache
    def wins(dice: int, foe_dice: int) -> Any:
        """The number of pairs that the attacker wins."""
        return icepool.d6.pool(dice).sort_pair(">", icepool.d6.pool(foe_dice), extra="drop").size()

    @cache
    def endings(units: int, foe_units: int) -> Any:
        if not (units and foe_units):
            return icepool.Die([(units, foe_units)])
        dice = min(units, 3), min(foe_units, 2)
        return wins(*dice).map(lambda won: endings(units - min(dice) + won, foe_units - won))

    sizes = range(1, ARMIES + 1)
    return [float(endings(units, foe_units).marginals[1].probability(0)) for units in sizes for foe_units in sizes]
