"""`modifier` against the exact oracle."""

import random

import rerolltables as rt
from rerolltables.engine import choices
from rerolltables.tables.kinds import KINDS
from tests import oracle
from tests.helpers import compute


def random_die(rng, largest, most_rerolls):
    die = rng.randint(1, largest)
    return {
        "die": die,
        "target": rng.randint(-1, die + 2),
        "rerolls": rng.randint(-most_rerolls, most_rerolls),
        "modifier": rng.randint(-3, 3),
        "rule": rng.choice(choices.RULES),
        "naturals": rng.choice(choices.NATURALS),
    }


def test_every_rule_on_small_dice():
    table = rt.modifier(
        die="1,2,6", target="0..8", rerolls="-2..2", modifier="-2,0,1", rule="all", naturals="all", points=True
    )
    for row in table.to_dict("records"):
        oracle.check(row, oracle.modifier(**{axis: row[axis] for axis in KINDS["modifier"].axes}))


def test_random_larger_dice():
    rng = random.Random(3)
    rows = [random_die(rng, 120, rng.choice([1, 50])) for _ in range(300)]
    for row, answer in compute("modifier", rows, points=True):
        oracle.check(answer, oracle.modifier(**row))
