local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

-- What `expression` gives in each tick of the replay.
local function each_tick(replay, expression, setup)
  local source = string.format(
    "%s\nlocal input = rt.input\nfunction rt.update() print(%s) end",
    setup or "",
    expression
  )
  local result =
    shell.headless({ ["main.lua"] = source, keys = (replay:gsub(", ", "\n")) }, "--replay", "keys")
  check.equal(result.err, "")
  return (
    result.out:gsub("\t", " "):gsub("\n$", ""):gsub("\n", ", "):gsub("true", "y"):gsub("false", "n")
  )
end

test("a key is pressed once, held, and released once", function()
  local states = "input.pressed('a'), input.down('a'), input.released('a')"
  check.equal(
    each_tick("1 press a, 2 press a, 3 release a, 4 release a", states),
    "y y n, n y n, n n y, n n n"
  )
  check.equal(each_tick("1 press a, 1 release a, 2 press b", states), "y n y, n n n")
end)

test("a direction counts once, opposites cancel, and a diagonal is as fast", function()
  check.equal(
    each_tick("1 press d, 2 press right, 3 press a, 4 press pad_up", "input.direction()"),
    "1.0 0.0, 1.0 0.0, 0.0 0.0, 0.0 -1.0"
  )
  local length = "function length(x, y) return math.sqrt(x * x + y * y) end"
  check.equal(
    each_tick("1 press d, 1 press s", "length(input.direction()), input.direction()", length),
    "1.0 0.70710678118655 0.70710678118655"
  )
end)

test("an action is any of its keys, and shadows a key except inside a binding", function()
  local bind = "rt.input.bind{ jump = { 'space', 'pad_a' }, space = 'x' }"
  check.equal(
    each_tick(
      "1 press space, 2 press pad_a, 3 release space, 4 release pad_a, 5 press x",
      "input.down('jump'), input.released('jump'), input.down('space')",
      bind
    ),
    "y n n, y n n, y n n, n y n, n n y"
  )
  check.equal(
    each_tick("1 press q, 2 press space, 3 release q", "input.axis('q', 'jump')", bind),
    "-1.0, 0.0, 1.0"
  )
end)

test("the keyboard is player 1's, and each pad its own player's", function()
  check.equal(
    each_tick(
      "1 press pad_a 2, 2 press w",
      "input.down('pad_a'), input.down('pad_a', 1), input.down('pad_a', 2), input.down('w', 1), input.down('w', 2)"
    ),
    "y n y n n, y n y y n"
  )
end)

test("a stick is still within its dead zone, and rises evenly to a length of 1", function()
  local moves = "1 stick left 0.1 -0.1, 2 stick left 0.6 0, 3 stick left 1 1, 4 stick left 0 0"
  local shown = "('%.3f %.3f'):format(input.direction()), ('%.3f'):format(input.stick('left'))"
  check.equal(
    each_tick(moves, shown),
    "0.000 0.000 0.000, 0.500 0.000 0.500, 0.707 0.707 0.707, 0.000 0.000 0.000"
  )
  local right = "input.stick('right', 1), (input.stick('right', 2)), input.direction()"
  check.equal(
    each_tick("1 stick right 0.1 0 2", right, "rt.config{ dead_zone = 0 }"),
    "0.0 0.1 0.0 0.0"
  )
end)

test("sticks and triggers are keys too, which a trembling thumb presses once", function()
  local bind =
    "rt.input.bind{ fire = { 'x', 'pad_right_trigger' }, right = 'pad_left_stick_right' }"
  check.equal(
    each_tick(
      "1 trigger right 0.6, 2 trigger right 0.45, 3 trigger right 0.6, 4 trigger right 0, 5 press x",
      "input.pressed('fire'), input.down('fire'), ('%.1f'):format(input.strength('fire'))",
      bind
    ),
    "y y 0.5, n y 0.3, n y 0.5, n n 0.0, y y 1.0"
  )
  check.equal(
    each_tick("1 stick left 0.6 0", "('%.1f'):format(input.axis('a', 'right'))", bind),
    "0.5"
  )
end)

