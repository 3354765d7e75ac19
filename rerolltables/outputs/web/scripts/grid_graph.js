// The graph of the grid. It shares the one selection: a point is a cell.

import { byId, range } from "./dom.js";
import { Graph } from "./graph.js";
import { shown } from "./table.js";

const MOST_BARS = 60;
const MOST_LINES = 100;
const MOST_POINTS = 1000;
const MOST_NAMED = 10; // series in a legend

export class GridGraph {
  // `choose` takes a place in the grid, and whether the arrow keys chose it.
  constructor(choose) {
    this.graph = new Graph(byId("graph"), (point, isByKeys) => choose(this.placeOf(point), isByKeys));
  }

  show({ layout, place, value }) {
    const along = alongX(layout.sides);
    const [xSide, seriesSide] = [layout.sides[along], layout.sides[1 - along]];
    if (xSide.length < 2) return this.graph.show(null);
    const xs = around(place[along], xSide.length, MOST_POINTS);
    const lines = around(place[1 - along], seriesSide.length, MOST_LINES);
    this.placeOf = ([series, at]) => (along ? [lines[series], xs[at]] : [xs[at], lines[series]]);
    const rowAt = (point) => layout.rowAt(this.placeOf(point));
    const labelled = (side, line) => side.keys.map((key) => nameOf(key, side.samples[line])).join(", ");
    const xLabel = xSide.keys.map((key) => key.label).join(", ");
    const graph = {
      title: `${value.label} by ${xLabel.toLowerCase()}. ${byId("grid-held").textContent}`.trim(),
      xLabel,
      yLabel: value.label,
      isPercent: value.style === "percent",
      hasBars: !isNumbers(xSide) && xs.length * lines.length <= MOST_BARS && lines.length <= MOST_NAMED,
      xs: xs.map((line) => pointAlong(xSide, line)),
      series: lines.map((line, series) => ({
        name: labelled(seriesSide, line),
        values: xs.map((_, at) => value.numbers[rowAt([series, at])]),
      })),
      words: ([series, at]) => {
        const names = [labelled(seriesSide, lines[series]), labelled(xSide, xs[at])].filter(Boolean);
        return `${names.join(", ")}: ${shown(value, rowAt([series, at]), 1)}`;
      },
    };
    const chosen = [lines.indexOf(place[1 - along]), xs.indexOf(place[along])];
    this.graph.show(graph, chosen.includes(-1) ? undefined : chosen);
  }
}

// A value alone if it speaks for itself, like "advantage" or "d20", and otherwise after its label.
function nameOf(key, row) {
  const text = shown(key, row) || "none";
  return /^[-+]?[\d.]+[+x]?$|^none$/.test(text) ? `${key.label.toLowerCase()} ${text}` : text;
}

function isNumbers({ keys, length }) {
  return length > 2 && keys.length > 0 && keys.at(-1).style !== "text";
}

// Which side of the grid goes along x: 1 for across, which is usual, and 0 for down.
function alongX([down, across]) {
  if (down.length < 2 || across.length < 2) return Number(across.length >= down.length);
  const isScale = (side) => isNumbers(side) && side.keys.length === 1;
  if (isScale(down) && (!isNumbers(across) || down.length > Math.max(across.length, MOST_NAMED))) return 0;
  return Number(isNumbers(across) || across.length > MOST_NAMED);
}

function pointAlong(side, line) {
  const [row, inner] = [side.samples[line], side.keys.at(-1)];
  const number = parseFloat(inner.levels[inner.codes[row]].text);
  const isScale = side.keys.length === 1 && isNumbers(side) && Number.isFinite(number);
  const group = side.keys.length > 1 ? side.keys[0].codes[row] : 0;
  return { label: side.nameAt(line), at: isScale ? number : undefined, group };
}

// At most `most` lines, with the chosen one among them.
function around(chosen = 0, length, most) {
  const first = chosen - (chosen % most);
  return range(first, Math.min(first + most, length));
}
