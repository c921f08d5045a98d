/** @file What the server keeps, and what it refuses. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { launch } from "./browser.js";
import { Home, OPERA, Table } from "./table.js";

const browser = await launch();
after(() => browser.close());

/** Speaks to the test's own server without a browser, which would not send these headers. */
async function statusOf(address, { method = "GET", path, headers = {}, body } = {}) {
  const { hostname, port, pathname } = new URL(address);
  const call = request({ hostname, port, method, headers, agent: false, path: path?.[0] === "/" ? path : pathname + (path ?? "") });
  call.end(body);
  const [response, socket] = await Promise.race([once(call, "response"), once(call, "upgrade")]);
  call.on("error", () => {});
  (socket ?? response).destroy();
  return response.statusCode;
}

/** Waits until a program has a running thread, or has none, at ten looks in a row. */
async function becomes(isBusy, { child }) {
  const tasks = `/proc/${child.pid}/task`;
  const isRunning = (task) => /\) R /.test(readFileSync(`${tasks}/${task}/stat`, "utf8"));
  for (let looks = 0; looks < 10; await setTimeout(20)) {
    // A thread may end as it is looked at.
    const found = await Promise.resolve().then(() => readdirSync(tasks).some(isRunning)).catch(() => undefined);
    looks = found === isBusy ? looks + 1 : 0;
  }
}

test("the engines think only while a page is open", { timeout: 60_000 }, async (t) => {
  const server = await new Home(t).serve("--option", "Level=B1", "--option", "OwnBook=false");
  const table = await Table.open(t, browser, server.address);
  await table.click("a2a3");
  await becomes(true, server);
  await table.view("Solve");
  await becomes(false, server);
  await table.view("Analyse");
  await becomes(true, server);
  await table.page.close();
  await becomes(false, server);
});

test("a reload, a second tab and a killed server lose no move and no analysis", async (t) => {
  const first = await Table.visit(t, browser, "play");
  await first.press("Both");
  await first.says("White", ".player");
  await first.click("e2e4 e7e5");
  await first.moves(2);
  await first.page.reload();
  assert.equal(await first.moves(2), "e4 e5");
  const second = await Table.open(t, browser, first.server.address);
  await second.click("g1f3");
  assert.equal(await first.moves(3), "e4 e5 Nf3");

  await second.view("Analyse");
  await second.click("d2d4 d7d5");
  await second.moves(2);
  await second.keys("ArrowLeft");
  await second.click("g8f6");
  await second.moves(3);
  await second.page.getByLabel("Comment").fill("Indian");
  await second.says("Indian", ".move-list");
  await first.server.kill();
  await first.says("The server is gone");

  const third = await Table.open(t, browser, (await first.home.serve()).address);
  assert.equal(await third.moves(3), "e4 e5 Nf3");
  await third.view("Analyse");
  assert.equal(await third.moves(3), "d4 d5 1…Nf6");
  await third.says("Indian", ".move-list");
  await third.press("New");
  await third.moves(0);
  await third.press("Open");
  await third.press("Analysis");
  assert.equal(await third.moves(3), "d4 d5 1…Nf6");
});

test("a saved view of version 1 opens, and a damaged one is named and kept", async (t) => {
  const home = new Home(t);
  const folder = `${home.folder}/reedswitch/board`;
  const analysis = { tree: { pgn: "1. d4 d5 (1... f5) *" }, path: [0, 1], isEngineOn: false, lines: 2, isFlipped: true };
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/analysis.state`, `reedswitch-board 1\n${JSON.stringify(analysis)}`);
  writeFileSync(`${folder}/review.state`, 'reedswitch-board 1\n"1. e4 e');
  const table = await Table.open(t, browser, `${(await home.serve()).address}#analyse`);
  await table.says(/review\.state: .* It is now /, ".toasts");
  await table.shows("Pd4 pf5");
  const kept = readdirSync(folder).find((name) => name.endsWith(".review.state"));
  assert.match(readFileSync(`${folder}/${kept}`, "utf8"), /e4 e$/);
});

