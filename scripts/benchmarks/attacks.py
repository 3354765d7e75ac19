"""Wargame attacks: a grid, lists of weapons and targets, and squads."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import rerolltables
from benchmarks import rivals
from benchmarks.measuring import command, figure, in_turns, markdown_table, timed, usage_of
from rerolltables.notation.effect_cells import known_words

SQUADS, WEAPONS_EACH, TARGETS = 200, 5, 200
# Only 40k-11 has the first, and the others are measured apart.
_NOT_IN_THE_LISTS = ("blast 2", "reroll one damage", "reroll one roll", "command reroll")


def attacks() -> str:
    """Wargame attacks

    The lists are random: 1,000 weapons in 200 squads, against 200 targets of up to 60 wounds, with the ten default
    buffs, from CSV to Parquet. A unit of two rows is such a target, and a leader with 3 to 6 wounds.
    """
    _write_lists()
    line = "attack --rows-from squads.csv --rows-from targets.csv -o all.parquet"
    apart, together = usage_of(command(line)), usage_of(command(f"{line} --together Squad"))
    led = usage_of(command(f"{line.replace('targets', 'units')} --together Squad,Unit"))
    chosen = usage_of([*command(f"{line} --together Squad --buff"), "reroll one roll"])
    lines: list[list[str | float]] = [
        ["each weapon alone", *apart, 1.0],
        ["`--together Squad`", *together, together.seconds / apart.seconds],
        ["the same, against units of two rows", *led, led.seconds / apart.seconds],
        ["squads and targets with only `reroll one roll`", *chosen, chosen.seconds / apart.seconds],
    ]
    table = markdown_table(["job", "seconds", "MB", "relative time"], lines)
    return f"{table}\n\n{_against_a_loop()}\n\n{_single_rerolls()}"


def _single_rerolls() -> str:
    weapon = {"attacks": 20, "hit": 3, "strength": 4, "ap": 1, "damage": "d6+1", "squad": "A"}
    squad = pd.DataFrame([weapon | {"keywords": "lethal hits and sustained hits d3"}] * 50)
    target: dict[str, Any] = {"toughness": 9, "save": 2, "wounds": 12, "models": 50}
    one, both, chosen = in_turns(
        [
            partial(timed, rerolltables.attack, rows_from=squad, together="squad", buff=buff, **target)
            for buff in ("reroll one hit", "reroll one hit and reroll one wound", "reroll one roll")
        ],
        rounds=3,
    )
    return (
        "A squad of 50 weapons of 20 attacks, with `d6+1` damage, lethal hits and sustained hits d3, against 600 "
        f"wounds, takes\n{figure(one)} seconds with `reroll one hit`. It takes {figure(both / one)} times as long with "
        f"`reroll one wound` as well, and {figure(chosen / one)} times with `reroll one roll`."
    )


def _against_a_loop() -> str:
    grid: dict[str, Any] = {"attacks": "2..40:2", "hit": "2..6", "wound": "2..6", "ap": 0, "damage": "d1,d2,d3,d6"}
    grid |= {"save": "3..7", "wounds": "1..5", "models": "5,10"}
    table = rerolltables.attack(**grid)
    sample = table[table.buff == "none"].sample(1000, random_state=1)

    def loop() -> list[Any]:
        answers = []
        for row in sample.to_dict("records"):
            weapon = int(row["attacks"]), row["hit"], row["wound"], row["save"] - 1, int(row["damage"][1:])
            answers.append(rivals.attack_with_numpy(*weapon, row["wounds"], row["models"]))
        return answers

    error = np.abs(np.array(loop()) - sample[["mean_lost", "mean_slain", "low_slain", "high_slain"]].to_numpy()).max()
    ours, theirs = in_turns([partial(timed, rerolltables.attack, **grid), partial(timed, loop)], rounds=5)
    rate = len(table) / ours
    return (
        f"A grid of {len(table):,} rows goes at {figure(rate)} a second, {figure(rate * theirs / len(sample))} times "
        f"a NumPy loop over its rows. They differ by {error:.0e} at most."
    )


def _write_lists() -> None:
    rng, count = np.random.default_rng(1), SQUADS * WEAPONS_EACH
    abilities = [word for word in known_words("attacker") if word not in _NOT_IN_THE_LISTS]
    weapons: dict[str, Any] = {
        "Attackers": [1, 1, 2, 4, 5, 10],
        "A": ["1", "2", "3", "4", "6", "d3", "d6", "d6+3", "2d6"],
        "BS": range(2, 7),
        "S": range(3, 17),
        "AP": range(-4, 1),
        "D": ["1", "1", "2", "3", "4", "d3", "d6", "d6+1", "d6+2", "2d6"],
        "Abilities": [", ".join(rng.choice(abilities, rng.integers(0, 4), replace=False)) for _ in range(count)],
    }
    targets: dict[str, Any] = {
        "T": range(3, 13),
        "Sv": range(2, 8),
        "Inv": [4, 5, 7, 7],
        "FNP": [5, 6, 7, 7, 7],
        "traits": ["infantry", "vehicle", "infantry, cover", "monster, -1 damage"],
    }
    table = pd.DataFrame({name: rng.choice(values, count) for name, values in weapons.items()})
    table.assign(Squad=[f"Squad {row // WEAPONS_EACH}" for row in range(count)]).to_csv("squads.csv", index=False)

    # The tougher its models, the fewer a unit has: at most 60 wounds in all.
    models = rng.choice([1, 3, 5, 10, 20], TARGETS)
    wounds = rng.integers(1, np.minimum(60 // models, 24), endpoint=True)
    table = pd.DataFrame({name: rng.choice(values, TARGETS) for name, values in targets.items()})
    names = [f"Unit {row}" for row in range(TARGETS)]
    table = table.assign(Unit=names, Models=models, W=wounds)
    table.to_csv("targets.csv", index=False)
    leaders = table.assign(Models=1, W=rng.integers(3, 7, TARGETS), Sv=rng.integers(2, 6, TARGETS), Inv=4)
    pd.concat([table, leaders]).to_csv("units.csv", index=False)
