// Usage: node play.js WEB_PACK.zip [options of runtime] [--and WEB_PACK.zip [options]]...
//
// Plays each pack from `runtime pack --for web` to its end in Chromium, and passes on its output.
// The exit status is that of the first that fails.
"use strict";

const { launch, openSite, runToEnd } = require("./browser");

async function main(words) {
  const runs = [[]];
  for (const word of words) word === "--and" ? runs.push([]) : runs.at(-1).push(word);
  const [browser, site] = await Promise.all([launch(), openSite()]);
  try {
    const context = await browser.newContext();
    for (const [zip, ...options] of runs) {
      const { status, out, err } = await runToEnd(context, site.upload(zip).url, options);
      process.stdout.write(out);
      process.stderr.write(err);
      process.exitCode ||= status;
    }
  } finally {
    await browser.close();
    site.close();
  }
}

main(process.argv.slice(2));
