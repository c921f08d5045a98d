/** @file Asking which piece a pawn becomes. */

import { button, html } from "../dom.js";
import { drawPiece, pieceName } from "../pieces.js";

/** @import { Board } from "../board.js" */

/**
 * Lays the pieces down the file from the pawn's square.
 * @param {Board} board
 * @param {string} square
 * @param {(kind: string | undefined) => void} onChoice Given `q`, `n`, `r`, `b`, or nothing for no move.
 * @returns {() => void} Withdraws the question.
 */
export function askPromotion(board, square, onChoice) {
  const [isWhite, earlier] = [square[1] === "8", document.activeElement];
  const shade = html("div", { class: "promotion", role: "group", "aria-label": "Promote to" });
  /** @param {string} [kind] */
  const choose = (kind) => {
    shade.remove();
    if (earlier instanceof HTMLElement) earlier.focus();
    onChoice(kind);
  };
  const kinds = [..."qnrb"];
  const buttons = kinds.map((kind) => {
    const letter = isWhite ? kind.toUpperCase() : kind;
    return button({ "aria-label": pieceName(letter) }, () => choose(kind), drawPiece(letter));
  });
  const file = square.charCodeAt(0) - "a".charCodeAt(0);
  const column = html("div", { class: isWhite === (board.orientation === "white") ? "down" : "up" }, buttons);
  column.style.left = `${12.5 * (board.orientation === "white" ? file : 7 - file)}%`;
  shade.append(column);
  shade.addEventListener("pointerdown", ({ target }) => target === shade && choose());
  shade.addEventListener("keydown", (event) => {
    const kind = kinds.find((it) => it === event.key.toLowerCase());
    if (kind || event.key === "Escape") choose(kind);
    event.stopPropagation();
  });
  board.grid.after(shade);
  buttons[0].focus();
  return () => shade.remove();
}
