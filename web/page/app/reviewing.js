/** @file The Review view: the report's own view of a game, with its progress and second tries. */

import { fill, html } from "../dom.js";
import { ReviewView } from "../review.js";
import { download, showOpen } from "./files.js";
import { carry, send, state } from "./link.js";
import { entryButton, menu } from "./sheet.js";
import { TrialPanel } from "./trial.js";
import { icon, key, write } from "./widgets.js";

export class ReviewingView {
  topic = "review";
  element = html("div");
  #report = new ReviewView();
  #trial = new TrialPanel();
  #title = html("h2");
  #progress = html("progress", { max: 1, "aria-label": "Progress of the review" });
  #retry = key("Try the mistakes again", () => send({ review: { retry: this.#report.ply ? this.#report.ply - 1 : null } }), true);
  #more = key("More", () => this.#showCommands());
  #reading = html(
    "div",
    { class: "reviewing" },
    html("header", {}, this.#title, this.#progress, this.#retry, this.#more),
    this.#report.element,
  );
  #welcome = html(
    "section",
    { class: "card welcome" },
    icon("review"),
    html("h2", {}, "Review a game"),
    html("p", { class: "faint" }, "Every move is judged. You see where the game turned, and can try each mistake again."),
    entryButton(["The game on the board", "As it stands in Play", () => carry("play", "review")]),
    entryButton(["Another game", "Paste a PGN, choose a file, or take an earlier game", () => showOpen("review")]),
  );
  /** Of the game in the report. */
  #number = -1;

  /** @param {Set<string>} changed */
  update(changed) {
    if (!changed.has("review") && !changed.has("trial")) return;
    const { review, trial } = state;
    const part = !review ? this.#welcome : trial ? this.#trial.element : this.#reading;
    const isBack = part.parentNode !== this.element;
    if (isBack) fill(this.element, [part]);
    if (trial) return this.#trial.show(trial);
    this.#trial.close();
    if (!review) return;
    const { game, hasMistakes, number, player, share, title } = review;
    write(this.#title, title || "Review");
    this.#progress.value = share;
    this.#progress.hidden = share >= 1;
    this.#retry.hidden = !hasMistakes;
    this.#more.disabled = share < 1;
    this.#report.element.hidden = !game;
    if (!game) return;
    if (number !== this.#number) this.#report.board.orientation = player ?? "white";
    this.#report.show({ ...game, player }, number === this.#number ? undefined : 0);
    this.#number = number;
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | undefined}
   */
  actionOf(key) {
    return state.trial ? this.#trial.actionOf(key) : undefined;
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (this.#reading.isConnected) this.#report.handleKey(event);
  }

  #showCommands() {
    const { ply } = this.#report;
    menu("More", {
      "From this move": [
        ["Analyse", "With the review’s notes and lines", () => carry("review", "analyse", ply)],
        ["Play on", "Against the computer", () => carry("review", "play", ply)],
      ],
      Download: [
        ["The annotated game", "As PGN", () => download("review.pgn")],
        ["The report", "One HTML file, to keep or to send", () => download("review.html")],
        ["The puzzles", "As EPD, which Solve opens", () => download("puzzles.epd")],
      ],
      "Another game": [["Open", "Paste a PGN, choose a file, or take an earlier game", () => showOpen("review")]],
    });
  }
}
