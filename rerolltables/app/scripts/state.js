// All that the user has entered on a table's page, as one value, and the pure functions that change it.
//
// A state is { table, fields, lists, view, work, notice }:
// - `fields` has the text of each field of the form that is not empty.
// - `lists` has a list, or null, for each box.
// - `view` has the settings that view.js describes: the selection, the layout and the filter.
// - `work` is { id, revision, name, isCopy, example }, under which it is kept, or null if there are no lists.
// - `notice` is { text, removed }, on the last thing that happened to the lists, or null.
//
// A list is { id, name, source, side, isSideChosen, roles, isNew, choices }:
// - `source` is { text }, or { bytes, sheet } for a file. Typing in a cell keeps `id`, and any other change renews it.
// - `roles` has [header, roles] for each column that has any, by header. A role is [use, axis, by, alias], as in
//   rows/question.py. Its use may also be one of PIECES, from which question.js makes an alias like Count d Size.
// - `isNew` is true until the list has been read. It then gets its side, and clears that side's fields.
// - `choices` are keywords about columns, from a message's answers or from the work of an earlier release. The server
//   turns them into roles when it reads the list.
//
// `form` is what the table's declaration says of its form. An `id` that an action takes is one that was never used.

import { withCells } from "./cells.js";

const OPPOSITE = { attacker: "defender", defender: "attacker" };
export const PIECES = ["count", "size", "mean", "other"];
const RIVALS = {
  axis: ["axis", "count", "size", "mean"],
  count: ["axis", "count", "mean", "other"],
  size: ["axis", "size", "mean", "other"],
  mean: ["axis", ...PIECES],
  other: ["count", "size", "mean"],
  cost: ["cost"],
};

export function emptyState(form) {
  return { table: form.table, fields: {}, lists: form.boxes.map(() => null), view: {}, work: null, notice: null };
}

export function setField(state, name, text) {
  return { ...state, fields: withoutEmpty({ ...state.fields, [name]: text }) };
}

export function setView(state, settings) {
  return { ...state, view: { ...state.view, ...settings } };
}

export function nameWork(state, name) {
  return state.work ? { ...state, work: { ...state.work, name } } : state;
}

// The text in a box has changed. If all of it was replaced, it is another list, or a newer copy of the same.
export function typeInBox(state, form, box, text, { id, isReplaced }) {
  const old = state.lists[box];
  if (!text.trim()) return removeList(state, box, id);
  if (old && !isReplaced) return withList(state, box, { ...old, id, source: { text } });
  const isNewerCopy = firstLine(old?.source.text) === firstLine(text);
  const name = box ? "Second pasted list" : "Pasted list";
  return withArrival(state, form, box, { id, name, source: { text } }, isNewerCopy);
}

export function takeFile(state, form, box, name, bytes, id) {
  const old = state.lists[box];
  const isNewerCopy = old?.name === name;
  const source = { bytes, sheet: (isNewerCopy && old.source.sheet) || "" };
  return withArrival(state, form, box, { id, name, source }, isNewerCopy);
}

export function chooseSheet(state, form, box, sheet, id) {
  const { name, source } = state.lists[box];
  return withArrival(state, form, box, { id, name, source: { ...source, sheet } }, false);
}

// The work that had the list stays as it was, and what is left is new work.
export function removeList(state, box, id) {
  const list = state.lists[box];
  if (!list) return state;
  const lists = state.lists.with(box, null);
  const notice = { text: `${list.name} is removed.`, removed: { lists: state.lists, work: state.work } };
  return { ...state, lists, work: lists.some(Boolean) ? newWork(id) : null, notice };
}

export function undoRemoval(state) {
  return state.notice?.removed ? { ...state, ...state.notice.removed, notice: null } : state;
}

// The list arrives on that side. If the other list is there, the two change places. Where both sides are alike, so do
// their fields.
export function chooseSide(state, form, box, side) {
  const moved = (list, to) => {
    const twin = ([use, axis, ...rest]) => [use, form.twins[axis] ?? axis, ...rest];
    const isTurned = OPPOSITE[list.side] === to;
    const chosen = changeRoles(list.roles, (roles) => roles.filter(([, , by]) => by === "user"));
    const roles = isTurned ? changeRoles(chosen, (some) => some.map(twin)) : chosen;
    return { ...list, side: to, isSideChosen: true, isNew: true, roles };
  };
  const lists = state.lists.map((list, at) => {
    if (at === box) return moved(list, side);
    return list?.side === side && OPPOSITE[side] ? moved(list, OPPOSITE[side]) : list;
  });
  if (!form.boxes[box].side || OPPOSITE[state.lists[box].side] !== side) return { ...state, lists, notice: null };
  const fields = Object.entries(state.fields).map(([name, text]) => [form.twins[name] ?? name, text]);
  const notice = { text: "The two sides have changed places, and so have their fields." };
  return { ...state, lists, fields: Object.fromEntries(fields), notice };
}

