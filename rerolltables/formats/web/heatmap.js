// The pivot as a heat map. Only the cells in sight are drawn, so a grid of any size scrolls freely.

const CELL_HEIGHT = 26;
const CELL_PADDING = 14;

// Number the distinct combinations of some axes, in order. Returns a row of each, and the number for every row.
function combine(axes, rows) {
  const places = new Float64Array(rows.length);
  let count = Math.min(rows.length, 1);
  for (const { codes, levels } of axes) {
    for (let at = 0; at < rows.length; at++) places[at] = places[at] * levels.length + codes[rows[at]];
    const ranks = [];
    for (const key of places) ranks[key] = 0;
    count = 0;
    for (const key of Float64Array.from(Object.keys(ranks)).sort()) ranks[key] = count++;
    for (let at = 0; at < rows.length; at++) places[at] = ranks[places[at]];
  }
  const samples = new Int32Array(count);
  for (let at = 0; at < rows.length; at++) samples[places[at]] = rows[at];
  return { axes, samples, places };
}

// An axis that still varies within a cell goes down as well: rows are never averaged.
function pivot(table, view, rows) {
  const used = new Set();
  const side = (...names) =>
    names
      .map(table.named)
      .filter((axis) => table.axes.includes(axis) && heldAt(view, axis) < 0 && !used.has(axis) && used.add(axis));
  const [down, across] = [side(view.rows, view.rows2), side(view.cols, view.cols2)];
  const others = table.axes.filter((axis) => !used.has(axis) && heldAt(view, axis) < 0);
  const cells = others.length && combine([...down, ...across], rows);
  const added = others.filter((axis) =>
    rows.some((row, at) => axis.codes[row] !== axis.codes[cells.samples[cells.places[at]]]),
  );
  const grid = { down: combine([...added, ...down], rows), across: combine(across, rows), added, cells: new Map() };
  const value = table.named(view.value).cells;
  rows.forEach((row, at) => {
    const key = grid.down.places[at] * grid.across.samples.length + grid.across.places[at];
    if (!grid.cells.has(key)) grid.cells.set(key, row);
    else if (value[grid.cells.get(key)] !== value[row]) grid.ambiguous = true;
  });
  return grid;
}

class HeatMap {
  constructor(table) {
    this.table = table;
    this.box = byId("map");
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("keydown", (event) => this.move(event));
    for (const name of ["pointermove", "click"]) this.box.addEventListener(name, (event) => this.point(event.target));
    addEventListener("resize", () => this.draw());
  }

  show(view, rows, matching) {
    // Sorting the list or moving the range of chances leaves the grid as it is.
    const layout = JSON.stringify({ ...view, sort: "", min: "", max: "" });
    if (layout !== this.layout) this.layOut(view, rows);
    this.layout = layout;
    this.matching = new Uint8Array(this.table.length);
    for (const row of matching) this.matching[row] = 1;
    this.draw();
  }

  layOut(view, rows) {
    this.value = this.table.named(view.value);
    this.grid = this.value && rows.length ? pivot(this.table, view, rows) : null;
    if (this.grid?.ambiguous) this.grid = null;
    byId("pivot").hidden = !this.grid;
    if (!this.grid) return;
    // Chances share one scale. Anything else leaves out its few largest values, which would pale the rest.
    const sizes =
      this.value === this.table.chance
        ? [1]
        : new Float64Array(rows.map((row) => Math.abs(this.value.numbers[row]) || 0)).sort();
    this.reach = sizes[Math.floor(0.98 * (sizes.length - 1))] || sizes.at(-1) || 1;
    this.describe(view);
    this.measure(sizes.at(-1));
    this.chosen = null;
    byId("details").replaceChildren();
  }

