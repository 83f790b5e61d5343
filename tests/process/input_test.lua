local check = require "check"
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

check.done()
