// Keys, which a game knows by their places. The names are those of src/core/keys.c.

const Keyboard = {
  // For the codes whose names follow no rule in `nameOf`.
  NAMES: {
    Equal: "equals", BracketLeft: "left_bracket", BracketRight: "right_bracket",
    Quote: "apostrophe", Backquote: "grave", IntlBackslash: "iso_backslash", ContextMenu: "menu",
    NumpadAdd: "keypad_plus", NumpadSubtract: "keypad_minus", NumpadDecimal: "keypad_period",
  },
  MODIFIERS: { Control: "ctrl", Shift: "shift", Alt: "alt", Meta: "super", OS: "super" },

  // Systems offer to swap these among themselves, so they are known by what they do.
  OFTEN_REMAPPED: /^(Escape|CapsLock|Backspace|Control|Shift|Alt|Meta)(Left|Right)?$/,

  held: new Map(), // The name that each code had when it went down.

  nameOf(code) {
    const [, modifier, side] = /^(Control|Shift|Alt|Meta|OS)(Left|Right)$/.exec(code) ?? [];
    if (modifier) return `${side.toLowerCase()}_${Keyboard.MODIFIERS[modifier]}`;
    const words = code.replace(/^(Key|Digit|Arrow)/, "").replace(/^Numpad/, "Keypad_");
    return Keyboard.NAMES[code] ?? words.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
  },

  // A phone's keyboard has no places, and gives Enter and Backspace only by their meaning.
  meaningOf({ code, key }) {
    const remapped = Keyboard.OFTEN_REMAPPED.test(code) && Keyboard.OFTEN_REMAPPED.test(key);
    if (code && (!remapped || code.startsWith(key))) return Keyboard.nameOf(code);
    const side = code.endsWith("Right") ? "Right" : "Left";
    return Keyboard.nameOf(key in Keyboard.MODIFIERS ? key + side : key);
  },

  label(code, character) {
    const shown = [character.toUpperCase(), character].find((each) => [...each].length === 1);
    if (shown) Events.send("label", { text: Keyboard.nameOf(code), number: shown.codePointAt(0) });
  },

  // Reloading, zooming, pasting and the developer's tools stay the browser's.
  isForBrowser({ code, key, ctrlKey, metaKey, shiftKey }) {
    const shortcuts = shiftKey ? /^[cijrv+]$/i : /^[lrv0+=-]$/i;
    const isShortcut = (ctrlKey || metaKey) && (shortcuts.test(key) || code === "KeyV");
    return isShortcut || code === "F5" || code === "F12" || (shiftKey && code === "Insert");
  },

  press(event) {
    if (Typing.takes(event)) return;
    if (!Keyboard.isForBrowser(event) && !Typing.needs(event)) event.preventDefault();
    if (event.code === "F11") return event.repeat || Canvas.toggleFullScreen();
    if (event.repeat) return Events.send("repeat", { text: Keyboard.held.get(event.code) });
    const plain = !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph");
    if (plain) Keyboard.label(event.code, event.key);
    Keyboard.held.set(event.code, Keyboard.meaningOf(event));
    Events.send("press", { text: Keyboard.held.get(event.code) });
  },

  release(event) {
    // macOS does not report the release of other keys while Command is down.
    for (const code of event.key === "Meta" ? [...Keyboard.held.keys()] : [event.code]) {
      Events.send("release", { text: Keyboard.held.get(code) });
      Keyboard.held.delete(code);
    }
  },

  open() {
    Events.listen(window, "keydown", Keyboard.press);
    Events.listen(window, "keyup", Keyboard.release);
    // Where a page may not ask for the layout, each key is learnt when it is first pressed.
    const learn = (layout) => layout.forEach((character, code) => Keyboard.label(code, character));
    navigator.keyboard?.getLayoutMap?.().then(learn, () => {});
  },
};
