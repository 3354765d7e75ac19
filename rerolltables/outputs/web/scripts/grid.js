// The grid that contains the selected row. The keys that are laid out vary, and every other key has its chosen value.

import { byId, listed, make, range } from "./dom.js";
import { shown } from "./table.js";

// A larger grid is shown a part at a time, so that drawing stays quick.
const PART_SIZES = [100, 50];
const PRINTED_CHARACTERS = 125; // across A4 or Letter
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

// One side of the grid: the distinct combinations of its keys among some rows, in order.
class Side {
  constructor(keys, rows) {
    this.keys = keys;
    const lines = new Map(rows.map((row) => [this.number((key) => key.codes[row]), row]));
    const numbers = [...lines.keys()].sort((a, b) => a - b);
    this.samples = numbers.map((number) => lines.get(number)); // a row for each line
    this.places = new Map(numbers.map((number, place) => [number, place]));
    this.length = numbers.length;
  }

  number(codeOf) {
    return this.keys.reduce((number, key) => number * key.levels.length + codeOf(key), 0);
  }

  placeOf(codeOf) {
    return this.places.get(this.number(codeOf));
  }

  codesAt(place) {
    return this.keys.map((key) => [key, key.codes[this.samples[place]]]);
  }

  // The headings of one key for some lines, as [first line, span]. An outer heading spans those inside it.
  headings(depth, places) {
    const spans = [];
    const code = (place) => this.keys[depth].codes[this.samples[place]];
    for (const place of places) {
      const last = spans.at(-1);
      if (last && depth < this.keys.length - 1 && code(last[0]) === code(place)) last[1] += 1;
      else spans.push([place, 1]);
    }
    return spans;
  }
}

export class Grid {
  // `choose` takes a new selection, and whether the arrow keys made it.
  constructor(choose) {
    this.choose = choose;
    this.element = byId("grid");
    this.element.onclick = ({ target }) => target.place && this.chooseCell(target.place, false);
    this.element.onkeydown = (event) => this.move(event);
    addEventListener("resize", () => this.sides && this.pinLabels());
    addEventListener("beforeprint", () => this.sides && byId("printed").replaceChildren(...this.printedTables()));
    addEventListener("afterprint", () => byId("printed").replaceChildren());
  }

  get isInParts() {
    return this.sides.some((side, at) => side.length > PART_SIZES[at]);
  }

  // `isFaded` says whether the filter leaves a row out.
  show(view, isFaded) {
    const { selection, down, across, value, settings } = view;
    const held = selection.table.keys.filter((key) => ![...down, ...across].includes(key));
    const heldCodes = held.map((key) => selection.codes.get(key));
    const drawn = JSON.stringify([view.slots, value.name, heldCodes, settings.min, settings.max]);
    const isNew = drawn !== this.drawn || selection.table !== this.selection.table;
    Object.assign(this, { selection, value, isFaded, drawn });
    if (isNew) this.layOut(down, across, held);
    this.place = this.sides.map((side) => side.placeOf((key) => selection.codes.get(key)));
    const starts = this.place.map((place = 0, at) => place - (place % PART_SIZES[at]));
    if (isNew || String(starts) !== String(this.starts)) this.draw(starts);
    this.mark();
  }

  layOut(down, across, held) {
    const { selection, value } = this;
    this.rows = selection.rowsAlong([...down, ...across]);
    this.sides = [new Side(down, this.rows), new Side(across, this.rows)];
    this.cells = new Map(
      this.rows.map((row) => [String(this.sides.map((side) => side.placeOf((key) => key.codes[row]))), row]),
    );
    this.scale = colourScale(value, this.rows);
    const values = held.map((key) => `${key.label.toLowerCase()} ${selection.level(key).shown || "none"}`);
    byId("grid-title").textContent = value.label;
    byId("grid-held").textContent = values.length ? `For ${listed(values)}.` : "";
    byId("grid-box").hidden = !this.rows.length;
  }

  draw(starts) {
    this.starts = starts;
    const [rows, cols] = this.sides.map((side, at) =>
      range(starts[at], Math.min(starts[at] + PART_SIZES[at], side.length)),
    );
    this.element.replaceChildren(...this.tableParts(rows, cols));
    this.pinLabels();
    byId("grid-parts").replaceChildren(...["Rows", "Columns"].flatMap((noun, at) => this.partMenu(noun, at)));
  }

  // The labels at the left stay in sight while the cells scroll. On a narrow screen, only the inner ones do.
  pinLabels() {
    const [outer, inner] = [".outer", ".inner"].map(
      (name) => this.element.querySelector(`tbody ${name}`)?.offsetWidth ?? 0,
    );
    const pinned = outer + inner < byId("grid-box").clientWidth / 2 ? outer : 0;
    this.element.style.setProperty("--inner-left", `${pinned}px`);
    this.element.style.setProperty("--outer-left", `${pinned - outer}px`);
    this.labelWidth = pinned + inner;
  }

  partMenu(noun, at) {
    const [side, size] = [this.sides[at], PART_SIZES[at]];
    if (side.length <= size) return [];
    const name = (place) =>
      side
        .codesAt(place)
        .map(([key, code]) => key.levels[code].shown)
        .join(" ");
    const parts = range(0, Math.ceil(side.length / size)).map((part) => {
      const [first, last] = [part * size, Math.min((part + 1) * size, side.length) - 1];
      return make("option", { value: first, selected: first === this.starts[at] }, `${name(first)} to ${name(last)}`);
    });
    const select = make("select", { name: noun }, ...parts);
    select.onchange = () => {
      this.draw(this.starts.with(at, Number(select.value)));
      this.mark();
      byId("grid-parts").querySelector(`[name=${noun}]`).focus();
    };
    return [make("label", { className: "field" }, make("span", {}, `${noun} shown`), select)];
  }

