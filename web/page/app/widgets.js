/** @file Small parts that every view has. */

import { button, fill, html, set, svg } from "../dom.js";
import { readPlacement } from "../placement.js";

/** @import { Scene } from "../board.js" */
/** @import { Child } from "../dom.js" */
/** @import { BookMove, Frame } from "./topics.js" */

/** Strokes on a square of 24 units. */
const ICONS = {
  start: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  end: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 19V5L4 9M16 5v14l4-4",
  undo: "M8 5l-4 4 4 4M4 9h10a5 5 0 0 1 0 10h-4",
  hint: "M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
  draw: "M5 9h14M5 15h14",
  resign: "M6 21V4M6 5c4-3 8 3 13 0v8c-5 3-9-3-13 0",
  new: "M12 5v14M5 12h14",
  more: "M4.5 12h1M11.5 12h1M18.5 12h1",
  open: "M3 6h6l2 3h10v10H3z",
  promote: "M12 20V8M7 12l5-5 5 5M5 4h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  settings: "M4 7h8M18 7h2M4 17h2M12 17h8M15 4v6M9 14v6",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.6-2 3.1M12 19v.2",
  close: "M6 6l12 12M18 6L6 18",
  remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  hand: "M6 4l13 8-6 1.5-3 5.5z",
  review: "M3 17l5-7 4 4 4-8 5 7",
  study: "M10.5 4a6.5 6.5 0 1 0 .1 0M15.5 15.5L21 21",
};

/** @typedef {keyof typeof ICONS} IconName */

/**
 * @param {IconName} name
 * @returns {SVGElement}
 */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {() => unknown} action
 * @returns {HTMLButtonElement}
 */
export function iconButton(name, title, action) {
  return button({ class: "bare", title, "aria-label": title }, action, icon(name));
}

/**
 * A picture with its word.
 * @param {IconName} name
 * @param {string} word
 * @param {() => unknown} action
 * @returns {HTMLButtonElement}
 */
