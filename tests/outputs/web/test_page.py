"""Real headless Chromium opens the explorer from disk."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.common import PSUCCESS
from tests.helpers import every_table, function_of, small
from tests.outputs.web.screens import answer_on, details, grid, in_view, pick, picked

MANY_ATTACKS = {
    "attacks": "10,20",
    "hit": "2..6",
    "strength": "4,8",
    "ap": "0,2",
    "damage": "1,d3",
    "save": "3,5",
    "wounds": "2,3",
}
PHONE = {"width": 360, "height": 700}


def download(page, button="#download-csv"):
    with page.expect_download() as started:
        page.click(button)
    return Path(started.value.path()).read_bytes()


def csv_of(table, **selection):
    rt.write(table, "expected.csv", **selection)
    return Path("expected.csv").read_bytes()


def printed(page):
    """The printout's text, and the cells that are marked in it."""
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    seen = page.inner_text("body"), page.locator("#printed [aria-selected]").all_inner_texts()
    page.emulate_media(media="screen")
    return seen


def test_layout_filter_sort_and_download_on_the_standard_table(explore):
    table = rt.opposed()
    page = explore(table)
    assert Path("table.html").stat().st_size < 3_000_000

    page.click("#layout summary")
    for name, value in {"rows": "defense_rerolls", "cols": "offense_rerolls", "value": "mhit"}.items():
        page.select_option(f"[name='{name}']", value)
    pick(page, offense_die="d300", defense_die="d400")
    where = "offense_die=300 and defense_die=400"
    expected = rt.pivot(table, rows="defense_rerolls", cols="offense_rerolls", values="mhit", where=where)
    header, corner, *rows = grid(page)
    assert (header[0], corner[0]) == ("Offense rerolls →", "Defense rerolls ↓")
    assert header[1:] == [row[0] for row in rows] == [f"{count}x" for count in range(-5, 6)]
    shares = [[float(cell[:-1]) / 100 for cell in row[1:]] for row in rows]
    assert shares == pytest.approx(expected.to_numpy(), abs=0.000501)

    page.click("#rows summary")
    page.fill("#min", "20")
    page.fill("#max", "60.5")
    for _ in range(2):
        page.click("#list th:has-text('Chance of success') button")
    selection = {"where": "psuccess=19.995%..60.55%", "sort": "-psuccess"}
    matching = rt.query(table, **selection)
    assert page.inner_text("#count") == f"{len(matching):,} of 48,400 rows"
    assert page.locator("#grid td:not(:empty)").count() == len(rt.query(matching, where))
    assert page.locator("#list tbody tr").first.locator("td").nth(4).inner_text() == f"{matching.psuccess[0]:.2%}"
    assert sorted(download(page).splitlines()) == sorted(csv_of(table, **selection).splitlines())
    assert page.inner_text("#command").endswith('--where "psuccess>=19.995% and psuccess<=60.55%"')

    page.click("#next")
    page.locator("#list tbody tr").nth(3).click()
    assert page.inner_text("#page") == "Rows 26 to 50"
    before = grid(page)
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert grid(page) == before


@pytest.mark.parametrize(
    ("name", "choice", "held", "where"),
    [
        ("attack", {"strength": 8, "save": "5+"}, "strength 8", "strength=8 and save=5 and attacks=10"),
        ("bucket", {"dice": 15, "rule": "ones"}, "dice 15", "dice=15 and rule=ones and modifier=0"),
        ("opposed", {"offense_rerolls": "-3x"}, "offense rerolls -3x", "offense_rerolls=-3 and defense_rerolls=1"),
    ],
)
def test_the_sentence_grid_details_address_and_printout_show_one_roll(explore, name, choice, held, where):
    table = function_of(name)(**{"opposed": {"offense_die": "100..500:100"}, "attack": MANY_ATTACKS}.get(name, {}))
    page = explore(table)
    pick(page, **choice)
    chosen = {key: picked(page)[key] for key in choice}
    result = "mean_lost" if name == "attack" else "psuccess"

    def check():
        assert picked(page).items() >= chosen.items() and held in page.inner_text("#grid-held")
        address = dict(parse_qsl(urlsplit(page.url).fragment))
        conditions = [f"{key[3:]}={text}" for key, text in address.items()]
        (figure,) = rt.query(table, [where, *conditions])[result]
        text = f"{figure:.2f}" if name == "attack" else PSUCCESS.show(figure, 1)
        assert page.inner_text("#chosen-cell") == text and text in page.inner_text("#sentence")
        assert (f"{figure:.3f}" if name == "attack" else PSUCCESS.show(figure)) in details(page).values()
        paper, marked = printed(page)
        assert marked == [text] and held in paper and page.inner_text("#sentence") in paper

    check()
    page.locator("#grid tbody tr").nth(3).locator("td").nth(9 if name == "bucket" else 1).click()
    check()
    page.keyboard.press("ArrowDown")
    check()


