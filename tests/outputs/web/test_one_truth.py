"""Over every table, with random options and filters, a page says only what the table's rows say."""

import random
import re

import pytest

import rerolltables as rt
from rerolltables.outputs.writing import page_opening
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, function_of, page_data

DICE = {"offense_die": (100, 130, 200), "offense_rerolls": (0, 1, 2)}
DEFENSE = {"defense_die": (90, 170), "defense_rerolls": (0, 1)}
WARGAME = {"target": (2, 4, 5), "rerolls": (0, 1), "modifier": (0, 1), "rule": ("failed", "ones")}
POOL = {"skill": (0, 1, 2), "strategy": ("risky", "whole_roll"), "dice": (3, 4)}
VALUES = {
    "opposed": DICE | DEFENSE | {"modifier": (0, 9), "ties": ("win", "lose")},
    "worth": DICE | DEFENSE | {"side": ("offense", "defense"), "measure": ("psuccess", "margin")},
    "target": DICE | {"target": (40, 70, 90), "modifier": (0, 9), "low_face": (0, 1)},
    "faces": {"die": (4, 6), "rerolls": (0, 1, 2), "low_face": (0, 1)},
    "modifier": WARGAME | {"die": (6, 8), "naturals": ("off", "one_fails")},
    "bucket": WARGAME | {"dice": (5, 6), "needed": (3, 4), "budget": (1, None), "naturals": ("off", "both")},
    "equivalence": {"die": (6, 12, 20), "rerolls": (-1, 1, 2)},
    "fudge": POOL | {"target": (0, 1, 2), "modifier": (0, 1)},
    "fudge-totals": POOL | {"strategy": ("risky", "conservative")},
    "fudge-advice": {"skill": (1, 2), "target": (1, 2), "dice": (2, 3)},
    "pool": POOL | {"die": (4, 6), "target": (8, 10, 11), "modifier": (0, 1)},
    "check": {"roll": ("d20", "2d10"), "rerolls": (0, 1), "target": (6, 8, 13), "succeed": ("at_least", "at_most")},
    "contest": {"offense": ("d20", "3d6"), "offense_rerolls": (0, 1), "defense": ("d12", "d20"), "low_face": (0, 1)},
    "totals": {"roll": ("2d4", "d8"), "rerolls": (0, 1)},
    "outcomes": {"roll": ("2d6", "d12"), "rerolls": (0, 1), "against": ("0", "d4"), "modifier": (0, 1)},
    "hand": {
        "roll": ("3d4",),
        "goal": ("set>=3", "run>=3"),
        "rerolls": (0, 1, 2),
        "limit": ("any", "1"),
        "locked": ("none", "1"),
    },
    "sequence": {
        **{"steps": ("3+ with dodge then 4+", "3 times d20+5 vs 15"), "rerolls": (0, 1, 2), "needed": ("all", "2")},
        **{"spend": ("reroll", "reroll or +2"), "works": (1, 4)},
    },
    "fight": {
        **{
            "attack": ("+3", "+6"),
            "rerolls": (0, 1),
            "damage": ("d8", "2d6"),
            "hp": (9, 14),
            "foe_attack": ("+2", "+5"),
        },
        **{"foe_hp": (8, 15), "foe_defense": ("12", "17"), "first": ("you", "foe"), "rounds": (None, 3)},
    },
    "strike": {
        **{"roll": ("d20", "d20+2"), "rerolls": (0, 1), "bonus": ("3", "6"), "armor": (12, 17), "crit": (19, 20)},
        **{"damage": ("d8", "2d6"), "first_hit": ("none", "4d6"), "dc": (None, 14), "save": (0, 3)},
    },
    "attack": {
        **{"hit": (3, 4), "strength": (4, 8), "ap": (0, 2), "damage": ("1", "2"), "wounds": (1, 2), "ward": (5, 7)},
        **{"keywords": ("none", "lethal hits"), "buff": ("none", "reroll hits", "+1 to wound"), "models": (3, 10)},
    },
}
# Show each of these rows, and give what is then said.
READ = """([keys, rows]) => rows.map((texts) => {
  history.replaceState(null, "", "#" + new URLSearchParams(keys.map((key, at) => [`at.${key}`, texts[at]])));
  dispatchEvent(new Event("popstate"));
  const text = (id) => document.getElementById(id).textContent;
  const ranked = [...document.querySelectorAll(".breakdown .bar")].map((cell) => cell.textContent);
  return { sentence: `${text("sentence")} ${text("conditions")}`, comparison: text("comparison"), ranked };
})"""


