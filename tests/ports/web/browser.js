// Serves packs for the web on localhost, and opens them in headless Chromium.
// $BUILD is the build folder, if that is not ./build.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");

const project = path.resolve(__dirname, "../../..");
const build = path.resolve(process.env.BUILD ?? path.join(project, "build"));

// Installs Playwright into the build folder the first time.
function playwright() {
  const prefix = path.join(build, "tools/playwright");
  const library = path.join(prefix, "node_modules/playwright-core");
  if (!fs.existsSync(library)) {
    const options = ["--prefix", prefix, "--no-package-lock", "--no-audit", "--no-fund", "--silent"];
    execFileSync("npm", ["install", ...options, "playwright-core@1"], { stdio: ["ignore", 2, 2] });
  }
  return require(library);
}

function launch() {
  return playwright().chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--enable-unsafe-swiftshader", // WebGL with no graphics card.
      "--autoplay-policy=document-user-activation-required", // As for a person.
      "--disable-quic",
    ],
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
}

// A temporary folder, served as plainly as any host would: with no headers but HTML's type.
async function openSite() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "runtime-web-"));
  const server = http.createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    fs.readFile(path.join(folder, name), (missing, content) => {
      response.writeHead(missing ? 404 : 200, name.endsWith(".html") ? { "Content-Type": "text/html" } : {});
      response.end(content);
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  let count = 0;
  return {
    folder,
    port,

    // Unzips a pack into a folder of its own. Returns that, and its address.
    upload(zip) {
      const name = `upload-${++count}`;
      execFileSync("unzip", ["-q", zip, "-d", path.join(folder, name)]);
      return { folder: path.join(folder, name), url: `http://127.0.0.1:${port}/${name}/` };
    },

    close() {
      server.closeAllConnections();
      server.close();
      fs.rmSync(folder, { recursive: true });
    },
  };
}

// Waits until the game on a page, or in a frame, has left each of `states`. Returns its new state.
async function leave(page, ...states) {
  const hasLeft = (old) => document.body?.dataset.state && !old.includes(document.body.dataset.state);
  await page.waitForFunction(hasLeft, states, { polling: 20, timeout: 0 });
  return page.evaluate(() => document.body.dataset.state);
}

// Plays the game at `url` to its end, with the options of a command line. A file that --replay
// names is taken from this machine. Returns the exit status, and what was printed.
async function runToEnd(context, url, options) {
  const page = await context.newPage();
  const result = { out: "", err: "" };
  page.on("console", (line) => {
    if (line.type() === "log") result.out += `${line.text()}\n`;
    if (line.type() === "error" && line.args().length) result.err += `${line.text()}\n`;
  });
  const given = { arguments: [...options], files: {} };
  const replay = options.indexOf("--replay") + 1;
  if (replay) {
    given.arguments[replay] = path.basename(options[replay]);
    given.files[given.arguments[replay]] = fs.readFileSync(options[replay], "utf8");
  }
  await page.addInitScript((runtimeOptions) => Object.assign(window, { runtimeOptions }), given);
  await page.goto(url);
  await leave(page, "loading", "playing");
  const status = await page.evaluate(() => document.body.dataset.status);
  if (status === undefined) result.err += `${await page.innerText("#status")}\n`;
  await page.close();
  return { ...result, status: Number(status ?? 1) };
}

module.exports = { project, build, launch, openSite, leave, runToEnd };
