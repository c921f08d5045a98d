/** @file The engine's live lines, with their switch, and the bar that shows the score. */

import { fill, html, set } from "../dom.js";
import { send } from "./link.js";
import { numberOf } from "./move-list.js";
import { choice, compact, write } from "./widgets.js";

/** @import { Line, Lines, Place } from "./topics.js" */

const MOST_LINES = 8;

/**
 * @param {Line} line
 * @param {number} ply
 * @returns {HTMLElement[]} Only its first move is a stop for the Tab key.
 */
function drawLine({ score, uci, san }, ply) {
  const moves = san.map((word, at) => {
    const attributes = { type: "button", tabindex: at > 0 && -1, "data-moves": uci.slice(0, at + 1).join(" ") };
    return html("button", attributes, (at === 0 || (ply + at) % 2 === 0 ? numberOf(ply + at) : "") + word);
  });
  return [html("b", {}, score), ...moves];
}

export class LinesPanel {
  #switch = html("input", { type: "checkbox", role: "switch", "aria-label": "Engine" });
  #score = html("span", { class: "display" });
  #progress = html("span", { class: "faint" });
  #count = choice(
    { "aria-label": "Number of lines" },
    Array.from({ length: MOST_LINES }, (_, index) => [String(index + 1), `${index + 1} ${index ? "lines" : "line"}`]),
  );
  #rows = html("div", { class: "lines" });
  element = html("section", { class: "engine" }, html("header", {}, this.#switch, this.#score, this.#progress, this.#count), this.#rows);
  gauge = html("div", { class: "score-bar", "aria-hidden": true }, html("div"));

  /** @param {(moves: string[]) => unknown} onChoice Given a line up to the move that was chosen. */
  constructor(onChoice) {
    this.#switch.addEventListener("change", () => send({ analyse: { engine: this.#switch.checked } }));
    this.#count.addEventListener("change", () => send({ analyse: { lines: Number(this.#count.value) } }));
    /** @param {Event} event */
    const choose = ({ target }) => target instanceof HTMLElement && target.dataset.moves && onChoice(target.dataset.moves.split(" "));
    // A line may be replaced between a press and its release.
    this.#rows.addEventListener("pointerdown", (event) => event.button === 0 && choose(event));
    this.#rows.addEventListener("click", (event) => event.detail === 0 && choose(event));
  }

  /** @param {Place} place */
  showControls({ isEngineOn, lines }) {
    this.#switch.checked = isEngineOn;
    this.#count.value = String(lines);
    // Empty rows keep the move list from jumping.
    const wanted = isEngineOn ? lines : 0;
    if (this.#rows.children.length !== wanted) fill(this.#rows, Array.from({ length: wanted }, () => html("p")));
  }

  /**
   * @param {Place} place
   * @param {Lines | undefined} found Nothing while the server is still at another move.
   */
  show({ isEngineOn, outcome, share }, found) {
    const best = found?.lines[0];
    write(this.#score, best?.score ?? "–");
    const progress = best ? `Depth ${found.depth}\n${compact(found.speed ?? 0)} nodes/s` : isEngineOn ? "" : "The engine is off";
    write(this.#progress, (found && outcome) || progress);
    set(this.gauge, { "data-idle": !isEngineOn });
    const level = best?.share ?? (found ? share : null);
    if (level !== null) this.gauge.style.setProperty("--white", `${level}%`);
    for (const [rank, row] of [...this.#rows.children].entries()) {
      const line = found?.lines[rank];
      const summary = line ? [line.score, ...line.san].join(" ") : "";
      if (row.getAttribute("title") === summary) continue;
      const hadFocus = row.contains(document.activeElement);
      set(row, { title: summary });
      fill(row, found && line ? drawLine(line, found.ply) : []);
      if (hadFocus) row.querySelector("button")?.focus({ preventScroll: true });
    }
  }
}
