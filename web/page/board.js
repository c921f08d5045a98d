/** @file A board that shows a position. It takes no input: that is built on its squares. */

import { fill, html, set, svg } from "./dom.js";
import { drawPiece, pieceName } from "./pieces.js";
import { FILES } from "./placement.js";

/** @import { Color, Placement } from "./placement.js" */

/**
 * @typedef {object} Arrow From a square to itself, it is a ring.
 * @property {string} from
 * @property {string} to
 * @property {string} [tone] One of the tones of theme.css; `best` if there is none.
 */

/**
 * @typedef {object} Scene All that the board shows.
 * @property {Placement} placement
 * @property {string[]} [lastMove] The squares whose lamps are lit.
 * @property {string} [check] The square of a king in check.
 * @property {Arrow[]} [arrows]
 * @property {{square: string, text: string, tone: string}} [badge] A sign such as `??`.
 */

const SLIDE = { duration: 160, easing: "ease-out" };
/** More men than this do not arrive in one move, so none of them slides. */
const MOST_ARRIVALS = 2;

export class Board {
  /** The frame, which is square and as wide as its parent. */
  element = html("div", { class: "board" });
  /** A table of eight rows of squares, each of which has its name in `data-square`. */
  grid = html("div", { class: "squares", role: "table", "aria-label": "Chess board" });
  #ranks = html("div", { class: "ranks", "aria-hidden": true });
  #files = html("div", { class: "files", "aria-hidden": true });
  #arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": true });
  #badge = html("span", { class: "badge", "aria-hidden": true });
  /** @type {Map<string, HTMLElement>} */
  #squares = new Map();
  /** @type {Scene} */
  #scene = { placement: new Map() };
  /** @type {Color} */
  #orientation = "white";

  constructor() {
    for (let index = 0; index < 64; index++) {
      const [file, rank] = [index % 8, 8 - Math.floor(index / 8)];
      const [name, shade] = [FILES[file] + rank, (file + rank) % 2 ? "dark" : "light"];
      const attributes = { class: `square ${shade}`, role: "cell", "data-square": name };
      this.#squares.set(name, html("div", attributes));
    }
    const field = html("div", { class: "field" }, this.grid, this.#arrows, this.#badge);
    this.element.append(this.#ranks, field, this.#files);
    this.#arrange();
  }

  /** @returns {Color} The side at the bottom. */
  get orientation() {
    return this.#orientation;
  }

  /** @param {Color} color */
  set orientation(color) {
    if (color === this.#orientation) return;
    this.#orientation = color;
    this.#arrange();
  }

  /** @returns {Scene} What was shown last. */
  get scene() {
    return this.#scene;
  }

  /**
   * A square's element. Classes that others give it stay.
   * @param {string} name
   * @returns {HTMLElement}
   */
  square(name) {
    const square = this.#squares.get(name);
    if (!square) throw new RangeError(`${name} is not a square`);
    return square;
  }

  /**
   * @param {number} x From the left of the window, as an event's `clientX`.
   * @param {number} y
   * @returns {string | undefined}
   */
  squareAt(x, y) {
    const { left, top, width } = this.grid.getBoundingClientRect();
    const [column, row] = [x - left, y - top].map((offset) => Math.floor((8 * offset) / width));
    return [column, row].every((at) => at >= 0 && at < 8) ? this.#name(column, row) : undefined;
  }

  /**
   * Only the men that change are drawn anew.
   * @param {Scene} scene
   * @param {{slide?: boolean}} [manner] A man that was dragged should not slide as well.
   */
  show(scene, { slide = true } = {}) {
    const [before, after] = [this.#scene.placement, scene.placement];
    this.#scene = scene;
    const changed = [...this.#squares.keys()].filter((at) => before.get(at) !== after.get(at));
    const arrivals = changed.filter((name) => after.has(name));
    const isStill =
      !slide ||
      arrivals.length > MOST_ARRIVALS ||
      matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const name of changed) {
      const letter = after.get(name);
      const piece = letter && drawPiece(letter);
      fill(this.square(name), [piece]);
      const origin = changed.find((from) => before.get(from) === letter);
      if (piece && origin && !isStill) this.#slide(piece, origin, name);
    }
    this.#mark();
  }

  /**
   * @param {Element} piece
   * @param {string} from
   * @param {string} to
   */
  #slide(piece, from, to) {
    const [[x, y], [toX, toY]] = [this.#place(from), this.#place(to)];
    const translate = [`${100 * (x - toX)}% ${100 * (y - toY)}%`, "0 0"];
    piece.animate({ translate, zIndex: [2, 2] }, SLIDE);
  }

  #mark() {
    const { placement, lastMove = [], check, arrows = [], badge } = this.#scene;
    for (const [name, square] of this.#squares) {
      const [letter, isLit, isChecked] = [placement.get(name), lastMove.includes(name), name === check];
      square.classList.toggle("lit", isLit);
      square.classList.toggle("check", isChecked);
      const words = [name, letter && pieceName(letter), isChecked && "in check", isLit && "last move"];
      set(square, { "aria-label": words.filter(Boolean).join(", "), "data-piece": letter });
    }
    fill(this.#arrows, arrows.map((arrow) => this.#drawArrow(arrow)));
    set(this.#badge, { hidden: !badge, "data-tone": badge?.tone });
    if (badge) {
      const [x, y] = this.#place(badge.square);
      this.#badge.textContent = badge.text;
      Object.assign(this.#badge.style, { left: `${12.5 * (x + 1)}%`, top: `${12.5 * y}%` });
    }
  }

  /**
   * @param {Arrow} arrow
   * @returns {SVGElement}
   */
  #drawArrow({ from, to, tone = "best" }) {
    const [[x, y], [toX, toY]] = [this.#place(from), this.#place(to)];
    if (from === to) return svg("circle", { "data-tone": tone, cx: x + 0.5, cy: y + 0.5, r: 0.45 });
    const tip = Math.hypot(toX - x, toY - y) - 0.08;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    return svg("path", {
      "data-tone": tone,
      d: `M.28-.09H${tip - 0.38}v-.17L${tip} 0l-.38.26v-.17H.28z`,
      transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})`,
    });
  }

  /** The order in the document is the order on the screen, for those who cannot see it. */
  #arrange() {
    const steps = [0, 1, 2, 3, 4, 5, 6, 7];
    const rows = steps.map((row) => steps.map((column) => this.square(this.#name(column, row))));
    fill(this.grid, rows.map((squares) => html("div", { role: "row" }, squares)));
    fill(this.#ranks, steps.map((row) => html("span", {}, this.#name(0, row)[1])));
    fill(this.#files, steps.map((column) => html("span", {}, this.#name(column, 0)[0])));
    this.element.dataset.orientation = this.#orientation;
    this.#mark();
  }

  /**
   * @param {number} column
   * @param {number} row
   * @returns {string}
   */
  #name(column, row) {
    return this.#orientation === "white" ? FILES[column] + (8 - row) : FILES[7 - column] + (row + 1);
  }

  /**
   * @param {string} name
   * @returns {[number, number]} Its column and row on the screen.
   */
  #place(name) {
    const [file, rank] = [FILES.indexOf(name[0]), Number(name[1]) - 1];
    return this.#orientation === "white" ? [file, 7 - rank] : [7 - file, rank];
  }
}