test("unplugging a pad lets go of all that it held", function()
  check.equal(
    each_tick(
      "1 plug 2, 2 press pad_a 2, 2 stick left 1 0 2, 3 unplug 2",
      "input.has_pad(1), input.has_pad(2), input.released('pad_a'), (input.direction())"
    ),
    "n y n 0.0, n y n 1.0, n n y 0.0"
  )
end)

test("the wheel and typed text last one tick", function()
  check.equal(
    each_tick("1 wheel 0 -1, 1 wheel 0.5 -2, 2 press a", "input.pressed('wheel_up'), input.wheel()"),
    "y 0.5 -3.0, n 0.0 0.0"
  )
  local long = ("汉字"):rep(20)
  check.equal(
    each_tick(
      '1 text Ann Lee # a name, 2 compose "ni", 3 press a, 4 text "#\\"' .. long .. '", 5 press b',
      "table.concat({ input.text() }, '|')"
    ),
    'Ann Lee|, |ni, |ni, #"' .. long .. "|, |"
  )
end)

test("keys lists what went down in this tick", function()
  check.equal(
    each_tick(
      "1 press pad_b 2, 1 press mouse_left, 1 press z, 2 wheel 0 1, 2 trigger left 1, 3 release z",
      "table.concat(input.keys(), '+') .. '|' .. table.concat(input.keys(2), '+')"
    ),
    "z+mouse_left+pad_b|z+mouse_left+pad_b, wheel_down+pad_left_trigger|wheel_down, |"
  )
end)

test("a held key repeats when the system says, and a pad's by the clock", function()
  check.equal(
    each_tick("1 repeat a, 2 press a, 4 repeat a, 5 release a", "input.repeated('a'), input.pressed('a')"),
    "n n, y y, n n, y n, n n"
  )
  check.equal(
    each_tick(
      "1 stick left 0 1 2, 14 stick left 0 0 2, 15 end",
      "input.repeated('next', 2) and rt.tick or input.repeated('next', 1)",
      "rt.config{ tick_rate = 20 } rt.input.bind{ next = 'pad_left_stick_down' }"
    ):gsub(", n", ""),
    "1, 9, 11, 13"
  )
end)

test("labels follow the layout, from the load onwards", function()
  check.equal(
    each_tick(
      'label w "Z", 1 end, 2 label w "Ц", 3 label w ""',
      "at_load, input.label('go')",
      "rt.input.bind{ go = { 'w', 'up' } } local at_load = rt.input.label('w')"
    ),
    "Z Z, Z Ц, Z W"
  )
  local names = "'slash', 'left_bracket', '0', 'left_shift', 'f1', 'pad_a', 'pad_left_trigger', 'none'"
  check.equal(
    each_tick("1 end", "labels(" .. names .. ")", [[rt.input.bind{ none = {} }
      local function labels(name, ...) return name and rt.input.label(name) .. "|" .. labels(...) or "" end]]),
    "/|[|0|Left Shift|F1|Pad A|Left Trigger||"
  )
end)

local TWO = [[
  rt.input.bind{ jump = { "space", "pad_a" } }
  rt.input.bind({ left = "a", right = "d" }, 1)
  rt.input.bind({ left = "left", right = "right", jump = { "enter", "pad_b" }, wave = "q" }, 2)]]

test("two players share a keyboard", function()
  check.equal(
    each_tick(
      "1 press enter, 2 press space, 3 press pad_a 2, 4 press pad_b 2, 5 press pad_a 3",
      "input.pressed('jump', 1), input.pressed('jump', 2), input.pressed('jump', 3), input.pressed('jump')",
      TWO
    ),
    "n y n y, y n n y, n n n n, n y n y, n n y y"
  )
  check.equal(
    each_tick("1 press right, 2 press a", "input.direction(1), (input.direction(2)), input.down('wave', 1)", TWO),
    "0.0 1.0 n, -1.0 1.0 n"
  )
  check.contains(shell.headless(TWO .. " rt.input.down('wove')").err, "(did you mean 'wave'?)")
end)

