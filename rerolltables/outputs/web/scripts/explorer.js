// The screen that shows a table, offline and in the app. It keeps the selection, and draws every part from it.

import { replaceInAddress, saveInAddress } from "./address.js";
import { labelFor, showAnswer } from "./answer.js";
import { byId, listed, make } from "./dom.js";
import { ChanceFilter } from "./filter.js";
import { Grid } from "./grid.js";
import { GridGraph } from "./grid_graph.js";
import { RowList } from "./list.js";
import { SelectionMenus, addLayoutMenus, showLayoutMenus } from "./menus.js";
import { printGrid } from "./printout.js";
import { Selection } from "./selection.js";
import { prepareTable, spelledOut } from "./table.js";
import { layoutSettings, readSettings, selectionSettings, viewOf } from "./view.js";

export class Explorer {
  // Under a form, the keys in the grid get no menus, because the form has just listed their values.
  // `onDraw` is called whenever the screen has changed.
  constructor({ isUnderForm, onDraw }) {
    Object.assign(this, { isUnderForm, onDraw });
    this.settings = readSettings();
    this.grid = new Grid((selection, isByKeys) => this.choose(selection, isByKeys ? this.grid : null));
    this.graph = new GridGraph((place, isByKeys) => this.grid.chooseCell(place, isByKeys));
    this.filter = new ChanceFilter((settings, run) => this.change(settings, run));
    addEventListener("beforeprint", () => this.hasAnswer && printGrid(this.grid, this.view));
    addEventListener("afterprint", () => byId("printed").replaceChildren());
    this.list = new RowList(
      (settings, run) => this.change(settings, run),
      (row) => this.table.hasGrid && this.choose(Selection.ofRow(this.table, row)),
    );
    byId("nearest").onclick = () => this.choose(Selection.ofRow(this.table, this.view.selection.nearestRow()));
    byId("print").onclick = () => window.print();
    byId("layout-menus").onchange = ({ target: { name, value } }) =>
      this.change(name in this.view.slots ? layoutSettings(this.view.slots, name, value) : { [name]: value });
    addEventListener("popstate", () => {
      this.settings = readSettings();
      if (this.table) this.draw();
    });
  }

  // Show the data that Python wrote for a table.
  open(data) {
    const table = (this.table = prepareTable(data));
    const chooseValue = (key, code, run) => this.choose(this.view.selection.with([[key, code]]), run);
    this.menus = new SelectionMenus(table, chooseValue, (words) => this.sayNotFound([words]));
    addLayoutMenus(table);
    byId("notes").textContent = table.notes;
    byId("assumed").replaceChildren(...table.assumed.map((note) => make("li", {}, note)));
    byId("about").textContent = table.details;
    const terms = table.columns.filter((column) => column.isInFile);
    byId("glossary").replaceChildren(
      ...terms.flatMap(({ name, label, description }) => [
        make("dt", {}, name),
        make("dd", {}, `${label}. ${description}`),
      ]),
    );
    byId("explorer").hidden = false;
    this.draw();
    if (this.isUnderForm) this.correctAddress();
  }

  // The form may no longer have a value that was chosen. The address must then say what is shown instead.
  correctAddress() {
    const others = Object.entries(this.settings).filter(([name]) => !name.startsWith("at."));
    if (others.length === Object.keys(this.settings).length) return;
    this.settings = { ...selectionSettings(this.view.selection), ...Object.fromEntries(others) };
    replaceInAddress("hash", this.settings);
  }

  change(settings, run = null) {
    this.settings = { ...this.settings, ...settings };
    this.draw();
    saveInAddress("hash", this.settings, run);
  }

  choose(selection, run) {
    this.change(selectionSettings(selection), run);
  }

  draw() {
    const { table } = this;
    this.filter.apply(table, this.settings);
    const view = (this.view = viewOf(table, this.settings));
    this.hasAnswer = table.hasGrid && table.rows.length > 0;
    for (const id of ["choice", "answer", "pivot", "in-cell", "layout", "print"]) byId(id).hidden = !this.hasAnswer;
    if (this.hasAnswer) {
      showAnswer(view, (selection) => this.choose(selection));
      showDetails(view.selection, view.value);
      showLayoutMenus(view);
      this.grid.show(view);
      this.graph.show(this.grid);
      const needNoMenus = this.isUnderForm && !this.grid.isInParts ? [...view.down, ...view.across] : [];
      this.menus.show(view.selection, needNoMenus);
      this.sayNotFound(this.isUnderForm ? [] : view.unknown);
    }
    this.list.show(table, view);
    this.onDraw();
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
