from dataclasses import replace
from pathlib import Path

import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.outputs.grids.aligned_text import aligned
from rerolltables.outputs.writing.pivot_output import Pivot
from tests.helpers import page_data


def formatted(table, rows, cols, best=False):
    return Pivot.of(open_table(table), rows, cols, None, best).formatted


def test_a_printed_grid_has_merged_headings_and_winners():
    grid = formatted(rt.faces(die=2, rerolls="0,1"), "face", "die,rerolls", best="highest")
    (part,) = replace(grid, places=1).printed_parts(decimal_comma=True)
    assert grid.labels == [["1", "2"]]
    assert part.headings == [[("d2", 2), ("", 2)], [("0x", 1), ("1x", 1), ("best", 1), ("lead", 1)]]
    assert part.cells == [["50,0%", "25,0%", "d2(0x)", "25,0%"], ["50,0%", "75,0%", "d2(1x)", "25,0%"]]


def test_a_wide_grid_is_split_evenly_for_printing():
    parts = replace(formatted(rt.faces(die=40, rerolls=0), "rerolls", "face"), places=1).printed_parts(
        decimal_comma=False
    )
    assert [len(part.cells[0]) for part in parts] == [14, 14, 12]
    assert [heading.text for part in parts for heading in part.headings[0]] == [str(face) for face in range(1, 41)]


def test_wide_letters_and_accents_are_aligned():
    assert aligned([["戦士", "5%"], ["e\u0301", "50%"]]) == "戦士   5%\ne\u0301     50%"


@pytest.mark.parametrize(("dice", "down"), [("100,200", 2), ("100..3000:100", 1)])
def test_a_page_opens_with_a_grid_that_is_easy_to_read_unless_the_user_chose_one(ok, dice, down):
    table = rt.target(offense_die=dice, offense_rerolls="0..2", target="1..40")
    rt.write(table, "t.html")
    assert page_data("t.html")["layout"]["rows"] == ["offense_rerolls", "offense_die"][-down:]
    rt.write(table, "t.parquet")
    ok("pivot t.parquet --rows offense_die,offense_rerolls --cols target -o t.html")
    assert page_data("t.html")["layout"]["rows"] == ["offense_die", "offense_rerolls"]


def test_no_best_is_marked_among_figures_that_look_the_same(ok):
    ok("check --roll d20 --rerolls 20,30 --target 11,19 -o t.parquet")
    ok("pivot t.parquet --rows target --cols rerolls --best -o grid.md")
    rows = [[cell.strip() for cell in line.split("|")[2:-2]] for line in Path("grid.md").read_text().splitlines()[2:4]]
    assert rows == [
        [">99.99%", ">99.99%", ""],
        ["89.06%", "96.18%", "30x"],
    ]
