// The home page's list of the work that this browser keeps.

import { byId, counted, make } from "../../outputs/web/scripts/dom.js";
import { addressOf } from "./opening.js";
import { allWork, deleteWork, restoreWork } from "./shelf.js";

export async function showKeptWork() {
  byId("kept").replaceChildren(...(await allWork()).map(line));
}

function line(work) {
  const item = make("li");
  const button = (text, onclick) =>
    make("button", { type: "button", "aria-label": `${text} ${work.name}`, onclick }, text);
  const undo = () => restoreWork(work).then(showKeptWork);
  const remove = async () => {
    await deleteWork(work.id);
    item.replaceChildren(make("span", { role: "status" }, `${work.name} is deleted.`), button("Undo", undo));
    item.lastChild.focus();
  };
  const count = (work.state ?? work).lists.filter(Boolean).length;
  const facts = [
    work.table,
    count && counted(count, "list"),
    new Date(work.saved).toLocaleString([], { dateStyle: "short", timeStyle: "short" }),
  ];
  const link = make("a", { href: addressOf({ table: work.table, view: {}, work }) }, work.name || work.table);
  item.append(
    make("span", {}, link, " ", make("span", { className: "hint" }, facts.filter(Boolean).join(", "))),
    button("Delete", remove),
  );
  return item;
}
