/** @file The keys and habits of the board. */

import { html } from "../dom.js";
import { Sheet } from "./sheet.js";

/** @type {Record<string, [string, string][]>} */
const HELP = {
  "On the board": [
    ["Move", "Drag a man, or click it and then its square. While the computer thinks, that enters a move ahead"],
    ["Right button", "Draws arrows and rings. Shift and Alt change the colour"],
    ["Tab", "Reaches the squares. The arrow keys then go from one to the next, and Enter touches it"],
  ],
  Everywhere: [
    ["← →", "Back and forward"],
    ["↑ ↓", "To the start and the end"],
    ["F", "Turns the board"],
    ["M", "Type a move: Nf3, g1f3 or 0-0"],
    ["Paste or drop", "Opens a FEN, a PGN or a file"],
  ],
  Play: [["H", "Hint"], ["U", "Take back"], ["Space", "The computer moves now"]],
  Analyse: [
    ["Space", "Plays the engine’s move"],
    ["L", "The engine on or off"],
    ["V", "The next variation of this move"],
    ["C", "Write a comment"],
    ["Delete", "Deletes from this move on"],
  ],
  Review: [["N", "The next mistake"], ["B", "The better line"], ["H", "A hint, in a second try"]],
};

export function showHelp() {
  const sections = Object.entries(HELP).flatMap(([heading, rows]) => [
    html("h3", {}, heading),
    html("dl", { class: "keys" }, rows.flatMap(([keys, meaning]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, meaning)])),
  ]);
  new Sheet("Help").show([html("p", { tabindex: 0 }, "Games and analyses are saved as you go. Earlier ones are under Open."), ...sections]);
}
