// A table's form. Its fields are made by the server, from the table's declaration.

import { byId } from "../dom.js";

export class TableForm {
  constructor() {
    this.element = byId("form");
    this.fields = [...this.element.querySelectorAll(".field[data-name]")].map((element) => new Field(element));
    this.first = this.fields.filter((field) => byId("first").contains(field.element));
    this.cleared = new Map();
    // The first fields have no room for their descriptions, so they share one line, for the field in use.
    byId("first").addEventListener("focusin", ({ target }) => {
      byId("help").textContent = target.closest(".field").querySelector(".help")?.textContent ?? "";
    });
    this.element.addEventListener("input", ({ target }) => {
      this.lastEdited = this.fields.find((field) => field.controls.includes(target));
      if (this.lastEdited) this.lastEdited.isTyped = true;
    });
    this.showDefaults({});
  }

  // The fields that are filled in. The first fields are there even if empty, so that an address can empty them.
  // `typed` names those that have their starting value because the user typed it, so that it is not just an example.
  get values() {
    const saved = this.fields.filter((field) => field.value || (this.first.includes(field) && field.start));
    const typed = saved.filter((field) => field.isTyped && field.value && field.value === field.start);
    const values = Object.fromEntries(saved.map((field) => [field.name, field.value]));
    return typed.length ? { ...values, typed: typed.map((field) => field.name).join(" ") } : values;
  }

  // The fields that no longer hold the text that the page came with.
  get typedIn() {
    return this.fields.filter(({ controls: [box] }) => box.type === "text" && box.value !== box.defaultValue);
  }

  // Use the example values only if the address sets none of the fields that have one.
  restore(saved, kept = []) {
    const isFresh = !this.first.some((field) => field.start && saved.has(field.name));
    for (const field of this.fields.filter((one) => !kept.includes(one))) {
      field.value = saved.get(field.name) ?? (isFresh ? field.start : "");
      field.isTyped = (saved.get("typed") ?? "").split(" ").includes(field.name);
      if (field.value && !this.first.includes(field)) field.reveal();
    }
  }

  // Empty some fields until `refill` gives them their values again. Returns words for those that the user had typed.
  clear(names) {
    const filled = this.fields.filter(({ name, value }) => names.includes(name) && value);
    const typed = filled.filter((field) => field.value !== field.start).map(({ label, value }) => `${label} ${value}`);
    for (const field of filled) {
      this.cleared.set(field, field.value);
      field.value = "";
    }
    return typed;
  }

  refill() {
    for (const [field, value] of this.cleared) field.value ||= value;
    for (const field of this.fields.filter(({ element }) => element.matches(".column"))) field.value = "";
    this.cleared.clear();
  }

  // Make a column the one for an option like "cost", or one of those for "together". With "", it is for none.
  setColumn(header, option) {
    for (const field of this.fields.filter(({ element }) => element.matches(".column"))) {
      const others = field.value.split(",").filter((other) => other && other !== header && field.value !== header);
      const kept = field.name === option && option !== "together" ? [] : others;
      field.value = [...kept, ...(field.name === option ? [header] : [])].join(",");
    }
  }

  // Offer the headers of the user's lists in each menu that names a column.
  showHeaders(headers) {
    for (const select of this.element.querySelectorAll(".field.column select")) {
      const { value } = select;
      const names = [...new Set([...headers, value])].filter(Boolean);
      select.replaceChildren(select.options[0], ...names.map((name) => new Option(name, name)));
      select.value = value;
    }
  }

  // `defaults` says what empty fields stand for, where that differs from the declaration.
  showDefaults(defaults) {
    for (const field of this.fields) field.showDefault(defaults[field.name]);
  }

  // Put a message beside the likeliest of these fields, and mark them all. Returns false if the form has none of them.
  showMistake(message, names) {
    const wrong = names.map((name) => this.fields.find((field) => field.name === name)).filter(Boolean);
    const likelihood = (field) => 2 * (field === this.lastEdited) + Boolean(field.value);
    wrong.sort((a, b) => likelihood(b) - likelihood(a));
    for (const field of this.fields) field.showMistake(field === wrong[0] ? message : "", wrong.includes(field));
    wrong[0]?.reveal();
    return wrong.length > 0;
  }
}

class Field {
  constructor(element) {
    this.element = element;
    this.name = element.dataset.name;
    this.label = element.firstElementChild.textContent.trim();
    this.start = element.dataset.start;
    this.controls = [...element.querySelectorAll("input, select")];
    this.hasBoxes = this.controls[0].type === "checkbox";
  }

  get value() {
    if (!this.hasBoxes) return this.controls[0].value;
    return this.controls
      .filter((box) => box.checked)
      .map((box) => box.value)
      .join(",");
  }

  set value(text) {
    if (text === this.value) return;
    if (text && this.element.matches(".column")) this.controls[0].add(new Option(text, text));
    const words = text.split(",").map((word) => word.trim());
    if (this.hasBoxes) for (const box of this.controls) box.checked = words.includes(box.value) || text === "all";
    else this.controls[0].value = text;
  }

  reveal() {
    const section = this.element.closest("details");
    if (section) section.open = true;
  }

  showDefault(text) {
    const words = (this.value ? undefined : text) ?? this.element.dataset.default;
    const note = this.element.querySelector(".default");
    if (note)
      note.textContent = this.value ? "" : `With none ticked: ${words.replaceAll("_", " ").replaceAll(",", ", ")}.`;
    else if (!this.hasBoxes) this.controls[0].placeholder = words;
  }

  showMistake(message, isWrong) {
    const note = this.element.querySelector(".mistake");
    const { label } = this;
    if (note) note.textContent = message.startsWith(`${label}: `) ? message.slice(label.length + 2) : message;
    if (isWrong) this.controls[0].setAttribute("aria-invalid", "true");
    else this.controls[0].removeAttribute("aria-invalid");
  }
}
