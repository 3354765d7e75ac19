// What the reader has chosen, kept in the address after "#" so that a view can be bookmarked and shared.

const LAYOUT_SLOTS = { rows: "Down", rows2: "then by", cols: "Across", cols2: "then by" };
const SHOWN_WHOLE_UP_TO = 2500;

function defaultView(table) {
  const view = { value: (table.named(table.layout.values) ?? table.results[0])?.name ?? "" };
  for (const side of ["rows", "cols"]) {
    const names = table.layout[side].filter((name) => table.axes.includes(table.named(name))).slice(-2);
    [view[side] = "", view[`${side}2`] = ""] = names;
  }
  // A large, full grid opens on one readable slice: no rerolls where that is a choice, else the first value.
  const combinations = table.axes.reduce((product, axis) => product * axis.levels.length, 1);
  if (table.length > SHOWN_WHOLE_UP_TO && combinations === table.length) {
    const innermost = [view.rows2 || view.rows, view.cols2 || view.cols];
    for (const axis of table.axes.filter((column) => !innermost.includes(column.name))) {
      view[`at.${axis.name}`] = (axis.levels.find((level) => level.text === "0") ?? axis.levels[0]).text || "none";
    }
  }
  return view;
}

function readView(table) {
  const saved = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = "value" in saved ? saved : { ...defaultView(table), ...saved };
  if (!table.results.includes(table.named(view.value))) view.value = defaultView(table).value;
  return view;
}

function saveView(view) {
  const entries = Object.entries(view).filter(([key, value]) => value !== "" || key === "value");
  history.replaceState(null, "", `#${new URLSearchParams(entries)}`);
}

// The place of the value that an axis is held at, or -1.
function heldAt(view, axis) {
  return axis.levels.findIndex((level) => (level.text || "none") === view[`at.${axis.name}`]);
}

function rowsAtHeldValues(table, view) {
  let rows = Array.from({ length: table.length }, (_, row) => row);
  for (const axis of table.axes) {
    const place = heldAt(view, axis);
    if (place >= 0) rows = rows.filter((row) => axis.codes[row] === place);
  }
  return rows;
}

function rowsInRange(table, view, rows) {
  const bound = (text, otherwise) =>
    Number.isFinite(parseFloat(text)) ? Number((parseFloat(text) / 100).toPrecision(14)) : otherwise;
  const [least, most] = [bound(view.min, -Infinity), bound(view.max, Infinity)];
  return table.chance
    ? rows.filter((row) => table.chance.numbers[row] >= least && table.chance.numbers[row] <= most)
    : rows;
}
