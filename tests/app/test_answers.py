"""What the app's workers say, with no server and no browser."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

import rerolltables as rt
from rerolltables.app.forms import form_of
from rerolltables.app.quick_answer import quick_answer
from rerolltables.app.table_request import TableRequest
from rerolltables.app.tasks import events_of
from rerolltables.app.worker_process import OUTPUT_FOLDER
from rerolltables.inputs import resolve
from rerolltables.inputs.reading.read_any import read_sheet
from rerolltables.tables.kinds import KINDS
from tests.app.client import asked
from tests.helpers import every_table

WEAPON = "Weapon,A,BS,S,AP,D,Keywords\nGun,2,3,8,2,d6,"


def check(table, *lists, task="check", **typed):
    """The last event of each kind. A form without lists has its starting values, except for those typed."""
    names = ["Pasted list", "Second pasted list"][: len(lists)]
    for name, text in zip(names, lists, strict=True):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    starts = {} if lists else form_of(KINDS[table]).texts_at({})
    fields = {name: text for name, text in (starts | typed).items() if text}
    shutil.rmtree(OUTPUT_FOLDER, ignore_errors=True)
    events = events_of(task, asked(fields | {"table": table}, len(lists)), names)
    return {event["event"]: event for event in map(json.loads, events)}


def said(events):
    messages = [*events.get("lists", {}).get("notes", []), *events.get("summary", {}).get("remarks", [])]
    notes = events.get("table", {}).get("data", {}).get("assumed", [])
    return "\n".join([*messages, *notes, events.get("mistake", {}).get("message", "")])


def rows_at(address):
    parts = urlsplit(address)
    fields = {"table": parts.path.split("/")[-1], **dict(parse_qsl(parts.query))}
    return rows_of({name: text for name, text in fields.items() if name != "given"})


def rows_of(fields):
    request = TableRequest(asked({name: text for name, text in fields.items() if text}), [])
    return request.stream().collect(lambda rows: None).to_pylist()


@pytest.mark.parametrize(
    ("typed", "is_cogg", "link_count"),
    [
        ("d20(1x)+7 vs 18; d20+7+d4 vs 18", False, 1),
        ("d100(1x) vs d150(-2x); d120(0.5x)+3 vs d200", True, 1),
        ("d100(1x) vs d150(-2x); d100 vs 40", True, 2),
        ("d20(1x)+d4 vs 15; d100(1x) vs <=30; 2d6(-1x) vs d12(2x)+1; d20(0.5x) vs 11", False, 3),
        ("d100(1x) vs d150(-2x); d100 vs 40; d150 vs 40; +5 vs 15 with advantage", False, 3),
        ("d20(50x) vs 20; d20+3 vs d20(1x)+5; 10-d6(1x) vs 6", False, 2),
    ],
)
def test_the_linked_tables_hold_every_matchup_typed(typed, is_cogg, link_count):
    answer = quick_answer(typed, is_cogg=is_cogg)
    chances = [row["psuccess"] for link in answer["links"] for row in rows_at(link["address"])]
    assert len(answer["links"]) == link_count
    for line in answer["lines"]:
        assert pytest.approx(line["share"], abs=1e-12) in chances


def test_the_box_agrees_with_calc_unless_its_switch_overrules():
    texts = ["d100(1x) vs d150(-2x)", "d100 vs 45", "+5 vs 15 with disadv"]
    for is_cogg, tabletop in (False, None), (True, False):
        answer = quick_answer("; ".join(texts), is_cogg=is_cogg)
        assert [line["share"] for line in answer["lines"]] == rt.calc(*texts, tabletop=tabletop).psuccess.tolist()
        assert ("vs 45 is 54.46%" in answer["words"]) != is_cogg


def test_a_rolls_own_rerolls_move_to_their_field():
    (link,) = quick_answer("d20(1x)+7 vs 18; d20+7+d4 vs 18", is_cogg=False)["links"]
    chances = {(row["roll"], row["rerolls"]): row["psuccess"] for row in rows_at(link["address"])}
    assert (chances["d20+7", 1], chances["d20+d4+7", 0]) == pytest.approx((0.75, 0.625))


def test_the_forms_examples_never_fill_the_gaps_of_a_list():
    builds = "Character,Dmg,# Attacks\nAda,d8+4,2\nBo,2d6+5,1\n"
    (arrived,) = check("strike", builds, task="arrive", bonus="5", armor="15", rerolls="0, 1")["arrived"]["lists"]
    assert "bonus" in arrived["clears"] and not {"armor", "rerolls"} & set(arrived["clears"])
    assert "missing column bonus" in said(check("strike", builds))
    assert "for every row: Bonus 6; Armor 15." in said(check("strike", builds, bonus="6", armor="15"))


def test_each_list_is_read_once_for_a_screen(monkeypatch):
    read = []
    monkeypatch.setattr(resolve, "read_sheet", lambda *arguments: read.append(arguments[0]) or read_sheet(*arguments))
    assert "table" in check("strike", "Build,To Hit,Damage\nAda,7,d8\n", "Monster,AC\nImp,13\n")
    assert read == ["Pasted list", "Second pasted list"]


@pytest.mark.parametrize(
    ("table", "lists", "typed", "expected"),
    [
        ("attack", ["Count,A,BS,S,AP,D\n5,2,3,4,0,1\n"], {}, "choose “Attackers” over the column Count"),
        ("attack", ["A,BS,S,Rend,D\n2,3,4,1,1\n"], {}, "give sigmar-4 under “Edition”"),
        ("attack", [WEAPON], {"attacks": "7"}, "A (attacks is given)"),
        ("attack", [WEAPON], {"keywords": "zap"}, "Keywords: unknown effect 'zap'"),
        ("attack", [WEAPON + "leathal hits"], {}, "give leathal hits under “Words to ignore”"),
        ("strike", ["Bonus,Damage,Extra Damage\n5,d8,2\n"], {}, "choose “add to Damage” over the column Extra Damage"),
        ("check", ["Roll,Targett\nd20,5\n"], {}, "choose “your own” over the column Targett"),
        ("check", ["Name,Colour\nAda,red\n"], {}, "the menu over its column"),
        ("check", ["Roll,Target\nd20,5\n3-Jan,5\n"], {}, "Pasted list: row 3"),
        ("check", ["Roll\nd20\n", "Target\n5\nhard\n"], {}, "Second pasted list"),
        ("check", ["Name,Roll\nZoë Müller,d20\n".encode("cp1252")], {"encoding": "utf-8"}, "“Encoding”"),
        ("check", [], {"vary": "target"}, "“Nearest chance”"),
        ("contest", ["Defense Rerolls\n1\n"], {}, "under “Defense”"),
        (
            "opposed",
            ["offense_die,offense_rerolls,low_face\n20,0,0\n"],
            {"dice_rules": "physical"},
            "choose “your own”",
        ),
        ("opposed", ["Offense,percentiles\nd20,inner\n"], {}, "fill in “Percentiles”"),
        ("target", [], {"offense_die": "5000", "target": "", "dice_rules": "physical"}, "all would be 1..5000"),
        ("hand", [], {"roll": "3d6 vs 2d6"}, "2d6 under “Against”"),
        ("hand", [], {"goal": "large straight"}, "Write run>=5"),
        ("hand", [], {"goal": "straight"}, "Write run>=5"),
        ("hand", [], {"goal": "small straight or yahtzee"}, "Write run>=4 or set>=5"),
        ("hand", [], {"goal": "three of a kind"}, "Write set>=3"),
        ("check", [], {"roll": "d20+7 with advantage"}, "advantage is written like d20(1x)"),
    ],
)
def test_messages_are_in_the_forms_words(table, lists, typed, expected):
    text = said(check(table, *lists, **typed))
    assert expected in text and "--" not in text and ".tsv" not in text


@every_table
def test_no_field_or_note_mentions_an_option(name):
    events = check(name)
    data = events["table"]["data"]
    words = [said(events), data["notes"], data["details"], *(column["description"] for column in data["columns"])]
    assert not re.search("--[a-z]", " ".join(words))
    for field in form_of(KINDS[name]).fields:
        assert "--" not in field.description and "psuccess" not in field.choices.values()


def test_effects_without_their_condition_are_named_once(run):
    weapons = WEAPON + "melta 2 and heavy\n"
    events = check("attack", weapons)
    expected = "Off without half range: melta 2."
    assert said(events).count(expected) == 1 and "Off without stationary: heavy." in said(events)
    assert run("attack --rows-from 'Pasted list' --toughness 4 --save 3 --wounds 2").err.count(expected) == 1
    assert expected not in said(check("attack", weapons, buff="none, half range"))
    assert "Off" not in said(check("attack", weapons, buff="half range and stationary"))
    assert "Off without charged: lance" in run("attack --attacks 3 --keywords lance").err


@pytest.mark.parametrize(
    ("roll", "goal", "before"),
    [("5d6", "set>=5", "4.6%"), ("3d6", "6s>=3", "7.5%"), ("2d6", "total<=2", "17.7%")],  # (91/216)³ and (91/216)²
)
def test_a_page_of_every_throw_has_the_chance_before_rolling_and_opens_on_a_choice(roll, goal, before):
    data = check("hand", roll=roll, goal=goal)["table"]["data"]
    row, phrases = data["openingRow"], data["answer"]["phrases"]
    opening = {name: phrase["texts"][phrase["codes"][row]] for name, phrase in phrases.items()}
    assert opening["before"].endswith(f"{before}.") and opening["settled"] is None
    assert "1 1 1" not in opening["play"]


@pytest.mark.parametrize(
    ("name", "question"),
    [(name, one) for name, kind in KINDS.items() for one in kind.presentation.other_questions if not one.lists],
    ids=lambda value: getattr(value, "text", value),
)
def test_the_other_questions_open_on_rows_of_their_tables(name, question):
    rows = rows_of({"table": name} | {field: text == "yes" or text for field, text in question.fields.items()})
    assert question.opens_at in [{axis: str(row[axis]) for axis in question.opens_at} for row in rows]


def test_a_form_comes_filled_in_before_its_script_runs():
    form = form_of(KINDS["check"])
    assert form.texts_at({"modifier": "2"}).items() >= {"roll": "d20, d20+d4", "modifier": "2"}.items()
    assert form.texts_at({"roll": "d6"}).items() >= {"roll": "d6", "target": ""}.items()


def test_figures_are_named_in_the_players_words():
    assert "{needed}" in check("attack")["table"]["data"]["answer"]["resultLabels"]["psuccess"]
    one_row = {"offense_die": "2", "offense_rerolls": "0", "defense_die": "2", "defense_rerolls": "0"}
    change = check("worth", **one_row)["table"]["data"]["answer"]["phrases"]["change"]
    assert change["texts"] == ["The reroll takes the chance of a hit from 25.0% to 37.5%."]


def test_a_users_text_is_not_reworded_and_the_command_line_keeps_its_own_words(run):
    sheet = "Roll,Target\nd20,5\nd20,with --use AXIS=COLUMN\n"
    assert "'with --use AXIS=COLUMN' is not a number" in said(check("check", sheet))
    assert "add --keep-going" in run("check --rows-from 'Pasted list'").err


def test_a_preview_shows_how_each_cell_was_read():
    text = "Name,AC,Damage\nImp,13,7 (1d8+3)\nRat,10..12,d4\n" + "Bat,9,d6\n" * 60 + "Elf,12,1-8\n"
    events = check("strike", text, bonus="5")
    (shown,) = events["lists"]["lists"]
    assert [column["role"] for column in shown["columns"]] == ["own", "axis armor", "axis damage"]
    _, armor, damage = (dict(column["readings"]) for column in shown["columns"])
    assert (armor["10..12"][0], damage["7 (1d8+3)"][0]) == ("10 to 12", "d8+3") and "has no dice" in damage["1-8"][1]
    assert (shown["rowCount"], [number for number, _ in shown["problems"]]) == (63, [64])
    assert "Keep bad rows" in said(events)


def test_a_preview_shows_the_sheet_when_no_header_is_known():
    events = check("strike", "Who,Hurt\nImp,d8\n", bonus="5")
    assert [column["header"] for column in events["lists"]["lists"][0]["columns"]] == ["Who", "Hurt"]
    assert "choose “Damage” over the column Hurt" in said(events)
