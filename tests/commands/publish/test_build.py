"""What a build publishes: the tables, the data package, the index and the handout."""

import json
import re
import sys
from pathlib import Path

import frictionless
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.declare.catalog import GAMES
from rerolltables.tables.kinds import KINDS
from tests.helpers import ROOT
from tests.outputs.web.screens import answer_on, assert_answers


@pytest.fixture(scope="module")
def standard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standard")
    rt.build(folder=folder)
    return folder


def test_the_committed_data_is_current(standard):
    names = [f"{name}.csv" for name in KINDS] + ["datapackage.json", "README.md"]
    stale = [name for name in names if (ROOT / "data" / name).read_bytes() != (standard / name).read_bytes()]
    assert not stale, "run: python3 scripts/run.py build"
    assert len(list((ROOT / "data").glob("*.csv"))) == len(KINDS)
    assert len(pd.read_csv(standard / "opposed.csv")) == 48_400


def test_the_data_package_is_valid_and_describes_every_column(standard):
    report = frictionless.validate(standard / "datapackage.json")
    assert report.valid, report.flatten(["message"])[:3]
    for resource in json.loads((standard / "datapackage.json").read_text())["resources"]:
        assert all(field["description"] for field in resource["schema"]["fields"])


def test_the_index_links_every_page_file_and_chart(standard):
    links = set(re.findall(r'href="([\w-]+\.\w+)"', (standard / "index.html").read_text()))
    assert links == {path.name for path in standard.iterdir()} - {"index.html", "README.md", "datapackage.json"}
    assert all('href="index.html"' in (standard / f"{name}.html").read_text() for name in KINDS)
    assert {f"{name}.{ending}" for name in KINDS for ending in ("csv", "parquet", "xlsx", "html")} < links
    assert sum(link.endswith(".png") for link in links) == 11


