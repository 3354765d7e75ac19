"""What leaves the screen has what the screen has, and says what was asked."""

import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from tests.app.client import download, fill, settled
from tests.outputs.web.screens import answer_on, grid

# The words in the picture that the first graph is saved as.
PICTURE = """() => {
  let words;
  XMLSerializer.prototype.serializeToString = (svg) => {
    words = [...svg.querySelectorAll("text")].map((text) => text.textContent).join(" ");
    return '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';
  };
  document.querySelector(".graph button:last-child").click();
  return words;
}"""


def rows_of(page):
    return pd.read_csv(io.BytesIO(download(page, "CSV")))


def test_the_filter_holds_while_computing_past_what_is_shown_and_without_its_column(visit):
    page = visit("table/opposed?offense_die=400&defense_die=100..900:100#min=45&max=55")
    page.route("**/job/check", lambda route: None)  # it is never answered
    page.fill("[name=offense_die]", "500")
    rows = rows_of(page)
    assert len(rows) and set(rows.offense_die) == {500} and rows.psuccess.between(0.4499, 0.5501).all()

    page = visit("table/opposed?offense_die=25..1000:25#min=45&max=55")
    assert settled(page) == "waiting"
    rows = rows_of(page)
    assert len(rows) and rows.psuccess.between(0.4499, 0.5501).all()
    page.click("#more summary")
    fill(page, columns="offense_die, defense_die")
    assert rows_of(page).equals(rows[["offense_die", "defense_die"]])


def test_the_filter_is_on_the_chance_in_the_cells(visit):
    page = visit("table/totals?roll=2d6&rerolls=0#value=at_least&min=50")
    assert rows_of(page).total.tolist() == [2, 3, 4, 5, 6, 7]
    sheet = openpyxl.load_workbook(io.BytesIO(download(page, "Workbook")))["Grid"]
    assert "of 50% or more are here." in sheet["A3"].value


def test_a_workbook_and_a_page_open_on_the_chosen_result_and_cell(visit, new_tab):
    page = visit("table/strike#value=psuccess")
    page.locator("#grid td").nth(4).click()
    page.click("#more-formats")
    Path("saved.html").write_bytes(download(page, "Offline page"))
    offline = new_tab()
    offline.goto(Path("saved.html").resolve().as_uri())
    offline.wait_for_selector("body[data-ready]")
    assert (answer_on(offline), grid(offline)) == (answer_on(page), grid(page))

    sheet = openpyxl.load_workbook(io.BytesIO(download(page, "Workbook")), data_only=True)["Grid"]
    chosen = sheet[sheet.sheet_view.selection[-1].activeCell].value
    assert f"{chosen:.1%}" == page.inner_text("#chosen-cell")


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("table/opposed", ["offense rerolls 2x", "defense rerolls 1x", "COGG", "d400, d500: 38.3%"]),
        ("table/strike?bonus=7&damage=d8&first_hit=d8%2B3d6&armor=10..20", ["bonus 7", "first hit d8+3d6"]),
        ("?rolls=2d6*100", ["2d6*100", "700"]),
    ],
)
def test_a_picture_says_what_was_asked(visit, address, parts):
    words = visit(address).evaluate(PICTURE)
    assert all(part in words for part in parts), words


def test_the_home_page_prints_its_answer(visit):
    page = visit("?rolls=3d6")
    page.emulate_media(media="print")
    assert "3d6" in page.inner_text("#lines") and page.is_visible("#lines") and page.is_visible("#quick svg")
