// The mouse, and fingers. A pen counts as a mouse.

const Pointer = {
  // In the order of the bits of an event's `buttons`.
  BUTTONS: ["mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward"],
  FINGER_KINDS: {
    pointerdown: "touch", pointermove: "slide", pointerup: "lift", pointercancel: "lift",
  },
  NOTCH: [100, 3, 1], // One notch of the wheel, for each `deltaMode`: in pixels, lines or pages.
  buttons: 0,

  // A second button gives no event of its own, so presses are found by comparing.
  follow(event) {
    const at = { x: event.clientX, y: event.clientY };
    if (event.type === "pointerdown") window.focus();
    if (event.pointerType === "touch") {
      return Events.send(Pointer.FINGER_KINDS[event.type], { ...at, number: event.pointerId });
    }
    if (event.type === "pointerdown") Canvas.node.setPointerCapture(event.pointerId);
    if (event.type !== "pointercancel") Events.send("mouse", at);
    Pointer.BUTTONS.forEach((text, bit) => {
      const changed = (event.buttons ^ Pointer.buttons) & (1 << bit);
      if (changed) Events.send(event.buttons & changed ? "press" : "release", { text });
    });
    Pointer.buttons = event.buttons;
  },

  scroll(event) {
    const notch = Pointer.NOTCH[event.deltaMode];
    Events.send("wheel", { x: event.deltaX / notch, y: event.deltaY / notch });
  },

  open() {
    const { node } = Canvas;
    for (const type in Pointer.FINGER_KINDS) Events.listen(node, type, Pointer.follow);
    Events.listen(node, "wheel", Pointer.scroll);
    // These would move the focus, go back a page, open a menu or scroll the page around a frame.
    for (const type of ["mousedown", "mouseup", "contextmenu", "wheel"]) {
      Events.listen(node, type, (event) => event.preventDefault());
    }
  },
};
