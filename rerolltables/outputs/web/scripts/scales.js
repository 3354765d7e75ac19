// The scales of a graph, and the wrapping of its words. These functions are pure: `measure` gives a text's width.

export const [LEFT, RIGHT] = [46, 12];

const MOST_LINES = 3; // of a name under the graph

// Each of `xs` is { label, at }, where `at` is its place on a scale of numbers, if it has one. A graph with `hasNames`
// needs every label, so it `isReadable` only if they all fit. Of numbers, only as many are shown as fit.
export function horizontalScale({ xs, hasBars, hasNames }, width, measure) {
  const isScale = !hasBars && xs.length > 1 && xs.every(({ at }) => Number.isFinite(at));
  const places = xs.map(({ at }, number) => (isScale ? at / 2 : number)); // halved, so that no span overflows
  const step = Math.max(width - LEFT - RIGHT, 1) / Math.max(xs.length, 1);
  const span = places.at(-1) - places[0] || 1;
  const of = (number) => LEFT + step / 2 + ((places[number] - places[0]) / span) * (xs.length - 1) * step;
  if (hasNames) {
    const labels = xs.map(({ label }, number) => ({ lines: wrapped(label, step - 4, measure), x: of(number) }));
    const fits = ({ lines }) => lines.length <= MOST_LINES && lines.every((line) => measure(line) <= step - 4);
    return { of, step, labels, isReadable: xs.length > 0 && labels.every(fits) };
  }
  const widest = xs.reduce((most, { label }) => Math.max(most, measure(label) + 5), 0);
  const every = Math.max(Math.ceil(widest / step - 0.02), 1);
  const labels = [];
  let taken = -Infinity;
  for (let number = 0; number < xs.length; number += every) {
    const half = measure(xs[number].label) / 2;
    if (of(number) - half < taken + 4 || of(number) + half > width) continue;
    labels.push({ lines: [xs[number].label], x: of(number) });
    taken = of(number) + half;
  }
  return { of, step, labels, isReadable: xs.length > 0 };
}

// It includes 0, and has about five round steps.
export function verticalScale({ series, isPercent }, top, bottom) {
  const values = series.flatMap((one) => one.values).filter(Number.isFinite);
  const [least, most] = [Math.min, Math.max].map((end) => values.reduce((one, other) => end(one, other), 0));
  const range = most / 5 - least / 5;
  const rough = range > 1e-300 ? range : 0.2;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 2.5, 5, 10].find((times) => unit * times >= rough * 0.999);
  const first = Math.floor(least / step + 1e-9);
  const last = Math.max(Math.ceil(most / step - 1e-9), first + 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, count) => {
    const value = (first + count) * step;
    const number = Number((isPercent ? 100 * value : value).toPrecision(6));
    const text = String(number).length > 6 ? number.toExponential().replace("+", "") : number;
    return { value, label: `${text}${isPercent ? "%" : ""}` };
  });
  return { ticks, of: (value) => bottom - ((value / step - first) / (last - first)) * (bottom - top) };
}

// Lines that each fit into `room`, unless one word is wider.
export function wrapped(text, room, measure) {
  const lines = [];
  for (const word of text.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    if (lines.length && measure(`${lines.at(-1)} ${word}`) <= room) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}
