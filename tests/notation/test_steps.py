"""What follows "with" in a step, and what a comma between steps means."""

from pathlib import Path

import pytest

import rerolltables as rt
from rerolltables.notation.steps import parse_steps


def test_advantage_is_on_each_such_step_and_is_no_free_reroll():
    steps = "2 times d20+5 vs 15 with advantage then +5 vs 15 with disadv"
    assert rt.sequence(steps=steps, rerolls=0).psuccess.item() == pytest.approx(0.7975**2 * 0.3025)


@pytest.mark.parametrize(
    "clauses", ["with adv with luck worth 2", "worth 2 with luck and advantage", "with luck worth 2, with advantage"]
)
def test_clauses_in_any_order(clauses):
    assert str(parse_steps(f"d20 vs 11 {clauses}")) == "d20(1x) vs 11 worth 2 with luck"


@pytest.mark.parametrize(
    "words",
    [
        *("bless", "guidance", "bane", "inspiration", "bardic inspiration", "elven accuracy", "half cover"),
        *("no rerolls", "no skill", "nothing", "a reroll", "two team rerolls", "advantge", "double advantage"),
    ],
)
def test_words_that_are_no_free_reroll_are_asked_about_and_can_be_forced(refused, words):
    assert 'put "reroll from" before it' in refused(f'sequence --steps "3+ with {words}"')
    forced = parse_steps(f"3+ with reroll from {words}")
    assert forced.names == (words,) and str(forced) == f"3+ with reroll from {words}"


@pytest.mark.parametrize("name", ["dodge", "luck", "lucky", "sure feet", "sure hands", "catch", "grandma's ring"])
def test_names_of_free_rerolls(name):
    assert rt.sequence(steps=f"3+ with {name}", rerolls=0).psuccess.item() == pytest.approx(8 / 9)
    assert str(parse_steps(f"3+ with reroll from {name}")) == f"3+ with {name}"


def test_a_d6_that_needs_a_bonus_keeps_a_spelling_that_is_read():
    table = rt.sequence(steps="d6 vs 7", rerolls=1, spend="+2")
    assert table.steps.item() == "d6 vs 7" and table.psuccess.item() == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "steps",
    [
        "3+ with dodge, 3+, 2+, 2+",
        "3+,4+",
        "3+ with dodge, 2 times 2+",
        "3+, 3+, then 2+",
        "3+ then 3+, 2+, 4+",
        "d20+5 vs 15, d20+2 vs 12",
    ],
)
def test_commas_between_steps_are_asked_about(refused, steps):
    assert '"then"' in refused(f'sequence --steps "{steps}"')
    Path("plans.csv").write_text(f'Plan,Steps\nA,"{steps}"\n')
    assert '"then"' in refused("sequence --rows-from plans.csv")


@pytest.mark.parametrize(
    "steps", ["3+ then 2+, 4+", "2 times 3+, 3 times 2+", "1 times 3+, 1 times 4+", ["3+", "4+"], "3..4+"]
)
def test_rival_plans(steps):
    assert len(rt.sequence(steps=steps, rerolls=0)) == 2


def test_rival_plans_of_one_step_can_be_refreshed(ok):
    ok("sequence --steps 3+ --steps 4+ --rerolls 0 -o plans.xlsx")
    ok("refresh plans.xlsx")
    assert rt.read("plans.xlsx").steps.tolist() == ["3+", "4+"]
