/** @file One reviewed game: a board that follows its move list, its graph and the arrow keys. */

import { Board } from "./board.js";
import { button, fill, html, set, svg } from "./dom.js";
import { Graph } from "./graph.js";
import { kingSquare, opposite, play, readPlacement, travel } from "./placement.js";
import { commentary, moveList, nameplate, scorecard, turningPoints } from "./review-panels.js";
import { STAGES, VERDICTS, clockOf, faultOf, labelOf, turnOf } from "./reviewed.js";

/** @import { Arrow, Scene } from "./board.js" */
/** @import { Point } from "./graph.js" */
/** @import { Placement } from "./placement.js" */
/** @import { Detour } from "./review-panels.js" */
/** @import { Game, Move, Step } from "./reviewed.js" */

export class ReviewView {
  element = html("div", { class: "review" });
  board = new Board();
  #graph = new Graph((ply) => this.goTo(ply));
  #above = html("div", { class: "seat" });
  #below = html("div", { class: "seat" });
  #gauge = html("div", { class: "gauge", "aria-hidden": true }, html("div"));
  #commentary = html("section", { class: "card commentary", "aria-live": "polite" });
  #moves = html("section", { class: "card moves", "aria-label": "Moves" });
  #scorecard = html("section", { class: "card scorecard", "aria-label": "Accuracy" });
  #turns = html("section", { class: "card turns" });
  /** @type {Game | undefined} */
  #game;
  /** @type {Placement[]} One more than there are moves. */
  #placements = [];
  #ply = 0;
  /** @type {Detour | undefined} */
  #detour;
  #onMove;

