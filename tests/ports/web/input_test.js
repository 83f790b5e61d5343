// Keys, the mouse, fingers, pads, typing, the clipboard and the focus.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { project, assert, test, publish, visit, play } = require("./stage");

// Prints what it is given. F7 turns typing on, F8 copies, and F9 shakes the second player's pad.
const ECHO = `
  rt.config{ width = 200, height = 150 }
  local input, said, down, typing = rt.input, {}, {}, false
  local function say(kind, ...)
    local line = table.concat({ kind, ... }, " ")
    if said[kind] ~= line then print(line) end
    said[kind] = line
  end
  local function numbers(x, y) return ("%g %g"):format(x + 0.0, y + 0.0) end
  function rt.focused(has_focus) print(has_focus and "focus" or "blur") end
  function rt.update()
    for _, key in ipairs(input.keys()) do
      print("down " .. key)
      say("label", key, input.label(key))
      down[key] = true
    end
    for key in pairs(down) do
      if not input.down(key) then down[key] = print("up " .. key) end
    end
    if input.repeated("x") and not input.pressed("x") then print "repeat x" end
    say("mouse", numbers(input.mouse()))
    say("wheel", numbers(input.wheel()))
    say("pad", tostring(input.has_pad(1)), tostring(input.has_pad(2)))
    say("stick", numbers(input.stick("right", 2)), input.strength("pad_right_trigger", 2))
    local fingers = {}
    for i, finger in ipairs(input.touches()) do fingers[i] = numbers(finger.x, finger.y) end
    say("fingers", table.unpack(fingers))
    typing = typing or input.pressed("f7")
    if typing then
      local typed, composing = input.text(10, 10)
      if typed ~= "" then print("typed " .. typed) end
      say("composing", composing)
    end
    if input.pressed("v") and input.down("left_ctrl") then print("pasted " .. input.clipboard()) end
    if input.pressed("f8") then input.clipboard("from the gäme") end
    if input.pressed("f9") then input.rumble(0.5, 2, 2) end
  end`;

let echo;
async function playEcho(options) {
  const page = await play((echo ??= publish(ECHO)).url, options);
  return [page, await page.context().newCDPSession(page)];
}

test("every key arrives under the name that the manual gives it", async () => {
  const [page] = await playEcho();
  const names = {
    KeyA: "a", Digit0: "0", ArrowLeft: "left", Space: "space", Enter: "enter", Escape: "escape",
    Tab: "tab", Backspace: "backspace", Insert: "insert", Delete: "delete", Home: "home", End: "end",
    PageUp: "page_up", PageDown: "page_down", Minus: "minus", Equal: "equals", Comma: "comma",
    BracketLeft: "left_bracket", BracketRight: "right_bracket", Backslash: "backslash",
    IntlBackslash: "iso_backslash", Semicolon: "semicolon", Quote: "apostrophe", Slash: "slash",
    Backquote: "grave", Period: "period", ShiftLeft: "left_shift", ControlRight: "right_ctrl",
    AltLeft: "left_alt", MetaRight: "right_super", F1: "f1", F10: "f10", CapsLock: "caps_lock",
    NumLock: "num_lock", ScrollLock: "scroll_lock", PrintScreen: "print_screen", Pause: "pause",
    ContextMenu: "menu", Numpad7: "keypad_7", NumpadAdd: "keypad_plus", NumpadEnter: "keypad_enter",
    NumpadSubtract: "keypad_minus", NumpadMultiply: "keypad_multiply",
    NumpadDivide: "keypad_divide", NumpadDecimal: "keypad_period",
  };
  await page.evaluate((codes) => {
    for (const code of codes) dispatchEvent(new KeyboardEvent("keydown", { code, key: "Unidentified" }));
  }, Object.keys(names));
  await page.keyboard.press("z");
  while (!page.printed.includes("up z")) await page.waitForTimeout(5);
  assert.deepEqual(Object.values(names).filter((name) => !page.printed.includes(`down ${name}`)), []);
});

test("keys go by their places, repeat, and are let go with the focus", async () => {
  const [page, devtools] = await playEcho();
  const press = (code, key) => devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code, key });
  await press("KeyW", "ц");
  await page.expect("down w", "label w Ц");
  await press("CapsLock", "Escape");
  await page.expect("down escape");
  await page.keyboard.down("x");
  await page.expect("down x");
  await page.keyboard.down("x");
  await page.expect("repeat x");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.expect("blur", "up w");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.expect("focus");

  // A hidden tab has no frames, yet the game hears of it.
  await page.evaluate(async () => {
    const last = new Promise(requestAnimationFrame);
    window.requestAnimationFrame = () => {};
    await last;
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await page.expect("blur");
});

