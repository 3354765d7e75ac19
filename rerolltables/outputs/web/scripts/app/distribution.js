// Distributions, overlaid, with a switch between exactly, at least and at most. Or chances by each round.

import { make } from "../dom.js";
import { Graph } from "../graph.js";
import { shownChance } from "../table.js";

const WAYS = { exactly: "exactly", atLeast: "at least", atMost: "at most" };

export class DistributionGraph {
  // `controls` are more buttons to stand under the graph.
  constructor(element, way, ...controls) {
    this.way = way;
    const choice = ([value, text]) => {
      const onchange = () => this.show(this.data, value);
      return make(
        "label",
        {},
        make("input", { type: "radio", name: "way", value, checked: value === way, onchange }),
        text,
      );
    };
    const ways = make("span", { className: "chips", role: "radiogroup", "aria-label": "The chance of" });
    this.ways = ways;
    ways.append(...Object.entries(WAYS).map(choice));
    this.graph = new Graph(element, (point) => this.graph.show(this.drawn, point), ways, ...controls);
  }

  // The data is { label, totals, curves, title }, or null to show nothing.
  show(data, way = this.way) {
    const chosen = data === this.data ? this.graph.chosen : undefined;
    Object.assign(this, { data, way });
    if (!data) return this.graph.show(null);
    const { label, totals, curves } = data;
    const isInTime = Boolean(curves[0].byThen);
    this.ways.hidden = isInTime;
    if (isInTime) way = "byThen";
    const hasHits = curves.some((curve) => curve.isHit);
    const named = (curve, at) => `${curves.length > 1 ? `${curve.name} ` : ""}${shownChance(curve[way][at], 1)}`;
    const place = isInTime ? `By ${label.toLowerCase()}` : `${label} ${WAYS[way]}`;
    this.drawn = {
      title: data.title ?? curves.map((curve) => curve.name).join("; "),
      xLabel: hasHits ? `${label}. Successes are shaded.` : label,
      yLabel: isInTime ? "Chance by then" : `Chance of ${WAYS[way]} this`,
      isPercent: true,
      hasBars: !isInTime && curves.length === 1 && totals.length <= 80,
      xs: totals.map((total) => ({ label: String(total), at: total })),
      series: curves.map((curve) => ({ name: curve.name, values: curve[way], isShaded: curve.isHit })),
      words: ([, at]) => `${place} ${totals[at]}: ${curves.map((curve) => named(curve, at)).join(", ")}`,
    };
    this.graph.show(this.drawn, chosen);
  }
}
