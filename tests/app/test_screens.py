"""The app's graphs, and what its screens say."""

import io

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.app.clipboard import read_clipboard
from tests.app.client import download, fill, settled
from tests.app.test_forms import command_of, paste
from tests.outputs.web.screens import answer_on, grid


def read_at(page, graph, presses):
    page.focus(f"{graph} .graph-area")
    for _ in range(presses):
        page.keyboard.press("ArrowRight")
    return page.inner_text(f"{graph} .reading")


def test_the_box_overlays_its_rolls_and_shades_a_matchups_hits(visit):
    page = visit("?rolls=3d6; 2d10; 4d6kh3")
    assert page.locator("#quick .series").count() == 3
    assert read_at(page, "#quick", 9) == "Total exactly 10: 3d6 12.5%, 2d10 9.0%, 4d6kh3 9.4%"
    page.get_by_label("at least").check()
    assert page.inner_text("#quick .reading") == "Total at least 10: 3d6 62.5%, 2d10 64.0%, 4d6kh3 82.5%"
    page.get_by_label("at most").check()
    assert "3d6 50.0%, 2d10 45.0%" in page.inner_text("#quick .reading")
    for rolls, hits in ("d20%2B7 vs 18", 10), ("d20 vs <=5", 5), ("d6 vs d6", 5), ("d30 vs 20&cogg=yes", 10):
        assert visit(f"?rolls={rolls}").locator("#quick .series rect[opacity='1']").count() == hits


def test_the_cogg_tick_holds_for_any_roll(visit):
    page = visit("?rolls=2d6 vs 7&cogg=yes")
    assert "30.6%" in page.inner_text("#lines") and "physical dice." not in page.inner_text("#words").split("COGG")[0]
    assert "30.6%" in answer_on(visit(page.get_attribute("#table-links a", "href")[1:]))


def test_the_chosen_row_has_its_whole_distribution(visit):
    page = visit("table/strike?bonus=7&damage=2d6%2B3&armor=14,15&rerolls=0&attacks=2")
    page.wait_for_selector("#distribution:not(.outdated) svg")
    expected = rt.strike(bonus=7, damage="2d6+3", armor=15, rerolls=0, attacks=2, distribution=True)
    assert read_at(page, "#distribution", 31) == f"Damage dealt at least 30: {expected.at_least[30]:.1%}"
    rows = pd.read_csv(io.BytesIO(download(page, "Download these rows")))
    assert rows.at_least.tolist() == pytest.approx(expected.at_least.tolist(), abs=1e-6)


def test_a_fight_has_a_graph_by_round(visit):
    page = visit("table/fight")
    page.wait_for_selector("#distribution:not(.outdated) svg")
    won, lost = rt.fight(rerolls=1, rounds=4).loc[1, ["psuccess", "plose"]]
    assert read_at(page, "#distribution", 4) == f"By round 4: Chance to win {won:.1%}, Chance to lose {lost:.1%}"


def test_the_sentence_on_a_fight_says_what_a_spell_deals(visit):
    page = visit("table/fight?dc=13&damage=2d8&foe_save=2&foe_hp=22&rounds=3")
    assert answer_on(page).startswith("DC 13 for 2d8 against 22 hp wins within 3 rounds")


def test_so_has_a_squad_whose_ranking_follows_the_cells(visit):
    page = visit("table/attack?buff=none&toughness=4&save=4&wounds=1&models=10")
    paste(
        page,
        "Squad\tA\tBS\tS\tAP\tD\tPoints\nLine\t12\t3\t4\t0\t1\t90\nLine\t3\t3\t8\t0\t1\t60\nScouts\t6\t4\t4\t0\t1\t20\n",
    )
    for header, option in ("Squad", "together"), ("Points", "cost"):
        page.get_by_label(f"What the column {header} is").select_option(option)
        assert settled(page) == "shown"
    assert "Highest: Scouts, at 3.75" in answer_on(page) and page.locator("#grid .best").all_inner_texts() == ["3.75"]
    page.wait_for_selector("#distribution:not(.outdated) svg")
    assert read_at(page, "#distribution", 2) == f"Models slain at least 1: {1 - (5 / 6) ** 12 * (13 / 18) ** 3:.1%}"


def test_after_a_search_no_row_of_another_target_is_compared(visit):
    page = visit("table/check?roll=d20&rerolls=0,1&nearest=65%25")
    assert answer_on(page) == "d20 reaches 8 with a chance of 65.0%." and grid(page)[0][1:] == ["8", "13"]


def test_the_downloads_follow_the_filter(visit, ok):
    page = visit("table/opposed#min=45&max=55")
    count = int(page.inner_text("#count").split()[0])
    assert page.inner_text("#row-count") == f"{count} rows"
    assert download(page, "CSV").decode() == ok(command_of(page)) and ok(command_of(page)).count("\n") == count + 1


def test_a_value_in_a_field_counts_whoever_put_it_there(visit):
    page = visit("table/fight")
    assert fill(page, foe_hp="22") == "shown" and "81.5%" in answer_on(page) and "93.7%" in answer_on(page)
    page = visit("table/strike")
    page.click("#more summary")
    assert fill(page, dc="15") == "mistake" and page.input_value("[name=armor]") == "10..20"
    assert fill(page, armor="", bonus="") == "shown" and answer_on(page).startswith("With DC 15 against a save of +0")


