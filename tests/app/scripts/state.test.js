// Properties of the actions on a table's state. They need no browser.

import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import { rowsIn } from "../../../rerolltables/app/scripts/cells.js";
import { askedBy } from "../../../rerolltables/app/scripts/question.js";
import * as actions from "../../../rerolltables/app/scripts/state.js";
import { FORM, frozen, withLists } from "./states.js";

fc.configureGlobal({ seed: 1, numRuns: 500 });

const HEADERS = ["Name", "Dmg", "+Dmg", "Damage +", "a,b", "__proto__", "1:Mod"];
const ROLES = [
  ["axis", "damage"],
  ["axis", "bonus"],
  ["part", "damage"],
  ["part", "first_hit"],
  ["cost"],
  ["together"],
  ["own"],
];
const isExclusive = ([use]) => use === "axis" || use === "cost";

const choice = fc.record({ box: fc.nat(1), header: fc.constantFrom(...HEADERS), role: fc.constantFrom(...ROLES) });
const cell = fc.string({ unit: fc.constantFrom("a", "7", '"', ",", " ", "\n", "ë"), maxLength: 5 });

function chosen(choices) {
  const choose = (state, { box, header, role }) => actions.chooseRole(frozen(state), box, header, ...role);
  return choices.reduce(choose, withLists("A\tB\n1\t2", "A\tB\n3\t4"));
}

// As a spreadsheet copies cells.
function copied(rows) {
  const quoted = (text) => (/["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => `${row.map(quoted).join("\t")}\r\n`).join("");
}

test("any order of role choices gives the same question", () => {
  const clash = (a, b) => (a.box === b.box && a.header === b.header) || (a.role === b.role && isExclusive(a.role));
  const orders = fc
    .uniqueArray(choice, { comparator: clash })
    .chain((some) => fc.tuple(fc.constant(some), fc.shuffledSubarray(some, { minLength: some.length })));
  fc.assert(
    fc.property(orders, ([one, other]) => {
      const { question } = askedBy(chosen(one), FORM);
      assert.equal(JSON.stringify(question), JSON.stringify(askedBy(chosen(other), FORM).question));
      for (const { box, header, role } of one) {
        assert.deepEqual(question.lists[box].columns[header], [[role[0], role[1] ?? "", "user", ""]]);
      }
    }),
  );
});

test("a choice changes no other column, except one that had the same exclusive role", () => {
  fc.assert(
    fc.property(fc.array(choice), choice, (earlier, last) => {
      const [before, after] = [chosen(earlier), chosen([...earlier, last])];
      before.lists.forEach(({ roles }, box) => {
        for (const [header, [role]] of roles) {
          const isTaken = isExclusive(role) && role[0] === last.role[0] && role[1] === (last.role[1] ?? "");
          if (box === last.box && header === last.header) continue;
          assert.deepEqual(new Map(after.lists[box].roles).get(header), isTaken ? undefined : [role]);
        }
      });
    }),
  );
});

test("an edit changes only its own cell, under a title and over a note too", () => {
  const body = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 14 });
  const edit = fc.record({ row: fc.nat(), place: fc.nat(2), text: cell });
  fc.assert(
    fc.property(fc.boolean(), body, fc.array(edit), (hasTitle, rows, edits) => {
      const top = [...(hasTitle ? [["Our party"], [""]] : []), ["A", "B", "C"]];
      const expected = [...top, ...rows.map((row) => [...row]), ["A note"]];
      let state = withLists(copied(expected), "X\tY\n1\t2");
      for (const { row, place, text } of edits) {
        const last = expected.length - 1;
        const number = top.length + 1 + (row % (last - top.length + 1)); // the one after the last is a new row
        if (number > last) expected.splice(last, 0, []);
        while (expected[number - 1].length <= place) expected[number - 1].push("");
        expected[number - 1][place] = text;
        const before = frozen(state);
        state = actions.editCells(before, 0, { text: before.lists[0].source.text, last }, number, [place], [[text]]);
        assert.deepEqual(rowsIn(state.lists[0].source.text), expected);
        assert.deepEqual({ ...state, lists: state.lists.with(0, before.lists[0]) }, before);
      }
    }),
  );
});

test("a field changes no other, and a list clears only what was there when it arrived", () => {
  const fields = fc.dictionary(fc.constantFrom("bonus", "damage", "armor"), fc.constantFrom("1", "d6"));
  const typedIn = (state, texts) => Object.entries(texts).reduce((to, one) => actions.setField(to, ...one), state);
  fc.assert(
    fc.property(fields, fields, (first, meanwhile) => {
      const asked = actions.typeInBox(typedIn(actions.emptyState(FORM), first), FORM, 0, "A\n1", { id: "a" });
      const state = frozen(typedIn(asked, meanwhile));
      assert.deepEqual(state.fields, { ...first, ...meanwhile });
      const read = [{ side: "attacker", roles: {}, clears: ["bonus", "damage"] }, null];
      const after = actions.listsRead(state, FORM, asked, read);
      const stays = ([name, text]) => name === "armor" || text !== first[name];
      assert.deepEqual(after.fields, Object.fromEntries(Object.entries(state.fields).filter(stays)));
      assert.equal(Boolean(after.notice), Object.keys(after.fields).length < Object.keys(state.fields).length);
      const again = actions.setField(after, "bonus", "1");
      assert.deepEqual(actions.listsRead(again, FORM, again, read).fields, again.fields);
    }),
  );
});
