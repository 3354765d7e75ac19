// How one list was read: a menu over each column, and cells that can be edited.

import { byId, counted, make } from "../dom.js";

// Cells as a spreadsheet would put them on the clipboard.
export function clipboardText(rows) {
  const quoted = (cell) => (/^"|[\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => `${row.map((cell) => quoted(cell.replaceAll("\t", " "))).join("\t")}\n`).join("");
}

// `choose` takes a header and the value of its menu. `edit` takes a row's place, a column's place, and the new text.
export function previewTable({ columns, rows, rowCount, cells }, choose, edit) {
  const heading = ([header, axis]) => {
    const select = byId("axis-menu").content.firstElementChild.cloneNode(true);
    select.setAttribute("aria-label", `What the column ${header} is`);
    if (axis === null) select.add(new Option("choose…", "?"), 0);
    select.value = axis ?? "?";
    select.onchange = () => choose(header, select.value);
    return make("th", { scope: "col", className: axis ? "is-axis" : "" }, make("div", {}, header), select);
  };
  const box = (text, rowName, place, column) => {
    if (!cells) return text;
    const label = `${columns[column][0]}, ${rowName}`;
    const input = make("input", { defaultValue: text, autocomplete: "off", spellcheck: false, "aria-label": label });
    input.size = Math.min(Math.max(text.length + 1, 3), 36);
    input.onchange = () => edit(place, column, input.value);
    return input;
  };
  const lines = ({ number, place, cells: read, problems }) => {
    const cell = ({ typed, read_as: readAs, problem }, column) => {
      const reading = readAs && readAs !== typed ? [make("span", { className: "read-as" }, ` → ${readAs}`)] : [];
      const properties = { className: problem ? "bad" : "", title: problem };
      return make("td", properties, box(typed, `row ${number}`, place, column), ...reading);
    };
    const line = make("tr", {}, make("th", { scope: "row" }, String(number)), ...read.map(cell));
    const why = make("td", { className: "mistake", colSpan: columns.length }, problems.join("; "));
    return problems.length ? [line, make("tr", {}, make("th"), why)] : [line];
  };
  // In a long list the bad rows come first, because they are what needs attention.
  const isLong = rows.length > 8;
  const inOrder = isLong ? rows.toSorted((a, b) => Boolean(b.problems.length) - Boolean(a.problems.length)) : rows;
  const body = inOrder.flatMap(lines);
  if (cells) {
    const name = `row ${(rows.at(-1)?.number ?? 1) + 1}`;
    const boxes = columns.map((_, column) => make("td", {}, box("", name, rowCount, column)));
    body.push(make("tr", { className: "new" }, make("th", { scope: "row" }, "Add"), ...boxes));
  }
  return make(
    "table",
    { className: "list" },
    ...(rows.length < rowCount ? [make("caption", {}, `And ${counted(rowCount - rows.length, "more row")}.`)] : []),
    make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Row"), ...columns.map(heading))),
    make("tbody", {}, ...body),
  );
}

// Replace what is in `element`. The control that is in use keeps the focus, and whatever is being typed in it.
export function redraw(element, ...children) {
  const active = element.contains(document.activeElement) ? document.activeElement : null;
  const label = active?.getAttribute("aria-label");
  const isTyping = active?.tagName === "INPUT";
  const { value, selectionStart, selectionEnd } = active ?? {};
  if (active) active.onchange = null; // removing it would otherwise count as finishing the edit
  element.replaceChildren(...children);
  const same = [...element.querySelectorAll("input, select")].find((one) => one.getAttribute("aria-label") === label);
  same?.focus();
  if (!same || !isTyping) return;
  if (value !== active.defaultValue && value !== same.value) {
    same.value = value;
    same.onblur = () => same.onchange?.(); // a value that a script has set causes no change event
  }
  same.setSelectionRange(selectionStart, selectionEnd);
}
