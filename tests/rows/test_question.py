"""A question that is asked again gives the rows that were first made, by whichever way."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import rerolltables as rt
from rerolltables.rows.question import ListQuestion, Question, Role, Selection
from tests.helpers import every_table, posix_only
from tests.samples import random_question, random_selection

SEEDS = int(os.environ.get("SEEDS", 3))


def first_made(name, seed):
    """Write a random question's rows as first.csv and t.xlsx."""
    rng = random.Random(f"{name} {seed}")
    blocks = rt.blocks(name, **random_question(name, rng))
    selection = random_selection(rt.query(blocks), rng)
    for file in "first.csv", "t.xlsx":
        rt.write(blocks, file, **selection)


def command_in(path):
    return rt.read(path).attrs["rerolltables"]["command"]


def in_a_shell(command):
    shell = f'rerolltables() {{ "{sys.executable}" -m rerolltables "$@"; }}; {command} -o again.csv'
    done = subprocess.run(["sh", "-c", shell], capture_output=True, text=True)
    assert done.returncode == 0, (command, done.stderr)
    return Path("again.csv").read_text()


@posix_only
@every_table
def test_a_refresh_and_the_shown_command_give_the_rows_first_made(name):
    for seed in range(SEEDS):
        first_made(name, seed)
        rows, command = rt.read("t.xlsx"), command_in("t.xlsx")
        rt.refresh("t.xlsx")
        assert rt.read("t.xlsx").equals(rows), command
        assert rt.read("t.xlsx").attrs["rerolltables"]["keys"] == rows.attrs["rerolltables"]["keys"]
        assert in_a_shell(command_in("t.xlsx") if seed % 2 else command) == Path("first.csv").read_text(), command


def test_it_is_the_same_value_after_it_is_saved():
    columns = {"Damage": frozenset({Role("axis", "damage"), Role("part", "first_hit", "user")}), "Notes": frozenset()}
    one = ListQuestion(columns, "defender", True, frozenset({"shiny"}), "builds", "builds.csv")
    question = Question("strike", {"armor": "15", "distribution": True}, (one,), selection=Selection(("dealt>1",)))
    assert Question.from_json(question.to_json()) == question


@pytest.mark.parametrize("saved", [[], {"table": "check"}, {"table": "check", "values": {}, "lists": [{"side": "up"}]}])
def test_anything_else_is_no_question(saved):
    with pytest.raises(ValueError):
        Question.from_json(saved)


def test_the_order_of_the_choices_does_not_matter():
    Path("b.csv").write_text("Build,Hit,Dice,Mod,Sneak\nRogue,+5,d8,3,2d6\n")
    uses = ["bonus=Hit", "damage=Dice+Mod", "first_hit=Sneak+Dice+Mod"]
    one, other = (rt.blocks("strike", rows_from="b.csv", use=some)._stream.origin for some in (uses, uses[::-1]))
    assert one.question == other.question and one.command == other.command


def test_the_command_for_physical_dice_is_only_a_command(ok):
    ok("target --offense-die 20 --target 11 --tabletop -o t.xlsx")
    assert command_in("t.xlsx") == "rerolltables target --offense-die 20 --target 11 --tabletop"


@posix_only
def test_a_chosen_column_that_plays_no_part_is_still_in_the_command():
    Path("b.csv").write_text("Name,Attack,Damage,Defense,HP\nOak,3,10,15,21\n")
    rows = rt.blocks("fight", rows_from="b.csv", attack="+7", use="defense_rerolls=Attack")
    for file in "first.csv", "t.xlsx":
        rt.write(rows, file)
    rt.refresh("t.xlsx")
    assert in_a_shell(command_in("t.xlsx")) == Path("first.csv").read_text()
