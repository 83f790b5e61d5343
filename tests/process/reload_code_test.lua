-- Reloading functions: wherever they are held, and whenever they were made.
local check = require "check"
local live = require "live"
local test = check.test

test("callbacks and local functions are edited, added and deleted", function()
  local game <close> = live.start [[
    local count, word = 0, ""
    local function say() return "old" end
    function rt.update() count = count + 1; word = say() end
    --> word
  ]]
  check.equal(game:edit('"old"', '"new"'), "reloaded: new code in say")
  game:shows("new")
  game:edit(
    "function rt.update() count = count + 1; word = say() end",
    "local MARK = '!'\nfunction rt.update() count = count + 1; word = say() .. MARK end"
  )
  game:shows("new!")
  game:edit("--> word", "--> count")
  game:edit("function rt.update() count = count + 1; word = say() .. MARK end", "")
  local stopped = game.state
  game:advance(3)
  game:shows(stopped)
end)

test("a module's functions change wherever they are held", function()
  local game <close> = live.start {
    ["lib/util.lua"] = "local util, calls = {}, 0\nfunction util.damage() calls = 1 return 10 end\nreturn util",
    ["main.lua"] = 'local util = require "lib.util"\nlocal damage = util.damage\n--> damage(), util.damage()',
  }
  game:edit("lib/util.lua", "10", "25")
  game:shows("25 25")
  game:write("extra.lua", "return { bonus = 1 }")
  game:edit("--> damage()", 'local extra = require "extra"\n--> extra.bonus')
  game:shows("1 25")
  game:edit("extra.lua", "1", "2")
  game:shows("2 25")
end)

test("a module that was missing, and then broken, applies once it is whole", function()
  local game <close> = live.start "local n = 1\n--play n = 2\n--> n"
  game:change("--> n", 'local extra = require "deep.down.extra"\n--> n, extra.word')
  game:await("module 'deep.down.extra' not found")
  game:write("deep/down/extra.lua", "return { word = }")
  game:await("deep/down/extra.lua:1: unexpected symbol")
  game:write("deep/down/extra.lua", "return { word = 'here' }")
  game:await("reloaded")
  game:advance(2)
  game:shows("2 here")
end)

