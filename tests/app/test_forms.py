"""Real Chromium uses the real server."""

import re
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

import openpyxl
import pytest

from rerolltables.tables.declare.catalog import GAMES
from rerolltables.tables.kinds import KINDS
from tests.app.client import LONG, busy_processes, comparable, download, fill, has_ended, settled
from tests.helpers import every_table, wait_until
from tests.outputs.web.screens import answer_on, assert_answers, grid, pick, picked

WEAPONS = "Weapon\tA\tBS\tS\tAP\tD\nRifle\t20\t3+\t4\t-1\t1\nCannon\t1D6\t4+\t9\t-3\td6+1\n"
UNITS = "Unit,Models,T,Sv,W\nLevy,10,3,5+,1\nGuards,3,5,3+,3\n"


def command_of(page):
    return page.inner_text("#command").removeprefix("rerolltables")


def paste(page, text, number=1):
    page.evaluate("document.querySelector('#lists').open = true")
    page.get_by_label(f"The cells of list {number}").fill(text)
    return settled(page)


def choose_role(page, header, role, number=1):
    page.get_by_label(f"How list {number} was read").get_by_label(f"What the column {header} is").select_option(role)
    return settled(page)


def choose_file(page, name, content, number=1):
    page.get_by_label(f"The file of list {number}").set_input_files({"name": name, "mimeType": "", "buffer": content})
    page.wait_for_selector(f".own-list:nth-of-type({number}) .about:has-text('{name}')", state="attached")
    return settled(page)


