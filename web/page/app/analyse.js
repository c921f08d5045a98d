/** @file The Analyse view. The board steps at once, and the server follows with its engine. */

import { fill, html } from "../dom.js";
import { showEditor } from "./editor.js";
import { copy, download, showOpen } from "./files.js";
import { LinesPanel } from "./lines.js";
import { carry, isAwaiting, send, state } from "./link.js";
import { GLYPHS, MoveList, TONES, childrenOf } from "./move-list.js";
import { Notes } from "./notes.js";
import { Sensor } from "./sensor.js";
import { menu } from "./sheet.js";
import { announce } from "./sound.js";
import { bookRows, layOut, sceneOf, stepper, steppingKeys, tool, write } from "./widgets.js";

/** @import { Arrow } from "../board.js" */
/** @import { Lines, TreeNode } from "./topics.js" */

/** Another line gets an arrow if it is within this many points of the best one's expected score. */
const NEARLY_AS_GOOD = 5;

export class AnalyseView {
  topic = "tree";
  #sensor = new Sensor((uci) => this.#play([uci]));
  #list = new MoveList((id) => this.#goTo(id), (id) => (this.#goTo(id), this.#showCommands()));
  #engine = new LinesPanel((moves) => this.#play(moves));
  #notes = new Notes();
  #title = html("h2");
  #opening = html("p", { class: "opening" });
  #book = html("div", { class: "book" });
  #tools = {
    new: tool("new", "New", () => send({ analyse: "new" })),
    open: tool("open", "Open", () => showOpen("analyse")),
    edit: tool("edit", "Set up", () => showEditor("analyse", this.#node.fen)),
    promote: tool("promote", "Promote", () => send({ analyse: { promote: this.#id } })),
    remove: tool("remove", "Delete", () => send({ analyse: { delete: this.#id } })),
    restore: tool("undo", "Restore", () => send({ analyse: "restore" })),
    more: tool("more", "More", () => this.#showCommands()),
  };
  element = layOut("analyse", {
    board: [this.#engine.gauge, this.#sensor.board.element],
    panel: [
      this.#engine.element,
      this.#list.element,
      stepper((key) => this.actionOf(key)?.(), (text) => this.#play([text])),
      html("div", { class: "tools" }, Object.values(this.#tools)),
    ],
    aside: [html("section", { class: "card facts" }, this.#title, this.#opening, this.#book), this.#notes.element],
  });
  /** @type {Map<number, TreeNode>} */
  #nodes = new Map();
  /** @type {Map<number | null, TreeNode[]>} */
  #children = new Map();
  /** The node on the board. */
  #id = 0;

  /** @param {Set<string>} changed */
  update(changed) {
    const { tree, node } = state;
    if (changed.has("tree")) {
      this.#nodes = new Map(tree.nodes.map((it) => [it.id, it]));
      this.#children = childrenOf(tree.nodes);
      this.#list.show(tree.nodes, tree.result);
      write(this.#title, tree.title || "Analysis");
    }
    if (changed.has("node")) {
      if (node.bottom !== this.#sensor.board.orientation) this.#sensor.flip();
      this.#engine.showControls(node);
      write(this.#opening, node.opening ?? "");
      fill(this.#book, bookRows(node.book, (uci) => this.#id === node.id && this.#play([uci])));
      this.#tools.promote.disabled = !node.isVariation;
      this.#tools.restore.hidden = !node.canRestore;
    }
    const id = isAwaiting() && this.#nodes.has(this.#id) ? this.#id : node.id;
    if (id !== this.#id || changed.has("tree") || changed.has("node")) this.#showNode(id);
    else if (changed.has("lines")) this.#showBoard();
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | undefined}
   */
  actionOf(key) {
    const keys = steppingKeys({
      start: () => this.#goTo(state.tree.nodes[0].id),
      step: (by) => this.#goTo(by < 0 ? this.#node.parent : this.#next(this.#id)),
      end: () => {
        let id = this.#id;
        for (let next = this.#next(id); next !== undefined; next = this.#next(id)) id = next;
        this.#goTo(id);
      },
      flip: () => send({ analyse: "flip" }),
    });
    const best = this.#lines?.lines[0]?.uci[0];
    return {
      ...keys,
      v: () => {
        const siblings = this.#children.get(this.#node.parent) ?? [];
        this.#goTo(siblings[(siblings.indexOf(this.#node) + 1) % siblings.length].id);
      },
      " ": () => best && this.#play([best]),
      l: () => send({ analyse: { engine: !state.node.isEngineOn } }),
      c: () => this.#notes.focus(),
      Delete: () => this.#tools.remove.click(),
      Escape: () => this.#sensor.cancel(),
    }[key];
  }

  /** @returns {TreeNode} */
  get #node() {
    return this.#nodes.get(this.#id) ?? state.tree.nodes[0];
  }

  /** @returns {Lines | undefined} */
  get #lines() {
    return state.lines.node === this.#id ? state.lines : undefined;
  }

  /**
   * @param {number} id
   * @returns {number | undefined}
   */
  #next(id) {
    return this.#children.get(id)?.[0].id;
  }

  /** @param {number | null | undefined} id */
  #goTo(id) {
    if (typeof id !== "number" || id === this.#id) return;
    this.#showNode(id);
    send({ analyse: { goto: id } });
  }

  /**
   * @param {string[]} moves
   * @returns {Promise<boolean>}
   */
  #play(moves) {
    return send({ analyse: { moves: { node: this.#id, fen: this.#node.fen, moves } } });
  }

  /** @param {number} id */
  #showNode(id) {
    const isNew = id !== this.#id;
    this.#id = id;
    if (isNew) announce(this.#node.san ?? "The start");
    this.#list.select(id);
    this.#notes.show(this.#node);
    this.#tools.remove.disabled = this.#node.parent === null;
    this.#showBoard();
  }

  #showBoard() {
    const [node, lines] = [this.#node, this.#lines?.lines ?? []];
    /** @type {Arrow[]} */
    const arrows = lines
      .filter(({ share }) => Math.abs(share - lines[0].share) <= NEARLY_AS_GOOD)
      .map(({ squares: [from, to] }, rank) => ({ from, to, tone: rank ? "other" : "engine" }));
    const glyph = node.glyphs?.[0] ?? 0;
    const badge = node.last && glyph in TONES ? { square: node.last[1], text: GLYPHS[glyph], tone: TONES[glyph] } : undefined;
    const legal = state.node.id === this.#id ? state.node.legal : null;
    this.#sensor.show({ ...sceneOf(node), arrows: arrows.reverse(), badge }, { legal });
    this.#engine.gauge.dataset.bottom = this.#sensor.board.orientation;
    this.#engine.show(state.node, this.#lines);
  }

  #showCommands() {
    const { id, fen, parent } = this.#node;
    const isMove = parent !== null;
    menu("More", {
      "This move": [
        isMove && ["Make it the main line", "All the way from the start", () => send({ analyse: { makeMainLine: id } })],
        isMove && ["Delete from here", "Restore brings it back", () => send({ analyse: { delete: id } })],
        ["Pass", "To see what is threatened", () => this.#play(["--"])],
        ["Copy the position", "As FEN", () => copy(fen)],
      ],
      "Take it further": [
        ["Play from here", "Against the computer", () => carry("analyse", "play")],
        ["Review", "Judge every move of the main line", () => carry("analyse", "review")],
        ["Solve", "Look for a forced mate here", () => carry("analyse", "solve")],
        ["Download", "All moves and notes as PGN", () => download("analysis.pgn")],
        ["Copy the game", "As PGN", () => copy({ file: "analysis.pgn" })],
      ],
    });
  }
}
