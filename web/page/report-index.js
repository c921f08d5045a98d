/** @file The first page of a report on several games: a player's season, and the list of games. */

import { button, fill, html, set } from "./dom.js";
import { SIDES, STAGES, capital, nameOf, percent, resultOf } from "./reviewed.js";

/** @import { Child } from "./dom.js" */
/** @import { Color } from "./placement.js" */
/** @import { Heading, Results, Season } from "./reviewed.js" */

/** @typedef {Heading & {number: number}} Entry */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind Its class.
 * @property {(game: Entry) => string | number} key What it is sorted by.
 * @property {(game: Entry) => Child} [cell] What it shows, if not its key.
 */

const OPENINGS_SHOWN = 6;

/**
 * @param {Color} color
 * @returns {Column[]}
 */
function sideColumns(color) {
  return [
    {
      title: capital(color),
      kind: "name",
      key: (game) => nameOf(game, color),
      cell: (game) => html("bdi", { class: game.player === color && "own" }, nameOf(game, color)),
    },
    {
      title: "Accuracy",
      kind: "accuracy",
      key: (game) => game[color].accuracy ?? 0,
      cell: (game) => percent(game[color].accuracy),
    },
  ];
}

/** @type {Column[]} */
const COLUMNS = [
  {
    title: "No.",
    kind: "figure",
    key: ({ number }) => number,
    cell: ({ number }) => html("a", { href: `#${number}`, "aria-label": `Game ${number}` }, `${number}`),
  },
  ...SIDES.flatMap(sideColumns),
  {
    title: "Result",
    kind: "result",
    key: resultOf,
    cell: (game) => {
      const winner = { "1-0": "white", "0-1": "black" }[game.result];
      const tone = winner && game.player ? (winner === game.player ? "best" : "blunder") : undefined;
      return html("b", { "data-tone": tone }, resultOf(game));
    },
  },
  { title: "Opening", kind: "opening", key: ({ opening }) => opening ?? "" },
  { title: "Date", kind: "date", key: ({ date }) => date ?? "" },
];

/**
 * A table that can be searched and sorted.
 * @param {Entry[]} games
 * @returns {HTMLElement}
 */
export function gameList(games) {
  const columns = COLUMNS.filter(({ key }) => games.some((game) => key(game) !== ""));
  const rows = games.map((game) => {
    const cells = columns.map(({ kind, key, cell }) =>
      html("td", { class: kind }, cell ? cell(game) : String(key(game))),
    );
    const row = html("tr", {}, cells);
    row.addEventListener("click", () => (location.hash = String(game.number)));
    const words = [game.event, game.result, ...columns.map(({ key }) => key(game))];
    return { game, row, text: words.join(" ").toLowerCase() };
  });
  const body = html("tbody", {}, rows.map(({ row }) => row));

  const heads = columns.map(({ title, kind, key }) => {
    const sort = () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of heads) set(other, { "aria-sort": false });
      set(head, { "aria-sort": sign > 0 ? "ascending" : "descending" });
      rows.sort((a, b) => sign * compare(key(a.game), key(b.game)));
      fill(body, rows.map(({ row }) => row));
    };
    const head = html("th", { scope: "col", class: kind }, button({}, sort, title));
    return head;
  });

  const count = html("h2", { "aria-live": "polite" }, `${games.length} games`);
  const hint = "Find a name or an opening";
  const search = html("input", { type: "search", placeholder: hint, "aria-label": hint });
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
    const shown = rows.filter(({ row }) => !row.hidden).length;
    count.textContent = `${shown < games.length ? `${shown} of ` : ""}${games.length} games`;
  });
  const table = html("table", {}, html("thead", {}, html("tr", {}, heads)), body);
  return html("section", { class: "card games" }, html("header", {}, count, search), table);
}

/**
 * @param {string | number} a
 * @param {string | number} b
 * @returns {number}
 */
function compare(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
}

/**
 * @param {Season} season
 * @returns {HTMLElement}
 */
export function seasonSummary(season) {
  return html("div", { class: "season" }, overview(season), SIDES.map((it) => openings(season, it)));
}

/**
 * @param {Season} season
 * @returns {HTMLElement}
 */
function overview({ games, wins, draws, losses, play, stages, weakest }) {
  /** @type {(value: string, title: string) => HTMLElement} */
  const figure = (value, title) =>
    html("p", {}, html("span", { class: "display" }, value), html("small", { class: "faint" }, title));
  const worst = Math.max(...stages.map(({ loss = 0 }) => loss), 0.1);
  const rows = stages.map(({ moves, loss = 0, blunder }, stage) => {
    const bar = html("span", { class: stage === weakest ? "bar weakest" : "bar" });
    bar.style.width = `${(70 * loss) / worst}%`;
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, STAGES[stage]),
      html("td", { class: "bars" }, moves > 0 ? [bar, loss.toFixed(1)] : "–"),
      [moves, blunder].map((count) => html("td", { class: "figure" }, String(count))),
    );
  });
  const title =
    weakest === undefined ? "No stage is weak" : `Points go fastest in the ${STAGES[weakest].toLowerCase()}`;
  return html(
    "section",
    { class: "card overview" },
    html(
      "div",
      { class: "figures" },
      figure(percent(play.accuracy), "accuracy"),
      figure(`+${wins} =${draws} −${losses}`, `in ${games} game${games === 1 ? "" : "s"}`),
      figure((play.blunder / games).toFixed(1), "blunders a game"),
    ),
    html("div", {}, html("h2", {}, title), table(["Stage", "Points lost a move", "Moves", "Blunders"], rows)),
  );
}

/**
 * @param {Season} season
 * @param {Color} color
 * @returns {HTMLElement}
 */
function openings(season, color) {
  const rows = season[color].map(openingRow);
  const rare = rows.slice(OPENINGS_SHOWN);
  for (const row of rare) row.hidden = true;
  const showAll = () => {
    for (const row of rare) row.hidden = false;
    more.hidden = true;
  };
  const more = button({ class: "more", hidden: !rare.length }, showAll, `Show ${rare.length} more`);
  return html(
    "section",
    { class: "card" },
    html("h2", {}, html("span", { class: `chip ${color}` }), `Openings with ${capital(color)}`),
    rows.length
      ? table(["Opening", "Won, drawn, lost", "Games", "Accuracy"], rows)
      : html("p", { class: "faint" }, "None in these games."),
    more,
  );
}

/**
 * @param {Results} results
 * @returns {HTMLElement}
 */
function openingRow({ name, games, wins, draws, losses, play }) {
  const parts = Object.entries({ wins, draws, losses }).map(([kind, count]) => {
    const part = html("span", { class: kind, hidden: !count }, String(count));
    part.style.flexGrow = String(count);
    return part;
  });
  const label = `${wins} won, ${draws} drawn, ${losses} lost`;
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, name),
    html("td", {}, html("span", { class: "outcomes", role: "img", "aria-label": label }, parts)),
    [String(games), percent(play.accuracy)].map((text) => html("td", { class: "figure" }, text)),
  );
}

/**
 * @param {string[]} titles Those after the second are of figures.
 * @param {HTMLElement[]} rows
 * @returns {HTMLElement}
 */
function table(titles, rows) {
  const heads = titles.map((title, at) => html("th", { scope: "col", class: at > 1 && "figure" }, title));
  return html("table", {}, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows));
}
