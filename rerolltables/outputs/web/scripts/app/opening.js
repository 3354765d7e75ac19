// Files that are dropped on a page. A workbook of ours opens its own table, with its lists.

import { filterIn } from "../filter.js";
import { keepWork, newId } from "./kept_work.js";
import { clipboardText } from "./list_preview.js";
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

// Resolves to { work, notKept } for a workbook of ours, and otherwise to { message }, which says why it is not one.
export async function openWorkbook(file, progress) {
  const body = new FormData();
  body.append("list", file, file.name);
  let outcome = { message: "Cancelled." };
  const note = (event) => (outcome = event);
  await new Work(progress).run("open", body, "Opening the workbook", { opened: note, mistake: note });
  if (outcome.event !== "opened") return outcome;
  const { table, name, fields } = outcome;
  const { rest, settings } = filterIn(fields.where ?? "");
  if (fields.where) fields.where = rest;
  const id = newId();
  const lists = outcome.lists.map(({ cells, ...list }) => ({ ...list, text: clipboardText(cells) }));
  const typed = Object.keys(fields).filter((field) => fields[field]);
  const listFields = lists.length ? { work: id, lists: lists.length, typed: typed.join(" ") } : {};
  const address = `?${new URLSearchParams({ ...fields, ...listFields })}#${new URLSearchParams(settings)}`;
  const work = { id, table, name, lists, address };
  return { work, notKept: lists.length ? await keepWork(work) : "" };
}

export function addressOf({ table, address }) {
  return `/table/${encodeURIComponent(table)}${address}`;
}