test("a game goes from the terminal to the board and back, and both may run at once", async (t) => {
  const home = new Home(t);
  const begun = home.run("play", "--color", "both");
  begun.child.stdin.end("c4\ne5\n");
  await begun.ended;
  const server = await home.serve();
  const table = await Table.open(t, browser, server.address);
  await table.click("b1c3");
  assert.equal(await table.moves(3), "c4 e5 Nc3");

  const beside = home.run("play", "--color", "both");
  beside.child.stdin.write("b3\nb6\nfen\n");
  await beside.says(/1p6\/8\/8\/1P6/);
  await table.click("g8f6");
  await table.moves(4);
  await beside.kill();
  await table.press("Open a game");
  await table.says(/1\. ?b3 b6/, "dialog");
  await server.kill();

  const resumed = home.run("play", "--resume");
  resumed.child.stdin.end("history\n");
  await resumed.ended;
  assert.match(resumed.output, /c4\s+e5\s+2\.\s*Nc3\s+Nf6/);
});

test("only the token, from our own host and origin, is admitted", async (t) => {
  const { address } = await new Home(t).serve();
  const { origin, port, pathname } = new URL(address);
  const socket = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A".repeat(22) + "==" };
  const routes = [
    [200, { path: "" }],
    [200, { path: "page/app/main.js" }],
    [200, { path: "save/game.pgn" }],
    [200, { path: "open/analyse", method: "POST", body: "1. e4" }],
    [101, { path: "socket", headers: socket }],
  ];
  const strangers = [{ Host: `example.invalid:${port}` }, { Host: "127.0.0.1" }, { Origin: "http://example.invalid" }, { Origin: "null" }];
  for (const [status, route] of routes) {
    const withHeaders = (headers) => statusOf(address, { ...route, headers: { ...route.headers, ...headers } });
    assert.equal(await withHeaders({ Origin: origin }), status, route.path);
    for (const headers of strangers) assert.equal(await withHeaders(headers), 403, JSON.stringify(headers));
    for (const root of ["/", `/${"0".repeat(32)}/`, `${pathname.slice(0, -2)}/`]) {
      assert.equal(await statusOf(address, { ...route, path: root + route.path }), 403, root);
    }
  }
  assert.notEqual(new URL((await new Home(t).serve()).address).pathname, pathname);

  const post = (size) => statusOf(address, { method: "POST", path: "open/analyse", body: Buffer.alloc(size, "\0") });
  assert.deepEqual([await post(16 << 20), await post((16 << 20) + 1)], [400, 413]);
  for (const path of ["page/../Cargo.toml", "page/%2e%2e%2fCargo.toml", "save/..%2fgame.state"]) {
    assert.ok([400, 404].includes(await statusOf(address, { path })), path);
  }
});

test("a page cannot name a file, and is under 300 KB", async (t) => {
  const { page, home } = await Table.visit(t, browser, "play");
  const refusal = await page.evaluate(async (value) => {
    const { ask } = await import(new URL("page/app/link.js", location.href));
    return ask({ play: { set: { name: "learningfile", value } } }).catch((error) => error.message);
  }, `${home.folder}/learning`);
  assert.match(refusal, /LearningFile is set only on the command line/);
  const sizes = await page.evaluate(() => performance.getEntries().map((entry) => entry.decodedBodySize ?? 0));
  const size = sizes.reduce((sum, it) => sum + it);
  assert.ok(size > 100_000 && size < 300_000, `${size} bytes`);
});

test("bad input gets a plain message, the game stays, and names and comments stay text", async (t) => {
  const table = await Table.visit(t, browser, "play");
  await table.paste(OPERA);
  await table.moves(33);
  for (const [text, message] of [
    ["8/8/8/8/8/8/8/K7 w - - 0 1", /position cannot be read.*king/],
    ["1. e4 e5 2. Ke3", /game cannot be read.*Ke3/],
  ]) {
    await table.paste(text);
    await table.says(message, ".toasts");
  }
  await table.upload(Buffer.alloc(17 << 20));
  await table.says("larger than 16 MiB", ".refusal");
  await table.keys("Escape");
  await table.moves(33);

  const markup = "<b id=injected>bold</b>";
  await table.view("Analyse");
  await table.paste(`[White "${markup}"]\n\n1. e4 {${markup}} *`);
  await table.says(markup, ".facts");
  await table.says(markup, ".move-list");
  await table.command("Review");
  await table.says(markup, ".review .moves");
  await table.says(markup, ".nameplate >> nth=1");
  assert.equal(await table.page.locator("#injected").count(), 0);
  await table.view("Solve");
  await table.paste(`kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2; id "${markup}";`);
  await table.says(markup, ".brief");

  const { port } = new URL(table.server.address);
  const rival = table.home.run("board", "--no-open", "--port", port);
  assert.deepEqual(await rival.ended, [1, null]);
  assert.match(rival.output, new RegExp(`port ${port} is in use`));
});