  /** @param {(ply: number) => void} [onMove] Told whenever the reader goes to another move. */
  constructor(onMove = () => {}) {
    this.#onMove = onMove;
    /** @type {[string, string, string][]} */
    const keys = [
      ["Start", "Home", "M6 5v14M18 5l-7 7 7 7"],
      ["Back", "ArrowLeft", "M15 5l-7 7 7 7"],
      ["Forward", "ArrowRight", "M9 5l7 7-7 7"],
      ["End", "End", "M18 5v14M6 5l7 7-7 7"],
      ["Turn the board", "f", "M8 19V5L4 9M16 5v14l4-4"],
    ];
    const controls = keys.map(([title, key, d]) => {
      const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d }));
      return button({ title, "aria-label": title }, () => this.#actionOf(key)?.(), icon);
    });
    const next = button({ class: "next" }, () => this.#actionOf("n")?.(), "Next mistake");
    this.element.append(
      html("div", { class: "table" }, this.#above, this.#gauge, this.board.element, this.#below),
      html(
        "div",
        { class: "reading" },
        html("div", { class: "card controls" }, controls, next),
        this.#commentary,
        this.#moves,
      ),
      this.#graph.element,
      html("div", { class: "findings" }, this.#scorecard, this.#turns),
    );
  }

  /** @returns {number} How many of the game's moves are made. */
  get ply() {
    return this.#ply;
  }

  /**
   * Shows a game, or a newer review of the same one.
   * @param {Game} game
   * @param {number} [ply] By default it stays where it is.
   */
  show(game, ply = this.#ply) {
    this.#game = game;
    let placement = readPlacement(game.fen);
    this.#placements = [placement, ...game.moves.map(({ uci }) => (placement = play(placement, uci)))];
    const goTo = this.goTo.bind(this);
    fill(this.#moves, moveList(game, goTo));
    fill(this.#turns, [html("h2", {}, "Turning points"), turningPoints(game, goTo)]);
    fill(this.#scorecard, [
      scorecard(game, (color, verdict) =>
        this.#goToNext((move, index) => move.verdict === verdict && turnOf(game, index).color === color),
      ),
    ]);
    this.#graph.show(pointsOf(game));
    [this.#ply, this.#detour] = [Math.min(ply, game.moves.length), undefined];
    this.#draw();
  }

  /**
   * @param {number} ply
   * @param {Detour} [detour] Into a line that belongs to the move before `ply`.
   */
  goTo(ply, detour) {
    [this.#ply, this.#detour] = [Math.min(Math.max(ply, 0), this.#placements.length - 1), detour];
    this.#draw();
    this.#onMove(this.#ply);
  }

  /**
   * Obeys a key of the page, unless it is meant for a field or the browser.
   * @param {KeyboardEvent} event
   */
  handleKey(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (isTyping || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = this.#actionOf(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    if (action) event.preventDefault();
    action?.();
  }

  /**
   * @param {string} key
   * @returns {(() => void) | undefined}
   */
  #actionOf(key) {
    const [start, end] = [() => this.goTo(0), () => this.goTo(Infinity)];
    return {
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      ArrowUp: start,
      ArrowDown: end,
      Home: start,
      End: end,
      Escape: () => this.goTo(this.#ply),
      b: () => this.goTo(this.#ply, this.#move?.better && { line: "better", steps: 1 }),
      f: () => {
        this.board.orientation = opposite(this.board.orientation);
        this.#draw();
      },
      n: () => this.#goToNext(this.#game?.moves.some(isGrave) ? isGrave : (move) => Boolean(faultOf(move))),
    }[key];
  }

  /** @returns {Move | undefined} */
  get #move() {
    return this.#game?.moves[this.#ply - 1];
  }

  /** @param {number} by */
  #step(by) {
    if (!this.#detour) return this.goTo(this.#ply + by);
    const { line } = this.#detour;
    const steps = Math.min(this.#detour.steps + by, this.#move?.[line]?.length ?? 0);
    this.goTo(this.#ply, steps > 0 ? { line, steps } : undefined);
  }

  /**
   * After the last it begins again.
   * @param {(move: Move, index: number) => boolean} isWanted
   */
  #goToNext(isWanted) {
    const plies = this.#game?.moves.flatMap((move, at) => (isWanted(move, at) ? [at + 1] : [])) ?? [];
    this.goTo(plies.find((ply) => ply > this.#ply) ?? plies[0] ?? this.#ply);
  }

  #draw() {
    const [game, ply, bottom] = [this.#game, this.#ply, this.board.orientation];
    if (!game) return;
    const focus = [this.#moves, this.#commentary].find((it) => it.contains(document.activeElement));
    this.board.show(this.#scene(game));
    this.#graph.select(ply);
    this.element.classList.toggle("astray", Boolean(this.#detour));
    this.#gauge.dataset.bottom = bottom;
    this.#gauge.style.setProperty("--white", `${(this.#move ?? game).points}%`);
    for (const [seat, color] of /** @type {const} */ ([[this.#above, opposite(bottom)], [this.#below, bottom]])) {
      const clock = clockOf(game.moves[ply - (turnOf(game, ply).color === color ? 2 : 1)]);
      fill(seat, [nameplate(game, color), clock && html("span", { class: "display" }, clock)]);
    }
    fill(this.#commentary, commentary(game, ply, this.#detour, this.goTo.bind(this)));
    const entry = this.#markPresentMove();
    // The keyboard's place must outlive the button that had it.
    const place = this.#commentary.querySelector("[aria-current]") ?? this.#commentary.querySelector("button");
    const heir = focus === this.#moves ? entry : focus && place;
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }

  /** @returns {HTMLElement | undefined} Its entry in the list, or at the start the first move's. */
  #markPresentMove() {
    for (const old of this.element.querySelectorAll("[data-ply]:is([aria-current], [tabindex='0'])")) {
      set(old, { "aria-current": false, tabindex: this.#moves.contains(old) && -1 });
    }
    for (const present of this.element.querySelectorAll(`[data-ply="${this.#ply}"]`)) {
      set(present, { "aria-current": true });
    }
    const entry = this.#moves.querySelector(`[data-ply="${this.#ply || 1}"]`);
    if (!(entry instanceof HTMLElement)) return undefined;
    entry.tabIndex = 0;
    // Not scrollIntoView, which would move the page as well.
    this.#moves.scrollTop = entry.offsetTop - (this.#moves.clientHeight - entry.offsetHeight) / 2;
    return entry;
  }

  /**
   * @param {Game} game
   * @returns {Scene}
   */
  #scene(game) {
    const [move, detour] = [this.#move, this.#detour];
    if (!move) return { placement: this.#placements[0] };
    const first = this.#ply - (detour?.line === "sequel" ? 0 : 1);
    /** @type {Step[]} */
    const steps = (detour && move[detour.line]?.slice(0, detour.steps)) ?? [move];
    const last = steps[steps.length - 1];
    const before = steps.slice(0, -1).reduce((at, { uci }) => play(at, uci), this.#placements[first]);
    const [placement, lastMove] = [play(before, last.uci), travel(before, last.uci)];
    const { color } = turnOf(game, first + steps.length);
    const check = /[+#]/.test(last.san) ? kingSquare(placement, color) : undefined;
    if (detour) return { placement, lastMove, check };

    const arrows = move.sequel && [
      ...arrowOf(before, move.better?.[0], "best"),
      ...arrowOf(placement, faultOf(move) && move.sequel[0], "blunder"),
    ];
    const tone = move.verdict;
    const badge = tone && lastMove && { square: lastMove[1], text: VERDICTS[tone].sign, tone };
    return { placement, lastMove, check, arrows, badge };
  }
}

/**
 * @param {Move} move
 * @returns {boolean}
 */
function isGrave({ verdict }) {
  return verdict === "mistake" || verdict === "blunder";
}

/**
 * @param {Placement} placement
 * @param {Step | undefined} step
 * @param {string} tone
 * @returns {Arrow[]}
 */
function arrowOf(placement, step, tone) {
  const way = step && travel(placement, step.uci);
  return way ? [{ from: way[0], to: way[1], tone }] : [];
}

/**
 * @param {Game} game
 * @returns {Point[]}
 */
function pointsOf(game) {
  const { moves } = game;
  return [game, ...moves].map(({ points }, ply) => {
    const [last, next] = [moves[ply - 1], moves[ply]];
    return {
      value: points,
      label: last ? `${labelOf(game, ply - 1, last)}, ${last.eval}` : "The start",
      tone: last?.verdict,
      section: next && next.stage !== last?.stage ? STAGES[next.stage] : undefined,
    };
  });
}
