/** @file The person's preferences and the engine's options. Each change counts at once. */

import { html, set } from "../dom.js";
import { capital } from "../reviewed.js";
import { ask, state } from "./link.js";
import { Sheet } from "./sheet.js";
import { choice, key, textField } from "./widgets.js";

/** @import { Setting } from "./topics.js" */

/** A cookie, since local storage would be another one on each port. */
const THEME = "reedswitch-theme";
const YEAR_SECONDS = 365 * 24 * 3600;

/** @type {Record<string, [name: string, help: string]>} Where a terminal's words do not fit. */
const WORDS = {
  bell: ["Sounds", "Moves, checks and the end of the game."],
  voice: ["Voice", "Speaks the moves. Brief speaks only checks and results."],
};

export function restoreTheme() {
  set(document.documentElement, { "data-theme": document.cookie.match(`${THEME}=(light|dark)`)?.[1] });
}

/**
 * @param {string} name
 * @param {string} help
 * @param {HTMLElement} control
 * @returns {HTMLElement}
 */
function row(name, help, control) {
  control.ariaLabel = name;
  return html("div", { class: "setting" }, html("p", {}, html("b", {}, name), html("small", { class: "faint" }, help)), control);
}

/** @returns {HTMLElement} */
function themeRow() {
  const themes = choice({}, [["system", "System"], ["light", "Light"], ["dark", "Dark"]], document.documentElement.dataset.theme);
  themes.addEventListener("change", () => {
    document.cookie = `${THEME}=${themes.value}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
    restoreTheme();
  });
  return row("Theme", "", themes);
}

/**
 * @param {Setting} setting
 * @param {Sheet} sheet
 * @returns {HTMLElement}
 */
function settingRow({ name, kind, help, values = [], min, max }, sheet) {
  /** @param {string} value */
  const change = (value) => sheet.attempt(ask({ play: { set: { name, value } } }));
  const words = WORDS[name] ?? [capital(name), help];
  if (kind === "button") return row(...words, key(name, () => change("")));
  const control =
    kind === "choice"
      ? choice({}, values.map((value) => [value, value === "san" ? "SAN" : capital(value)]))
      : textField({ type: { check: "checkbox", number: "number", text: "text" }[kind], min, max });
  const box = kind === "check" && control instanceof HTMLInputElement ? control : undefined;
  // The engine owns the value, and may have clamped or refused it.
  const show = () => (box ? (box.checked = state.settings[name] === "true") : (control.value = state.settings[name]));
  control.addEventListener("change", () => change(box ? String(box.checked) : control.value).then(show));
  show();
  return row(...words, control);
}

export function showSettings() {
  const [sheet, { preferences, options }] = [new Sheet("Settings"), state.catalogue];
  sheet.show([
    themeRow(),
    ...preferences.map((setting) => settingRow(setting, sheet)),
    html(
      "details",
      {},
      html("summary", {}, "The engine’s options"),
      html("p", { class: "faint" }, "Books, tablebases and other files are named on the command line, with --option."),
      options.map((setting) => settingRow(setting, sheet)),
    ),
  ]);
}
