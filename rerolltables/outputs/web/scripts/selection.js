// The one selection: a value for each of the table's keys. Everything on the screen is drawn from it.

export class Selection {
  // `codes` maps each key to the index of its chosen value.
  constructor(table, codes) {
    this.table = table;
    this.codes = codes;
    this.row = this.rowsAlong([])[0]; // undefined if the table has no such combination
  }

  static ofRow(table, row) {
    return new Selection(table, new Map(table.keys.map((key) => [key, key.codes[row]])));
  }

  // The same selection, but for these [key, code] pairs.
  with(changes) {
    return new Selection(this.table, new Map([...this.codes, ...changes]));
  }

  // The same selection with one other value. If the table has no such row, and cannot say why, the other keys give way.
  leadingToRow(key, code) {
    const wanted = this.with([[key, code]]);
    if (wanted.row !== undefined || this.table.answer.noSuchRow) return wanted;
    const rows = this.table.rows.filter((row) => key.codes[row] === code);
    return rows.length ? Selection.ofRow(this.table, wanted.nearestRow(rows)) : wanted;
  }

  // The chosen value of a key, or the only value of a constant axis.
  level(column) {
    if (this.codes.has(column)) return column.levels[this.codes.get(column)];
    return column.levels?.length === 1 ? column.levels[0] : undefined;
  }

  // The rows that have the chosen value of every key but the free ones.
  rowsAlong(free) {
    let { rows } = this.table;
    for (const [key, code] of this.codes) {
      if (!free.includes(key)) rows = rows.filter((row) => key.codes[row] === code);
    }
    return rows;
  }

  // One row for each value of a key, in the key's order.
  rowsFor(key) {
    const byCode = new Map(this.rowsAlong([key]).map((row) => [key.codes[row], row]));
    return [...byCode.values()].sort((a, b) => key.codes[a] - key.codes[b]);
  }

  // The row that differs in the fewest keys, and then by the least.
  nearestRow(rows = this.table.rows) {
    let [nearest, least] = [0, Infinity];
    for (const row of rows) {
      let distance = 0;
      for (const [key, code] of this.codes) {
        if (key.codes[row] !== code) distance += 1 + Math.abs(key.codes[row] - code) / (10 * key.levels.length);
      }
      if (distance < least) [nearest, least] = [row, distance];
    }
    return nearest;
  }
}
