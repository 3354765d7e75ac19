"""Lists in the app: their sides, the roles of their columns, and the editing of their cells."""

import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.app.client import fill, settled
from tests.app.test_forms import choose_role, paste
from tests.app.test_kept_work import edit
from tests.outputs.web.screens import answer_on
from tests.tables.wargames.test_units import SQUADS, UNITS

HERO = "Name\tHP\tAC\tAttack\tDamage\nBrienne\t30\t16\t+7\td8+4\n"
MONSTERS = "Monster\tHP\tAC\tAttack\tDamage\nOwlbear\t59\t13\t+7\t2d8+5\nGoblin\t7\t15\t+4\td6+2\n"


def rows_in_box(page):
    return [line.split("\t") for line in page.get_by_label("The cells of list 1").input_value().splitlines()]


def type_cells(page, *texts):
    for text in texts:
        page.keyboard.type(text, delay=60)
        page.keyboard.press("Tab")


def test_each_box_of_a_fight_keeps_its_side_and_the_builds_name_leads(visit):
    page = visit("table/fight")
    paste(page, HERO)
    assert paste(page, MONSTERS, 2) == "shown" and answer_on(page).startswith("Brienne against Owlbear")
    page.get_by_role("button", name="Remove").first.click()
    settled(page)
    page.reload()
    settled(page)
    assert paste(page, HERO.replace("Brienne", "Arya")) == "shown"
    assert answer_on(page).startswith("Arya against Owlbear")
    page.get_by_label("Whom list 1 describes").select_option("defender")
    assert settled(page) == "shown" and answer_on(page).startswith("Owlbear against Arya")


def test_a_fighter_in_the_fields_changes_sides_and_comes_back(visit):
    page = visit("table/fight")
    fill(page, attack="+7", hp="44")
    paste(page, MONSTERS, 2)
    before = answer_on(page)
    page.get_by_label("Whom list 2 describes").select_option("attacker")
    assert settled(page) == "shown" and page.input_value("[name=foe_hp]") == "44"
    assert page.locator(".box-title").all_inner_texts() == ["The foes", "Your fighters"]
    page.get_by_label("Whom list 2 describes").select_option("defender")
    assert settled(page) == "shown" and answer_on(page) == before


@pytest.mark.parametrize("order", [1, -1])
def test_roles_hold_in_any_order_and_under_any_header(visit, order):
    page = visit("table/strike?armor=15&rerolls=0")
    paste(page, "Build\tTo Hit\tDamage\tBig\t+Dmg\tSneak +\nRogue\t5\td4\td8\t3\t2d6\n")
    for header, role in [("Sneak +", "part first_hit"), ("+Dmg", "part damage"), ("Big", "axis damage")][::order]:
        choose_role(page, header, role)
    # Half of the attacks deal d8+2d6+3, which is 14.5, and a twentieth are critical and deal 26.
    assert settled(page) == "shown" and "8.55 damage" in answer_on(page)


def test_a_cost_stays_with_its_list(visit):
    page = visit("table/attack?buff=none&attacks=")
    paste(page, "Unit\tModels\tT\tSv\tW\tPoints\nLevy\t10\t3\t5+\t1\t50\n")
    page.click("#second-list")
    paste(page, "Unit\tA\tBS\tS\tAP\tD\tPoints\nRifles\t9\t3+\t3\t-2\t1\t200\n", 2)
    assert choose_role(page, "Points", "cost", 2) == "shown" and "1.50" in answer_on(page)  # 3 wounds for 200 points
    menus = page.get_by_label("What the column Points is").all()
    assert [menu.input_value() for menu in menus] == ["own", "cost"]


