"""`fudge` against the exact oracle."""

from functools import cache
from itertools import combinations

import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests import oracle


def test_fudge():
    for row in rt.fudge(dice="1..5", skill="0..3,6", target="-6..6", modifier="0,2", points=True).to_dict("records"):
        oracle.check(row, oracle.pool(oracle.FUDGE, *(row[axis] for axis in KINDS["fudge"].axes)))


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
