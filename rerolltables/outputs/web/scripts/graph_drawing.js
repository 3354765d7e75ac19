// Draw a graph as SVG. Its light colours are attributes, so a saved picture has them. The dark ones are in style.css.
//
// A graph is { title, xLabel, yLabel, isPercent, hasBars, xs, series }. Each of `xs` is { label, at, group }: `at` is
// its place on a scale, if there is one, and a line breaks between groups. Each series is { name, values, isShaded }.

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
const [LINE_HEIGHT, LEFT, RIGHT] = [18, 46, 12];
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

// Returns the SVG, and the [x, y] of a point. `chosen` is [series, x], or undefined. A saved picture `hasTitle`.
export function drawGraph(graph, { width, height, chosen, hasTitle }) {
  const isCrowded = graph.series.length > COLOURS.length; // then only the chosen series has a colour
  const lookOf = (number) => (isCrowded ? (number === chosen?.[0] ? 0 : undefined) : number);
  const parts = hasTitle ? [svgText(shortened(graph.title, width / 1.3), 8, 20, "start", INK)] : [];
  parts[0]?.setAttribute("font-size", 15);
  const legend = legendOf(graph, lookOf, width, hasTitle ? 30 : 0);
  const top = legend.bottom + LINE_HEIGHT + 8;
  const bottom = top + height;
  const across = horizontalScale(graph, width);
  const up = verticalScale(graph, top, bottom);

  parts.push(...legend.parts, svgText(shortened(graph.yLabel, width - 8), 4, top - 12));
  for (const { value, label } of up.ticks) {
    const y = up.of(value);
    const stroke = value ? RULE : QUIET_INK;
    parts.push(svgElement("path", { d: `M${LEFT} ${y}H${width - RIGHT}`, stroke, class: value ? "rule" : "axis" }));
    parts.push(svgText(label, LEFT - 6, y + 4, "end"));
  }
  parts.push(...across.labels.map(({ text, x }) => svgText(text, x, bottom + 16, "middle")));
  parts.push(svgText(shortened(graph.xLabel, width - LEFT), (LEFT + width - RIGHT) / 2, bottom + 34, "middle"));

  const thickness = Math.min((0.8 * across.step) / graph.series.length, 60);
  const offset = (number) => (graph.hasBars ? thickness * (number + 0.5 - graph.series.length / 2) : 0);
  const pointOf = (number, at) => [across.of(at) + offset(number), up.of(graph.series[number].values[at])];
  const inOrder = [...graph.series.keys()].sort((a, b) => (a === chosen?.[0]) - (b === chosen?.[0]));
  for (const number of inOrder) {
    const places = [...graph.xs.keys()].filter((at) => Number.isFinite(graph.series[number].values[at]));
    const points = places.map((at) => ({ at, xy: pointOf(number, at), isShaded: graph.series[number].isShaded?.[at] }));
    const look = lookOf(number);
    const shapes = graph.hasBars ? bars(points, thickness, up.of(0)) : line(graph, points, look, up.of(0), across.step);
    const attributes = { color: COLOURS[look] ?? "#aab3bd", class: `series series-${look ?? "other"}` };
    parts.push(svgElement("g", attributes, ...shapes));
  }
  if (chosen && Number.isFinite(graph.series[chosen[0]]?.values[chosen[1]])) {
    const [cx, cy] = pointOf(...chosen);
    parts.push(svgElement("circle", { cx, cy, r: 7, fill: "none", stroke: MARK, "stroke-width": 3, class: "chosen" }));
  }
  const size = { width, height: bottom + 42, viewBox: `0 0 ${width} ${bottom + 42}` };
  const font = { "font-size": 12, "font-family": "system-ui, sans-serif", "aria-hidden": "true" };
  return { svg: svgElement("svg", { ...size, ...font }, ...parts), pointOf };
}

function legendOf({ series, hasBars, xs }, lookOf, width, top) {
  const parts = [];
  let [x, y] = [4, top + 12];
  for (const [number, { name }] of series.entries()) {
    const look = lookOf(number);
    if (look === undefined || series.length < 2) continue;
    const text = shortened(name, Math.min(width - 40, 320));
    const room = textWidth(text) + 44;
    if (x + room > width + 14) [x, y] = [4, y + LINE_HEIGHT];
    const sample = hasBars
      ? [svgElement("rect", { x: x + 8, y: y - 10, width: 14, height: 12, fill: "currentColor" })]
      : [
          stroked(`M${x} ${y - 4}h24`, look, xs.length),
          ...(xs.length > MOST_MARKERS ? [] : [marker([[x + 12, y - 4]], look)]),
        ];
    parts.push(svgElement("g", { color: COLOURS[look], class: `series-${look}` }, ...sample));
    parts.push(svgText(text, x + 28, y, "start", INK));
    x += room;
  }
  return { parts, bottom: parts.length ? y + 9 : top };
}