def test_keywords_with_commas_all_apply(visit):
    page = visit("table/attack?attacks=20&hit=3&buff=none&models=20")
    fill(page, keywords="Lethal Hits, Sustained Hits 1, Assault, Pistol")
    assert "will inflict 5.00 wounds" in answer_on(page)


def test_a_sentence_states_the_budget_and_the_rule_of_natural_ones(visit):
    assert "budget 1" in answer_on(visit("table/bucket?dice=10&target=4&needed=7&rerolls=0,1&rule=failed&budget=1"))
    page = visit("table/modifier?die=6&target=2&rerolls=0&modifier=1&naturals=off")
    assert "100.0%. A natural 1 can pass" in answer_on(page)
    page.get_by_role("checkbox", name="a 1 fails").check()
    assert settled(page) == "shown"
    page.get_by_role("checkbox", name="neither").uncheck()
    assert settled(page) == "shown" and "83.3%. A natural 1 always fails" in answer_on(page)


def test_mistakes_stand_beside_their_own_fields_and_labels_are_accepted(visit):
    page = visit("table/attack")
    fill(page, attacks="2000")
    assert page.inner_text("#field-attacks-mistake") and not page.text_content("#field-attackers-mistake")
    page = visit("table/check")
    fill(page, target="10..20 step 5")
    assert "10..20:5" in page.inner_text("#field-target-mistake")
    assert fill(page, target="15", rerolls="plain, advantage, best of 3") == "shown"


def test_two_downloads_both_arrive_and_a_lost_connection_can_be_tried_again(visit):
    page, names = visit("table/check"), []
    page.on("download", lambda started: names.append(started.suggested_filename))
    page.evaluate("for (const button of [...document.getElementsByName('format')].slice(0, 2)) button.click()")
    while len(names) < 2:
        page.wait_for_timeout(20)
    assert sorted(names) == ["check.csv", "check.xlsx"]
    page.evaluate("window.realFetch = fetch; window.fetch = () => Promise.reject(new TypeError()); undefined")
    assert fill(page, target="12") == "mistake"
    page.evaluate("window.fetch = realFetch; undefined")
    page.get_by_role("button", name="Try again").click()
    assert settled(page) == "shown"


def test_a_paste_is_a_clipboard_and_not_csv():
    text = 'Name\tRoll\tNotes\r\n"Lucky\td20\ta, b\r\nBob 6"\td6\t"two\nlines, ""quoted"""\r\n"Al" Jr\td4\t\r\n'
    table = read_clipboard("list", text, {"roll"}).table.to_pydict()
    assert table["Name"] == ['"Lucky', 'Bob 6"', '"Al" Jr'] and table["Notes"] == ["a, b", 'two\nlines, "quoted"', None]


@pytest.mark.parametrize("width", [360, 1280, 1920])
def test_a_graph_of_one_point_is_drawn(visit, width):
    page = visit(size={"width": width, "height": 900})
    page.fill("#rolls", "3")
    page.wait_for_selector("#lines strong:text-is('3.00')")
    assert page.locator("#distribution-graph .series").count() == 1
    page.type("#rolls", "d6")
    page.wait_for_selector("#lines strong:text-is('10.50')")


def test_the_box_shows_every_total_and_back_restores_its_switch(visit):
    page = visit("?rolls=2d6*100")
    assert page.locator("#quick .series rect").count() == 11
    assert read_at(page, "#quick", 6) == "Total exactly 700: 16.7%"
    page.get_by_label("at least").check()
    page.go_back()
    page.wait_for_selector("#quick svg:has-text('Chance of exactly')")
    assert page.get_by_label("exactly", exact=True).is_checked()


def test_a_cancelled_answer_does_not_look_current(visit):
    page = visit()
    page.route("**/job/answer", lambda route: None)  # it is never answered
    page.fill("#rolls", "3d6")
    page.get_by_role("button", name="Cancel").click()
    assert page.inner_text("#mistake") == "Cancelled." and page.locator("#quick.stale").count()


def test_advice_keeps_the_stock_and_no_menu_leads_to_a_missing_row(visit):
    page = visit("table/sequence#at.rerolls=1")
    page.evaluate("document.querySelector('#more').open = true")
    page.check("[name=advice]")
    assert settled(page) == "shown" and "1 reroll" in answer_on(page) and "68.6%" in answer_on(page)
    for name in page.eval_on_selector_all(
        "#menus select", "all => all.filter(one => one.offsetParent).map(o => o.name)"
    ):
        for index in range(page.locator(f"[name='{name}'] option").count()):
            page.select_option(f"[name='{name}']", index=index)
            assert "no row" not in answer_on(page)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("table/strike?bonus=7&damage=d8&armor=15&rerolls=0&attacks=2", "will each hit"),
        ("table/opposed?offense_die=d437(1x)", "Write its size alone"),
        ("table/pool?dice=2d6", "like 2 for 2d6"),
        ("?rolls=3d6, 2d10", "2d10"),
    ],
)
def test_what_is_typed_is_read_or_the_message_says_what_to_type(visit, address, expected):
    page = visit(address)
    assert expected in " ".join(page.locator("#sentence, #lines, .mistake").all_inner_texts())


def test_a_score_and_a_chance_each_show_their_own_result(visit):
    page = visit("table/hand?roll=3d6&goal=total, set>=2&throw=1 2 6")
    assert all(page.locator("#grid td").all_inner_texts())
