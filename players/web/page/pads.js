// Gamepads. A browser reveals one only after one of its buttons has been pressed.

const Pads = {
  // By their numbers in the Gamepad API's standard layout, in which the triggers are buttons.
  BUTTONS: [
    "a", "b", "x", "y", "left_shoulder", "right_shoulder", null, null, "back", "start",
    "left_stick", "right_stick", "up", "down", "left", "right", "guide",
  ],
  LEFT_TRIGGER: 6,
  RIGHT_TRIGGER: 7,

  // For each player, null or their pad: its `index` in the browser, and the buttons `pressed`.
  players: [null, null, null, null],

  // It throws in a frame that is denied gamepads.
  all() {
    try {
      return [...navigator.getGamepads()].filter((pad) => pad?.connected);
    } catch {
      return [];
    }
  },

  read(pad, number) {
    const { pressed } = Pads.players[number];
    Pads.BUTTONS.forEach((name, i) => {
      const down = Boolean(pad.buttons[i]?.pressed);
      if (!name || down === Boolean(pressed[i])) return;
      pressed[i] = down;
      Events.send(down ? "press" : "release", { number, text: `pad_${name}` });
      if (down) Sound.wake();
    });
    const { axes, buttons } = pad;
    Events.send("left_stick", { number, x: axes[0], y: axes[1] });
    Events.send("right_stick", { number, x: axes[2], y: axes[3] });
    const [x, y] = [Pads.LEFT_TRIGGER, Pads.RIGHT_TRIGGER].map((i) => buttons[i]?.value);
    Events.send("triggers", { number, x, y });
  },

  poll() {
    const pads = Pads.all();
    Pads.players.forEach((player, number) => {
      if (!player || pads.some((pad) => pad.index === player.index)) return;
      Pads.players[number] = null;
      Events.send("unplug", { number });
    });
    for (const pad of pads) {
      let number = Pads.players.findIndex((player) => player?.index === pad.index);
      if (number < 0 && (number = Pads.players.indexOf(null)) >= 0) {
        Pads.players[number] = { index: pad.index, pressed: [] };
        Events.send("plug", { number });
      }
      if (number >= 0) Pads.read(pad, number);
    }
  },

  rumble(number, strength, seconds) {
    const pad = Pads.all().find(({ index }) => index === Pads.players[number]?.index);
    const effect = { duration: seconds * 1000, strongMagnitude: strength, weakMagnitude: strength };
    pad?.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
  },
};
