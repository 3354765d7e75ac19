// The one filter, by chance. Every part of the screen, and every download, has only the rows that it keeps.

import { byId, counted, range } from "./dom.js";
import { comparisonsOf, limitsInWords, limitsOf, readLimit } from "./limits.js";
import { shownChance } from "./table.js";

export class FilterBoxes {
  // `change` takes some settings, and the run of typing that they belong to.
  constructor(change) {
    for (const name of ["min", "max"]) byId(name).oninput = ({ target }) => change({ [name]: target.value }, target);
  }

  show({ min = "", max = "" }) {
    for (const [name, text] of Object.entries({ min, max })) if (byId(name).value !== text) byId(name).value = text;
    if (min || max) byId("rows").open = true;
  }

  // `total` is the number of rows before any were left out.
  showOutcome(table, settings, total) {
    const { min = "", max = "" } = settings;
    for (const name of ["min", "max"]) byId(name).parentElement.hidden = !(table.hasChance || min || max);
    const limits = table.filteredBy ? limitsInWords(settings) : "";
    byId("count").textContent = `${table.rows.length.toLocaleString("en")} of ${counted(total, "row")}`;
    byId("why").textContent = explanation(table, settings);
    byId("filtered").textContent =
      limits && `Only the rows with a ${table.filteredBy.toLowerCase()} ${limits} are shown.`;
  }
}

// An offline page filters its own rows, by the chance in the cells. This sets the table's `rows`, its `condition`, which
// is the filter as `--where` takes it, `filteredColumn`, that chance, and `filteredBy`, its label.
export function applyFilter(table, settings) {
  const candidates = [settings.value, table.layout.values, table.answer.measure].map(table.named);
  const chance = [...candidates, ...table.results].find((column) => column?.isChance);
  const conditions = chance ? comparisonsOf(settings).map((text) => chance.name + text) : [];
  if (conditions.join(" and ") === table.condition) return;
  const { least = 0, most = 1 } = limitsOf(settings);
  const isKept = (row) => !conditions.length || (chance.numbers[row] >= least && chance.numbers[row] <= most);
  table.rows = range(0, table.length).filter(isKept);
  table.condition = conditions.join(" and ");
  table.filteredBy = conditions.length ? chance.label : "";
  table.filteredColumn = chance;
}

// Why no row matches, or why a limit is not in force.
function explanation(table, { min, max }) {
  const bad = [min, max].find((text) => readLimit(text).isBad);
  if (bad) return `"${bad}" is not a percentage, so it is ignored.`;
  if (table.rows.length) return "";
  if (!table.filteredBy) return "This table has no rows: none met the conditions that it was made with.";
  if (readLimit(min).least > readLimit(max).most) return "The lower limit is above the upper.";
  const chances = table.filteredColumn?.numbers.filter(Number.isFinite).sort() ?? [];
  const [least, most] = [chances[0], chances.at(-1)].map((chance) => shownChance(chance, 2));
  return `No chance is within those limits.${chances.length ? ` They run from ${least} to ${most}.` : ""}`;
}
