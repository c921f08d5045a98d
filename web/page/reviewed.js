/** @file A reviewed game as src/report/data.rs describes it, and the words for it. */

/** @import { Color } from "./placement.js" */

/** @typedef {"only" | "inaccuracy" | "mistake" | "blunder"} Verdict Each is also a tone. */
/** @typedef {{san: string, uci: string}} Step */

/**
 * @typedef {object} Move
 * @property {string} san
 * @property {string} uci
 * @property {string} eval After it, for White.
 * @property {number} points White's expected score after it.
 * @property {number} stage An index of `STAGES`.
 * @property {boolean} [book]
 * @property {string} [note] The file's own comments, with their commands.
 * @property {Verdict} [verdict]
 * @property {string} [reason]
 * @property {number} [loss]
 * @property {Step[]} [better] The line in its place, or for a fair move only its first step.
 * @property {Step[]} [sequel] How it is punished.
 */

/**
 * @typedef {object} Averages
 * @property {number} moves
 * @property {number} [accuracy]
 * @property {number} [loss]
 * @property {number} [centipawnLoss]
 */

/** @typedef {Averages & Record<Verdict, number>} Summary */
/** @typedef {Summary & {name?: string, rating?: string}} Side */

/**
 * @typedef {object} Heading
 * @property {Side} white
 * @property {Side} black
 * @property {string} result
 * @property {string} [event]
 * @property {string} [date]
 * @property {string} [opening]
 * @property {string} fen
 * @property {number} points White's expected score at the start.
 * @property {string} [note]
 * @property {number[]} turningPoints Indices of moves.
 * @property {number} [losingMove]
 * @property {Color | null} [player] The reader's side.
 */

/** @typedef {Heading & {moves: Move[]}} Game */

/**
 * @typedef {object} Results
 * @property {string} name
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {Summary} play
 */

/** @typedef {Results & Record<Color, Results[]> & {stages: Summary[], weakest?: number}} Season */

/** @type {Color[]} */
export const SIDES = ["white", "black"];
export const STAGES = ["Opening", "Middlegame", "Endgame"];

/** @type {Record<Verdict, {sign: string, name: string, plural: string}>} */
export const VERDICTS = {
  only: { sign: "!", name: "The only good move", plural: "Only moves" },
  inaccuracy: { sign: "?!", name: "Inaccuracy", plural: "Inaccuracies" },
  mistake: { sign: "?", name: "Mistake", plural: "Mistakes" },
  blunder: { sign: "??", name: "Blunder", plural: "Blunders" },
};

/**
 * @param {string} text
 * @returns {string}
 */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {Heading} game
 * @param {Color} color
 * @returns {string}
 */
export function nameOf(game, color) {
  return game[color].name ?? capital(color);
}

/**
 * @param {Heading} game
 * @returns {string}
 */
export function resultOf(game) {
  return game.result.replaceAll("1/2", "½").replace("-", "–");
}

/**
 * @param {number | undefined} accuracy
 * @returns {string}
 */
export function percent(accuracy) {
  return accuracy === undefined ? "–" : `${Math.round(accuracy)}%`;
}

/**
 * @param {Heading} game
 * @param {number} index Of a move, in the game or in a line that leaves it.
 * @returns {{color: Color, number: number}}
 */
export function turnOf(game, index) {
  const [, side, , , , first] = game.fen.split(" ");
  const ply = index + (side === "b" ? 1 : 0);
  return { color: SIDES[ply % 2], number: Number(first) + Math.floor(ply / 2) };
}

/**
 * @param {Heading} game
 * @param {number} index
 * @param {{san: string, verdict?: Verdict}} move
 * @returns {string} Such as "12… Nf6??".
 */
export function labelOf(game, index, { san, verdict }) {
  const { color, number } = turnOf(game, index);
  return `${number}${color === "white" ? "." : "…"}\u00a0${san}${verdict ? VERDICTS[verdict].sign : ""}`;
}

/**
 * @param {Move} move
 * @returns {Verdict | undefined} The verdict, if it finds fault.
 */
export function faultOf({ verdict }) {
  return verdict === "only" ? undefined : verdict;
}

/**
 * @param {{note?: string}} place
 * @returns {string} The comments, without commands such as `[%clk 0:05:00]`.
 */
export function proseOf({ note = "" }) {
  return note.replace(/\[%[^[\]]*\]/g, "").trim();
}

/**
 * @param {Move | undefined} move
 * @returns {string | undefined} The mover's time left.
 */
export function clockOf(move) {
  return move?.note?.match(/\[%clk\s+(?:0:0?)?([\d:]+)/)?.[1];
}
