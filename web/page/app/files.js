/** @file Games and problems going in and out: pasted, dropped, chosen, downloaded and copied. */

import { fill, html } from "../dom.js";
import { Refusal, ask, attempt, call, follow } from "./link.js";
import { Sheet, entryButton } from "./sheet.js";
import { key, labelled, textField, toast } from "./widgets.js";

/** @import { ViewName } from "./topics.js" */

/** @typedef {{key: number, isAnalysis: boolean, time: string, title: string, start: string, moves: number}} Earlier */

const LARGEST_UPLOAD = 16 << 20;
/** Pasted into the field for a move, anything longer is a game or a position. */
const LONGEST_MOVE = 14;

/**
 * @param {ViewName} view
 * @param {Blob | string} body
 * @param {number} [number] Of a file of several games, counted from 1.
 */
export async function upload(view, body, number) {
  // The server would refuse it too, but a browser that is still sending does not hear why.
  if (new Blob([body]).size > LARGEST_UPLOAD) throw new Refusal("The file is larger than 16 MiB.");
  const response = await call(number ? `open/${view}/${number}` : `open/${view}`, { method: "POST", body });
  const answer = await response.json();
  if (answer.titles) chooseGame(answer, (chosen) => upload(view, body, chosen));
  else follow(answer);
}

/**
 * @param {{titles: string[], count: number}} contents
 * @param {(number: number) => Promise<void>} open
 */
function chooseGame({ titles, count }, open) {
  const sheet = new Sheet(`Choose one of ${count.toLocaleString("en")}`);
  const [filter, list] = [textField({ placeholder: "A name, or a number" }), html("div", { class: "listing" })];
  const show = () => {
    const wanted = filter.value.trim().toLowerCase();
    const numbers = titles.flatMap((title, at) => (title.toLowerCase().includes(wanted) ? [at + 1] : []));
    const typed = /^[1-9]\d*$/.test(wanted) && Number(wanted) <= count ? [Number(wanted)] : [];
    const entries = [...new Set([...typed, ...numbers])].map((number) =>
      entryButton([`${number}. ${titles[number - 1] ?? ""}`, "", () => sheet.conclude(open(number))]),
    );
    fill(list, entries);
  };
  filter.addEventListener("input", show);
  show();
  const rest = count > titles.length && html("small", {}, `The first ${titles.length} are listed. Type any other’s number.`);
  sheet.show([labelled("Find", filter, rest), list]);
}

/** @param {ViewName} view */
export function showOpen(view) {
  const sheet = new Sheet("Open");
  const placeholder = view === "solve" ? "A position and its stipulation, EPD, or Popeye’s input" : "A game as PGN, or a position as FEN";
  const text = html("textarea", { rows: 4, placeholder, spellcheck: "false", autofocus: true });
  const [picker, earlier] = [html("input", { type: "file", hidden: true }), html("div", { class: "listing" })];
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) sheet.conclude(upload(view, picker.files[0]));
    picker.value = "";
  });
  sheet.show(
    [labelled("Paste", text), picker, earlier],
    [key("Choose a file", () => picker.click()), key("Open", () => sheet.conclude(upload(view, text.value)), true)],
  );
  /** @param {Earlier[]} games */
  const list = (games) => {
    const entries = games.map(({ key, isAnalysis, time, title, start, moves }) => {
      const to = isAnalysis && view === "play" ? "analyse" : view;
      const open = () => sheet.conclude(ask({ recall: { key, to } }).then(follow));
      return entryButton([title || (isAnalysis ? "Analysis" : "Game"), `${time} · ${start}${moves > 4 ? ` … ${moves} moves` : ""}`, open]);
    });
    fill(earlier, [entries.length > 0 && html("h3", {}, "Earlier games and analyses"), ...entries]);
  };
  if (view !== "solve") sheet.attempt(ask("earlier").then(list));
}

/**
 * Opens whatever is pasted or dropped anywhere on the page.
 * @param {() => ViewName} view
 */
export function acceptFiles(view) {
  addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    const [file, text] = [clipboardData?.files[0], clipboardData?.getData("text").trim() ?? ""];
    const isMoveField = target instanceof Element && target.matches(".typed");
    const isTyping = isMoveField ? text.length <= LONGEST_MOVE : target instanceof Element && target.matches("input[type=text], textarea");
    if (isTyping || document.querySelector("dialog") || !(text || file)) return;
    event.preventDefault();
    attempt(upload(view(), file ?? text));
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    document.querySelector("dialog")?.close();
    attempt(upload(view(), file));
  });
}

/**
 * @param {string} name One that src/board/request.rs knows.
 * @returns {Promise<boolean>}
 */
export function download(name) {
  const save = async () => {
    const href = URL.createObjectURL(new Blob([await (await call(`save/${name}`)).blob()], { type: "application/octet-stream" }));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return attempt(save());
}

/**
 * @param {string | {file: string}} what A text, or that of a download.
 * @returns {Promise<boolean>}
 */
export function copy(what) {
  const write = async () => {
    const text = typeof what === "string" ? what : await (await call(`save/${what.file}`)).text();
    await navigator.clipboard.writeText(text).catch(() => Promise.reject(new Refusal("The browser does not allow copying.")));
    toast("Copied.");
  };
  return attempt(write());
}
