/** @file Setting up a position by hand. The server says whether it is legal. */

import { Board } from "../board.js";
import { button, html, set } from "../dom.js";
import { drawPiece, pieceName } from "../pieces.js";
import { FILES, readPlacement } from "../placement.js";
import { upload } from "./files.js";
import { lift, listen, track } from "./gestures.js";
import { send } from "./link.js";
import { Sheet } from "./sheet.js";
import { choice, icon, key, labelled, textField } from "./widgets.js";

/** @import { Placement } from "../placement.js" */
/** @import { ViewName } from "./topics.js" */

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/** Each right, with the squares of its king and rook. */
const CASTLING = [
  ["K", "White 0-0", "e1", "h1"], ["Q", "White 0-0-0", "e1", "a1"],
  ["k", "Black 0-0", "e8", "h8"], ["q", "Black 0-0-0", "e8", "a8"],
];

/**
 * @param {Placement} placement
 * @returns {string} FEN's first field.
 */
function writePlacement(placement) {
  const ranks = [..."87654321"].map((rank) => [...FILES].map((file) => placement.get(file + rank) ?? ".").join(""));
  return ranks.join("/").replace(/\.+/g, (gap) => String(gap.length));
}

class Editor {
  board = new Board();
  /** It is what is sent, so that whatever is typed there counts as it stands. */
  fen = textField({});
  turn = choice({}, [["w", "White"], ["b", "Black"]]);
  #rights = CASTLING.map(() => html("input", { type: "checkbox" }));
  castling = html("fieldset", { class: "castling" }, html("legend", {}, "Castling"), this.#rights.map((box, at) => html("label", {}, box, CASTLING[at][1])));
  /** By a man's letter, `hand` or `remove`. */
  #tools = new Map(["hand", ..."KQRBNP", "remove", ..."kqrbnp"].map((name) => [name, this.#makeTool(name)]));
  palette = html("div", { class: "palette", role: "group", "aria-label": "Men" }, [...this.#tools.values()]);
  #tool = "hand";
  /** @type {Placement} */
  #placement = new Map();

  constructor() {
    listen(this.board, {
      press: (square) => {
        if (this.#tool === "hand") return this.#placement.has(square);
        this.#put(square, [this.#placement.get(square), "remove"].includes(this.#tool) ? undefined : this.#tool);
        return false;
      },
      release: (from, to) => {
        const man = this.#placement.get(from);
        this.#placement.delete(from);
        this.#put(to ?? from, to && man);
      },
      draw: (square) => this.#put(square, undefined),
      cancel: () => {},
    });
    this.fen.addEventListener("input", () => this.read(this.fen.value));
    for (const control of [this.turn, this.castling]) control.addEventListener("change", () => this.#write());
    this.#take("hand");
  }

  /** @param {string} fen Whole or not. */
  read(fen) {
    if (this.fen.value !== fen) this.fen.value = fen;
    const [ranks, turn, rights = ""] = fen.trim().split(/\s+/);
    const men = [...readPlacement(ranks)].filter(([square, man]) => /^[a-h][1-8]$/.test(square) && this.#tools.has(man));
    this.#placement = new Map(men);
    this.turn.value = turn === "b" ? "b" : "w";
    for (const [at, box] of this.#rights.entries()) box.checked = rights.includes(CASTLING[at][0]);
    this.#draw();
  }

  /**
   * @param {string} name
   * @returns {HTMLElement}
   */
  #makeTool(name) {
    if (name === "hand" || name === "remove") {
      const title = name === "hand" ? "Move men" : "Remove men";
      return button({ title, "aria-label": title }, () => this.#take(name), icon(name));
    }
    const element = button({ "aria-label": pieceName(name) }, () => this.#take(name), drawPiece(name));
    element.addEventListener("pointerdown", (first) =>
      track(element, first, (event) => lift(element, event), (last) => {
        lift(element);
        const square = last && this.board.squareAt(last.clientX, last.clientY);
        if (square) this.#put(square, name);
      }),
    );
    return element;
  }

  /** @param {string} tool */
  #take(tool) {
    this.#tool = tool;
    for (const [name, element] of this.#tools) set(element, { "aria-pressed": String(name === tool) });
  }

  /**
   * @param {string} square
   * @param {string | undefined} man
   */
  #put(square, man) {
    if (man) this.#placement.set(square, man);
    else this.#placement.delete(square);
    // A king and rook that have just come home may castle.
    const barred = this.#rights.filter((box) => box.disabled);
    this.#draw();
    for (const box of barred) box.checked = !box.disabled;
    this.#write();
  }

  #draw() {
    this.board.show({ placement: new Map(this.#placement) }, { slide: false });
    for (const [at, [right, , ...squares]] of CASTLING.entries()) {
      const box = this.#rights[at];
      box.disabled = squares.map((it) => this.#placement.get(it)).join("") !== (right < "a" ? "KR" : "kr");
      box.checked &&= !box.disabled;
    }
  }

  #write() {
    const rights = CASTLING.filter((_, at) => this.#rights[at].checked).map(([right]) => right);
    this.fen.value = `${writePlacement(this.#placement)} ${this.turn.value} ${rights.join("") || "-"} - 0 1`;
  }
}

/**
 * @param {ViewName} view
 * @param {string} [fen]
 * @param {string} [stipulation] For a problem.
 */
export function showEditor(view, fen = START, stipulation = undefined) {
  const [sheet, editor] = [new Sheet("Set up a position"), new Editor()];
  const demand = stipulation === undefined ? undefined : textField({ value: stipulation, placeholder: "#2, h#3, s#2…" });
  editor.read(fen);
  sheet.element.classList.add("editor");
  // The clocks stand meanwhile.
  send({ look: null });
  sheet.element.addEventListener("close", () => dispatchEvent(new Event("hashchange")));
  const done = () => sheet.conclude(upload(view, `${editor.fen.value} ${demand?.value ?? ""}`));
  const fields = html(
    "div",
    { class: "stack" },
    editor.palette,
    labelled("To move", editor.turn),
    editor.castling,
    demand && labelled("Stipulation", demand),
    labelled("FEN", editor.fen),
  );
  sheet.show(
    [editor.board.element, fields],
    [key("Clear", () => editor.read("8/8/8/8/8/8/8/8 w - - 0 1")), key("All men", () => editor.read(START)), key("Done", done, true)],
  );
}
