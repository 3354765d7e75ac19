from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import rerolltables as rt
from tests.helpers import every_table, function_of, small


def words(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


@every_table
def test_each_table_has_a_default_chart_and_takes_the_other_kinds(ok, name):
    table = function_of(name)(**small(name))
    rt.write(table, "t.csv")
    ok("plot t.csv -o t.png")
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")
    for kind in "line", "bar", "heatmap":
        axes = rt.plot(table, kind=kind).axes[0]
        assert {"line": axes.lines, "bar": axes.patches, "heatmap": axes.images}[kind] and axes.get_xlabel()


def test_lines_hold_the_tables_values_and_say_what_is_held_fixed():
    figure = rt.plot(rt.modifier(), x="target", series="rerolls", where="die=6")
    (axes,) = figure.axes
    assert "Held fixed: modifier +0." in words(figure)
    for rerolls, line in enumerate(axes.lines):
        assert line.get_label() == f"{rerolls}x"
        assert line.get_ydata().tolist() == rt.modifier(die=6, rerolls=rerolls, modifier=0).psuccess.tolist()
    assert axes.yaxis.get_major_formatter()(0.5) == "50%"


def test_an_axis_as_y_is_the_side_of_a_heat_map():
    table = rt.fudge(strategy="risky")
    (image,) = rt.plot(table, x="target", y="skill").axes[0].images
    assert np.array_equal(image.get_array(), table.psuccess.to_numpy().reshape(5, 9))


def test_too_many_series_are_thinned_openly():
    figure = rt.plot(rt.target(offense_rerolls=0), series="offense_die")
    assert len(figure.axes[0].lines) == 10 and "Showing 10 of the 20 values of offense die" in words(figure)


def test_a_few_unrelated_rows_get_a_bar_each_and_their_text_stays_text():
    rows = pd.DataFrame(
        {"name": [r"$\ogre$", "<b>rat"], "offense_die": [20, 6], "offense_rerolls": [1, 0], "target": [15, 3]}
    )
    figure = rt.plot(rt.target(rows_from=rows, tabletop=True), "t.svg")
    assert [bar.get_width() for bar in figure.axes[0].patches] == [0.51, 2 / 3]
    text = " ".join(ElementTree.parse("t.svg").getroot().itertext())
    assert r"$\ogre$" in text and "<b>rat" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o t.jpg", ".png or .svg"),
        ("-o t.png --x targte", "Did you mean target?"),
        ("-o t.png --kind pie", "line, bar, heatmap"),
        ("-o t.png --where skill>9", "no rows"),
        ("-o t.png --x skill --series skill", "named twice"),
        ("-o t.png --kind bar --y mhit,ehit", "only a line chart"),
    ],
)
def test_a_chart_that_cannot_be_drawn(ok, refused, options, cause):
    ok("fudge -o t.csv")
    assert cause in refused(f"plot t.csv {options}")


def test_rows_that_cannot_be_told_apart_are_not_averaged(ok, refused):
    ok("fudge --columns skill,target,psuccess -o t.csv")
    assert "one cell" in refused("plot t.csv -o t.png")


def test_a_chart_as_a_pdf():
    rt.plot(rt.faces(), "t.pdf")
    assert Path("t.pdf").read_bytes().startswith(b"%PDF")
