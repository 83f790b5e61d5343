-- Times `pairs` in the runtime, and in the stock interpreter that runs this file.
local engines = require "engines"
local quote = engines.quote

local PROGRAM = [[
local function filled(count, key)
  local t = {}
  for i = 1, count do t[key(i)] = i end
  return t
end
local function name(i) return "key" .. i end
local function whole(t, loops)
  local sum = 0
  for _ = 1, loops do
    for _, value in pairs(t) do sum = sum + value end
  end
end
local function storing(t, loops)
  for _ = 1, loops do
    for key, value in pairs(t) do t[key] = value end
  end
end
local function first(t, loops)
  for _ = 1, loops do
    for _, value in pairs(t) do if value then break end end
  end
end
local function time(label, run, t, items)
  local loops, start = 2000000 // items, os.clock()
  run(t, loops)
  print(label, (os.clock() - start) / loops / items * 1e9)
end
time("an item of an array of 1,000", whole, filled(1000, tonumber), 1000)
time("a key of 5 strings", whole, filled(5, name), 5)
time("a key of 1,000 strings", whole, filled(1000, name), 1000)
time("the same, in a loop that stores", storing, filled(1000, name), 1000)
time("leaving at the first of 1,000", first, filled(1000, name), 1)
time("leaving at the first of 100,000", first, filled(100000, name), 1)
os.exit(true)
]]

return function(build, rounds)
  local path, labels, times = os.tmpname(), {}, { {}, {} }
  local file <close> = assert(io.open(path, "w"))
  file:write(PROGRAM):flush()
  local commands = { quote(build .. "/runtime") .. " --headless --watchdog 60 ", "lua5.4 " }
  for _ = 1, rounds do
    for side, command in ipairs(commands) do
      local pipe <close> = assert(io.popen(command .. quote(path)))
      for label, time in pipe:read("a"):gmatch("([^\n\t]+)\t(%S+)") do
        if side == 1 and not times[1][label] then labels[#labels + 1] = label end
        times[side][label] = math.min(times[side][label] or math.huge, tonumber(time))
      end
    end
  end
  os.remove(path)
  print("pairs: the least ns of the runtime and of stock Lua")
  for _, label in ipairs(labels) do
    local ours, stock = times[1][label], times[2][label]
    print(string.format("  %-36s %7.1f %7.1f  %.2f times", label, ours, stock, ours / stock))
  end
end
