/** @file Writing about a move: its sign and its comment. */

import { button, html, set } from "../dom.js";
import { send } from "./link.js";
import { GLYPHS, TONES, numberOf } from "./move-list.js";
import { write } from "./widgets.js";

/** @import { TreeNode } from "./topics.js" */

/** @type {[glyph: number, meaning: string][]} */
const SIGNS = [[3, "Brilliant"], [1, "Good"], [5, "Interesting"], [6, "Dubious"], [2, "Mistake"], [4, "Blunder"]];

export class Notes {
  #heading = html("h2");
  #field = html("textarea", { rows: 3, "aria-label": "Comment", placeholder: "Write a comment" });
  #signs = SIGNS.map(([glyph, title]) => {
    const toggle = () => send({ analyse: { glyph: { node: this.#node, glyph } } });
    return button({ title, "aria-label": title, "data-tone": TONES[glyph] }, toggle, GLYPHS[glyph]);
  });
  element = html("section", { class: "card notes" }, this.#heading, html("div", { class: "segments" }, this.#signs), this.#field);
  #node = 0;
  /** @type {Map<number, string>} By node. */
  #unsent = new Map();
  #isSending = false;

  constructor() {
    this.#field.addEventListener("input", () => this.#save());
  }

  /** @param {TreeNode} node */
  show({ id, san, ply = 0, glyphs = [], comment = "" }) {
    write(this.#heading, san ? `${numberOf(ply)} ${san}` : "The start");
    for (const [index, sign] of this.#signs.entries()) {
      set(sign, { disabled: !san, "aria-pressed": String(glyphs.includes(SIGNS[index][0])) });
    }
    if (id !== this.#node || (document.activeElement !== this.#field && !this.#isSending)) this.#field.value = comment;
    this.#node = id;
  }

  focus() {
    this.#field.focus();
  }

  /** Every letter is saved, but the server is sent one text at a time. */
  async #save() {
    this.#unsent.set(this.#node, this.#field.value);
    if (this.#isSending) return;
    this.#isSending = true;
    for (const [node, text] of this.#unsent) {
      this.#unsent.delete(node);
      await send({ analyse: { comment: { node, text } } });
    }
    this.#isSending = false;
  }
}