@every_table
def test_every_table_fits_a_phone(explore, name):
    table = function_of(name)(**small(name))
    page = explore(table, size=PHONE)
    assert in_view(page, "#sentence") and "{" not in answer_on(page).replace("{d", "")
    page.locator("#grid td:not(:empty)").last.tap()
    assert details(page) and page.locator("#chosen-cell").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert download(page) == csv_of(table)


def test_the_keyboard_reaches_every_figure_and_every_control_has_a_name(explore):
    page = explore(rt.fudge(strategy="all_at_once"))
    for _ in range(30):
        if page.evaluate("document.activeElement.id") != "grid":
            page.keyboard.press("Tab")
    for key in ["PageDown", "Home", *["ArrowRight"] * 5]:
        page.keyboard.press(key)
    assert picked(page) == {"skill": "4", "target": "1"} and details(page)["Chance of success"] == "75.28%"
    assert page.get_attribute("#grid", "aria-activedescendant") == "chosen-cell"
    assert page.eval_on_selector_all("select, input", "all => all.every(control => control.labels.length === 1)")


def test_a_users_text_stays_text(explore):
    notes = ["</script><b>", "<img src=x onerror=alert(1)>", "=1+1", 'Zoë, "the" {die}']
    table = rt.equivalence(rows_from=pd.DataFrame({"die": [4, 6, 8, 10], "rerolls": 1, "</script><b>": notes}))
    page = explore(table)
    page.click("#rows summary")
    page.wait_for_selector("#list td")
    assert page.locator("#list td:first-child").all_text_contents() == notes
    page.locator("#list tbody tr").nth(3).click()
    assert answer_on(page).startswith(notes[3])
    assert page.locator("b:not([id], .downloads *), img").count() == 0
    assert download(page) == csv_of(table)


def test_a_garbled_address_an_empty_table_or_one_without_its_axes_still_opens(explore):
    page = explore(rt.faces(), "#value=nonsense&rows=x&at.die=7&min=abc&sort=-")
    assert grid(page) and page.inner_text("#not-found") == "Die 7 is not in this table."
    assert explore(rt.query(rt.fudge(), "skill>9")).inner_text("#count") == "0 of 0 rows"
    page = explore(rt.query(rt.fudge(), columns="skill,psuccess"))
    assert page.inner_text("#count") == "270 of 270 rows" and page.is_hidden("#answer") and page.is_hidden("#grid")


def test_a_table_too_large_for_a_page_is_refused(refused):
    assert "--where" in refused("opposed --offense-die 1..1000 -o big.html")


def test_a_large_grid_is_shown_in_parts_and_printed_whole(explore):
    page = explore(rt.target(offense_die="1..150", offense_rerolls=0, target="1..60"))
    assert page.locator("#grid td").count() == 100 * 50
    page.select_option("[name=Rows]", label="d101 to d150")
    assert grid(page)[-1][0] == "d150"
    assert "A d140 beats 55 with a chance of 60.3%" in pick(page, offense_die="d140", target=55)
    assert page.inner_text("#chosen-cell") == "60.3%" and page.locator("#grid td").count() == 50 * 10
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#printed td").count() == 150 * 60 and not page.locator("select:visible").count()


def test_a_die_that_is_not_in_the_menu_changes_nothing_and_leads_elsewhere(explore):
    page = explore(rt.opposed(offense_rerolls=2, defense_rerolls=1), "#at.offense_die=100")
    page.focus("[name='at.offense_die']")
    page.keyboard.type("d437")
    assert picked(page)["offense_die"] == "d100"
    assert page.inner_text("#not-found") == "Offense die d437 is not in this table."
    assert page.get_attribute("#other-values a", "href").endswith("/table/opposed")
    assert "calculator" in page.inner_text("#other-values")
    page.focus("[name='at.defense_die']")
    page.keyboard.type("450")
    assert picked(page)["defense_die"] == "d450" and not page.inner_text("#not-found")


def test_back_undoes_one_choice_and_the_grid_leaves_alt_left_to_the_browser(explore):
    page = explore(rt.opposed(offense_die=400, defense_die="400,500"))
    for rerolls in "1x", "2x", "3x":
        pick(page, offense_rerolls=rerolls)
    page.go_back()
    page.wait_for_selector("#sentence:has-text('d400(2x)')")
    assert picked(page)["offense_rerolls"] == "2x"
    press = """(altKey) => document.querySelector("#grid")
      .dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", altKey, cancelable: true }))"""
    assert page.evaluate(press, True) and not page.evaluate(press, False)


