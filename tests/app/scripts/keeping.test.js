// Two tabs share one shelf, and act on their states in any order.

import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import { idOf, stateOf, toKeep, withKeptWork } from "../../../rerolltables/app/scripts/keeping.js";
import * as actions from "../../../rerolltables/app/scripts/state.js";
import { FORM, frozen } from "./states.js";

fc.configureGlobal({ seed: 1, numRuns: 3000 });

// Each takes a state, a box and a word that was never used. None edits an earlier word away.
const STEPS = {
  paste: (state, box, word) => actions.typeInBox(state, FORM, box, `A\tB\n${word}\t1`, { id: word, isReplaced: true }),
  file: (state, box, word) => actions.takeFile(state, FORM, box, "mine.csv", [word], word),
  empty: (state, box, word) => actions.typeInBox(state, FORM, box, "", { id: word, isReplaced: true }),
  remove: (state, box, word) => actions.removeList(state, box, word),
  undo: (state) => actions.undoRemoval(state),
  field: (state, box, word) => actions.setField(state, "armor", word),
  look: (state, box, word) => actions.setView(state, { "at.Name": word }),
  name: (state, box, word) => actions.nameWork(state, word),
  role: (state, box) => (state.lists[box] ? actions.chooseRole(state, box, "A", "together") : state),
  addRow: (state, box, word) => {
    const text = state.lists[box]?.source.text;
    const last = text?.split("\n").length;
    return text ? actions.editCells(state, box, { text, last }, last + 1, [0], [[word]]) : state;
  },
};

const step = fc.record({
  tab: fc.nat(1),
  box: fc.nat(1),
  pick: fc.nat(),
  name: fc.constantFrom(...Object.keys(STEPS), "addRow", "paste", "back", "open", "open", "delete"),
});

function wordsIn({ lists }) {
  return JSON.stringify(lists.map((list) => list?.source)).match(/w\d+w/g) ?? [];
}

// Take the steps, and after each give the shelf before and after it, and the state that it left.
function* taken(steps) {
  const shelf = new Map();
  const tabs = [0, 1].map(() => [actions.emptyState(FORM)]); // the history of each
  for (const [count, { tab, box, pick, name }] of steps.entries()) {
    const [history, before, all] = [tabs[tab], new Map(shelf), [...shelf.values()]];
    const picked = all[pick % all.length];
    if (name === "back" && history.length > 1) history.pop();
    if (name === "open" && picked) history.push(stateOf(picked, FORM));
    if (name === "delete") shelf.delete(picked?.id);
    if (name in STEPS) {
      let state = STEPS[name](frozen(history.at(-1)), box, `w${count}w`);
      const isEdit = actions.isEdit(history.at(-1), state);
      const kept = toKeep(shelf.get(idOf(state)), state, { isEdit, spareId: `copy ${count}` });
      if (kept) shelf.set(kept.id, frozen(kept));
      if (kept && isEdit && state.work) state = withKeptWork(state, state.work, kept.state.work);
      history.push(state);
    }
    yield { name, before, after: shelf, state: history.at(-1) };
  }
}

const anySteps = fc.array(step, { maxLength: 40, size: "max" });

test("no sequence of actions loses a row of kept work, unless one deletes the work", () => {
  fc.assert(
    fc.property(anySteps, (steps) => {
      for (const { name, before, after, state } of taken(steps)) {
        for (const [id, { state: was }] of name === "delete" ? [] : before) {
          for (const word of wordsIn(was)) assert.ok(wordsIn(after.get(id).state).includes(word));
        }
        const isKept = (word) => wordsIn(after.get(idOf(state)).state).includes(word);
        if (["paste", "file"].includes(name)) assert.ok(wordsIn(state).every(isKept));
      }
    }),
  );
});

test("an edit is kept, and changes no other work; a look changes none", () => {
  const content = ({ fields, lists, work }) => ({ fields, lists, name: work?.name });
  fc.assert(
    fc.property(anySteps, (steps) => {
      for (const { name, before, after, state } of taken(steps)) {
        if (name === "field") assert.deepEqual(content(after.get(idOf(state)).state), content(state));
        for (const [id, kept] of name === "delete" ? [] : before) {
          if (name === "look" || id !== idOf(state))
            assert.deepEqual(content(after.get(id).state), content(kept.state));
        }
      }
    }),
  );
});