  tableParts(rows, cols) {
    const [down, across] = this.sides;
    const text = (side, depth, place) => shown(side.keys[depth], side.samples[place]);
    const corner = (words, colSpan) => make("th", { className: "corner outer", colSpan }, words);
    const label = (depth, properties, words) => {
      const heading = make("th", { title: words, ...properties }, words);
      heading.classList.add(depth < down.keys.length - 1 ? "outer" : "inner");
      return heading;
    };
    const head = across.keys.map((key, depth) => {
      const headings = across.headings(depth, cols).map(([place, colSpan]) => {
        return make("th", { scope: "col", colSpan, className: colSpan > 1 ? "group" : "" }, text(across, depth, place));
      });
      return make("tr", {}, corner(`${key.label} →`, down.keys.length || 1), ...headings);
    });
    if (down.keys.length) {
      const titles = down.keys.map((key, depth) => label(depth, { className: "corner down" }, `${key.label} ↓`));
      head.push(make("tr", {}, ...titles, make("th", { colSpan: cols.length })));
    }
    const spans = down.keys.map((_, depth) => new Map(down.headings(depth, rows)));
    const body = rows.map((row) => {
      const labels = spans.flatMap((spanAt, depth) =>
        spanAt.has(row) ? [label(depth, { scope: "row", rowSpan: spanAt.get(row) }, text(down, depth, row))] : [],
      );
      const className = spans.length > 1 && spans[0].has(row) ? "group" : "";
      const cells = cols.map((col) => this.cell([row, col]));
      return make("tr", { className }, ...(labels.length ? labels : [make("th")]), ...cells);
    });
    return [make("thead", {}, ...head), make("tbody", {}, ...body)];
  }

  cell(place) {
    const row = this.cells.get(String(place));
    const cell = make("td", { place });
    if (row === undefined) return cell;
    cell.textContent = shown(this.value, row, 1);
    const share = Math.max(-1, Math.min(1, this.scale(this.value.numbers[row]) || 0));
    cell.style.setProperty("--share", Math.abs(share).toFixed(3));
    cell.className = this.isFaded(row) ? "faded" : share < 0 ? "negative" : "";
    return cell;
  }

  // Mark the chosen cell, and scroll the grid, but not the page, until it is in sight.
  mark() {
    const earlier = byId("chosen-cell");
    earlier?.removeAttribute("aria-selected");
    earlier?.removeAttribute("id");
    this.element.removeAttribute("aria-activedescendant");
    const cell = this.cellAt(this.element, this.place);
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

  cellAt(table, place) {
    return [...table.querySelectorAll("td")].find((cell) => cell.place[0] === place[0] && cell.place[1] === place[1]);
  }

  chooseCell(place, isByKeys) {
    this.choose(this.selection.with(this.sides.flatMap((side, at) => side.codesAt(place[at]))), isByKeys);
  }

  move(event) {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return; // Alt+Left is the browser's Back
    event.preventDefault();
    const within = (place = 0, at) => Math.max(0, Math.min(this.sides[at].length - 1, place + step[at]));
    this.chooseCell(this.place.map(within), true);
  }

  // The whole grid, cut into tables that each fit across a page.
  printedTables() {
    const [down, across] = this.sides;
    const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);
    const labels = (side, key) => side.samples.map((row) => shown(key, row));
    const left = down.keys.reduce((sum, key) => sum + 2 + longest([key.label, ...labels(down, key)]), 0);
    const headings = across.keys.slice(-1).flatMap((key) => labels(across, key).flatMap((text) => text.split(" ")));
    const width = 2 + longest([...headings, ...this.rows.map((row) => this.printedText(row))]);
    const count = Math.ceil(across.length / Math.max(Math.floor((PRINTED_CHARACTERS - left) / width), 1));
    const size = Math.ceil(across.length / count);
    return range(0, Math.ceil(across.length / size) || 0).map((part) => {
      const cols = range(part * size, Math.min((part + 1) * size, across.length));
      const table = make("table", { className: "grid" }, ...this.tableParts(range(0, down.length), cols));
      for (const cell of table.querySelectorAll("td")) {
        const row = this.cells.get(String(cell.place));
        if (row !== undefined) cell.textContent = this.printedText(row);
      }
      this.cellAt(table, this.place)?.setAttribute("aria-selected", "true");
      return table;
    });
  }

  // Nobody can tap a cell on paper, so there it also says what to do.
  printedText(row) {
    const { phrases, printedAdvice, measure } = this.selection.table.answer;
    const phrase = this.value.name === measure ? phrases[printedAdvice] : undefined;
    const advice = phrase?.texts[phrase.codes[row]];
    return (advice ? `${advice}: ` : "") + shown(this.value, row, 1);
  }
}

// A function from a figure to its share of the full colour. Chances of success share one scale. Anything else is
// scaled to the grid, leaving out its few largest values, which would pale the rest.
function colourScale(value, rows) {
  if (value.name === "psuccess") return (number) => number;
  const sizes = new Float64Array(rows.map((row) => Math.abs(value.numbers[row]) || 0)).sort();
  const reach = sizes[Math.floor(0.98 * (sizes.length - 1))] || sizes.at(-1) || 1;
  return (number) => number / reach;
}
