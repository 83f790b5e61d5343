// Usage: node web_start.js WEB_PACK.zip
//
// Prints the size of the web player, and the time from asking for the page to its first frame. Each
// visit is from a new profile, so nothing is cached.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const { launch, openSite, leave } = require("../ports/web/browser");

const VISITS = 5;

async function timeVisit(browser, url) {
  const profile = await browser.newContext({ viewport: { width: 800, height: 500 } });
  const page = await profile.newPage();
  await page.goto(url);
  const state = await leave(page, "loading");
  if (state !== "playing") throw new Error(await page.innerText("#status"));
  const milliseconds = await page.evaluate(() => performance.now());
  await profile.close();
  return Math.round(milliseconds);
}

async function main(zip) {
  const [browser, site] = await Promise.all([launch(), openSite()]);
  try {
    const { folder, url } = site.upload(zip);
    const size = (name) => gzipSync(fs.readFileSync(path.join(folder, name))).length;
    console.log(`  the web player: ${size("player.js") + size("player.wasm")} bytes gzipped`);
    const times = [];
    while (times.length < VISITS) times.push(await timeVisit(browser, url));
    console.log(`  to the first frame: ${times.sort((a, b) => a - b).join(", ")} ms`);
  } finally {
    await browser.close();
    site.close();
  }
}

main(process.argv[2]);
