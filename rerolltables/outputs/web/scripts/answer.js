// The answer: a sentence on the chosen row, what the alternatives would give, and a ranking. The words are templates
// from the table's declaration, and the figures are those of other rows.

import { byId, listed, make } from "./dom.js";
import { lookAlike, resultFor, shown, spelledOut } from "./table.js";

const FEW_VALUES = 3; // with no more than this, every other value of an axis is an alternative
// A result is "about the same" as a row's if it is within this share of the gap between the two rows around it.
const CLOSE_SHARE = 0.15;
const LONGEST_BREAKDOWN = 12;

export function showAnswer({ selection, value, settings }, choose) {
  const { table, row } = selection;
  const rank = (one) => breakdownOf(selection, one, resultFor(table, value, row), settings.best);
  const breakdowns = row === undefined ? [] : table.answer.breakdowns.map(rank);
  const shownBreakdowns = breakdowns.filter((one) => one.rows.length > 1);
  const { pieces, conditions } = row === undefined ? { pieces: [noSuchRow(selection)] } : sentenceOf(selection, value);
  byId("sentence").replaceChildren(...pieces);
  byId("conditions").textContent = conditions?.length ? `With ${listed(conditions)}.` : "";
  const comparisons =
    row === undefined ? [] : [alternativesOf(selection), ...shownBreakdowns.map((one) => verdictOf(one, table))];
  byId("comparison").textContent = comparisons.filter(Boolean).join(" ");
  byId("card").replaceChildren(...(table.answer.card ? cardOf(table, row ?? selection.nearestRow()) : []));
  byId("nearest").hidden = row !== undefined;
  const focused = byId("breakdowns").contains(document.activeElement) && document.activeElement.name;
  byId("breakdowns").replaceChildren(...shownBreakdowns.map((one) => breakdownTable(selection, one, choose)));
  if (focused) [...byId("breakdowns").querySelectorAll("button")].find(({ name }) => name === focused)?.focus();
}

// The title and the rules that sum up the advice for a row's plan.
export function cardOf(table, row) {
  const card = table.answer.phrases[table.answer.card];
  const [title, ...rules] = card?.texts[card.codes[row]]?.split("\n") ?? [];
  const heading = [...table.names.flat().map((name) => shown(table.named(name), row)), title].join(": ");
  return title ? [make("b", {}, heading), make("ul", {}, ...rules.map((rule) => make("li", {}, rule)))] : [];
}

// A column's label beside one row, where it can be more exact: "Chance of slaying 3 or more".
export function labelFor(table, column, row) {
  const template = table.answer.resultLabels[column.name];
  const pieces = typeof template === "string" && filled(table, template, row);
  return pieces ? plainText(pieces) : column.label;
}

// A template's pieces for one row, with results in bold. Null if the row lacks one of its values.
function filled(table, template, row) {
  const pieces = template.split(/\{(\w+)\}/).map((piece, place) => {
    if (place % 2 === 0) return piece;
    const phrase = table.answer.phrases[piece];
    if (phrase) return phrase.texts[phrase.codes[row]];
    const column = table.named(piece);
    if (column.levels?.[column.codes[row]].text === "") return null;
    const text = spelledOut(column, row, 1);
    return text ? (column.numbers ? make("strong", {}, text) : text) : null;
  });
  return pieces.includes(null) ? null : pieces.filter((piece) => piece !== "");
}

function plainText(pieces) {
  return pieces.map((piece) => piece.textContent ?? piece).join("");
}

