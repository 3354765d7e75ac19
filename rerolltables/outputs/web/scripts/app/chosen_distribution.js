// The whole distribution of the chosen row, for a table that has one. The server computes it for that row alone.

import { byId, make } from "../dom.js";
import { cellText } from "../table.js";
import { DistributionGraph } from "./distribution.js";
import { Work } from "./work.js";

const CHOOSING_PAUSE = 120; // milliseconds

export class ChosenDistribution {
  // `formBody` makes the body of a job from the form. `downloading` is the Work that makes files.
  constructor(formBody, downloading) {
    this.formBody = formBody;
    this.work = new Work(byId("distribution-work"));
    const onclick = () => {
      const body = this.body();
      body.append("format", "csv");
      downloading.download("distribution", body, "Making the file");
    };
    const button = make("button", { type: "button", onclick }, "Download these rows");
    this.graph = new DistributionGraph(byId("distribution-graph"), "atLeast", button);
  }

  show(table, row) {
    if (table === this.table && row === this.row) return;
    this.stop();
    Object.assign(this, { table, row });
    byId("distribution").hidden = !table.hasDistribution || row === undefined;
    if (byId("distribution").hidden) return;
    const draw = ({ graph }) => {
      byId("distribution").classList.remove("outdated");
      byId("distribution").hidden = !graph;
      this.graph.show(graph ? { ...graph, title: byId("sentence").textContent } : null);
    };
    const ask = () => this.work.run("distribution", this.body(), "Working", { distribution: draw, mistake: draw });
    this.timer = setTimeout(ask, CHOOSING_PAUSE);
  }

  stop() {
    clearTimeout(this.timer);
    this.work.stop();
    byId("distribution").classList.add("outdated");
  }

  body() {
    const [{ table, row }, body] = [this, this.formBody()];
    for (const column of table.columns.filter(({ name, isAxis }) => isAxis || table.ownKeys.includes(name))) {
      body.append("key", column.name);
      body.append("chosen", cellText(column, row));
    }
    return body;
  }
}
