/** @file A board that takes moves. It knows no rules: it offers the moves that it is given. */

import { Board } from "../board.js";
import { set } from "../dom.js";
import { colorOf, opposite, play, travel } from "../placement.js";
import { listen } from "./gestures.js";
import { askPromotion } from "./promotion.js";
import { announce, sound } from "./sound.js";

/** @import { Arrow, Scene } from "../board.js" */
/** @import { Placement } from "../placement.js" */

/**
 * @typedef {object} Offer In UCI's notation, with castling as king-takes-rook.
 * @property {string[] | null} [legal]
 * @property {string[] | null} [premoves] One of them may be entered ahead, and is made if it turns out legal.
 * @property {string} [blindfold] `all`, or the side whose men are not shown.
 */

/**
 * @param {Placement} one
 * @param {Placement} other
 * @returns {boolean}
 */
function isSame(one, other) {
  return one.size === other.size && [...one].every(([square, man]) => other.get(square) === man);
}

export class Sensor {
  board = new Board();
  /** @type {Scene} */
  #scene = { placement: new Map() };
  /** @type {Offer} */
  #offer = {};
  /** @type {Scene | undefined} A move that is shown while the server has yet to answer it. */
  #promise;
  /** @type {string | undefined} */
  #selected;
  /** A second click on a man puts it down again. */
  #wasSelected = false;
  /** @type {string | undefined} */
  #premove;
  /** @type {Arrow[]} */
  #drawn = [];
  /** @type {(() => void) | undefined} */
  #withdrawQuestion;
  #onMove;

  /** @param {(uci: string) => Promise<unknown>} onMove Settles once `show` has had what came of the move. */
  constructor(onMove) {
    this.#onMove = onMove;
    listen(this.board, {
      press: (square) => this.#press(square),
      release: (from, to) => this.#release(from, to),
      draw: (from, to, tone) => this.#toggleArrow({ from, to, tone }),
      cancel: () => this.cancel(),
    });
  }

  /**
   * @param {Scene} scene
   * @param {Offer} [offer]
   */
  show(scene, offer = {}) {
    if (!isSame(scene.placement, this.#scene.placement)) {
      this.#withdrawQuestion?.();
      this.#drawn = [];
    }
    [this.#scene, this.#offer] = [scene, offer];
    if (this.#promise) return;
    if (this.#selected && !this.#movesFrom(this.#selected).size) this.#selected = undefined;
    const ahead = offer.premoves ? undefined : this.#premove;
    if (ahead) this.#premove = undefined;
    this.#draw();
    const move = ahead && offer.legal?.find((uci) => uci === ahead || uci === `${ahead}q`);
    if (move) this.#make(move, true);
  }

  flip() {
    const focused = document.activeElement;
    this.#withdrawQuestion?.();
    this.board.orientation = opposite(this.board.orientation);
    if (focused instanceof HTMLElement && this.board.grid.contains(focused)) focused.focus();
  }

  /** Puts down the man in hand, and forgets a move entered ahead. */
  cancel() {
    this.#selected = this.#premove = undefined;
    this.#draw();
  }

  /** @returns {string[]} */
  get #moves() {
    return (!this.#promise && (this.#offer.legal ?? this.#offer.premoves)) || [];
  }

  /**
   * @param {string} from
   * @returns {Map<string, string>} By the square to touch. To castle it is the rook's, or the king's new one.
   */
  #movesFrom(from) {
    const moves = this.#moves.filter((uci) => uci.startsWith(from));
    return new Map([
      ...moves.map((uci) => /** @type {const} */ ([travel(this.#scene.placement, uci)?.[1] ?? "", uci])),
      ...moves.map((uci) => /** @type {const} */ ([uci.slice(2, 4), uci])),
    ]);
  }

  /**
   * @param {string} square
   * @returns {boolean}
   */
  #press(square) {
    const [from, canMove] = [this.#selected, this.#movesFrom(square).size > 0];
    const move = from && from !== square && this.#movesFrom(from).get(square);
    [this.#drawn, this.#premove, this.#wasSelected] = [[], undefined, from === square];
    // Ahead of one's turn, a click on another of one's men more likely chooses it.
    if (move && (this.#offer.legal || !canMove)) {
      this.#choose(move, true);
      return false;
    }
    this.#selected = canMove ? square : undefined;
    this.#draw();
    if (canMove && this.board.grid.contains(document.activeElement)) {
      announce(`To ${[...this.#movesFrom(square).keys()].join(", ")}`);
    }
    return canMove;
  }

  /**
   * @param {string} from
   * @param {string | undefined} to
   */
  #release(from, to) {
    const move = to && to !== from && this.#movesFrom(from).get(to);
    if (move) this.#choose(move, false);
    else if (to !== from || this.#wasSelected) this.cancel();
  }

  /**
   * @param {string} uci
   * @param {boolean} slide
   */
  #choose(uci, slide) {
    this.#selected = undefined;
    if (!this.#offer.legal) this.#premove = uci;
    else if (uci.length === 4) return this.#make(uci, slide);
    else {
      const onChoice = (/** @type {string | undefined} */ kind) => kind && this.#make(uci.slice(0, 4) + kind, true);
      this.#withdrawQuestion = askPromotion(this.board, uci.slice(2, 4), onChoice);
    }
    this.#draw();
  }

  /**
   * @param {string} uci
   * @param {boolean} slide
   */
  #make(uci, slide) {
    const before = this.#scene.placement;
    this.#promise = { placement: play(before, uci), lastMove: travel(before, uci) };
    this.#draw(slide);
    sound(this.#promise.placement.size < before.size ? "capture" : "move");
    this.#onMove(uci).finally(() => {
      this.#promise = undefined;
      this.show(this.#scene, this.#offer);
    });
  }

  /** @param {Arrow} arrow */
  #toggleArrow(arrow) {
    const others = this.#drawn.filter((it) => it.from !== arrow.from || it.to !== arrow.to || it.tone !== arrow.tone);
    this.#drawn = others.length < this.#drawn.length ? others : [...others, arrow];
    this.cancel();
  }

  /** @param {boolean} [slide] */
  #draw(slide = true) {
    const [scene, { blindfold }] = [this.#promise ?? this.#scene, this.#offer];
    const seen = [...scene.placement].filter(([, man]) => blindfold !== "all" && blindfold !== colorOf(man));
    const arrows = [...(scene.arrows ?? []), ...this.#drawn];
    this.board.show({ ...scene, placement: new Map(seen), arrows }, { slide });

    const movable = new Set(this.#moves.map((uci) => uci.slice(0, 2)));
    const targets = this.#selected ? this.#movesFrom(this.#selected) : new Map();
    const ahead = this.#premove && travel(scene.placement, this.#premove);
    this.board.element.classList.toggle("early", !this.#offer.legal);
    for (const square of this.board.grid.querySelectorAll("[data-square]")) {
      const name = square.getAttribute("data-square") ?? "";
      square.classList.toggle("movable", movable.has(name));
      square.classList.toggle("target", targets.has(name) && name !== this.#selected);
      square.classList.toggle("ahead", Boolean(ahead && ahead.includes(name)));
      set(square, { "aria-selected": name === this.#selected });
    }
  }
}
