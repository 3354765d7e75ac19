// The home page: a box that answers as it is typed in, and the downloads of whole sets.

import { saveInAddress } from "../address.js";
import { byId, make } from "../dom.js";
import { Work } from "./work.js";

const TYPING_PAUSE = 120; // milliseconds
const MAX_LABELS = 20; // under the bars

const box = byId("box");
const { rolls, cogg } = box.elements;
const answering = new Work(byId("answering"));
const downloading = new Work(byId("downloading"));
let timer;

function answer() {
  if (!rolls.value.trim()) {
    answering.stop();
    showMistake("");
    return;
  }
  const handlers = { answer: showAnswer, mistake: ({ message }) => showMistake(message) };
  answering.run("answer", new FormData(box), "Working", handlers);
}

function showMistake(message) {
  byId("mistake").textContent = message;
  byId("quick").classList.add("stale");
}

function withShare(element, share) {
  element.style.setProperty("--share", Math.max(share, 0));
  return element;
}

function showAnswer({ lines, bars, reading, words, links }) {
  byId("mistake").textContent = "";
  byId("quick").classList.remove("stale");
  byId("lines").replaceChildren(
    ...lines.flatMap(({ name, figure, share, about }) => [
      make("strong", {}, figure),
      make("span", {}, make("b", {}, name), ` ${about}`),
      withShare(make("div", { className: "meter" }), share),
    ]),
  );
  const step = Math.ceil(bars.length / MAX_LABELS);
  const bar = ({ total, chance, share }, place) =>
    withShare(make("div", { title: `${total}: ${chance}` }, place % step ? "" : String(total)), share);
  byId("bars").replaceChildren(...bars.map(bar));
  byId("bars").hidden = !bars.length;
  byId("bars").setAttribute("aria-label", "The chance of each total");
  byId("reading").textContent = reading;
  byId("words").textContent = words;
  byId("table-links").replaceChildren(...links.map(({ text, address }) => make("a", { href: address }, text)));
}

function changed(run, pause) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    saveInAddress("search", new FormData(box), run);
    answer();
  }, pause);
}

function restore() {
  const saved = new URLSearchParams(location.search);
  rolls.value = saved.get("rolls") ?? rolls.defaultValue;
  cogg.checked = saved.has("cogg");
}

box.oninput = ({ target }) => changed(target === rolls ? rolls : null, TYPING_PAUSE);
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
addEventListener("popstate", () => {
  restore();
  answer();
});
// The box can be typed in before this script has loaded.
if (rolls.value === rolls.defaultValue) restore();
if (document.querySelector("main").dataset.waits)
  byId("reading").textContent = "Press Enter in the box for its answer.";
else answer();
