// Small helpers for making elements and wording.

export function byId(id) {
  return document.getElementById(id);
}

// Children given as strings become text, never markup. A property with a hyphen, and role, is set as an attribute.
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children);
  return element;
}

// A menu of [value, text] pairs.
export function menu(properties, options) {
  return make("select", properties, ...options.map(([value, text]) => make("option", { value }, text)));
}

// "a", "a and b", or "a, b and c".
export function listed(words, joiner = " and ") {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")}${joiner}${words.at(-1)}` : words.join("");
}

// "1 row", or "1,200 rows".
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function range(first, stop) {
  return Array.from({ length: stop - first }, (_, at) => first + at);
}

export function download(blob, fileName) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