test("one player has the keyboard and another the first pad", function()
  check.equal(
    each_tick(
      "1 stick left 1 0, 1 press pad_a, 1 press a",
      "input.has_pad(1), input.has_pad(2), input.down('pad_a', 1), input.down('pad_a', 2),"
        .. "input.direction(1), input.direction(2), (input.stick('left', 2))",
      "rt.input.use_pad(1, 2) rt.input.use_pad(1, 2)"
    ),
    "n y n y -1.0 1.0 1.0"
  )
end)

test("bindings gives a copy that can be saved and bound again", function()
  local files = {
    ["keys.lua"] = "return { fire = 'x' }",
    ["main.lua"] = TWO .. [[
      rt.input.bind(require "keys")
      rt.input.bindings(2).jump[1] = "z"
      rt.save.write("keys", rt.input.bindings(2))
      rt.input.bind(rt.save.read("keys"), 3)
      print(rt.input.bindings(3).jump[1], rt.input.bindings(3).fire[1], rt.input.bindings().jump[1], rt.input.bindings().wave)]],
  }
  check.equal(shell.headless(files, "--ticks", "0").out, "enter\tx\tspace\tnil\n")
end)

test("a reload changes a player's bindings, and keeps those that the player chose", function()
  local game <close> = live.start(TWO .. [[

    --play rt.input.bind({ left = "j" }, 1) rt.input.use_pad(1, 2)
    --> rt.input.label("jump", 2), rt.input.bindings(1).left[1], rt.input.bindings(1).right[1]
  ]])
  game:edit('"enter"', '"tab"', 'right = "d"', 'right = "l"')
  game:shows("Tab j l")
end)

test("fingers are listed in the order of landing, and the first is the mouse", function()
  local show = [[local function show()
    local text = ""
    for _, t in ipairs(rt.input.touches()) do
      text = text .. ("%d@%g:%g%s%s/"):format(t.id, t.x, t.y, t.pressed and "+" or "", t.released and "-" or "")
    end
    return text
  end]]
  check.equal(
    each_tick(
      "1 touch 2 10 20, 2 touch 1 5 6, 2 touch 2 11 20, 3 lift 2, 4 touch 1 7 6, 5 lift 1, 5 touch 3 1 1, 5 lift 3, 6 lift 9",
      "show(), input.down('mouse_left'), input.pressed('mouse_left'), (input.mouse())",
      show
    ),
    "2@10:20+/ y y 10.0, 2@11:20/1@5:6+/ y n 11.0, 2@11:20-/1@5:6/ n n 11.0, 1@7:6/ n n 11.0, "
      .. "1@7:6-/3@1:1+-/ n y 1.0,  n n 1.0"
  )
end)

test("the clipboard holds what the replay or the game last put there", function()
  check.equal(
    each_tick(
      "1 end, 2 clipboard theirs, 3 press c, 5 clipboard theirs",
      "use()",
      "local function use() if rt.input.pressed('c') then rt.input.clipboard('ours') end return rt.input.clipboard() end"
    ),
    ", theirs, ours, ours, theirs"
  )
  for code, message in pairs {
    ["rt.input.clipboard()"] = "it cannot be used before the game's first tick",
    ["function rt.update() rt.input.clipboard('\\xff') end"] = "'text' must be UTF-8",
    ["function rt.update() rt.input.clipboard(('x'):rep(2^20 + 1)) end"] = "longer than the limit of 1 MiB",
  } do
    check.contains(shell.headless(code, "--ticks", "1").err, message)
  end
end)

test("rt.focused and rt.closing come before the update, and rt.closing may refuse", function()
  local callbacks = [[function rt.focused(has) print("focus", has) end
    function rt.closing() print("close") return rt.tick < 4 end]]
  check.equal(
    each_tick("1 focus, 2 blur, 3 focus, 3 blur, 3 close, 4 close, 9 end", "rt.tick", callbacks),
    "1, focus n, 2, focus y, focus n, close, 3, close"
  )
  check.equal(each_tick("2 close, 9 end", "rt.tick"), "1")
  local failed = shell.headless({ ["main.lua"] = "function rt.closing() error('no') end", keys = "1 close" }, "--replay", "keys")
  check.contains(failed.err, "in rt.closing")
  check.equal(failed.status, 1)
end)

