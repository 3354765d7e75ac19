from fractions import Fraction

import pytest

import rerolltables as rt
from tests import oracle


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


def test_a_pool_past_the_limit_is_refused_and_the_documented_ones_are_not():
    with pytest.raises(rt.InputError, match=r"13d10 is past the limit.*12d10 fits"):
        rt.pool(dice="2,13", die="6,10")
    for dice, die in (20, 7), (12, 10), (10, 12), (6, 20), (3, 100):
        assert rt.blocks("pool", dice=dice, die=die).rows == 198
