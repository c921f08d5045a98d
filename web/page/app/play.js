/** @file The Play view. Looking back through the game is the page's own affair, and changes nothing. */

import { button, fill, html } from "../dom.js";
import { opposite } from "../placement.js";
import { capital } from "../reviewed.js";
import { ask, carry, send, state } from "./link.js";
import { MoveList } from "./move-list.js";
import { Invitation, showTerms } from "./opponent.js";
import { showCommands, showRecord } from "./play-sheets.js";
import { Seat } from "./seat.js";
import { Sensor } from "./sensor.js";
import { confirmFirst } from "./sheet.js";
import { sound } from "./sound.js";
import { Status, compact, layOut, sceneOf, stepper, steppingKeys, tool, write } from "./widgets.js";

/** @import { Arrow } from "../board.js" */
/** @import { News, Thoughts } from "./topics.js" */
/** @import { Offer } from "./widgets.js" */

const TICK_MILLISECONDS = 100;

/**
 * @param {string | object} request
 * @returns {() => Promise<boolean>}
 */
function order(request) {
  return () => send({ play: request });
}

/**
 * @param {Thoughts} thoughts
 * @returns {HTMLElement[]}
 */
function describeThoughts({ depth, nodes, stage, trying, lines }) {
  const facts = [`Depth ${depth}`, `${compact(nodes)} nodes`, stage].join(" · ");
  const rows = lines.map(({ score, wdl, moves }) => {
    const chances = wdl ? `${wdl.map((share) => Math.round(share / 10)).join("/")} ` : "";
    return html("p", {}, html("b", {}, score), ` ${chances}${moves}`);
  });
  return [html("p", {}, facts), ...(trying ? [html("p", {}, `Trying ${trying}`)] : []), ...rows];
}

