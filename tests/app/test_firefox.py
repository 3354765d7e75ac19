"""Back and printing in real Firefox, in the app and on an offline page."""

import base64
import re
from pathlib import Path

import rerolltables as rt
from tests.outputs.web.firefox import click, firefox, needs_firefox, when

SENTENCE = 'find("#sentence").textContent'
# What the printout holds, noted as the browser makes it.
WATCH_PRINTING = """
  addEventListener("beforeprint", () => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((cell) => cell.textContent);
    document.body.dataset.printed = JSON.stringify([texts("#printed td").length, texts("#printed [aria-selected]")]);
  });
"""


def printout(ask):
    ask("ExecuteScript", script=WATCH_PRINTING, args=[], sandbox=None)
    pdf = base64.b64decode(ask("Print")["value"])
    assert pdf.startswith(b"%PDF") and re.search(rb"%%EOF\s*$", pdf)
    return when(ask, "document.body.dataset.printed", "document.body.dataset.printed")


@needs_firefox
def test_back_and_printing_in_firefox(app):
    rt.write(rt.opposed(offense_die="100..400:100", defense_die="400,500", defense_rerolls=1), "t.html")
    with firefox() as ask:
        ask("Navigate", url=Path("t.html").resolve().as_uri())
        when(ask, "document.body.dataset.ready")
        for code in 6, 7, 8:  # 1x, 2x and 3x
            click(ask, f"[name='at.offense_rerolls'] [value='{code}']")
        when(ask, f"{SENTENCE}.includes('d400(3x)')")
        ask("Back")
        assert when(ask, f"!{SENTENCE}.includes('d400(3x)')", SENTENCE).startswith("A d400(2x) beats a d500(1x)")
        assert printout(ask) == '[8,["38.3%"]]'

        ask("Navigate", url=f"{app.address}table/check?roll=d20&rerolls=0,1&target=15")
        when(ask, f"{SENTENCE}.includes('30.0%')")
        (field,) = ask("FindElement", using="css selector", value="[name=roll]")["value"].values()
        ask("ElementSendKeys", id=field, text="+7")
        when(ask, f"{SENTENCE}.includes('d20+7 reaches 15 with a chance of 65.0%')")
        assert printout(ask) == '[2,["65.0%"]]'
        ask("Back")
        assert when(ask, f"{SENTENCE}.includes('30.0%')", 'find("[name=roll]").value') == "d20"


@needs_firefox
def test_graphs_and_kept_work_in_firefox(app):
    with firefox() as ask:
        ask("Navigate", url=f"{app.address}?rolls=3d6; 2d10")
        assert when(ask, 'find("#quick svg")', 'document.querySelectorAll("#quick .series").length') == 2

        ask("Navigate", url=f"{app.address}table/strike")
        when(ask, 'find("#distribution svg") && find("#graph .chosen")')
        watch = "HTMLAnchorElement.prototype.click = function () { document.body.dataset.saved = this.download; };"
        ask("ExecuteScript", script=watch, args=[], sandbox=None)
        click(ask, "#graph button")
        assert when(ask, "document.body.dataset.saved", "document.body.dataset.saved") == "graph.png"

        click(ask, "#lists summary")
        (box,) = ask("FindElement", using="css selector", value=".paste")["value"].values()
        ask("ElementSendKeys", id=box, text="Build,Bonus,Damage\nAxe,7,d12")
        before = when(ask, f"{SENTENCE}.includes('Axe') || {SENTENCE}.includes('d12')", SENTENCE)
        ask("Navigate", url=app.address)
        when(ask, 'find("#kept a")')
        click(ask, "#kept a")
        assert when(ask, f'find("#graph .chosen") && {SENTENCE}', SENTENCE) == before
