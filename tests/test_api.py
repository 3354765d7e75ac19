import doctest
import inspect
import itertools
import pkgutil
import re
import typing
from importlib import import_module

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.helpers import COMMANDS, ROOT, every_table, function_of, small


def test_the_public_surface_is_the_recorded_one():
    """A change to surface.txt is a change for users. If a line goes, CHANGELOG.md must give the upgrade step."""
    lines = set(rt.__all__)
    for name in rt.__all__:
        if inspect.isfunction(function := getattr(rt, name)):
            lines |= {f"{name}({parameter})" for parameter in inspect.signature(function).parameters}
    lines |= {f"{name}: {column.name}" for name, kind in KINDS.items() for column in kind.columns()}
    for name, command in COMMANDS.items():
        lines |= {
            f"{name} {flag}"
            for parameter in command.params
            for flag in parameter.opts + parameter.secondary_opts
            if flag.startswith("-")
        }
    assert lines == set((ROOT / "tests" / "surface.txt").read_text().splitlines())


@every_table
def test_each_table_has_a_typed_function_and_prints_nothing(name, capfd):
    function = function_of(name)
    hints = typing.get_type_hints(function)
    assert hints.pop("return") is pd.DataFrame and hints.keys() == inspect.signature(function).parameters.keys()
    assert len(function(**small(name))) == rt.blocks(function, **small(name)).rows
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", [name for name in rt.__all__ if inspect.isfunction(getattr(rt, name))])
def test_a_docstring_explains_each_argument_and_has_an_example(name):
    function = getattr(rt, name)
    explained = re.findall(r"^    (\w+): \S", inspect.getdoc(function), re.MULTILINE)
    assert explained == list(inspect.signature(function).parameters)
    assert any(f"{name}(" in example.source for example in doctest.DocTestParser().get_examples(function.__doc__))


def test_the_examples_in_docstrings():
    modules = [import_module(found.name) for found in pkgutil.walk_packages(rt.__path__, "rerolltables.")]
    tables = {name: function_of(name) for name in (kind.function.__name__ for kind in KINDS.values())}
    results = [doctest.testmod(module, extraglobs=tables) for module in modules]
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


def test_a_dataframe_too_large_for_memory_is_refused_and_blocks_go_on():
    axes = {"offense_die": "1..100000", "defense_die": "1..100000"}
    with pytest.raises(rt.InputError, match=r"1,210,000,000,000 rows.*blocks"):
        rt.opposed(**axes)
    first, second = itertools.islice(rt.blocks(rt.opposed, **axes), 2)
    assert second.index[0] == len(first) and first.defense_die[11] == 2
