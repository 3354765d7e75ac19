// A table's page in the app: the form, and under it the same screen that an offline page has.

import { replaceInAddress, saveInAddress } from "../address.js";
import { byId, counted, make } from "../dom.js";
import { Explorer } from "../explorer.js";
import { TableForm } from "./form.js";
import { OwnLists } from "./lists.js";
import { Work } from "./work.js";

const TYPING_PAUSE = 100; // milliseconds

const main = document.querySelector("main");
const form = new TableForm();
const lists = new OwnLists(main.dataset.table, listsChanged);
const explorer = new Explorer({ isUnderForm: true });
const showing = new Work(byId("showing"));
const downloading = new Work(byId("downloading"));
const formatButtons = [...document.getElementsByName("format")];
let timer;
let computedFor; // the part of the address after "?" that the screen was last asked to show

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
  main.dataset.state = "working";
  byId("waiting").hidden = true;
  let isFormRight = false;
  showing.run(task, body(), "Working out the table", {
    summary: (summary) => {
      isFormRight = true;
      showSummary(summary, task);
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

// `given` names the axes that the lists give, and `cleared` the fields whose starting values have given way to them.
function showLists({ lists: previews, given, cleared, notes }) {
  lists.showPreviews(previews, notes);
  form.showHeaders(previews.flatMap((preview) => preview.columns ?? []).map(([header]) => header));
  form.clear(cleared);
  form.showDefaults(Object.fromEntries(given.map((name) => [name, "your list"])));
  replaceInAddress("search", fields());
  computedFor = location.search;
}

function showSummary({ rows, isFiltered, isSmall, sizes, command, defaults, meanings, remarks }, task) {
  clearMistakes();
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
  explorer.open(data);
  byId("row-count").textContent = counted(data.length, "row");
  main.dataset.state = "shown";
}

function clearMistakes() {
  form.showMistake("", []);
  byId("mistake").textContent = "";
}

// A mistake in the form disables the downloads. A later one, such as too many rows to show, leaves them enabled.
function showMistake({ message, fields }, isFormRight) {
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
  main.dataset.state = "working";
  timer = setTimeout(() => {
    saveInAddress("search", fields(), run);
    compute("check");
  }, pause);
}

function listsChanged(run, pause) {
  if (!lists.filled.length) form.refill();
  changed(run, pause);
}

function restore(keptFields) {
  const saved = new URLSearchParams(location.search);
  form.restore(saved, keptFields);
  lists.restore(saved);
}

form.element.oninput = ({ target }) => {
  if (!target.closest(".field")) return;
  if (target.type === "text") changed(target, TYPING_PAUSE);
  else changed(null);
};
form.element.onsubmit = (event) => event.preventDefault();
form.element.onkeydown = ({ key, target }) => {
  if (key === "Enter" && target.type === "text" && byId("show").offsetParent) compute("show");
};
byId("show").onclick = () => compute("show");
byId("more-formats").onclick = () => {
  document.querySelector(".downloads").classList.add("all");
  document.querySelector(".downloads .other").focus();
};
for (const button of formatButtons) {
  button.onclick = () => {
    const data = body();
    data.append("format", button.value);
    downloading.download("download", data, "Making the file");
  };
}
addEventListener("popstate", () => {
  if (location.search === computedFor) return;
  restore();
  compute("check");
});

// The form can be typed in before this script has loaded.
const typedEarly = form.typedIn;
restore(typedEarly);
if (typedEarly.length) changed(typedEarly[0].controls[0], TYPING_PAUSE);
else if (main.dataset.waits) wait("A link from another site filled in this form.", true);
else compute("check");