// The side that a list gets in this box, if the box decides that.
export function sideOfBox(state, form, box) {
  const other = state.lists.find((list, at) => list && at !== box);
  return form.boxes[box].side && (OPPOSITE[other?.side] ?? form.boxes[box].side);
}

// Give a column one role. Any other column that cannot keep its role beside it, such as a second damage, loses that.
// `shown` has [header, use, axis] for each column, as its menu shows it.
export function chooseRole(state, box, header, use, axis = "", shown = []) {
  const others = (roles) => roles.filter((role) => !(role[1] === axis && RIVALS[use]?.includes(role[0])));
  // Columns that are read together become the user's choice one by one, so that each can be changed alone.
  const isCombined = (name) =>
    [...shown, [header, use, axis]].some((one) => one[2] === name && PIECES.includes(one[1]));
  const combined = shown.filter(([, use, axis]) => isCombined(axis) && (use === "axis" || PIECES.includes(use)));
  const lists = state.lists.map((list, at) => {
    if (!list) return list;
    if (at !== box) return { ...list, roles: changeRoles(list.roles, others) };
    const asShown = combined.map(([other, use, axis]) => [other, [[use, axis, "user", ""]]]);
    const roles = new Map(changeRoles([...new Map([...list.roles, ...asShown])], others));
    return { ...list, roles: byHeader([...roles.set(header, [[use, axis, "user", ""]])]) };
  });
  return { ...state, lists, notice: null };
}

// Give the first answer to every question about the lists. The server turns the `choices` into roles.
export function takeAnswers(state, { fields, choices }) {
  const lists = state.lists.map((list) => list && { ...list, choices });
  return { ...state, lists, fields: withoutEmpty({ ...state.fields, ...fields }), notice: null };
}

// Write some cells into a list, from a row's number and a column's place. `text` is the list with tabs between its
// cells: a file becomes that with its first edit. `last` is the number of its last row.
export function editCells(state, box, { text, last }, number, places, rows) {
  const source = { text: withCells(text, last, number, places, rows) };
  return withList(state, box, { ...state.lists[box], source });
}

// The server has read the lists of `asked`, an earlier state. Each of `read` is { side, roles, clears } or null, for a
// box. Its roles are null while a question keeps the columns from being matched. A field that was typed in since then is not cleared.
export function listsRead(state, form, asked, read) {
  const isRead = (list, box) => list && read[box] && list === asked.lists[box];
  const lists = state.lists.map((list, box) => {
    if (!isRead(list, box)) return list;
    const { side, roles } = read[box];
    if (!list.choices || !roles) return { ...list, side, isNew: false };
    return { ...list, side, roles: byHeader(Object.entries(roles)), isNew: false, choices: undefined };
  });
  const names = state.lists.flatMap((list, box) => (isRead(list, box) && list.isNew ? read[box].clears : []));
  const cleared = form.fields.filter(
    ({ name }) => names.includes(name) && state.fields[name] && state.fields[name] === asked.fields[name],
  );
  const words = cleared.map(({ name, label }) => `${label} ${state.fields[name].replaceAll("_", " ")}`);
  const notice = words.length ? { text: `Your list takes the place of these fields: ${words.join("; ")}.` } : null;
  const fields = withoutEmpty({ ...state.fields, ...Object.fromEntries(cleared.map(({ name }) => [name, ""])) });
  return { ...state, lists, fields, notice: notice ?? state.notice };
}

// Whether a change is an edit of the work, and not only another look at it.
export function isEdit(before, after) {
  return before.fields !== after.fields || before.lists !== after.lists || before.work?.name !== after.work?.name;
}

export function newWork(id) {
  return { id, revision: 0, name: "" };
}

// A newer copy keeps the choices that were made for the list. Either way, the work that had the old one stays.
function withArrival(state, form, box, arrived, isNewerCopy) {
  const old = state.lists[box];
  const fresh = { side: sideOfBox(state, form, box), isSideChosen: false, roles: [], isNew: true };
  const list = { ...(isNewerCopy ? old : fresh), ...arrived };
  const work = old || !state.work ? newWork(arrived.id) : state.work;
  return { ...withList(state, box, list), work };
}

function withList(state, box, list) {
  return { ...state, lists: state.lists.with(box, list), notice: state.notice?.removed ? null : state.notice };
}

function changeRoles(columns, change) {
  return columns.map(([header, roles]) => [header, change(roles)]).filter(([, roles]) => roles.length);
}

function byHeader(columns) {
  return columns.toSorted(([one], [other]) => (one < other ? -1 : 1));
}

function firstLine(text) {
  return text?.trim().split(/\r?\n/, 1)[0];
}

function withoutEmpty(fields) {
  return Object.fromEntries(Object.entries(fields).filter(([, text]) => text));
}
