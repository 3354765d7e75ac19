// A table's form. Its fields are made by the server, from the table's declaration, and show what the state has.

import { byId } from "../../outputs/web/scripts/dom.js";

export class TableForm {
  // `change` takes a field's name, its new text, and its box if it is being typed in.
  constructor(change) {
    this.element = byId("form");
    this.fields = [...this.element.querySelectorAll(".field[data-name]")].map((element) => new Field(element));
    // The first fields have no room for their descriptions, so they share one line, for the field in use.
    byId("first").addEventListener("focusin", ({ target }) => {
      byId("help").textContent = target.closest(".field").querySelector(".help")?.textContent ?? "";
    });
    this.element.addEventListener("input", ({ target }) => {
      const field = this.fields.find(({ controls }) => controls.includes(target));
      if (!field) return;
      this.lastEdited = field;
      change(field.name, field.value, target.type === "text" ? target : null);
    });
  }

  // The fields that no longer hold the text that the page came with.
  get typedIn() {
    return this.fields.filter(({ controls: [box] }) => box.type === "text" && box.value !== box.defaultValue);
  }

  // `defaults` says what empty fields stand for, where that differs from the declaration.
  show(texts, defaults) {
    for (const field of this.fields) field.show(texts[field.name] ?? "", defaults[field.name]);
  }

  // Put a message beside the likeliest of these fields, and mark them all. Returns false if the form has none of them.
  showMistake(message, names) {
    const wrong = names.map((name) => this.fields.find((field) => field.name === name)).filter(Boolean);
    const likelihood = (field) => 2 * (field === this.lastEdited) + Boolean(field.value);
    wrong.sort((a, b) => likelihood(b) - likelihood(a));
    for (const field of this.fields) field.showMistake(field === wrong[0] ? message : "", wrong.includes(field));
    wrong[0]?.reveal();
    return Boolean(wrong[0]?.element.offsetParent);
  }
}

class Field {
  constructor(element) {
    this.element = element;
    this.name = element.dataset.name;
    this.label = element.firstElementChild.textContent.trim();
    this.controls = [...element.querySelectorAll("input, select")];
    this.hasBoxes = this.controls[0].type === "checkbox";
  }

  get value() {
    const ticked = this.controls.filter((box) => box.checked).map((box) => box.value);
    return this.hasBoxes ? ticked.join(",") : this.controls[0].value;
  }

  // A field with a value is never out of sight when it gets one, since that value counts.
  show(text, stands) {
    const words = text.split(",").map((word) => word.trim());
    const isTicked = (box) => words.includes(box.value) || text === "all" || (text !== "" && box.value === "yes");
    if (text && text !== this.shown) this.reveal();
    this.shown = text;
    if (this.hasBoxes) for (const box of this.controls) box.checked = isTicked(box);
    else if (this.controls[0].value !== text) this.controls[0].value = text;
    const grey = (text ? undefined : stands) ?? this.element.dataset.default;
    const note = this.element.querySelector(".default");
    if (note) note.textContent = text ? "" : `With none ticked: ${grey.replaceAll("_", " ").replaceAll(",", ", ")}.`;
    else if (!this.hasBoxes) this.controls[0].placeholder = grey;
  }

  reveal() {
    const section = this.element.closest("details");
    if (section) section.open = true;
  }

  showMistake(message, isWrong) {
    const note = this.element.querySelector(".mistake");
    const { label } = this;
    note.textContent = message.startsWith(`${label}: `) ? message.slice(label.length + 2) : message;
    if (isWrong) this.controls[0].setAttribute("aria-invalid", "true");
    else this.controls[0].removeAttribute("aria-invalid");
  }
}
