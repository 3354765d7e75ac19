"""A user who does things at random in the app. After each step, the page is held to what must always be true."""

import re
import shlex
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import rerolltables as rt
from rerolltables.app.forms import form_of
from rerolltables.tables.kinds import KINDS
from tests.samples import declared_values

WIDTHS = (360, 768, 1280, 1920)
ANYTHING = ["0", "1", "3", "12", "-1", "3d6", "d20+7", "1..4", "0, 1", "2d6*100", "4+", "ten", ""]
ROLLS = ["3d6", "2d6*100", "d20+7 vs 18", "4d6kh3; 2d10", "d437(1x) vs d512", "6d10>=8 vs 2", "4dF+2 vs 4dF", "3d6, d8"]
NAMES = ["Ash", "Zoë", "Old Oak", "<b>Elm", '6" gun', "=1+1", "7"]

# The text of each field and of each list.
ENTERED = """() => {
  const text = (field) => [...field.querySelectorAll("input, select")]
    .filter((box) => box.type !== "checkbox" || box.checked).map((box) => box.value).join(",");
  const fields = [...document.querySelectorAll("#form .field[data-name]")].map((one) => [one.dataset.name, text(one)]);
  const lists = [...document.querySelectorAll(".paste")].map((box, at) => [`list ${at}`, box.value]);
  const others = ["min", "max", "rolls"].map((id) => [id, document.getElementById(id)?.value ?? ""]);
  return Object.fromEntries([...fields, ...lists, ...others]);
}"""
SHOWN = """() => {
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const texts = (selector) => visible(selector).map((one) => one.textContent);
  const isRead = (box) => box.querySelector(".paste").value.trim();
  return {
    state: document.querySelector("main").dataset.state,
    overflow: document.documentElement.scrollWidth - innerWidth,
    mistakes: texts(".mistake, #waiting-text").join(" ").trim(),
    sentences: texts("#sentence, #comparison, #conditions, #filtered, #grid-title, #reading, #words").join(" "),
    drawn: visible("svg").map((one) => one.innerHTML).join(),
    command: texts("#command")[0],
    rowCount: texts("#row-count")[0],
    cells: texts("#grid td"),
    details: texts("#details dd, #lines strong"),
    lists: [...document.querySelectorAll(".own-list")].filter(isRead)
      .map((box) => [box.querySelector(".about b")?.textContent, box.querySelector(".paste").value]),
  };
}"""
REACHABLE = """(all) =>
  all.flatMap((one, at) => (one.closest("[hidden], [inert], .stale #explorer, #quick.stale, .outdated") ? [] : at))"""
# The page has answered, or it shows its progress and can be cancelled.
ANSWERED = "main[data-state]:not([data-state=working]), #showing progress, #answering progress"
SETTLED = "main[data-state]:not([data-state=working])"


class ImpossibleStepError(Exception):
    """The page has nothing to take this step with."""


