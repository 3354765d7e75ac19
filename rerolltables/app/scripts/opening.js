// Files that are dropped on a page. A workbook of ours opens its own table, with its lists.

import { keepState, newId } from "./shelf.js";
import { newWork } from "./state.js";
import { Work } from "./work.js";

// A file that is dropped anywhere on the page goes to `take`, and does not replace the page.
export function onDroppedFiles(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...event.dataTransfer.files], event.target);
  });
}

// Resolves to { opened }, a state, for a workbook of ours. Otherwise { message } says why it is not one.
export async function openWorkbook(file, progress) {
  const body = new FormData();
  body.append("list", file, file.name);
  let outcome = { message: "Cancelled." };
  const note = (event) => (outcome = event);
  await new Work(progress).run("open", body, "Opening the workbook", { opened: note, mistake: note });
  if (outcome.event !== "opened") return outcome;
  const { table, name, fields, view } = outcome;
  const lists = outcome.lists.map((list) => list && { ...list, id: newId(), isNew: false });
  const work = lists.some(Boolean) ? { ...newWork(newId()), name } : null;
  return { opened: { table, fields, lists, view, work, notice: null } };
}

// Resolves to whether another page can open this state, by its address.
export async function keepOpened(state) {
  const kept = state.work && keepState(state, { isEdit: true, name: state.work.name, writer: "" });
  return !kept || kept.then(Boolean, () => false);
}

// With `given`, a field that the address leaves out is empty, and does not get its starting value.
export function addressOf({ table, fields, view, work }) {
  const search = new URLSearchParams(work ? { work: work.id } : { ...fields, given: "yes" });
  return `/table/${encodeURIComponent(table)}?${search}#${new URLSearchParams(view)}`;
}
