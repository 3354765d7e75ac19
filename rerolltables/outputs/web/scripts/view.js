// What the reader has chosen, kept in the address after "#" so that a view can be bookmarked and shared.
//
// The settings are texts: "at.KEY" for the selection, the layout's slots, "value", "best", and the filter's
// "min" and "max", the list's "sort", and the "way" of a distribution.
// One that is missing, or that does not fit the table, has its default.

import { Selection } from "./selection.js";

export const LAYOUT_SLOTS = { rows: "Down", rows2: "Then down", cols: "Across", cols2: "Then across" };

export function selectionSettings(selection) {
  return Object.fromEntries([...selection.codes].map(([key, code]) => [`at.${key.name}`, key.levels[code].text]));
}

// The settings for a layout in which one slot has changed. A key has one place, so it swaps with what was there.
export function layoutSettings(slots, slot, name) {
  const earlier = Object.keys(slots).find((other) => name && slots[other] === name);
  return { ...slots, ...(earlier ? { [earlier]: slots[slot] } : {}), [slot]: name };
}

export function viewOf(table, settings) {
  const slots = slotsOf(table, settings);
  const side = (...names) => [...new Set(names)].filter(Boolean).map(table.named);
  const down = side(slots.rows, slots.rows2);
  const across = side(slots.cols, slots.cols2).filter((key) => !down.includes(key));
  const value = table.results.find((column) => column.name === settings.value) ?? table.named(table.layout.values);
  const codes = new Map();
  const [unknown, chosen] = [[], []];
  for (const key of table.keys) {
    const text = settings[`at.${key.name}`];
    const code = key.levels.findIndex((level) => level.text === text);
    if (code < 0 && text !== undefined) unknown.push(`${key.label} ${text}`);
    if (code >= 0) chosen.push(key);
    codes.set(key, code < 0 ? key.codes[table.openingRow] : code);
  }
  let selection = new Selection(table, codes);
  // The filter may have left out the row that was chosen, or the table may have other keys than when it was chosen.
  if (selection.row === undefined && table.rows.length && (table.filteredBy || chosen.length < table.keys.length)) {
    const hasChosen = (row) => chosen.every((key) => key.codes[row] === codes.get(key));
    const rows = table.rows.filter(hasChosen);
    selection = Selection.ofRow(table, selection.nearestRow(rows.length ? rows : table.rows));
  }
  return { settings, slots, down, across, value, unknown, selection };
}

function slotsOf(table, settings) {
  const isKey = (name) => table.keys.some((key) => key.name === name);
  const slots = Object.keys(LAYOUT_SLOTS);
  if (slots.some((slot) => slot in settings) && slots.every((slot) => !settings[slot] || isKey(settings[slot]))) {
    return Object.fromEntries(slots.map((slot) => [slot, settings[slot] ?? ""]));
  }
  const [[rows = "", rows2 = ""], [cols = "", cols2 = ""]] = [table.layout.rows, table.layout.cols];
  return { rows, rows2, cols, cols2 };
}
