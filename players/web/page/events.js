// The queue of input that waits for the next frame. src/os/page.h says what each kind means.

const Events = {
  waiting: [],

  send(kind, { number = 0, x = 0, y = 0, text = "" } = {}) {
    Events.waiting.push({ kind, number, x, y, text });
  },

  // Listens only while the game plays. At other times the page behaves as any other does.
  listen(target, type, listener) {
    const whilePlaying = (event) => Status.state === "playing" && listener(event);
    target.addEventListener(type, whilePlaying, { passive: false });
  },

  // Listens for what lets a page play sound or fill the screen: a key, a click or a tap.
  listenForGestures(listener) {
    for (const type of ["keydown", "mousedown", "pointerup", "touchend"]) {
      Events.listen(window, type, listener);
    }
  },
};
