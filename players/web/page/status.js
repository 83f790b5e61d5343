// What the page says in words: the loading bar, the end of the game, errors and warnings.
// Everything is set as text, never as HTML, since a game's title or error may hold anything.
"use strict";

const element = (id) => document.getElementById(id);

const Status = {
  WARNING_SECONDS: 10,
  warningTimer: 0,

  // "loading", "playing", "ended" or "failed". It is kept on <body>, for styles and for tests.
  get state() {
    return document.body.dataset.state;
  },

  showProgress(fraction) {
    element("progress").value = Math.min(fraction, 1);
  },

  showGame() {
    document.body.dataset.state = "playing";
    element("status").hidden = true;
  },

  // The first end stands: a crash may lead to further errors that only hide its cause.
  showEnd(state, message, details = "") {
    if (Status.state === "ended" || Status.state === "failed") return;
    document.body.dataset.state = state;
    element("message").textContent = message;
    element("details").textContent = details;
    element("details").hidden = !details;
    element("again").textContent = state === "ended" ? "Play again" : "Try again";
    element("again").onclick = () => location.reload();
    element("status").hidden = element("again").hidden = false;
    element("progress").hidden = element("full-screen").hidden = true;
  },

  warn(text) {
    element("warning").textContent = text;
    element("warning").hidden = false;
    clearTimeout(Status.warningTimer);
    const hide = () => (element("warning").hidden = true);
    Status.warningTimer = setTimeout(hide, Status.WARNING_SECONDS * 1000);
  },
};
