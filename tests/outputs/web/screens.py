"""Reading the screen that shows a table, offline or in the app."""

# What the screen must say when it opens on each table's question. A page of the standard set and the app's form hold
# different tables, so these are the parts that both have.
ANSWERS = {
    "check": ["d20 reaches 15 with a chance of 30.0%", "Advantage would give 51.0%", "d20+d4 would give 42.5%"],
    "contest": ["d20 beats d20 with a chance of 47.5%"],
    "strike": ["armor 15 with a chance of 55.0%, and average 4.35 damage", "Advantage would give 6.42"],
    "outcomes": ["2d6+1", "miss (6 or less) 27.8%", "weak (7 to 9) 44.4%", "strong (10 or more) 27.8%"],
    "totals": ["4d6kh3 totals exactly 18 with a chance of 1.6%"],
    "attack": ["Best buff: reroll hits", "reroll hits 1.", "50.0%", "+1 to hit 1.", "33.3%"],
    "bucket": ["10d6 needing 4+ will average 5.00 hits", "17.2%", "Rerolling every failure would give 77.6%"],
    "modifier": ["A d6 needing 4+", "50.0%", "A reroll would give 75.0%, and +1 would give 66.7%"],
    "pool": ["2d6", "reaches 9", "one die at a time 52.3%", "all the dice 47.8%"],
    "equivalence": ["On a d20, advantage is closest to a modifier of +4"],
    "fudge": ["4dF with 2 rerolls (the best few dice at once) reaches 2 with a chance of 46.9%"],
    "fudge-advice": ["Reroll the minus. The chance of reaching 2 is then 66.7%"],
    "fudge-totals": ["4dF with 2 rerolls (dice below average) averages 1.21"],
    "opposed": ["A d400(2x) beats a d500(1x) with a chance of 38.3%"],
    "target": ["A d400(1x) beats", "300 with a chance of 43.7%"],
    "worth": ["one more reroll for the offense is worth 21 points of die: a d421 does as well"],
    "hand": ["Keep 2 3 4 5, and reroll one 5", "55.6%", "One reroll would give 33.3%"],
    "sequence": ["With 1 reroll, every step succeeds with a chance of 68.6%"],
    "fight": ["with 1 reroll", "wins with a chance of 93.7%", "worth 8 hit points", "o reroll would give 81.5%"],
    "battle": ["with 1 reroll a round", "64.5%", "worth 1 unit", "o reroll would give 49.2%"],
    "faces": ["A d6 shows 6 with a chance of 16.7%", "A d6(1x) would give 30.6%"],
}


def answer_on(page):
    return " ".join(page.inner_text("#answer").split())


def assert_answers(name, answer):
    assert all(part in answer for part in ANSWERS.get(name, ())) and answer, answer


def pick(page, **shown):
    """Choose values in the menus, and give the answer."""
    for name, label in shown.items():
        page.select_option(f"[name='at.{name}']", label=str(label))
    return answer_on(page)


def picked(page):
    script = "all => all.map(select => [select.name.slice(3), select.selectedOptions[0].text])"
    return dict(page.eval_on_selector_all("#menus select", script))


def grid(page):
    return page.eval_on_selector_all("#grid tr", "rows => rows.map(row => [...row.cells].map(one => one.textContent))")


def details(page):
    return dict(zip(*(page.locator(f"#details {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))


def in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return 0 <= box["y"] <= page.viewport_size["height"] - box["height"]