def test_a_reroll_is_priced_only_within_the_dice_that_the_table_has(explore):
    page = explore(rt.opposed(offense_rerolls="0..2", defense_die="100,400", defense_rerolls="-1,2"))
    answer = pick(page, offense_die="d500", offense_rerolls="1x", defense_die="d100", defense_rerolls="-1x")
    assert "more than a d1000(1x)" in answer and "same" not in answer
    answer = pick(page, offense_die="d400", offense_rerolls="0x", defense_die="d400", defense_rerolls="2x")
    assert "24.9%. A d400(1x) would give 39.8%, about the same as a d500" in answer


def test_an_alternative_that_changes_nothing_is_left_out(explore):
    page = explore(rt.fudge(strategy="conservative", skill="3,4"))
    assert pick(page, skill=3, target=-4).endswith("with a chance of 100.0%.")


def test_a_printed_page_of_every_throw_says_what_to_keep(explore):
    page = explore(rt.hand(goal="run>=5", rerolls="1,2", showing="all"))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    cells = page.locator("#printed td").all_text_contents()
    assert len(cells) == 2 * 252 and "Keep 2 3 4 5, and reroll one 5: 33.3%" in cells


def test_fudge_dice_are_tapped_and_stay_where_they_are(explore):
    page = explore(rt.fudge_advice(), size=PHONE)
    dice = page.locator(".die")
    assert dice.all_inner_texts() == ["−", "0", "+", "+"]
    dice.nth(0).tap()
    assert answer_on(page).startswith("This throw already succeeds: its total of +2 reaches 2. Keep them all.")
    dice.nth(3).tap()
    assert dice.all_inner_texts() == ["0", "0", "+", "−"] and answer_on(page).startswith("Reroll the minus. ")
    assert "cannot be reached" in pick(page, skill=1, target=4)
    assert dice.all_inner_texts() == ["0", "0", "+", "−"]
    assert picked(page).keys() == {"skill", "target"}
    assert picked(explore(rt.fudge_advice(dice="3,4")))["the dice rolled"] == "− 0 + +"  # different dice need a menu


def test_so_are_any_dice_and_the_other_sides_if_the_table_has_every_throw(explore):
    game = {"roll": "2d4", "against": "d4", "goal": "highest>their highest", "rerolls": 1}
    page = explore(rt.hand(**game, showing="all"), "#at.the dice rolled=1 2 vs 2")
    assert page.inner_text(".dice").split() == ["1", "2", "vs", "2"] and "75.0%" in answer_on(page)
    page.locator(".die").nth(2).click()
    assert "43.8%" in answer_on(page)  # a 4 on either of two dice
    for _ in range(3):
        page.locator(".die").first.click()
    assert page.inner_text(".dice").split() == ["4", "2", "vs", "3"] and "already meets" in answer_on(page)
    page = explore(rt.hand(**game, showing="1 2 vs 2, 1 1 vs 3"))
    assert not page.locator(".die").count() and picked(page) == {"the dice rolled": "1 2 vs 2"}


@pytest.mark.parametrize(
    ("table", "choice", "words"),
    [
        (rt.totals, {"roll": "2d6", "total": "13"}, "2d6 never totals 13"),
        (rt.faces, {"die": "d6", "face": "13"}, "A d6 has no face 13"),
    ],
)
def test_a_combination_that_does_not_exist_says_so_and_changes_nothing(explore, table, choice, words):
    page = explore(table())
    assert pick(page, **choice).startswith(words) and picked(page).items() >= choice.items()
    page.click("#nearest")
    assert "with a chance of" in answer_on(page)


def test_an_axis_that_follows_from_another_has_no_menu(explore):
    page = explore(rt.attack(hit="3,4", buff="none", edition="all"))
    assert "will inflict" in pick(page, edition="sigmar-4") and "excess" not in picked(page)
    assert details(page)["Excess damage"] == "carries"


def test_every_buff_is_ranked_with_its_gain_and_all_ties_are_named(explore):
    page = explore(rt.attack(**MANY_ATTACKS))
    assert "Best buff: reroll hits, reroll wounds and +1 ap, tied at 1.25." in answer_on(page)
    rows = [row.split("\t") for row in page.locator(".breakdown tbody tr").all_inner_texts()]
    gains = [float(row[-1].strip()[:-1]) for row in rows]
    assert gains == [50.0] * 3 + [33.3] * 4 + [16.7] * 2 + [0] and in_view(page, ".breakdown")
    page.get_by_role("button", name="+1 to wound").click()
    assert picked(page)["buff"] == "+1 to wound"


