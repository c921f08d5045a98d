/** @file Choosing the opponent: the few choices of a new game, and every level, clock and opening. */

import { button, html, set } from "../dom.js";
import { drawPiece } from "../pieces.js";
import { capital } from "../reviewed.js";
import { ask, send, state } from "./link.js";
import { Sheet } from "./sheet.js";
import { key, labelled, textField } from "./widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Game, Level } from "./topics.js" */

/** @type {[level: string, man: string, name: string, meaning: string][]} */
const OPPONENTS = [
  ["easy", "P", "Easy", "A beginner, rated 800"],
  ["medium", "N", "Medium", "A casual player, rated 1400"],
  ["hard", "R", "Hard", "A club player, rated 2000"],
  ["auto", "K", "Your equal", "Its strength follows your results"],
  ["A1", "Q", "Full strength", "It holds nothing back"],
];
const CLOCKS = ["off", "3+2", "5+0", "10+5", "15+10"];
/** By the side that the computer then takes. */
const SEATS = { black: "White", white: "Black", none: "Both", both: "Watch" };

/** Stands in for the move list until the person has moved. Each choice counts at once. */
export class Invitation {
  /** @type {[HTMLElement, (game: Game) => boolean][]} */
  #choices = [];
  element;

  constructor() {
    const opponents = OPPONENTS.map(([level, man, name, meaning]) => {
      const content = [drawPiece(man), html("b", {}, name), html("span", { class: "faint" }, meaning)];
      return this.#choice({ terms: { level } }, (game) => game.level === level, ...content);
    });
    const seats = Object.entries(SEATS).map(([computer, name]) =>
      this.#choice({ new: { computer } }, (game) => game.computer === computer, name),
    );
    const clocks = CLOCKS.map((clock) =>
      this.#choice({ terms: { clock } }, (game) => game.clock === clock, clock === "off" ? "None" : clock),
    );
    /** @type {(name: string, kind: string, buttons: HTMLElement[]) => Child[]} */
    const group = (name, kind, buttons) => [
      html("h2", {}, name),
      html("div", { class: kind, role: "group", "aria-label": name }, buttons),
    ];
    this.element = html(
      "div",
      { class: "invitation" },
      group("Your opponent", "opponents", opponents),
      group("You play", "segments", seats),
      group("Clock", "segments", clocks),
      button({ class: "link" }, showTerms, "All levels, clocks and openings"),
    );
  }

  /** @param {Game} game */
  show(game) {
    for (const [element, isChosen] of this.#choices) set(element, { "aria-pressed": String(isChosen(game)) });
  }

  /**
   * @param {object} request
   * @param {(game: Game) => boolean} isChosen
   * @param {...Child} content
   * @returns {HTMLElement}
   */
  #choice(request, isChosen, ...content) {
    const element = button({}, () => send({ play: request }), ...content);
    this.#choices.push([element, isChosen]);
    return element;
  }
}

/**
 * @param {Level} level
 * @param {string} present The level in force.
 * @returns {{element: HTMLElement, radio: HTMLInputElement, read: () => string}}
 */
function levelRow({ word, argument, meaning }, present) {
  const [first, ...rest] = present.split(" ");
  const isPresent = word ? first.toLowerCase() === word.toLowerCase() : /^\d/.test(first);
  const name = capital(word || "rating");
  const radio = html("input", { type: "radio", name: "level", checked: isPresent });
  const value = (isPresent && (word ? rest.join(" ") : first)) || argument;
  const field = argument ? textField({ value, "aria-label": `Numbers for ${name}` }) : undefined;
  field?.addEventListener("input", () => (radio.checked = true));
  const label = html("label", {}, radio, html("b", {}, name), html("span", { class: "faint" }, capital(meaning)));
  return { element: html("div", { class: "level" }, label, field), radio, read: () => `${word} ${field?.value ?? ""}`.trim() };
}

export function showTerms() {
  const [sheet, { game, catalogue, settings }] = [new Sheet("Level, clock and opening"), state];
  const rows = catalogue.levels.map((level) => levelRow(level, game.level));
  const isPractising = settings.BookPractice === "true";
  const clock = textField({ value: game.clock === "off" ? "" : game.clock, placeholder: "10+5, or 40/90:30+30" });
  const practice = textField({ value: game.practice ?? (isPractising ? "on" : ""), placeholder: "Najdorf, C42, or “on” for any" });
  /** @returns {Record<string, string | undefined>} */
  const read = () => ({
    level: rows.find(({ radio }) => radio.checked)?.read(),
    clock: clock.value.trim() || "off",
    practice: practice.value.trim() || "off",
  });
  const before = read();
  // Setting a clock again would wind it.
  const changes = () => Object.fromEntries(Object.entries(read()).filter(([name, value]) => value !== before[name]));
  sheet.show(
    [
      labelled("Clock", clock, html("small", {}, "Minutes, and seconds added a move. A second value is the computer’s.")),
      labelled("Practise an opening", practice, html("small", {}, "The computer steers into it, and says when you stray.")),
      html("fieldset", {}, html("legend", {}, "Level"), rows.map(({ element }) => element)),
    ],
    [key("Apply", () => sheet.conclude(ask({ play: { terms: changes() } })), true)],
  );
}