@every_table
def test_each_question_at_home_is_answered_and_its_download_is_the_commands_file(visit, ok, name):
    page = visit(size={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name=KINDS[name].question).click()
    assert settled(page) == "shown"
    assert_answers(name, answer_on(page))
    assert download(page, "CSV").decode() == ok(command_of(page))
    page.evaluate("document.querySelectorAll('details').forEach((section) => (section.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    names = page.eval_on_selector_all("#form [name]", "all => all.map(control => control.name)")
    assert set(names) >= KINDS[name].parameters.keys() - {"tabletop", "together", "cost"}
    named = "all => all.every(control => control.labels.length || control.ariaLabel)"
    assert page.eval_on_selector_all("input, select, textarea", named)


def test_the_box_answers_as_it_is_typed_and_leads_to_a_table(visit, app):
    table, page = visit(), visit()
    assert page.locator("h2").all_inner_texts()[1:-1] == list(GAMES)
    for typed, parts in {
        "4d6kh3": ["12.24", "keeping the 3 highest", "physical"],
        "d20(1x) vs 15; d20+d4 vs 15": ["51.0%", "42.5%", "hits more often than"],
        "d437 vs d512": ["42.6%", "faces start at 0"],
        "d20+3 vs d20+5": ["38.2%", "d20+3 vs d20+5 is read as d20-2 vs d20."],
        "d100 vs <=30": ["30.0%", "would give 51.0%"],
        "d20+7 vs 18": ["50.0%", "would give 75.0%"],
    }.items():
        page.fill("#rolls", typed)
        page.wait_for_selector(f"#lines:has-text('{parts[0]}')")
        assert all(part in page.inner_text("#quick") for part in parts)
        table.goto(app.address + page.get_attribute("#table-links a", "href")[1:])
        assert settled(table) == "shown" and ("vs" not in typed or parts[0] in answer_on(table))
    page.fill("#rolls", "d20+ vs")
    page.wait_for_selector("#mistake:not(:empty)")
    page.fill("#rolls", "d100(1x) vs d150(-2x)")
    page.check("[name=cogg]")
    page.wait_for_selector("#lines:has-text('78.3%')")
    page.reload()
    page.wait_for_selector("#words:has-text('COGG')")


def test_typing_updates_the_table_and_a_mistake_stands_beside_its_field(visit):
    page = visit("table/check")
    assert fill(page, roll="d20+7, d20+7+d4", target="18") == "shown"
    assert answer_on(page) == (
        "d20+7 reaches 18 with a chance of 50.0%. Advantage would give 75.0%, and d20+d4+7 would give 62.5%."
    )
    assert page.inner_text("#row-count") == "4 rows" and "d20+7 is one die of 20 sides" in page.inner_text("#form")
    assert not page.locator("#menus select:visible").count()

    assert fill(page, rerolls="0, 99") == "mistake"
    assert page.is_hidden(".downloads p:has(#command)") and page.is_hidden("#print")
    assert page.inner_text("#field-rerolls-mistake") == "'99' is outside the limits, -50 to 50"
    assert page.get_attribute("[name=rerolls]", "aria-invalid") and page.is_disabled("[name=format][value=csv]")
    assert page.input_value("[name=rerolls]") == "0, 99"
    assert fill(page, rerolls="1") == "shown" and not page.locator("[aria-invalid]").count()

    page = visit("table/check?roll=d6&where=chance%3E3")
    assert "unknown column" in page.inner_text("#field-where-mistake") and page.is_visible("[name=where]")


def test_text_typed_before_the_script_loads_is_kept_and_its_table_can_be_printed(visit, app):
    page, held = visit(), []
    page.route("**/table_page.js", lambda route: held.append(route))
    page.goto(app.address + "table/check", wait_until="commit")
    page.fill("#form [name=roll]", "d20+7")
    while not held:  # the form can be ready before the browser has asked for the script
        page.wait_for_timeout(10)
    held[0].continue_()
    assert settled(page) == "shown" and answer_on(page).startswith("d20+7 reaches 15")
    page.evaluate("window.print = () => (document.title = 'printed'); undefined")
    page.click("#print")
    assert page.title() == "printed"


def test_a_report_of_progress_that_follows_the_table_leaves_it_usable(visit):
    def with_late_progress(route):
        table, done = route.fetch().text().rstrip().rsplit("\n", 1)
        route.fulfill(body=f'{table}\n{{"event": "progress", "share": 1}}\n{done}\n')

    page = visit("table/check")
    page.route("**/job/check", with_late_progress)
    assert fill(page, target="18") == "shown"
    assert page.is_visible("#print") and not page.locator(".stale").count()


def test_the_address_holds_the_form_and_the_selection(visit):
    page = visit("table/opposed?dice_rules=physical")
    assert "faces start at 1" in page.inner_text("#notes")
    fill(page, offense_die="437, 500", defense_die="512")
    page.locator("#grid td").first.click()
    first = answer_on(page)
    assert first.startswith("A d437 beats a d512(1x)")
    page.select_option("[name=dice_rules]", "cogg")
    settled(page)
    assert "COGG" in page.inner_text("#notes")
    bookmark = visit(page.url.split("/", 3)[3])
    assert (answer_on(bookmark), grid(bookmark)) == (answer_on(page), grid(page))
    page.go_back()
    page.wait_for_selector("#notes:has-text('faces start at 1')")
    assert answer_on(page) == first and page.input_value("[name=dice_rules]") == "physical"


def test_a_large_table_waits_for_a_button_and_a_larger_one_can_be_downloaded(visit):
    page = visit("table/opposed?offense_die=&offense_rerolls=&defense_die=&defense_rerolls=")
    assert page.inner_text("#row-count") == "48,400 rows" and len(grid(page)) == 22
    assert "A d400(-5x) beats" in pick(page, offense_rerolls="-5x")
    assert fill(page, offense_die="25..1000:25") == "waiting" and page.is_hidden("#grid")
    assert page.inner_text("#waiting-text") == "This table has 96,800 rows."
    page.click("#show")
    assert settled(page) == "shown" and picked(page)["offense_rerolls"] == "-5x"
    assert fill(page, offense_die="1..500") == "waiting" and page.is_hidden("#show")
    assert page.is_disabled("[name=format][value=xlsx]") and page.is_enabled("[name=format][value=csv]")


@pytest.mark.parametrize("stop", ["cancel", "close"])
def test_long_work_shows_progress_and_stops_with_cancel_or_its_tab(visit, app, app_folder, stop):
    page = visit(f"table/{LONG['table']}?{urlencode(LONG)}")
    page.get_by_role("button", name="CSV", exact=True).click()
    page.wait_for_selector("#downloading progress[value]:not([value='0'])")
    working = busy_processes(app, app_folder)
    assert working and settled(visit("table/check")) == "shown"
    if stop == "cancel":
        page.get_by_role("button", name="Cancel").click()
        assert page.inner_text("#downloading") == "Cancelled."
    else:
        page.close()
    wait_until(lambda: all(map(has_ended, working)))


def test_two_lists_are_previewed_and_give_the_commands_file(visit, ok):
    page = visit("table/attack")
    assert paste(page, WEAPONS) == "shown"
    assert page.input_value("[name=attacks]") == "" and page.input_value("[name=toughness]") == "4"
    assert page.get_by_label("What the column BS is").input_value() == "axis hit"
    assert page.get_by_label("A, row 3").input_value() == "1D6" and "→ d6" in page.inner_text(".preview")
    page.click("#second-list")
    assert choose_file(page, "my units.csv", UNITS.encode(), 2) == "shown"
    assert page.get_by_label("Whom list 2 describes").input_value() == "defender"
    assert answer_on(page).startswith("Rifle against Levy: 20 attacks hitting on 3+ will inflict 7.")
    assert "Highest: Rifle" in answer_on(page)

    Path("Pasted list").write_text(WEAPONS)
    Path("my units.csv").write_text(UNITS)
    ok(f"{command_of(page)} -o expected.xlsx")
    ours, theirs = comparable(download(page, "Workbook")), comparable(Path("expected.xlsx").read_bytes())
    for parts in ours, theirs:  # the record says that the command stated the sides, and that the app found them
        del parts["docProps/custom.xml"]
        parts["xl/worksheets/sheet7.xml"] = re.sub(
            rb"rerolltables record: [^<]*", b"", parts["xl/worksheets/sheet7.xml"]
        )
    assert ours == theirs
    before = answer_on(page)
    page.reload()
    assert settled(page) == "shown" and answer_on(page) == before
    assert answer_on(visit(page.url.split("/", 3)[3])) == before


def test_a_misread_column_is_corrected_with_its_menu(visit):
    page = visit("table/check")
    paste(page, "Name\tDice\tExtra\tTarget\nAda\td20\t5\t15\nBo\t2d6\t1\t8\n")
    assert choose_role(page, "Dice", "axis roll") == "mistake"
    assert "To use Dice, empty “Roll”" in page.inner_text("#field-roll-mistake")
    assert fill(page, roll="") == choose_role(page, "Extra", "axis modifier") == "shown"
    assert answer_on(page).startswith("Ada: d20+5 reaches 15 with a chance of 55.0%")
    choose_role(page, "Extra", "own")
    assert answer_on(page).startswith("Ada: d20 reaches 15 with a chance of 30.0%")


def test_bad_rows_are_shown_and_can_be_kept(visit):
    page = visit("table/check")
    assert paste(page, "Name,Roll,Target\nAda,d20,15\nBo,3-Jan,8\n") == "mistake"
    assert page.input_value(".preview .bad input") == "3-Jan" and "1 bad row" in page.inner_text(".about")
    assert "tick “Keep bad rows”" in page.inner_text("#mistake") and "--" not in page.inner_text("#mistake")
    page.check("[name=keep_going]")
    assert settled(page) == "shown"
    page.locator("#grid tbody tr").last.locator("td").first.click()
    assert "Bo: this row has no results" in answer_on(page)


def test_a_script_in_a_pasted_name_stays_text(visit):
    name = "<script>alert(1)</script><img src=x>"
    page = visit("table/check")
    assert paste(page, f"<i>Name\tRoll\tTarget\n{name}\td20\t15\nBo\t2d6\t8\n") == "shown"
    page.click("#rows summary")
    page.wait_for_selector("#list td")
    assert page.input_value(".preview td input") == name
    for part in "#sentence", "#grid", "#list", "#graph":
        assert name in page.text_content(part)
    assert not page.locator("main script, main img, main i").count()


def test_a_dropped_workbook_offers_its_sheets_and_a_huge_file_is_refused(visit):
    book, content = openpyxl.Workbook(), BytesIO()
    for title, roll in ("Spring", "d20"), ("Autumn", "d10"):
        sheet = book.create_sheet(title)
        for row in ["Roll", "Target"], [roll, 6]:
            sheet.append(row)
    book.save(content)
    page = visit("table/check")
    drop = """([bytes, size]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([size ? new Uint8Array(size) : Uint8Array.from(bytes)], "book.xlsx"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(drop, [[], 21_000_000])
    assert "up to 20 MB of lists, and this makes 21 MB" in page.inner_text("#list-mistake")
    page.evaluate(drop, [list(content.getvalue()), 0])
    page.wait_for_selector("#mistake:has-text('choose it in the menu of sheets')")
    page.get_by_label("Sheet", exact=True).select_option("Autumn")
    assert settled(page) == "shown" and answer_on(page).startswith("d10 reaches 6 with a chance of 50.0%")


def test_a_squad_is_grouped_and_costed_by_menus_of_the_lists_columns(visit):
    page = visit("table/attack")
    rows = "Line,Rifle,12,3,4,0,1,60\nLine,Gun,3,3,8,0,1,40\nAxe,Axe,6,4,4,0,1,20\n"
    paste(page, "Squad,Weapon,A,BS,S,AP,D,Points\n" + rows)
    choose_role(page, "Squad", "together")
    choose_role(page, "Points", "cost")
    assert settled(page) == "shown"
    # 12 × 2/3 × 1/2 × 1/2, and 3 × 2/3 × 5/6 × 1/2
    assert answer_on(page).startswith("Line: the attacks inflict 2.83 wounds")
    page.reload()
    assert settled(page) == "shown" and page.get_by_label("What the column Points is").input_value() == "cost"


def test_defenders_are_ranked_lowest_first_unless_the_user_says_otherwise(visit):
    page = visit("table/attack")
    paste(page, UNITS)
    assert "Lowest: Guards" in answer_on(page)
    page.click("#layout summary")
    page.select_option("[name=best]", "highest")
    assert "Highest: Levy" in answer_on(page)


def test_an_encoding_can_be_named(visit):
    page = visit("table/check")
    page.click("#lists summary")
    choose_file(page, "old.csv", "Name,Roll,Target\nZoë,d20,15\nAl,d6,4\n".encode("mac-roman"))
    assert fill(page, encoding="mac-roman") == "shown" and answer_on(page).startswith("Zoë: d20")
