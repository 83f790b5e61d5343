// Text and the clipboard. While a game takes text, an invisible field has the focus, so that dead
// keys, input methods and a phone's keyboard all work.

const Typing = {
  // The field always holds this, since a phone reports Backspace only by deleting something.
  FILLER: " ",
  field: element("typing"),
  wanted: false,
  clipboard: "",

  // Whether a key belongs to an input method, and so is not the game's.
  takes: (event) => Typing.wanted && (event.isComposing || event.keyCode === 229),

  // Whether a key must reach the field in order to type. Windows reports AltGr as Ctrl and Alt.
  needs(event) {
    const types = [...event.key].length === 1 || event.key === "Dead";
    return Typing.wanted && types && !event.metaKey && (!event.ctrlKey || event.altKey);
  },

  take(wanted, x, y) {
    const { field } = Typing;
    Typing.wanted = wanted;
    if (wanted) Object.assign(field.style, { left: `${x}px`, top: `${y}px` });
    const focused = document.activeElement === field;
    if (wanted && !focused && document.hasFocus()) Typing.focus();
    if (!wanted && focused) field.blur();
  },

  focus() {
    Typing.field.value = Typing.FILLER;
    Typing.field.focus({ preventScroll: true });
  },

  commit(text) {
    Events.send("compose");
    Events.send("text", { text: text ?? "" });
    Typing.field.value = Typing.FILLER;
  },

  onInput({ inputType, data, isComposing }) {
    if (isComposing || inputType.includes("Composition")) return;
    if (inputType === "deleteContentBackward") {
      for (const kind of ["press", "release"]) Events.send(kind, { text: "backspace" });
    }
    Typing.commit(data);
  },

  // The modern call needs https and, in a frame, a permission that few hosts give.
  async copy(text) {
    Typing.clipboard = text;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      const supply = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", supply);
      document.execCommand("copy");
      document.removeEventListener("copy", supply);
    }
  },

  open() {
    const { field } = Typing;
    Events.listen(field, "input", Typing.onInput);
    Events.listen(field, "compositionupdate", ({ data }) => Events.send("compose", { text: data }));
    Events.listen(field, "compositionend", ({ data }) => Typing.commit(data));
    Events.listen(document, "paste", (event) => {
      Typing.clipboard = event.clipboardData.getData("text/plain");
      event.preventDefault();
    });
    // A phone shows its keyboard only if the field gets the focus during a tap.
    Events.listen(Canvas.node, "touchend", (event) => {
      event.preventDefault();
      if (!Typing.wanted) return;
      field.blur();
      Typing.focus();
    });
  },
};
