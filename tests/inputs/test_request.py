"""What a request counts as given, what its errors are about, and who hears its remarks."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.remarks import listening, remark
from rerolltables.rows.workers.threads import in_order
from rerolltables.tables.kinds import KINDS
from tests.helpers import function_of

WITH_SKILL = [name for name, kind in KINDS.items() if "skill" in kind.axes]


@pytest.mark.parametrize("toughness", [4, 5])
def test_a_keyword_that_equals_its_default_counts_as_given(toughness):
    assert len(rt.attack(toughness=toughness, buff="none")) == 1


def test_an_unknown_keyword_is_pythons_own_error():
    with pytest.raises(TypeError, match="unexpected keyword argument 'dise'"):
        rt.fudge(dise=4)


@pytest.mark.parametrize("name", WITH_SKILL)
def test_rerolls_works_wherever_skill_does(ok, name):
    function, expected = function_of(name), ok(f"{name} --skill 1")
    pd.testing.assert_frame_equal(function(rerolls=1), function(skill=1))
    assert ok(f"{name} --rerolls 1") == ok(f"{name} --where rerolls=1") == expected
    Path("r.toml").write_text(f'format_version = 1\n[[table]]\ntable = "{name}"\nformats = "csv"\nrerolls = 1')
    ok("build r.toml")
    assert Path(f"r/{name}.csv").read_text() == expected
    with pytest.raises(rt.InputError, match="rerolls is another name for skill"):
        function(rerolls=1, skill=1)


@pytest.mark.parametrize(
    ("call", "keywords"),
    [
        (lambda: rt.check(roll="2d"), ("roll",)),
        (lambda: rt.opposed(percentiles="outer"), ("percentiles",)),
        (lambda: rt.pool(dice=20, die=100), ("dice", "die")),
        (lambda: rt.query(rt.faces(), "face>x"), ("where",)),
        (lambda: rt.query(rt.faces(), sort="nose"), ("sort",)),
        (lambda: rt.calc("d6 vs d6", ties="draw"), ("ties",)),
    ],
)
def test_an_error_says_what_it_is_about(call, keywords):
    with pytest.raises(rt.InputError) as caught:
        call()
    assert caught.value.keywords == pickle.loads(pickle.dumps(caught.value)).keywords == keywords


def test_calls_that_run_at_once_hear_only_their_own_remarks():
    both_listening = Barrier(2)

    def call(name):
        heard = []
        with listening(heard.append):
            both_listening.wait(60)
            list(in_order(lambda number: remark(f"{name} {number}"), range(2), jobs=2))
            both_listening.wait(60)
        return sorted(heard)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(call, "ab")) == [["a 0", "a 1"], ["b 0", "b 1"]]


def test_a_value_that_decides_other_defaults_is_read_like_any_other():
    assert rt.attack(wound=iter([3, 4]), buff="none").wound.tolist() == [3, 4]
    with pytest.raises(rt.InputError, match=r"^wound: ") as raised:
        rt.attack(wound=9)
    assert raised.value.keywords == ("wound",)
    assert rt.outcomes(bands="'Fate'").equals(rt.outcomes(bands="fate"))
