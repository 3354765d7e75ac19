// A table's page in the app: the form, and under it the same screen that an offline page has.

import { replaceInAddress, saveInAddress } from "../address.js";
import { byId, counted, listed, make } from "../dom.js";
import { Explorer } from "../explorer.js";
import { commandWith } from "../filter.js";
import { readSettings } from "../view.js";
import { ChosenDistribution } from "./chosen_distribution.js";
import { TableForm } from "./form.js";
import { keepWork } from "./kept_work.js";
import { OwnLists } from "./lists.js";
import { addressOf, openWorkbook } from "./opening.js";
import { Work } from "./work.js";

const TYPING_PAUSE = 100; // milliseconds
const KEEPING_PAUSE = 300;

const main = document.querySelector("main");
const form = new TableForm();
const lists = new OwnLists({ onChange: listsChanged, onOption: (...choice) => form.setColumn(...choice), tryToOpen });
const explorer = new Explorer({ isUnderForm: true, onDraw: screenChanged });
const showing = new Work(byId("showing"));
const downloading = new Work(byId("downloading"));
const distribution = new ChosenDistribution(body, downloading);
const formatButtons = [...document.getElementsByName("format")];
let timer, keepingTimer;
let computedFor; // the part of the address after "?" that the screen was last asked to show
let summary; // of the form as it is now
let arrivals = new Set(); // the places of the lists whose columns have not yet replaced what was typed
let isEdited = false;

function fields() {
  return [...Object.entries(form.values), ...lists.fields];
}

function body() {
  const data = new FormData();
  for (const [name, value] of [["table", main.dataset.table], ...fields()]) data.append(name, value);
  lists.addTo(data);
  return data;
}

// The task "check" shows a table only if it is small, and "show" shows it anyway.
function compute(task) {
  computedFor = location.search;
  byId("waiting").hidden = byId("try-again").hidden = true;
  byId("lists-missing").hidden = !lists.areMissing;
  if (lists.areMissing) return showNothing();
  main.dataset.state = "working";
  let isFormRight = false;
  showing.run(task, body(), "Working out the table", {
    summary: (event) => {
      isFormRight = true;
      showSummary((summary = event), task);
    },
    lists: showLists,
    progress: () => {
      // The worker reports on a timer, so a last report can follow the table.
      if (main.dataset.state === "working") main.classList.add("stale");
    },
    table: showTable,
    mistake: (mistake) => showMistake(mistake, isFormRight),
    cancelled: () => wait("Cancelled.", true),
  });
}

function showNothing() {
  showing.stop();
  clearMistakes();
  byId("explorer").hidden = true;
  main.dataset.state = "mistake";
}

// The columns of a list that has just arrived replace what was typed for the same things, and the page says so.
function replaceTypedFields() {
  const [place] = arrivals;
  const data = body();
  data.append("new", place);
  const goOn = ({ axes = [] }) => {
    arrivals.delete(place);
    const replaced = form.clear(axes);
    if (replaced.length) byId("replaced").textContent = `Your list replaces what was typed: ${listed(replaced)}.`;
    changed(null);
  };
  showing.run("columns", data, "Reading the list", { columns: goOn, mistake: goOn, cancelled: () => goOn({}) });
}

// `given` names the axes that the lists give, and `cleared` the fields whose starting values have given way to them.
function showLists({ lists: previews, given, cleared, notes }) {
  if (lists.showPreviews(previews, notes)) return changed(null);
  form.showHeaders(previews.flatMap((preview) => preview.columns ?? []).map(([header]) => header));
  byId("work-name").placeholder = nameOfLists(previews);
  form.clear(cleared);
  form.showDefaults(Object.fromEntries(given.map((name) => [name, "your list"])));
  correctAddress();
}

// Like "Rifle and Cannon, against Levy and 4 more", from the first column of each list.
function nameOfLists(previews) {
  const names = previews
    .filter((preview) => preview.rows)
    .map(({ rows, rowCount }) => {
      const first = [...new Set(rows.map((row) => row.cells[0].typed))];
      return listed(first.length > 3 || rowCount > rows.length ? [...first.slice(0, 2), "more"] : first);
    });
  return names.join(", against ");
}

function correctAddress() {
  replaceInAddress("search", fields());
  computedFor = location.search;
  keepSoon();
}

function showSummary({ rows, isFiltered, isSmall, sizes, command, defaults, meanings, remarks, givenWay }, task) {
  clearMistakes();
  form.clear(givenWay);
  if (givenWay.length) correctAddress();
  form.showDefaults(defaults);
  byId("form-meanings").textContent = meanings.join(" ");
  byId("remarks").replaceChildren(...remarks.map((text) => make("li", {}, text)));
  const count = counted(rows, "row") + (isFiltered ? ", before any are left out" : "");
  byId("row-count").textContent = count;
  byId("command").textContent = command;
  for (const button of formatButtons) {
    const size = sizes[button.value];
    Object.assign(button, { disabled: !size, title: size ? `About ${size}` : "The table is too large for this" });
  }
  if (isSmall || task === "show") return;
  const advice = sizes.html ? "" : ` That is too many to show here. As CSV, they are about ${sizes.csv}.`;
  wait(`This table has ${count}.${advice}`, Boolean(sizes.html));
}

// Leave only the downloads on the screen, and offer the button that shows the table.
function wait(text, canShow) {
  main.className = "unshown";
  main.dataset.state = "waiting";
  byId("explorer").hidden = !byId("command").textContent;
  byId("waiting-text").textContent = text;
  byId("waiting").hidden = false;
  byId("show").hidden = !canShow;
}

