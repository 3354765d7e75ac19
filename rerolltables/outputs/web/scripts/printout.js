// What is printed in place of the grid: all of it, a sheet of what to do with each throw, or the cards of advice.

import { cardOf } from "./answer.js";
import { byId, listed, make, range } from "./dom.js";
import { Layout } from "./layout.js";
import { adviceFor, resultFor, shown } from "./table.js";

const PRINTED_CHARACTERS = 125; // across A4 or Letter
const MOST_ON_A_SHEET = 12; // columns of advice

export function printGrid(grid, view) {
  const { selection } = view;
  if (selection.table.answer.phrases[selection.table.answer.card]) return printCards(selection.table);
  const throws = selection.table.keys.find((key) => key.levels[0].dice);
  const layout = throws ? sheetOfThrows(view, throws) : grid.layout;
  const held = selection.table.keys.filter((key) => !layout.sides.some(({ keys }) => keys.includes(key)));
  const values = held.map((key) => `${key.label.toLowerCase()} ${selection.level(key).shown || "none"}`);
  const title = `${byId("grid-title").textContent}. ${values.length ? `For ${listed(values)}.` : ""}`;
  const cellAt = (place) => {
    const [cell, row] = [make("td"), layout.rowAt(place)];
    if (row === undefined) return cell;
    grid.fill(cell, row);
    cell.textContent = printedText(view, row);
    if (row === selection.row) cell.setAttribute("aria-selected", "true");
    return cell;
  };

  const [down, across] = layout.sides;
  const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const labels = (side, key) => side.samples.map((row) => shown(key, row));
  const left = down.keys.reduce((sum, key) => sum + 2 + longest([key.label, ...labels(down, key)]), 0);
  const headings = across.keys.slice(-1).flatMap((key) => labels(across, key).flatMap((text) => text.split(" ")));
  const width = 2 + longest([...headings, ...layout.rows.map((row) => printedText(view, row))]);
  const fitting = Math.max(Math.floor((PRINTED_CHARACTERS - left) / width), throws ? 4 : 1); // advice may wrap
  const size = Math.ceil(across.length / Math.ceil(across.length / fitting));
  const tables = range(0, Math.ceil(across.length / size) || 0).map((part) => {
    const cols = range(part * size, Math.min((part + 1) * size, across.length));
    return make("table", { className: "grid" }, ...layout.tableParts(range(0, down.length), cols, cellAt));
  });
  const sheet = make("div", { className: throws ? "throws" : "" }, ...tables);
  sheet.style.columnCount = throws ? Math.max(Math.floor(PRINTED_CHARACTERS / (left + size * width)), 1) : "";
  byId("printed").replaceChildren(make("h2", {}, title), sheet);
}

function printCards(table) {
  const keys = [table.answer.phrases[table.answer.card], ...table.names.flat().map(table.named)];
  const rows = new Map(table.rows.map((row) => [String(keys.map((key) => key.codes[row])), row]));
  const cards = [...rows.values()].map((row) => make("div", { className: "advice-card" }, ...cardOf(table, row)));
  byId("printed").replaceChildren(...cards);
}

// Every throw goes down. Across go as many of the other keys as make a sheet of a useful size.
function sheetOfThrows({ selection, down, across }, throws) {
  const others = [...new Set([...across, ...down, ...selection.table.keys])].filter((key) => key !== throws);
  const chosen = [];
  for (const key of others) {
    const count = [...chosen, key].reduce((product, one) => product * one.levels.length, 1);
    if (!chosen.length || (chosen.length < 2 && count <= MOST_ON_A_SHEET)) chosen.unshift(key);
  }
  return new Layout(selection, [throws], chosen);
}

// Nobody can tap a cell on paper, so there it also says what to do.
function printedText({ selection, value }, row) {
  const { table } = selection;
  const advice = value.name === table.answer.measure ? adviceFor(table, row) : undefined;
  return (advice ? `${advice}: ` : "") + shown(resultFor(table, value, row), row, 1);
}
