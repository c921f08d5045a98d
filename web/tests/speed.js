/** @file How quick the board is. It is a benchmark and no test: `npm run speed`. */

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

import { launch } from "./browser.js";
import { Home, Table } from "./table.js";

const [STARTS, MOVES] = [5, 15];
const LONG_GAME = readFileSync(new URL("long.pgn", import.meta.url), "utf8");

function report(name, milliseconds) {
  const sorted = milliseconds.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${name}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`);
}

/** From the command to a man that can be moved, in a browser that is already running. */
async function timeStart(browser) {
  const [home, page] = [new Home(), await browser.newPage()];
  const began = Date.now();
  await page.addInitScript(() => {
    globalThis.usable = new Promise((resolve) => {
      const look = () => (document.querySelector(".movable") ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  });
  await page.goto((await home.serve()).address);
  const usable = await page.evaluate(() => globalThis.usable);
  const bytes = await page.evaluate(() => performance.getEntries().reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0));
  await page.close();
  await home.clear();
  return { milliseconds: usable - began, bytes };
}

/** In the page: from the next press to the frame that has the man on its square, and to the one that lists the move. */
function watchMove(to) {
  const count = () => document.querySelectorAll(".move-list button").length;
  const before = count();
  const frameWith = (isThere, since) =>
    new Promise((resolve) => {
      // A task of this priority runs as soon as the frame is painted.
      const painted = () => scheduler.postTask(() => resolve(performance.now() - since), { priority: "user-blocking" });
      const look = () => (isThere() ? painted() : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  const isMade = () => document.querySelector(`[data-square="${to}"][data-piece].lit`);
  globalThis.times = new Promise((resolve) => {
    const start = ({ timeStamp }) => resolve(Promise.all([frameWith(isMade, timeStamp), frameWith(() => count() > before, timeStamp)]));
    addEventListener("pointerdown", start, { once: true, capture: true });
  });
}

async function timeMoves(name, table, takeBack) {
  const [{ page }, times] = [table, []];
  for (let round = 0; round < MOVES; round++) {
    await page.locator(".board:not(.early) .movable").first().waitFor();
    const man = page.locator('.movable:not([data-piece="P"], [data-piece="K"])').first();
    await table.touch(await man.getAttribute("data-square"));
    const to = await page.locator(".target").first().getAttribute("data-square");
    await page.waitForTimeout(200);
    await page.evaluate(watchMove, to);
    await table.touch(to);
    times.push(await page.evaluate(() => globalThis.times));
    await takeBack();
    await table.square(to, ":not(.lit)").waitFor();
  }
  report(`${name}, on the board`, times.map(([shown]) => shown));
  report(`${name}, saved and listed`, times.map(([, listed]) => listed));
}

const [browser, home] = [await launch(), new Home()];
try {
  const starts = [];
  while (starts.length < STARTS) starts.push(await timeStart(browser));
  report("Start", starts.map(({ milliseconds }) => milliseconds));
  console.log(`Page: ${Math.round(starts[0].bytes / 1000)} KB`);

  const { address } = await home.serve("--option", `Threads=${availableParallelism()}`);
  const table = await Table.open(undefined, browser, `${address}#analyse`, { reducedMotion: "no-preference" });
  await timeMoves("A move in a new game", table, () => table.keys("Delete"));
  await table.paste(LONG_GAME);
  await table.says("300", ".move-list");
  await timeMoves("Move 301", table, () => table.keys("Delete"));
} finally {
  await browser.close();
  await home.clear();
}
