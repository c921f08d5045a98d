/** @file Dialogs. */

import { button, html } from "../dom.js";
import { attempt } from "./link.js";
import { iconButton, key } from "./widgets.js";

/** @import { Child } from "../dom.js" */

export class Sheet {
  element = html("dialog", { class: "card sheet" });
  #body = html("div", { class: "body" });
  #refusal = html("p", { class: "refusal", role: "alert" });
  #footer = html("footer");

  /** @param {string} title */
  constructor(title) {
    const header = html("header", {}, html("h2", {}, title), iconButton("close", "Close", () => this.close()));
    this.element.ariaLabel = title;
    this.element.append(header, this.#body, this.#refusal, this.#footer);
    this.element.addEventListener("close", () => this.element.remove());
    // The dialog itself is all covered, so a press on it is one on its backdrop.
    this.element.addEventListener("pointerdown", ({ target }) => target === this.element && this.close());
  }

  /**
   * @param {Child[]} content
   * @param {HTMLElement[]} [buttons] Enter in a field presses the last.
   */
  show(content, buttons = []) {
    this.#body.append(html("div", { class: "stack" }, content));
    this.#footer.append(...buttons);
    this.#body.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || !buttons.length) return;
      event.preventDefault();
      buttons.at(-1)?.click();
    });
    document.body.append(this.element);
    this.element.showModal();
  }

  close() {
    this.element.close();
  }

  /**
   * Shows a refusal in the dialog, which stays open.
   * @param {Promise<unknown> | void} work
   * @returns {Promise<boolean>}
   */
  attempt(work) {
    this.#refusal.textContent = "";
    return attempt(work, (text) => (this.#refusal.textContent = text));
  }

  /**
   * The same, but it closes if the work is done.
   * @param {Promise<unknown> | void} work
   */
  async conclude(work) {
    if (await this.attempt(work)) this.close();
  }
}

/** @typedef {[title: string, meaning: string, action: () => unknown]} Entry */

/**
 * @param {Entry} entry
 * @returns {HTMLButtonElement}
 */
export function entryButton([title, meaning, action]) {
  return button({ class: "entry" }, action, html("b", {}, title), html("span", { class: "faint" }, meaning));
}

/**
 * @param {string} title
 * @param {Record<string, (Entry | false)[]>} groups By heading, which may be empty.
 */
export function menu(title, groups) {
  const sheet = new Sheet(title);
  const sections = Object.entries(groups).flatMap(([heading, entries]) => {
    const buttons = entries.filter((entry) => entry !== false).map(([name, meaning, action]) =>
      entryButton([name, meaning, () => (sheet.close(), action())]),
    );
    return [heading && html("h3", {}, heading), html("div", { class: "entries" }, buttons)];
  });
  sheet.show(sections);
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes
 * @param {() => Promise<unknown>} action
 */
export function confirmFirst(question, consequence, yes, action) {
  const sheet = new Sheet(question);
  const buttons = [key("Cancel", () => sheet.close()), key(yes, () => sheet.conclude(action()), true)];
  sheet.element.classList.add("small");
  sheet.show([html("p", {}, consequence)], buttons);
}
