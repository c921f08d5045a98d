/** @file The parts of a game's review that are words and figures. */

import { button, html } from "./dom.js";
import {
  SIDES, VERDICTS, capital, faultOf, labelOf, nameOf, percent, proseOf, resultOf, turnOf,
} from "./reviewed.js";

/** @import { Child } from "./dom.js" */
/** @import { Color } from "./placement.js" */
/** @import { Game, Move, Verdict } from "./reviewed.js" */

/**
 * @typedef {object} Detour A place in a line that was not played.
 * @property {"better" | "sequel"} line
 * @property {number} steps How many of its moves are made, at least one.
 */

/**
 * @param {Game} game
 * @param {Color} color
 * @returns {HTMLElement}
 */
export function nameplate(game, color) {
  const { rating } = game[color];
  return html(
    "span",
    { class: "nameplate" },
    html("span", { class: `chip ${color}` }),
    html("bdi", {}, nameOf(game, color)),
    rating && html("span", { class: "faint" }, rating),
  );
}

/**
 * @param {Game} game
 * @param {(color: Color, verdict: Verdict) => void} onCount Told of a count that was clicked.
 * @returns {HTMLElement}
 */
export function scorecard(game, onCount) {
  /**
   * @param {string} title
   * @param {(color: Color) => Child} cell
   * @param {Verdict} [tone]
   * @returns {HTMLElement}
   */
  const row = (title, cell, tone) => {
    const sign = tone && html("b", { class: "sign", "aria-hidden": true }, VERDICTS[tone].sign);
    const cells = SIDES.map((color) => html("td", {}, cell(color)));
    return html("tr", { "data-tone": tone }, html("th", { scope: "row" }, sign, title), cells);
  };
  const counts = /** @type {Verdict[]} */ (Object.keys(VERDICTS)).map((verdict) => {
    const { plural } = VERDICTS[verdict];
    /** @type {(color: Color) => Child} */
    const cell = (color) => {
      const count = String(game[color][verdict]);
      const label = { "aria-label": `${plural} of ${color}: ${count}. Go to the next` };
      return count === "0" ? count : button(label, () => onCount(color, verdict), count);
    };
    return row(plural, cell, verdict);
  });
  const heads = SIDES.map((color) =>
    html("th", { scope: "col" }, html("span", { class: `chip ${color}` }), capital(color)),
  );
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, html("td"), heads)),
    html(
      "tbody",
      {},
      row("Accuracy", (color) => html("span", { class: "display" }, percent(game[color].accuracy))),
      counts,
      row("Average loss, cp", (color) => String(game[color].centipawnLoss ?? "–")),
    ),
  );
}

/**
 * @param {Game} game
 * @param {number} index
 * @returns {string} What the move did to the chances of the side that made it.
 */
function swing(game, index) {
  const { color } = turnOf(game, index);
  const [before, after] = [game.moves[index - 1] ?? game, game.moves[index]].map(({ points }) =>
    percent(color === "white" ? points : 100 - points),
  );
  return `${capital(color)}’s chances: ${before} → ${after}`;
}

/**
 * @param {Game} game
 * @param {(ply: number) => void} goTo
 * @returns {HTMLElement}
 */
export function turningPoints(game, goTo) {
  const items = game.turningPoints.map((index) => {
    const move = game.moves[index];
    const words = [move.reason && `${capital(move.reason)}.`, `${move.better?.[0].san} was best.`];
    const entry = button(
      { "data-tone": move.verdict, "data-ply": index + 1 },
      () => goTo(index + 1),
      html("b", {}, labelOf(game, index, move)),
      index === game.losingMove && html("span", { class: "flag" }, "Lost here"),
      html("span", {}, words.join(" ").trim()),
      html("small", { class: "faint" }, swing(game, index)),
    );
    return html("li", {}, entry);
  });
  if (items.length) return html("ol", {}, items);
  return html("p", { class: "faint" }, "Neither side made a mistake that turned the game.");
}

/**
 * Only the present move is a stop for the Tab key.
 * @param {Game} game
 * @param {(ply: number) => void} goTo
 * @returns {Child[]}
 */
export function moveList(game, goTo) {
  let isInterrupted = true;
  const cells = game.moves.flatMap((move, index) => {
    const [{ color, number }, prose] = [turnOf(game, index), proseOf(move)];
    const startsRow = color === "white" || isInterrupted;
    isInterrupted = Boolean(prose);
    const entry = button(
      { class: `move ${color}`, tabindex: -1, "data-ply": index + 1, "data-tone": move.verdict },
      () => goTo(index + 1),
      html("span", {}, move.san + (move.verdict ? VERDICTS[move.verdict].sign : "")),
      html("small", {}, move.eval),
    );
    return [
      startsRow && html("span", { class: "number" }, String(number)),
      entry,
      prose && html("p", { class: "prose" }, prose),
    ];
  });
  const [prose, result] = [proseOf(game), resultOf(game)];
  return [
    prose && html("p", { class: "prose" }, prose),
    ...cells,
    result !== "*" && html("p", { class: "result" }, result),
  ];
}

/**
 * @param {Move} move
 * @returns {string}
 */
function judgement(move) {
  const { verdict, reason, better, loss = 0 } = move;
  if (verdict) return VERDICTS[verdict].name + (reason ? `: ${reason}.` : ".");
  if (reason) return `This ${reason}.`;
  if (move.san === "--") return "A null move.";
  if (move.san.endsWith("#")) return "Checkmate.";
  if (move.book) return "A book move.";
  if (!better) return "The best move.";
  return loss < 1 ? `About as good as ${better[0].san}.` : `${better[0].san} was a little better.`;
}

/**
 * What is said of the move that leads to `ply`.
 * @param {Game} game
 * @param {number} ply
 * @param {Detour | undefined} detour
 * @param {(ply: number, detour?: Detour) => void} goTo
 * @returns {Child[]}
 */
export function commentary(game, ply, detour, goTo) {
  const [index, move] = [ply - 1, game.moves[ply - 1]];
  if (!move) {
    const keys = "← and → step through the game, N goes to the next mistake, and F turns the board.";
    return [html("h2", {}, "The start"), html("p", { class: "faint" }, keys)];
  }
  /**
   * @param {string} title
   * @param {Detour["line"]} line
   * @param {number} first The index that its first move would have in the game.
   * @returns {Child}
   */
  const row = (title, line, first) => {
    const steps = move[line]?.map((step, at) => {
      const isNumbered = at === 0 || turnOf(game, first + at).color === "white";
      const isHere = detour?.line === line && detour.steps === at + 1;
      const text = isNumbered ? labelOf(game, first + at, step) : step.san;
      return button({ "aria-current": isHere }, () => goTo(ply, { line, steps: at + 1 }), text);
    });
    if (!move.sequel || !steps?.length) return undefined;
    const tone = line === "better" ? "best" : "blunder";
    return html("p", { class: "line", "data-tone": tone }, html("span", {}, title), html("span", {}, steps));
  };
  return [
    html(
      "h2",
      { "data-tone": move.verdict },
      button({}, () => goTo(ply), labelOf(game, index, move)),
      html("span", { class: "display" }, move.eval),
    ),
    html("p", {}, judgement(move), faultOf(move) && html("small", { class: "faint" }, swing(game, index))),
    row("Better", "better", index),
    row("Now", "sequel", ply),
  ];
}