def test_without_matplotlib_a_build_leaves_out_the_charts(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = run("build fate")
    assert outcome.status == 0 and "charts are left out" in outcome.err
    assert {path.suffix for path in Path("fate").glob("invoke.*")} == {".csv", ".xlsx", ".html", ".md"}


def test_the_index_leads_from_a_game_to_a_question_and_fits_a_phone(standard, browser):
    page = browser.new_page(viewport={"width": 390, "height": 664})
    page.goto((standard / "index.html").as_uri())
    assert page.locator("h2").all_inner_texts() == [*GAMES, "To keep at the table", "Charts"]
    assert sorted(sum(GAMES.values(), ())) == sorted(KINDS)
    fudge = page.get_by_role("navigation").get_by_text("Fudge")
    assert fudge.bounding_box()["y"] < 600
    fudge.click()
    assert page.get_by_role("heading", name="Fudge and Fate").bounding_box()["y"] < 50
    assert all(question.endswith("?") for question in page.locator("h3").all_inner_texts())
    assert page.locator("figcaption").count() == 11 and page.evaluate("document.documentElement.scrollWidth") <= 390
    # Labels of 10 points, drawn at 170 dots an inch and scaled to the screen.
    assert (
        min(
            page.eval_on_selector_all(
                "img", "all => all.map(image => 10 / 72 * 170 * image.width / image.naturalWidth)"
            )
        )
        >= 11
    )
    card = page.locator(".cards li", has_text="Which Fudge dice do I reroll?")
    card.click(position={"x": card.bounding_box()["width"] - 8, "y": card.bounding_box()["height"] - 8})
    assert page.url.endswith("/fudge-advice.html")


def answers_from_the_index(browser, folder):
    """What the screen says on opening, for each question that leads to a page of a table."""
    with browser.new_page() as page:
        page.goto((folder / "index.html").resolve().as_uri())
        links = page.eval_on_selector_all("h3 a", "all => all.map(link => [link.textContent, link.href])")
        answers = {}
        for question, address in links:
            if address.endswith(".html") and not address.endswith("handout.html"):
                page.goto(address)
                page.wait_for_selector("body[data-ready]")
                answers[question] = answer_on(page)
    return answers


def test_every_question_on_the_index_is_answered_on_the_screen_that_it_opens(standard, browser):
    answers = answers_from_the_index(browser, standard)
    before_rolling = answers.pop("How often will five dice make a set or a straight?")
    assert "5d6 meets run>=5 with a chance of 26.1%" in before_rolling
    assert answers.keys() == {kind.question for kind in KINDS.values()}
    for name, kind in KINDS.items():
        assert_answers(name, answers[kind.question])


RECIPE_ANSWERS = {
    "battles": {
        "In Risk, do my ten armies beat seven?": ["With 10 units against 7 units, you win with a chance of 80.0%"],
        "In Risk, what does rerolling ones do for me?": ["with d6ro1", "75.3%"],
        "Does my mixed army take the territory?": ["Infantry and tanks against Garrison", "73.5%", "Highest: "],
        "What is a leader's reroll worth in troops?": ["68.0%", "Rerolling is worth 2 units"],
    },
    "d20": {
        "How much does advantage help against this difficulty?": ["55.0%", "79.8%"],
        "Will my d20 beat theirs?": ["A d20 beats a d20 with a chance of 47.5%"],
        "Is advantage better than a d4 bonus?": ["advantage 51.0%", "a d4 bonus 42.5%"],
        "What does rerolling 1s and 2s add to my damage?": ["5.85 damage", "2d6ro<=2+3 would give 6.65"],
        "Which build does most against each armor class?": ["armor 15", "Highest: Duelist, at 17.42"],
        # It fails 14 times in 20, or 91 in 100 with disadvantage, for a mean of 28, and otherwise takes 13.75.
        "What does a save for half deal?": ["8d6 averages 23.72", "A save of +0 with disadvantage would give 26.72"],
        "Which build beats which monster?": ["Duelist against Marsh hulk", "Highest: "],
    },
    "fate": {
        "Do I spend an invoke on +2, or on a reroll?": ["take +2 61.7%", "reroll 33.6%"],
        "We have both rolled. Do I take +2, or reroll?": ["a win", "Highest: reroll, at 18.5%"],
        "What are my fate points worth on one roll?": ["2 uses of reroll or +2 (any number on a step)", "98.8%"],
        "What are my fate points worth over a scene?": ["1 use of reroll or +2, you score 3 or more"],
        "I have failed. Do I take a reroll, or +2?": ["take +2 if you are short by 2 or less. Otherwise reroll"],
        "How will an opposed roll go?": ["4dF against 4dF", "tie (0) 16.9%"],
        "How often do I succeed with style?": ["style (3 or more) with a chance of 6.2%"],
    },
    "five-dice": {
        "How often do I get five alike?": ["five alike", "4.6%"],
        "I have rolled. Which dice do I keep?": ["Keep 2 3 4 5, and reroll one 5", "55.6%"],
    },
    "symbols": {
        "How often do I get five swords, if skulls cannot be rerolled?": ["skull locked", "60.1%"],
        "I have rolled. Which symbols do I keep?": ["Keep sword sword skull, and reroll shield blank"],
    },
    "mechanics": {"How often does each mechanic give a partial success?": ["total>=7 and total<=9", "44.4%"]},
    "pbta": {"How often is 2d6+1 a miss, a weak hit or a strong hit?": ["2d6+1", "weak (7 to 9) 44.4%"]},
    "pf2": {
        "What is a hero point worth?": ["1 reroll on failure or worse", "67.5% (75.0% for that or better)"],
        "When do I spend my hero point?": ["keep your last reroll for step 4"],
        "Is a third attack worth making?": ["the later ones at -5 and -10", "12.3", "2 attacks would give 10.6"],
        "What does a spell with a basic save deal?": ["6d6 averages 16.16"],
    },
    "pools": {
        "How many d10s do I need for three successes?": ["7d10!cs>=8 reaches 3", "8d10!cs>=8 would give"],
        "How often do I succeed, when each 1 takes a success away?": ["5d10>=6f1 reaches 1"],
        "What is rerolling my failures worth?": ["6d6>=5 reaches 3 with a chance of 32.0%", "6d6ro<=4>=5 would give"],
    },
    "savage": {
        "How often does my trait die get a raise?": ["raise (8 or more) with a chance of"],
        "What are my bennies worth?": ["3 rerolls (any number on a step)", "92.9%"],
        "How much does the wild die help?": ["d8! reaches 4 with a chance of 62.5%", "{d8!,d6!}kh1 would give 81.2%"],
    },
    "wargame": {
        "On one die, is a reroll better than +1?": ["A reroll would give 75.0%", "+1 would give 66.7%"],
        "How many hits will ten dice at 4+ give?": ["10d6 needing 4+ will average 5.00 hits"],
        "For a charge of 9, do I reroll one die or both?": ["one die at a time 52.3%", "all the dice 47.8%"],
        "Which weapon is best against each target?": ["Rifles against Levy", "Highest: "],
        "Which squad against which target, and which reroll should I buy for it?": ["Highest: Line", "Best buff: "],
        "Can I get through the bodyguard to the leader?": ["Line against Guards and chief", "chance of 10.6%"],
        "Which squad gets my Command Re-roll?": ["with reroll one roll", "The buff adds 0.", "Highest: "],
        "What does cover do in my edition?": ["with cover, will inflict 2.22", "edition sigmar-4 would give 2.50"],
        "Should I reroll hits, or take +1 to hit?": ["reroll hits 3.75 50.0%", "+1 to hit 3.33 33.3%"],
    },
}


@pytest.mark.parametrize("recipe", RECIPE_ANSWERS)
def test_so_is_every_question_of_a_shipped_recipe(browser, shipped, recipe):
    answers = answers_from_the_index(browser, shipped(recipe))
    assert answers.keys() == RECIPE_ANSWERS[recipe].keys()
    for question, parts in RECIPE_ANSWERS[recipe].items():
        assert all(part in answers[question] for part in parts), answers[question]


def test_a_table_that_cannot_answer_its_usual_question_is_not_listed_under_it(ok, refused):
    Path("mine.toml").write_text('format_version = 1\n[[table]]\ntable = "opposed"\noffense-die = 20\n')
    ok("build mine.toml --format html")
    assert KINDS["opposed"].question not in Path("mine/index.html").read_text()
    Path("mine.toml").write_text('format_version = 1\n[[table]]\ntable = "check"\nopens-at = { targt = 3 }\n')
    assert "opens_at: unknown column 'targt'. Did you mean target?" in refused("build mine.toml")


def test_a_handout_of_long_names_starts_on_its_first_page_and_has_no_idle_notes(browser, ok):
    weapons = ", ".join(f'{{ weapon = "Master-crafted heavy rifle number {n}", attacks = {n} }}' for n in range(1, 11))
    targets = ", ".join(f'{{ unit = "Veterans of the outer marches {n}", toughness = {n} }}' for n in range(1, 11))
    Path("mine.toml").write_text(
        'format_version = 1\n[[grid]]\ntable = "attack"\nbuff = "none"\n'
        f"hit = 3\nstrength = 4\nap = 0\ndamage = 1\nsave = 4\nwounds = 1\nmodels = 10\n"
        f"rows-from = [[{weapons}], [{targets}]]\n"
        '[[grid]]\ntable = "outcomes"\nrerolls = 0\n[[chart]]\ntable = "outcomes"\n'
    )
    ok("build mine.toml")
    with browser.new_page() as page:
        page.goto(Path("mine/handout.html").resolve().as_uri())
        notes = page.inner_text("main")
        page.eval_on_selector("figure", "chart => chart.remove()")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
    assert "save 4+" in notes and not re.search(r"against 0|modifier \+0|attackers 1|excess", notes)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(
    ("recipe", "row"),
    [
        ("fate", "no invoke 1% 6% 19% 38% 62% 81% 94% 99%"),
        ("pf2", "reroll a critical failure <1% 47% 47% 5%"),
        ("savage", "4 times {d6!,d6!}kh1 vs 4 32% 63% 83% 93%"),
    ],
)
def test_a_handout_is_one_page(browser, shipped, paper, recipe, row):
    with browser.new_page() as page:
        page.goto((shipped(recipe) / "handout.html").as_uri())
        assert row in " ".join(page.inner_text("main").split())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_grid_is_also_written_as_markdown(shipped):
    assert "| no invoke | 1% | 6% | 19% | 38% | 62% |" in (shipped("fate") / "invoke.md").read_text()


def test_a_grid_is_not_overwritten_by_the_markdown_of_its_table(run):
    done = run("build fate --format md,csv")
    assert "invoke.md is the grid of that name" in done.err
    assert Path("fate/invoke.md").read_text().startswith("**") and Path("fate/invoke.csv").exists()


def test_a_table_cannot_overwrite_the_calculator(refused):
    Path("r.toml").write_text(
        'format_version = 1\ncalculator = true\nformats = ["csv"]\n[[table]]\ntable = "fudge"\nname = "calculator"\n'
    )
    assert "two things would be written to calculator.xlsx" in refused("build r.toml --format xlsx")


def test_the_readme_links_only_to_a_calculator_that_is_there_and_keeps_a_title_in_its_cell(ok):
    Path("r.toml").write_text(
        'format_version = 1\ncalculator = true\n[[table]]\ntable = "fudge"\ntitle = "This | that"\n'
    )
    ok("build r.toml --format csv")
    text = Path("r/README.md").read_text()
    assert "calculator.xlsx" not in text and r"This \| that" in text
    ok("build r.toml --format xlsx")
    ok("build r.toml --format csv")
    assert "calculator.xlsx" in Path("r/README.md").read_text()
