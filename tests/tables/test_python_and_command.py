"""A table's function and its command give the same table, whichever defaults are spelled out."""

import inspect
import shlex

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, function_of, small


def command_line(name, keywords):
    words = [name]
    for keyword, value in keywords.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not False and value is not None:  # these two are said by leaving the flag out
            words += [flag, str(value)]
    return shlex.join(words)


def assert_python_equals_command(ok, name, keywords):
    ok(command_line(name, keywords) + " -o t.parquet")
    from_command, from_python = rt.read("t.parquet"), function_of(name)(**keywords)
    pd.testing.assert_frame_equal(from_python, from_command, check_exact=True)
    assert from_python.attrs["rerolltables"]["options"] == from_command.attrs["rerolltables"]["options"]


def defaults_of(name):
    """The very objects that the signature holds, because a call must tell these from keywords left out."""
    signature = inspect.signature(function_of(name))
    return {keyword: signature.parameters[keyword].default for keyword in KINDS[name].parameters}


@st.composite
def calls(draw, name):
    """Keywords for a table. Each is left out, given its default, or given another value."""
    keywords = {}
    for keyword, default in defaults_of(name).items():
        choices = [{}, {keyword: default}]
        if default is False:
            choices.append({keyword: True})
        elif keyword in small(name):
            choices.append({keyword: small(name)[keyword]})
        keywords |= draw(st.sampled_from(choices))
    return keywords


@every_table
@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(data=st.data())
def test_any_mix_of_defaults(ok, refused, name, data):
    keywords = data.draw(calls(name))
    try:
        rt.blocks(name, **keywords)
    except rt.InputError as error:
        assert "no part" in error.cause or error.cause.endswith("?")
        assert error.cause in refused(command_line(name, keywords))
    else:
        assert_python_equals_command(ok, name, keywords)


@every_table
def test_every_default_at_once(ok, name):
    assert_python_equals_command(ok, name, defaults_of(name))


@pytest.mark.parametrize("keywords", [{"toughness": 4, "buff": "none"}, {"toughness": 5, "buff": "none"}], ids=str)
def test_a_default_that_is_passed_counts_as_given(ok, keywords):
    assert_python_equals_command(ok, "attack", keywords)
    assert len(rt.attack(**keywords)) == 1
