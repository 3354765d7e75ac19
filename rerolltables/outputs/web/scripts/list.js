// The rows that the filter keeps, sorted and a page at a time.

import { byId, make } from "./dom.js";
import { cellText, shown } from "./table.js";

const PAGE_ROWS = 25;

export class RowList {
  // `change` takes some settings, and `chooseRow` a row.
  constructor(change, chooseRow) {
    this.change = change;
    this.chooseRow = chooseRow;
    byId("rows").ontoggle = () => this.draw();
    byId("previous").onclick = () => this.turnTo(this.first - PAGE_ROWS);
    byId("next").onclick = () => this.turnTo(this.first + PAGE_ROWS);
  }

  show(table, view) {
    const { sort } = view.settings;
    if (table.rows !== this.kept || sort !== this.sort) [this.rows, this.first] = [null, 0];
    Object.assign(this, { table, view, sort, kept: table.rows });
    if (!table.hasGrid) byId("rows").open = true;
    this.draw();
  }

  // The rows that the filter keeps, in the list's order.
  get sortedRows() {
    return (this.rows ??= sorted(this.table, this.table.rows, this.sort));
  }

  // Nothing is sorted or drawn while the list is closed.
  draw() {
    if (!byId("rows").open || !this.table) return;
    if (this.sortedRows !== this.drawn) this.drawHead();
    this.drawn = this.sortedRows;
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
      const className = this.table.hasGrid && row === this.view.selection.row ? "chosen" : "";
      return make("tr", { className, onclick: () => this.chooseRow(row) }, ...cells);
    };
    byId("list").tBodies[0].replaceChildren(...page.map(line));
    byId("page").textContent = page.length ? `Rows ${first + 1} to ${first + page.length}` : "";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_ROWS >= this.rows.length;
  }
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
