// Draw a graph as SVG. Its light colours are attributes, so a saved picture has them. The dark ones are in style.css.
//
// A graph is { title, about, xLabel, yLabel, isPercent, hasBars, hasNames, xs, series }. scales.js says what `xs` are.
// Each of at most ten series is { name, values, isShaded }. `about` is all else that a saved picture has to say.

import { LEFT, RIGHT, horizontalScale, verticalScale, wrapped } from "./scales.js";

// The same colours as in a workbook and a chart. Markers differ too.
const COLOURS = document.body.dataset.colours.split(" ");
const MARKERS = [
  "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0",
  "m-3-3h6v6h-6z",
  "m0-4.2 4.2 4.2-4.2 4.2-4.2-4.2z",
  "m0-4 4 7h-8z",
  "m0 4 4-7h-8z",
];
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 2"];
const [INK, QUIET_INK, RULE, MARK] = ["#17212b", "#525f6b", "#dbe0e6", "#c2410c"];
const FONT = "12px system-ui, sans-serif";
const [LINE_HEIGHT, LABEL_HEIGHT, TITLE_SIZE] = [18, 14, 15];
const MOST_MARKERS = 30;

const measurer = document.createElement("canvas").getContext("2d");
measurer.font = FONT;

function svgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function svgText(text, x, y, anchor = "start", fill = QUIET_INK) {
  return svgElement("text", { x, y, fill, "text-anchor": anchor, class: fill === INK ? "ink" : "" }, text);
}

function textWidth(text) {
  return measurer.measureText(text).width;
}

function shortened(text, room) {
  let letters = [...text.replace(/\p{Cc}/gu, " ").slice(0, 200)];
  while (letters.length > 1 && textWidth(letters.join("")) > room) letters = [...letters.slice(0, -2), "…"];
  return letters.join("");
}

export function isReadable(graph, width) {
  return horizontalScale(graph, width, textWidth).isReadable;
}

// Returns the SVG, and the [x, y] of a point. `chosen` is [series, x], or undefined. A saved picture `hasTitle`.
export function drawGraph(graph, { width, height, chosen, hasTitle }) {
  const parts = hasTitle ? headingOf(graph, width, chosen) : [];
  const legend = legendOf(graph, width, hasTitle ? 12 + parts.length * LINE_HEIGHT : 0);
  const top = legend.bottom + LINE_HEIGHT + 8;
  const bottom = top + height;
  const across = horizontalScale(graph, width, textWidth);
  const up = verticalScale(graph, top, bottom);

  parts.push(...legend.parts, svgText(shortened(graph.yLabel, width - 8), 4, top - 12));
  for (const { value, label } of up.ticks) {
    const y = up.of(value);
    const stroke = value ? RULE : QUIET_INK;
    parts.push(svgElement("path", { d: `M${LEFT} ${y}H${width - RIGHT}`, stroke, class: value ? "rule" : "axis" }));
    parts.push(svgText(label, LEFT - 6, y + 4, "end"));
  }
  for (const { lines, x } of across.labels) {
    parts.push(...lines.map((text, line) => svgText(text, x, bottom + 16 + line * LABEL_HEIGHT, "middle")));
  }
  const foot = bottom + 20 + LABEL_HEIGHT * Math.max(1, ...across.labels.map(({ lines }) => lines.length));
  parts.push(svgText(shortened(graph.xLabel, width - LEFT), (LEFT + width - RIGHT) / 2, foot, "middle"));

  const thickness = Math.min((0.8 * across.step) / graph.series.length, 60);
  const offset = (number) => (graph.hasBars ? thickness * (number + 0.5 - graph.series.length / 2) : 0);
  const pointOf = (number, at) => [across.of(at) + offset(number), up.of(graph.series[number].values[at])];
  const inOrder = [...graph.series.keys()].sort((a, b) => (a === chosen?.[0]) - (b === chosen?.[0]));
  for (const number of inOrder) {
    const places = [...graph.xs.keys()].filter((at) => Number.isFinite(graph.series[number].values[at]));
    const points = places.map((at) => ({ at, xy: pointOf(number, at), isShaded: graph.series[number].isShaded?.[at] }));
    const zero = up.of(0);
    const shapes = graph.hasBars ? bars(points, thickness, zero) : line(graph, points, number, zero, across.step);
    const attributes = { color: COLOURS[number % COLOURS.length], class: `series series-${number}` };
    parts.push(svgElement("g", attributes, ...shapes));
  }
  if (chosen && Number.isFinite(graph.series[chosen[0]]?.values[chosen[1]])) {
    const [cx, cy] = pointOf(...chosen);
    parts.push(svgElement("circle", { cx, cy, r: 7, fill: "none", stroke: MARK, "stroke-width": 3, class: "chosen" }));
  }
  const size = { width, height: foot + 8, viewBox: `0 0 ${width} ${foot + 8}` };
  const font = { "font-size": 12, "font-family": "system-ui, sans-serif", "aria-hidden": "true" };
  return { svg: svgElement("svg", { ...size, ...font }, ...parts), pointOf };
}