class Walk:
    """`name` is a table's, or None for the home page. `run` runs a command line."""

    def __init__(self, new_tab, address, name, rng, run):
        self.new_tab, self.name, self.rng, self.run = new_tab, name, rng, run
        self.steps, self.errors, self.seen, self.longest_wait = [], [], [], 0
        self.width = rng.choice(WIDTHS)
        self.tabs = [self.open(address + (f"table/{name}" if name else ""))]
        self.page = self.tabs[0]
        self.entered = self.wait()

    def open(self, address):
        page = self.new_tab()
        page.set_viewport_size({"width": self.width, "height": 900})
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.goto(address)
        return page

    def take(self, count):
        anywhere = [self.back, self.reload, self.other_tab, self.tick, self.point_at_graph]
        steps = [*anywhere, *[self.type_roll] * 4]
        if self.name:
            steps = [*anywhere, self.tick, *[self.type_in_field] * 3, self.choose_cell, self.choose_in_menu]
            steps += [self.type_in_filter, self.paste, self.paste, self.edit, self.edit, self.choose_role, self.remove]
        try:
            self.check_screen()
            while count:
                with suppress(ImpossibleStepError):
                    self.rng.choice(steps)()
                    self.check_screen()
                    count -= 1
        except Exception as error:
            error.add_note("\n".join([f"At {self.page.url}, {self.width} px wide, after:", *self.steps]))
            raise

    # ---- What must be true

    def wait(self):
        """Wait for the answer, and give what is then entered."""
        start = time.perf_counter()
        self.page.wait_for_selector(ANSWERED, state="attached")
        self.longest_wait = max(self.longest_wait, time.perf_counter() - start)
        self.page.wait_for_selector(SETTLED, state="attached", timeout=300_000)
        assert not self.errors
        self.seen.append(self.page.evaluate(ENTERED))
        return self.seen[-1]

    def expect(self, **changes):
        self.entered = self.entered | changes
        assert self.wait() == self.entered

    def expect_arrival(self, **changes):
        """A list that arrives may clear fields, and then says which."""
        before, self.entered = self.entered | changes, self.wait()
        notice = self.page.text_content("#list-notice")
        for name in (name for name in before if before[name] != self.entered[name]):
            assert self.entered[name] == "" and KINDS[self.name].axes[name].label in notice

    def expect_earlier(self):
        earlier = list(self.seen)
        self.entered = self.wait()
        assert self.entered in earlier

    def check_screen(self):
        shown = self.page.evaluate(SHOWN)
        assert shown["overflow"] <= 0
        assert not re.search(r"NaN|undefined|Infinity|\[object", shown["sentences"] + shown["drawn"]), shown[
            "sentences"
        ]
        keywords = re.findall(r"\w+_\w+|--[a-z]+", shown["sentences"])
        assert all(word in str(shown["lists"]) for word in keywords), shown["sentences"]
        assert not re.search(r"unexpectedly|--[a-z]", shown["mistakes"]), shown["mistakes"]
        if shown["state"] != "shown":
            assert shown["mistakes"] or not (self.name or self.entered["rolls"])
        elif self.name:
            self.check_figures(shown)
        elif " vs " in self.entered["rolls"] and ";" not in self.entered["rolls"]:
            tabletop = False if self.page.is_checked("[name=cogg]") else None
            assert is_among(shown["details"][0], rt.calc(self.entered["rolls"], tabletop=tabletop).psuccess.to_numpy())

    def check_figures(self, shown):
        """Every cell is a figure of the command's, and those of the chosen cell stand in one of its rows."""
        for name, text in shown["lists"]:
            Path(name).write_text(text, encoding="utf-8")
        words = shlex.split(shown["command"])[1:]
        outcome = self.run(shlex.join([*words, "-o", "walked.parquet"]))
        assert outcome.status == 0, (shown["command"], outcome.err)
        table = pd.read_parquet("walked.parquet")
        assert shown["rowCount"].split()[0] == f"{len(table):,}", shown["command"]
        numbers = table.select_dtypes("number").to_numpy(dtype=float, na_value=np.nan)
        for cell in filter(is_figure, set(shown["cells"])):
            assert is_among(cell, numbers).any(), (cell, shown["command"])
        rows = [is_among(text, numbers).any(axis=1) for text in filter(is_figure, shown["details"])]
        assert not rows or np.all(rows, axis=0).any(), (shown["details"], shown["command"])

    # ---- The steps

    def any_of(self, selector):
        """One of the controls that the user can reach, with its section opened."""
        places = self.page.eval_on_selector_all(selector, REACHABLE)
        control = self.page.locator(selector).nth(self.rng.choice(places)) if places else None
        if control and (closed := control.locator("xpath=ancestor::details[not(@open)]/summary")).count():
            if not closed.is_visible():
                return None
            closed.click()
        return control if control and control.is_visible() else None

    def need(self, selector):
        if not (control := self.any_of(selector)):
            raise ImpossibleStepError
        return control

    def type_over(self, box, text, expect):
        """Type key by key. `expect` takes each prefix."""
        box.focus()
        box.select_text()
        if not text:
            self.page.keyboard.press("Backspace")
            expect("")
        for length, key in enumerate(text, 1):
            self.page.keyboard.type(key)
            expect(text[:length])

    def value_for(self, name):
        values = declared_values(self.name).get(name)
        if not values or self.rng.random() < 0.15:
            return self.rng.choice(ANYTHING)
        return KINDS[self.name].axes[name].spell([self.rng.choice(values)])

    def type_roll(self):
        text = self.rng.choice(ROLLS + ANYTHING)
        self.steps.append(f"type {text!r}")
        self.type_over(self.page.locator("#rolls"), text, lambda prefix: self.expect(rolls=prefix))

    def type_in_field(self):
        # A field with a mistake is typed in next, so that the walk spends its time on tables.
        box = self.any_of("#form .text [aria-invalid]")
        is_wrong, box = bool(box), box or self.need(self.rng.choice(["#first", "#first", "#more"]) + " .text input")
        name = box.get_attribute("name")
        text = "" if is_wrong and self.entered[name] else self.value_for(name)
        self.steps.append(f"type {text!r} in {name}")
        self.type_over(box, text, lambda prefix: self.expect(**{name: prefix}))

    def type_in_filter(self):
        box = self.need("#min, #max")
        name = box.get_attribute("id")
        text = "" if self.entered[name] else self.rng.choice(["45", "5", "99,5", "100"])
        self.steps.append(f"type {text!r} in {name}")
        self.type_over(box, text, lambda prefix: self.expect(**{name: prefix}))

    def tick(self):
        box = self.need("[type=checkbox], [type=radio]")
        name = box.get_attribute("name")
        self.steps.append(f"tick {box.get_attribute('value')} in {name}")
        ticked = set(self.entered.get(name, "").split(",")) - {""} ^ {box.get_attribute("value")}
        box.click()
        changes = {name: self.page.evaluate(ENTERED)[name]} if name in self.entered else {}
        assert all(set(text.split(",")) - {""} == ticked for text in changes.values())
        self.expect(**changes)

    def choose_option(self, menu):
        value = self.rng.choice(menu.evaluate("menu => [...menu.options].filter(one => !one.hidden).map(o => o.value)"))
        self.steps.append(f"choose {value!r} in {menu.get_attribute('name') or menu.get_attribute('aria-label')}")
        menu.select_option(value)
        return value

    def choose_in_menu(self):
        menu = self.need(".field select")
        name, value = menu.evaluate("menu => menu.closest('#form') && menu.name"), self.choose_option(menu)
        self.expect(**({name: value} if name else {}))

    def choose_cell(self):
        cell = self.need("#grid td")
        text, key = cell.text_content(), self.rng.choice(["ArrowRight", "ArrowDown", "ArrowLeft"])
        self.steps.append(f"click the cell {text!r}, and press {key}")
        cell.click()
        assert not text or self.page.text_content("#chosen-cell") == text
        self.page.keyboard.press(key)
        self.expect()

    def point_at_graph(self):
        graph = self.need(":is(#graph, #quick) .graph-area")
        place = {"x": self.rng.randrange(50, 280), "y": self.rng.randrange(40, 140)}
        self.steps.append(f"click the graph at {place}")
        graph.click(position=place)
        self.expect()

    def random_list(self, box):
        kind = KINDS[self.name]
        side = ("attacker", "defender")[box] if self.rng.random() < 0.8 else "defender"
        own = [name for name, axis in kind.axes.items() if (axis.side or "attacker") == side] or list(kind.axes)
        first = {field.name for field in form_of(kind).first if field.start}
        needed = [name for name in own if name in first or kind.parameters[name].is_example]
        names = needed or own[:1]
        rows = [[self.rng.choice(["Name", "Who"]), *(name.replace("_", " ").title() for name in names)]]
        for name in self.rng.sample(NAMES, self.rng.choice([1, 2, 4])):
            values = (self.rng.choice(declared_values(self.name)[axis]) for axis in names)
            rows.append([name, *(kind.axes[axis].spell([value]) for axis, value in zip(names, values, strict=True))])
        return "".join("\t".join(row) + "\n" for row in rows)

    def paste(self):
        if button := self.any_of("#second-list"):
            button.click()
        box = self.any_of(".paste")
        number = int(box.get_attribute("aria-label")[-1]) - 1
        text = self.random_list(number)
        self.steps.append(f"paste {text!r} as list {number}")
        box.focus()
        box.select_text()
        self.page.keyboard.insert_text(text)
        self.expect_arrival(**{f"list {number}": text})

    def edit(self):
        cell = self.need(".preview tr:not(.new) input")
        header, row = cell.get_attribute("aria-label").split(", row ")
        name = f"list {int(cell.evaluate('one => one.closest(`.own-list`).ariaLabel')[-1]) - 1}"
        rows = [line.split("\t") for line in self.entered[name].split("\n")]
        axis = header.lower().replace(" ", "_")
        text = self.value_for(axis) if axis in KINDS[self.name].axes else self.rng.choice(NAMES[:4])
        self.steps.append(f"type {text!r} under {header} in row {row} of {name}")

        def expect(prefix):
            rows[int(row) - 1][rows[0].index(header)] = prefix
            self.expect(**{name: "\n".join(map("\t".join, rows))})

        self.type_over(cell, text, expect)

    def choose_role(self):
        menu = self.need(".preview th select, .side select")
        label, old, value = menu.get_attribute("aria-label"), menu.input_value(), self.choose_option(menu)
        if {old, value} == {"attacker", "defender"}:
            for ours, theirs in KINDS[self.name].twins.items():
                self.entered = self.entered | {ours: self.entered[theirs], theirs: self.entered[ours]}
        expect = self.expect_arrival if label.startswith("Whom") else self.expect
        expect()
        assert not menu.is_visible() or menu.input_value() == value
        self.check_screen()
        if self.page.get_attribute("main", "data-state") == "mistake":
            self.back()

    def remove(self):
        button = self.need(".remove")
        name = f"list {int(button.evaluate('one => one.closest(`.own-list`).ariaLabel')[-1]) - 1}"
        text = self.entered[name]
        self.steps.append(f"remove {name}")
        button.click()
        self.expect(**{name: ""})
        if self.rng.random() < 0.5:
            self.steps.append("undo")
            self.page.click("#undo")
            self.expect(**{name: text})

    def back(self):
        if not self.page.evaluate("navigation.canGoBack"):
            raise ImpossibleStepError
        self.steps.append("Back")
        self.page.evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")
        self.expect_earlier()

    def reload(self):
        self.steps.append("reload")
        before = self.page.evaluate(SHOWN)
        self.page.reload()
        if len(self.tabs) > 1:  # the other tab may have kept a newer version
            self.expect_earlier()
            return
        self.expect()
        after = self.page.evaluate(SHOWN)
        if before["state"] == after["state"] == "shown":
            assert (after["sentences"], after["cells"]) == (before["sentences"], before["cells"])

    def other_tab(self):
        self.steps.append("go to the other tab")
        if len(self.tabs) == 1:
            self.tabs.append(self.open(self.page.url))
        self.page = self.tabs[self.page is self.tabs[0]]
        self.page.bring_to_front()
        self.expect_earlier()


def is_figure(text):
    return re.fullmatch(r"[<>]?-?\d+\.\d+%?", text)


def is_among(figure, numbers):
    """Which of some numbers could be shown as this figure."""
    scale, digits = 100 if figure.endswith("%") else 1, figure.strip("<>%")
    slack = 10 ** -len(digits.partition(".")[2]) * (1 if figure[0] in "<>" else 0.5001)
    return abs(numbers * scale - float(digits)) <= slack