export class PlayView {
  topic = "game";
  #sensor = new Sensor((uci) => this.#move(uci));
  #seats = { above: new Seat(), below: new Seat() };
  #list = new MoveList((ply) => this.#lookAt(ply));
  #invitation = new Invitation();
  #status = new Status();
  #terms = html("p");
  #opening = html("p", { class: "opening" });
  #thoughts = html("section", { class: "display readout", "aria-label": "The computer’s thinking" });
  #tools = {
    new: tool("new", "New game", () => this.#newGame()),
    undo: tool("undo", "Take back", order("undo")),
    hint: tool("hint", "Hint", order("hint")),
    draw: tool("draw", "Draw", order("draw")),
    resign: tool("resign", "Resign", () =>
      confirmFirst("Resign?", "The game counts as lost.", "Resign", () => ask({ play: "resign" })),
    ),
    more: tool("more", "More", () => showCommands(this.#ply, (uci) => this.#move(uci))),
  };
  element = layOut("play", {
    board: [this.#sensor.board.element],
    above: [this.#seats.above.element],
    below: [this.#seats.below.element],
    panel: [
      this.#status.element,
      this.#invitation.element,
      this.#list.element,
      stepper((key) => this.actionOf(key)?.(), (text) => this.#move(text)),
      html("div", { class: "tools" }, Object.values(this.#tools)),
    ],
    aside: [
      html(
        "section",
        { class: "card facts" },
        html("h2", {}, "This game"),
        this.#terms,
        this.#opening,
        html(
          "p",
          { class: "links" },
          button({ class: "link" }, showTerms, "Level and clock"),
          button({ class: "link" }, showRecord, "Your record"),
        ),
      ),
      this.#thoughts,
    ],
  });
  /** @type {number | undefined} An earlier or later moment than the game's own. */
  #looking;
  /** @type {{fen: string, isOver: boolean, text: string, arrows: Arrow[]} | undefined} */
  #advice;
  #clocksReadAt = 0;
  #plies = 0;

  constructor() {
    const tick = () => this.element.isConnected && Object.values(this.#seats).forEach((seat) => seat.tick());
    setInterval(tick, TICK_MILLISECONDS);
  }

  /** @param {Set<string>} changed */
  update(changed) {
    const { game, moves, settings, thoughts } = state;
    if (changed.has("clocks")) this.#clocksReadAt = performance.now();
    if (changed.has("settings")) this.#sensor.board.orientation = settings.bottom === "black" ? "black" : "white";
    // Only the computer's reply leaves the person where they are looking.
    if (changed.has("moves") && (game.plies !== this.#plies + 1 || this.#ply >= game.plies)) this.#looking = undefined;
    this.#plies = game.plies;
    if (["game", "moves", "settings"].some((topic) => changed.has(topic))) {
      this.#list.show(moves.frames.map((frame, id) => ({ ...frame, id, parent: id ? id - 1 : null })), game.ending?.result);
      this.#showGame();
    }
    if (changed.has("thoughts")) fill(this.#thoughts, thoughts ? describeThoughts(thoughts) : []);
    this.#showSeats();
  }

  /** @param {News} news */
  hear({ advice, arrows = [] }) {
    if (!advice) return;
    const drawn = arrows.map(([from, to], index) => ({ from, to, tone: index ? "blunder" : "best" }));
    this.#advice = { fen: this.#fen, isOver: Boolean(state.game.ending), text: advice, arrows: drawn };
    this.#lookAt(state.game.plies);
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | undefined}
   */
  actionOf(key) {
    const keys = steppingKeys({
      start: () => this.#lookAt(0),
      step: (by) => this.#lookAt(this.#ply + by),
      end: () => this.#lookAt(state.game.plies),
      flip: () => {
        this.#sensor.flip();
        this.#showSeats();
        send({ play: { set: { name: "bottom", value: this.#sensor.board.orientation } } });
      },
    });
    return { ...keys, h: order("hint"), u: order("undo"), " ": order("moveNow"), Escape: () => this.#sensor.cancel() }[key];
  }

  /** @returns {number} The plies that the board shows. */
  get #ply() {
    return this.#looking ?? state.game.plies;
  }

  /** @returns {string} The game's own position. */
  get #fen() {
    return state.moves.frames[state.game.plies].fen;
  }

  /** @param {number} ply */
  #lookAt(ply) {
    const within = Math.min(Math.max(ply, 0), state.moves.frames.length - 1);
    this.#looking = within === state.game.plies ? undefined : within;
    if (this.#looking !== undefined) this.#sensor.cancel();
    this.#showGame();
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>}
   */
  async #move(text) {
    this.#looking = undefined;
    const isTaken = await send({ play: { move: { text, fen: this.#fen } } });
    if (!isTaken) sound("refusal");
    return isTaken;
  }

  #newGame() {
    const { computer, ending, isFresh } = state.game;
    const request = { play: { new: { computer: computer === "both" ? "black" : computer } } };
    if (ending || isFresh) send(request);
    else confirmFirst("Begin a new game?", "This one is kept, under Open.", "New game", () => ask(request));
  }

  #showGame() {
    const { game, moves, settings } = state;
    const isLive = this.#looking === undefined;
    if (this.#advice?.fen !== this.#fen || this.#advice.isOver !== Boolean(game.ending)) this.#advice = undefined;
    const scene = { ...sceneOf(moves.frames[this.#ply]), arrows: isLive ? this.#advice?.arrows : [] };
    const offer = isLive ? { legal: game.legal, premoves: game.premoves } : {};
    this.#sensor.show(scene, { ...offer, blindfold: settings.blindfold });
    this.#sensor.board.element.classList.toggle("bygone", !isLive);
    this.#invitation.element.hidden = !game.isFresh;
    this.#list.element.hidden = game.isFresh;
    this.#invitation.show(game);
    this.#list.select(this.#ply);
    this.#status.show(...this.#standing());

    const terms = [game.levelInWords, game.clock !== "off" && `Clock ${game.clock}`, game.practice && `Practising ${game.practice}`];
    write(this.#terms, terms.filter(Boolean).join(". "));
    write(this.#opening, moves.opening ?? "");
    const { undo, hint, draw, resign } = this.#tools;
    undo.disabled = !game.plies && !game.ending;
    hint.disabled = !game.legal;
    draw.disabled = resign.disabled = Boolean(game.ending) || !game.plies;
  }

  /** @returns {[string, Offer[]]} */
  #standing() {
    const { game } = state;
    if (this.#looking !== undefined) {
      const ply = this.#looking;
      return ["", [["Play on from here", order({ goto: ply })], ["Back to the game", () => this.#lookAt(game.plies), true]]];
    }
    if (game.ending) {
      const text = [this.#advice?.text, game.ending.text].filter(Boolean).join(" ");
      /** @type {Offer[]} */
      const offers = [["Review the game", () => carry("play", "review"), true], ["Analyse", () => carry("play", "analyse")]];
      return [text, game.plies ? offers : []];
    }
    if (game.offersDraw) return ["Reedswitch offers a draw.", [["Accept", order("draw"), true]]];
    if (game.isPaused) return [this.#advice?.text ?? "Paused.", [["Continue", order("pause"), true]]];
    if (game.computer === "both") return ["Reedswitch plays itself.", [["Pause", order("pause")]]];
    if (game.isThinking) return [this.#advice?.text ?? "Reedswitch is thinking…", [["Move now", order("moveNow")]]];
    const turn = game.computer === "none" ? `${capital(game.turn)} to move.` : "Your move.";
    return [this.#advice?.text ?? (game.isFresh ? "Move a piece to begin." : turn), []];
  }

  #showSeats() {
    const [{ game, clocks }, bottom] = [state, this.#sensor.board.orientation];
    this.#seats.below.show(game, bottom, clocks[bottom], this.#clocksReadAt);
    this.#seats.above.show(game, opposite(bottom), clocks[opposite(bottom)], this.#clocksReadAt);
  }
}
