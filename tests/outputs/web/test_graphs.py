"""The graph of a table's grid, on an offline page."""

from pathlib import Path

import pandas as pd
from PIL import Image

import rerolltables as rt
from tests.helpers import every_table, function_of, small
from tests.outputs.web.screens import answer_on, picked


@every_table
def test_every_table_has_a_graph_that_marks_the_chosen_cell(explore, name):
    page = explore(function_of(name)(**small(name)), size={"width": 360, "height": 700})
    assert page.locator("#graph .chosen").count() == 1 and "NaN" not in page.inner_html("#graph")
    assert page.inner_text("#graph .reading").endswith(page.inner_text("#chosen-cell"))
    assert page.locator("#graph svg").bounding_box()["width"] <= 360


def test_pointing_reads_a_value_and_a_click_or_an_arrow_chooses_it(explore):
    page = explore(rt.check(roll="d20", rerolls="0,1", target="11..20"))
    assert page.locator("#graph .series").count() == 2
    area = page.locator("#graph .graph-area")
    area.hover(position={"x": 60, "y": 30})
    assert page.inner_text("#graph .reading") == "advantage, target 11: 75.0%" and picked(page)["target"] == "15"
    area.click(position={"x": 60, "y": 30})
    page.keyboard.press("ArrowRight")
    assert answer_on(page).startswith("d20 with advantage reaches 12 with a chance of 69.8%")
    page.keyboard.press("ArrowUp")
    assert page.inner_text("#chosen-cell") == "45.0%"


def test_a_script_in_a_name_stays_text_in_the_graph_and_its_picture(explore):
    name = "<script>alert(1)</script>&\x01"
    rows = pd.DataFrame({"Name": [name, "]]><b>"], "Roll": ["d20", "2d10"]})
    page = explore(rt.check(rows_from=rows, rerolls=0, target="5..15"))
    assert name[:-1] in page.text_content("#graph svg") and not page.locator("#graph script, #graph b").count()
    page.emulate_media(color_scheme="dark")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as picture").click()
    with Image.open(Path(started.value.path())) as picture:
        colours = {colour[:3] for _, colour in picture.getcolors(10**6)}
        assert picture.width >= 1800 and {(255, 255, 255), (0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)} <= colours
