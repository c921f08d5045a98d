import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { BINARY, launch, seriousFaults } from "./browser.js";

const NAME = "</script><b>";
const COMMENT = "<img src=x onerror=alert(1)> &amp; <!--<script>";
const GAMES = `
[White "Ann"]
[Black "${NAME}"]

1. e4 {${COMMENT} [%clk 0:04:59]} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "${NAME}"]
[Black "Cy"]
[Variant "Chess960"]
[FEN "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb - 0 1"]

1. O-O O-O-O *
`;

const folder = mkdtempSync(join(tmpdir(), "report-"));
const file = join(folder, "report.html");
const complaints = [];
let browser, page;

before(async () => {
  const flags = ["--nodes", "2000", "--html", file, "--player", NAME];
  execFileSync(BINARY, ["review", "-", ...flags], { input: GAMES, stdio: "pipe" });
  browser = await launch();
  page = await browser.newPage({ reducedMotion: "reduce" });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(place) {
  await page.goto("about:blank");
  await page.goto(`${pathToFileURL(file)}#${place}`);
}

const pieces = (...squares) =>
  Promise.all(squares.map((name) => page.getAttribute(`[data-square="${name}"]`, "data-piece")));

test("the index can be searched, and leads to a game", async () => {
  await open("");
  await page.getByRole("searchbox").fill("cy");
  await page.locator(".games tbody tr:visible").click();
  await page.locator(".board").waitFor();
  await page.keyboard.press("End");
  assert.deepEqual(await pieces("g1", "f1", "h1", "c8", "d8", "b8"), ["K", "R", null, "k", "r", null]);
});

test("the board follows the keys, the list, the graph and the turning points", async () => {
  await open("1");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await pieces("e2", "e4"), [null, "P"]);
  await page.locator(".moves").getByText("Qh5").click();
  assert.deepEqual(await pieces("h5", "f6"), ["Q", null]);
  const graph = page.getByRole("slider");
  await graph.click({ position: { x: (await graph.boundingBox()).width - 8, y: 30 } });
  assert.deepEqual(await pieces("f7"), ["Q"]);
  await page.getByText("Lost here").click();
  assert.deepEqual(await pieces("f7", "f6"), ["p", "n"]);
  assert.match(await page.innerText(".commentary"), /Blunder: allows mate in 1/);
  await page.keyboard.press("b");
  assert.deepEqual(await pieces("g8"), ["n"]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await pieces("g8"), [null]);
});

test("markup in a name or a comment shows as text", async () => {
  await open("");
  assert.equal(await page.innerText("h1"), `The games of ${NAME}`);
  await open("1");
  assert.equal(await page.title(), `Ann – ${NAME}`);
  assert.equal(await page.innerText(".prose"), COMMENT);
  assert.equal(await page.locator("img").count(), 0);
});

test("it is accessible and fits the window, wide and light or narrow and dark", async () => {
  for (const [width, colorScheme] of [[1280, "light"], [360, "dark"]]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (const place of ["", "1/6"]) {
      await open(place);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
      assert.deepEqual(await seriousFaults(page), []);
    }
  }
});

test("nothing has failed, or asked for the network", () => assert.deepEqual(complaints, []));