test("closing the window calls rt.closing, even after a slow tick, and the recording holds it", function()
  local game <close> = live.launch(
    [[function rt.update()
        if rt.tick > 1 then return end
        io.stderr:write("busy\n")
        local start = os.clock()
        repeat until rt.args[1] or os.clock() > start + 0.4
      end
      function rt.closing() print("saved") return true end]],
    { arguments = { "--record", "a.replay" } }
  )
  game:await("busy")
  local status, rest = game:stop() -- By a signal, which cannot be refused.
  check.equal(status .. rest, "0saved\n")
  check.equal(game.folder:run("main.lua", "--headless", "--replay", "a.replay", "--", "quick").out, "saved\n")
end)

test("defining rt.quit, as in LÖVE, gets one warning that names rt.closing", function()
  local result = shell.headless("\nfunction rt.quit() end", "--ticks", "3")
  check.equal(
    result.err .. result.status,
    "main.lua:2: warning: rt.quit is the function that ends the game, and this replaces it. "
      .. "To run code when the window closes, define rt.closing\n0"
  )
end)

test("the manual's text field erases for as long as Backspace is held", function()
  local example = shell.read(shell.project .. "/docs/input.md"):match("## Typing%s+```lua\n(.-)```")
  local keys = '1 text "Zoë K"\n2 press backspace\n3 repeat backspace\n4 repeat backspace\n5 clipboard "e"\n5 press left_ctrl\n5 press v'
  check.equal(shell.headless({ ["main.lua"] = example, keys = keys }, "--replay", "keys", "--eval", "name").out, "Zoe\n")
end)

test("the sample of version 2 plays, and recording it again keeps every line", function()
  local sample = shell.read(shell.project .. "/tests/data/version2.replay")
  local folder <close> = shell.folder {
    keys = sample,
    ["main.lua"] = [[local input = rt.input
      print(input.label("w"), rt.save.list()[2])
      function rt.focused(has) print(has) end
      function rt.closing() print(input.label("q"), #input.clipboard(), #select(2, input.text())) end
      function rt.update() if input.repeated("a") then print(rt.tick, #input.touches()) end end]],
  }
  local result = folder:run("main.lua", "--headless", "--replay", "keys", "--record", "again")
  check.equal(result.err .. result.out, "Z\tslot 2\n1\t0\n3\t1\nfalse\ntrue\nЙ\t45\t48\n")
  local again = shell.read(folder.path .. "/again")
  for line in sample:gmatch("[^\n]+") do
    check.contains("\n" .. again, "\n" .. line .. "\n")
  end
end)

test("a wrong line of the newer kinds says what it needs", function()
  for line, message in pairs {
    ["1 touch 11 0 0"] = "'touch' needs a finger from 1 to 10",
    ["1 lift"] = "'lift' needs a finger",
    ['1 label space "x"'] = "'label' needs a key that types a character",
    ['label w "much too long"'] = "'label' needs a key that types a character, and up to 7 bytes",
    ["saves a b"] = "'saves' needs each name in double quotes",
    ["version 3"] = "this is a version 3 replay; this runtime reads up to version 2",
  } do
    check.contains(shell.headless({ ["main.lua"] = "", keys = line }, "--replay", "keys").err, "keys:1: " .. message)
  end
end)

test("a scene learns that it is covered and uncovered, but not when all are left", function()
  local result = shell.headless([[
    local scenes, game = rt.scenes(), {}
    for _, name in ipairs { "covered", "uncovered", "leave" } do game[name] = function(_, ...) print(name, ...) end end
    scenes:push(game) scenes:push { covered = true } scenes:push {} scenes:pop() scenes:pop("chosen")
    scenes:push {} scenes:switch {}]], "--ticks", "0")
  check.equal(result.err .. result.out, "covered\nuncovered\tchosen\ncovered\nleave\n")
end)

check.done()
