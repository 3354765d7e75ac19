// One job at a time on the app's server, with its progress and a Cancel button.

import { make } from "../../outputs/web/scripts/dom.js";

const PATIENCE = 500; // milliseconds before the progress appears
const UNREACHABLE = "The app is not running. Start it again, and then try again.";

export class Work {
  // The progress is shown in `element`.
  constructor(element) {
    this.element = element;
  }

  // Start a job, stopping the one before. `handlers` has a function for each kind of event: "mistake" is also called
  // for a refusal or a lost connection, and "cancelled" when the user cancels.
  async run(task, body, label, handlers) {
    this.stop();
    const controller = (this.controller = new AbortController());
    const bar = make("progress", { "aria-label": label });
    const cancel = () => {
      this.stop();
      handlers.cancelled?.();
    };
    const parts = [make("span", {}, `${label}…`), bar, make("button", { type: "button", onclick: cancel }, "Cancel")];
    const timer = setTimeout(() => controller.signal.aborted || this.element.replaceChildren(...parts), PATIENCE);
    for await (const event of eventsOf(task, body, controller.signal)) {
      if (controller.signal.aborted) break;
      if (event.event === "progress" && event.share !== null) bar.value = event.share;
      handlers[event.event]?.(event);
    }
    clearTimeout(timer);
    if (bar.isConnected) this.element.replaceChildren();
  }

  // The server stops a job whose connection closes.
  stop() {
    this.controller?.abort();
    this.element.replaceChildren();
  }

  // Run a job that makes a file, and hand the file to the browser. Each has its own line, so several can run at once.
  download(task, body, label) {
    for (const finished of this.element.querySelectorAll(":scope > :has(> [role=status])")) finished.remove();
    const line = make("span", { className: "work" });
    this.element.append(line);
    return new Work(line).fetchFile(task, body, label);
  }

  fetchFile(task, body, label) {
    const say = (text, className) => this.element.replaceChildren(make("span", { className, role: "status" }, text));
    return this.run(task, body, label, {
      file: ({ name, address }) => {
        make("a", { href: address, download: name }).click();
        say(`${name} is in your browser's downloads.`, "hint");
      },
      mistake: ({ message }) => say(message, "mistake"),
      cancelled: () => say("Cancelled.", "hint"),
    });
  }
}

async function* eventsOf(task, body, signal) {
  const mistake = (message) => ({ event: "mistake", message, fields: [] });
  try {
    const response = await fetch(`/job/${task}`, { method: "POST", body, signal });
    if (!response.ok) {
      yield { ...mistake(await response.text()), canTryAgain: response.status === 429 };
      return;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = piece.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  } catch {
    yield { ...mistake(UNREACHABLE), canTryAgain: true };
  }
}
