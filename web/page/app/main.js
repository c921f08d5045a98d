/** @file The page: its heading, its four views, and the keys and files that reach whichever is shown. */

import { fill, html, set } from "../dom.js";
import { AnalyseView } from "./analyse.js";
import { acceptFiles, showOpen } from "./files.js";
import { showHelp } from "./help.js";
import { ask, attempt, connect, state } from "./link.js";
import { PlayView } from "./play.js";
import { ReviewingView } from "./reviewing.js";
import { restoreTheme, showSettings } from "./settings.js";
import { SolveView } from "./solve.js";
import { announcements, sound, speak } from "./sound.js";
import { iconButton, toast, toasts } from "./widgets.js";

/** @import { News, View, ViewName } from "./topics.js" */

/** @type {Record<ViewName, View>} */
const views = { play: new PlayView(), analyse: new AnalyseView(), review: new ReviewingView(), solve: new SolveView() };
/** @type {Record<ViewName, string>} */
const TITLES = { play: "Play", analyse: "Analyse", review: "Review", solve: "Solve" };
const NAMES = /** @type {ViewName[]} */ (Object.keys(views));

/** Of a mouse's wheel, in pixels. */
const NOTCH = 40;

const tabs = NAMES.map((name) => html("a", { href: `#${name}` }, TITLES[name]));
const main = html("main");
const outage = html("p", { class: "outage", role: "alert" });
/** @type {View | undefined} */
let shown;

/** @returns {ViewName} */
function wanted() {
  return NAMES.find((name) => location.hash === `#${name}`) ?? "play";
}

/** The server works only for the views that a page shows, so it is told first. */
async function look() {
  const name = wanted();
  await attempt(ask({ look: name }), () => {});
  const view = views[name];
  if (name !== wanted() || !(view.topic in state)) return;
  for (const [index, tab] of tabs.entries()) set(tab, { "aria-current": NAMES[index] === name && "page" });
  document.title = `${TITLES[name]} · Reedswitch`;
  if (shown !== view) fill(main, [view.element]);
  shown = view;
  view.update(new Set(Object.keys(state)));
}

/** @param {News} news */
function hear(news) {
  if (news.text) toast(news.text, news.isWarning);
  if (shown !== views.play) return;
  if (news.sound) sound(news.sound);
  if (news.speech) speak(news.speech, news.isImportant);
  shown.hear?.(news);
}

/** @param {KeyboardEvent} event */
function obeyKey(event) {
  const { target } = event;
  const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping && event.key === "Escape" && target instanceof HTMLElement) target.blur();
  const isForOthers = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
  if (isTyping || isForOthers || document.querySelector("dialog")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const typeMove = () => main.querySelector("input.typed")?.closest("input")?.focus();
  // Space presses the button that has the focus.
  if (key === " " && target !== document.body) return;
  const action = { "?": showHelp, m: typeMove, "/": typeMove }[key] ?? shown?.actionOf(key);
  if (!action) return shown?.handleKey?.(event);
  event.preventDefault();
  action();
}

let wheeled = 0;

/**
 * Over the board of a page that has nowhere to scroll, the wheel steps through the game.
 * @param {WheelEvent} event
 */
function obeyWheel({ target, deltaY, ctrlKey }) {
  const isOverBoard = target instanceof Element && target.closest("main .board");
  const canScroll = document.documentElement.scrollHeight > innerHeight + NOTCH;
  if (!isOverBoard || canScroll || ctrlKey || (shown !== views.analyse && shown !== views.review)) return;
  // A touchpad sends many small turns.
  wheeled += deltaY;
  if (Math.abs(wheeled) < NOTCH) return;
  obeyKey(new KeyboardEvent("keydown", { key: wheeled > 0 ? "ArrowRight" : "ArrowLeft" }));
  wheeled = 0;
}

/**
 * A button that was clicked must not keep the focus, or Space would press it again.
 * @param {MouseEvent} event
 */
function releaseFocus({ target, detail }) {
  const control = target instanceof Element && target.closest(":is(main, .masthead) :is(a, button)");
  if (detail > 0 && control instanceof HTMLElement) control.blur();
}

restoreTheme();
document.body.append(
  html(
    "header",
    { class: "masthead" },
    html("h1", {}, html("span", { class: "lamp" }), html("span", { class: "name" }, "Reedswitch")),
    html("nav", { "aria-label": "Views" }, tabs),
    iconButton("open", "Open a game, position or problem", () => showOpen(wanted())),
    iconButton("settings", "Settings", () => shown && showSettings()),
    iconButton("help", "Help", showHelp),
  ),
  outage,
  main,
  toasts,
  announcements,
);
addEventListener("hashchange", look);
addEventListener("keydown", obeyKey);
addEventListener("click", releaseFocus, { capture: true });
addEventListener("wheel", obeyWheel, { passive: true });
acceptFiles(wanted);
connect({
  onLink(isUp) {
    document.body.classList.toggle("cut-off", !isUp);
    const words = "The server is gone. Nothing is lost: run “reedswitch board” again to go on.";
    if (isUp) outage.textContent = "";
    else outage.textContent ||= words;
    if (isUp) look();
  },
  onMessage(changed, news) {
    shown?.update(changed);
    news.forEach(hear);
  },
});
