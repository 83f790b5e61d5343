-- A recording's checks see all that ticks depend on, and nothing that depends on frames.
local check = require "check"
local shell = require "shell"
local test = check.test

-- Records 3 s at 60 frames a second, and replays them with `...`. The game can read
-- NOISE, which is 1 in the recording and 2 in the replay.
local function replay(source, ...)
  local folder <close> = shell.folder("local NOISE = os.time() % 10\n" .. source)
  local function run(...) return folder:run("main.lua", "--ticks", "180", ...) end
  shell.write(folder.path .. "/time", "time 1\n180 end")
  local first = run("--headless", "--replay", "time", "--record", "a.replay")
  check.equal(first.err, "")
  local recording = shell.read(folder.path .. "/a.replay")
  shell.write(folder.path .. "/a.replay", shell.replace(recording, "time 1\n", "time 2\n"))
  folder.environment = "SDL_VIDEODRIVER=dummy"
  return run("--replay", "a.replay", ...), first.out
end

test("a check covers what a function holds once a tick has run it, whatever its name", function()
  local deck = "local deck = { NOISE } local function draw_card() return #deck end "
  for _, source in ipairs {
    deck .. "function rt.update() draw_card() end",
    deck .. "function rt.update() if rt.tick == 7 then return draw_card() end end",
    deck .. "local actions = { draw = draw_card } function rt.update() actions['dr' .. 'aw']() end",
    deck .. "local t = setmetatable({}, { __index = draw_card }) function rt.update() return t.x end",
    deck .. "local c = coroutine.wrap(function() while draw_card() do coroutine.yield() end end) function rt.update() c() end",
    "local draw = coroutine.wrap(function(x) while true do coroutine.yield() end end) draw(NOISE) function rt.update() draw() end",
    "local key = {} local hp = setmetatable({ [key] = NOISE }, { __mode = 'k' }) function rt.update() return hp[key] end",
  } do
    check.contains(replay(source, "--headless").err, "diverged from the recording by tick 60", source)
  end
end)

test("it leaves out what only drawing holds, whatever its name", function()
  for _, source in ipairs {
    "local frames = 0 local scene = { render = function() frames = frames + 1 end }",
    "local scene = { render = coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield() end end) } scene.render()",
  } do
    source = source .. " function rt.update() scene.age = rt.tick end function rt.draw() scene.render() end"
    local result = replay(source, "--headless", "--fps", "144")
    check.equal(result.err .. result.status, "0", source)
  end
end)

-- Its frames make garbage, so the collector's pace depends on their number.
local MORTALS = [[
  local function weak(mode) return setmetatable({}, { __mode = mode }) end
  local values, keys, own, finalized = weak "v", weak "k", { __mode = "v" }, 0
  setmetatable(own, own)
  local mortal = { __gc = function() finalized = finalized + 1 end }
  local made_at_load = { {}, {} }
  values.first, values.second = made_at_load[1], made_at_load[2]
  local function count(t) local n = 0 for _ in next, t do n = n + 1 end return n end
  function rt.update()
    made_at_load[1] = nil
    values[rt.tick], keys[{}], own[1] = {}, true, own[1] or {}
    setmetatable({}, mortal)
    if rt.tick == 90 then collectgarbage() end
    if rt.tick % 30 < 2 then print(rt.tick, count(values), count(keys), finalized, values.first ~= nil) end
  end
  function rt.draw() for _ = 1, 300 do local _ = { 1, 2, 3, 4, 5, 6, 7, 8 } end end
]]

test("weak entries die and finalizers run at the same ticks, at any frame rate", function()
  local expected = table.concat({
    "1 3 1 0 true", "30 32 30 0 true", "31 33 31 0 true", "60 62 60 0 true", "61 2 1 60 false",
    "90 1 0 90 false", "91 2 1 90 false", "120 31 30 90 false", "121 2 1 120 false",
    "150 31 30 120 false", "151 32 31 120 false", "180 61 60 120 false", "",
  }, "\n")
  for _, options in ipairs { { "--headless", "--fps", "7" }, { "--headless", "--fps", "500" }, { "--fps", "30" } } do
    local result, recorded = replay(MORTALS, table.unpack(options))
    check.equal(recorded:gsub("\t", " "), expected, "as recorded")
    check.equal(result.err .. result.out, recorded, table.concat(options, " "))
  end
end)

test("a sweep keeps what Lua's collector would keep", function()
  local result = shell.headless([[
    local function weak(mode) return setmetatable({}, { __mode = mode }) end
    local notes, values, both, first = weak "k", weak "v", weak "kv", {}
    local function fill()
      local key = first
      for _ = 1, 50 do notes[key] = {} key = notes[key] end
      local loop = {}
      notes[loop], notes[print], notes.name = { loop }, {}, {}
      values[1], values[2], values[3], values[{}] = {}, first, ("text"):rep(20), rt.vec
      both[first], both[{}], both.kept = {}, first, first
      local part = {}
      local dying = setmetatable({ part }, { __gc = function(self) print(notes[self], notes[part], values.dying) end })
      notes[dying], notes[part], values.dying = "whole", "part", dying
    end
    local function count(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n end
    rt.update = coroutine.wrap(function()
      fill()
      local on_stack = {}
      values.on_stack = on_stack
      collectgarbage()
      collectgarbage()
      print(count(notes), count(values), count(both), values.on_stack == on_stack)
    end)
  ]], "--ticks", "1")
  check.equal(result.err .. result.out, "whole\tpart\tnil\n52\t4\t1\ttrue\n")
end)

test("a tick that waits for the collector is not kept waiting", function()
  local result = shell.headless([[
    function rt.update()
      local weak, done = setmetatable({ {} }, { __mode = "v" }), false
      setmetatable({}, { __gc = function() done = true end })
      repeat local _ = ("x"):rep(1000):rep(100) until done and not weak[1]
    end
  ]], "--ticks", "2", "--watchdog", "20")
  check.equal(result.err .. result.status, "0")
end)

check.done()