def number(text):
    return float(text.strip("<>%")) / (100 if text.endswith("%") else 1)


def random_table(name, rng):
    """Some rows of a table in which each axis has one of its values, or all."""
    options = {axis: rng.choice([values, values, [rng.choice(values)]]) for axis, values in VALUES[name].items()}
    whole, measure = function_of(name)(**options), KINDS[name].layout.values
    searched = [axis for axis in ("target", "offense_die", "hit", "armor") if axis in whole and "psuccess" in whole]
    how = rng.choice(["where", "nearest", "none"])
    if how == "nearest" and searched:
        return whole, rt.query(whole, nearest="65%", vary=searched[0])
    return whole, rt.query(whole, f"{measure}>={whole[measure].quantile(0.6):.9f}") if how == "where" else whole


def check_pages(name, explore, seeds):
    kind, meanings = KINDS[name], {}
    measure, axes = kind.layout.values, [column.name for column in kind.columns() if column.axis]
    for seed in seeds:
        rng = random.Random(seed)
        whole, table = random_table(name, rng)
        if not len(table):
            continue
        page, data = explore(table), page_data("table.html")
        keys = [next(column for column in data["columns"] if column["name"] == key) for key in data["keys"]]
        places = rng.sample(range(len(table)), min(len(table), 25))
        codes = [column["codes"].split(",") for column in keys]
        texts = [[key["levels"][int(some[at])]["text"] for key, some in zip(keys, codes, strict=True)] for at in places]
        for at, said in zip(places, page.evaluate(READ, [data["keys"], texts]), strict=True):
            row = table.iloc[at]
            if row[measure] != row[measure]:
                continue
            # Two rows with different figures are never described in the same words.
            words = re.sub(r"[<>]?\d+\.\d+%?", "", said["sentence"]) + data["notes"]
            is_throw = "already succeeds" in words or "cannot be reached" in words or "Reroll" in words
            assert is_throw or meanings.setdefault(words, row[measure]) == pytest.approx(row[measure]), words

            # Every other figure is that of a row which differs in just one axis.
            own = row[axes]
            differences = ((whole[axes] != own) & ~(whole[axes].isna() & own.isna())).sum(axis=1)
            near = whole[measure][differences <= 1]
            figures = re.findall(r"(?:would give|at) ([<>]?\d+\.\d+%?)", said["comparison"]) + said["ranked"]
            for figure in (figure for figure in figures if re.fullmatch(r"[<>]?[\d.]+%?", figure)):
                assert ((near - number(figure)).abs() < (0.0011 if "%" in figure else 0.0051)).any(), said
        page.close()


@every_table
def test_each_sentence_is_true_and_whole(name, explore):
    check_pages(name, explore, range(5))


def test_it_fails_if_an_axis_that_the_others_determine_is_not_held(explore, monkeypatch):
    real = page_opening._keys
    monkeypatch.setattr(page_opening, "_keys", lambda *arguments: [key for key in real(*arguments) if key != "target"])
    monkeypatch.setattr(page_opening, "_tell_apart", lambda *arguments: True)
    with pytest.raises(AssertionError):
        check_pages("check", explore, range(5))


def test_it_fails_if_a_sentence_leaves_out_an_axis(explore, monkeypatch):
    silent = "rerolltables.outputs.writing.page_words.PageWords.conditions"
    monkeypatch.setattr(silent, lambda self, column: [""] * len(self.labels(column)))
    with pytest.raises(AssertionError):
        check_pages("strike", explore, range(5))