test("instances made before and after earlier reloads all get a new method", function()
  local game <close> = live.start [[
    local Enemy = {}
    Enemy.__index = Enemy
    function Enemy.new() return setmetatable({}, Enemy) end
    function Enemy:cry() return "a" end
    local all = { Enemy.new() }
    function rt.reloaded() all[#all + 1] = Enemy.new() end
    local function cries() local s = "" for _, e in ipairs(all) do s = s .. e:cry() end return s end
    --play all[2] = Enemy.new()
    --> cries()
  ]]
  game:edit('"a"', '"b"')
  game:shows("bbb")
  game:edit('"b"', '"c"')
  game:shows("cccc")
end)

test("a stored callback gets the new code, as a value, a key or a body's data", function()
  local game <close> = live.start [[
    local timers, world = {}, rt.physics.world()
    local function ring() return "old" end
    --play timers[1] = { call = ring }; timers[ring] = true; body = world:circle{ x = 0, y = 0, r = 1, data = ring }
    --> timers[1] and timers[1].call(), timers[ring], body and body.data()
  ]]
  game:edit('"old"', '"new"')
  game:shows("new true new")
end)

local FACTORY = [[
  local BONUS, enemies = 100, {}
  local function spawn(hp, armour)
    enemies[#enemies + 1] = {
      hurt = function() hp = hp - 1 end,
      tell = function() return "hp" .. hp end,
    }
  end
  function rt.reloaded() enemies[1].hurt() end
  --play spawn(5, 1); spawn(9, 2)
  --> enemies[1] and enemies[1].tell(), enemies[2] and enemies[2].tell()
]]

test("closures made in play get the new code, and keep and share what they captured", function()
  local game <close> = live.start(FACTORY)
  game:edit('"hp" .. hp', '"life" .. hp + BONUS')
  game:shows("life104 life109")
  game:edit("hp - 1", "hp - 2", "local BONUS", "\n\nlocal BONUS")
  game:shows("life102 life109")
end)

test("a closure gains a variable from the call that made it", function()
  local game <close> = live.start(FACTORY)
  check.lacks(game:edit('"hp" .. hp', '"hp" .. hp + armour'), "\n")
  game:shows("hp5 hp11")
end)

-- The journal does not record what a finalizer does.
local UNRECORDED = FACTORY:gsub("%-%-play (.-)\n", "--play setmetatable({}, { __gc = function() %1 end }) collectgarbage()\n")

test("a closure whose maker was not recorded keeps its code, is reported, and recovers", function()
  local game <close> = live.start(UNRECORDED)
  local report = game:edit('"hp" .. hp', '"hp" .. hp + armour')
  check.contains(report, "main.lua:5: tell keeps its old code")
  check.contains(report, "'armour'")
  check.contains(report, "Shift+F5")
  game:shows("hp4 hp9")
  check.contains(game:edit("local BONUS", "\nlocal BONUS"), "main.lua:6: tell keeps its old code")
  check.lacks(game:edit('"hp" .. hp + armour', '"life" .. hp'), "old code")
  game:shows("life2 life9")
end)

test("a closure whose definition is deleted is reported, and follows it when it returns", function()
  local game <close> = live.start(UNRECORDED)
  local line = 'tell = function() return "hp" .. hp end,'
  check.contains(game:edit(line, "-- gone"), "main.lua:5: tell is still in use")
  game:shows("hp4 hp9")
  check.lacks(game:edit("-- gone", (line:gsub('"hp"', '"back"'))), "old code")
  game:shows("back3 back9")
end)

test("anonymous functions match by text and order, and an ambiguous one is left", function()
  local game <close> = live.start [[
    local all = {}
    local function on(f) all[#all + 1] = f end
    local function setup()
      on(function() return "a" end)
      on(function() return "b" end)
    end
    --play setmetatable({}, { __gc = setup }) collectgarbage()
    --> all[1] and all[1]() .. all[2]()
  ]]
  game:edit(
    'on(function() return "a" end)',
    'on(function() return "z" end) on(function() return "a" end)',
    '"b"',
    '"B"'
  )
  game:shows("aB")
  local report = game:edit(
    'on(function() return "B" end)',
    'on(function() return "x" end) on(function() return "y" end)'
  )
  check.contains(report, "main.lua:5: a function in setup is still in use")
  game:shows("aB")
end)

test("copying a function and editing the original leaves holders with the original", function()
  local game <close> = live.start [==[
    local moves = {} -- function in a comment, "function" in a string, and [[ function ]]
    local note = [=[ function ]] ]=] .. 'function \' function'
    function moves.walk() return 1 end
    --play held = moves.walk
    --> held and held(), #note
  ]==]
  game:edit(
    "function moves.walk() return 1 end",
    "function moves.run() return 1 end function moves.walk() return 2 end"
  )
  game:shows("2 32")
end)

test("of two closures from one factory, only the edited one changes", function()
  local game <close> = live.start [[
    local function timer(period)
      local elapsed = 0
      return function(dt) elapsed = elapsed + dt; return period .. ":" .. elapsed end
    end
    local first, second = timer(1), timer(2)
    local listed = { timer(3), timer(4) }
    --play first(10) second(20) listed[1](30) listed[2](40)
    --> first(0), second(0), listed[1](0), listed[2](0)
  ]]
  game:edit("timer(2)", "timer(5)", "timer(4)", "timer(6)")
  game:shows("1:10 5:20 3:30 6:40")
end)

test("a coroutine calls new code, and goes on in new code", function()
  for _, start in ipairs {
    "local script = coroutine.wrap(patrol)\n--",
    "local script\nfunction rt.init() script = coroutine.wrap(patrol) script() end --",
    "local script = function() end\nfunction first() script = coroutine.wrap(patrol) end --",
  } do
    local game <close> = live.start([[
      local word = ""
      local function step() return "old" end
      local function patrol()
        local held = step
        while true do
          word = step() .. held() .. "1"
          coroutine.yield()
        end
      end
      ]] .. start .. [[

      function rt.update() if rt.tick == 1 and first then first() end script() end
      --> word
    ]])
    check.lacks(game:edit('"old"', '"new"'), "coroutine")
    game:shows("newnew1")
    check.lacks(game:edit('"1"', '"2"'), "\n")
    game:shows("newnew2")
  end
end)

