// Dice to tap. Each tap turns one die to its next face. A die is { faces: [text, ...], showing, isTheirs }.

import { make } from "./dom.js";

export class DiceTray {
  // `onChange` is given all the dice after each tap.
  constructor(label, onChange) {
    this.element = make("div", { className: "dice", role: "group", "aria-label": label });
    this.onChange = onChange;
    this.dice = [];
  }

  // If these are the dice that are already there in another order, they stay where the player put them.
  show(dice) {
    if (throwKey(dice) === throwKey(this.dice)) return;
    this.dice = dice.map((die) => ({ ...die }));
    const isMixed = new Set(dice.map((die) => die.faces.join())).size > 1;
    const parts = this.dice.map((die, place) =>
      make("span", {}, this.button(die, place), ...(isMixed ? [make("small", {}, kindName(die))] : [])),
    );
    const firstOfTheirs = dice.findIndex((die) => die.isTheirs);
    if (firstOfTheirs >= 0) parts.splice(firstOfTheirs, 0, make("span", {}, "vs"));
    this.element.replaceChildren(...parts);
  }

  button(die, place) {
    const button = make("button", { type: "button", className: "die" });
    // It is as wide as its longest face, so that a tap never moves the other dice.
    button.style.width = `max(3rem, ${Math.max(...die.faces.map((face) => face.length)) * 1.15 + 1.5}ch)`;
    const draw = () => {
      button.textContent = die.showing;
      button.setAttribute(
        "aria-label",
        `${die.isTheirs ? "Their die" : "Die"} ${place + 1} shows ${die.showing}. Press to turn it.`,
      );
    };
    button.onclick = () => {
      die.showing = die.faces[(die.faces.indexOf(die.showing) + 1) % die.faces.length];
      draw();
      this.onChange(this.dice);
    };
    draw();
    return button;
  }
}

// A text that is equal for equal throws, in whatever order their dice lie.
export function throwKey(dice) {
  return String(dice.map((die) => JSON.stringify([kindOf(die), die.showing])).sort());
}

// Whether these are all the throws of one handful of dice, so that no tap can lead to a throw that is missing.
export function areAllThrows(throws) {
  const kinds = (dice) => JSON.stringify(dice.map(kindOf).sort());
  const counts = new Map();
  let possible = 1;
  for (const die of throws[0]) {
    const count = (counts.get(kindOf(die)) ?? 0) + 1;
    counts.set(kindOf(die), count);
    possible = (possible * (die.faces.length + count - 1)) / count;
  }
  const first = kinds(throws[0]);
  return throws.every((dice) => kinds(dice) === first) && new Set(throws.map(throwKey)).size === possible;
}

function kindName({ faces }) {
  const isNumbered = faces.every((face, place) => face === String(place + 1));
  return isNumbered ? `d${faces.length}` : faces.join(" ");
}

function kindOf(die) {
  return `${die.isTheirs} ${die.faces.join(" ")}`;
}
