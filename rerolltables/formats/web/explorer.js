// The controls, and what ties them to the heat map and the list.

function addControls(table) {
  const select = (name, label, options) =>
    make(
      "label",
      {},
      label,
      make("select", { name }, ...options.map(([value, text]) => make("option", { value }, text))),
    );
  const columns = (list) => list.map((column) => [column.name, column.label]);
  for (const [name, label] of Object.entries(LAYOUT_SLOTS)) {
    byId("layout").append(select(name, label, [["", "nothing"], ...columns(table.axes)]));
  }
  byId("layout").append(select("value", "In the cells", columns(table.results)));
  for (const axis of table.axes) {
    const levels = axis.levels.map((level) => [level.text || "none", level.shown]);
    byId("filters").append(select(`at.${axis.name}`, axis.label, [["", "every value"], ...levels]));
  }
  for (const [name, label, placeholder] of table.chance
    ? [
        ["min", "Chance from, %", 0],
        ["max", "Chance up to, %", 100],
      ]
    : []) {
    byId("filters").append(
      make("label", {}, label, make("input", { name, placeholder, type: "number", min: 0, max: 100, step: "any" })),
    );
  }
  for (const column of table.columns) {
    byId("glossary").append(make("dt", {}, column.name), make("dd", {}, `${column.label}. ${column.description}`));
  }
}

// An axis has one place in the layout, and choosing it there sets it free to vary.
function change(view, name, value) {
  if (name in LAYOUT_SLOTS && value) {
    const earlier = Object.keys(LAYOUT_SLOTS).find((slot) => view[slot] === value);
    if (earlier) view[earlier] = view[name] ?? "";
    delete view[`at.${value}`];
  }
  view[name] = value;
}

async function start() {
  const table = await loadTable();
  let view = readView(table);
  const heatMap = new HeatMap(table);
  const list = new RowList(table, (name) => {
    view.sort = view.sort === name ? `-${name}` : name;
    update();
  });

  function redraw() {
    for (const control of byId("controls").querySelectorAll("select, input")) {
      if (control.value !== (view[control.name] ?? "")) control.value = view[control.name] ?? "";
    }
    const rows = rowsAtHeldValues(table, view);
    const matching = rowsInRange(table, view, rows);
    heatMap.show(view, rows, matching);
    list.show(view, matching);
  }

  function update() {
    saveView(view);
    redraw();
  }

  addControls(table);
  byId("controls").onsubmit = (event) => event.preventDefault();
  byId("controls").oninput = ({ target }) => {
    change(view, target.name, target.value);
    update();
  };
  byId("everything").onclick = () => {
    view = Object.fromEntries(Object.entries(view).filter(([key]) => !/^(at\..*|min|max)$/.test(key)));
    update();
  };
  addEventListener("hashchange", () => {
    view = readView(table);
    redraw();
  });
  redraw();
  document.body.dataset.ready = "true";
}

start();
