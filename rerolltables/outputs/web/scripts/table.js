// The rows that a page is given, and their text. No odds are computed here.

// Unpack the data that Python wrote, and add what the other modules look things up with.
export function prepareTable(table) {
  const split = (joined) => (table.length ? joined.split(",") : []);
  for (const column of table.columns) {
    if (column.levels) {
      column.codes = Int32Array.from(split(column.codes));
    } else if (column.style !== "text") {
      column.cells = split(column.cells);
      const texts = column.figures === undefined ? column.cells : split(column.figures);
      column.numbers = Float64Array.from(texts, (text) => (text === "" ? NaN : text));
    }
  }
  table.named = (name) => table.columns.find((column) => column.name === name);
  table.rows = Array.from({ length: table.length }, (_, row) => row); // those that the filter keeps
  table.keys = table.keys.map(table.named);
  table.results = table.columns.filter((column) => column.numbers);
  table.hasChance = table.results.some((column) => column.isChance);
  return table;
}

// Where some rows play for a score and others for a chance, each has only its own result. It stands in for the other.
export function resultFor(table, column, row) {
  const own = table.answer.ownResults.map(table.named);
  if (!own.includes(column) || !Number.isNaN(column.numbers[row])) return column;
  return own.find((other) => other && !Number.isNaN(other.numbers[row])) ?? column;
}

// What to do in a row, if the table says.
export function adviceFor(table, row) {
  const phrase = table.answer.phrases[table.answer.printedAdvice];
  return phrase?.texts[phrase.codes[row]];
}

// A cell as a CSV file has it.
export function cellText(column, row) {
  return column.levels ? column.levels[column.codes[row]].text : column.cells[row];
}

// A cell as people read it.
export function shown(column, row, decimals) {
  if (column.levels) return column.levels[column.codes[row]].shown;
  if (column.figures === undefined || column.cells[row] === "") return column.cells[row];
  const number = column.numbers[row];
  if (column.style === "decimal") return rounded(number, decimals + 1);
  return column.isChance ? shownChance(number, decimals) : `${rounded(number * 100, decimals)}%`;
}

// Whether these rows all look the same in a grid, so that none can be called the best.
export function lookAlike(column, rows) {
  return new Set(rows.map((row) => shown(column, row, 1))).size < 2;
}

// A chance that is neither 0 nor 1 never shows as either.
export function shownChance(chance, decimals) {
  const [text, step] = [rounded(chance * 100, decimals), 10 ** -decimals];
  if (chance > 0 && Number(text) === 0) return `<${step.toFixed(decimals)}%`;
  if (chance < 1 && Number(text) === 100) return `>${(100 - step).toFixed(decimals)}%`;
  return `${text}%`;
}

// Like `shown`, but a very small chance is given as odds, and a very large one gets more decimals.
export function spelledOut(column, row, decimals) {
  const chance = column.isChance && column.numbers ? column.numbers[row] : 0;
  if (chance > 0.999 && chance < 1) return shown(column, row, Math.max(decimals, 3));
  if (!(chance > 0 && chance < 1e-3)) return shown(column, row, decimals);
  if (chance < 1e-15) return "under 1 in a quadrillion";
  return `1 in ${Number((1 / chance).toPrecision(3)).toLocaleString("en")}`;
}

// An exact half goes to the even digit, as in the files.
function rounded(number, decimals) {
  const scaled = Number((number * 10 ** decimals).toPrecision(14));
  const whole = Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return ((whole || 0) / 10 ** decimals).toFixed(decimals);
}

export function csvOf(table, rows) {
  const columns = table.columns.filter((column) => column.isInFile);
  const separator = table.decimalComma ? ";" : ",";
  const formula = new RegExp(`^${table.formulaStart}`);
  const needsQuotes = new RegExp(`[${separator}"\r\n]|[,;\t]"?${table.formulaStart}`);
  const plainNumber = new RegExp(table.plainNumber);
  const guarded = (text, column) => {
    const safe = formula.test(text) && !(column?.mostlyNumbers && plainNumber.test(text)) ? `'${text}` : text;
    return needsQuotes.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const numeric = (text) => (table.decimalComma ? text.replace(".", ",") : text);
  const line = (row) =>
    columns.map((column) => (column.style === "text" ? guarded : numeric)(cellText(column, row), column));
  const lines = [columns.map((column) => guarded(column.name)), ...rows.map(line)];
  const text = lines.map((cells) => `${cells.join(separator)}\n`).join("");
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}
