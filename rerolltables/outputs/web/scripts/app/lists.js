// The user's own lists: pasted, chosen or dropped, each with a preview of how it was read.
//
// The server keeps nothing between jobs, so the lists are sent with each one. They are kept in this tab's storage, so
// that reloading the page does not lose them.

import { byId, counted, make, menu } from "../dom.js";

const TYPING_PAUSE = 250; // milliseconds

export class OwnLists {
  // `onChange` takes the run of typing that the change belongs to, if any, and how long to wait for more.
  constructor(table, onChange) {
    this.element = byId("lists");
    this.storageKey = `lists of ${table}`;
    this.onChange = onChange;
    this.uses = {}; // for each axis that the user has corrected, "2:Header", or "" for no column
    this.own = new Set(); // the columns that the user has called their own, each like "2:Header"
    this.slots = [...this.element.querySelectorAll(".own-list")].map(
      (element, place) => new Slot(element, place, this),
    );
    byId("second-list").onclick = () => {
      this.slots[1].element.hidden = false;
      byId("second-list").hidden = true;
      this.slots[1].paste.focus();
    };
    // A file that is dropped anywhere on the page becomes the next list, and does not replace the page.
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", async (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      const under = this.slots.find((slot) => slot.element.contains(event.target));
      const free = this.slots.filter((slot) => slot !== under && !slot.list);
      const slots = [...(under ? [under] : []), ...free];
      this.element.open = true;
      const files = [...event.dataTransfer.files];
      this.say(files.length > slots.length ? `A table takes up to ${this.slots.length} lists. Remove one first.` : "");
      if (files.length <= slots.length) for (const [place, file] of files.entries()) await slots[place].takeFile(file);
    });
  }

  get filled() {
    return this.slots.filter((slot) => slot.list);
  }

  // What the address and a job both say of the lists, as [name, value] pairs.
  get fields() {
    if (!this.filled.length) return [];
    return [
      ["lists", this.filled.length],
      ...Object.entries(this.uses).map(([axis, column]) => ["use", `${axis}=${column}`]),
      ...[...this.own].map((column) => ["own", column]),
    ];
  }

  addTo(body) {
    for (const { list } of this.filled) {
      body.append("list", new Blob([list.text ?? list.bytes]), list.name);
      body.append("sheet", list.sheet ?? "");
    }
  }

  // Whether a list of this many bytes can take the place of a slot's. If not, it says so.
  hasRoomFor(size, slot) {
    const megabytes = Number(this.element.dataset.megabytes);
    const total = this.filled.reduce((sum, other) => sum + (other === slot ? 0 : other.size), size);
    const fits = total <= megabytes * 1e6;
    const advice = "Keep fewer rows or columns, or use the command line.";
    this.say(
      fits
        ? ""
        : `The app takes up to ${megabytes} MB of lists, and this makes ${Math.ceil(total / 1e6)} MB. ${advice}`,
    );
    return fits;
  }

  say(message) {
    byId("list-mistake").textContent = message;
  }

  // Corrections name their columns, so they are dropped when the headers may have changed.
  changed({ keepsHeaders = false, run = null } = {}) {
    if (!keepsHeaders) [this.uses, this.own] = [{}, new Set()];
    this.draw();
    try {
      sessionStorage.setItem(this.storageKey, JSON.stringify(this.slots.map((slot) => stored(slot.list))));
    } catch {
      sessionStorage.removeItem(this.storageKey); // they are too large to keep, so a reload will ask for them again
    }
    this.onChange(run, run ? TYPING_PAUSE : 0);
  }

  restore(saved) {
    const wanted = Number(saved.get("lists"));
    const kept = JSON.parse(sessionStorage.getItem(this.storageKey) ?? "[]").map(unstored);
    if (!wanted || !this.filled.length)
      this.slots.forEach((slot, place) => (slot.list = (wanted && kept[place]) || null));
    this.uses = Object.fromEntries(saved.getAll("use").map((use) => use.split(/=(.*)/s)));
    this.own = new Set(saved.getAll("own"));
    if (wanted) this.element.open = true;
    this.say(
      wanted > this.filled.length
        ? "This address used your own lists, which the app does not keep. Add them again."
        : "",
    );
    this.draw();
  }

  draw() {
    for (const slot of this.slots) slot.draw();
    this.slots[1].element.hidden = !this.slots[1].list;
    byId("second-list").hidden = !this.slots[0].list || Boolean(this.slots[1].list);
    byId("list-options").hidden = byId("list-notes").hidden = !this.filled.length;
  }

  showPreviews(previews, notes) {
    byId("list-notes").replaceChildren(...notes.map((note) => make("p", {}, note)));
    this.previews = previews;
    this.filled.forEach((slot, place) => slot.showPreview(previews[place], place + 1));
  }

  // Read a column as "damage", add it to that with "+damage", or with "" call it the user's own. "first_hit+damage"
  // makes it the first axis, with the second one's columns added.
  correct(number, header, choice) {
    const column = `${number}:${header}`;
    const columnsOf = (axis) =>
      [axis, `+${axis}`]
        .flatMap((value) => this.previews[number - 1].columns.filter(([other, its]) => its === value && other !== header))
        .map(([other]) => `${number}:${other}`);
    for (const [axis, columns] of Object.entries(this.uses)) {
      if (!columns.split("+").includes(column)) continue;
      this.uses[axis] = columnsOf(axis).join("+");
      if (!this.uses[axis]) delete this.uses[axis];
    }
    const [whole, addedTo] = choice.split("+");
    if (whole) this.uses[whole] = [column, ...(addedTo ? columnsOf(addedTo) : [])].join("+");
    else if (addedTo) this.uses[addedTo] = [...columnsOf(addedTo), column].join("+");
    if (choice) this.own.delete(column);
    else this.own.add(column);
    this.onChange(null, 0);
  }
}

