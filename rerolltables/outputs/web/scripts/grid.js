// The grid that contains the selected row.

import { byId, listed, make, menu, range } from "./dom.js";
import { Layout } from "./layout.js";
import { adviceFor, lookAlike, resultFor, shown } from "./table.js";

// A larger grid is shown a part at a time, so that drawing stays quick.
const PART_SIZES = [100, 50];
const KEY_STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export class Grid {
  // `choose` takes a new selection, and whether the arrow keys made it.
  constructor(choose) {
    this.choose = choose;
    this.element = byId("grid");
    this.element.onclick = ({ target }) => target.place && this.chooseCell(target.place, false);
    this.element.onkeydown = (event) => this.move(event);
    addEventListener("resize", () => this.layout && this.pinLabels());
  }

  get isInParts() {
    return this.layout.sides.some((side, at) => side.length > PART_SIZES[at]);
  }

  show(view) {
    const { selection, down, across, value, settings } = view;
    const held = selection.table.keys.filter((key) => ![...down, ...across].includes(key));
    const heldCodes = held.map((key) => selection.codes.get(key));
    const drawn = JSON.stringify([view.slots, value.name, heldCodes, selection.table.condition, settings.best]);
    const isNew = drawn !== this.drawn || selection.table !== this.selection.table;
    Object.assign(this, { selection, value, drawn });
    if (isNew) this.layOut(view, held);
    this.place = this.layout.placeOf((key) => selection.codes.get(key));
    const starts = this.place.map((place = 0, at) => place - (place % PART_SIZES[at]));
    if (isNew || String(starts) !== String(this.starts)) this.draw(starts);
    this.mark();
  }

  layOut(view, held) {
    const { selection, value } = this;
    this.layout = new Layout(selection, view.down, view.across);
    this.scale = colourScale(value, this.layout.rows);
    const { best, end } = bestRows(this.layout, view);
    this.best = best;
    const values = held.map((key) => `${key.label.toLowerCase()} ${selection.level(key).shown || "none"}`);
    const { table } = selection;
    this.showsPlays = Boolean(table.answer.card) && value.name === table.answer.measure;
    const results = new Set([value, ...this.layout.rows.map((row) => resultFor(table, value, row))]);
    const title = [...results].map(({ label }, at) => (at ? label.toLowerCase() : label)).join(", or ");
    byId("grid-title").textContent = this.showsPlays ? "What to do" : title;
    byId("grid-held").textContent = values.length ? `For ${listed(values)}.` : "";
    byId("grid-best").textContent = this.best.size ? `The ${end} of the choices is underlined.` : "";
    byId("grid-box").hidden = !this.layout.rows.length;
  }

  draw(starts) {
    this.starts = starts;
    const [rows, cols] = this.layout.sides.map((side, at) =>
      range(starts[at], Math.min(starts[at] + PART_SIZES[at], side.length)),
    );
    this.element.replaceChildren(...this.layout.tableParts(rows, cols, (place) => this.cell(place)));
    this.pinLabels();
    byId("grid-parts").replaceChildren(...["Rows", "Columns"].flatMap((noun, at) => this.partMenu(noun, at)));
  }

  // The labels at the left stay in sight while the cells scroll.
  pinLabels() {
    const [outer, inner] = [".outer", ".inner"].map(
      (name) => this.element.querySelector(`tbody ${name}`)?.offsetWidth ?? 0,
    );
    this.element.style.setProperty("--inner-left", `${outer}px`);
    this.labelWidth = outer + inner;
  }

  partMenu(noun, at) {
    const [side, size] = [this.layout.sides[at], PART_SIZES[at]];
    if (side.length <= size) return [];
    const parts = range(0, Math.ceil(side.length / size)).map((part) => {
      const [first, last] = [part * size, Math.min((part + 1) * size, side.length) - 1];
      return [first, `${side.nameAt(first)} to ${side.nameAt(last)}`];
    });
    const select = menu({ name: noun }, parts);
    select.value = this.starts[at];
    select.onchange = () => {
      this.draw(this.starts.with(at, Number(select.value)));
      this.mark();
      byId("grid-parts").querySelector(`[name=${noun}]`).focus();
    };
    return [make("label", { className: "field" }, make("span", {}, `${noun} shown`), select)];
  }

  cell(place) {
    const row = this.layout.rowAt(place);
    const cell = make("td", { place });
    if (row !== undefined) this.fill(cell, row);
    return cell;
  }

  fill(cell, row) {
    const { table } = this.selection;
    const play = this.showsPlays ? adviceFor(table, row) : undefined;
    cell.textContent = play ?? shown(resultFor(table, this.value, row), row, 1);
    const share = Math.max(-1, Math.min(1, this.scale(this.value.numbers[row]) || 0));
    cell.style.setProperty("--share", Math.abs(share).toFixed(3));
    cell.classList.toggle("negative", share < 0);
    cell.classList.toggle("best", this.best.has(row));
  }

  // Mark the chosen cell, and scroll the grid, but not the page, until it is in sight.
  mark() {
    const earlier = byId("chosen-cell");
    earlier?.removeAttribute("aria-selected");
    earlier?.removeAttribute("id");
    this.element.removeAttribute("aria-activedescendant");
    const cell = [...this.element.querySelectorAll("td")].find(({ place }) => String(place) === String(this.place));
    if (!cell) return;
    cell.id = "chosen-cell";
    cell.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", cell.id);
    const box = byId("grid-box");
    const [outer, inner] = [box.getBoundingClientRect(), cell.getBoundingClientRect()];
    const shift = (start, end, low, high) =>
      start < low ? start - low : end > high ? end - high + (high - low) / 3 : 0;
    box.scrollLeft += shift(inner.left, inner.right, outer.left + this.labelWidth, outer.left + box.clientWidth + 1);
    box.scrollTop += shift(
      inner.top,
      inner.bottom,
      outer.top + this.element.tHead.offsetHeight,
      outer.top + box.clientHeight + 1,
    );
  }

  chooseCell(place, isByKeys) {
    this.choose(this.selection.with(this.layout.codesAt(place)), isByKeys);
  }

  // The arrow keys pass over the cells that have no row.
  move(event) {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return; // Alt+Left is the browser's Back
    event.preventDefault();
    const lengths = this.layout.sides.map((side) => side.length);
    const within = (place, at) => Math.max(0, Math.min(lengths[at] - 1, place));
    const first = this.place.map((place = 0, at) => within(place + step[at], at));
    const isInside = (place) => place.every((line, at) => line === within(line, at));
    let place = first;
    while (isInside(place) && this.layout.rowAt(place) === undefined) {
      place = place.map((line, at) => line + Math.sign(step[at]));
    }
    this.chooseCell(isInside(place) ? place : first, true);
  }
}

