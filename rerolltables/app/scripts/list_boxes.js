// The boxes for the user's own lists: pasted, chosen or dropped. They show what the state has.

import { byId, counted, make, menu } from "../../outputs/web/scripts/dom.js";
import { sizeOf } from "./history.js";
import { ListEditor } from "./list_editor.js";
import { onDroppedFiles } from "./opening.js";
import { newId } from "./shelf.js";
import * as actions from "./state.js";

export class ListBoxes {
  // `act` takes an action, and the run of typing that it belongs to. `tryToOpen` takes a file, and resolves to whether
  // it was a workbook of ours.
  constructor(form, act, tryToOpen) {
    Object.assign(this, { form, act, tryToOpen });
    this.boxes = [...document.querySelectorAll(".own-list")].map((element, place) => new Box(element, place, this));
    byId("second-list").onclick = () => {
      this.wantsBoth = true;
      this.show(this.state, this.previews);
      this.boxes[1].paste.focus();
    };
    byId("work-name").oninput = ({ target }) => act((state) => actions.nameWork(state, target.value), target);
    byId("undo").onclick = () => act(actions.undoRemoval);
    onDroppedFiles((files, target) =>
      this.takeFiles(
        files,
        this.boxes.find(({ element }) => element.contains(target)),
      ),
    );
  }

  // `previews` says how the list in each box was read, as far as that is known.
  show(state, previews) {
    const count = state.lists.filter(Boolean).length;
    if (count && !this.state?.lists.some(Boolean)) byId("lists").open = true;
    Object.assign(this, { state, previews });
    this.boxes.forEach((box, place) => {
      const side = state.lists[place]?.side ?? actions.sideOfBox(state, this.form, place);
      box.part("box-title").textContent = this.form.boxes.find((one) => one.side === side)?.title ?? "";
      box.show(state.lists[place], previews[place]);
    });
    this.wantsBoth ||= Boolean(state.lists[1] || this.form.boxes[1].side);
    this.boxes[1].element.hidden = !this.wantsBoth;
    byId("second-list").hidden = !count || this.wantsBoth;
    byId("list-options").hidden = byId("work-name-field").hidden = !count;
    byId("list-notice").textContent = state.notice?.text ?? "";
    byId("undo").hidden = !state.notice?.removed;
    if (byId("work-name").value !== (state.work?.name ?? "")) byId("work-name").value = state.work?.name ?? "";
  }

  async takeFiles(files, under) {
    const isWorkbook = files.length === 1 && /\.xlsx$/i.test(files[0].name) && this.hasRoomFor(files[0].size, under);
    if (isWorkbook && (await this.tryToOpen(files[0]))) return;
    const boxes = [...(under ? [under] : []), ...this.boxes.filter((box) => box !== under && !box.list)];
    byId("lists").open = true;
    if (files.length > boxes.length)
      return this.say(`A table takes up to ${this.boxes.length} lists. Remove one first.`);
    for (const [place, file] of files.entries()) await boxes[place].takeFile(file);
  }

  // Whether a list of this many bytes can take the place of a box's. If not, it says so.
  hasRoomFor(size, box) {
    const total = this.boxes.reduce(
      (sum, other) => sum + (other === box || !other.list ? 0 : sizeOf(other.list)),
      size,
    );
    const fits = total <= this.form.megabytes * 1e6;
    const sizes = `The app takes up to ${this.form.megabytes} MB of lists, and this makes ${Math.ceil(total / 1e6)} MB.`;
    this.say(fits ? "" : `${sizes} Keep fewer rows or columns, or use the command line.`);
    return fits;
  }

  say(message) {
    byId("list-mistake").textContent = message;
  }
}

class Box {
  constructor(element, place, boxes) {
    const { form, act } = boxes;
    Object.assign(this, { element, place, boxes });
    this.part = (name) => element.querySelector(`.${name}`);
    this.paste = this.part("paste");
    this.editor = new ListEditor(this.part("preview"), place, act);
    this.paste.onbeforeinput = () => {
      const { selectionStart, selectionEnd, value } = this.paste;
      this.isReplaced = !(value.slice(0, selectionStart) + value.slice(selectionEnd)).trim();
    };
    this.paste.oninput = () => {
      const { value: text } = this.paste;
      const how = { id: newId(), isReplaced: this.isReplaced };
      if (!boxes.hasRoomFor(new Blob([text]).size, this)) this.paste.value = this.list?.source.text ?? "";
      else act((state) => actions.typeInBox(state, form, place, text, how), how.isReplaced ? null : this.paste);
    };
    this.part("choose").onclick = () => this.part("file").click();
    this.part("file").onchange = async ({ target }) => {
      await boxes.takeFiles([...target.files], this);
      target.value = ""; // so that the same file can be chosen again, after it is edited
    };
    this.part("remove").onclick = () => act((state) => actions.removeList(state, place, newId()));
    this.side = element.querySelector(".side select");
    if (this.side) this.side.onchange = () => act((state) => actions.chooseSide(state, form, place, this.side.value));
  }

  async takeFile(file) {
    if (!this.boxes.hasRoomFor(file.size, this)) return;
    const content = await file.arrayBuffer().catch(() => null);
    if (!content) return this.boxes.say(`${file.name} could not be read. It must be a file, and not a folder.`);
    const [{ form, act }, bytes] = [this.boxes, new Uint8Array(content)];
    act((state) => actions.takeFile(state, form, this.place, file.name, bytes, newId()));
  }

  show(list, preview) {
    const isSame = list === this.list && preview === this.preview;
    Object.assign(this, { list, preview });
    if (isSame) return;
    const text = list?.source.text ?? "";
    if (this.paste.value !== text && (list || this.paste.value.trim())) this.paste.value = text;
    this.paste.hidden = Boolean(list?.source.bytes);
    this.part("remove").hidden = !list;
    this.part("choose").textContent = list?.source.bytes ? "Choose another file" : "Choose a file";
    if (this.side) {
      this.part("side").hidden = !list?.side;
      this.side.value = list?.side ?? "";
    }
    this.part("about").replaceChildren(...(list && preview ? about(list, preview) : []));
    this.showSheets(list?.source.bytes && preview?.sheets.length > 1 ? preview.sheets : []);
    this.editor.show(list, preview);
  }

  showSheets(sheets) {
    if (String(sheets) !== String(this.sheets)) {
      const options = [["", "the sheet that holds a table"], ...sheets.map((name) => [name, `the sheet ${name}`])];
      const { form, act } = this.boxes;
      const onchange = ({ target }) =>
        act((state) => actions.chooseSheet(state, form, this.place, target.value, newId()));
      this.part("sheet").replaceChildren(
        ...(sheets.length ? [menu({ "aria-label": "Sheet", onchange }, options)] : []),
      );
    }
    this.sheets = sheets;
    if (sheets.length) this.part("sheet").firstChild.value = this.list.source.sheet;
  }
}

function about(list, { columns, rowCount, problems = [] }) {
  const bad = problems.length ? make("span", { className: "mistake" }, ` ${counted(problems.length, "bad row")}.`) : "";
  return [make("b", {}, list.name), `: ${columns ? counted(rowCount, "row") : "not read"}.`, bad];
}