function showTable({ data }) {
  main.className = "";
  main.dataset.state = "shown";
  explorer.open({ ...data, canFilter: summary.canFilter });
}

function screenChanged() {
  const { table, view } = explorer;
  if (main.dataset.state !== "shown") return;
  byId("row-count").textContent = counted(table.rows.length, "row");
  byId("command").textContent = commandWith(summary.command, table);
  distribution.show(table, explorer.hasAnswer ? view.selection.row : undefined);
  keepSoon();
}

// Work with lists is kept under its own name. Without lists, each table keeps the form as it was last changed.
async function keep() {
  clearTimeout(keepingTimer);
  keepingTimer = null;
  const own = lists.filled.map((slot) => slot.list);
  if (lists.areMissing || !isEdited) return;
  const typed = form.first.filter((field) => field.value).map(({ label, value }) => `${label} ${value}`);
  const { value, placeholder } = byId("work-name");
  const name = own.length ? value.trim() || placeholder || own[0].name : typed.join("; ");
  const { table } = main.dataset;
  const address = `?${new URLSearchParams(fields())}${location.hash}`;
  const work = { id: lists.id ?? `form of ${table}`, table, name, isNamed: Boolean(value.trim()), address, lists: own };
  byId("not-kept").textContent = await keepWork(work);
}

function keepSoon() {
  keepingTimer ??= setTimeout(keep, KEEPING_PAUSE);
}

async function tryToOpen(file) {
  const { work, notKept } = await openWorkbook(file, byId("showing"));
  if (!work) return false;
  if (work.table === main.dataset.table) {
    history.pushState(null, "", addressOf(work));
    explorer.settings = readSettings();
    await restore();
    byId("work-name").value = work.name;
    changed(null);
  } else if (notKept)
    lists.say(`${file.name} is a table of another kind. Drop it on that table's page, ${work.table}.`);
  else location.assign(addressOf(work));
  return true;
}

function clearMistakes() {
  form.showMistake("", []);
  byId("mistake").textContent = "";
}

// A mistake in the form disables the downloads. A later one, such as too many rows to show, leaves them enabled.
function showMistake({ message, fields, canTryAgain }, isFormRight) {
  byId("try-again").hidden = !canTryAgain;
  byId("mistake").textContent = form.showMistake(message, fields) ? "" : message;
  main.classList.add("stale");
  main.dataset.state = "mistake";
  if (isFormRight) return;
  byId("remarks").replaceChildren();
  if (!fields.length) byId("form-meanings").textContent = "";
  byId("row-count").textContent = byId("command").textContent = "";
  for (const button of formatButtons) button.disabled = true;
}

function changed(run, pause = 0) {
  clearTimeout(timer);
  showing.stop();
  distribution.stop();
  main.dataset.state = "working";
  isEdited = true;
  timer = setTimeout(() => {
    saveInAddress("search", fields(), run, lists.version);
    keep();
    if (arrivals.size && !lists.areMissing) replaceTypedFields();
    else compute("check");
  }, pause);
}

function listsChanged(run, pause, arrived) {
  byId("replaced").textContent = "";
  if (!lists.filled.length) {
    form.refill();
    byId("work-name").value = "";
  }
  const isAnyTyped = form.fields.some((field) => field.value && (field.value !== field.start || field.isTyped));
  arrivals = new Set([...arrivals, arrived].filter((place) => isAnyTyped && place < lists.filled.length));
  changed(run, pause);
}

async function restore(keptFields) {
  const saved = new URLSearchParams(location.search);
  form.restore(saved, keptFields);
  const work = await lists.restore(saved, history.state);
  history.replaceState(lists.version, "");
  byId("work-name").value = work && work.isNamed !== false ? work.name : "";
}

form.element.oninput = ({ target }) => {
  if (!target.closest(".field[data-name]")) return;
  if (target.type === "text") changed(target, TYPING_PAUSE);
  else changed(null);
};
form.element.onsubmit = (event) => event.preventDefault();
form.element.onkeydown = ({ key, target }) => {
  if (key === "Enter" && target.matches(".field input") && byId("show").offsetParent) compute("show");
};
byId("show").onclick = () => compute("show");
byId("try-again").onclick = () => compute("check");
byId("without-lists").onclick = () => lists.goOnWithout();
byId("work-name").oninput = () => {
  isEdited = true;
  keepSoon();
};
addEventListener("pagehide", () => keepingTimer && keep());
byId("more-formats").onclick = () => {
  document.querySelector(".downloads").classList.add("all");
  document.querySelector(".downloads .other").focus();
};
for (const button of formatButtons) {
  button.onclick = () => {
    const data = body();
    data.append("format", button.value);
    if (main.dataset.state === "shown" && explorer.table.condition) data.append("filter", explorer.table.condition);
    downloading.download("download", data, "Making the file");
  };
}
addEventListener("popstate", async () => {
  if (location.search === computedFor && history.state === lists.version) return;
  main.dataset.state = "working";
  await restore();
  compute("check");
});

// The form can be typed in before this script has loaded.
const typedEarly = form.typedIn;
await restore(typedEarly);
if (typedEarly.length) changed(typedEarly[0].controls[0], TYPING_PAUSE);
else if (main.dataset.waits) wait("A link from another site filled in this form.", true);
else compute("check");
