/** @file A running `reedswitch board` and a page on it, handled as a person would. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { BINARY } from "./browser.js";

export const OPERA = `[White "Morphy"]
[Black "Allies"]
[Result "1-0"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5
11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0`;

/** A person's state folder, and the programs that run on it. */
export class Home {
  folder = mkdtempSync(join(tmpdir(), "reedswitch-"));
  #running = new Set();

  /** With a test, it is cleared away after it. */
  constructor(t) {
    t?.after(() => this.clear());
  }

  run(...args) {
    const child = spawn(BINARY, args, { env: { ...process.env, XDG_STATE_HOME: this.folder } });
    const ended = once(child, "close");
    const program = {
      child,
      ended,
      output: "",
      kill: (signal = "SIGKILL") => (child.kill(signal), ended),
      async says(pattern) {
        while (!pattern.test(program.output)) await once(child.stdout, "data");
      },
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (program.output += data));
    this.#running.add(program);
    return program;
  }

  async serve(...args) {
    const server = this.run("board", "--no-open", ...args);
    const failure = server.ended.then(() => [server.output]);
    [server.address] = await Promise.race([once(createInterface(server.child.stdout), "line"), failure]);
    assert.match(server.address, /^http:\/\/127\.0\.0\.1:\d+\/\w{32}\/$/);
    return server;
  }

  async clear() {
    await Promise.all([...this.#running].map((program) => program.kill()));
    rmSync(this.folder, { recursive: true });
  }
}

export class Table {
  /** Opens a page. Any error of its scripts, and any request to elsewhere, fails the test. */
  static async open(t, browser, address, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content.Security/i.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().includes("//127.0.0.1:") || faults.push(request.url()));
    t?.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(address);
    await page.locator("main > *").waitFor();
    return Object.assign(new Table(), { page });
  }

  /** A first visit. */
  static async visit(t, browser, view, options) {
    const home = new Home(t);
    const server = await home.serve();
    return Object.assign(await Table.open(t, browser, `${server.address}#${view}`, options), { home, server });
  }

  /** In a dialog if there is one. */
  square(name, more = "") {
    return this.page.locator(`:is(dialog, body:not(:has(dialog))) [data-square="${name}"]${more}`);
  }

  async centre(name) {
    const { x, y, width } = await this.square(name).boundingBox();
    return [x + width / 2, y + width / 2];
  }

  async touch(name) {
    await this.page.mouse.click(...(await this.centre(name)));
  }

  /** Clicks moves such as `e2e4`, each once it can be made. */
  async click(moves) {
    for (const move of moves.split(" ")) {
      await this.page.locator(`.board:not(.early) [data-square="${move.slice(0, 2)}"].movable`).waitFor();
      await this.touch(move.slice(0, 2));
      await this.touch(move.slice(2));
    }
  }

  async drag(from, to, button = "left") {
    const { mouse } = this.page;
    await mouse.move(...(await this.centre(from)));
    await mouse.down({ button });
    await mouse.move(...(await this.centre(to)), { steps: 2 });
    await mouse.up({ button });
  }

  async type(move) {
    await this.page.getByLabel("Type a move").fill(move);
    await this.page.keyboard.press("Enter");
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** A button, by the beginning of its name. */
  async press(name) {
    const scope = this.page.locator("dialog, body:not(:has(dialog))");
    await scope.getByRole("button", { name: new RegExp(`^${name.replace(/[+.?()]/g, "\\$&")}`) }).first().click();
  }

  async command(name) {
    await this.press("More");
    await this.press(name);
  }

  async view(name) {
    await this.page.getByRole("link", { name }).click();
    await this.page.locator("nav [aria-current]", { hasText: name }).waitFor();
  }

  async paste(text) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((it) => navigator.clipboard.writeText(it), text);
    await this.keys("ControlOrMeta+v");
  }

  async upload(content) {
    await this.press("Open a game");
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("Choose a file");
    await (await chooser).setFiles({ name: "upload", mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async download(name) {
    const download = this.page.waitForEvent("download");
    await this.command(name);
    return readFileSync(await (await download).path(), "utf8");
  }

  /** Waits for men on their squares, such as `Pe4`, or `-e2` for none. */
  async shows(men) {
    for (const [man, ...square] of men.split(" ")) {
      await this.square(square.join(""), man === "-" ? ":not([data-piece])" : `[data-piece="${man}"]`).waitFor();
    }
  }

  async says(text, selector = "body") {
    await this.page.locator(selector).getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for the move list to have this many moves, and gives them. */
  async moves(count) {
    await this.page.waitForFunction((it) => document.querySelectorAll(".move-list button").length === it, count);
    return (await this.page.locator(".move-list button").allTextContents()).join(" ");
  }
}
