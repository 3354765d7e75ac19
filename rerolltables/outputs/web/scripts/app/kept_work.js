// The user's work, kept in this browser. If its storage is off or full, the work lasts as long as the page does.
//
// A piece of work is { version, id, table, name, saved, address, lists }. `address` is what follows the table's path.
// A list is { name, text } or { name, bytes, sheet }, with `uses`, the headers chosen for each axis, and `own`, the
// headers that the user called their own. Work that was saved with an earlier version must still open.

const VERSION = 1;
const STORE = "work";

const inMemory = new Map();
let opened;

async function inStore(mode, act) {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("rerolltables", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = request.onblocked = () => reject(request.error);
  });
  const transaction = (await opened).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  transaction.commit(); // at once, in case the tab is about to close
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export function newId() {
  return crypto.randomUUID().slice(0, 13);
}

// Resolves to an empty text, or to what the user should be told if the work could not be kept.
export async function keepWork(work) {
  const whole = { ...work, version: VERSION, saved: Date.now() };
  inMemory.set(work.id, whole);
  try {
    await inStore("readwrite", (store) => store.put(whole));
    return "";
  } catch (error) {
    const cause = error?.name === "QuotaExceededError" ? "full" : "switched off";
    const advice = "Download a workbook, which holds it.";
    return `This browser's storage is ${cause}, so your work is not kept when you close this page. ${advice}`;
  }
}

export async function findWork(id) {
  return inMemory.get(id) ?? inStore("readonly", (store) => store.get(id)).catch(() => undefined);
}

// The latest comes first.
export async function allWork() {
  const all = await inStore("readonly", (store) => store.getAll()).catch(() => []);
  return all.sort((a, b) => b.saved - a.saved);
}

export function deleteWork(id) {
  inMemory.delete(id);
  return inStore("readwrite", (store) => store.delete(id));
}
