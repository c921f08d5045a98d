/** @file Where the men stand. The rules are the engine's: these moves are known to be legal. */

/** @typedef {"white" | "black"} Color */
/** @typedef {Map<string, string>} Placement From a square, `e4`, to a letter of FEN, `P`. */

export const FILES = "abcdefgh";

/**
 * @param {string} fen Only its first field is read.
 * @returns {Placement}
 */
export function readPlacement(fen) {
  /** @type {Placement} */
  const placement = new Map();
  for (const [row, rank] of fen.split(" ")[0].split("/").entries()) {
    const squares = rank.replace(/\d/g, (count) => ".".repeat(Number(count)));
    for (const [file, letter] of [...squares].entries()) {
      if (letter !== ".") placement.set(FILES[file] + (8 - row), letter);
    }
  }
  return placement;
}

/**
 * @param {string} letter
 * @returns {Color}
 */
export function colorOf(letter) {
  return letter === letter.toUpperCase() ? "white" : "black";
}

/**
 * @param {Color} color
 * @returns {Color}
 */
export function opposite(color) {
  return color === "white" ? "black" : "white";
}

/**
 * @param {Placement} placement
 * @param {Color} color
 * @returns {string | undefined}
 */
export function kingSquare(placement, color) {
  const king = color === "white" ? "K" : "k";
  return [...placement].find(([, letter]) => letter === king)?.[0];
}

/**
 * The square that the mover leaves and the one that it reaches.
 * @param {Placement} placement Before the move.
 * @param {string} uci Castling is king-takes-rook, as in Chess960.
 * @returns {[string, string] | undefined} Nothing for the null move.
 */
export function travel(placement, uci) {
  const [from, to] = [uci.slice(0, 2), uci.slice(2, 4)];
  if (!placement.has(from)) return undefined;
  return [from, isCastling(placement, from, to) ? (to > from ? "g" : "c") + to[1] : to];
}

/**
 * @param {Placement} placement
 * @param {string} uci Castling is king-takes-rook, as in Chess960.
 * @returns {Placement} A new one.
 */
export function play(placement, uci) {
  const [from, to, promotion] = [uci.slice(0, 2), uci.slice(2, 4), uci.slice(4)];
  const [mover, target, next] = [placement.get(from), placement.get(to), new Map(placement)];
  if (!mover) return next;
  next.delete(from);
  if (target && isCastling(placement, from, to)) {
    const [king, rook] = to > from ? "gf" : "cd";
    next.delete(to);
    return next.set(king + to[1], mover).set(rook + to[1], target);
  }
  const isEnPassant = mover.toLowerCase() === "p" && from[0] !== to[0] && !target;
  if (isEnPassant) next.delete(to[0] + from[1]);
  return next.set(to, (mover === "P" ? promotion.toUpperCase() : promotion) || mover);
}

/**
 * @param {Placement} placement
 * @param {string} from
 * @param {string} to
 * @returns {boolean}
 */
function isCastling(placement, from, to) {
  return ["KR", "kr"].includes(`${placement.get(from)}${placement.get(to)}`);
}
