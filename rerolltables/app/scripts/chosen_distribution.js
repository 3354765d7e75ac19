// The whole distribution of the chosen row, for a table that has one. The server computes it for that row alone.

import { answerInWords } from "../../outputs/web/scripts/answer.js";
import { byId, make } from "../../outputs/web/scripts/dom.js";
import { cellText } from "../../outputs/web/scripts/table.js";
import { DistributionGraph } from "./distribution.js";
import { Work } from "./work.js";

const CHOOSING_PAUSE = 120; // milliseconds

export class ChosenDistribution {
  // `formBody` makes the body of a job. `downloading` is the Work that makes files. `change` takes some settings.
  constructor(formBody, downloading, change) {
    this.formBody = formBody;
    this.work = new Work(byId("distribution-work"));
    const onclick = () => downloading.download("distribution", this.body({ format: "csv" }), "Making the file");
    const button = make("button", { type: "button", onclick }, "Download these rows");
    this.graph = new DistributionGraph(byId("distribution-graph"), (way) => change({ way }), button);
  }

  // `view` is undefined if the screen has no answer.
  show(table, view) {
    const row = view?.selection.row;
    this.view = view;
    if (table === this.table && row === this.row) return this.data && this.draw();
    this.stop();
    Object.assign(this, { table, row });
    byId("distribution").hidden = !table.hasDistribution || row === undefined;
    if (byId("distribution").hidden) return;
    const take = ({ graph }) => {
      byId("distribution").classList.remove("outdated");
      byId("distribution").hidden = !graph;
      this.data = graph;
      if (graph) this.draw();
    };
    const ask = () => this.work.run("distribution", this.body(), "Working", { distribution: take, mistake: take });
    this.timer = setTimeout(ask, CHOOSING_PAUSE);
  }

  draw() {
    const about = [...this.table.assumed, this.table.notes].join(" ");
    this.graph.show(this.data, this.view.settings.way ?? "atLeast", { title: answerInWords(this.view), about });
  }

  stop() {
    clearTimeout(this.timer);
    this.work.stop();
    this.table = this.data = undefined;
    byId("distribution").classList.add("outdated");
  }

  body(more = {}) {
    const { table, row } = this;
    const keys = table.columns.filter(({ name, isAxis }) => isAxis || table.ownKeys.includes(name));
    return this.formBody({ ...more, chosen: Object.fromEntries(keys.map((key) => [key.name, cellText(key, row)])) });
  }
}
