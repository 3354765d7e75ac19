// The rows within a range of chances, sorted and a page at a time.

import { byId, counted, make } from "./dom.js";
import { cellText, csvOf, shown } from "./table.js";

const PAGE_ROWS = 25;

export class RowList {
  // `change` takes some settings, and `chooseRow` a row.
  constructor(change, chooseRow) {
    this.change = change;
    this.chooseRow = chooseRow;
    for (const name of ["min", "max", "scope"]) {
      byId(name).oninput = ({ target }) => change({ [name]: target.value }, name === "scope" ? null : target);
    }
    byId("rows").ontoggle = () => this.draw();
    byId("previous").onclick = () => this.turnTo(this.first - PAGE_ROWS);
    byId("next").onclick = () => this.turnTo(this.first + PAGE_ROWS);
    byId("download-rows").onclick = () => downloadRows(this.table, this.rows, `${this.table.name}-rows.csv`);
  }

  // `gridRows` are the rows in the grid. Without a grid, they are undefined and every row is listed.
  show(table, view, gridRows) {
    const { min = "", max = "", scope = "", sort } = view.settings;
    const listedNow = JSON.stringify([min, max, scope, sort, view.slots, gridRows?.[0]]);
    if (table !== this.table || listedNow !== this.listed) this.rows = null;
    Object.assign(this, { table, view, gridRows, listed: listedNow });
    for (const [name, text] of Object.entries({ min, max, scope })) {
      if (byId(name).value !== text) byId(name).value = text;
    }
    byId("min").parentElement.hidden = byId("max").parentElement.hidden = !table.chance;
    byId("scope").parentElement.hidden = !gridRows || gridRows.length === table.length;
    if (min || max || !gridRows) byId("rows").open = true;
    this.draw();
  }

  // Nothing is sorted or drawn while the list is closed.
  draw() {
    if (!byId("rows").open || !this.table) return;
    const { table, view } = this;
    if (!this.rows) {
      const isWhole = !this.gridRows || view.settings.scope === "all";
      const candidates = isWhole ? Array.from({ length: table.length }, (_, row) => row) : this.gridRows;
      this.rows = sorted(table, candidates.filter(chanceFilter(table, view.settings)), view.settings.sort);
      this.first = 0;
      byId("count").textContent = `${this.rows.length.toLocaleString("en")} of ${counted(candidates.length, "row")}`;
      byId("why").textContent = explanation(table, view.settings, candidates, this.rows);
      this.drawHead();
    }
    this.turnTo(this.first);
  }

  // A column that never varies is left to the notes.
  drawHead() {
    const { table, view } = this;
    const varies = (column) => column.levels?.length > 1 || column.cells?.some((cell) => cell !== column.cells[0]);
    const isName = (column) => table.names.flat().includes(column.name);
    this.columns = table.columns
      .filter((column) => column.isInFile && (table.length < 2 || column === view.value || varies(column)))
      .sort((a, b) => isName(b) - isName(a));
    const focused = byId("list").tHead.contains(document.activeElement) && document.activeElement.name;
    const buttons = [];
    const heads = this.columns.map(({ name, label, style }) => {
      const { sort } = view.settings;
      const onclick = () => this.change({ sort: sort === name ? `-${name}` : name });
      buttons.push(make("button", { type: "button", name, title: `Sort by ${name}`, onclick }, label));
      const order = sort === name ? "ascending" : sort === `-${name}` ? "descending" : "none";
      return make("th", { scope: "col", className: style, "aria-sort": order }, buttons.at(-1));
    });
    byId("list").tHead.replaceChildren(make("tr", {}, ...heads));
    buttons.find((button) => button.name === focused)?.focus();
  }

  turnTo(first) {
    this.first = first;
    const page = this.rows.slice(first, first + PAGE_ROWS);
    const line = (row) => {
      const cells = this.columns.map((column) => make("td", { className: column.style }, shown(column, row, 2)));
      const className = this.gridRows && row === this.view.selection.row ? "chosen" : "";
      return make("tr", { className, onclick: () => this.chooseRow(row) }, ...cells);
    };
    byId("list").tBodies[0].replaceChildren(...page.map(line));
    byId("page").textContent = page.length ? `Rows ${first + 1} to ${first + page.length}` : "";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_ROWS >= this.rows.length;
  }
}

export function downloadRows(table, rows, fileName) {
  const href = URL.createObjectURL(new Blob([csvOf(table, rows)], { type: "text/csv" }));
  make("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A function that says whether a row's chance is within the limits.
export function chanceFilter(table, settings) {
  const [{ least }, { most }] = [readLimit(settings.min), readLimit(settings.max)];
  if (!table.chance || (Number.isNaN(least) && Number.isNaN(most))) return () => true;
  const chances = table.chance.numbers;
  return (row) => chances[row] >= (least || 0) && chances[row] <= (Number.isNaN(most) ? 1 : most);
}

// A percentage with a point or a comma. It is widened to include the values that round to it, except at 0 and 100.
function readLimit(text = "") {
  const match = /^\s*(\d*)(?:[.,](\d*))?\s*%?\s*$/.exec(text);
  const percent = match ? parseFloat(`${match[1]}.${match[2] ?? ""}`) : NaN;
  const slack = percent % 100 ? 0.5 * 10 ** -(match[2]?.length || 2) : 0;
  return {
    isBad: Number.isNaN(percent) && text.trim() !== "",
    least: (percent - slack) / 100,
    most: (percent + slack) / 100,
  };
}

// Why no row matches, or why a limit is not in force.
function explanation(table, settings, rows, matching) {
  const bad = [settings.min, settings.max].find((text) => readLimit(text).isBad);
  if (bad) return `"${bad}" is not a percentage, so it is ignored.`;
  if (!table.length) return "This table has no rows: none met the conditions that it was made with.";
  if (matching.length || !rows.length) return "";
  if (readLimit(settings.min).least > readLimit(settings.max).most) return "The lower limit is above the upper.";
  const chances = table.chance.numbers;
  const ends = [-1, 1].map((way) => rows.reduce((end, row) => (way * (chances[row] - chances[end]) > 0 ? row : end)));
  const [least, most] = ends.map((row) => shown(table.chance, row, 2));
  return `No chance is within those limits. In these rows, they run from ${least} to ${most}.`;
}

// `sort` is a column's name, after a minus for largest first. Empty cells go last either way.
function sorted(table, rows, sort = "") {
  const column = table.named(sort) ?? table.named(sort.slice(1));
  if (!column) return rows;
  const sign = column.name === sort ? 1 : -1;
  const keys = column.codes ?? column.numbers;
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = keys ? (a, b) => keys[a] - keys[b] : (a, b) => collator.compare(column.cells[a], column.cells[b]);
  const filled = rows.filter((row) => cellText(column, row) !== "").sort((a, b) => sign * compare(a, b));
  return filled.concat(rows.filter((row) => cellText(column, row) === ""));
}
