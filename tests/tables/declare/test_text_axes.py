"""A small table with an axis of open text, declared here and taken through everything that a table can do."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, NamedTuple

import openpyxl
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.declare.axes import Text, Values
from rerolltables.tables.declare.catalog import SUMMARIES, Summary
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kind import Chart, CostEstimate, JointLimit, Kind, Layout
from rerolltables.tables.declare.number_axis import Numbers
from tests.helpers import page_data


class Purse(NamedTuple):
    coins: int
    note: str

    def __str__(self):
        return f"{self.coins}c{self.note}"


def parse_purse(text):
    if not (match := re.fullmatch(r"\s*(\d+) ?[cC](.*)", text)):
        raise rt.InputError(f"{text!r} is not a purse")
    return Purse(int(match[1]), match[2])


PURSE = Text("Purse", "Some coins.", parse_purse, key=tuple)
AWKWARD = '3c{a,b} "x" |*'


def wealth(
    *,
    purse: Annotated[Values, PURSE] = ("10c", "2 C", AWKWARD),
    days: Annotated[Values, Numbers("Days", "Days.", 1, 9)] = "1,2",
):
    """Coins over some days."""


def check_weight(purse, days):
    if purse.coins * days > 100:
        raise rt.InputError(f"{purse} for {days} days is too heavy")


KIND = Kind(
    function=wealth,
    kernel=lambda rows, options: {"coins": rows.each("purse", lambda purse: purse.coins) * rows["days"]},
    results=(Column("coins", "Coins", "All the coins.", "whole"),),
    layout=Layout(("purse",), ("days",), "coins"),
    chart=Chart("bar", "purse", "days", y="coins"),
    example="",
    reroll="A reroll means nothing here.",
    question="",
    joint_limits=(JointLimit(("purse", "days"), check_weight),),
    cost=CostEstimate(("purse",), lambda purses: max(purse.coins for purse in purses) / 40),
)
ROWS = [["10c", 1, 10], ["10c", 2, 20], ["2c", 1, 2], ["2c", 2, 4], [AWKWARD, 1, 3], [AWKWARD, 2, 6]]
IN_ORDER = ["2c", AWKWARD, "10c"]


@pytest.fixture(autouse=True)
def table(monkeypatch):
    monkeypatch.setitem(SUMMARIES, "wealth", Summary("coins", "Coins over some days", "saving up"))
    monkeypatch.setitem(sys.modules, "rerolltables.tables.coins.wealth", SimpleNamespace(KIND=KIND))
    return rt.blocks("wealth")


@pytest.mark.parametrize("path", ["t.csv", "t.tsv", "t.xlsx", "t.parquet", "parts/"])
def test_round_trip(table, path):
    rt.write(table, path)
    assert rt.read(path).values.tolist() == ROWS
    assert rt.query(rt.blocks("wealth", rows_from=path)).values.tolist() == ROWS


def test_other_programs_read_its_text_as_text(table):
    for path in "t.csv", "t.md":
        rt.write(table, path)
    assert pd.read_csv("t.csv").values.tolist() == ROWS
    assert r'| 3c{a,b} "x" \|\* | 1 | 3 |' in Path("t.md").read_text()


def test_the_axis_orders_its_text_everywhere(table):
    assert rt.query(table, "days=1", sort="purse").purse.tolist() == rt.pivot(table).index.tolist() == IN_ORDER
    assert [label.get_text() for label in rt.plot(table).axes[0].get_xticklabels()] == IN_ORDER
    for path in "t.xlsx", "t.html":
        rt.write(table, path)
    assert [row[0] for row in openpyxl.load_workbook("t.xlsx")["Grid"].values][-3:] == IN_ORDER
    assert [level["shown"] for level in page_data("t.html")["columns"][0]["levels"]] == IN_ORDER


def test_a_condition_reads_any_spelling_and_narrows_the_sweep(table):
    assert rt.query(table, "purse=2 C,10C and days=2").coins.tolist() == [20, 4]
    with pytest.raises(rt.InputError, match="not a purse"):
        rt.query(table, "purse=gold")


def test_a_resume_tells_other_text_from_its_own():
    rt.write(rt.blocks("wealth", purse="1c,2c"), "parts/")
    assert rt.write(rt.blocks("wealth", purse="1 C,2c"), "parts/") == 4
    with pytest.raises(rt.InputError, match="different sweep"):
        rt.write(rt.blocks("wealth", purse="3c,4c"), "parts/")


def test_a_joint_limit_sees_values_in_a_sweep_and_in_single_rows():
    with pytest.raises(rt.InputError, match="60c for 2 days"):
        rt.blocks("wealth", purse="1c,60c")
    with pytest.raises(rt.InputError, match="60c for 2 days"):
        KIND.inputs([{"purse": "60c", "days": 2}])


def test_dear_values_make_smaller_blocks():
    assert [len(block) for block in rt.blocks("wealth", purse="1c,2c,3c,4c")] == [8]
    assert [len(block) for block in rt.blocks("wealth", purse="1c,2c,3c,20c")] == [4, 4]
