// The canvas: its WebGL context, its size and full screen.

const Canvas = {
  BUTTON_SECONDS: 4, // How long the full-screen button stays once the player has begun.
  node: element("canvas"),
  gl: null,
  size: null, // As measured in this frame.
  fullScreenWished: false,
  buttonTimer: 0,
  wakeLock: null, // A promise, while the display is to be kept on.

  // False if the browser has no WebGL 2.
  open() {
    const plain = { alpha: false, antialias: false, depth: false, stencil: false };
    Canvas.gl = Canvas.node.getContext("webgl2", plain);
    // Unless this event is cancelled, the browser never restores the context.
    Canvas.node.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      Status.warn("The graphics card was reset. If the game does not come back, reload the page.");
    });
    Canvas.node.addEventListener("webglcontextrestored", () => {
      element("warning").hidden = true;
      Events.send("repaint");
    });
    Canvas.offerFullScreen();
    return Canvas.gl !== null;
  },

  graphicsCard() {
    const names = Canvas.gl.getExtension("WEBGL_debug_renderer_info");
    return Canvas.gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : Canvas.gl.RENDERER) ?? "";
  },

  // Gives the canvas one pixel for each of the display's. A browser may grant fewer.
  fit() {
    const { node, gl } = Canvas;
    const points = node.getBoundingClientRect();
    const width = Math.max(Math.round(points.width * devicePixelRatio), 1);
    const height = Math.max(Math.round(points.height * devicePixelRatio), 1);
    if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
    const granted = { width: gl.drawingBufferWidth || 1, height: gl.drawingBufferHeight || 1 };
    Canvas.size = { ...granted, density: granted.width / Math.max(points.width, 1) };
  },

  // A frame that is not allowed full screen refuses, and the game then plays on where it is.
  setFullScreen(wanted) {
    if (!document.fullscreenEnabled || wanted === Boolean(document.fullscreenElement)) return;
    const change = wanted ? document.documentElement.requestFullscreen() : document.exitFullscreen();
    change.catch(() => {});
  },

  toggleFullScreen() {
    Canvas.fullScreenWished = false;
    Canvas.setFullScreen(!document.fullscreenElement);
  },

  wishFullScreen(wanted) {
    Canvas.fullScreenWished = wanted && !document.fullscreenElement;
    Canvas.setFullScreen(wanted);
  },

  // The button would take clicks that are meant for the game, so it does not stay during play.
  showButton() {
    clearTimeout(Canvas.buttonTimer);
    Canvas.buttonTimer = 0;
    element("full-screen").hidden = !document.fullscreenEnabled || !!document.fullscreenElement;
  },

  offerFullScreen() {
    const button = element("full-screen");
    Canvas.showButton();
    button.onclick = () => {
      button.blur(); // Or the space bar would press it again.
      Canvas.toggleFullScreen();
    };
    Events.listen(window, "blur", Canvas.showButton);
    Events.listen(document, "fullscreenchange", () => {
      Canvas.fullScreenWished = false;
      Canvas.showButton();
    });
    Events.listenForGestures((event) => {
      const toggles = event.code === "F11" || button.contains(event.target);
      if (Canvas.fullScreenWished && !toggles) Canvas.setFullScreen(true);
      Canvas.buttonTimer ||= setTimeout(() => (button.hidden = true), Canvas.BUTTON_SECONDS * 1000);
    });
  },

  keepAwake(wanted) {
    if (wanted === Boolean(Canvas.wakeLock) || !navigator.wakeLock) return;
    Canvas.wakeLock?.then((lock) => lock?.release());
    Canvas.wakeLock = wanted ? navigator.wakeLock.request("screen").catch(() => null) : null;
  },
};