// The rows that win their line of the grid, if what a player chooses among is all that varies along that line.
// `end` says whether they are the highest or the lowest.
function bestRows(layout, { selection, value, settings }) {
  const best = new Set();
  const choices = selection.table.answer.breakdowns.filter((one) => one.best);
  for (const { axis, winning } of choices) {
    const at = layout.sides.findIndex(({ keys }) => keys.length === 1 && keys[0].name === axis);
    const end = settings.best || winning[value.name];
    const sign = { highest: 1, lowest: -1 }[end];
    if (at < 0 || !sign) continue;
    const lines = new Map();
    for (const row of layout.rows.filter((one) => !Number.isNaN(value.numbers[one]))) {
      const line = layout.sides[1 - at].placeOf((key) => key.codes[row]);
      if (!lines.has(line)) lines.set(line, []);
      lines.get(line).push(row);
    }
    for (const rows of lines.values()) {
      const top = rows.reduce((most, row) => Math.max(most, sign * value.numbers[row]), -Infinity);
      const winners = rows.filter((row) => sign * value.numbers[row] === top);
      if (!lookAlike(value, rows)) for (const row of winners) best.add(row);
    }
    return { best, end };
  }
  return { best };
}

// A function from a figure to its share of the full colour. Chances of success share one scale. Anything else is
// scaled to the grid, leaving out its few largest values, which would pale the rest.
function colourScale(value, rows) {
  if (value.name === "psuccess") return (number) => number;
  const sizes = new Float64Array(rows.map((row) => Math.abs(value.numbers[row]) || 0)).sort();
  const reach = sizes[Math.floor(0.98 * (sizes.length - 1))] || sizes.at(-1) || 1;
  return (number) => number / reach;
}