test("a coroutine that has not started runs the new code", function()
  local game <close> = live.start [[
    local word
    local function greet() word = "old" end
    function rt.reloaded() coroutine.resume(waiting) end
    --play waiting = coroutine.create(greet)
    --> word
  ]]
  game:edit('"old"', '"new"')
  game:shows("new")
end)

test("a value that a coroutine was started with cannot change, which is reported", function()
  local game <close> = live.start [[
    local guard = coroutine.wrap(function(reach) while true do coroutine.yield(reach) end end)
    guard(100)
    --> guard()
  ]]
  check.contains(game:edit("100", "200"), "guard: a coroutine started with reach = 100 keeps it")
end)

test("a module first required during play takes edits, and keeps its state", function()
  local game <close> = live.start {
    ["boss.lua"] = [[
      local boss, hits = { hp = 50, speed = 1 }, 0
      function boss.hit() hits = hits + 1; boss.hp = boss.hp - 1 end
      function boss.tell() return "hits" .. hits end
      WORLD:box{ x = 0, y = 0, w = 10, h = 10 }
      table.insert(CAST, boss)
      PHASE, COUNT, PLAYER.x = 1, COUNT + 1, 500
      return boss
    ]],
    ["main.lua"] = [[
      WORLD, CAST, COUNT = rt.physics.world(), {}, 0
      PLAYER = WORLD:box{ x = 0, y = 50, w = 10, h = 10 }
      local boss
      --play COUNT = 7; CAST[1] = "extra"; boss = require "boss"; boss.hit(); PHASE, PLAYER.x = 2, 600
      --> boss and boss.hp, boss and boss.speed, boss and boss.tell(), #WORLD:bodies(), #CAST, PHASE, COUNT, PLAYER.x
    ]],
  }
  game:shows("49 1 hits1 2 2 2 8 600.0")
  game:edit("boss.lua", "speed = 1", "speed = 3", '"hits"', '"blows"')
  game:shows("49 3 blows1 2 2 2 8 600.0")
  game:save_again()
  game:change("boss.lua", "return boss", "error('typo')")
  game:await("boss.lua:7: typo")
end)

test("a late module that needs the state of play does not block reloads", function()
  local game <close> = live.start {
    ["hud.lua"] = "local name = HERO.name\nreturn { tell = function() return 'old ' .. name end }",
    ["main.lua"] = "local n, hud = 1\n--play HERO = { name = 'Ada' }; hud = require 'hud'\n--> n, hud and hud.tell()",
  }
  check.contains(game:edit("hud.lua", "old", "new"), "module 'hud' loads only during play")
  game:edit("n, hud = 1", "n, hud = 2")
  game:shows("2 new Ada")
end)

test("functions from a file that play ran with dofile get new code", function()
  local game <close> = live.start {
    ["spell.lua"] = "return function() return 'old' end",
    ["main.lua"] = "--play spell = dofile 'spell.lua'\n--> spell and spell()",
  }
  game:edit("spell.lua", "old", "new")
  game:shows("new")
end)

test("two hundred reloads leave the game's memory flat", function()
  local game <close> = live.start(FACTORY .. [[
    local version, kilobytes = 0, 0
    local idle = coroutine.wrap(function() while true do coroutine.yield() end end)
    idle()
    function rt.reloaded() collectgarbage() collectgarbage() kilobytes = collectgarbage("count") end
    --> kilobytes, version
  ]])
  local readings = {}
  for i = 1, 200 do
    game:change("kilobytes = " .. i - 1 .. ", 0", "kilobytes = " .. i .. ", 0")
    game:await("reloaded")
    game:next_line()
    readings[i] = tonumber(game.state:match("%S+"))
  end
  check.near(readings[200], readings[20], 2, "kilobytes")
end)

check.done()