// The title, what was asked, and the chosen point, on as many lines as they take.
function headingOf(graph, width, chosen) {
  const title = wrapped(graph.title, ((width - 16) * 12) / TITLE_SIZE, textWidth);
  const point = chosen ? `The ring marks ${graph.words(chosen)}.` : "";
  const lines = [...title, ...wrapped(`${graph.about ?? ""} ${point}`, width - 16, textWidth)];
  return lines.map((text, line) => {
    const element = svgText(text, 8, 20 + line * LINE_HEIGHT, "start", line < title.length ? INK : QUIET_INK);
    if (line < title.length) element.setAttribute("font-size", TITLE_SIZE);
    return element;
  });
}

function legendOf({ series, hasBars, xs }, width, top) {
  const parts = [];
  let [x, y] = [4, top + 12];
  for (const [look, { name }] of series.length > 1 ? series.entries() : []) {
    const lines = wrapped(name, width - 44, textWidth).map((text) => shortened(text, width - 44));
    const room = lines.length > 1 ? width : textWidth(lines[0] ?? "") + 44;
    if (x > 4 && x + room > width + 14) [x, y] = [4, y + LINE_HEIGHT];
    const sample = hasBars
      ? [svgElement("rect", { x: x + 8, y: y - 10, width: 14, height: 12, fill: "currentColor" })]
      : [
          stroked(`M${x} ${y - 4}h24`, look, xs.length),
          ...(xs.length > MOST_MARKERS ? [] : [marker([[x + 12, y - 4]], look)]),
        ];
    parts.push(svgElement("g", { color: COLOURS[look % COLOURS.length], class: `series-${look}` }, ...sample));
    parts.push(...lines.map((text, line) => svgText(text, x + 28, y + line * LABEL_HEIGHT, "start", INK)));
    [x, y] = [x + room, y + Math.max(lines.length - 1, 0) * LABEL_HEIGHT];
  }
  return { parts, bottom: parts.length ? y + 9 : top };
}

function bars(points, thickness, zero) {
  const width = thickness > 4 ? thickness - 1 : thickness;
  return points.map(({ xy: [x, y], isShaded }) => {
    const box = { x: x - width / 2, y: Math.min(y, zero), width, height: Math.abs(zero - y) };
    return svgElement("rect", { ...box, fill: "currentColor", opacity: isShaded === false ? 0.28 : 1 });
  });
}

function line({ xs }, points, look, zero, step) {
  const path = points.map(({ xy }, place) => `${place ? "L" : "M"}${xy.join(" ")}`).join("");
  const shade = points
    .filter(({ isShaded }) => isShaded)
    .map(({ xy: [x, y] }) => `M${x - step / 2} ${zero}V${y}h${step}V${zero}z`);
  const shapes = [stroked(path, look, xs.length)];
  if (shade.length)
    shapes.unshift(svgElement("path", { d: shade.join(""), fill: "currentColor", opacity: 0.2, class: "hits" }));
  const marked = points.length <= MOST_MARKERS ? points.map(({ xy }) => xy) : [];
  return [...shapes, marker(marked, look)];
}

// With too many points for markers, lines differ in their dashes.
function stroked(d, look, points) {
  const dashes = points > MOST_MARKERS ? DASHES[look % DASHES.length] : "";
  return svgElement("path", {
    d,
    fill: "none",
    stroke: "currentColor",
    "stroke-width": 2.2,
    "stroke-dasharray": dashes || "none",
  });
}

function marker(points, look) {
  const d = points.map((xy) => `M${xy.join(" ")}${MARKERS[look % MARKERS.length]}`).join("");
  return svgElement("path", { d, fill: "currentColor" });
}