test("the mouse and fingers are in the game's pixels", async () => {
  const [page, devtools] = await playEcho({ hasTouch: true });
  await page.mouse.move(100, 60);
  await page.expect("mouse 50 30");
  await page.mouse.down();
  await page.expect("down mouse_left");
  await page.mouse.down({ button: "right" });
  await page.expect("down mouse_right");
  await page.mouse.up();
  await page.expect("up mouse_left");
  await page.mouse.wheel(0, 200);
  await page.expect("down wheel_down", "wheel 0 2");

  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { id: 1, x: 20, y: 40 });
  await page.expect("down mouse_left", "fingers 10 20");
  await touch("touchStart", { id: 1, x: 20, y: 40 }, { id: 2, x: 200, y: 100 });
  await touch("touchMove", { id: 1, x: 80, y: 40 }, { id: 2, x: 200, y: 100 });
  await page.expect("fingers 40 20 100 50");
  await touch("touchEnd");
  await page.expect("fingers");
});

// Chromium cannot be given a gamepad, so these stand in for those of the Gamepad API.
test("pads keep their players, and have sticks, triggers and rumble", async () => {
  const prepare = () => {
    const pad = (index) => ({
      index, connected: true, axes: [0, 0, 0, 0],
      buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
      vibrationActuator: {
        playEffect: async (_, effect) => console.log(`rumble ${index} ${effect.strongMagnitude} ${effect.duration}`),
      },
    });
    window.pads = [null, pad(1), null, pad(3)];
    navigator.getGamepads = () => pads;
  };
  const [page] = await playEcho({ prepare });
  await page.expect("pad true true");
  await page.evaluate(() => (pads[1].buttons[14].pressed = true));
  await page.expect("down pad_left");
  await page.evaluate(() => (pads[1] = null));
  await page.expect("up pad_left", "pad false true");
  await page.evaluate(() => ((pads[3].axes[3] = -1), (pads[3].buttons[7].value = 1)));
  await page.expect("stick 0 -1 1.0");
  await page.keyboard.press("F9");
  await page.expect("rumble 3 0.5 2000");
});

test("text comes from keys and input methods, and the clipboard works both ways", async () => {
  const [page, devtools] = await playEcho();
  await page.keyboard.press("F7");
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await page.keyboard.press("Shift+A");
  await page.expect("down a", "typed A");
  await devtools.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await page.expect("composing にほ");
  await devtools.send("Input.insertText", { text: "日本" });
  await page.expect("typed 日本", "composing ");

  await page.keyboard.press("F8");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.expect("down f8");
  while ((await page.evaluate(() => navigator.clipboard.readText())) !== "from the gäme") continue;
  await page.evaluate(() => navigator.clipboard.writeText("from elsewhere"));
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.expect("pasted from elsewhere");
  assert.deepEqual(page.printed.filter((line) => line.startsWith("typed")), []);
});

test("sound starts at the first key, with each stretch right after the last", async () => {
  // Reports the loudest sample of each stretch that follows another without a gap.
  const prepare = () => {
    const { start } = AudioBufferSourceNode.prototype;
    let end;
    AudioBufferSourceNode.prototype.start = function (when) {
      const loud = Math.max(...this.buffer.getChannelData(0)) > 0.05;
      console.log(loud && Math.abs(when - end) < 1e-9 ? "heard" : "scheduled");
      end = when + this.buffer.duration;
      start.call(this, when);
    };
  };
  const tone = fs.readFileSync(path.join(project, "tests/lua/data/sounds/tone.ogg"));
  const { url } = publish(`
    rt.audio.music("tone.ogg"):play{ loop = true }
    function rt.update() if rt.tick == 20 then print "waited" end end`, { "tone.ogg": tone });
  const page = await visit(url, { prepare }); // `play` would count as a gesture.
  while (!page.printed.includes("waited")) await page.waitForTimeout(5);
  assert.deepEqual(page.printed, ["waited"]);
  await page.keyboard.press("a");
  await page.expect("heard", "heard", "heard");
});