  describe(view) {
    const names = (axes) => axes.map((axis) => axis.label.toLowerCase()).join(", ");
    const held = this.table.axes.filter((axis) => heldAt(view, axis) >= 0);
    const { down, across, added } = this.grid;
    byId("map-title").textContent = [
      this.value.label,
      ...held.map((axis) => `${names([axis])} ${axis.levels[heldAt(view, axis)].shown}`),
    ].join(", ");
    byId("map-note").textContent = [
      down.axes.length && `Down: ${names(down.axes)}.`,
      across.axes.length && `Across: ${names(across.axes)}.`,
      added.length && `Rows are never averaged, so ${names(added)} went down too.`,
      "Darker is larger.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  measure(largest) {
    const { down, across } = this.grid;
    const { fontSize, fontFamily } = getComputedStyle(byId("map-table"));
    const ruler = make("canvas").getContext("2d");
    const width = (text, weight) => {
      ruler.font = `${weight} ${fontSize} ${fontFamily}`;
      return Math.ceil(ruler.measureText(text).width) + CELL_PADDING;
    };
    const longest = (axis) => axis.levels.reduce((most, { shown }) => (shown.length >= most.length ? shown : most), "");
    const labelWidth = (axis) => width(`${longest(axis)} `, "bold");
    const sample = this.value.style === "percent" ? `${(largest * 100).toFixed(1)}%` : largest.toFixed(2);
    this.labelWidths = down.axes.map(labelWidth);
    this.cellWidth = Math.max(width(`-${sample}`, ""), ...across.axes.map(labelWidth));
    this.left = this.labelWidths.reduce((sum, width) => sum + width, 0);
    this.top = CELL_HEIGHT * across.axes.length;
    byId("map-extent").style.width = `${this.left + this.cellWidth * across.samples.length}px`;
    byId("map-extent").style.height = `${this.top + CELL_HEIGHT * down.samples.length}px`;
  }

  // The rows and columns in sight, each as the first and the one after the last.
  sight() {
    const span = (scrolled, room, size, count) => {
      const first = Math.min(Math.ceil((scrolled - 1) / size), count - 1);
      return [Math.max(first, 0), Math.min(first + Math.max(Math.ceil(room / size), 1), count)];
    };
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.box;
    return [
      span(scrollTop, clientHeight - this.top, CELL_HEIGHT, this.grid.down.samples.length),
      span(scrollLeft, clientWidth - this.left, this.cellWidth, this.grid.across.samples.length),
    ];
  }

  draw() {
    if (!this.grid) return;
    const { down, across } = this.grid;
    const [rows, cols] = this.sight().map(([first, stop]) =>
      Array.from({ length: stop - first }, (_, at) => first + at),
    );
    const label = (axis, row, scope) => make("th", { scope, title: axis.label }, shown(axis, row));
    const widths = [...this.labelWidths, ...cols.map(() => this.cellWidth)];
    const head = across.axes.map((axis) =>
      make("tr", {}, ...down.axes.map(() => make("th")), ...cols.map((col) => label(axis, across.samples[col], "col"))),
    );
    const body = rows.map((row) =>
      make(
        "tr",
        {},
        ...down.axes.map((axis) => label(axis, down.samples[row], "row")),
        ...cols.map((col) => this.cell(row, col)),
      ),
    );
    byId("map-table").style.width = `${widths.reduce((sum, width) => sum + width, 0)}px`;
    byId("map-table").replaceChildren(
      make("colgroup", {}, ...widths.map((width) => make("col", { style: `width: ${width}px` }))),
      make("thead", {}, ...head),
      make("tbody", {}, ...body),
    );
  }

  rowAt(down, across) {
    return this.grid.cells.get(down * this.grid.across.samples.length + across);
  }

  cell(down, across) {
    const row = this.rowAt(down, across);
    const cell = make("td", { place: [down, across] });
    if (this.matching[row]) {
      const share = Math.max(-1, Math.min(1, this.value.numbers[row] / this.reach || 0));
      const darkest = share < 0 ? [240, 140, 40] : [60, 145, 212];
      cell.style.background = `rgb(${darkest.map((part) => 255 + (part - 255) * Math.abs(share))})`;
      cell.style.color = "#000";
      cell.textContent = shown(this.value, row, 1);
    }
    cell.classList.toggle("chosen", String(this.chosen) === String(cell.place));
    return cell;
  }

  point(cell) {
    if (!cell.place || String(cell.place) === String(this.chosen)) return;
    this.box.querySelector(".chosen")?.classList.remove("chosen");
    cell.classList.add("chosen");
    this.choose(cell.place);
  }

  choose(place) {
    this.chosen = place;
    const row = this.rowAt(...place);
    const figures = (column) => [make("dt", {}, column.label), make("dd", {}, shown(column, row, 4) || "none")];
    byId("details").replaceChildren(...(row === undefined ? [] : this.table.columns.flatMap(figures)));
  }

  move(event) {
    const steps = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-10, 0],
      PageDown: [10, 0],
      Home: [0, -Infinity],
      End: [0, Infinity],
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    const counts = [this.grid.down.samples.length, this.grid.across.samples.length];
    const within = (place, side) => Math.max(0, Math.min(counts[side] - 1, place + steps[event.key][side]));
    const [down, across] = this.chosen?.map(within) ?? this.sight().map(([first]) => first);
    const reveal = (scrolled, room, size, place) =>
      Math.min(Math.max(scrolled, (place + 1 - Math.floor(room / size)) * size), place * size);
    this.box.scrollTop = reveal(this.box.scrollTop, this.box.clientHeight - this.top, CELL_HEIGHT, down);
    this.box.scrollLeft = reveal(this.box.scrollLeft, this.box.clientWidth - this.left, this.cellWidth, across);
    this.choose([down, across]);
    this.draw();
  }
}
