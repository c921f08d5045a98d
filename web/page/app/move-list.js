/** @file A game's moves with their notes and variations. Only the rows that change are built anew. */

import { html, set } from "../dom.js";
import { reveal } from "./widgets.js";

/** @import { TreeNode } from "./topics.js" */

/** @typedef {string | [id: number, text: string, glyph?: number] | {note: string}} Token */
/** @typedef {["pair", number, Token | null, Token | null] | ["aside" | "result", ...Token[]]} Row */

/** @type {Record<number, string>} */
export const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞",
  14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+", 22: "⨀", 23: "⨀", 146: "N",
};
/** @type {Record<number, string>} */
export const TONES = { 1: "only", 2: "mistake", 3: "only", 4: "blunder", 6: "inaccuracy" };

/**
 * @param {number} ply
 * @returns {string} `12.` or `12…`.
 */
export function numberOf(ply) {
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."}`;
}

/**
 * @param {TreeNode[]} nodes Each before its continuations, and the main one first.
 * @returns {Map<number | null, TreeNode[]>} The continuations of each.
 */
export function childrenOf(nodes) {
  /** @type {Map<number | null, TreeNode[]>} */
  const children = new Map();
  for (const node of nodes) children.set(node.parent, [...(children.get(node.parent) ?? []), node]);
  return children;
}

/**
 * @param {string | undefined} comment
 * @returns {Token[]} Without commands such as `[%clk 0:05:00]`.
 */
function prose(comment) {
  const note = comment?.replace(/\[%[^[\]]*\]/g, "").trim();
  return note ? [{ note }] : [];
}

/**
 * @param {TreeNode} node
 * @param {boolean} isNumbered
 * @returns {Token}
 */
function moveToken({ id, san, ply = 0, glyphs = [] }, isNumbered) {
  const signs = glyphs.map((glyph) => (glyph > 6 ? " " : "") + (GLYPHS[glyph] ?? `$${glyph}`));
  return [id, `${isNumbered ? numberOf(ply) : ""}${san}${signs.join("")}`, glyphs[0]];
}

/**
 * @param {Map<number | null, TreeNode[]>} children
 * @param {TreeNode} first
 * @returns {Token[]} A variation in running text. A stack stands in for recursion, as they nest without limit.
 */
function variation(children, first) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {(string | TreeNode[])[]} A bracket, or a move with its alternatives. */
  const waiting = [[first]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (typeof next === "string") {
      tokens.push(next);
      continue;
    }
    const [node, ...others] = next;
    tokens.push(...prose(node.introduction));
    tokens.push(moveToken(node, (node.ply ?? 0) % 2 === 0 || !Array.isArray(tokens.at(-1))), ...prose(node.comment));
    const sequel = children.get(node.id);
    if (sequel) waiting.push(sequel);
    for (const other of others.reverse()) waiting.push(")", [other], "(");
  }
  return tokens;
}

/**
 * @param {TreeNode[]} nodes
 * @returns {Row[]}
 */
function rowsOf(nodes) {
  const children = childrenOf(nodes);
  /** @type {Row[]} */
  const rows = [];
  /** @param {Token[]} tokens */
  const aside = (tokens) => tokens.length && rows.push(["aside", ...tokens]);
  aside(prose(nodes[0].comment));
  for (let moves = children.get(nodes[0].id); moves; moves = children.get(moves[0].id)) {
    const [node, ...others] = moves;
    aside(prose(node.introduction));
    const [ply, token, last] = [node.ply ?? 0, moveToken(node, false), rows.at(-1)];
    const number = Math.floor(ply / 2) + 1;
    if (ply % 2 === 0) rows.push(["pair", number, token, null]);
    else if (last?.[0] === "pair") last[3] = token;
    else rows.push(["pair", number, null, token]);
    aside(prose(node.comment));
    for (const other of others) aside(variation(children, other));
  }
  return rows;
}

/**
 * @param {Token | null} token
 * @returns {Node}
 */
function drawToken(token) {
  if (token === null || typeof token === "string") return html("span", {}, token ?? "");
  if (!Array.isArray(token)) return html("span", { class: "note" }, token.note);
  const [id, text, glyph = 0] = token;
  return html("button", { type: "button", tabindex: -1, "data-node": id, "data-tone": TONES[glyph] }, text);
}

/**
 * @param {Row} row
 * @returns {HTMLElement}
 */
function drawRow(row) {
  const [kind, ...tokens] = row;
  const cells = tokens.map((token) => drawToken(typeof token === "number" ? String(token) : token));
  return html("div", { class: kind }, cells);
}

export class MoveList {
  element = html("div", { class: "move-list", role: "group", "aria-label": "Moves" });
  /** @type {Map<string, HTMLElement>} By all that a row shows. */
  #rows = new Map();
  /** @type {HTMLElement | null} The one stop for the Tab key. */
  #stop = null;
  #frame = 0;

  /**
   * @param {(id: number) => unknown} onChoice
   * @param {(id: number) => unknown} [onMenu] For the right button.
   */
  constructor(onChoice, onMenu) {
    /** @type {(action?: (id: number) => unknown) => (event: Event) => void} */
    const onMove = (action) => (event) => {
      if (!action || !(event.target instanceof HTMLElement) || !event.target.dataset.node) return;
      event.preventDefault();
      action(Number(event.target.dataset.node));
    };
    this.element.addEventListener("click", onMove(onChoice));
    this.element.addEventListener("contextmenu", onMove(onMenu));
  }

  /**
   * @param {TreeNode[]} nodes
   * @param {string | null} [result]
   */
  show(nodes, result) {
    const rows = rowsOf(nodes);
    if (result) rows.push(["result", result.replaceAll("1/2", "½").replace("-", "–")]);
    const earlier = this.#rows;
    this.#rows = new Map();
    for (const row of rows) {
      let key = JSON.stringify(row);
      while (this.#rows.has(key)) key += this.#rows.size;
      this.#rows.set(key, earlier.get(key) ?? drawRow(row));
    }
    for (const [key, element] of earlier) if (!this.#rows.has(key)) element.remove();
    let place = this.element.firstElementChild;
    for (const element of this.#rows.values()) {
      if (element === place) place = place.nextElementSibling;
      else this.element.insertBefore(element, place);
    }
  }

  /** @param {number} id */
  select(id) {
    const hadFocus = this.element.contains(document.activeElement);
    const current = /** @type {HTMLElement | null} */ (this.element.querySelector(`[data-node="${id}"]`));
    if (current && current === this.#stop && current.ariaCurrent) return;
    if (this.#stop) set(this.#stop, { "aria-current": false, tabindex: -1 });
    const stop = (this.#stop = current ?? this.element.querySelector("button"));
    if (!stop) return;
    set(stop, { "aria-current": stop === current, tabindex: 0 });
    if (hadFocus) stop.focus({ preventScroll: true });
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => reveal(this.element, stop));
  }
}
