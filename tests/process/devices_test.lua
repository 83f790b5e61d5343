-- Layouts, auto-repeat, the clipboard, the focus and the screensaver, in a real window.
local check = require "check"
local display = require "display"
local shell = require "shell"
local test, xdotool = check.test, display.xdotool

local function on_display(command)
  return shell.must("env " .. display.variables .. " " .. command)
end

local function open(source, layout, ...)
  on_display("setxkbmap -option '' " .. (layout or "us"))
  return display.open(source, "main.lua", nil, ...)
end

local function await_state(game, state)
  local deadline = game.tick + 600
  while game.state ~= state and game.tick < deadline do
    game:await_state()
  end
  game:shows(state)
end

-- Plays the recording headless, and expects the same last state and no divergence.
local function check_replays(game)
  local state = game.state
  check.equal(game:stop(), 0)
  local result = game.folder:run("main.lua", "--headless", "--replay", "a.replay")
  check.equal(result.err .. result.out:match("=%d+\t([^\n]*)\n$"):gsub("\t", " "), state)
end

-- X numbers keys by their position.
local CAPS_LOCK, V = "66", "55"

local function copy(text)
  -- xclip stays behind, to hand the text over, until the display closes.
  on_display("sh -c " .. shell.quote("printf %s " .. shell.quote(text) .. " | xclip -selection clipboard >/dev/null 2>&1"))
end

test("labels are those of the layout, when the game loads and after it changes", function()
  local game <close> = open(
    "local label = rt.input.label local first = label('w')\n--> first, label('w'), label('semicolon'), label('left_bracket'), label('equals')",
    "fr",
    "--record",
    "a.replay"
  )
  game:shows("Z Z M ^ =") -- The circumflex is a dead key, as the German acute is.
  on_display("setxkbmap de")
  xdotool("key 65")
  await_state(game, "Z W Ö Ü ´")
  on_display("setxkbmap ru")
  xdotool("key 65")
  await_state(game, "Z Ц Ж Х =")
  check_replays(game)
end)

test("with Caps Lock and Escape swapped, escape can be pressed", function()
  local game <close> = open(
    "local last = '-' function rt.update() last = rt.input.keys()[1] or last end\n--> last",
    "-option caps:swapescape us"
  )
  xdotool("key " .. CAPS_LOCK)
  await_state(game, "escape")
end)

test("on a Russian layout Ctrl+V pastes, in the console and in a game, and types no letter", function()
  local game <close> = open(
    [[local text = ">"
      function rt.update()
        text = text .. rt.input.text()
        if rt.input.down("left_ctrl") and rt.input.pressed("v") then text = text .. rt.input.clipboard() end
      end
      --> text]],
    "ru"
  )
  copy("40 + 2")
  xdotool("keydown 37 key " .. V .. " sleep 0.2 keyup 37 key " .. V)
  await_state(game, ">40 + 2м")
  xdotool("key F2")
  display.await_pixels(game, 400, 242, "#475569")
  xdotool("keydown 37 key " .. V .. " keyup 37 key Return")
  check.equal(game:await("> "), "> 40 + 2")
end)

test("a held key repeats, the clipboard goes both ways, and the recording holds only what was read", function()
  local game <close> = open(
    [[local repeats, got = 0, "-"
      function rt.update()
        if rt.input.repeated("backspace") then repeats = math.min(repeats + 1, 4) end
        if rt.input.pressed("p") then got = rt.input.clipboard() end
        if rt.input.pressed("c") then rt.input.clipboard("счёт 12") got = got .. "+" .. rt.input.clipboard() end
      end
      --> repeats, got]],
    nil,
    "--record",
    "a.replay"
  )
  copy("a password")
  xdotool("keydown BackSpace")
  await_state(game, "4 -")
  local long = ("a level's code "):rep(5)
  copy(long)
  xdotool("keyup BackSpace key p")
  await_state(game, "4 " .. long)
  xdotool("key c")
  await_state(game, "4 " .. long .. "+счёт 12")
  check.equal(on_display("xclip -o -selection clipboard"), "счёт 12")
  check_replays(game)
  check.lacks(shell.read(game:path("a.replay")), "password")
end)

test("the pointer's position is current after the window changes size or moves", function()
  local game <close> = open("rt.config{ width = 400, height = 300 }\n--> rt.input.mouse()")
  xdotool("windowmove --sync " .. game.window .. " 100 100 mousemove 220 190")
  await_state(game, "120.0 90.0")
  xdotool("windowsize --sync " .. game.window .. " 800 600")
  await_state(game, "60.0 45.0")
  xdotool("windowmove --sync " .. game.window .. " 20 10")
  await_state(game, "100.0 90.0")
end)

test("rt.focused follows the window's focus, and replays", function()
  local game <close> = open(
    "local seen = '>' function rt.focused(has) seen = seen .. (has and '+' or '-') end\n--> seen:sub(-2)",
    nil,
    "--record",
    "a.replay"
  )
  local _ <close> = display.open("rt.config{ title = 'Other' }\n--> 1", "Other")
  repeat
    game:await_state()
  until game.state:find("%-$")
  xdotool("windowfocus --sync " .. game.window)
  await_state(game, "-+")
  check_replays(game)
end)

test("the screensaver is held off only in play", function()
  local game <close> = open("--> 1")
  -- Whether an X screensaver that is due after a second does come on.
  local function saver_starts()
    on_display("xset s noblank s 1 s reset")
    shell.sleep(1.5)
    local _, _, pixel = display.grab(game)
    on_display("xset s off s reset")
    return pixel(400, 300) ~= "#ff0000"
  end
  game:edit("--> 1", "function rt.draw() rt.gfx.clear('#f00') print('=' .. rt.tick, 1) end")
  check.equal(saver_starts(), false)
  xdotool("key F6")
  check.equal(saver_starts(), true)
end)

display.close()
check.done()
