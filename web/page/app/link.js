/** @file The line to the server, which owns all state. The page only asks, and shows. */

import { toast } from "./widgets.js";

/** @import { News, State, ViewName } from "./topics.js" */

const RETRY_MILLISECONDS = 1000;
const LOST = "The server cannot be reached.";

/** Why the server changed nothing, in words for the person. */
export class Refusal extends Error {}

export const state = /** @type {State} */ ({});

/** @type {WebSocket | undefined} */
let socket;
/** @type {{resolve: (value: any) => void, reject: (refusal: Refusal) => void}[]} In order. */
const unanswered = [];

/**
 * @typedef {object} Listener
 * @property {(isUp: boolean) => void} onLink
 * @property {(changed: Set<string>, news: News[]) => void} onMessage
 */

/**
 * Connects, and does so again whenever the line drops.
 * @param {Listener} listener
 */
export function connect(listener) {
  socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
  socket.addEventListener("open", () => listener.onLink(true));
  socket.addEventListener("message", (event) => {
    const { state: topics, news, answers } = JSON.parse(event.data);
    Object.assign(state, topics);
    for (const { value, refusal } of answers) {
      const request = unanswered.shift();
      if (refusal) request?.reject(new Refusal(refusal));
      else request?.resolve(value);
    }
    listener.onMessage(new Set(Object.keys(topics)), news);
  });
  socket.addEventListener("close", () => {
    for (const { reject } of unanswered.splice(0)) reject(new Refusal(LOST));
    listener.onLink(false);
    setTimeout(connect, RETRY_MILLISECONDS, listener);
  });
}

/** @returns {boolean} Whether the state lags behind what this page has asked for. */
export function isAwaiting() {
  return unanswered.length > 0;
}

/**
 * @param {object | string} request As src/board/request.rs has it.
 * @returns {Promise<any>} Settled once `state` shows what came of it.
 */
export function ask(request) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) return reject(new Refusal(LOST));
    socket.send(JSON.stringify(request));
    unanswered.push({ resolve, reject });
  });
}

/**
 * @param {Promise<unknown> | void} work
 * @param {(text: string) => void} [tell]
 * @returns {Promise<boolean>} Whether it was done. If not, the person has been told why.
 */
export async function attempt(work, tell = (text) => toast(text, true)) {
  try {
    await work;
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message);
    return false;
  }
}

/**
 * @param {object | string} request
 * @returns {Promise<boolean>} As for `attempt`.
 */
export function send(request) {
  return attempt(ask(request));
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function call(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Refusal(LOST)));
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @param {{view: ViewName}} answer The server's, to a request that opens something. */
export function follow({ view }) {
  location.hash = view;
}

/**
 * Opens one view's game or position in another.
 * @param {ViewName} from
 * @param {ViewName} to
 * @param {number} [ply]
 * @returns {Promise<boolean>}
 */
export function carry(from, to, ply) {
  return attempt(ask({ carry: { from, to, ply } }).then(follow));
}
