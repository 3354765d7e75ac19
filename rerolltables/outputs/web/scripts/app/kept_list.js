// The home page's list of the work that this browser keeps.

import { byId, counted, make } from "../dom.js";
import { allWork, deleteWork, keepWork } from "./kept_work.js";
import { addressOf } from "./opening.js";

export async function showKeptWork() {
  byId("kept").replaceChildren(...(await allWork()).map(line));
}

function line(work) {
  const item = make("li");
  const button = (text, onclick) =>
    make("button", { type: "button", "aria-label": `${text} ${work.name}`, onclick }, text);
  const undo = () => keepWork(work).then(showKeptWork);
  const remove = async () => {
    await deleteWork(work.id);
    item.replaceChildren(make("span", { role: "status" }, `${work.name} is deleted.`), button("Undo", undo));
    item.lastChild.focus();
  };
  const facts = [
    work.table,
    work.lists.length && counted(work.lists.length, "list"),
    new Date(work.saved).toLocaleDateString(),
  ];
  const link = make("a", { href: addressOf(work) }, work.name || work.table);
  item.append(
    make("span", {}, link, " ", make("span", { className: "hint" }, facts.filter(Boolean).join(", "))),
    button("Delete", remove),
  );
  return item;
}
