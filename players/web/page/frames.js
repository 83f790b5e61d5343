// Calls the game for each frame, and tells it when the player looks away or leaves.

const Frames = {
  REMEMBERED: 31, // How many gaps between frames the display's rate is judged by.
  HIDDEN_DELAY: 0.1, // In seconds: long enough for a tick to fall due.
  frame: null, // The game's function, while it plays.
  last: 0, // When the last frame began, in seconds.
  gaps: [],

  run(time) {
    if (!Frames.frame) return;
    const gap = Math.max(time / 1000 - Frames.last, 0);
    Frames.last = time / 1000;
    Frames.gaps = [gap, ...Frames.gaps.slice(0, Frames.REMEMBERED - 1)];
    try {
      Canvas.fit();
      Pads.poll();
      Frames.frame();
      Sound.feed(gap);
    } catch (error) {
      Game.crash(error);
    }
  },

  onRefresh(time) {
    if (!Canvas.gl.isContextLost()) Frames.run(time);
    if (Frames.frame) requestAnimationFrame(Frames.onRefresh);
  },

  usualGap() {
    const sorted = [...Frames.gaps].sort((a, b) => a - b);
    return sorted[sorted.length >> 1] || 1 / 60;
  },

  start(frame) {
    Object.assign(Frames, { frame, last: performance.now() / 1000 });
    requestAnimationFrame((time) => {
      Frames.onRefresh(time);
      if (Frames.frame) Status.showGame();
    });
    Events.listen(window, "focus", () => Events.send("focus"));
    Events.listen(window, "blur", () => Events.send("blur"));
    // A hidden page gets no frames. One more lets the game pause or save.
    Events.listen(document, "visibilitychange", () => {
      if (document.hidden) setTimeout(() => Frames.run(performance.now()), Frames.HIDDEN_DELAY * 1000);
      if (document.hidden || document.hasFocus()) Events.send(document.hidden ? "blur" : "focus");
    });
    Events.listen(window, "pagehide", () => {
      Events.send("close");
      Frames.run(performance.now());
      // The Back button may bring this very page back, with its game closed.
      window.addEventListener("pageshow", () => location.reload());
    });
  },
};
