/** @file The Play view. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, seriousFaults } from "./browser.js";
import { Table } from "./table.js";

const browser = await launch();
after(() => browser.close());

/** At B1 the computer thinks until it is told to move, so a test has all the time that it needs. */
async function faceEndlessThinker(table) {
  await table.press("All levels");
  await table.page.getByRole("radio", { name: /^B1/ }).check();
  await table.press("Apply");
  await table.says("Level B1");
}

test("a first visit is a game after two clicks, with hints, take-backs, a result and a record", async (t) => {
  const table = await Table.visit(t, browser, "");
  assert.deepEqual(await seriousFaults(table.page), []);
  await table.says("about 1500 Elo");
  await table.touch("e2");
  assert.deepEqual(await table.page.locator(".target").evaluateAll((all) => all.map((it) => it.dataset.square)), ["e4", "e3"]);
  await table.touch("e4");
  assert.match(await table.moves(2), /^e4 \S+$/);
  assert.equal(await table.page.locator(".lit").count(), 2);

  await table.keys("ArrowLeft", "ArrowLeft");
  await table.shows("Pe2 -e4");
  await table.keys("ArrowDown");
  await table.shows("Pe4");
  await table.press("Hint");
  await table.says("Hint: ");
  assert.equal(await table.page.locator(".arrows path").count(), 1);
  await table.press("Take back");
  await table.shows("Pe2");
  await table.command("Replay");
  await table.shows("Pe4");

  await table.press("Resign");
  await table.press("Resign");
  await table.says("0–1", ".move-list");
  assert.deepEqual(await seriousFaults(table.page), []);
  assert.match(await table.download("Download"), /1\. e4 [^]*0-1/);
  await table.press("Your record");
  await table.says("With hints or take-backs");
  assert.deepEqual(await table.page.locator(".results tbody tr > *").allTextContents(), ["auto", "0", "0", "1"]);
});

test("a game with Black against a chosen opponent is rated, and is analysed from that side", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.press("Black");
  await table.moves(1);
  await table.press("Easy");
  await table.press("3+2");
  await table.says("Clock 3+2");
  await table.says("Move a piece to begin");
  await table.click("a7a6");
  await table.moves(3);
  await table.press("Resign");
  await table.press("Resign");
  await table.says("Your rating is now", ".toasts");
  await table.press("Analyse");
  await table.page.locator('.analyse .board[data-orientation="black"]').waitFor();
  await table.moves(3);
});

test("two people drag, type, castle, capture in passing and promote", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.press("Both");
  await table.press("5+0");
  await table.says("Clock 5+0");
  await table.drag("e2", "e4");
  await table.says("Black to move");
  await table.page.locator(".above .clock.running", { hasText: /^4:[0-5]\d$/ }).waitFor();
  await table.type("Ke2");
  await table.says("Ke2", ".toasts");
  await table.paste("r3k3/1P6/8/3pP3/8/8/8/4K2R w K d6 0 1");
  await table.shows("Pb7");
  await table.click("e5d6");
  await table.shows("Pd6 -d5");
  await table.type("Kd7");
  await table.moves(2);
  await table.click("e1g1 d7d6 b7a8");
  await table.press("white knight");
  assert.equal(await table.moves(5), "exd6 Kd7 O-O Kxd6 bxa8=N");
  await table.shows("Kg1 Rf1 Na8");
  await table.page.getByRole("img", { name: "Has taken: black pawn, black rook. Leads by 8" }).waitFor();

  await table.drag("a1", "c3", "right");
  assert.equal(await table.page.locator(".arrows path").count(), 1);
  await table.keys("f");
  assert.equal(await table.page.locator("[data-square]").first().getAttribute("data-square"), "h1");
  await table.press("Draw");
  await table.says("½–½", ".move-list");
});

test("a move is entered ahead while the computer thinks, and made when it has moved", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await faceEndlessThinker(table);
  await table.paste("k7/p7/8/8/8/8/P6P/7K w - - 0 1");
  await table.shows("Kh1");
  await table.click("h2h3");
  await table.says("Depth", ".readout");
  await table.drag("a2", "a3");
  await table.square("a3", ".ahead").waitFor();
  await table.shows("Pa2");
  await table.keys("Space");
  assert.match(await table.moves(3), /^h3 \S+ a3$/);
});

test("a flag falls, and the computer then plays itself until it is paused", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.press("All levels");
  await table.page.getByRole("textbox", { name: /^Clock/ }).fill("1s 60");
  await table.press("Apply");
  await table.click("e2e4");
  await table.says("0–1", ".move-list");
  await table.says("0:00.0", ".below");
  await table.press("New game");
  await table.press("None");
  await table.press("Watch");
  await table.page.locator(".move-list button").nth(2).waitFor();
  await table.press("Pause");
  await table.says("Paused");
});

test("a position is set up by hand, and mated in by keyboard alone", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.command("Set up");
  await table.press("Clear");
  for (const [man, square] of [["white king", "b6"], ["white rook", "h1"]]) {
    await table.press(man);
    await table.touch(square);
  }
  await table.press("Done");
  await table.says(/king/i, ".refusal");
  assert.deepEqual(await seriousFaults(table.page), []);
  await table.press("black king");
  await table.touch("a8");
  await table.press("Done");
  await table.page.locator("dialog").waitFor({ state: "detached" });
  await table.shows("Kb6 ka8 -e1");

  await table.page.getByRole("button", { name: "Help" }).focus();
  await table.keys("Tab", "ArrowDown", ...Array(3).fill("ArrowRight"), "Enter", ...Array(7).fill("ArrowUp"), "Enter");
  await table.says(/checkmate/i, ".status");
  await table.square("a8", ".check").waitFor();
  assert.match(await table.page.getByRole("log").textContent(), /White rook.* h8/i);
});

test("the computer steers into an opening, shows its book, and plays blindfold", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.press("All levels");
  await table.page.getByLabel("Practise an opening").fill("Nonesuch");
  await table.press("Apply");
  await table.says("Nonesuch", ".refusal");
  assert.deepEqual(await seriousFaults(table.page), []);
  await table.page.getByLabel("Practise an opening").fill("Caro-Kann");
  await table.press("Apply");
  await table.command("Book moves");
  await table.press("e4");
  assert.equal(await table.moves(2), "e4 c6");
  await table.says("Caro-Kann", ".opening");

  await table.press("Settings");
  await table.page.getByLabel("Blindfold").selectOption("black");
  await table.page.getByLabel("Notation").selectOption("long");
  await table.page.getByText("The engine’s options").click();
  assert.deepEqual(await seriousFaults(table.page), []);
  await table.keys("Escape");
  await table.shows("Pe4 -c6 -e8");
  await table.says(/e2.?e4/, ".move-list");
});

test("on a telephone in the dark, every view fits and takes a finger", async (t) => {
  const telephone = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
  const table = await Table.visit(t, browser, "play", telephone);
  for (const square of ["d2", "d4"]) await table.square(square).tap();
  await table.says("d4", ".move-list");
  for (const view of ["Play", "Analyse", "Review", "Solve"]) {
    await table.view(view);
    assert.equal(await table.page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    assert.deepEqual(await seriousFaults(table.page), [], view);
  }
});