// A sentence starts with a capital, unless it starts with a roll like d20.
function capitalized(text) {
  return /^d[\d%F{]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

// The sentence, and the conditions: each axis that made its figure, and that the sentence itself does not state.
function sentenceOf({ table, row }, inCells) {
  const lead = leadOf(table, row);
  const problem = table.named("problem")?.cells?.[row];
  if (problem) return { pieces: [`${lead}this row has no results. ${problem}`] };
  const template = table.answer.sentences.find((one) => filled(table, one, row)) ?? "";
  const said = namesIn(template).flatMap((name) => {
    const phrase = table.answer.phrases[name];
    return phrase ? phrase.said[phrase.codes[row]] : name;
  });
  const pieces = filled(table, template, row);
  if (!template || (inCells.name !== table.answer.measure && !said.includes(inCells.name))) {
    const figure = make("strong", {}, spelledOut(inCells, row, 1) || "none");
    pieces.push(`${template ? " " : ""}${labelFor(table, inCells, row)}: `, figure, ".");
  }
  const unsaid = table.columns.filter((column) => column.isAxis && !said.includes(column.name) && column.isInFile);
  const conditions = unsaid.map((column) => column.levels[column.codes[row]].condition).filter(Boolean);
  const [first, ...rest] = pieces;
  return { pieces: [lead, lead || typeof first !== "string" ? first : capitalized(first), ...rest], conditions };
}

// The names of the rows in the user's lists, like "Knight against Owlbear: ".
function leadOf(table, row) {
  const nameOf = (key) => (key.style === "text" ? shown(key, row) : `${key.label.toLowerCase()} ${shown(key, row)}`);
  const names = table.subjects.map(({ keys }) => keys.map(table.named).map(nameOf).join(", "));
  if (!names.length) return "";
  return `${table.subjects[0].isDefender ? "Against " : ""}${names.join(" against ")}: `;
}

// The answer for the chosen row as plain text, with its conditions.
export function answerInWords({ selection, value }) {
  const { pieces, conditions } = sentenceOf(selection, value);
  return plainText(pieces) + (conditions?.length ? ` With ${listed(conditions)}.` : "");
}

function namesIn(template) {
  return [...template.matchAll(/\{(\w+)\}/g)].map((match) => match[1]);
}

function noSuchRow(selection) {
  const { table } = selection;
  // The table's template blames the key that it names last, so use it only if some row matches all the other keys.
  const names = namesIn(table.answer.noSuchRow).map(table.named);
  const isWhole = !table.filteredBy && !table.isFiltered; // otherwise the row may only have been left out
  if (
    isWhole &&
    names.length &&
    names.every((column) => selection.level(column)) &&
    selection.rowsAlong([names.at(-1)]).length
  ) {
    return table.answer.noSuchRow.replace(/\{(\w+)\}/g, (_, name) => selection.level(table.named(name)).shown);
  }
  const values = table.keys.map((key) => `${key.label.toLowerCase()} ${selection.level(key).shown || "none"}`);
  return `This table has no row with ${listed(values)}.`;
}

// "Advantage would give 75.0%, and +1 would give 55.0%." An alternative with the same figure is left out.
function alternativesOf(selection) {
  const { table, row } = selection;
  const measure = resultFor(table, table.named(table.answer.measure), row);
  const figure = (one) => spelledOut(measure, one, 1);
  if (!figure(row)) return "";
  const clauses = new Map();
  for (const alternative of table.answer.alternatives) {
    const nameOf = (one) => plainText(filled(table, alternative.name, one) ?? []);
    const others = neighbours(selection, table.named(alternative.axis));
    for (const other of alternative.matchedBy ? others.slice(0, 1) : others) {
      if (clauses.has(other) || !figure(other) || figure(other) === figure(row) || !nameOf(other)) continue;
      const match = matchOf(selection, table.named(alternative.matchedBy), measure.numbers, other, nameOf);
      clauses.set(other, `${nameOf(other)} would give ${figure(other)}${match}`);
    }
  }
  return clauses.size ? `${capitalized(listed([...clauses.values()], ", and "))}.` : "";
}

// The rows for a key's other values: later ones, then earlier ones. With more than FEW_VALUES, only the first of them.
function neighbours(selection, key) {
  const rows = selection.rowsFor(key);
  const place = rows.findIndex((row) => key.codes[row] === selection.codes.get(key));
  const others = [...rows.slice(place + 1), ...rows.slice(0, place).reverse()];
  return rows.length <= FEW_VALUES ? others : others.slice(0, 1);
}

// What else would give the result of another row: ", about the same as a d500". It claims only what the table has.
function matchOf(selection, key, numbers, other, nameOf) {
  if (!selection.codes.has(key)) return "";
  const goal = numbers[other];
  const rows = selection.rowsFor(key).sort((a, b) => numbers[a] - numbers[b]);
  const below = rows.findLast((row) => numbers[row] < goal);
  const above = rows.find((row) => numbers[row] >= goal);
  if (above === undefined) return below === selection.row ? "" : `, which is more than ${nameOf(below)}`;
  if (numbers[above] === goal) return `, the same as ${nameOf(above)}`;
  if (below === undefined) return above === selection.row ? "" : `, which is less than ${nameOf(above)}`;
  const nearness = CLOSE_SHARE * (numbers[above] - numbers[below]);
  const close = [above, below].find((row) => row !== selection.row && Math.abs(numbers[row] - goal) <= nearness);
  if (close !== undefined) return `, about the same as ${nameOf(close)}`;
  if (below === selection.row) return `, which is less than ${nameOf(above)}`;
  return above === selection.row
    ? `, which is more than ${nameOf(below)}`
    : `, between ${nameOf(below)} and ${nameOf(above)}`;
}

// A ranking is by what is in the cells. `asked` is "highest" or "lowest" if the reader has said which wins.
function breakdownOf(selection, { axis, best, also, winning: usual }, measure, asked) {
  const { table } = selection;
  const key = table.named(axis);
  const rows = selection.rowsFor(key).filter((row) => !Number.isNaN(measure.numbers[row]));
  const winning = best && (asked || usual[measure.name]);
  const isLowest = winning === "lowest";
  if (winning) rows.sort((a, b) => (isLowest ? -1 : 1) * (measure.numbers[b] - measure.numbers[a]));
  const hasWinner = winning && !lookAlike(measure, rows);
  const winners = hasWinner ? rows.filter((row) => measure.numbers[row] === measure.numbers[rows[0]]) : [];
  const others = also.map(table.named).filter((column) => column !== measure);
  return { key, measure, rows, best: isLowest ? "Lowest" : best, winners, also: others };
}

function verdictOf({ key, measure, best, winners }, table) {
  if (!winners.length) return "";
  const names = listed(winners.map((row) => shown(key, row)));
  const among = table.filteredBy || table.isFiltered ? " among the rows shown" : "";
  return `${best}${among}: ${names}, ${winners.length > 1 ? "tied " : ""}at ${spelledOut(measure, winners[0], 1)}.`;
}

function breakdownTable(selection, { key, measure, rows, winners, also }, choose) {
  const isChosen = (row) => key.codes[row] === selection.codes.get(key);
  const listedRows = rows.filter((row, place) => place < LONGEST_BREAKDOWN || isChosen(row));
  const largest = measure.isChance ? 1 : rows.reduce((most, row) => Math.max(most, measure.numbers[row]), 0);
  const line = (row) => {
    const button = make(
      "button",
      { type: "button", name: `${key.name} ${key.codes[row]}`, "aria-pressed": isChosen(row) },
      shown(key, row),
    );
    const bar = make("td", { className: "bar" }, shown(measure, row, 1));
    bar.style.setProperty("--share", Math.max(measure.numbers[row] / largest || 0, 0));
    const element = make(
      "tr",
      { onclick: () => choose(selection.with([[key, key.codes[row]]])) },
      make("th", { scope: "row" }, button),
      bar,
      ...also.map((column) => make("td", {}, shown(column, row, 1))),
    );
    element.classList.toggle("winner", winners.includes(row) && winners.length < rows.length);
    element.classList.toggle("chosen", isChosen(row));
    return element;
  };
  const heads = [key, measure, ...also].map((column) => make("th", { scope: "col" }, column.label));
  const more = rows.length - listedRows.length;
  return make(
    "table",
    { className: "breakdown" },
    ...(more ? [make("caption", {}, `And ${more.toLocaleString("en")} more, in the grid.`)] : []),
    make("thead", {}, make("tr", {}, ...heads)),
    make("tbody", {}, ...listedRows.map(line)),
  );
}