function horizontalScale({ xs, hasBars }, width) {
  const isScale = !hasBars && xs.length > 1 && xs.every(({ at }) => at !== undefined);
  const places = xs.map(({ at }, number) => (isScale ? at : number));
  const step = (width - LEFT - RIGHT) / xs.length;
  const span = places.at(-1) - places[0] || 1;
  const of = (number) => LEFT + step / 2 + ((places[number] - places[0]) / span) * (xs.length - 1) * step;
  // Numbers are left out until they fit. Names are shortened first, because each matters.
  const room = xs[0].at === undefined && step >= 34 ? step - 6 : 150;
  const labels = [];
  let taken = -Infinity;
  const widest = xs.reduce((most, { label }) => Math.max(most, Math.min(textWidth(label), room) + 5), 0);
  const every = Math.max(Math.ceil(widest / step - 0.02), 1);
  for (let number = 0; number < xs.length; number += every) {
    const text = shortened(xs[number].label, room);
    const half = textWidth(text) / 2;
    if (of(number) - half < taken + 4 || of(number) + half > width) continue;
    labels.push({ text, x: of(number) });
    taken = of(number) + half;
  }
  return { of, step, labels };
}

function verticalScale({ series, isPercent }, top, bottom) {
  const values = series.flatMap((one) => one.values).filter(Number.isFinite);
  const [least, most] = [Math.min, Math.max].map((end) => values.reduce((one, other) => end(one, other), 0));
  const rough = (most - least || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 2.5, 5, 10].find((times) => unit * times >= rough * 0.999);
  const [first, last] = [Math.floor(least / step + 1e-9), Math.max(Math.ceil(most / step - 1e-9), least < 0 ? 0 : 1)];
  const ticks = Array.from({ length: last - first + 1 }, (_, count) => {
    const value = (first + count) * step;
    const number = Number((isPercent ? 100 * value : value).toPrecision(6));
    return { value, label: `${number}${isPercent ? "%" : ""}` };
  });
  return { ticks, of: (value) => bottom - ((value / step - first) / (last - first)) * (bottom - top) };
}

function bars(points, thickness, zero) {
  const width = thickness > 4 ? thickness - 1 : thickness;
  return points.map(({ xy: [x, y], isShaded }) => {
    const box = { x: x - width / 2, y: Math.min(y, zero), width, height: Math.abs(zero - y) };
    return svgElement("rect", { ...box, fill: "currentColor", opacity: isShaded === false ? 0.28 : 1 });
  });
}

function line({ xs }, points, look, zero, step) {
  const isJoined = (place) => place > 0 && xs[points[place - 1].at].group === xs[points[place].at].group;
  const path = points.map(({ xy }, place) => `${isJoined(place) ? "L" : "M"}${xy.join(" ")}`).join("");
  const shade = points
    .filter(({ isShaded }) => isShaded)
    .map(({ xy: [x, y] }) => `M${x - step / 2} ${zero}V${y}h${step}V${zero}z`);
  const shapes = [stroked(path, look, xs.length)];
  if (shade.length)
    shapes.unshift(svgElement("path", { d: shade.join(""), fill: "currentColor", opacity: 0.2, class: "hits" }));
  const alone = points.filter((_, place) => !isJoined(place) && !(place + 1 < points.length && isJoined(place + 1)));
  const marked = xs.length <= MOST_MARKERS && look !== undefined ? points : alone;
  return [
    ...shapes,
    marker(
      marked.map(({ xy }) => xy),
      look ?? 0,
    ),
  ];
}

// With too many points for markers, lines differ in their dashes.
function stroked(d, look, points) {
  const dashes = points > MOST_MARKERS ? DASHES[(look ?? 0) % DASHES.length] : "";
  const width = look === undefined ? 1 : 2.2;
  return svgElement("path", {
    d,
    fill: "none",
    stroke: "currentColor",
    "stroke-width": width,
    "stroke-dasharray": dashes || "none",
  });
}

function marker(points, look) {
  const d = points.map((xy) => `M${xy.join(" ")}${MARKERS[look % MARKERS.length]}`).join("");
  return svgElement("path", { d, fill: "currentColor" });
}
