// When a state is kept, and as what. These functions are pure; shelf.js does the storing.
//
// A kept piece of work is { version, id, revision, writer, table, name, saved, state }. `revision` is an id of its
// last edit, and `writer` is the tab that made that. A count would not do, since deleted work can be kept again.
// A table's form without lists is kept too, as it was last changed.

import { newWork } from "./state.js";

export const VERSION = 2;

export function idOf(state) {
  return state.work?.id ?? `form of ${state.table}`;
}

// What to write, given what is `stored` under the state's id. It is null if nothing is to be written.
//
// Only an edit changes kept work. An edit of anything but its latest revision is kept as a copy. `spareId` is new.
export function toKeep(stored, state, { isEdit, spareId }) {
  const isLatest = !stored || !state.work || (stored.revision ?? 0) === state.work.revision;
  if (!isEdit) {
    const isShown = stored?.version === VERSION && state.work && isLatest;
    return isShown ? { ...stored, state: { ...stored.state, view: state.view } } : null;
  }
  const base = isLatest ? state.work : copyOf(state.work, spareId);
  const work = base && { ...base, revision: spareId };
  const kept = { ...state, work, notice: null };
  return { version: VERSION, id: idOf(kept), revision: work?.revision ?? 0, table: state.table, state: kept };
}

function copyOf({ name }, id) {
  return { ...newWork(id), name: name && `${name} (copy)`, isCopy: true };
}

// The state, once the work that it had as `before` is kept as `now`. A name that was typed meanwhile stays.
export function withKeptWork(state, before, now) {
  if (state.work?.id !== before.id || state.work.revision !== before.revision) return state;
  const work = { ...now, name: state.work.name === before.name ? now.name : state.work.name };
  const text = "A newer version of this work is kept already, so your change is kept beside it, as a copy.";
  return { ...state, work, notice: now.id === before.id ? state.notice : { text } };
}

// The state of kept work, of any version.
export function stateOf(kept, form) {
  return kept.version === 1 ? fromVersion1(kept, form) : kept.state;
}

// Version 1 had the form in an address, and each list's `uses` (the headers for each axis) and `own` headers. Its dice
// were physical unless the form said otherwise.
function fromVersion1({ id, table, name, isNamed, address, lists }, form) {
  const [search, hash] = address.split("#").map((part) => Object.fromEntries(new URLSearchParams(part)));
  const known = form.fields.map((field) => field.name);
  const fields = Object.fromEntries(Object.entries(search).filter(([name, text]) => text && known.includes(name)));
  if (known.includes("dice_rules")) fields.dice_rules ??= "physical";
  const numbered = (at) => (header) => `${at + 1}:${header}`;
  const choices = {
    use: lists.flatMap(({ uses }, at) =>
      Object.entries(uses).map(([axis, headers]) => `${axis}=${headers.map(numbered(at)).join("+")}`),
    ),
    ignore: lists.flatMap(({ own }, at) => own.map(numbered(at))),
    together: search.together || null,
    cost: search.cost || null,
  };
  const listOf = ({ name, text, bytes, sheet }, at) => {
    const source = bytes ? { bytes, sheet } : { text };
    return { id: `${id} ${at}`, name, source, side: null, isSideChosen: false, roles: [], isNew: false, choices };
  };
  return {
    table,
    fields,
    lists: form.boxes.map((_, at) => (lists[at] ? listOf(lists[at], at) : null)),
    view: hash ?? {},
    work: lists.length ? { id, revision: 0, name: isNamed === false ? "" : name } : null,
    notice: null,
  };
}
