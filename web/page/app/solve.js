/** @file The Solve view. The board shows the person's attempt, or a step of the solution. */

import { button, fill, html, set } from "../dom.js";
import { showEditor } from "./editor.js";
import { showOpen } from "./files.js";
import { carry, send, state } from "./link.js";
import { Sensor } from "./sensor.js";
import { announce } from "./sound.js";
import { Status, choice, labelled, layOut, reveal, sceneOf, stepper, steppingKeys, textField, tool, write } from "./widgets.js";

/** @import { Step, Task } from "./topics.js" */
/** @import { Offer } from "./widgets.js" */

const GENRES = [
  ["#2", "Mate"], ["=2", "Stalemate"], ["h#2", "Helpmate"], ["h=2", "Helpstalemate"], ["h#2.5", "White begins"],
  ["s#2", "Selfmate"], ["r#2", "Reflexmate"], ["ser-#5", "Series mate"], ["ser-h#5", "Series helpmate"],
];

/**
 * @param {string | object} request
 * @returns {() => Promise<boolean>}
 */
function order(request) {
  return () => send({ solve: request });
}

export class SolveView {
  topic = "problem";
  #sensor = new Sensor((uci) => this.#move(uci));
  #title = html("p", { class: "faint" });
  #demand = html("h2");
  #sign = html("span", { class: "display" });
  #status = new Status();
  #attempt = html("p", { class: "attempt" });
  #verdict = html("p", { class: "verdict", role: "status" });
  #rows = html("div");
  #paper = html("div", { class: "solution", role: "group", "aria-label": "Solution" }, this.#attempt, this.#verdict, this.#rows);
  #chooser = choice({}, []);
  #choosing = labelled("Problem", this.#chooser);
  #stipulation = textField({ list: "genres", placeholder: "The shortest mate" });
  #notes = html("div", { class: "faint" });
  #tools = {
    solve: tool("study", "Solution", order("solve")),
    stop: tool("close", "Stop", order("stop")),
    undo: tool("undo", "Take back", order("undo")),
    open: tool("open", "Open", () => showOpen("solve")),
    edit: tool("edit", "Set up", () => showEditor("solve", this.#task?.diagram.fen, this.#task?.stipulation ?? "")),
    analyse: tool("review", "Analyse", () => carry("solve", "analyse")),
  };
  element = layOut("solve", {
    board: [this.#sensor.board.element],
    panel: [
      html("header", { class: "brief" }, this.#title, html("div", {}, this.#demand, this.#sign)),
      this.#status.element,
      this.#paper,
      stepper((key) => this.actionOf(key)?.(), (text) => this.#move(text)),
      html("div", { class: "tools" }, Object.values(this.#tools)),
    ],
    aside: [
      html(
        "section",
        { class: "card facts" },
        this.#choosing,
        labelled("Stipulation", this.#stipulation),
        html("datalist", { id: "genres" }, GENRES.map(([value, label]) => html("option", { value, label }))),
        this.#notes,
      ),
    ],
  });
  /** @type {{step: Step, element: HTMLElement}[]} The solution's, as they are read. */
  #steps = [];
  /** One of them, or -1 for the attempt. */
  #place = -1;
  #diagram = "";

  constructor() {
    this.#chooser.addEventListener("change", () => send({ solve: { choose: Number(this.#chooser.value) } }));
    this.#stipulation.addEventListener("change", () => send({ solve: { stipulate: this.#stipulation.value } }));
  }

  /** @param {Set<string>} changed */
  update(changed) {
    if (changed.has("problems")) {
      fill(this.#chooser, state.problems.map((title, value) => html("option", { value }, `${value + 1}. ${title}`)));
    }
    if (changed.has("solution")) this.#showSolution();
    if (["problems", "problem", "solution"].some((topic) => changed.has(topic))) {
      this.#showProblem();
      this.#goTo(-1);
    }
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | undefined}
   */
  actionOf(key) {
    const keys = steppingKeys({
      start: () => (this.#place < 0 ? send({ solve: "restart" }) : this.#goTo(-1)),
      step: (by) => (by < 0 && this.#place < 0 ? send({ solve: "undo" }) : this.#goTo(this.#place + by)),
      end: () => this.#goTo(Infinity),
      flip: () => this.#sensor.flip(),
    });
    return { ...keys, u: order("undo"), Escape: () => (this.#sensor.cancel(), this.#goTo(-1)) }[key];
  }

  /** @returns {Task | undefined} */
  get #task() {
    return state.problem.refusal === undefined ? state.problem : undefined;
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>}
   */
  #move(text) {
    return send({ solve: { move: { text, fen: this.#task?.fen ?? "" } } });
  }

  #showProblem() {
    const [{ index, count, refusal }, task] = [state.problem, this.#task];
    this.#choosing.hidden = count === 1;
    this.#chooser.value = String(index);
    if (document.activeElement !== this.#stipulation) this.#stipulation.value = task?.stipulation ?? "";
    write(this.#title, task?.title ?? "");
    write(this.#demand, task?.demand ?? refusal ?? "");
    write(this.#sign, task?.stipulation ?? "");
    write(this.#attempt, task?.played.map(({ san }) => san).join(" ") ?? "");
    fill(this.#notes, task?.notes.map((note) => html("p", {}, note)) ?? []);
    const { solve, stop, undo, analyse } = this.#tools;
    stop.hidden = !task?.isSolving;
    solve.hidden = !stop.hidden;
    solve.disabled = analyse.disabled = !task;
    undo.disabled = !task?.played.length;
    if (task && task.diagram.fen !== this.#diagram) {
      [this.#diagram, this.#sensor.board.orientation] = [task.diagram.fen, task.bottom];
    }
  }

  #showSolution() {
    this.#steps = [];
    write(this.#verdict, state.solution?.verdict ?? "");
    const rows = state.solution?.rows.map(({ heading, depth = 0, steps = [] }) => {
      if (heading) return html("h3", {}, heading);
      const buttons = steps.flatMap((step) => {
        const place = this.#steps.length;
        const element = button({ tabindex: place > 0 && -1 }, () => this.#goTo(place), step.san);
        this.#steps.push({ step, element });
        return [element, " "];
      });
      const row = html("p", {}, buttons);
      row.style.setProperty("--depth", String(depth));
      return row;
    });
    fill(this.#rows, rows ?? []);
  }

  /** @param {number} place */
  #goTo(place) {
    for (const old of this.#rows.querySelectorAll("[aria-current]")) set(old, { "aria-current": false });
    this.#place = Math.min(Math.max(place, -1), this.#steps.length - 1);
    const [task, shown] = [this.#task, this.#steps[this.#place]];
    if (shown) {
      set(shown.element, { "aria-current": true });
      reveal(this.#paper, shown.element);
      announce(shown.step.san);
      this.#sensor.show(sceneOf(shown.step));
    } else if (task) {
      this.#sensor.show(sceneOf(task.played.at(-1) ?? task.diagram), { legal: task.legal });
    } else {
      this.#sensor.show({ placement: new Map() });
    }
    this.#status.show(...this.#standing());
  }

  /** @returns {[string, Offer[], string?]} */
  #standing() {
    const { index, count } = state.problem;
    /** @type {Offer[]} */
    const next = index + 1 < count ? [["Next problem", order({ choose: index + 1 }), true]] : [];
    if (this.#place >= 0) return ["", [["Diagram", () => (this.#goTo(-1), send({ solve: "restart" }))], ...next]];
    switch (this.#task?.standing) {
      case "start":
        return [this.#task.isCooperative ? "Make the moves yourself, for both sides." : "Make a move to try it.", []];
      case "judging":
        return ["Judging your move…", []];
      case "right":
        return ["Right. Go on.", [], "best"];
      case "wrong":
        return ["That does not work.", [["Try again", order("undo"), true]], "blunder"];
      case "solved":
        return ["Solved!", [["Again", order("restart")], ...next], "best"];
      default:
        return ["", next];
    }
  }
}
