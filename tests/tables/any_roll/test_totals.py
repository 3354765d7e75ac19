import math
import random
from fractions import Fraction

import icepool
import pytest
from icepool import d

import rerolltables as rt
from tests import oracle
from tests import roll_oracle as rolls
from tests.tables.any_roll.test_shared import seeds


@seeds
def test_random_totals_and_outcomes(seed):
    rng = random.Random(seed + 20)
    for _ in range(30):
        roll, against, rerolls = rolls.random_roll(rng), rolls.random_dice(rng), rng.randint(-2, 2)
        chances = rolls.best_of(roll.chances, rerolls)
        mean, table = rolls.mean(chances), rt.totals(roll=roll.text, rerolls=rerolls)
        assert table.total.tolist() == sorted(chances)
        spread = Fraction(math.sqrt(sum((total - mean) ** 2 * p for total, p in chances.items())))
        for row in table.to_dict("records"):
            at_least = sum(p for total, p in chances.items() if total >= row["total"])
            exactly = chances[row["total"]]
            oracle.check(
                row,
                {
                    "probability": exactly,
                    "at_least": at_least,
                    "at_most": 1 - at_least + exactly,
                    "mean": mean,
                    "sd": spread,
                },
            )
        bands = rolls.combine([chances, against.chances], lambda two: max(-1, min((two[0] + 1 - two[1] + 1) // 2, 2)))
        table = rt.outcomes(
            roll=roll.text, rerolls=rerolls, against=against.text, modifier=1, bands="a:..-2,b:-1..0,c:1..2,d:3+"
        )
        for band, row in enumerate(table.to_dict("records"), -1):
            oracle.check(row, {"probability": bands.get(band, 0)})


def boom(die, faces=None):
    return die.explode(faces, depth=70)


def counted(face):
    """A d10 that counts 1 from this face up, and adds another on a 10."""
    return icepool.Die([0] * (face - 1) + [1] * (10 - face) + [1 + icepool.Again], again_depth=40)


ICEPOOL = {
    "d6!": lambda: boom(d(6)),
    "3d4x>=4-d6!": lambda: 3 @ boom(d(4)) - boom(d(6)),
    "d6!1": lambda: boom(d(6), [1]),
    "dF!<=-1": lambda: boom(d(3) - 2, [-1]),
    "d8ro1!": lambda: d(8).reroll([1], depth=1).map({8: 8 + boom(d(8))}),
    "5d10!cs>=8": lambda: 5 @ counted(8),
    "3d6!!cs>=8": lambda: 3 @ boom(d(6)).map(lambda total: int(total >= 8)),
    "4d10!!kh2": lambda: d(10).explode(depth=30).highest(4, 2),
    "3d6!!kl2": lambda: d(6).explode(depth=40).lowest(3, 2),
    "{d8!,d6!}kh1": lambda: icepool.highest(boom(d(8)), boom(d(6))),
    "{d8!,d6!,d12}kh2": lambda: icepool.highest(d(8).explode(depth=35), d(6).explode(depth=40), d(12), keep=2),
    "30d20kh15": lambda: d(20).highest(30, 15),
    "12d8dl3dh4": lambda: d(8).pool(12)[3:-4].sum(),
    "200d6": lambda: 200 @ d(6),
    "{d4,d6,d8,d10,d12,d20,2d4,2d6}kl3": lambda: icepool.lowest(
        d(4), d(6), d(8), d(10), d(12), d(20), 2 @ d(4), 2 @ d(6), keep=3
    ),
}


@pytest.mark.parametrize("roll", ICEPOOL)
def test_explosions_and_large_pools_agree_with_icepool(roll):
    die = ICEPOOL[roll]()
    chances = {total: Fraction(count, die.denominator()) for total, count in die.items()}
    targets = [total for total in die if die.probability(">=", total) > 1e-15 or "!" not in roll]
    for row in rt.check(roll=roll, rerolls=0, target=targets[:: len(targets) // 12 + 1]).to_dict("records"):
        hits = {total - row["target"]: p for total, p in chances.items() if total >= row["target"]}
        exact = oracle.summary(hits, 1)
        assert row["psuccess"] == pytest.approx(float(exact["psuccess"]), rel=1e-9, abs=0)
        oracle.check(row, {name: exact[name] for name in ("mhit_points", "lowhit_points", "hihit_points")})
        assert row["mean"] == pytest.approx(float(die.mean()), rel=1e-9)
