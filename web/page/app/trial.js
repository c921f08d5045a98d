/** @file Trying a game's mistakes again. */

import { html } from "../dom.js";
import { capital } from "../reviewed.js";
import { send, state } from "./link.js";
import { Sensor } from "./sensor.js";
import { Status, key, layOut, moveField, sceneOf, write } from "./widgets.js";

/** @import { Arrow, Scene } from "../board.js" */
/** @import { Trial, Way } from "./topics.js" */
/** @import { Offer } from "./widgets.js" */

/**
 * @param {string | object} request
 * @returns {() => Promise<boolean>}
 */
function order(request) {
  return () => send({ review: { trial: request } });
}

/**
 * @param {Way | null | undefined} way
 * @param {string} tone
 * @returns {Arrow[]}
 */
function arrow(way, tone) {
  return way ? [{ from: way[0], to: way[1], tone }] : [];
}

/**
 * @param {Trial} trial
 * @returns {Scene}
 */
function sceneOfTrial({ before, mistake, clue, answer, tried, judgement }) {
  if (!tried) {
    const help = answer?.squares ?? (clue ? [clue, clue] : null);
    return { ...sceneOf(before), arrows: [...arrow(mistake, "blunder"), ...arrow(help, "best")] };
  }
  const [text, tone] = judgement?.isGood ? ["✓", "best"] : ["✗", "blunder"];
  const badge = judgement && tried.last ? { square: tried.last[1], text, tone } : undefined;
  return { ...sceneOf(tried), badge, arrows: arrow(judgement?.refutation, "blunder") };
}

/**
 * @param {Trial} trial
 * @returns {[string, Offer[], string?]}
 */
function standing({ place: [number, count], turn, clue, answer, tried, judgement }) {
  const isDone = Boolean(answer);
  /** @type {Offer} */
  const next = [number === count ? "Finish" : isDone ? "Next mistake" : "Skip", order("next"), isDone];
  /** @type {Offer} */
  const help = clue || isDone ? ["Show the answer", order("reveal")] : ["Hint", order("hint")];
  if (judgement?.isGood) return [judgement.text, [next], "best"];
  if (judgement) return [judgement.text, [["Try again", order("again"), !isDone], help, next], "blunder"];
  if (tried) return ["Judging your move…", []];
  if (answer) return [`Best was ${answer.line}.`, [next]];
  return [clue ? `Move the man on ${clue}.` : `Find a better move for ${capital(turn)}.`, [help, next]];
}

export class TrialPanel {
  #sensor = new Sensor((uci) => this.#move(uci));
  #count = html("p", { class: "faint" });
  #heading = html("h2");
  #status = new Status();
  #proof = html("p", { class: "proof faint" });
  element = layOut("trial", {
    board: [this.#sensor.board.element],
    panel: [
      html("header", { class: "brief" }, this.#count, this.#heading),
      this.#status.element,
      this.#proof,
      html("div", { class: "stepper" }, moveField((text) => this.#move(text)), key("Back to the review", order("done"))),
    ],
  });
  /** @type {string | undefined} */
  #fen;

  /** @param {Trial} trial */
  show(trial) {
    const { place, fault, before, tried, judgement, legal } = trial;
    if (before.fen !== this.#fen) [this.#fen, this.#sensor.board.orientation] = [before.fen, trial.turn];
    write(this.#count, `Mistake ${place.join(" of ")}`);
    write(this.#heading, fault);
    write(this.#proof, judgement?.line ? `It expects ${judgement.line.replaceAll("-", "\u2011")}.` : "");
    this.#sensor.show(sceneOfTrial(trial), { legal: tried ? null : legal });
    this.#status.show(...standing(trial));
  }

  close() {
    this.#fen = undefined;
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | undefined}
   */
  actionOf(key) {
    const keys = { h: order("hint"), n: order("next"), u: order("again"), ArrowLeft: order("again"), Escape: order("done") };
    return { ...keys, f: () => this.#sensor.flip() }[key];
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>}
   */
  #move(text) {
    return order({ move: { text, fen: state.trial?.before.fen } })();
  }
}
