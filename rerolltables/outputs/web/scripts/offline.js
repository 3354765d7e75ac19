// Start a page that carries its own table.

import { byId, counted, download } from "./dom.js";
import { Explorer } from "./explorer.js";
import { commandWith } from "./filter.js";
import { csvOf } from "./table.js";

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const onDraw = () => {
    const { rows, condition, command } = explorer.table;
    byId("row-count").textContent = counted(rows.length, "row");
    byId("command").textContent = commandWith(command, explorer.table);
    // The files beside the page have every row.
    for (const link of document.querySelectorAll(".downloads a")) link.hidden = Boolean(condition);
  };
  const explorer = new Explorer({ isUnderForm: false, onDraw });
  explorer.open(data);
  const { table } = explorer;
  byId("download-csv").onclick = () =>
    download(new Blob([csvOf(table, explorer.list.sortedRows)], { type: "text/csv" }), `${table.name}.csv`);
  byId("status").hidden = true;
  document.body.dataset.ready = "true";
}

// Where this script cannot run at all, the page's own words stay, and say what it needs.
if ("DecompressionStream" in window) {
  byId("status").textContent = "Loading";
  start().catch((error) => {
    byId("status").textContent = `This page could not be read, perhaps because its file is damaged. (${error})`;
  });
}
