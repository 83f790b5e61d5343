// Runs every suite of this folder in one process, so that they share one browser.
//
//   node tests/ports/web/all.js
//   node --test-name-pattern=saves tests/ports/web/all.js
"use strict";

const fs = require("node:fs");

for (const name of fs.readdirSync(__dirname).sort()) {
  if (name.endsWith("_test.js")) require(`./${name}`);
}
