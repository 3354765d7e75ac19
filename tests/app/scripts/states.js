// States for the tests to start from.

import { emptyState, typeInBox } from "../../../rerolltables/app/scripts/state.js";

export const FORM = {
  table: "strike",
  fields: ["bonus", "damage", "armor"].map((name) => ({ name, label: name, control: "text", isValue: true })),
  boxes: [{ side: null }, { side: null }],
  twins: {},
};

export function withLists(...texts) {
  return texts.reduce((state, text, box) => typeInBox(state, FORM, box, text, { id: `list ${box}` }), emptyState(FORM));
}

// An action that changes the state that it is given then throws an error.
export function frozen(value) {
  if (value && typeof value === "object") Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
