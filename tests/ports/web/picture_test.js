// The canvas: what it shows, and how it fits its frame.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { project, assert, test, runtime, writeGame, publishPath, publish, visit, play, leave, screenshot } = require("./stage");

// A red square on blue, which D moves to the right. It says when it has drawn a change.
const SQUARE = `
  rt.config{ width = 200, height = 100 }
  local x, frames = 0, 0
  function rt.update()
    if rt.input.pressed("d") then x = x + 100 end
    if rt.input.pressed("d") or rt.input.pressed("p") then frames = 0 end
    if rt.input.pressed("mouse_left") then print(("click %d %d"):format(rt.input.mouse())) end
  end
  function rt.draw()
    rt.gfx.clear("#0000ff")
    rt.gfx.rect(x, 0, 50, 50, "#ff0000")
    frames = frames + 1
    if frames == 2 then print "drawn" end
  end`;

async function redraw(page) {
  page.printed.length = 0;
  await page.keyboard.press("p");
  await page.expect("drawn");
  return screenshot(page);
}

test("a key moves what is drawn, in a sharp canvas that follows the window's size", async () => {
  const dense = { viewport: { width: 200, height: 150 }, deviceScaleFactor: 2 };
  const page = await play(publish(SQUARE).url, dense);
  let pixel = await redraw(page);
  assert.deepEqual([pixel(50, 49), pixel(50, 50), pixel(99, 149), pixel(100, 149), pixel(50, 250)],
                   ["#000000", "#ff0000", "#ff0000", "#0000ff", "#000000"]);
  await page.keyboard.press("d");
  await page.expect("drawn");
  pixel = await screenshot(page);
  assert.deepEqual([pixel(50, 100), pixel(250, 100)], ["#0000ff", "#ff0000"]);
  await page.setViewportSize({ width: 150, height: 50 });
  pixel = await redraw(page);
  assert.deepEqual([pixel(49, 20), pixel(50, 20), pixel(150, 20)], ["#000000", "#0000ff", "#ff0000"]);

  // The browser may take the context away at any time.
  await page.evaluate(async () => {
    const canvas = document.querySelector("canvas");
    const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const next = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
    await Promise.all([next("webglcontextlost"), loser.loseContext()]);
    await Promise.all([next("webglcontextrestored"), loser.restoreContext()]);
  });
  assert.equal((await redraw(page))(150, 20), "#ff0000");
});

test("a map's blend modes look as they do in the ordinary build", async () => {
  const game = writeGame({ "main.lua": `
    rt.config{ width = 96, height = 32, pixel_art = true }
    local map = rt.map.load("blends.tmx")
    function rt.draw() rt.gfx.clear("#369") map:draw() map:draw("faint") end` });
  for (const name of ["blends.tmx", "tiles/ramps.png"]) {
    fs.cpSync(path.join(project, "tests/lua/data/maps", name), path.join(game, name));
  }
  const page = await play(publishPath(game).url, { viewport: { width: 96, height: 32 } });
  await page.addStyleTag({ content: "#full-screen { display: none }" });
  const file = path.join(game, "..", "expected.png");
  runtime(game, "--headless", "--ticks", "0", "--screenshot", file);
  const [seen, expected] = [await page.screenshot(), fs.readFileSync(file)]
    .map((input) => execFileSync("pngtopnm", { input }));
  assert.equal(seen.length, expected.length);
  assert.equal(seen.filter((value, i) => Math.abs(value - expected[i]) > 3).length, 0);
});

test("in another site's frame, it takes input and can fill the screen", async () => {
  const { url, folder } = publish(SQUARE);
  fs.writeFileSync(path.join(folder, "host.html"), `<body style="margin: 20px; height: 2000px">
    <iframe src="${url}" width="200" height="100" style="border: 0" allowfullscreen></iframe>`);
  const page = await visit(`${url.replace("127.0.0.1", "localhost")}host.html`);
  await page.expect("drawn");
  await page.mouse.click(20 + 70, 20 + 30);
  await page.expect("click 70 30");
  await page.keyboard.press("Space");
  const pixel = await redraw(page);
  assert.deepEqual([pixel(69, 25), pixel(70, 25)], ["#ff0000", "#0000ff"]);
  assert.equal(await page.evaluate(() => scrollY), 0);

  const frame = page.frames()[1];
  const width = (pixels) => frame.waitForFunction((n) => document.querySelector("canvas").width === n, pixels);
  await width(200);
  await page.keyboard.press("F11");
  await width(400);
  await page.keyboard.press("F11");
  await width(200);
  await frame.click("#full-screen");
  await width(400);
});

test("a game that wants full screen gets it, at the first key if not before", async () => {
  const page = await visit(publish(`rt.config{ fullscreen = true } ${SQUARE}`).url);
  await page.expect("drawn");
  await page.keyboard.press("a");
  await page.waitForFunction(() => document.fullscreenElement);
});

for (const game of fs.readdirSync(path.join(project, "games"))) {
  test(`games/${game} plays, and WebGL has no complaint`, async () => {
    const page = await play(publishPath(path.join(project, "games", game)).url);
    await page.keyboard.press("Enter");
    await page.evaluate(async () => {
      for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
    });
    const pixel = await screenshot(page);
    const colours = new Set();
    for (let i = 0; i < 300 * 200; i += 7) colours.add(pixel(50 + (i % 300), 50 + Math.floor(i / 300)));
    assert.ok(colours.size >= 3, `it shows only ${[...colours]}`);
    assert.equal(await leave(page, "loading"), "playing");
    assert.deepEqual(page.complaints.filter((line) => !/AudioContext|GPU stall/.test(line)), []);
  });
}