// The place for one list. A list is { name, text } if it was pasted, and { name, bytes, sheet } if it is a file.
class Slot {
  constructor(element, place, lists) {
    Object.assign(this, { element, lists, list: null });
    this.part = (name) => element.querySelector(`.${name}`);
    this.paste = this.part("paste");
    this.paste.oninput = () => {
      const [text, before] = [this.paste.value, this.list?.text ?? ""];
      if (!lists.hasRoomFor(new Blob([text]).size, this)) return;
      this.list = text.trim() ? { name: place ? "Second pasted list" : "Pasted list", text } : null;
      lists.changed({ keepsHeaders: text.split("\n", 1)[0] === before.split("\n", 1)[0], run: this.paste });
      this.element.hidden = false;
    };
    this.part("choose").onclick = () => this.part("file").click();
    this.part("file").onchange = async ({ target }) => {
      if (target.files.length) await this.takeFile(target.files[0]);
      target.value = ""; // so that the same file can be chosen again, after it is edited
    };
    this.part("remove").onclick = () => {
      this.list = null;
      lists.changed();
    };
  }

  get size() {
    return this.list.bytes?.length ?? new Blob([this.list.text]).size;
  }

  async takeFile(file) {
    if (!this.lists.hasRoomFor(file.size, this)) return;
    try {
      const keepsHeaders = file.name === this.list?.name;
      this.list = {
        name: file.name,
        bytes: new Uint8Array(await file.arrayBuffer()),
        sheet: keepsHeaders ? this.list.sheet : "",
      };
      this.lists.changed({ keepsHeaders });
    } catch {
      this.lists.say(`${file.name} could not be read. It must be a file, and not a folder.`);
    }
  }

  draw() {
    const { list } = this;
    if (this.paste.value.trim() !== (list?.text ?? "").trim()) this.paste.value = list?.text ?? "";
    this.paste.hidden = Boolean(list?.bytes);
    this.part("remove").hidden = !list;
    this.part("choose").textContent = list?.bytes ? "Choose another file" : "Choose a file";
    if (list) return;
    for (const name of ["about", "sheet", "preview"]) this.part(name).replaceChildren();
  }

  showPreview({ sheets, side, columns, rows, rowCount, badRowCount }, number) {
    const facts = columns ? [counted(rowCount, "row"), side && `read as the ${side}s`] : ["not read"];
    const name = this.list.bytes ? this.list.name : "Pasted";
    const bad = badRowCount ? [" ", make("span", { className: "mistake" }, `${counted(badRowCount, "bad row")}.`)] : [];
    this.part("about").replaceChildren(make("b", {}, name), `: ${facts.filter(Boolean).join(", ")}.`, ...bad);
    const focused = this.element.contains(document.activeElement) && document.activeElement.ariaLabel;
    this.part("sheet").replaceChildren(...(sheets.length > 1 ? [this.sheetMenu(sheets)] : []));
    this.part("preview").replaceChildren(...(columns ? [this.previewTable(columns, rows, rowCount, number)] : []));
    [...this.element.querySelectorAll("select")].find((select) => select.ariaLabel === focused)?.focus();
  }

  sheetMenu(sheets) {
    const options = [["", "the sheet that holds a table"], ...sheets.map((name) => [name, `the sheet ${name}`])];
    const select = menu({ "aria-label": "Sheet" }, options);
    select.value = this.list.sheet;
    select.onchange = () => {
      this.list.sheet = select.value;
      this.lists.changed();
    };
    return select;
  }

  // The bad rows come first, because they are what needs attention.
  previewTable(columns, rows, rowCount, number) {
    const heading = ([header, axis]) => {
      const select = byId("axis-menu").content.firstElementChild.cloneNode(true);
      select.setAttribute("aria-label", `What the column ${header} is`);
      if (axis === null) select.add(new Option("choose…", "?"), 0);
      select.value = axis ?? "?";
      select.onchange = () => this.lists.correct(number, header, select.value);
      return make("th", { scope: "col", className: axis ? "is-axis" : "" }, make("div", {}, header), select);
    };
    const cell = ({ typed, read_as: readAs, problem }) => {
      const reading = readAs && readAs !== typed ? [make("span", { className: "read-as" }, ` → ${readAs}`)] : [];
      return make("td", { className: problem ? "bad" : "", title: problem }, typed, ...reading);
    };
    const lines = (row) => {
      const line = make("tr", {}, make("th", { scope: "row" }, String(row.number)), ...row.cells.map(cell));
      const why = make("td", { className: "mistake", colSpan: columns.length }, row.problems.join("; "));
      return row.problems.length ? [line, make("tr", {}, make("th"), why)] : [line];
    };
    const inOrder = [...rows.filter((row) => row.problems.length), ...rows.filter((row) => !row.problems.length)];
    return make(
      "table",
      { className: "list" },
      ...(rows.length < rowCount ? [make("caption", {}, `And ${counted(rowCount - rows.length, "more row")}.`)] : []),
      make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Row"), ...columns.map(heading))),
      make("tbody", {}, ...inOrder.flatMap(lines)),
    );
  }
}

function stored(list) {
  if (!list?.bytes) return list;
  if (list.bytes.length > 2e6) throw new RangeError("too large to store");
  return { ...list, bytes: btoa(Array.from(list.bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

function unstored(list) {
  if (list?.bytes === undefined) return list;
  return { ...list, bytes: Uint8Array.from(atob(list.bytes), (letter) => letter.charCodeAt(0)) };
}
