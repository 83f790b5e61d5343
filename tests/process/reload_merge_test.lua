-- Edits to what the load makes, in games that have played. The cases are in tests/data/edits.
local check = require "check"
local edit_cases = require "edit_cases"
local live = require "live"
local shell = require "shell"

for _, name in ipairs { "ids", "collections", "refactoring", "runtime" } do
  edit_cases.test(shell.project .. "/tests/data/edits/" .. name .. ".txt")
end

check.test("tostring and string.format name objects alike in every way of running", function()
  local source = [[
    local at_load, seen = tostring({}), {}
    local class = setmetatable({}, { __name = "Enemy" })
    function rt.update()
      if rt.tick ~= 5 then return end
      local object, thread = {}, coroutine.create(print)
      local line = string.format("%5.2f%% %s %p %-30s|%p %p", 1, object, object, thread, "text", 7)
      print("names", at_load, seen, line, ("%s"):format(class), print, tostring(rt.update))
      assert(tostring(object) == "table: " .. string.format("%p", object))
      assert(tostring(object) ~= tostring({}) and tostring(object) ~= at_load)
    end
    function rt.draw() return tostring(seen), tostring({}) end
  ]]
  local headless = shell.headless({ ["main.lua"] = source }, "--ticks", "5")
  check.equal(headless.err, "")
  check.contains(headless.out, "Enemy: 0x")
  local game <close> = live.launch(source)
  check.equal(game:await("names") .. "\n", headless.out)
end)

-- The load spawns the things in a list, and play spawns, hurts and despawns more after each save.
local REGISTRY = [[
  local things, next_id, held = {}, 0, {}
  local function spawn(name)
    next_id = next_id + 1
    things[next_id] = { id = next_id, name = name, hits = 0 }
    return next_id
  end
  for _, name in ipairs { NAMES } do spawn(name) end
  local function play()
    local shot = spawn("shot")
    if math.random(2) == 1 then things[shot] = nil end
    for id, thing in pairs(things) do
      thing.hits = thing.hits + 1
      held[id] = { name = thing.name, hits = thing.hits }
    end
  end
  local function loaded_names()
    local names = {}
    for id, thing in pairs(things) do
      assert(thing.id == id and id <= next_id, "an id is wrong")
      assert(not held[id] or held[id].name == thing.name and held[id].hits == thing.hits, "an id names another thing")
      names[#names + 1] = thing.name ~= "shot" and thing.name or nil
    end
    table.sort(names)
    return table.concat(names, " ")
  end
  function rt.reloaded() loaded_names() play() end
  --play play()
  --> loaded_names()
]]

check.test("ids name the same things through random additions, deletions and moves", function()
  for seed = 1, tonumber(os.getenv("PROGRAMS")) or 3 do
    math.randomseed(seed)
    local names, made = { "a1", "a2", "a3" }, 3
    local function source() return (REGISTRY:gsub("NAMES", '"' .. table.concat(names, '", "') .. '"')) end
    local game <close> = live.start(source())
    for round = 1, 8 do
      local taken = #names > 1 and math.random(2) == 1 and table.remove(names, math.random(#names))
      if not taken or math.random(2) == 1 then
        made = made + 1
        table.insert(names, math.random(#names + 1), taken or "a" .. made)
      end
      game:write("main.lua", source() .. "-- " .. round)
      game:await_reload()
      local sorted = { table.unpack(names) }
      table.sort(sorted)
      game:shows(table.concat(sorted, " "))
    end
  end
end)

check.done()
