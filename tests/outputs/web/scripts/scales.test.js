// The scales of a graph end, and give finite places, whatever the data.

import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import { LEFT, RIGHT, horizontalScale, verticalScale } from "../../../../rerolltables/outputs/web/scripts/scales.js";

fc.configureGlobal({ seed: 1, numRuns: 1000 });

const measure = (text) => 7 * text.length;
const CASES = {
  "no rows": [],
  "one point": [3],
  "one zero": [0],
  "equal values": [0.5, 0.5, 0.5],
  "a huge range": [-1e300, 0, 1e-300, 1e300],
  "tiny values": [1e-320, 2e-310],
  "many points": Array.from({ length: 200_000 }, (_, at) => at),
};

function checkAcross(values, width, hasBars) {
  const xs = values.toSorted((a, b) => a - b).map((at) => ({ label: String(at), at }));
  const { of, labels, isReadable } = horizontalScale({ xs, hasBars }, width, measure);
  assert.equal(isReadable, xs.length > 0);
  xs.forEach((_, number) => assert.ok(of(number) >= LEFT && of(number) <= Math.max(width - RIGHT, LEFT + 1)));
  labels.slice(1).forEach(({ x, lines }, at) => {
    assert.ok(x - measure(lines[0]) / 2 > labels[at].x + measure(labels[at].lines[0]) / 2);
  });
}

function checkUp(values, isPercent) {
  const { ticks, of } = verticalScale({ series: [{ values }], isPercent }, 10, 200);
  assert.ok(ticks.length >= 2 && ticks.length <= 8 && ticks.some(({ value }) => value === 0));
  assert.equal(new Set(ticks.map(({ label }) => label)).size, ticks.length);
  for (const value of values.filter(Number.isFinite)) assert.ok(of(value) > 9.99 && of(value) < 200.01);
}

for (const [name, values] of Object.entries(CASES)) {
  test(name, () => {
    for (const flag of [false, true]) {
      for (const width of [0, 360, 768, 1280, 1920]) checkAcross(values, width, flag);
      checkUp([...values, NaN], flag);
    }
  });
}

test("any numbers", () => {
  const numbers = fc.array(fc.double({ min: -1e300, max: 1e300, noNaN: true }));
  fc.assert(
    fc.property(numbers, fc.nat(3000), fc.boolean(), (values, width, flag) => {
      checkAcross(values, width, flag);
      checkUp(values, flag);
    }),
  );
});

test("names are wrapped, and a graph whose names do not fit cannot be read", () => {
  const scale = (count) => {
    const xs = Array.from({ length: count }, () => ({ label: "reroll the first failure" }));
    return horizontalScale({ xs, hasBars: true, hasNames: true }, 360, measure);
  };
  assert.deepEqual(scale(3).labels[0].lines, ["reroll the", "first failure"]);
  assert.ok(scale(3).isReadable && !scale(12).isReadable);
});
