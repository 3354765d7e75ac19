// Some rows of a table, laid out by its keys. The grid, the graph and the printout are all drawn from this.

import { make } from "./dom.js";
import { shown } from "./table.js";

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

  // A line's name, like "d20, advantage".
  nameAt(place) {
    return this.keys.map((key) => shown(key, this.samples[place]) || "none").join(", ");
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

export class Layout {
  // The keys in `down` and `across` vary, and every other key has its chosen value.
  constructor(selection, down, across) {
    this.rows = selection.rowsAlong([...down, ...across]);
    this.sides = [new Side(down, this.rows), new Side(across, this.rows)];
    this.cells = new Map(this.rows.map((row) => [String(this.placeOf((key) => key.codes[row])), row]));
  }

  // A place is [line down, line across].
  placeOf(codeOf) {
    return this.sides.map((side) => side.placeOf(codeOf));
  }

  rowAt(place) {
    return this.cells.get(String(place));
  }

  codesAt(place) {
    return this.sides.flatMap((side, at) => side.codesAt(place[at]));
  }

  // The head and the body of a table of some lines. `cellAt` makes the cell for a place.
  tableParts(rows, cols, cellAt) {
    const [down, across] = this.sides;
    const text = (side, depth, place) => shown(side.keys[depth], side.samples[place]);
    const corner = (words, colSpan) => make("th", { className: "corner outer", colSpan }, words);
    const label = (depth, properties, words) => {
      const heading = make("th", properties, make("span", {}, words));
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
      const cells = cols.map((col) => cellAt([row, col]));
      return make("tr", { className }, ...(labels.length ? labels : [make("th")]), ...cells);
    });
    return [make("thead", {}, ...head), make("tbody", {}, ...body)];
  }
}
