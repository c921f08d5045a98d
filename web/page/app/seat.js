/** @file One side of the table: who sits there, the men that it has taken, and its clock. */

import { fill, html, set } from "../dom.js";
import { drawPiece, pieceName } from "../pieces.js";
import { capital } from "../reviewed.js";
import { write } from "./widgets.js";

/** @import { Color } from "../placement.js" */
/** @import { Dial, Game } from "./topics.js" */

/** Below this, in milliseconds, a countdown shows tenths. */
const SHORT_OF_TIME = 10_000;

/**
 * @param {number} milliseconds
 * @param {boolean} hasTenths
 * @returns {string}
 */
function spellTime(milliseconds, hasTenths) {
  const whole = Math.floor(milliseconds / 1000);
  const [hours, minutes, seconds] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  const parts = (hours ? [minutes, seconds] : [seconds]).map((part) => String(part).padStart(2, "0"));
  return [hours || minutes, ...parts].join(":") + (hasTenths ? `.${Math.floor(milliseconds / 100) % 10}` : "");
}

export class Seat {
  #name = html("b");
  #detail = html("span", { class: "faint" });
  #spoils = html("span", { class: "spoils", role: "img" });
  #clock = html("span", { class: "display clock", role: "timer" });
  element = html(
    "div",
    { class: "player" },
    html("span", { class: "lamp" }),
    html("div", { class: "who" }, html("p", {}, this.#name, this.#detail), this.#spoils),
    this.#clock,
  );
  /** @type {(Dial & {readAt: number}) | undefined} */
  #dial;

  /**
   * @param {Game} game
   * @param {Color} color
   * @param {Dial} dial
   * @param {number} readAt When the dial showed its time, by `performance.now()`.
   */
  show(game, color, dial, readAt) {
    const { isComputer, captures, lead } = game.players[color];
    write(this.#name, isComputer ? "Reedswitch" : game.computer === "none" ? capital(color) : "You");
    const control = dial.countsDown && dial.movesToGo && `${dial.movesToGo} to the control`;
    write(this.#detail, [isComputer && game.strength, control].filter(Boolean).join(" · "));
    this.element.classList.toggle("to-move", game.turn === color && !game.ending);
    const men = [...captures];
    const label = `Has taken: ${men.map(pieceName).join(", ") || "nothing"}${lead ? `. Leads by ${lead}` : ""}`;
    if (this.#spoils.ariaLabel !== label) {
      this.#spoils.ariaLabel = label;
      fill(this.#spoils, [...men.map(drawPiece), lead > 0 && html("span", {}, `+${lead}`)]);
    }
    const title = `${capital(color)}’s time ${dial.countsDown ? "left" : "used"}`;
    set(this.#clock, { title, "aria-label": title, "data-counts": dial.countsDown ? "down" : "up" });
    this.#dial = { ...dial, readAt };
    this.tick();
  }

  tick() {
    if (!this.#dial) return;
    const { time, countsDown, isRunning, readAt } = this.#dial;
    // With no server, no clock runs.
    const runs = isRunning && !document.body.classList.contains("cut-off");
    const now = Math.max(time + (runs ? performance.now() - readAt : 0) * (countsDown ? -1 : 1), 0);
    const isShort = countsDown && now < SHORT_OF_TIME;
    write(this.#clock, spellTime(now, isShort));
    this.#clock.classList.toggle("running", runs);
    this.#clock.classList.toggle("short", isShort);
  }
}
