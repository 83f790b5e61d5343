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

test(
  "the keyboard is player 1's, and each pad its own player's",
  function()
    check.equal(
      each_tick(
        "1 press pad_a 2, 2 press w",
        "input.down('pad_a'), input.down('pad_a', 1), input.down('pad_a', 2), input.down('w', 1), input.down('w', 2)"
      ),
      "y n y n n, y n y y n"
    )
  end
)

check.done()
