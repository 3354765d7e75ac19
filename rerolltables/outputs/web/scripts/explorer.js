// The screen that shows a table, offline and in the app. Every part of it is drawn from the table and the settings.

import { labelFor, showAnswer } from "./answer.js";
import { byId, listed, make } from "./dom.js";
import { FilterBoxes } from "./filter.js";
import { Grid } from "./grid.js";
import { GridGraph } from "./grid_graph.js";
import { RowList } from "./list.js";
import { SelectionMenus, addLayoutMenus, showLayoutMenus } from "./menus.js";
import { printGrid } from "./printout.js";
import { Selection } from "./selection.js";
import { spelledOut } from "./table.js";
import { layoutSettings, selectionSettings, viewOf } from "./view.js";

export class Explorer {
  // Under a form, the keys in the grid get no menus, because the form has just listed their values.
  // `change` takes the settings that the reader has changed, and the run of typing that they belong to, if any.
  constructor({ isUnderForm, change }) {
    Object.assign(this, { isUnderForm, change });
    this.grid = new Grid((selection, isByKeys) => this.choose(selection, isByKeys ? this.grid : null));
    this.graph = new GridGraph((selection, isByKeys) => this.choose(selection, isByKeys ? this.graph : null));
    this.filter = new FilterBoxes(change);
    addEventListener("beforeprint", () => this.hasAnswer && printGrid(this.grid, this.view));
    addEventListener("afterprint", () => byId("printed").replaceChildren());
    this.list = new RowList(change, (row) => this.table.hasGrid && this.choose(Selection.ofRow(this.table, row)));
    byId("nearest").onclick = () => this.choose(Selection.ofRow(this.table, this.view.selection.nearestRow()));
    byId("print").onclick = () => window.print();
    byId("layout-menus").onchange = ({ target: { name, value } }) =>
      change(name in this.view.slots ? layoutSettings(this.view.slots, name, value) : { [name]: value });
  }

  open(table) {
    this.table = table;
    const chooseValue = (key, code, run) => this.choose(this.view.selection.leadingToRow(key, code), run);
    this.menus = new SelectionMenus(table, chooseValue, (words) => this.sayNotFound([words]));
    addLayoutMenus(table);
    byId("notes").textContent = table.notes;
    byId("assumed").replaceChildren(...table.assumed.map((note) => make("li", {}, note)));
    byId("fixed").textContent = table.fixed;
    byId("about").textContent = table.details;
    const terms = table.columns.filter((column) => column.isInFile);
    byId("glossary").replaceChildren(
      ...terms.flatMap(({ name, label, description }) => [
        make("dt", {}, name),
        make("dd", {}, `${label}. ${description}`),
      ]),
    );
    byId("explorer").hidden = false;
  }

  choose(selection, run) {
    this.change(selectionSettings(selection), run);
  }

  // `total` is the number of rows before the filter.
  show(table, settings, total) {
    if (table !== this.table) this.open(table);
    this.filter.show(settings);
    this.filter.showOutcome(table, settings, total);
    const view = (this.view = viewOf(table, settings));
    this.hasAnswer = table.hasGrid && table.rows.length > 0;
    for (const id of ["choice", "answer", "pivot", "in-cell", "layout", "print"]) byId(id).hidden = !this.hasAnswer;
    if (this.hasAnswer) {
      showAnswer(view, (selection) => this.choose(selection));
      showDetails(view.selection, view.value);
      showLayoutMenus(view);
      this.grid.show(view);
      this.graph.show(view);
      const needNoMenus = this.isUnderForm && !this.grid.isInParts ? [...view.down, ...view.across] : [];
      this.menus.show(view.selection, needNoMenus);
      this.sayNotFound(this.isUnderForm ? [] : view.unknown);
    }
    this.list.show(table, view);
  }

  sayNotFound(values) {
    const verb = values.length > 1 ? "are" : "is";
    byId("not-found").textContent = values.length ? `${listed(values)} ${verb} not in this table.` : "";
  }
}

// The chosen row's figures, and whatever else tells it from other rows.
function showDetails({ table, row }, inCells) {
  const isShown = (column) =>
    column === inCells || (!table.keys.includes(column) && !column.isMinor && column.levels?.length !== 1);
  const columns = row === undefined ? [] : table.columns.filter(isShown);
  const inOrder = [...columns.filter((column) => column.numbers), ...columns.filter((column) => !column.numbers)];
  const entries = inOrder.map((column) => [column, spelledOut(column, row, 2)]).filter(([, text]) => text);
  byId("details").replaceChildren(
    ...entries.map(([column, text]) =>
      make("div", {}, make("dt", { title: column.description }, labelFor(table, column, row)), make("dd", {}, text)),
    ),
  );
  byId("in-cell").hidden = !entries.length;
}
