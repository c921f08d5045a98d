/** @file The report's page. Its address is `#3/25` after 25 plies of game 3. */

import { fill, html } from "./dom.js";
import { gameList, seasonSummary } from "./report-index.js";
import { ReviewView } from "./review.js";
import { nameOf, resultOf } from "./reviewed.js";

/** @import { Entry } from "./report-index.js" */
/** @import { Season } from "./reviewed.js" */

/**
 * @param {string} kind
 * @returns {string[][]} The lines of each block of data.
 */
function blocks(kind) {
  const found = document.querySelectorAll(`script[data-kind="${kind}"]`);
  return [...found].map((block) => (block.textContent ?? "").split("\n"));
}

const stored = blocks("game");
/** @type {Entry[]} */
const games = stored.map(([heading]) => JSON.parse(heading));
/** @type {Season | undefined} */
const season = blocks("season").map(([line]) => JSON.parse(line)).find(({ games }) => games > 0);
const hasIndex = games.length !== 1;

const [header, main] = [html("header", { class: "masthead" }), html("main")];
/** @type {HTMLElement | undefined} Built when it is first wanted. */
let index;
let indexScroll = 0;
/** @type {Entry | undefined} */
let shown;
let addressTimer = 0;

const view = new ReviewView((ply) => {
  // Browsers refuse to change the address as fast as a key repeats.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${shown?.number}/${ply}`), 250);
});

/**
 * @param {string} title
 * @param {(string | undefined)[]} facts
 * @param {HTMLElement} [navigation]
 */
function entitle(title, facts, navigation) {
  document.title = title;
  const subtitle = html("p", { class: "faint" }, facts.filter(Boolean).join(" · "));
  fill(header, [html("div", {}, html("h1", {}, title), subtitle), navigation]);
}

function showIndex() {
  shown = undefined;
  const dates = games.flatMap(({ date }) => date ?? []).sort();
  const period = [...new Set([dates[0], dates.at(-1)])].join(" to ");
  entitle(season ? `The games of ${season.name}` : "Game review", [period]);
  index ??= html("div", { class: "index" }, season && seasonSummary(season), gameList(games));
  fill(main, [index]);
  scrollTo(0, indexScroll);
}

/**
 * @param {number} at
 * @param {number} ply
 */
function showGame(at, ply) {
  if (games[at] === shown) return view.goTo(ply);
  if (!shown) indexScroll = scrollY;
  const game = (shown = games[at]);
  /** @type {(other: Entry | undefined, text: string) => HTMLElement | undefined} */
  const link = (other, text) => other && html("a", { href: `#${other.number}` }, text);
  const links = [
    link(games[at - 1], "‹ Previous"),
    html("a", { href: "#" }, "All games"),
    link(games[at + 1], "Next ›"),
  ];
  entitle(
    `${nameOf(game, "white")} – ${nameOf(game, "black")}`,
    [game.result === "*" ? undefined : resultOf(game), game.opening, game.event, game.date],
    hasIndex ? html("nav", { "aria-label": "Games" }, links) : undefined,
  );
  fill(main, [view.element, !hasIndex && season && html("div", { class: "index" }, seasonSummary(season))]);
  view.board.orientation = game.player ?? "white";
  view.show({ ...game, moves: JSON.parse(stored[at][1]) }, ply);
  scrollTo(0, 0);
}

function followAddress() {
  clearTimeout(addressTimer);
  const [number, ply = 0] = location.hash.match(/\d+/g)?.map(Number) ?? [];
  const at = hasIndex ? games.findIndex((game) => game.number === number) : 0;
  if (at < 0) showIndex();
  else showGame(at, ply);
}

const credit =
  "Reviewed by Reedswitch. Chances are the share of the points that people score from such a position.";
document.body.prepend(header, main, html("footer", { class: "faint" }, credit));
history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => shown && view.handleKey(event));
followAddress();
