// The limits of the filter by chance, as the settings "min" and "max" have them.

// A percentage with a point or a comma. It is widened to include the values that round to it, except at 0 and 100.
export function readLimit(text = "") {
  const match = /^\s*(\d*)(?:[.,](\d*))?\s*%?\s*$/.exec(text);
  const percent = match ? parseFloat(`${match[1]}.${match[2] ?? ""}`) : NaN;
  const slack = percent % 100 ? 0.5 * 10 ** -(match[2]?.length || 2) : 0;
  return {
    isBad: (Number.isNaN(percent) || percent > 100) && text.trim() !== "",
    percent,
    least: (percent - slack) / 100,
    most: (percent + slack) / 100,
  };
}

// The least and the most chance that are kept. Either is undefined if it limits nothing.
export function limitsOf({ min, max }) {
  const [low, high] = [readLimit(min), readLimit(max)];
  return { least: !low.isBad && low.least > 0 ? low.least : undefined, most: high.most < 1 ? high.most : undefined };
}

// What follows a column's name in each condition, like ">=44.995%".
export function comparisonsOf(settings) {
  const { least, most } = limitsOf(settings);
  const comparison = (sign, share) => (share === undefined ? [] : `${sign}${Number((100 * share).toPrecision(12))}%`);
  return [comparison(">=", least), comparison("<=", most)].flat();
}

// Like "from 45% to 60%".
export function limitsInWords(settings) {
  const { least, most } = limitsOf(settings);
  const [low, high] = [settings.min, settings.max].map((text) => `${readLimit(text).percent}%`);
  if (least === undefined) return most === undefined ? "" : `up to ${high}`;
  return most === undefined ? `of ${low} or more` : `from ${low} to ${high}`;
}
