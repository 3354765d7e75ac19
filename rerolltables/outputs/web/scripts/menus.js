// The menus that choose the row, with the meaning of what is chosen, and the menus that lay out the grid.

import { DiceTray, areAllThrows, throwKey } from "./dice_tray.js";
import { byId, make, menu } from "./dom.js";
import { LAYOUT_SLOTS } from "./view.js";

const TYPING_PAUSE = 1000; // milliseconds after which typing in a menu starts a new word
const WINNERS = [
  ["", "the best"],
  ["highest", "the highest"],
  ["lowest", "the lowest"],
];

export class SelectionMenus {
  // `choose` takes a key, the index of its new value, and the run of typing that the change belongs to, if any.
  // `notFound` takes the words for a value that the reader asked for and that the table does not have.
  constructor(table, choose, notFound) {
    this.choose = choose;
    this.notFound = notFound;
    const canBeTapped = ({ levels }) => levels[0].dice && areAllThrows(levels.map((level) => level.dice));
    this.controls = table.keys.map((key) => (canBeTapped(key) ? this.tray(key) : this.select(key)));
    byId("menus").replaceChildren(...this.controls.map((control) => control.element));
  }

  // The keys in `omitted` need no menu.
  show(selection, omitted) {
    const visible = this.controls.filter(({ key, isTray }) => isTray || !omitted.includes(key));
    for (const control of this.controls) {
      control.element.hidden = !visible.includes(control);
      control.show(selection.codes.get(control.key));
    }
    byId("choice").hidden = !visible.length;
    const meanings = visible.map(({ key }) => selection.level(key).meaning);
    byId("meanings").textContent = [...new Set(meanings)].filter(Boolean).join(" ");
  }

  tray(key) {
    const codes = new Map(key.levels.map((level, code) => [throwKey(level.dice), code]));
    const tray = new DiceTray(key.label, (dice) => this.choose(key, codes.get(throwKey(dice))));
    const label = make("span", {}, `${key.label}: tap one to turn it`);
    const element = make("div", { className: "field wide" }, label, tray.element);
    return { key, element, isTray: true, show: (code) => tray.show(key.levels[code].dice) };
  }

  select(key) {
    const options = key.levels.map((level, code) => [code, level.shown || "none"]);
    const select = menu({ name: `at.${key.name}`, onchange: () => this.choose(key, Number(select.value)) }, options);
    this.takeTyping(key, select);
    const element = make("label", { className: "field" }, make("span", {}, key.label), select);
    return { key, element, show: (code) => (select.value = code) };
  }

  // A browser would take "d437" for the d400 that its first letters match. Here it leaves the choice as it was.
  takeTyping(key, select) {
    let run = { time: -Infinity };
    select.onkeydown = (event) => {
      const isNewRun = event.timeStamp - run.time > TYPING_PAUSE;
      const isLetter = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
      if (!isLetter || (event.key === " " && isNewRun)) return;
      event.preventDefault();
      if (isNewRun) run = { typed: "", before: Number(select.value) };
      run.typed += event.key.toLowerCase();
      run.time = event.timeStamp;
      const find = (fits) => key.levels.findIndex((level) => [level.shown, level.text].some(fits));
      const exact = find((text) => text.toLowerCase() === run.typed);
      const code = exact >= 0 ? exact : find((text) => text.toLowerCase().startsWith(run.typed));
      this.choose(key, code >= 0 ? code : run.before, run);
      if (code < 0) this.notFound(`${key.label} ${run.typed}`);
    };
  }
}

export function addLayoutMenus(table) {
  const options = (columns) => columns.map((column) => [column.name, column.label]);
  const field = (name, label, choices) =>
    make("label", { className: "field" }, make("span", {}, label), menu({ name }, choices));
  const keys = [["", "nothing"], ...options(table.keys)];
  byId("layout-menus").replaceChildren(
    ...Object.entries(LAYOUT_SLOTS).map(([slot, label]) => field(slot, label, keys)),
    field("value", "In the cells", options(table.results)),
    ...(table.answer.breakdowns.some(({ best }) => best) ? [field("best", "First in a ranking", WINNERS)] : []),
  );
}

export function showLayoutMenus(view) {
  for (const select of byId("layout-menus").querySelectorAll("select")) {
    select.value = { ...view.slots, value: view.value.name, best: view.settings.best ?? "" }[select.name];
  }
}
