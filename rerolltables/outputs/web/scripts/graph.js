// A graph on a page: pointing at it or the arrow keys read a value, and it can be saved as a picture.

import { download, make } from "./dom.js";
import { drawGraph, isReadable } from "./graph_drawing.js";

const SAVED = { width: 900, height: 380, hasTitle: true };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export class Graph {
  // `choose` takes the graph, a point, which is [series, x], and whether the arrow keys chose it.
  // `controls` stand beside Save.
  constructor(element, choose, ...controls) {
    Object.assign(this, { element, choose });
    this.area = make("div", { className: "graph-area", tabIndex: 0, role: "img" });
    this.reading = make("span", { className: "reading", role: "status" });
    const save = make("button", { type: "button", onclick: () => this.save() }, "Save as picture");
    element.classList.add("graph");
    this.caption = make("p", { className: "hint" });
    const buttons = make("p", { className: "buttons" }, this.reading, ...controls, save);
    element.replaceChildren(this.area, this.caption, buttons);
    this.area.onpointermove = (event) => this.read(this.nearest(event));
    this.area.onpointerleave = () => this.read(this.chosen);
    this.area.onclick = (event) => this.nearest(event) && choose(this.graph, this.nearest(event), false);
    this.area.onkeydown = (event) => this.move(event);
    // It is drawn in the next frame, because a change of size inside the observer is reported as an error.
    const redraw = () => this.graphs && element.parentElement.clientWidth !== this.room && this.draw();
    new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element.parentElement);
  }

  // Show the first of these graphs that can be read, or nothing. Besides what `drawGraph` takes, each has `chosen`,
  // `words`, which says what a point is, and maybe a `caption`.
  show(...graphs) {
    this.graphs = graphs;
    this.draw();
  }

  draw() {
    this.element.hidden = false;
    this.room = this.element.parentElement.clientWidth;
    const width = this.area.clientWidth || SAVED.width;
    this.graph = this.graphs.find((graph) => isReadable(graph, width));
    this.element.hidden = !this.graph;
    if (!this.graph) return;
    this.chosen = this.graph.chosen;
    this.caption.textContent = this.graph.caption ?? "";
    const { svg, pointOf } = drawGraph(this.graph, { width, height: width < 500 ? 150 : 190, chosen: this.chosen });
    this.pointOf = pointOf;
    this.area.setAttribute("aria-label", `A graph. ${this.graph.title}. The arrow keys read its values.`);
    this.area.replaceChildren(svg);
    this.read(this.chosen);
  }

  read(point) {
    this.reading.textContent = point && this.has(point) ? this.graph.words(point) : "Point at the graph to read it.";
  }

  has([series, at]) {
    return Number.isFinite(this.graph.series[series]?.values[at]);
  }

  // The point nearest to the pointer. Nearness across counts for much more than nearness up or down.
  nearest({ clientX, clientY }) {
    const box = this.area.getBoundingClientRect();
    let [nearest, least] = [undefined, Infinity];
    for (const series of this.graph.series.keys()) {
      for (const at of this.graph.xs.keys()) {
        const [x, y] = this.pointOf(series, at);
        const distance = 100 * Math.abs(box.left + x - clientX) + Math.abs(box.top + y - clientY);
        if (distance < least) [nearest, least] = [[series, at], distance];
      }
    }
    return nearest;
  }

  move(event) {
    const step = ARROWS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    let point = this.chosen?.map((place, at) => place + step[at]) ?? [0, 0];
    while (this.graph.series[point[0]] && this.graph.xs[point[1]] && !this.has(point)) {
      point = point.map((place, at) => place + step[at]);
    }
    if (this.has(point)) this.choose(this.graph, point, true);
  }

  async save() {
    const { chosen } = this;
    const { svg } = drawGraph(this.graph, { ...SAVED, width: Math.max(SAVED.width, this.area.clientWidth), chosen });
    const image = make("img", {
      src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`,
    });
    await image.decode();
    const canvas = make("canvas", { width: 2 * image.width, height: 2 * image.height });
    const context = canvas.getContext("2d");
    context.fillStyle = "#fff";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((picture) => download(picture, "graph.png"));
  }
}
