// Start a page that carries its own table.

import { byId, counted, range } from "./dom.js";
import { Explorer } from "./explorer.js";
import { downloadRows } from "./list.js";

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const explorer = new Explorer({ isUnderForm: false });
  explorer.open(data);
  const { table } = explorer;
  byId("download-csv").onclick = () => downloadRows(table, range(0, table.length), `${table.name}.csv`);
  byId("row-count").textContent = counted(table.length, "row");
  byId("command").textContent = table.command;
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
