// The user's own lists, and the choices made for their columns.
//
// The server keeps nothing between jobs, so the lists are sent with each one.

import { byId, make } from "../dom.js";
import { findWork, newId } from "./kept_work.js";
import { Slot } from "./list_slot.js";
import { onDroppedFiles } from "./opening.js";

const TYPING_PAUSE = 250; // milliseconds
const MAX_VERSIONS = 100; // that Back can return to

// The cells are shared, since they are never changed in place.
function copyOf(list) {
  return { ...list, uses: structuredClone(list.uses), own: [...list.own] };
}

export class OwnLists {
  // `onChange` takes the run of typing that the change belongs to, how long to wait for more, and the place of a list
  // that has just arrived. `onOption` takes a header, and the option that it is now for, like "cost", or "".
  // `tryToOpen` takes a file, and resolves to whether it was a workbook of ours.
  constructor({ onChange, onOption, tryToOpen }) {
    Object.assign(this, { onChange, onOption, tryToOpen, id: null, wanted: 0, version: null, versions: new Map() });
    this.element = byId("lists");
    this.slots = [...this.element.querySelectorAll(".own-list")].map((element, at) => new Slot(element, at, this));
    byId("second-list").onclick = () => {
      this.slots[1].element.hidden = false;
      byId("second-list").hidden = true;
      this.slots[1].paste.focus();
    };
    onDroppedFiles((files, target) =>
      this.takeFiles(
        files,
        this.slots.find((slot) => slot.element.contains(target)),
      ),
    );
  }

  get filled() {
    return this.slots.filter((slot) => slot.list);
  }

  // Whether the address is that of work whose lists are not all here.
  get areMissing() {
    return this.filled.length < this.wanted;
  }

  // What the address says of the lists, as [name, value] pairs.
  get fields() {
    const count = Math.max(this.filled.length, this.wanted);
    return count ? Object.entries({ work: this.id, lists: count }) : [];
  }

  addTo(body) {
    for (const [place, { list }] of this.filled.entries()) {
      const numbered = (header) => `${place + 1}:${header}`;
      body.append("list", new Blob([list.text ?? list.bytes]), list.name);
      body.append("sheet", list.sheet ?? "");
      if (list.side) body.append("side", list.side);
      if (!list.bytes) body.append("pasted", place);
      for (const [axis, headers] of Object.entries(list.uses))
        body.append("use", `${axis}=${headers.map(numbered).join("+")}`);
      for (const header of list.own) body.append("own", `${place + 1}:${header}`);
    }
  }

  async takeFiles(files, under) {
    const isWorkbook = files.length === 1 && /\.xlsx$/i.test(files[0].name) && this.hasRoomFor(files[0].size, under);
    if (isWorkbook && (await this.tryToOpen(files[0]))) return;
    const slots = [...(under ? [under] : []), ...this.slots.filter((slot) => slot !== under && !slot.list)];
    this.element.open = true;
    if (files.length > slots.length)
      return this.say(`A table takes up to ${this.slots.length} lists. Remove one first.`);
    for (const [place, file] of files.entries()) await slots[place].takeFile(file);
  }

  // Whether a list of this many bytes can take the place of a slot's. If not, it says so.
  hasRoomFor(size, slot) {
    const megabytes = Number(this.element.dataset.megabytes);
    const total = this.filled.reduce((sum, other) => sum + (other === slot ? 0 : other.size), size);
    const fits = total <= megabytes * 1e6;
    const sizes = `The app takes up to ${megabytes} MB of lists, and this makes ${Math.ceil(total / 1e6)} MB.`;
    this.say(fits ? "" : `${sizes} Keep fewer rows or columns, or use the command line.`);
    return fits;
  }

  say(...message) {
    byId("list-mistake").replaceChildren(...message.filter(Boolean));
  }

  changed({ arrived = null, run = null } = {}) {
    this.id ??= this.filled.length ? newId() : null;
    if (!this.areMissing) this.wanted = 0;
    byId("list-undo").replaceChildren();
    this.saveVersion();
    this.draw();
    this.onChange(run, run ? TYPING_PAUSE : 0, arrived ? this.filled.indexOf(arrived) : undefined);
  }

  saveVersion() {
    this.version = newId();
    this.versions.set(
      this.version,
      this.filled.map((slot) => copyOf(slot.list)),
    );
    if (this.versions.size > MAX_VERSIONS) this.versions.delete(this.versions.keys().next().value);
  }

  // When the last list goes, the work that was kept stays as it was.
  remove(slot) {
    const [{ list }, { id }] = [slot, this];
    if (!list) return;
    const isPasting = document.activeElement === slot.paste;
    slot.list = null;
    if (!this.filled.length) this.id = null;
    this.changed();
    slot.element.hidden &&= !isPasting;
    const undo = () => {
      [this.id, slot.list] = [id, list];
      this.changed({ arrived: slot });
    };
    const button = make("button", { type: "button", onclick: undo }, "Undo");
    byId("list-undo").replaceChildren(`${list.name} is removed.`, button);
  }

  goOnWithout() {
    this.wanted = 0;
    if (!this.filled.length) this.id = null;
    this.changed();
  }

  // Resolves to the work that the address names, if it is still kept.
  async restore(saved, version) {
    this.wanted = Math.min(Number(saved.get("lists")) || 0, this.slots.length);
    this.id = this.wanted ? (saved.get("work") ?? newId()) : null;
    const work = this.wanted ? await findWork(this.id) : undefined;
    const lists = this.versions.get(version) ?? work?.lists ?? [];
    this.slots.forEach((slot, place) => (slot.list = lists[place] ? copyOf(lists[place]) : null));
    if (this.versions.has(version)) this.version = version;
    else this.saveVersion();
    byId("list-undo").replaceChildren();
    if (this.wanted) this.element.open = true;
    if (!this.areMissing) this.wanted = 0;
    this.draw();
    return work;
  }

  draw() {
    for (const slot of this.slots) slot.draw();
    this.slots[1].element.hidden = !this.slots[1].list && this.wanted < 2;
    byId("second-list").hidden = !this.slots[0].list || !this.slots[1].element.hidden;
    byId("list-options").hidden = byId("list-notes").hidden = byId("work-name-field").hidden = !this.filled.length;
  }

  // Returns whether some choices had to be forgotten, so that the table must be asked for again.
  showPreviews(previews, notes) {
    byId("list-notes").replaceChildren(...notes.map((note) => make("p", {}, note)));
    this.filled.forEach((slot, place) => slot.showPreview(previews[place]));
    return this.filled.filter((slot) => slot.forgetMissing()).length > 0;
  }

  // The value of a column's menu is an axis, as `Slot.correct` takes it, or an option after "=".
  choose(slot, header, choice) {
    const isOption = choice.startsWith("=");
    const axis = slot.correct(header, isOption ? "" : choice);
    for (const other of this.filled.filter((one) => one !== slot)) delete other.list.uses[axis];
    this.onOption(header, isOption ? choice.slice(1) : "");
    this.changed();
  }
}
