// What `runtime pack --for web` writes.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { assert, test, runtime, writeGame, publishPath, publish, play } = require("./stage");

test("a pack has index.html at its top, and a player of at most 1.5 MB gzipped", () => {
  const { folder } = publish("print 'the game'");
  const names = fs.readdirSync(folder).sort();
  assert.deepEqual(names, ["NOTICES.txt", "game.zip", "icon.png", "index.html", "player.js", "player.wasm"]);
  assert.match(fs.readFileSync(path.join(folder, "NOTICES.txt"), "utf8"), /PUC-Rio/);
  assert.equal(runtime(path.join(folder, "game.zip"), "--headless", "--ticks", "0"), "the game\n");
  const gzipped = (name) => zlib.gzipSync(fs.readFileSync(path.join(folder, name))).length;
  const size = gzipped("index.html") + gzipped("player.js") + gzipped("player.wasm");
  assert.ok(size <= 1500000, `it takes ${size} bytes`);
});

test("packing again replaces the pack with the same bytes, and leaves it out of the game", () => {
  const game = writeGame({ "main.lua": "print 'web.zip'" });
  const zip = path.join(game, "web.zip");
  const pack = () => (runtime("pack", game, "--for", "web", "-o", zip), fs.readFileSync(zip));
  assert.ok(pack().equals(pack()));
  assert.equal(runtime(zip, "--headless", "--ticks", "0"), "web.zip\n");
});

test("a title stays text", async () => {
  const title = `</title><script>alert(1)</script> &amp; "a" 'b' {{size}} $& Ünï 日本`;
  const { url } = publishPath(writeGame({ "main.lua": `rt.config{ title = [[${title}]] }` }, 'a"b'));
  const page = await play(url);
  assert.equal(await page.title(), title);
  assert.equal(await page.textContent("h1"), title);
  assert.equal(await page.getAttribute("body", "data-saves"), `a"b/${title}`);
  assert.equal(await page.locator("script").count(), 2);
});
