// The home page: a box that answers as it is typed in, the user's kept work, and the downloads of whole sets.

import { saveInAddress } from "../address.js";
import { byId, make } from "../dom.js";
import { DistributionGraph } from "./distribution.js";
import { showKeptWork } from "./kept_list.js";
import { addressOf, onDroppedFiles, openWorkbook } from "./opening.js";
import { Work } from "./work.js";

const TYPING_PAUSE = 120; // milliseconds

const box = byId("box");
const { rolls, cogg } = box.elements;
const answering = new Work(byId("answering"));
const downloading = new Work(byId("downloading"));
const graph = new DistributionGraph(byId("distribution-graph"), "exactly");
let timer;

function answer() {
  if (!rolls.value.trim()) {
    answering.stop();
    showMistake({ message: "" });
    return;
  }
  const handlers = { answer: showAnswer, mistake: showMistake };
  answering.run("answer", new FormData(box), "Working", handlers);
}

function showMistake({ message, canTryAgain }) {
  byId("try-again").hidden = !canTryAgain;
  byId("mistake").textContent = message;
  byId("quick").classList.add("stale");
}

function withShare(element, share) {
  element.style.setProperty("--share", Math.max(share, 0));
  return element;
}

function showAnswer({ lines, graph: drawn, reading, words, links }) {
  byId("mistake").textContent = "";
  byId("try-again").hidden = true;
  byId("quick").classList.remove("stale");
  byId("lines").replaceChildren(
    ...lines.flatMap(({ name, figure, share, about }) => [
      make("strong", {}, figure),
      make("span", {}, make("b", {}, name), ` ${about}`),
      withShare(make("div", { className: "meter" }), share),
    ]),
  );
  graph.show(drawn);
  byId("reading").textContent = reading;
  byId("words").textContent = words;
  byId("table-links").replaceChildren(...links.map(({ text, address }) => make("a", { href: address }, text)));
}

function changed(run, pause) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    saveInAddress("search", { rolls: rolls.value, ...(cogg.checked && { cogg: "yes" }) }, run);
    answer();
  }, pause);
}

async function open(file) {
  const { work, notKept, message } = await openWorkbook(file, byId("opening"));
  if (work && !notKept) return location.assign(addressOf(work));
  const text = work
    ? `This browser's storage is off or full. Drop the workbook on its table's page, ${work.table}.`
    : message;
  byId("opening").replaceChildren(make("span", { className: "mistake", role: "alert" }, text));
  byId("opening").scrollIntoView({ block: "nearest" });
}

function restore() {
  const saved = new URLSearchParams(location.search);
  rolls.value = saved.get("rolls") ?? rolls.defaultValue;
  cogg.checked = saved.has("cogg");
}

box.oninput = ({ target }) => target.name !== "way" && changed(target === rolls ? rolls : null, TYPING_PAUSE);
box.onsubmit = (event) => {
  event.preventDefault();
  changed(rolls, 0);
};
for (const example of box.elements.example) {
  example.onclick = () => {
    rolls.value = example.textContent;
    changed(null, 0);
  };
}
for (const button of document.getElementsByName("recipe")) {
  button.onclick = () => downloading.download("set", new URLSearchParams({ recipe: button.value }), "Making the set");
}
byId("calculator").onclick = () => downloading.download("calculator", new URLSearchParams(), "Making the calculator");
byId("try-again").onclick = answer;
byId("open").onclick = () => byId("workbook").click();
byId("workbook").onchange = ({ target }) => open(target.files[0]);
onDroppedFiles(([file]) => open(file));
addEventListener("pageshow", showKeptWork);
addEventListener("popstate", () => {
  restore();
  answer();
});
// The box can be typed in before this script has loaded.
if (rolls.value === rolls.defaultValue) restore();
if (document.querySelector("main").dataset.waits)
  byId("reading").textContent = "Press Enter in the box for its answer.";
else answer();
