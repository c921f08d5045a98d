/** @file The Play view's dialogs: its less usual commands, the book, and the person's record. */

import { html } from "../dom.js";
import { showEditor } from "./editor.js";
import { copy, download } from "./files.js";
import { ask, attempt, carry, send, state } from "./link.js";
import { showTerms } from "./opponent.js";
import { Sheet, confirmFirst, menu } from "./sheet.js";
import { bookRows } from "./widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Entry } from "./sheet.js" */
/** @import { BookMove } from "./topics.js" */

/** @typedef {{level: string, results: number[]}} Tally */

/**
 * @param {number} ply The one that the board shows.
 * @param {(uci: string) => unknown} onMove
 */
export function showCommands(ply, onMove) {
  const { game, moves } = state;
  const [{ fen }, isLive] = [moves.frames[ply], !game.ending];
  /** @type {(title: string, meaning: string, request: object | string) => Entry} */
  const order = (title, meaning, request) => [title, meaning, () => send({ play: request })];
  /** @type {(computer: string, title: string, meaning: string) => Entry | false} */
  const seat = (computer, title, meaning) => game.computer !== computer && order(title, meaning, { computer });
  const reset = () => ask({ play: "reset" });
  menu("More", {
    "Ask the computer": [
      isLive && order("Expected line", "How it thinks the game will go on", "line"),
      order("Score", "Who stands better", "eval"),
      ["Book moves", "What is known here", () => attempt(showBook(onMove))],
      order("Another move", "It takes its move back, and plays the next best", "next"),
    ],
    "The game": [
      ["Level and clock", "Change them at any move", showTerms],
      isLive && order(game.isPaused ? "Continue" : "Pause", "The clocks stand during a pause", "pause"),
      moves.frames.length > game.plies + 1 && order("Replay", "The move that was taken back", "redo"),
      isLive && order("Pass", "Give the move to the other side", "pass"),
      ["Set up a position", "And play from it", () => showEditor("play", fen)],
      ["Start afresh", "With every setting as at first", () =>
        confirmFirst("Start afresh?", "All settings are reset. This game and your record are kept.", "Reset", reset)],
    ],
    "Who plays": [
      isLive && order("Change sides", "The computer makes this move", "go"),
      seat("black", "I play White", "Against the computer"),
      seat("white", "I play Black", "Against the computer"),
      seat("none", "Two people", "The computer is the referee"),
      seat("both", "Watch", "The computer plays itself"),
    ],
    "Take it further": [
      ["Analyse", isLive ? "Counts as help in your record" : "Try other moves", () => carry("play", "analyse", ply)],
      ["Review", "Judge every move", () => carry("play", "review")],
      ["Download", "The game as PGN", () => download("game.pgn")],
      ["Copy the position", "As FEN", () => copy(fen)],
      ["Your record", "Results and rating", showRecord],
    ],
  });
}

/** @param {(uci: string) => unknown} onMove */
async function showBook(onMove) {
  /** @type {BookMove[]} */
  const moves = await ask({ play: "book" });
  const sheet = new Sheet("Book moves");
  sheet.element.classList.add("small");
  const rows = bookRows(moves, (uci) => (sheet.close(), onMove(uci)));
  sheet.show([state.moves.opening ? html("p", {}, state.moves.opening) : undefined, html("div", { class: "book" }, rows)]);
}

/**
 * @param {string} caption
 * @param {Tally[]} tallies
 * @returns {Child}
 */
function resultsTable(caption, tallies) {
  const heads = ["Level", "Won", "Drawn", "Lost"].map((text) => html("th", { scope: "col" }, text));
  const rows = tallies.map(({ level, results }) =>
    html("tr", {}, html("th", { scope: "row" }, level), results.map((count) => html("td", {}, String(count)))),
  );
  const parts = [html("caption", {}, caption), html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows)];
  return rows.length > 0 && html("table", { class: "results" }, parts);
}

export function showRecord() {
  /** @param {{rating: number, uncertainty: number, ratedGames: number, unaided: Tally[], apart: Tally[]}} record */
  const show = ({ rating, uncertainty, ratedGames, unaided, apart }) => {
    const sheet = new Sheet("Your record");
    sheet.element.classList.add("small");
    const basis = ` from ${ratedGames} ${ratedGames === 1 ? "game" : "games"}`;
    sheet.show([
      ratedGames
        ? html("p", {}, "Your rating is ", html("span", { class: "display" }, `${rating} ± ${uncertainty}`), basis)
        : html("p", {}, "Finish a game against a rated level, without help, to get a rating."),
      resultsTable("On your own", unaided),
      resultsTable("With hints or take-backs", apart),
    ]);
  };
  return attempt(ask({ play: "record" }).then(show));
}
