"""Over every table, with random options and filters, a page says only what the table's rows say."""

import random
import re

import pytest

import rerolltables as rt
from rerolltables.outputs.writing import page_opening
from rerolltables.rows.keys import Keys
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, function_of, page_data
from tests.samples import random_values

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
    whole, measure = function_of(name)(**random_values(name, rng)), KINDS[name].layout.values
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
    real = Keys.varying
    monkeypatch.setattr(Keys, "varying", lambda *arguments: [key for key in real(*arguments) if key != "target"])
    monkeypatch.setattr(page_opening, "_tell_apart", lambda *arguments: True)
    with pytest.raises(AssertionError):
        check_pages("check", explore, range(5))


def test_it_fails_if_a_sentence_leaves_out_an_axis(explore, monkeypatch):
    silent = "rerolltables.outputs.writing.page_words.PageWords.conditions"
    monkeypatch.setattr(silent, lambda self, column: [""] * len(self.labels(column)))
    with pytest.raises(AssertionError):
        check_pages("strike", explore, range(5))
