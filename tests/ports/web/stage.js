// What the suites share: one browser and one site, and ways to pack a game and to watch it play.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const nodeTest = require("node:test");
const { project, build, launch, openSite, leave } = require("./browser");

// Nothing is timed. This only keeps a test that would wait for ever from doing so.
const PATIENCE = Number(process.env.PATIENCE ?? 120) * 1000;

let browser, site, contexts = [];
let packCount = 0;

nodeTest.before(async () => ([browser, site] = await Promise.all([launch(), openSite()])));
nodeTest.afterEach(() => Promise.all(contexts.splice(0).map((context) => context.close())));
nodeTest.after(async () => {
  await browser.close();
  site.close();
});

const test = (name, body) => nodeTest.test(name, { timeout: PATIENCE }, body);

function runtime(...words) {
  return execFileSync(path.join(build, "runtime"), words, { encoding: "utf8", stdio: "pipe" });
}

// Writes a game's files, given by name, into a new folder that is called `name`.
function writeGame(files, name = "game") {
  const folder = path.join(site.folder, `source-${++packCount}`, name);
  fs.mkdirSync(folder, { recursive: true });
  for (const file in files) fs.writeFileSync(path.join(folder, file), files[file]);
  return folder;
}

// Packs the game at a path, and puts it on the site. Returns its `zip`, `folder` and `url`.
function publishPath(game) {
  const zip = path.join(site.folder, `pack-${++packCount}.zip`);
  runtime("pack", game, "--for", "web", "-o", zip);
  return { zip, ...site.upload(zip) };
}

// The same, for the text of main.lua and any other files.
function publish(source, files = {}) {
  return publishPath(writeGame({ "main.lua": source, ...files }));
}

// A browser profile, which lasts until the end of the test.
async function newProfile(options = {}) {
  const context = await browser.newContext({ viewport: { width: 400, height: 300 }, ...options });
  context.setDefaultTimeout(0);
  contexts.push(context);
  return context;
}

// Opens `url` without touching the page. The options are a profile's, or else a `profile` to use;
// and `prepare`, a function to run in the page first. The result is Playwright's page, with:
//   printed      the lines that the game has printed, and that `expect` has yet to pass
//   complaints   whatever else has gone to the console, and uncaught exceptions
//   expect(...)  waits for each of these lines, in order
async function visit(url, { profile, prepare, ...options } = {}) {
  const page = await (profile ?? (await newProfile(options))).newPage();
  Object.assign(page, { printed: [], complaints: [] });
  page.on("console", (line) => (line.type() === "log" ? page.printed : page.complaints).push(line.text()));
  page.on("pageerror", (error) => page.complaints.push(String(error)));
  page.expect = async (...lines) => {
    const deadline = Date.now() + PATIENCE / 2;
    for (const line of lines) {
      while (!page.printed.includes(line)) {
        const seen = [...page.printed, ...page.complaints].join("\n");
        assert.ok(Date.now() < deadline, `expected "${line}" after:\n${seen}`);
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      page.printed.splice(0, page.printed.indexOf(line) + 1);
    }
  };
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

// As visit, and waits for the game's first frame.
async function play(url, options) {
  const page = await visit(url, options);
  assert.equal(await leave(page, "loading"), "playing", page.complaints.join("\n"));
  return page;
}

// Returns a function that gives the colour of a pixel, such as "#ff0000", with a `width`.
async function screenshot(page) {
  const picture = execFileSync("pngtopnm", { input: await page.screenshot(), maxBuffer: 1 << 28 });
  const [header, width] = /^P6\s(\d+)\s\d+\s255\s/.exec(picture.toString("latin1", 0, 32));
  const place = (x, y) => header.length + 3 * (y * width + x);
  const pixel = (x, y) => `#${picture.toString("hex", place(x, y), place(x + 1, y))}`;
  return Object.assign(pixel, { width: Number(width) });
}

module.exports = {
  project, assert, test, runtime, writeGame, publishPath, publish, newProfile, visit, play, leave,
  screenshot,
};
