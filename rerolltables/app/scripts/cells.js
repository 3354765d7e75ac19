// Cells as a spreadsheet puts them on the clipboard. app/clipboard.py reads them in the same way.
//
// A row's identity is its number, from 1. No edit moves, removes or renumbers a row of a list.

// A quote is text, unless it wraps the whole cell.
const CELL = /(?:"(?=((?:[^"\t]|"")*))\1"|[^\t\n]*)(\t|\n|$)/gy;

// Each row, as the texts of its cells.
export function rowsIn(text) {
  const unquoted = (cell) => (isQuoted(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
  const rows = typedRows(text).map((row) => row.map(unquoted));
  return rows.length > 1 && rows.at(-1).join("") === "" ? rows.slice(0, -1) : rows;
}

// The text with some cells replaced, and every other as it was typed. `rows` go down from the row `number`, into the
// columns at `places`. A row after the `last` is inserted, so that a note under the list stays.
export function withCells(text, last, number, places, rows) {
  const typed = typedRows(text);
  for (const [down, cells] of rows.entries()) {
    const line = number - 1 + down;
    if (line >= last) typed.splice(line, 0, []);
    for (const [across, place] of places.slice(0, cells.length).entries()) {
      while (typed[line].length <= place) typed[line].push("");
      typed[line][place] = quoted(cells[across]);
    }
  }
  const edited = typed.map((row) => row.join("\t")).join("\n");
  return edited.includes("\t") ? edited : edited.replace("\n", "\t\n"); // with no tab, it could pass for CSV
}

function typedRows(text) {
  const rows = [[]];
  for (const [whole, , end] of text.replace(/\r\n?/g, "\n").matchAll(CELL)) {
    rows.at(-1).push(whole.slice(0, whole.length - end.length));
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

function isQuoted(cell) {
  return /^"(?:[^"]|"")*"$/.test(cell);
}

function quoted(cell) {
  const text = cell.replaceAll("\t", " ").replace(/\r\n?/g, "\n");
  return /"|\n/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
