// Keep the user's choices in the address, so that a bookmark or Back restores them.

let lastRun = null;
let retry;

// `search` and `hash` have the values after "?" and "#", and `state` is kept beside them. Back undoes each change,
// unless it `isCorrection`, which the user did not make. Changes with the same `run`, such as the letters typed in one
// field, are undone together.
export function showInAddress({ search, hash, state = null }, { run = null, isCorrection = false } = {}) {
  const address = new URL(location);
  if (search) address.search = new URLSearchParams(search);
  if (hash) address.hash = new URLSearchParams(hash);
  const isNewStep = !isCorrection && !(run && run === lastRun);
  if (!isCorrection) lastRun = run;
  change(isNewStep ? "pushState" : "replaceState", state, address);
}

// Safari refuses too many changes in a row, so a refused one is tried again later.
function change(method, state, address) {
  clearTimeout(retry);
  try {
    history[method](state, "", address);
  } catch {
    retry = setTimeout(change, 2000, method, state, address);
  }
}

addEventListener("focusout", () => (lastRun = null));
addEventListener("popstate", () => (lastRun = null));