def test_words_stand_beside_the_menus_and_notes_say_only_what_matters(explore):
    page = explore(rt.check())
    pick(page, roll="4d6kh3", rerolls="advantage")
    assert "keeping the 3 highest" in page.inner_text("#meanings") and "rolling twice" in page.inner_text("#meanings")
    assert "COGG" not in page.inner_text("#notes") and "Modifier" not in details(page)
    assert "COGG" in explore(rt.opposed(**small("opposed"))).inner_text("#notes")


def test_an_empty_result_says_why(explore):
    page = explore(rt.pool(), "#min=1&max=2")
    assert "They run from 2.78% to 100.00%" in page.inner_text("#why")


def test_figures_are_rounded_once_and_stay_true(explore):
    table = rt.opposed(offense_rerolls="0..2", defense_rerolls="0..1", defense_die="50..1000:100")
    page = explore(table, "#rows=offense_rerolls&rows2=offense_die&cols=defense_rerolls&cols2=defense_die")
    expected = table.sort_values(["offense_rerolls", "offense_die", "defense_rerolls", "defense_die"]).psuccess
    assert page.locator("#grid td").all_text_contents() == [PSUCCESS.show(chance, 1) for chance in expected]
    page = explore(rt.bucket(dice=10, target=6, needed="9,10", rerolls=0, modifier=0, rule="failed"))
    assert "1 in 60,500,000" in pick(page, needed=10) and page.inner_text("#chosen-cell") == "<0.1%"
    assert "0.0%" not in [cell for row in grid(explore(rt.faces(die=20))) for cell in row]
    assert {"98.8%", "1.2%"} <= {*grid(explore(rt.fudge(skill=0), decimals=0))[-1]}


def test_a_chance_box_takes_what_was_shown(explore):
    page = explore(rt.check(roll="d6", rerolls=0))
    page.click("#rows summary")
    for typed, count in ("66.67", 3), ("66,7", 3), ("49,5", 4), ("100", 1), ("many", 6):
        page.fill("#min", typed)
        assert page.inner_text("#count").startswith(f"{count} of")
    assert "not a percentage" in page.inner_text("#why")


def test_a_browser_that_refuses_history_still_redraws(explore):
    refuse = "history.pushState = history.replaceState = () => { throw new DOMException('', 'SecurityError'); }"
    assert "50.0%" in pick(explore(rt.check(roll="d6", rerolls=0), before=refuse), target=4)


@pytest.mark.parametrize("has_script", [True, False])
def test_an_old_browser_or_one_with_no_script_is_told_why(browser, has_script):
    rt.write(rt.faces(), "t.html")
    with browser.new_context(java_script_enabled=has_script) as context:
        context.add_init_script("delete window.DecompressionStream")
        page = context.new_page()
        page.goto(Path("t.html").resolve().as_uri())
        assert "needs JavaScript, in a browser from 2023" in page.inner_text("body") and page.is_hidden("#explorer")


@pytest.mark.parametrize(("goal", "rerolls", "columns"), [("run>=5,set>=4,sets 3+2", "1,2", 6), ("run>=5", 1, 1)])
def test_a_printed_sheet_has_every_throw_in_few_tables(explore, goal, rerolls, columns):
    page = explore(rt.hand(goal=goal, rerolls=rerolls, showing="all"))
    printed(page)
    assert page.locator("#printed td").count() == 252 * columns and page.locator("#printed table").count() <= 2


def test_fudge_advice_is_one_piece_of_advice_and_prints_for_every_throw(explore):
    page = explore(rt.fudge_advice(skill=2, target=2), "#at.the dice rolled=− %2B %2B %2B")
    assert "already succeeds" in answer_on(page) and "Reroll the minus" in answer_on(page)
    assert details(page)["Minuses to reroll"] == "1" and printed(page)[1] == ["Reroll the minus: 100.0%"]
    assert page.locator("#printed td").count() == 15


def test_a_tap_moves_no_die_and_mixed_dice_are_labelled(explore):
    page = explore(rt.hand(roll="3d{claw,x,lightning}", goal="claw>=2", rerolls=1, showing="all"), size=PHONE)
    places = []
    for _ in range(3):
        page.locator(".die").first.tap()
        places.append(page.locator(".die").last.bounding_box())
    assert places[0] == places[1] == places[2]
    page = explore(rt.hand(roll="d4+d6", goal="total>=7", rerolls=1, showing="all"))
    assert page.locator(".dice small").all_inner_texts() == ["d4", "d6"]


def test_row_names_stay_in_sight_on_a_phone(explore):
    page = explore(rt.check(), size=PHONE)
    box = page.locator("#grid-box").bounding_box()
    assert page.locator("#grid tbody .outer").first.bounding_box()["x"] >= box["x"]
    assert page.evaluate("document.querySelector('#grid-box').scrollLeft") > 0
