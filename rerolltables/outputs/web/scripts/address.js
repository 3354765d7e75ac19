// Keep the user's choices in the address, so that a bookmark or Back restores them.
//
// A `part` of the address is "search" (after "?") for a form's fields, or "hash" (after "#") for a table's view.

let lastRun = null;
const retries = {};

// Back undoes each change. Changes with the same `run`, such as the letters typed in one field, are undone together.
// `state` names what the address cannot hold, which is the version of the user's lists.
export function saveInAddress(part, values, run, state = history.state) {
  clearTimeout(retries[part]);
  if (`${new URLSearchParams(values)}` === location[part].slice(1) && state === history.state) return;
  changeAddress(part, values, !run || run !== lastRun, state);
  lastRun = run;
}

// For a change that the user did not make, which Back should not stop at.
export function replaceInAddress(part, values) {
  changeAddress(part, values, false, history.state);
}

// Safari refuses too many changes in a row, so a refused one is tried again later.
function changeAddress(part, values, isNewStep, state) {
  clearTimeout(retries[part]);
  const address = new URL(location);
  address[part] = new URLSearchParams(values);
  try {
    history[isNewStep ? "pushState" : "replaceState"](state, "", address);
  } catch {
    retries[part] = setTimeout(changeAddress, 2000, part, values, isNewStep, state);
  }
}

addEventListener("focusout", () => (lastRun = null));
addEventListener("popstate", () => (lastRun = null));
