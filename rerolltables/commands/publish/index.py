"""The page that links everything in a built folder."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import quote

from rerolltables.commands.publish.calculator_formulas import LARGEST_DIE
from rerolltables.commands.publish.entries import BuiltEntry
from rerolltables.outputs.charts.choosing import ChartPlan
from rerolltables.outputs.charts.plot import data_url
from rerolltables.outputs.web.links import APP_ADDRESS, CALCULATOR, FORMAT_NAMES, HANDOUT
from rerolltables.outputs.web.render_html import render_html
from rerolltables.tables.declare.catalog import GAMES
from rerolltables.tables.kinds import by_game


class _Card(NamedTuple):
    question: str
    about: str
    file: str  # what the card opens
    other_files: dict[str, str]  # the text of the link to each


class _Figure(NamedTuple):
    plan: ChartPlan
    image: str  # a URL
    phone_image: str
    links: dict[str, str]


_EXTRAS = (
    _Card(
        "What are the odds of my own matchup?", f"A calculator: type any two dice up to d{LARGEST_DIE}.", CALCULATOR, {}
    ),
    _Card("What can I put on the table?", "A handout with the main figures, ready to print.", HANDOUT, {}),
)


def index_page(title: str, built: Sequence[BuiltEntry], other_files: Collection[str]) -> str:
    """Each game has a section of questions. The calculator, the handout and the charts come after them."""
    games = by_game((one for one in built if one.entry.is_table), lambda one: one.entry.stream.origin.kind)
    sections = [{"heading": game, "cards": list(map(_card, tables))} for game, tables in games.items()]
    if len(games) < len(GAMES):  # a recipe for one game may borrow another game's tables
        sections = [{"heading": "Questions", "cards": [_card(one) for one in built if one.entry.is_table]}]
    if extras := [card for card in _EXTRAS if card.file in other_files]:
        sections.append({"heading": "To keep at the table", "cards": extras})
    figures = [_figure(one, one.chart) for one in built if one.chart]
    return render_html("index.html", title=title, sections=sections, figures=figures, app_link=APP_ADDRESS)


def _card(table: BuiltEntry) -> _Card:
    """It opens the table's page or, without one, the first of its other files."""
    entry = table.entry
    links = {f"{entry.name}.{ending}": text for ending, text in FORMAT_NAMES.items() if ending in entry.formats}
    page = f"{entry.name}.html"
    file = page if links.pop(page, None) else next(iter(links))
    holds = f"{table.rows:,} rows." if entry.question == entry.title else f"{entry.title}: {table.rows:,} rows."
    return _Card(entry.question, holds, file, links)


def _figure(chart: BuiltEntry, plan: ChartPlan) -> _Figure:
    files = chart.entry.files
    images = [file for file in files if not file.endswith(".pdf")]
    image = quote(images[0]) if images else data_url(plan, "handout")
    return _Figure(plan, image, chart.phone_image, {file: file.rpartition(".")[2].upper() for file in files})
