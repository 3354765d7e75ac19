from dataclasses import replace
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from matplotlib.font_manager import fontManager

import rerolltables as rt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def only_the_fonts_that_come_with_matplotlib(monkeypatch):
    bundled = [font for font in fontManager.ttflist if Path(font.fname).is_relative_to(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", bundled)


def named(name):
    rows = pd.DataFrame({"name": [name, "Rat"], "offense_die": [20, 12], "offense_rerolls": 0, "target": 8})
    return rt.target(rows_from=rows)


def test_a_font_that_has_the_character_is_used():
    figure = rt.plot(named("\N{MATHEMATICAL BOLD SCRIPT CAPITAL A}"), "chart.png")
    default, added = figure.axes[0].get_yticklabels()[0].get_fontfamily()
    assert default == "sans-serif" and added.startswith("STIX")


def test_characters_that_no_font_has_get_one_warning():
    with pytest.warns(UserWarning, match="no installed font has 士 and 戦") as caught:
        rt.plot(named("戦士"), "chart.png")
    assert len(caught) == 1


def test_a_font_with_an_unusual_weight_is_used_without_a_message(monkeypatch, caplog):
    light = [
        replace(font, weight=380) if font.name.startswith("STIX") and font.weight == 400 else font
        for font in fontManager.ttflist
    ]
    renamed = [replace(font, name=font.name.replace("STIX", "Light")) for font in light]  # matplotlib caches by name
    monkeypatch.setattr(fontManager, "ttflist", renamed)
    figure = rt.plot(named("\N{MATHEMATICAL BOLD SCRIPT CAPITAL A}"), "chart.png")
    assert figure.axes[0].get_yticklabels()[0].get_fontfamily()[1].startswith("Light")
    assert not caplog.messages


def test_an_svg_keeps_the_characters_and_needs_no_warning():
    rt.plot(named("戦士"), "chart.svg")
    assert "戦士" in Path("chart.svg").read_text(encoding="utf-8")