export function tool(name, word, action) {
  return button({ class: "tool" }, action, icon(name), html("span", {}, word));
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {boolean} [isMain]
 * @returns {HTMLButtonElement}
 */
export function key(text, action, isMain = false) {
  return button({ class: isMain ? "key main" : "key" }, action, text);
}

/**
 * The frame of a view. `aside` comes last on a narrow page.
 * @param {string} name
 * @param {Partial<Record<"above" | "board" | "below" | "panel" | "aside", Child[]>>} parts
 * @returns {HTMLElement}
 */
export function layOut(name, { above, board, below, panel, aside }) {
  const parts = Object.entries({ above, stage: board, below, "card panel": panel, aside });
  return html("div", { class: `view ${name}` }, parts.map(([part, content]) => content && html("div", { class: part }, content)));
}

/** @typedef {[text: string, action: () => unknown, isMain?: boolean]} Offer */

/** How things stand, and what the person might do about it. */
export class Status {
  #text = html("p", { role: "status" });
  #buttons = html("div");
  element = html("div", { class: "status" }, this.#text, this.#buttons);
  /** @type {Offer[]} */
  #offers = [];

  /**
   * @param {string} text
   * @param {Offer[]} offers
   * @param {string} [tone]
   */
  show(text, offers, tone) {
    write(this.#text, text);
    set(this.element, { "data-tone": tone });
    const looks = (/** @type {Offer[]} */ all) => JSON.stringify(all);
    // A button that is about to be clicked must stay.
    if (looks(offers) !== looks(this.#offers)) {
      fill(this.#buttons, offers.map(([word, , isMain], at) => key(word, () => this.#offers[at][1](), isMain)));
    }
    this.#offers = offers;
  }
}

/**
 * @param {BookMove[]} moves
 * @param {(uci: string) => unknown} onChoice
 * @returns {HTMLElement[]}
 */
export function bookRows(moves, onChoice) {
  const rows = moves.map(({ uci, san, share }) => {
    const row = button({}, () => onChoice(uci), html("b", {}, san), html("i"), html("span", {}, share ? `${share}%` : "known"));
    row.style.setProperty("--share", `${share}%`);
    return row;
  });
  return rows.length ? rows : [html("p", { class: "faint" }, "The book has no move here.")];
}

/**
 * Scrolls an entry to the middle of its list. `scrollIntoView` would move the page as well.
 * @param {HTMLElement} list
 * @param {HTMLElement} entry
 */
export function reveal(list, entry) {
  list.scrollTop = entry.offsetTop - (list.clientHeight - entry.offsetHeight) / 2;
}

/**
 * The keys that step through a game, in every view.
 * @param {{start: () => unknown, step: (by: number) => unknown, end: () => unknown, flip: () => unknown}} moves
 * @returns {Record<string, () => unknown>}
 */
export function steppingKeys({ start, step, end, flip }) {
  const [ArrowLeft, ArrowRight] = [() => step(-1), () => step(1)];
  return { ArrowLeft, ArrowRight, ArrowUp: start, Home: start, ArrowDown: end, End: end, f: flip };
}

/**
 * The same as buttons, beside a field for typing a move.
 * @param {(key: string) => unknown} press
 * @param {(text: string) => Promise<boolean>} onTyped Tells whether the move was taken.
 * @returns {HTMLElement}
 */
export function stepper(press, onTyped) {
  return html(
    "div",
    { class: "stepper" },
    moveField(onTyped),
    iconButton("start", "Start", () => press("Home")),
    iconButton("back", "Back", () => press("ArrowLeft")),
    iconButton("forward", "Forward", () => press("ArrowRight")),
    iconButton("end", "End", () => press("End")),
    iconButton("flip", "Turn the board", () => press("f")),
  );
}

/**
 * @param {(text: string) => Promise<boolean>} onTyped
 * @returns {HTMLFormElement}
 */
export function moveField(onTyped) {
  const field = textField({ class: "typed", "aria-label": "Type a move", placeholder: "Type a move" });
  const form = html("form", {}, field);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = field.value.trim();
    field.value = "";
    if (text && !(await onTyped(text)) && !field.value) {
      field.value = text;
      field.select();
    }
  });
  return form;
}

/**
 * A field for notation, which no browser should correct.
 * @param {import("../dom.js").Attributes} attributes
 * @returns {HTMLInputElement}
 */
export function textField(attributes) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return html("input", { ...plain, ...attributes });
}

/**
 * @param {import("../dom.js").Attributes} attributes
 * @param {[string, string][]} options Each value with its words.
 * @param {string} [value]
 * @returns {HTMLSelectElement}
 */
export function choice(attributes, options, value) {
  const all = options.map(([it, text]) => html("option", { value: it, selected: it === value }, text));
  return html("select", attributes, all);
}

/**
 * @param {string} text
 * @param {...Child} control
 * @returns {HTMLLabelElement}
 */
export function labelled(text, ...control) {
  return html("label", { class: "labelled" }, html("span", {}, text), control);
}

/**
 * @param {Frame} frame
 * @returns {Scene}
 */
export function sceneOf({ fen, last, check }) {
  return { placement: readPlacement(fen), lastMove: last ?? [], check: check ?? undefined };
}

/**
 * Changes a text only if it differs, or a screen reader would say it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {number} number
 * @returns {string} Such as "1.2M".
 */
export function compact(number) {
  return number.toLocaleString("en", { notation: "compact" });
}

const TOAST_MILLISECONDS = { plain: 5000, warning: 10000 };
const MOST_TOASTS = 3;
export const toasts = html("div", { class: "toasts", role: "status", "aria-atomic": "false" });

/**
 * Says something for a few seconds, or until it is clicked.
 * @param {string} text
 * @param {boolean} [isWarning]
 */
export function toast(text, isWarning = false) {
  const element = html("p", { class: isWarning ? "toast warning" : "toast" }, text);
  element.addEventListener("click", () => element.remove());
  setTimeout(() => element.remove(), TOAST_MILLISECONDS[isWarning ? "warning" : "plain"]);
  const others = [...toasts.children].reverse();
  for (const [age, other] of others.entries()) {
    if (other.textContent === text || age + 1 >= MOST_TOASTS) other.remove();
  }
  toasts.append(element);
}
