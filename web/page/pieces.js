/** @file The chessmen, drawn on a square of 100 units. Their colours are in board.css. */

import { svg } from "./dom.js";
import { colorOf } from "./placement.js";

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @returns {string}
 */
function ball(x, y, radius) {
  const half = `a${radius} ${radius} 0 0 0`;
  return `M${x - radius} ${y}${half} ${2 * radius} 0${half} ${-2 * radius} 0z`;
}

/**
 * A turned ring, with round ends.
 * @param {number} top
 * @param {number} width
 * @returns {string}
 */
function collar(top, width) {
  return `M${50 - width / 2} ${top}h${width}a4 4 0 0 1 0 8h${-width}a4 4 0 0 1 0-8z`;
}

/**
 * @param {number} width
 * @returns {string}
 */
function foot(width) {
  return `M${50 - width / 2} 89v-4a7 7 0 0 1 7-7h${width - 14}a7 7 0 0 1 7 7v4z`;
}

/**
 * Each man's parts from back to front, and the cuts that are carved into them.
 * @type {Record<string, {name: string, parts: string[], cuts: string}>}
 */
const MEN = {
  p: {
    name: "pawn",
    parts: ["M42 52c0 12-3 19-10 27h36c-7-8-10-15-10-27z", ball(50, 33, 12.5), collar(45, 22), foot(50)],
    cuts: "M39 78h22M44 53h12",
  },
  r: {
    name: "rook",
    parts: ["M35 40l-4 39h38l-4-39z", "M26 16h11v9h7.5v-9h11v9H63v-9h11v18l-8 8H34l-8-8z", foot(58)],
    cuts: "M35 78h30M38 42h24",
  },
  n: {
    name: "knight",
    parts: [
      "M31 79c0-11 7-16 13-22 4-4 6-7 6-12-4 4-9 6-14 7-3 2-4 7-9 8-5 1-13-4-13-9 0-4 7-12 10-18 " +
        "2-5 4-9 9-12l-1-11 11 7 6-7 4 9c18 4 27 26 22 60z",
      foot(58),
    ],
    cuts: "M36 78h34M33.5 34.5l2.5-3M21 51l.5-1M57 27c9 7 12 23 11 42",
  },
  b: {
    name: "bishop",
    parts: [
      "M42 67c0 5-3 9-8 12h32c-5-3-8-7-8-12z",
      "M50 19c-11 8-20 17-20 28 0 7 4 12 9 15h22c5-3 9-8 9-15 0-11-9-20-20-28z",
      ball(50, 15, 5),
      collar(61, 26),
      foot(56),
    ],
    cuts: "M39 78h22M41 61h18M58 33l-9 14",
  },
  q: {
    name: "queen",
    parts: [
      "M29 71 14 31l18 20-1-31 13 28 6-32 6 32 13-28-1 31 18-20-15 40z",
      ball(14, 29, 4.5) + ball(31, 19, 4.5) + ball(50, 15, 4.5) + ball(69, 19, 4.5) + ball(86, 29, 4.5),
      collar(70, 40),
      foot(60),
    ],
    cuts: "M32 78h36M33 70h34",
  },
  k: {
    name: "king",
    parts: [
      "M46.5 7h7v7h7v7h-7v12h-7V21h-7v-7h7z",
      "M50 29c-7 0-10 6-9 13l9 18 9-18c1-7-2-13-9-13z",
      "M30 71c-3-8-16-13-16-24 0-8 7-12 14-12 10 0 18 8 22 18 4-10 12-18 22-18 7 0 14 4 14 12 " +
        "0 11-13 16-16 24z",
      collar(70, 40),
      foot(60),
    ],
    cuts: "M32 78h36M33 70h34M50 55v15",
  },
};

/**
 * @param {string} letter As in FEN.
 * @returns {string} Such as "white knight".
 */
export function pieceName(letter) {
  return `${colorOf(letter)} ${MEN[letter.toLowerCase()].name}`;
}

/**
 * A picture that fills its parent, and that screen readers pass over.
 * @param {string} letter As in FEN.
 * @returns {SVGSVGElement}
 */
export function drawPiece(letter) {
  const { parts, cuts } = MEN[letter.toLowerCase()];
  return svg(
    "svg",
    { class: `piece ${colorOf(letter)}`, viewBox: "0 0 100 100", "aria-hidden": true },
    parts.map((d) => svg("path", { d })),
    svg("path", { class: "cuts", d: cuts }),
  );
}
