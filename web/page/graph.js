/** @file The course of a game as a graph, which is also a slider through its moves. */

import { fill, html, set, svg } from "./dom.js";

/**
 * @typedef {object} Point One position of the game.
 * @property {number} value White's expected score, from 0 to 100.
 * @property {string} label Such as "12. Nf3, +0.35".
 * @property {string} [tone] One of the tones of theme.css, for a dot.
 * @property {string} [section] The name of a stage that begins here.
 */

/** A section's name needs this share of the width. */
const ROOM_FOR_NAME = 0.22;

export class Graph {
  /** As wide as its parent. */
  element = html("div", {
    class: "graph",
    role: "slider",
    tabindex: 0,
    "aria-label": "Course of the game",
    "aria-valuemin": 0,
  });
  #area = svg("path");
  #marks = html("div", { class: "marks" });
  #cursor = html("div", { class: "cursor" });
  #tip = html("div", { class: "tip", hidden: true });
  /** @type {Point[]} */
  #points = [];
  #current = 0;

  /** @param {(index: number) => void} onChoice Told of a point that was clicked or reached by key. */
  constructor(onChoice) {
    const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
    const picture = svg("svg", frame, this.#area, svg("line", { x2: 100, y1: 50, y2: 50 }));
    this.element.append(picture, this.#cursor, this.#marks, this.#tip);

    /** @param {number} index */
    const choose = (index) => {
      if (this.#points[index]) onChoice(index);
    };
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.element.setPointerCapture(event.pointerId);
      choose(this.#indexAt(event));
    });
    this.element.addEventListener("pointermove", (event) => {
      const index = this.#indexAt(event);
      this.#showTip(index);
      if (this.element.hasPointerCapture(event.pointerId) && index !== this.#current) choose(index);
    });
    this.element.addEventListener("pointerleave", () => (this.#tip.hidden = true));
    this.element.addEventListener("keydown", (event) => {
      const [at, last] = [this.#current, this.#points.length - 1];
      const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
      if (index === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(index);
    });
  }

  /** @param {Point[]} points The start position, and then one after each move. */
  show(points) {
    this.#points = points;
    const outline = points.map(({ value }, index) => `L${this.#x(index)} ${100 - value}`);
    const end = 100 - (points.at(-1)?.value ?? 50);
    set(this.#area, { d: `M-5 105V${100 - (points[0]?.value ?? 50)}${outline.join("")}L105 ${end}V105z` });
    const starts = points.flatMap(({ section }, index) => (section ? [index] : []));
    const sections = starts.map((start, order) => {
      const share = ((starts[order + 1] ?? points.length) - start) / points.length;
      const name = share >= ROOM_FOR_NAME && html("span", {}, points[start].section);
      return this.#put(html("div", { class: "section" }, name), start);
    });
    const dots = points.map(({ tone, value }, index) => {
      if (!tone) return undefined;
      const dot = this.#put(html("div", { class: "dot", "data-tone": tone }), index);
      dot.style.bottom = `${value}%`;
      return dot;
    });
    fill(this.#marks, [...sections, ...dots]);
    this.select(this.#current);
  }

  /** @param {number} index */
  select(index) {
    const last = Math.max(this.#points.length - 1, 0);
    this.#current = Math.min(index, last);
    this.#put(this.#cursor, this.#current);
    set(this.element, {
      "aria-valuemax": last,
      "aria-valuenow": this.#current,
      "aria-valuetext": this.#points[this.#current]?.label,
    });
  }

  /** @param {number} index */
  #showTip(index) {
    this.#tip.textContent = this.#points[index]?.label ?? "";
    this.#tip.hidden = !this.#points[index];
    this.#put(this.#tip, index).style.translate = `${-this.#x(index)}% 0`;
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   * @returns {HTMLElement}
   */
  #put(element, index) {
    element.style.left = `${this.#x(index)}%`;
    return element;
  }

  /**
   * @param {number} index
   * @returns {number} In hundredths of the width.
   */
  #x(index) {
    return (100 * index) / Math.max(this.#points.length - 1, 1);
  }

  /**
   * @param {PointerEvent} event
   * @returns {number}
   */
  #indexAt(event) {
    const { left, width } = this.element.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - left) / width, 0), 1);
    return Math.round(share * (this.#points.length - 1));
  }
}
