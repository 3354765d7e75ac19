import itertools
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables import common


@pytest.mark.parametrize(
    "given",
    [
        range(4, 9, 2),
        (4, "d6", 8.0),
        np.array([4, 6, 8]),
        pd.Series([4, 6, 8]),
        "4..8:2",
        ["4,6", np.int8(8), 4],
        iter([4, 6, 8]),
    ],
    ids=type,
)
def test_an_axis_takes_any_iterable(given):
    assert rt.equivalence(die=given, rerolls=np.int64(1)).die.tolist() == [4, 6, 8]


def test_rerolls_are_integers_unless_one_is_fractional():
    assert rt.faces(die=1, rerolls=[1.0, "2", Fraction(3)]).rerolls.dtype == np.int64
    assert (
        rt.faces(die=1, rerolls="0..0.3:0.1").rerolls.tolist()
        == rt.faces(die=1, rerolls=np.arange(4) * 0.1).rerolls.tolist()
        == [0, 0.1, 0.2, 0.3]
    )


@pytest.mark.parametrize(
    "given",
    [
        [],
        range(5, 1),
        range(10**14),
        itertools.count(1),
        itertools.repeat(5),
        float("nan"),
        float("inf"),
        10**5000,
        True,
        [[4]],
        [None],
        b"6",
        {6: 1},
        2.5,
        object(),
    ],
    ids=type,
)
def test_bad_input_is_a_value_error(given):
    with pytest.raises(ValueError, match=r"^die: ") as caught:
        rt.faces(die=given)
    assert caught.type is rt.InputError


def test_spelled_values_read_back():
    rng = random.Random(6)
    for _ in range(300):
        values = common.REROLLS.values(
            [rng.choice([rng.randint(-9, 9), "-3..3", "0..20:5", 0.5]) for _ in range(rng.randint(1, 6))]
        )
        assert common.REROLLS.values(common.REROLLS.spell(values)) == values


@pytest.mark.parametrize("path", ["t.csv", "t.parquet"])
def test_a_saved_table_is_held_to_the_limits_too(refused, path):
    table = pd.DataFrame({"die": [6, -5], "rerolls": 1})
    table.to_csv(path, index=False) if path == "t.csv" else table.to_parquet(path)
    assert "column die: '-5' is outside the limits" in refused(f"query {path}")
