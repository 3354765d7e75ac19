// The place for one of the user's lists: pasted, chosen or dropped. kept_work.js says what a list is.

import { counted, make, menu } from "../dom.js";
import { clipboardText, previewTable, redraw } from "./list_preview.js";

const ABILITY = /^(str|dex|con|int|wis|cha)/i; // it may stand for several columns, and be the header of none

export class Slot {
  constructor(element, place, lists) {
    Object.assign(this, { element, lists, list: null });
    this.part = (name) => element.querySelector(`.${name}`);
    this.paste = this.part("paste");
    this.paste.oninput = () => {
      const text = this.paste.value;
      if (!lists.hasRoomFor(new Blob([text]).size, this)) return;
      if (!text.trim()) return lists.remove(this);
      const isNew = text.split("\n", 1)[0] !== this.list?.text.split("\n", 1)[0];
      this.list = { name: place ? "Second pasted list" : "Pasted list", uses: {}, own: [], ...this.list, text };
      lists.changed({ arrived: isNew ? this : null, run: this.paste });
    };
    this.part("choose").onclick = () => this.part("file").click();
    this.part("file").onchange = async ({ target }) => {
      await lists.takeFiles([...target.files], this);
      target.value = ""; // so that the same file can be chosen again, after it is edited
    };
    this.part("remove").onclick = () => lists.remove(this);
  }

  get size() {
    return this.list.bytes?.length ?? new Blob([this.list.text]).size;
  }

  // A newer copy of a file keeps the choices that were made for it.
  async takeFile(file) {
    if (!this.lists.hasRoomFor(file.size, this)) return;
    try {
      const { uses = {}, own = [], sheet = "" } = file.name === this.list?.name ? this.list : {};
      this.list = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), sheet, uses, own };
    } catch {
      return this.lists.say(`${file.name} could not be read. It must be a file, and not a folder.`);
    }
    this.lists.changed({ arrived: this });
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

  showPreview(preview) {
    const { sheets, side, columns, rowCount, badRowCount } = (this.preview = preview);
    const facts = columns ? [counted(rowCount, "row"), side && `read as the ${side}s`] : ["not read"];
    const bad = badRowCount ? [" ", make("span", { className: "mistake" }, `${counted(badRowCount, "bad row")}.`)] : [];
    const about = [make("b", {}, this.list.name), `: ${facts.filter(Boolean).join(", ")}.`, ...bad];
    this.part("about").replaceChildren(...about);
    redraw(this.part("sheet"), ...(sheets.length > 1 && this.list.bytes ? [this.sheetMenu(sheets)] : []));
    const choose = (header, choice) => this.lists.choose(this, header, choice);
    redraw(this.part("preview"), ...(columns ? [previewTable(preview, choose, (...edit) => this.edit(...edit))] : []));
  }

  sheetMenu(sheets) {
    const options = [["", "the sheet that holds a table"], ...sheets.map((name) => [name, `the sheet ${name}`])];
    const select = menu({ "aria-label": "Sheet" }, options);
    select.value = this.list.sheet;
    select.onchange = () => {
      this.list.sheet = select.value;
      this.lists.changed({ arrived: this });
    };
    return select;
  }

  // With its first edit, a file becomes text, like a pasted list. The user's own file is not changed.
  edit(place, column, text) {
    const { cells } = this.preview;
    (cells[place + 1] ??= cells[0].map(() => ""))[column] = text;
    const { name, uses, own } = this.list;
    this.list = { name, uses, own, text: clipboardText(cells) };
    this.lists.changed();
  }

  // Read a column as "damage", add it to that with "+damage", or with "" call it the user's own. "first_hit+damage"
  // makes it the first axis, with the second one's columns added. Returns the axis.
  correct(header, choice) {
    const { uses } = this.list;
    const columnsOf = (axis) =>
      [axis, `+${axis}`]
        .flatMap((value) => this.preview.columns.filter(([other, its]) => its === value && other !== header))
        .map(([other]) => other);
    for (const [axis, headers] of Object.entries(uses)) {
      if (headers.includes(header)) uses[axis] = columnsOf(axis);
      if (!uses[axis].length) delete uses[axis];
    }
    const [whole, addedTo] = choice.split("+");
    if (whole) uses[whole] = [header, ...(addedTo ? columnsOf(addedTo) : [])];
    else if (addedTo) uses[addedTo] = [...columnsOf(addedTo), header];
    this.list.own = this.list.own.filter((other) => other !== header);
    if (!choice) this.list.own.push(header);
    return whole || addedTo;
  }

  // Forget the choices for columns that the list no longer has. Returns whether there were any.
  forgetMissing() {
    const headers = this.preview.columns?.map(([header]) => header);
    if (!headers) return false;
    const isGone = (header) => !headers.includes(header) && !ABILITY.test(header);
    const gone = Object.keys(this.list.uses).filter((axis) => this.list.uses[axis].some(isGone));
    for (const axis of gone) delete this.list.uses[axis];
    const count = this.list.own.length;
    this.list.own = this.list.own.filter((header) => headers.includes(header));
    return gone.length > 0 || this.list.own.length < count;
  }
}