def test_rows_are_edited_typed_and_pasted_under_a_title(visit):
    page = visit("table/check?rerolls=0&target=15")
    rows = [["Our party"], [""], ["Name", "Roll"], *([f"Hero {number}", "d20"] for number in range(12))]
    paste(page, "\n".join(map("\t".join, rows)))
    page.get_by_label("Roll, row 4", exact=True).select_text()
    type_cells(page, "d30", "Bo")
    page.get_by_label("Name, row 16").focus()
    type_cells(page, "Cy", "d8", "Di", "d6")
    page.evaluate(
        """(text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        "Ed\td4\r\nFi\td100\r\n",
    )
    rows[3][1], rows[4][0] = "d30", "Bo"
    assert rows_in_box(page) == [*rows, ["Cy", "d8"], ["Di", "d6"], ["Ed", "d4"], ["Fi", "d100"]]
    assert settled(page) == "shown" and "Highest: Fi, at 86.0%" in answer_on(page)


def test_any_row_of_a_long_list_can_be_edited(visit):
    page = visit("table/check?rerolls=0&target=15")
    paste(page, "Name\tRoll\n" + "".join(f"Row {number}\td20\n" for number in range(2, 302)))
    page.get_by_label("Rows shown", exact=True).select_option(label="rows 152 to 201")
    assert edit(page, "Roll, row 200", "d100") == fill(page, target="16") == "shown"
    assert "Highest: Row 200, at 85.0%" in answer_on(page) and page.get_by_label("Roll, row 200").is_visible()


PIECES = "Weapon\tHit with\tDice\tSides\tFlat\nMaul\t+5\t2\t6\t3\nKnife\t+5\t1\t4\t0\n"


def menus_of(page):
    return page.locator(".preview th select").evaluate_all("menus => menus.map(menu => menu.value)")


def test_every_question_is_shown_at_once_and_a_button_gives_the_first_answers(visit):
    page = visit("table/strike?armor=15&rerolls=0")
    assert paste(page, PIECES) == "mistake"
    message = page.inner_text("#mistake")
    assert "2 things need an answer" in message and "--" not in message
    assert "“Damage: number of dice” over the column Dice" in message and "“Bonus” over the column Hit with" in message
    page.get_by_role("button", name="Give the first answer to each").click()
    assert settled(page) == "shown" and "5.85 damage" in answer_on(page)
    assert menus_of(page) == ["own", "axis bonus", "count damage", "size damage", "part damage"]
    page.reload()
    assert settled(page) == "shown" and '"damage=Dice d Sides+Flat"' in page.text_content("#command")
    choose_role(page, "Dice", "own")
    assert settled(page) == "shown" and '"damage=d Sides+Flat"' in page.text_content("#command")


def test_dice_in_pieces_can_be_chosen_in_the_menus(visit):
    page = visit("table/strike?armor=15&rerolls=0")
    paste(page, PIECES.replace("Hit with\tDice\tSides\tFlat", "To Hit\tA\tB\tC"))
    choose_role(page, "A", "count damage")
    assert settled(page) == "mistake" and "another column must have their size" in page.inner_text("#mistake")
    choose_role(page, "B", "size damage")
    choose_role(page, "C", "part damage")
    assert settled(page) == "shown" and "5.85 damage" in answer_on(page)


def test_the_first_answers_fill_in_fields_and_words_to_ignore(visit):
    page = visit("table/attack")
    assert paste(page, "Weapon\tA\tS\tAP\tD\tAbilities\nGun\t6\t4\t0\t1\tAll hits are critical\n") == "mistake"
    page.get_by_role("button", name="Give the first answer to each").click()
    assert settled(page) == "shown"
    assert (page.input_value("[name=hit]"), page.input_value("[name=ignore]")) == ("4", "prose")


def test_the_starting_values_go_although_a_question_comes_before_any_column_is_known(visit):
    page = visit("table/fight")
    paste(page, "Weapon\tTo Hit\tNum Dice\tDie Size\tBonus\tAC\tHP\nMaul\t+5\t2\t6\t3\t18\t28\n")
    assert paste(page, "Monster\tAC\tHit Dice\tTo Hit\tDamage\nOgre\t11\t7d10+21\t+6\t2d8+4\n", 2) == "mistake"
    assert "foe_" not in page.inner_text("#mistake")
    page.get_by_role("button", name="Give the first answer to each").click()
    assert settled(page) == "shown"
    ours = {"attack": "+5", "damage": "2d6+3", "defense": 18, "hp": 28, "rerolls": 1}
    table = rt.fight(**ours, foe_attack="+6", foe_damage="2d8+4", foe_defense=11, foe_hp=59)
    assert f"{table.psuccess[0]:.1%}" in answer_on(page)


@pytest.mark.parametrize(
    "question",
    [one for kind in KINDS.values() for one in kind.presentation.other_questions if one.lists],
    ids=lambda one: one.text,
)
def test_a_question_with_lists_opens_on_an_answer_and_can_be_bookmarked(visit, question):
    page = visit()
    page.get_by_role("link", name=question.text).click()
    page.wait_for_selector("main[data-state=shown]")
    answer, first_name = answer_on(page), question.lists[0].lines[1].split(",")[0]
    assert answer.startswith(first_name) and rows_in_box(page)[1][0] == first_name
    assert answer_on(visit("table/" + page.url.partition("/table/")[2])) == answer


def test_one_button_makes_a_unit_of_the_rows_that_share_its_name(visit):
    page = visit("table/attack")
    paste(page, SQUADS.replace(",", "\t"))
    choose_role(page, "Squad", "Together")
    page.locator("#second-list").click()
    assert paste(page, UNITS.replace(",", "\t"), 2) == "mistake"
    assert "choose “Together” over the column Unit" in page.inner_text("main")
    page.get_by_role("button", name="Give the first answer").click()
    assert settled(page) == "shown" and "5.51 wounds" in answer_on(page) and "10.6%" in answer_on(page)


def test_armies_with_bare_numbers_need_one_button_and_keep_the_die_that_was_typed(visit):
    header = "Stack\tUnit\tCount\tAttack\tDefense\n"
    page = visit("table/battle?roll=d6&rerolls=0")
    paste(page, f"{header}Ground\tInfantry\t4\t1\t2\nGround\tTank\t2\t3\t3\n")
    assert paste(page, f"{header}Garrison\tInfantry\t5\t1\t2\n", 2) == "mistake"
    page.get_by_role("button", name="Give the first answer").click()
    assert settled(page) == "shown" and "73.5%" in answer_on(page)
    page.reload()
    assert settled(page) == "shown" and "73.5%" in answer_on(page)
    assert page.input_value("[name=roll]") == "d6"
