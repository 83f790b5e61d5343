// What the page tells a player while it loads, when the game ends, and when it cannot run.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { assert, test, publish, newProfile, visit, play, leave } = require("./stage");

async function failureOf(url, options) {
  const page = await visit(url, options);
  assert.equal(await leave(page, "loading", "playing"), "failed");
  return page.innerText("#status");
}

test("a script's error is shown as text, with its line", async () => {
  const { url } = publish("function rt.update()\n  if rt.tick == 3 then error('<b>böse</b> & co') end\nend");
  const shown = await failureOf(url);
  assert.match(shown, /stopped because of an error/);
  assert.match(shown, /main\.lua:2: <b>böse<\/b> & co/);
});

test("rt.quit ends the game, and offers it again", async () => {
  const page = await play(publish("print 'start' function rt.update() if rt.input.pressed('q') then rt.quit(3) end end").url);
  await page.keyboard.press("q");
  assert.equal(await leave(page, "playing"), "ended");
  assert.equal(await page.getAttribute("body", "data-status"), "3");
  await page.click("text=Play again");
  await page.expect("start", "start");
});

test("the loading bar shows how much has arrived", async () => {
  const { url } = publish("");
  const profile = await newProfile();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await profile.route(/game\.zip/, (route) => released.then(() => route.continue()));
  const page = await visit(url, { profile });
  await page.waitForFunction(() => document.querySelector("progress").value > 0.9);
  assert.ok(await page.evaluate(() => document.querySelector("progress").value < 1));
  assert.ok(await page.isVisible("progress"));
  release();
  assert.equal(await leave(page, "loading"), "playing");
  assert.equal(await page.isVisible("progress"), false);
});

test("a browser that cannot run the game is told why", async () => {
  const { url, folder } = publish("");
  const profile = await newProfile();
  assert.match(await failureOf(`file://${folder}/index.html`, { profile }), /does not run this game from a file/);
  const noWebGl = () => (HTMLCanvasElement.prototype.getContext = () => null);
  assert.match(await failureOf(url, { profile, prepare: noWebGl }), /needs WebGL 2/);
  const noSimd = () => (WebAssembly.validate = () => false);
  assert.match(await failureOf(url, { profile, prepare: noSimd }), /needs WebAssembly with SIMD/);
});

test("a file that is missing or damaged is named", async () => {
  const { url, folder } = publish("");
  const profile = await newProfile();
  fs.truncateSync(path.join(folder, "game.zip"), 100);
  assert.match(await failureOf(url, { profile }), /game\.zip: it is cut short/);
  fs.truncateSync(path.join(folder, "player.wasm"), 1000);
  assert.match(await failureOf(url, { profile }), /player\.wasm: /);
  fs.rmSync(path.join(folder, "player.wasm"));
  assert.match(await failureOf(url, { profile }), /could not be downloaded[^]*player\.wasm: the server answered 404/);
  fs.rmSync(path.join(folder, "player.js"));
  assert.match(await failureOf(url, { profile }), /player\.js could not be downloaded/);
});
