-- What a game is told when it calls `rt` wrongly.
local check = require "check"
local test, fails = check.test, check.fails

local function fails_in(part, source)
  fails(part, assert(load(source, "=game")))
end

test("an unknown name suggests the nearest real one, at the caller's line", function()
  fails_in(
    "game:2: rt: unknown field 'udpate' (did you mean 'update'?)",
    "\nfunction rt.udpate() end"
  )
  fails_in("unknown field 'load' (did you mean 'init'?)", "function rt.load() end")
  fails_in("unknown field 'physic' (did you mean 'physics'?)", "return rt.physic")
  fails_in("rt.gfx: unknown field 'rectangle' (did you mean 'rect'?)", "rt.gfx.rectangle()")
  fails_in("rt.fs: unknown field 'reed' (did you mean 'read'?)", "rt.fs.reed()")
  fails_in("rt.config: unknown option 'Title' (did you mean 'title'?)", "rt.config{ Title = 'a' }")
  fails_in("unknown key or action 'W' (did you mean 'w'?)", "rt.input.down('W')")
  fails_in("(did you mean 'enter'?)", "rt.input.down('return')")
  fails_in("(did you mean 'left_shift'?)", "rt.input.down('shift')")
  fails_in("(did you mean 'jump'?)", "rt.input.bind{ jump = 'space' } rt.input.down('jmup')")
end)

test("a wrong value is named", function()
  fails_in("rt: 'tick' can only be read", "rt.tick = 1")
  fails_in("'draw' must be a function, not a table", "rt.draw = {}")
  fails("'width' must be from 1 to 8192, not 0", rt.config, { width = 0 })
  fails("'height' must be a whole number, not 1.5", rt.config, { height = 1.5 })
  fails("'tick_rate' must be from 1 to 1000, not NaN", rt.config, { tick_rate = 0 / 0 })
  fails("'pixel_art' must be true or false, not 1", rt.config, { pixel_art = 1 })
  fails("each option needs a name", rt.config, { "Title" })
  fails("'player' must be from 1 to 4, not 5", rt.input.direction, 5)
  fails("'status' must be from 0 to 255", rt.quit, 256)
  fails("cannot restart before its first tick", rt.restart)
  fails("the first argument must be a function", rt.build, {})
  fails("must return a table or a world, not nil", rt.build, function() end)
  fails("drawing only works inside rt.draw", rt.gfx.rect, 0, 0, 1, 1)
end)

test("a binding with a bad key binds nothing", function()
  fails("unknown key 'spcae'", rt.input.bind, { first = "a", second = { "spcae" } })
  fails("unknown key or action 'first'", rt.input.down, "first")
end)

function rt.draw()
  test("drawing checks its arguments", function()
    fails("rt.gfx.rect: 'y' must be a number, not the string '2'", rt.gfx.rect, 1, "2", 3, 4)
    fails("'w' must be a number, not nil", rt.gfx.rect, 1, 2, nil, 4)
    fails("'x' must be a number within ±1e12, not inf", rt.gfx.circle, math.huge, 0, 1)
    fails("must be a colour such as", rt.gfx.clear, "red")
    fails("must be a colour such as", rt.gfx.clear, "#12345g")
    fails("3 or 4 numbers from 0 to 1", rt.gfx.clear, { 255, 0, 0 })
    fails("3 or 4 numbers from 0 to 1", rt.gfx.clear, { 1, 0 })
    fails("'text' must be a string or a number, not nil", rt.gfx.text, nil, 0, 0)
    fails(
      "unknown option 'colour' (did you mean 'color'?)",
      rt.gfx.text,
      "a",
      0,
      0,
      { colour = "#fff" }
    )
    fails("must be 'left', 'center' or 'right'", rt.gfx.text, "a", 0, 0, { align = "middle" })
  end)
  check.done()
end
