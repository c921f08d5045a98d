/** @file What hands and keys do on a board: touch a square, drag a man, draw an arrow. */

import { set } from "../dom.js";

/** @import { Board } from "../board.js" */

/**
 * @typedef {object} Listener
 * @property {(square: string) => boolean} press Tells whether the man there may be dragged.
 * @property {(from: string, to: string | undefined) => void} release After a press that allowed it.
 * @property {(from: string, to: string, tone: string) => void} draw
 * @property {() => void} cancel
 */

/** A press that strays no further than this, in pixels, is a click. */
const STEADY = 4;
/** @type {Record<string, [number, number]>} Columns and rows. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Board} board
 * @param {Listener} listener
 */
export function listen(board, listener) {
  const { grid } = board;
  set(grid, { role: "grid" });
  for (const square of grid.querySelectorAll("[data-square]")) set(square, { role: "gridcell", tabindex: -1 });
  board.square("e2").tabIndex = 0;
  // After a click the arrow keys still step through the game: only Tab brings them to the squares.
  grid.addEventListener("mousedown", (event) => event.preventDefault());
  grid.addEventListener("contextmenu", (event) => event.preventDefault());
  grid.addEventListener("pointerdown", (event) => {
    const from = board.squareAt(event.clientX, event.clientY);
    if (!from || !event.isPrimary) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (event.button === 2) drawFrom(board, listener, from, event);
    else if (event.button === 0 && listener.press(from)) dragFrom(board, listener, from, event);
  });
  /** @param {EventTarget | null} target */
  const touch = (target) => {
    const square = target instanceof HTMLElement ? target.dataset.square : undefined;
    if (square && listener.press(square)) listener.release(square, square);
  };
  // A screen reader clicks with no pointer.
  grid.addEventListener("click", ({ detail, target }) => detail === 0 && touch(target));
  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") touch(event.target);
    else if (event.key in ARROWS) moveFocus(grid, ARROWS[event.key]);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {HTMLElement} grid
 * @param {[number, number]} step
 */
function moveFocus(grid, [columns, rows]) {
  const squares = /** @type {HTMLElement[]} */ ([...grid.querySelectorAll("[data-square]")]);
  const at = squares.findIndex((square) => square === document.activeElement);
  const [column, row] = [(at % 8) + columns, Math.floor(at / 8) + rows];
  if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return;
  for (const [index, square] of squares.entries()) square.tabIndex = index === 8 * row + column ? 0 : -1;
  squares[8 * row + column].focus();
}

/**
 * Follows a pointer until it lifts.
 * @param {HTMLElement} element
 * @param {PointerEvent} first
 * @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent | undefined) => void} onEnd Given nothing if it was called off.
 */
export function track(element, first, onMove, onEnd) {
  const tracking = new AbortController();
  const { signal } = tracking;
  /** @param {PointerEvent} [event] */
  const end = (event) => {
    tracking.abort();
    onEnd(event);
  };
  /** @type {(handle: (event: PointerEvent) => void) => (event: PointerEvent) => void} */
  const own = (handle) => (event) => event.pointerId === first.pointerId && handle(event);
  element.setPointerCapture(first.pointerId);
  // A second button is reported as a move, and calls the first off.
  element.addEventListener("pointermove", own((it) => (it.buttons === first.buttons ? onMove(it) : end())), { signal });
  element.addEventListener("pointerup", own(end), { signal });
  element.addEventListener("pointercancel", own(() => end()), { signal });
}

/**
 * Puts a man's centre under the pointer.
 * @param {HTMLElement} home
 * @param {PointerEvent} [event] Without one, the man goes home.
 */
export function lift(home, event) {
  const { left, top, width } = home.getBoundingClientRect();
  const man = home.querySelector("svg");
  home.classList.toggle("lifted", Boolean(event));
  const offset = event && `${event.clientX - left - width / 2}px ${event.clientY - top - width / 2}px`;
  man?.style.setProperty("translate", offset ?? null);
}

/**
 * @param {Board} board
 * @param {Listener} listener
 * @param {string} from
 * @param {PointerEvent} first
 */
function dragFrom(board, listener, from, first) {
  const home = board.square(from);
  const man = home.querySelector("svg");
  /** @type {HTMLElement | undefined} */
  let under;
  /** @param {PointerEvent} [event] */
  const follow = (event) => {
    const square = event && board.squareAt(event.clientX, event.clientY);
    under?.classList.remove("under");
    under = square ? board.square(square) : undefined;
    under?.classList.add("under");
    // The computer may have taken the man meanwhile.
    lift(home, home.querySelector("svg") === man ? event : undefined);
  };
  track(
    board.grid,
    first,
    (event) => {
      const distance = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
      if (distance > STEADY || home.classList.contains("lifted")) follow(event);
    },
    (event) => {
      follow();
      if (event) listener.release(from, board.squareAt(event.clientX, event.clientY));
      else listener.cancel();
    },
  );
}

/**
 * @param {Board} board
 * @param {Listener} listener
 * @param {string} from
 * @param {PointerEvent} first
 */
function drawFrom(board, listener, from, first) {
  const [isRed, isBlue] = [first.shiftKey || first.ctrlKey, first.altKey];
  const tone = ["best", "blunder", "inaccuracy", "mistake"][Number(isRed) + 2 * Number(isBlue)];
  let to = from;
  // Drawing the same arrow again takes it away.
  listener.draw(from, to, tone);
  /** @param {PointerEvent} event */
  const stretch = (event) => {
    const square = board.squareAt(event.clientX, event.clientY);
    if (!square || square === to) return;
    listener.draw(from, to, tone);
    listener.draw(from, (to = square), tone);
  };
  track(board.grid, first, stretch, () => {});
}
