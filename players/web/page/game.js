// Checks the browser, downloads the player and the game, starts them, and reports how they end.
//
// A script that runs before this one may set `window.runtimeOptions`, as tests do:
//   arguments  options of the command line, such as ["--headless", "--replay", "a.replay"]
//   files      the contents of files that those name, by their paths

const Game = {
  PACK: "game.zip",
  KEPT_LINES: 60,
  errors: [], // The last lines of standard error.

  // The smallest module that uses both SIMD and exceptions: (func try (drop (v128.const 0)) end)
  FEATURE_TEST: Uint8Array.of(
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 26, 1, 24, 0,
    6, 64, 253, 12, ...Array(16).fill(0), 26, 11, 11,
  ),

  // Why the game cannot run here, if it cannot.
  obstacle() {
    if (location.protocol === "file:") {
      return "A browser does not run this game from a file. Upload its folder to a web host; or " +
        "run “python3 -m http.server” in that folder, and open http://localhost:8000.";
    }
    if (!window.WebAssembly?.validate(Game.FEATURE_TEST)) {
      return "This game needs WebAssembly with SIMD, which this browser lacks or has turned off. " +
        "Try a recent Chrome, Edge, Firefox or Safari.";
    }
    if (!Canvas.open()) {
      return "This game needs WebGL 2, which this browser lacks or has turned off. " +
        "Turn on its graphics acceleration, or try another browser.";
    }
  },

  // The version in the address keeps a cache from mixing the files of two uploads. `count` is told
  // of each piece that arrives, and `use` makes the result out of the bytes.
  async download(name, count, use = (bytes) => bytes) {
    try {
      const response = await fetch(`${name}?${document.body.dataset.version}`);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const reader = response.body.getReader();
      const pieces = [];
      for (let piece; (piece = (await reader.read()).value); count(piece.length)) pieces.push(piece);
      const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
      pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
      return await use(bytes);
    } catch (error) {
      Status.showEnd("failed", "The game could not be downloaded.", `${name}: ${error.message}`);
      throw error;
    }
  },

  noteError(line) {
    console.error(line);
    Game.errors = [...Game.errors.slice(1 - Game.KEPT_LINES), line];
  },

  finish(status, failed) {
    Frames.frame = null;
    document.body.dataset.status = status;
    Canvas.setFullScreen(false);
    if (!failed) return Status.showEnd("ended", "The game has ended.");
    Status.showEnd("failed", "The game has stopped because of an error.", Game.errors.join("\n"));
  },

  crash(error) {
    Game.noteError(String(error));
    Sound.stop();
    Game.finish(1, true);
  },

  async run() {
    const options = window.runtimeOptions ?? {};
    let received = 0;
    const count = (bytes) => Status.showProgress((received += bytes) / document.body.dataset.size);
    const making = Game.download("player.wasm", count, WebAssembly.compile).then((module) => {
      const instantiateWasm = (imports, done) =>
        WebAssembly.instantiate(module, imports).then(done).catch(Game.crash);
      return createPlayer({ instantiateWasm, printErr: Game.noteError });
    });
    const [player, pack, saves] =
      await Promise.all([making, Game.download(Game.PACK, count), Saves.read()]);
    const { FS, GL } = player;
    FS.writeFile(Game.PACK, pack, { canOwn: true });
    for (const [path, content] of Object.entries(options.files ?? {})) FS.writeFile(path, content);
    Saves.attach(FS, saves);
    GL.makeContextCurrent(GL.registerContext(Canvas.gl, { majorVersion: 2 }));
    Canvas.fit();
    for (const part of [Keyboard, Typing, Pointer, Sound]) part.open();
    player.callMain([Game.PACK, ...(options.arguments ?? [])]);
  },
};

window.startGame = () => {
  const obstacle = Game.obstacle();
  if (obstacle) return Status.showEnd("failed", obstacle);
  Game.run().catch(Game.crash);
};
