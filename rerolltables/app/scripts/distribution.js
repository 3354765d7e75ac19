// Distributions, overlaid, with a switch between exactly, at least and at most. Or chances by each round.

import { make } from "../../outputs/web/scripts/dom.js";
import { Graph } from "../../outputs/web/scripts/graph.js";
import { shownChance } from "../../outputs/web/scripts/table.js";

const WAYS = { exactly: "exactly", atLeast: "at least", atMost: "at most" };

export class DistributionGraph {
  // `chooseWay` takes a key of WAYS. `controls` are more buttons to stand under the graph.
  constructor(element, chooseWay, ...controls) {
    const choice = ([value, text]) =>
      make("label", {}, make("input", { type: "radio", name: "way", value, onchange: () => chooseWay(value) }), text);
    this.ways = make("span", { className: "chips", role: "radiogroup", "aria-label": "The chance of" });
    this.ways.append(...Object.entries(WAYS).map(choice));
    this.graph = new Graph(element, (graph, chosen) => this.graph.show({ ...graph, chosen }), this.ways, ...controls);
  }

  // The data is { label, totals, curves }, or null to show nothing. A saved picture has the `title` and `about`.
  show(data, wanted, { title, about }) {
    const chosen = data === this.data ? this.graph.chosen : undefined;
    this.data = data;
    if (!data) return this.graph.show();
    const { label, totals, curves } = data;
    const isInTime = Boolean(curves[0].byThen);
    const way = isInTime ? "byThen" : Object.hasOwn(WAYS, wanted) ? wanted : "exactly";
    this.ways.hidden = isInTime;
    for (const radio of this.ways.querySelectorAll("input")) radio.checked = radio.value === way;
    // A line passes over the totals that only other rolls can make, and lies at 0 outside its own.
    const valuesOf = ({ [way]: chances }) => {
      const [first, last] = [chances.findIndex(Boolean), chances.findLastIndex(Boolean)];
      return chances.map((chance, at) => (way === "exactly" && !chance && first < at && at < last ? NaN : chance));
    };
    const hasHits = curves.some((curve) => curve.isHit);
    const named = (curve, at) => `${curves.length > 1 ? `${curve.name} ` : ""}${shownChance(curve[way][at], 1)}`;
    const place = isInTime ? `By ${label.toLowerCase()}` : `${label} ${WAYS[way]}`;
    this.graph.show({
      title,
      about,
      chosen,
      xLabel: hasHits ? `${label}. Successes are shaded.` : label,
      yLabel: isInTime ? `${curves.length > 1 ? "Chance" : curves[0].name} by then` : `Chance of ${WAYS[way]} this`,
      isPercent: true,
      hasBars: !isInTime && curves.length === 1 && totals.length <= 80,
      xs: totals.map((total) => ({ label: String(total), at: total })),
      series: curves.map((curve) => ({ name: curve.name, values: valuesOf(curve), isShaded: curve.isHit })),
      words: ([, at]) => `${place} ${totals[at]}: ${curves.map((curve) => named(curve, at)).join(", ")}`,
    });
  }
}
