import doctest
import inspect
import itertools
import pkgutil
import random
import typing
from fractions import Fraction
from importlib import import_module

import numpy as np
import pandas as pd
import psutil
import pytest

import rerolltables as rt
from rerolltables.axes import spell
from rerolltables.cli import rerolltables as cli
from rerolltables.tables import KINDS, common
from tests.helpers import ROOT, every_table, function_of, small


def test_the_public_surface_is_the_recorded_one():
    """A name, keyword, flag or column in surface.txt is a promise: add lines to it, and never change or remove one."""
    lines = set(rt.__all__)
    for name in rt.__all__:
        if inspect.isfunction(function := getattr(rt, name)):
            lines |= {f"{name}({parameter})" for parameter in inspect.signature(function).parameters}
    lines |= {f"{name}: {column.name}" for name, kind in KINDS.items() for column in kind.columns()}
    for name, command in cli.commands.items():
        lines |= {f"{name} {flag}" for parameter in command.params for flag in parameter.opts if flag.startswith("-")}
    assert lines == set((ROOT / "tests" / "surface.txt").read_text().splitlines())


@every_table
def test_each_table_has_a_typed_function_and_prints_nothing(name, capfd):
    function = function_of(name)
    hints = typing.get_type_hints(function)
    assert hints.pop("return") is pd.DataFrame and hints.keys() == inspect.signature(function).parameters.keys()
    assert len(function(**small(name))) == rt.blocks(function, **small(name)).rows
    assert capfd.readouterr() == ("", "")


def test_the_examples_in_docstrings():
    modules = [import_module(found.name) for found in pkgutil.walk_packages(rt.__path__, "rerolltables.")]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) >= len(KINDS) and not any(result.failed for result in results)


def test_the_first_axis_varies_slowest_and_values_keep_their_order():
    axes = {
        "die": [10, 6],
        "target": [3, 1, 2],
        "rerolls": [1],
        "modifier": [0, -1],
        "rule": ["ones", "failed"],
        "naturals": ["off"],
    }
    assert list(rt.modifier(**axes).iloc[:, :6].itertuples(index=False)) == list(itertools.product(*axes.values()))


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
        assert common.REROLLS.values(spell(values)) == values


def test_a_dataframe_too_large_for_memory_is_refused_and_blocks_go_on():
    axes = {"offense_die": "1..100000", "defense_die": "1..100000"}
    with pytest.raises(rt.InputError, match=r"1,210,000,000,000 rows.*blocks"):
        rt.opposed(**axes)
    first, second = itertools.islice(rt.blocks(rt.opposed, **axes), 2)
    assert second.index[0] == len(first) and first.defense_die[11] == 2


MANY_BLOCKS = {"die": "1..160", "rerolls": "-2..2"}


def test_rows_are_the_same_for_any_number_of_workers():
    for function, axes in (rt.opposed, {"offense_die": "1..1600", "modifier": 3}), (rt.equivalence, MANY_BLOCKS):
        one = function(**axes, jobs=1)
        pd.testing.assert_frame_equal(function(**axes, jobs=3), one, check_exact=True)
    pd.testing.assert_frame_equal(pd.concat(rt.blocks("equivalence", **MANY_BLOCKS)), one)


def test_a_helper_process_that_dies_costs_no_rows():
    before, blocks = set(psutil.Process().children()), []
    for block in rt.blocks("opposed", offense_die="1..2000", jobs=2):
        blocks.append(block.offense_die)
        if len(blocks) == 3:
            (helper,) = set(psutil.Process().children()) - before
            helper.kill()
    assert np.array_equal(pd.concat(blocks), np.arange(1, 2001).repeat(2420))
    assert set(psutil.Process().children()) <= before
