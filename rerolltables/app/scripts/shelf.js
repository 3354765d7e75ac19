// The browser's store of kept work. keeping.js says what is written. If it is off or full, the page still works.

import { idOf, toKeep, withKeptWork } from "./keeping.js";

const STORE = "work";

let opened;

async function inStore(mode, act) {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("rerolltables", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = request.onblocked = () => reject(request.error);
  });
  const transaction = (await opened).transaction(STORE, mode);
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([act(transaction.objectStore(STORE)), ended]);
  return result;
}

function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function newId() {
  return crypto.randomUUID().slice(0, 13);
}

export function findWork(id) {
  return inStore("readonly", (store) => answerTo(store.get(id))).catch(() => undefined);
}

// The latest comes first.
export async function allWork() {
  const all = await inStore("readonly", (store) => answerTo(store.getAll())).catch(() => []);
  return all.sort((a, b) => b.saved - a.saved);
}

export function deleteWork(id) {
  return inStore("readwrite", (store) => store.delete(id));
}

// It is not put back if other work has taken its id since.
export function restoreWork(kept) {
  return inStore("readwrite", async (store) => (await answerTo(store.get(kept.id))) ?? store.put(kept));
}

// Resolves to what was written, or null. Looking and writing are one transaction, so no other tab can come between.
export function keepState(state, { isEdit, name, writer }) {
  return inStore("readwrite", async (store) => {
    const kept = toKeep(await answerTo(store.get(idOf(state))), state, { isEdit, spareId: newId() });
    if (!kept) return null;
    const { work } = kept.state;
    const shownName = work?.name.trim() || (work?.isCopy ? `${name} (copy)` : name);
    const whole = { ...kept, name: shownName, ...(isEdit && { writer, saved: Date.now() }) };
    store.put(whole);
    return whole;
  });
}

export function whyNotKept(error) {
  const cause = error?.name === "QuotaExceededError" ? "full" : "switched off";
  const advice = "Download a workbook, which holds it.";
  return `This browser's storage is ${cause}, so your work is not kept when you close this page. ${advice}`;
}

// Keeps the states of one tab, one after another. While one is being written, only the last of each work waits.
export class Keeper {
  // `onKept` takes the work as the state had it, and as it is now kept. `onTrouble` takes a message, or "".
  constructor(writer, onKept, onTrouble) {
    Object.assign(this, { writer, onKept, onTrouble, waiting: [] });
  }

  keep(state, isEdit, name) {
    const last = this.waiting.at(-1);
    const isSame = last && idOf(last.state) === idOf(state) && last.state.work?.revision === state.work?.revision;
    if (isSame) this.waiting.pop();
    this.waiting.push({ state, isEdit: isEdit || (isSame && last.isEdit), name });
    this.writing ??= this.writeAll().finally(() => (this.writing = null));
  }

  async writeAll() {
    while (this.waiting.length) {
      const { state, isEdit, name } = this.waiting.shift();
      try {
        const kept = await keepState(state, { isEdit, name, writer: this.writer });
        if (kept) this.onTrouble("");
        if (kept && isEdit && state.work) this.carryOver(state.work, kept.state.work);
      } catch (error) {
        if (isEdit) this.onTrouble(whyNotKept(error));
      }
    }
  }

  carryOver(before, now) {
    this.isPersistent ??= navigator.storage?.persist?.(); // or the browser may drop it when the disk is nearly full
    for (const one of this.waiting) one.state = withKeptWork(one.state, before, now);
    this.onKept(before, now);
  }
}
