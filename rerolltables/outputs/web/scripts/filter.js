// The one filter, by chance. Every part of the screen, and every download, has only the rows that it keeps.

import { byId, counted, range } from "./dom.js";
import { shown } from "./table.js";

export class ChanceFilter {
  // `change` takes some settings, and the run of typing that they belong to.
  constructor(change) {
    for (const name of ["min", "max"]) byId(name).oninput = ({ target }) => change({ [name]: target.value }, target);
  }

  // Set the table's `rows`, and its `condition`, which is the filter as `--where` takes it.
  apply(table, settings) {
    const { min = "", max = "" } = table.chance && table.canFilter !== false ? settings : {};
    for (const [name, text] of Object.entries({ min, max })) {
      if (byId(name).value !== text) byId(name).value = text;
      byId(name).parentElement.hidden = !table.chance || table.canFilter === false;
    }
    if (table === this.table && String([min, max]) === this.limits) return;
    Object.assign(this, { table, limits: String([min, max]) });
    const [{ least }, { most }] = [readLimit(min), readLimit(max)];
    const conditions = [least > 0 ? `>=${percent(least)}` : "", most < 1 ? `<=${percent(most)}` : ""].filter(Boolean);
    const [all, chances] = [range(0, table.length), table.chance?.numbers];
    const isKept = (row) => chances[row] >= (least || 0) && chances[row] <= (most < 1 ? most : 1);
    table.rows = conditions.length ? all.filter(isKept) : all;
    table.condition = conditions.map((text) => table.chance.name + text).join(" and ");
    byId("count").textContent = `${table.rows.length.toLocaleString("en")} of ${counted(table.length, "row")}`;
    byId("why").textContent = explanation(table, { min, max }, all, table.rows);
    byId("filtered").textContent = table.condition ? `Only the rows with ${table.condition} are shown.` : "";
    if (min || max) byId("rows").open = true;
  }
}

// A command that also keeps only the filter's rows. After --nearest no option can do that, so there is then none.
export function commandWith(command, { condition, takesWhere }) {
  if (!condition || !command) return command;
  return takesWhere ? `${command} --where "${condition}"` : "";
}

// Take the filter's own conditions off the end of a `--where`, and give them as they were typed.
export function filterIn(where) {
  const limit = (sign) => `(?:(?:^| and )psuccess${sign}(\\d+\\.\\d+5)%)?`;
  const [, rest, least, most] = new RegExp(`^(.*?)${limit(">=")}${limit("<=")}$`, "s").exec(where);
  const typed = (text, way) => {
    const decimals = text.split(".")[1].length - 1;
    return (Number(text) + way * 0.5 * 10 ** -decimals).toFixed(decimals).replace(/\.00$/, "");
  };
  return { rest, settings: { ...(least && { min: typed(least, 1) }), ...(most && { max: typed(most, -1) }) } };
}

function percent(share) {
  return `${Number((100 * share).toPrecision(12))}%`;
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
