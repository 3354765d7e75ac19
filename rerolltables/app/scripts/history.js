// A table's page in the browser's history. The address has the form and the view, and names the kept work.

import { showInAddress } from "../../outputs/web/scripts/address.js";
import { stateOf } from "./keeping.js";
import { findWork, newId } from "./shelf.js";
import { emptyState, newWork } from "./state.js";

const LARGEST_ENTRY = 1e6; // bytes of lists. Larger ones are remembered only until the page is reloaded
const MOST_LARGE = 20;
const EARLIER = "This is an earlier version. The later one is still kept, and a change here is kept as a copy.";

// The tab is the same writer after a reload.
export const writer = history.state?.writer ?? newId();
const large = new Map();

export function sizeOf({ source }) {
  return source.bytes?.length ?? new Blob([source.text]).size;
}

// `step` is what `showInAddress` takes.
export function remember(state, form, step) {
  const fields = form.fields.filter(({ name, start }) => state.fields[name] || start);
  const search = Object.fromEntries(fields.map(({ name }) => [name, state.fields[name] ?? ""]));
  if (state.work) search.work = state.work.id;
  if (state.work?.example && !state.work.revision) search.example = state.work.example;
  const entry = { ...state, notice: null };
  const size = state.lists.reduce((sum, list) => sum + (list?.source.bytes ?? list?.source.text ?? "").length, 0);
  const key = size > LARGEST_ENTRY ? newId() : null;
  if (key) large.set(key, entry);
  if (large.size > MOST_LARGE) large.delete(large.keys().next().value);
  showInAddress({ search, hash: state.view, state: key ? { writer, key } : { writer, entry } }, step);
}

// The state of the history's current entry. It has `isMissing` if the address names work that is not kept here.
export async function recall(form, { isLoading }) {
  const [search, hash] = [location.search, location.hash].map((part) => new URLSearchParams(part.slice(1)));
  const view = Object.fromEntries(hash);
  const entry = history.state?.entry ?? large.get(history.state?.key);
  const kept = search.has("work") ? await findWork(search.get("work")) : undefined;
  const isEarlier = Boolean(kept?.revision) && kept.revision !== entry?.work?.revision;
  const takesNewer = isEarlier && isLoading && kept.writer !== writer;
  if (entry && !takesNewer) return { ...entry, view, notice: isEarlier ? { text: EARLIER } : null };
  if (kept?.table === form.table) {
    const state = stateOf(kept, form);
    return { ...state, view: hash.size ? view : state.view };
  }
  // The form has its starting values only if the address sets none of the fields that have one.
  const isFresh =
    !search.has("given") && !search.has("example") && !form.fields.some(({ name, start }) => start && search.has(name));
  const texts = form.fields.map(({ name, start }) => [name, search.get(name) ?? (isFresh ? start : "")]);
  const fields = Object.fromEntries(texts.filter(([, text]) => text));
  const example = form.examples[parseInt(search.get("example"))];
  if (example?.length) {
    // Its lists are kept only once something is changed.
    const lists = form.boxes.map((_, box) => (example[box] ? { ...example[box], id: newId(), isNew: false } : null));
    return { ...emptyState(form), fields, view, lists, work: { ...newWork(newId()), example: search.get("example") } };
  }
  return { ...emptyState(form), fields, view, ...(search.has("work") && { isMissing: true }) };
}
