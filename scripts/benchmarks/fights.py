"""The `fight` table: against icepool, and long lists of builds and monsters."""

from functools import partial
from math import isclose
from typing import Any

import icepool
import numpy as np
import pandas as pd

import rerolltables
from benchmarks.measuring import (
    ROOT,
    checked_out,
    clear_caches,
    command,
    in_turns,
    markdown_table,
    process_time,
    timed,
    usage_of,
)

HIT_POINTS = 20
RELEASE = "45145f1"  # 2.0.0


def fights() -> str:
    """Whole fights

    The first table is +5 for `d8+3` with defense 16, against +4 for `d6+2` with defense 13, with 20 hp a side and
    nothing cached. icepool solves the Markov chain over both hit points, and gives the same chance. The second has
    whole commands, from CSV to Parquet, with random lists of 200 builds and 1,000 monsters. The third compares
    whole commands with release 2.0.0, for 40 builds and 500 monsters.
    """
    chances: list[float] = []

    def ours() -> None:
        fighters: dict[str, Any] = {"attack": "+5", "damage": "d8+3", "defense": 16, "hp": HIT_POINTS}
        fighters |= {"foe_attack": "+4", "foe_damage": "d6+2", "foe_defense": 13, "foe_hp": HIT_POINTS}
        chances.append(rerolltables.fight(**fighters, first="you").psuccess.item())

    def uncached() -> float:
        clear_caches()
        return timed(ours)

    (our_time,) = in_turns([uncached])
    (their_time,) = in_turns([partial(timed, lambda: chances.append(_with_icepool()))], rounds=1)
    assert isclose(min(chances), max(chances), rel_tol=1e-12)
    speeds: list[list[str | float]] = [[1e3 * our_time, 1e3 * their_time, their_time / our_time]]

    _write_lists(200, 1000)
    line = "fight --rows-from builds.csv --rows-from monsters.csv -o all.parquet"
    jobs = {"200,000 fights": line, "the same with `--rerolls 1`, and so with `worth`": f"{line} --rerolls 1"}
    usages: list[list[str | float]] = [[job, *usage_of(command(text))] for job, text in jobs.items()]
    tables = [
        markdown_table(["`fight()`, ms", "icepool, ms", "we are faster by"], speeds),
        markdown_table(["job", "seconds", "MB"], usages),
        _against_the_release(line),
    ]
    return "\n\n".join(tables)


def _against_the_release(line: str) -> str:
    _write_lists(40, 500)
    long = "fight --attack +5 --damage d8+3 --defense 16 --hp 2000 --foe-attack +4 --foe-damage d6+2 --foe-defense 13"
    jobs = {"20,000 fights": line, "the same with `--rerolls 1`": f"{line} --rerolls 1"}
    jobs["2,000 hp against `--foe-hp 1..2000`"] = f"{long} --foe-hp 1..2000 -o all.parquet"
    release, lines = checked_out(RELEASE), list[list[str | float]]()
    for job, text in jobs.items():
        now, before = in_turns([partial(process_time, text, source) for source in (ROOT, release)], rounds=3)
        lines.append([job, now, before, before / now])
    return markdown_table(["job", "seconds", "2.0.0", "faster by"], lines)


def _with_icepool() -> float:
    def turn(bonus: int, armor: int, die: icepool.Die[int], constant: int) -> icepool.Die[int]:
        def dealt(face: int) -> icepool.Die[int] | int:
            return 2 @ die + constant if face == 20 else die + constant if face > 1 and face + bonus >= armor else 0

        return icepool.d(20).map(dealt)

    ours, theirs = turn(5, 13, icepool.d(8), 3), turn(4, 16, icepool.d(6), 2)

    def after(hp: int, foe_hp: int, dealt: int, taken: int) -> tuple[int, int]:
        return (1, 0) if dealt >= foe_hp else (0, 1) if taken >= hp else (hp - taken, foe_hp - dealt)

    def one_round(hp: int, foe_hp: int) -> Any:
        return icepool.map(partial(after, hp, foe_hp), ours, theirs, star=False) if hp and foe_hp else (hp, foe_hp)

    ending = icepool.Die([(HIT_POINTS, HIT_POINTS)]).map(one_round, star=True, repeat="inf")
    return float(ending.probability((1, 0)))


def _write_lists(builds: int, monsters: int) -> None:
    rng = np.random.default_rng(1)
    for name, count, most_hit_points in (("builds", builds, 150), ("monsters", monsters, 300)):
        dice = zip(
            rng.integers(1, 4, count), rng.choice([4, 6, 8, 10, 12], count), rng.integers(0, 7, count), strict=True
        )
        columns = {
            name[:-1].capitalize(): [f"Number {row}" for row in range(count)],
            "To Hit": rng.integers(2, 13, count),
            "Attacks": rng.integers(1, 4, count),
            "Damage": [f"{number}d{sides}+{constant}" for number, sides, constant in dice],
            "AC": rng.integers(10, 22, count),
            "HP": rng.integers(5, most_hit_points, count),
        }
        pd.DataFrame(columns).to_csv(f"{name}.csv", index=False)
