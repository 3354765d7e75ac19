// Start a page that carries its own table.

import { showInAddress } from "./address.js";
import { byId, counted, download } from "./dom.js";
import { Explorer } from "./explorer.js";
import { applyFilter } from "./filter.js";
import { csvOf, prepareTable } from "./table.js";

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const table = prepareTable(data);
  let settings;

  function show(next) {
    settings = next;
    applyFilter(table, settings);
    explorer.show(table, settings, table.length);
    byId("row-count").textContent = counted(table.rows.length, "row");
    byId("command").textContent = commandOf(table);
    // The files beside the page have every row.
    for (const link of document.querySelectorAll(".downloads a")) link.hidden = Boolean(table.condition);
  }

  function change(changes, run) {
    show({ ...settings, ...changes });
    showInAddress({ hash: settings }, { run });
  }

  // With nothing in its address, the page opens as the screen was when it was downloaded.
  const showAddress = () =>
    show(location.hash ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : table.view);
  const explorer = new Explorer({ isUnderForm: false, change });
  showAddress();
  addEventListener("popstate", showAddress);
  byId("download-csv").onclick = () =>
    download(new Blob([csvOf(table, explorer.list.sortedRows)], { type: "text/csv" }), `${table.name}.csv`);
  byId("status").hidden = true;
  document.body.dataset.ready = "true";
}

// The command, with the filter too. After --nearest no option can do that, so there is then none.
function commandOf({ command, condition, takesWhere }) {
  if (!condition || !command) return command;
  return takesWhere ? `${command} --where "${condition}"` : "";
}

// Where this script cannot run at all, the page's own words stay, and say what it needs.
if ("DecompressionStream" in window) {
  byId("status").textContent = "Loading";
  start().catch((error) => {
    byId("status").textContent = `This page could not be read, perhaps because its file is damaged. (${error})`;
  });
}
