/** @file The Analyse, Review and Solve views. */

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { after, test } from "node:test";

import { launch, seriousFaults } from "./browser.js";
import { OPERA, Table } from "./table.js";

const browser = await launch();
after(() => browser.close());

test("an analysis has variations, notes, live lines and the book", async (t) => {
  const table = await Table.visit(t, browser, "analyse");
  await table.page.locator(".book button", { hasText: /^e4/ }).click();
  await table.moves(1);
  await table.click("e7e5 g1f3");
  await table.moves(3);
  await table.keys("ArrowLeft", "ArrowLeft");
  await table.click("c7c5");
  assert.equal(await table.moves(4), "e4 e5 1…c5 Nf3");
  await table.says("Sicilian", ".opening");
  await table.press("Good");
  await table.page.getByLabel("Comment").pressSequentially("Sharp");
  await table.says("Sharp", ".move-list");
  await table.page.locator(".lines p:nth-child(3) button").first().waitFor();
  await table.page.locator(".arrows path").first().waitFor();
  await table.page.getByRole("switch").uncheck();
  await table.says("The engine is off");
  assert.deepEqual(await seriousFaults(table.page), []);

  await table.page.mouse.move(...(await table.centre("d4")));
  await table.page.mouse.wheel(0, -100);
  await table.shows("pc7");
  await table.page.mouse.wheel(0, 100);
  await table.shows("pe5");
  await table.keys("v");
  await table.shows("pc5");
  await table.press("Promote");
  await table.says("1…e5", ".move-list");
  await table.press("Delete");
  assert.equal(await table.moves(3), "e4 e5 Nf3");
  await table.press("Restore");
  await table.moves(4);
  assert.match(await table.download("Download"), /1\. e4 c5 \$1 \{ ?Sharp ?\} \( ?1\.\.\. ?e5 2\. Nf3 ?\)/);

  await table.paste("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
  await table.shows("Ra1 -e4");
  await table.page.getByRole("switch").check();
  await table.says("#1", ".engine header");
  await table.page.locator(".lines button", { hasText: "Ra8#" }).click();
  await table.says("Checkmate", ".engine");
});

test("one game of a compressed file is chosen, and played on from the middle", async (t) => {
  const table = await Table.visit(t, browser, "analyse");
  await table.upload(gzipSync(Buffer.from(`[White "Réti"]\r\n\r\n1. Nf3 *\r\n\r\n${OPERA}`, "latin1")));
  await table.says("1. Réti", "dialog");
  await table.press("2. Morphy");
  await table.moves(33);
  await table.shows("Rd8");
  await table.page.locator(".move-list").getByText("Qe7").click();
  await table.command("Play from here");
  await table.says("Your move");
  assert.match(await table.moves(14), /Qb3 Qe7$/);
});

test("a game from Play is reviewed, keeps the notes, and has its mistakes tried again", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.paste("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qf3 Nd4 5. Qe3 Nxc2+");
  await table.moves(10);
  await table.command("Review");
  await table.says("Try the mistakes again");
  await table.page.locator(".review .moves").getByText("Nf6??").click();
  await table.says("allows mate", ".commentary");
  await table.keys("ArrowRight");
  await table.shows("Qf3");
  await table.keys("ArrowLeft");
  assert.deepEqual(await seriousFaults(table.page), []);

  await table.press("Try the mistakes");
  await table.says("Find a better move for Black");
  await table.click("d7d6");
  await table.says("allows mate", ".status");
  await table.says("Qxf7#", ".proof");
  assert.deepEqual(await seriousFaults(table.page), []);
  await table.press("Try again");
  await table.click("g7g6");
  await table.page.locator('.status[data-tone="best"]').waitFor();
  await table.press("Next mistake");
  await table.press("Hint");
  await table.says("Move the man on h5");
  await table.press("Show the answer");
  await table.says(/Best was 4\. ?Qxf7#/);
  await table.press("Back to the review");
  await table.says("You put right 1 of 2 mistakes");
  assert.match(await table.download("The annotated game"), /Nf6 \$4/);
  assert.match(await table.download("The report"), /^<!doctype html>/i);
  await table.view("Play");
  assert.match(await table.download("Download"), /Nf6 \$4/);
});

test("a problem is solved by hand against the best defence, and its tree clicked through", async (t) => {
  const table = await Table.visit(t, browser, "solve");
  await table.says("White to move and mate in 2");
  await table.click("a1a7");
  await table.says("That does not work");
  await table.press("Try again");
  await table.click("a1a6");
  await table.says("Right. Go on.");
  await table.click((await table.square("a6").getAttribute("data-piece")) === "p" ? "b6b7" : "a6a7");
  await table.says("Solved!");
  await table.press("Solution");
  await table.press("1.Ra6!");
  await table.press("1...bxa6");
  await table.keys("ArrowRight");
  await table.shows("pa6 Pb7");
  assert.deepEqual(await seriousFaults(table.page), []);
});

test("helpmates, selfmates, series and Popeye's twins are solved, and fairies refused", async (t) => {
  const table = await Table.visit(t, browser, "solve");
  await table.page.getByRole("combobox", { name: "Problem" }).selectOption({ index: 2 });
  await table.says("Black begins, and helps White to mate in 2");
  await table.click("a6f6 d3c5 f6b2 b4a4");
  await table.says("Solved!");
  await table.press("Next problem");
  await table.says("s#2", ".brief");
  await table.press("Solution");
  await table.says(/^1\.c8=[SN]/, ".solution");

  await table.paste("k7/8/1K6/8/8/8/7P/8 w - -");
  await table.shows("Ph2");
  await table.page.getByLabel("Stipulation").fill("ser-#5");
  await table.keys("Enter");
  await table.says("White makes 5 moves in a row");
  await table.click("h2h4 h4h5");
  await table.press("Solution");
  await table.says("h8=Q#", ".solution");

  const twins = "BeginProblem\nPieces White Kg4 Rb4 Sd3 Black Ka3 Qa6\nStipulation h#2\nTwin Add Black Ra6\nEndProblem";
  await table.view("Analyse");
  await table.paste(twins);
  await table.page.getByRole("combobox", { name: "Problem" }).selectOption({ index: 1 });
  await table.shows("ra6");
  await table.press("Solution");
  await table.says("Rb6", ".solution");
  await table.paste(twins.replace("Twin Add Black Ra6", "Condition Circe"));
  await table.says("Circe", ".toasts");
  await table.shows("ra6");
});
