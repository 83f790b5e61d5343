-- Times rt.save.write, up to the moment at which the file is safely on the disk, and rt.save.read.
local engines = require "engines"
local quote = engines.quote

local GAME = [[
local function list(count, make)
  local items = {}
  for i = 1, count do items[i] = make(i) end
  return items
end
local makers = {
  grid = function() return list(1000, function() return list(1000, function() return math.random(0, 9) end) end) end,
  floats = function() return list(300000, function() return math.random() * 1000 end) end,
  entities = function()
    return list(50000, function(i)
      return { name = "bat " .. i, x = math.random() * 4000, y = math.random() * 4000, health = math.random(100),
        speed = 1.5, awake = i % 2 == 0, items = { "key", "coin" } }
    end)
  end,
  text = function() return list(5000, function(i) return ("A line of the diary. "):rep(75) .. i end) end,
}
local value, count = makers[rt.args[1] ](), tonumber(rt.args[2])
for _ = 1, count do rt.save.write("a", value) end
local start = os.clock()
rt.save.read("a")
print(os.clock() - start)
]]

local WRITES = 4

local function capture(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("a")
  assert(pipe:close(), command)
  return output
end

local function median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

return function(build, rounds)
  -- The build folder is on a real disk, which /tmp may not be.
  local folder = capture("mktemp -d -p " .. quote(build)):gsub("\n", "")
  local script <close> = assert(io.open(folder .. "/main.lua", "w"))
  script:write(GAME):flush()
  -- Returns the real seconds that the whole process took, and those of its read.
  local function run(kind, writes)
    local command = "date +%%s.%%N; %s %s --headless --ticks 0 --watchdog 60 --save-dir %s -- %s %d; date +%%s.%%N"
    local output = capture(command:format(quote(build .. "/runtime"), quote(folder), quote(folder), kind, writes))
    local start, read, stop = output:match("(%S+)%s+(%S+)%s+(%S+)")
    return stop - start, tonumber(read)
  end
  print("\nsaves: the file's size, and MB a second to write it over the last one, and to read it")
  for _, kind in ipairs { "grid", "floats", "entities", "text" } do
    local writes, reads = {}, {}
    run(kind, 1)
    for round = 1, rounds do
      local once, read = run(kind, 1)
      writes[round], reads[round] = (run(kind, 1 + WRITES) - once) / WRITES, read
    end
    local megabytes = capture("wc -c < " .. quote(folder .. "/a.save")) / 1e6
    print(("  %-17s %6.1f MB %9.0f %9.0f"):format(kind, megabytes, megabytes / median(writes), megabytes / median(reads)))
  end
  capture("rm -r " .. quote(folder))
end
