"""`fudge`, `fudge-totals`, `fudge-advice` and `pool` against the exact oracle."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests import oracle


def test_fudge():
    for row in rt.fudge(dice="1..5", skill="0..3,6", target="-6..6", modifier="0,2", points=True).to_dict("records"):
        oracle.check(row, oracle.pool(oracle.FUDGE, *(row[axis] for axis in KINDS["fudge"].axes)))


@pytest.mark.parametrize(("dice", "die"), [(1, 20), (2, 1), (4, 2), (3, 5), (3, 6), (2, 10)])
def test_pool(dice, die):
    table = rt.pool(dice=dice, die=die, skill="0..4", target=range(dice * die + 2), points=True)
    for row in table.to_dict("records"):
        oracle.check(row, oracle.pool(tuple(range(1, die + 1)), dice, row["skill"], row["strategy"], row["target"], 0))


def test_the_largest_pools_at_their_top_total():
    fudge = rt.fudge(dice=20, skill=20, strategy="conservative,risky,all_at_once,one_at_a_time", target=20).psuccess
    assert fudge.tolist() == pytest.approx([(4 / 9) ** 20] + [(5 / 9) ** 20] * 3, rel=1e-9, abs=0)
    pool = rt.pool(dice=10, die=10, skill=10, strategy="all_at_once,one_at_a_time,whole_roll", target=100).psuccess
    assert pool.tolist() == pytest.approx(
        [0.19**10, 0.19**10, float(1 - (1 - Fraction(1, 10**10)) ** 11)], rel=1e-9, abs=0
    )


def test_fudge_totals():
    for (dice, skill, strategy), rows in rt.fudge_totals(dice="1..5", skill="0..6").groupby(
        ["dice", "skill", "strategy"]
    ):
        totals = oracle.pool_totals(oracle.FUDGE, int(dice), int(skill), strategy, 0)
        mean = sum(total * chance for total, chance in totals.items())
        sd = math.sqrt(sum((total - mean) ** 2 * chance for total, chance in totals.items()))
        assert rows.total.tolist() == list(range(-dice, dice + 1))
        for row in rows.to_dict("records"):
            at_least = sum(chance for total, chance in totals.items() if total >= row["total"])
            oracle.check(
                row, {"probability": totals[row["total"]], "at_least": at_least, "mean": mean, "sd": Fraction(sd)}
            )


def test_fudge_advice():
    table = rt.fudge_advice(dice="1,4", skill="0..5", target="-5..5")
    assert len(table.drop_duplicates(list(table.columns[:6]))) == (3 + 15) * 6 * 11
    for row in table.to_dict("records"):
        throw = (-1,) * row["minuses"] + (0,) * row["blanks"] + (1,) * row["pluses"]
        count, chance = oracle.all_at_once(oracle.FUDGE, throw, row["skill"], row["target"])
        assert (row["reroll_minuses"], row["reroll_blanks"]) == (throw[:count].count(-1), throw[:count].count(0))
        oracle.check(row, {"psuccess": chance, "probability": oracle.throws(oracle.FUDGE, row["dice"])[throw]})


@cache
def best_chance(faces, strategy, open_dice, closed, skill, goal):
    """The best that any policy can do: it may stop, or choose any dice that the strategy's rules allow."""
    choices = [int(sum(open_dice) + closed >= goal)]
    for count in range(1, min(skill, len(open_dice) if strategy == "all_at_once" else 1) + 1):
        for places in combinations(range(len(open_dice)), count):
            rest = tuple(face for place, face in enumerate(open_dice) if place not in places)
            following = {
                "all_at_once": lambda new, rest=rest: (rest, sum(new), 0),
                "one_at_a_time": lambda new, rest=rest: (rest, closed + sum(new), skill - 1),
                "repeatable": lambda new, rest=rest: (tuple(sorted(rest + new)), 0, skill - 1),
            }[strategy]
            throws = oracle.throws(faces, count).items()
            choices.append(sum(p * best_chance(faces, strategy, *following(new), goal) for new, p in throws))
    return max(choices)


@pytest.mark.parametrize("strategy", ["all_at_once", "one_at_a_time", "repeatable"])
def test_no_policy_beats_a_target_seeking_strategy(strategy):
    tables = {
        oracle.FUDGE: rt.fudge(dice="1..5", strategy=strategy),
        (1, 2, 3, 4, 5, 6): rt.pool(dice="2,3", strategy=strategy),
    }
    for faces, table in tables.items():
        for row in table.to_dict("records"):
            throws = oracle.throws(faces, row["dice"]).items()
            best = sum(p * best_chance(faces, strategy, throw, 0, row["skill"], row["target"]) for throw, p in throws)
            oracle.check(row, {"psuccess": best})


def test_a_pool_past_the_limit_is_refused_and_the_documented_ones_are_not():
    with pytest.raises(rt.InputError, match=r"13d10 is past the limit.*12d10 fits"):
        rt.pool(dice="2,13", die="6,10")
    for dice, die in (20, 7), (12, 10), (10, 12), (6, 20), (3, 100):
        assert rt.blocks("pool", dice=dice, die=die).rows == 198
