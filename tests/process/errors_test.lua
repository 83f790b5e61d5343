-- Errors in a game that is being edited: none closes the window, and none loses the game.
local check = require "check"
local live = require "live"
local test = check.test

local COUNTER = [[
  local world = rt.physics.world()
  local wall = world:box{ x = 10, y = 0, w = 5, h = 5 }
  local count, SPEED = 0, 1
  -- more
  function rt.update()
    count = count + 1
    -- tick
  end
  --> count == rt.tick, SPEED, wall.x, #world:bodies(), LEAK, ("").leak
]]
local UNTOUCHED = "true 1 10.0 1 nil nil"

local function check_runs_on(game, expected)
  game:await_state()
  game:advance(3)
  game:shows(expected)
end

test("a source that does not load leaves the old game untouched, and the fix applies", function()
  for broken, message in pairs {
    ["if then"] = "main.lua:4: unexpected symbol near 'then'",
    ["wall.x = 99; world:box{ x = 0, y = 0, w = 1, h = 1 }; LEAK = 1; string.leak = 1; oops()"] = "main.lua:4: attempt to call a nil value (global 'oops')",
    ["function rt.init() error('in init') end"] = "main.lua:4: in init",
    ["function rt.reloaded() count = -1; error('in reloaded') end"] = "main.lua:4: in reloaded",
    ["rt.quit()"] = "main.lua: the new source quits while it loads",
  } do
    local game <close> = live.start(COUNTER)
    game:change("-- more", broken, "0, 1\n", "0, 2\n")
    game:await(message)
    check_runs_on(game, UNTOUCHED)
    game:edit(broken, "")
    game:shows("true 2 10.0 1 nil nil")
  end
end)

test("a failed tick is undone, and the fix resumes from it", function()
  local game <close> = live.start(COUNTER)
  local fault = "wall.x = 99; LEAK = 1; world:box{ x = 0, y = 0, w = 1, h = 1 }; local t; t.x = 1"
  game:change("-- tick", fault)
  game:await("main.lua:7: attempt to index a nil value (local 't')")
  check.equal(game:next_line(), "    7 | " .. fault)
  check.equal(game:next_line(), "  main.lua:7: in rt.update")
  game:change(fault, "if then")
  game:await("unexpected symbol")
  game:change("if then", "")
  game:await("reloaded")
  check_runs_on(game, UNTOUCHED)
end)

test("undoing runs the logged input forward, silently, when snapshots are far apart", function()
  local game <close> = live.launch({
    ["keys.replay"] = "3 press a\n9 release a\n12 press a",
    ["main.lua"] = [[
      local ballast, held, rolls = string.rep("x", 50e6), 0, 0
      local walker = coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield(i) end end)
      function rt.update()
        if rt.input.down("a") then held = held + 1 end
        rolls = rolls + math.random(100)
        print("tick " .. walker())
        if rt.tick == 20 then error("boom") end
      end
      function rt.draw() return ballast end
    ]],
  }, {
    arguments = {
      "--replay",
      "keys.replay",
      "--seed",
      "1",
      "--eval",
      "rt.tick, held, rolls, walker()",
    },
  })
  game:await("boom")
  local status, rest = game:stop()
  check.equal(status, 1)
  math.randomseed(1)
  local rolls = 0
  for _ = 1, 19 do
    rolls = rolls + math.random(100)
  end
  check.contains(rest, "\n19\t14\t" .. rolls .. "\t20\n")
  check.lacks(rest, "\ntick")
end)

test("an error in rt.draw pauses, and the fix resumes", function()
  local game <close> = live.start(COUNTER)
  game:change("--> count", "--> rt.gfx.rect(), count")
  game:await("main.lua:9: rt.gfx.rect: 'x' must be a number, not nil")
  game:change("rt.gfx.rect(), ", "")
  game:await("reloaded")
  check_runs_on(game, UNTOUCHED)
end)

test("an error in the very first load waits for the fix", function()
  local game <close> = live.launch((COUNTER:gsub("%-%- more", "require 'helper'")))
  game:await("module 'helper' not found")
  game:write("helper.lua", "error('not yet')")
  game:await("helper.lua:1: not yet")
  game:write("helper.lua", "return {}")
  check_runs_on(game, UNTOUCHED)
  check.equal(game:stop(), 0)
end)

local function check_recovers(place, fault, message, arguments)
  local game <close> = live.start(COUNTER, { arguments = arguments })
  game:change(place, fault)
  check.contains(game:await(message), place == "-- tick" and "main.lua:7:" or "main.lua:4:", fault)
  game:change(fault, "")
  game:await("reloaded")
  check_runs_on(game, UNTOUCHED)
end

test("an endless loop is stopped with its line, wherever it hides", function()
  for _, fault in ipairs {
    "while true do end",
    "coroutine.wrap(function() while true do end end)()",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "while true do pcall(function() while true do end end) end",
    "local function spin() while true do end end xpcall(spin, spin)",
    "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
    "string.find(('a'):rep(5000), '.-.-.-.-.-b')",
    "local _ <close> = setmetatable({}, { __close = function() while true do end end })",
  } do
    check_recovers("-- tick", fault, "an endless loop", { "--watchdog", "0.25" })
  end
  check_recovers("-- more", "while true do end", "stopped after 2 s")
end)

test("runaway recursion and allocation are errors", function()
  local arguments = { "--memory", "64", "--watchdog", "30" }
  check_recovers(
    "-- tick",
    "local function f() return 1 + f() end f()",
    "stack overflow",
    { "--watchdog", "30" }
  )
  check_recovers(
    "-- tick",
    "local function f() string.gsub('a', 'a', f) end f()",
    "stack overflow",
    arguments
  )
  check_recovers(
    "-- tick",
    "LEAK = {} while true do LEAK[#LEAK + 1] = {} end",
    "out of memory",
    arguments
  )
  check_recovers(
    "-- tick",
    "while true do world:circle{ x = 0, y = 0, r = 1 } end",
    "memory",
    arguments
  )
  check_recovers(
    "-- more",
    "local s = 'x' while true do s = s .. s end",
    "out of memory",
    arguments
  )
end)

test("a game that has slowly filled its memory can still be fixed", function()
  local game <close> = live.launch(
    [[
    local hoard = {}
    function rt.update() hoard[#hoard + 1] = string.rep("x", 1e6) end
    --> #hoard > 3
  ]],
    { arguments = { "--memory", "8" } }
  )
  game:await("out of memory")
  game:change('hoard[#hoard + 1] = string.rep("x", 1e6)', "")
  game:await("reloaded")
  check_runs_on(game, "true")
end)

test("the window closes while a script is stuck, whatever the watchdog's limit", function()
  for _, fault in ipairs { "while true do end", "string.find(('a'):rep(5000), '.-.-.-.-.-b')" } do
    local game <close> = live.launch(
      "function rt.update() io.stderr:write('stuck\\n') " .. fault .. " end",
      { arguments = { "--watchdog", "1000" } }
    )
    game:await("stuck")
    check.equal(game:stop(), 0)
  end
end)

test("rt.restart starts from scratch with the saved source", function()
  local game <close> = live.start [[
    local START = 1
    local lives = START
    function rt.update() lives = lives + 1 end
    --> START
  ]]
  game:advance(5)
  game:change(
    "--> START",
    "function rt.reloaded() rt.restart() end print('loaded at ' .. rt.tick)\n--> lives - rt.tick",
    "= 1",
    "= 5"
  )
  game:await("loaded at 0")
  game:next_line()
  game:shows("5")
end)

check.done()
