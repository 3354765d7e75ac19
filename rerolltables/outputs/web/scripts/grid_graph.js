// The graph of the grid. One key goes along x, and the others make the series. A point is a cell.

import { byId, listed } from "./dom.js";
import { Graph } from "./graph.js";
import { Layout } from "./layout.js";
import { Selection } from "./selection.js";
import { resultFor, shown } from "./table.js";

const MOST_BARS = 60;
const MOST_SERIES = 10;
const MOST_POINTS = 1000;

export class GridGraph {
  // `choose` takes a new selection, and whether the arrow keys made it.
  constructor(choose) {
    this.graph = new Graph(byId("graph"), (graph, point, isByKeys) => choose(graph.selectionAt(point), isByKeys));
  }

  // Numbers are drawn as lines, by the key that has most. Names are drawn as bars, by any key whose names fit.
  show(view) {
    const { selection } = view;
    const inGrid = [...view.across.toReversed(), ...view.down.toReversed()];
    const rows = selection.rowsAlong(inGrid);
    const counts = new Map(inGrid.map((key) => [key, new Set(rows.map((row) => key.codes[row])).size]));
    const keys = inGrid.filter((key) => counts.get(key) > 1);
    const longestFirst = keys.toSorted((a, b) => counts.get(b) - counts.get(a));
    const scale = longestFirst.find((key) => holdsNumbers(key) && counts.get(key) > 2);
    const choices = scale ? [scale] : longestFirst.filter((key) => counts.get(key) <= MOST_BARS);
    const others = (x) => keys.filter((key) => key !== x).toReversed();
    const graphs = selection.table.answer.card ? [] : choices.map((x) => graphOf(view, x, others(x), !scale));
    // Bars by one key hide most of a grid whose other key is too long to draw.
    this.graph.show(...graphs.filter(({ share }) => scale || share >= 0.5));
  }
}

function graphOf({ selection, value: inCells }, x, others, hasBars) {
  const { table } = selection;
  const value = resultFor(table, inCells, selection.row);
  // The outer keys are held at their chosen values until the series are few enough.
  let layout = new Layout(selection, others, [x]);
  const most = hasBars ? Math.min(MOST_SERIES, Math.floor(MOST_BARS / layout.sides[1].length)) : MOST_SERIES;
  while (layout.sides[0].length > most && layout.sides[0].keys.length > 1) {
    layout = new Layout(selection, layout.sides[0].keys.slice(1), [x]);
  }
  const [down, across] = layout.sides;
  const place = layout.placeOf((key) => selection.codes.get(key));
  const [lines, xs] = [spread(down.length, most, place[0]), spread(across.length, MOST_POINTS, place[1])];
  const rowAt = ([series, at]) => layout.rowAt([lines[series], xs[at]]);
  const labelled = (side, line) => side.keys.map((key) => nameOf(key, side.samples[line])).join(", ");
  const heldWords = (keys) => {
    const words = keys.map((key) => `${key.label.toLowerCase()} ${selection.level(key).shown || "none"}`);
    return words.length ? `For ${listed(words)}.` : "";
  };
  const isHeld = (key) => key !== x && !down.keys.includes(key);
  const labels = down.keys.map((key) => key.label.toLowerCase());
  const leftOut = lines.length < down.length ? `It has ${lines.length} of the ${down.length} values of ${labels}.` : "";
  const chosen = [lines.indexOf(place[0]), xs.indexOf(place[1])];
  const names = table.subjects.flatMap(({ keys }) => keys.map(table.named)).filter((key) => !table.keys.includes(key));
  const about = [
    heldWords([...names, ...table.keys.filter(isHeld)]),
    table.fixed,
    leftOut,
    byId("filtered").textContent,
  ];
  return {
    title: `${value.label} by ${listed([x.label.toLowerCase(), ...labels])}`,
    about: [`${table.title}.`, ...about, ...table.assumed, table.notes].join(" "),
    caption: `${heldWords(others.filter(isHeld))} ${leftOut}`.trim(),
    share: lines.length / down.length,
    xLabel: x.label,
    yLabel: value.label,
    isPercent: value.style === "percent",
    hasBars,
    hasNames: hasBars,
    xs: xs.map((line) => ({
      label: across.nameAt(line),
      at: parseFloat(x.levels[x.codes[across.samples[line]]].text),
    })),
    series: lines.map((line, series) => ({
      name: labelled(down, line),
      values: xs.map((_, at) => value.numbers[rowAt([series, at])]),
    })),
    chosen: chosen.includes(-1) || rowAt(chosen) === undefined ? undefined : chosen,
    selectionAt: (point) => Selection.ofRow(table, rowAt(point)),
    words: ([series, at]) => {
      const names = [labelled(down, lines[series]), labelled(across, xs[at])].filter(Boolean);
      return `${names.join(", ")}: ${shown(value, rowAt([series, at]), 1)}`;
    },
  };
}

// A value alone if it speaks for itself, like "advantage" or "d20", and otherwise after its label.
function nameOf(key, row) {
  const text = shown(key, row) || "none";
  return /^[-+]?[\d.]+[+x]?$|^none$/.test(text) ? `${key.label.toLowerCase()} ${text}` : text;
}

// Whether its values are numbers in rising order. An empty one, which stands for none or all, may come last.
function holdsNumbers({ levels }) {
  const numbers = levels
    .filter(({ text }, at) => text || at < levels.length - 1)
    .map(({ text }) => Number(text || NaN));
  return numbers.every((number, at) => number > (numbers[at - 1] ?? -Infinity));
}

// At most `most` of some lines, evenly spaced, with the chosen one in place of its nearest.
function spread(length, most, chosen) {
  const count = Math.min(length, most);
  const lines = Array.from({ length: count }, (_, at) => Math.round((at * (length - 1)) / Math.max(count - 1, 1)));
  return chosen === undefined
    ? lines
    : lines.with(Math.round((chosen * (count - 1)) / Math.max(length - 1, 1)), chosen);
}
