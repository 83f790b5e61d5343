-- Damages real maps, tilesets and templates at random. Each must load and work, or be refused by
-- name. A third argument is another seed.
local check = require "check"
local shell = require "shell"
local tmx = require "tmx"

local MAPS = shell.project .. "/tests/lua/data/maps/"
local COUNT = 3000
local NUMBERS = { "0", "-1", "1", "7", "0.5", "1e9", "-1e9", "1e-300", "1e999", "65536", "268435455", "2147483647", "4294967295", "" }
local WORDS = { "null", "[]", "{}", '""', "true", "[[1]]", "<tile/>", "<data/>", "<chunk/>", "<properties/>", "<image/>", "<group>", "&#0;" }

local function pick(list)
  return list[math.random(#list)]
end

local function replace_one(text, pattern, new)
  local chosen, seen = math.random(math.max(select(2, text:gsub(pattern, "")), 1)), 0
  return (text:gsub(pattern, function(old)
    seen = seen + 1
    return seen == chosen and new(old) or nil
  end))
end

local function other(text, pattern)
  local all = {}
  for each in text:gmatch(pattern) do
    all[#all + 1] = each
  end
  return all[1] and pick(all)
end

-- Most keep the syntax whole, so that they get past the parser.
local MUTATIONS = {
  function(text) return replace_one(text, "%-?[%d.]+", function() return pick(NUMBERS) end) end,
  function(text) return replace_one(text, "%d+", function() return tostring(math.random(0, 20)) end) end,
  function(text) return replace_one(text, "%a%a+", function() return other(text, "%a%a+") end) end,
  function(text) return replace_one(text, '[ "]%a+"?[=:]"?[^",%s]*["%,]', function() return "" end) end,
  function(text) return replace_one(text, "[^\n]+", function(line) return line:rep(math.random(0, 2)) end) end,
  function(text) return replace_one(text, "[^\n]+", function() return other(text, "[^\n]+") end) end,
  function(text) return replace_one(text, pick { ":%b[]", ":%b{}", ':%b""', "<[^<>]*/>" }, function(old) return old:match("^:?") .. pick(WORDS) end) end,
  function(text) return replace_one(text, ".", function() return string.char(math.random(0, 255)) end) end,
}

local GAME = [[
  local loaded, refused = 0, 0
  rt.config{ width = 64, height = 64 }
  local function use(name)
    local map = rt.map.load(name)
    rt.gfx.clear()
    map:draw()
    for _, layer in ipairs(map:layers()) do map:draw(layer.name) end
    for _, object in ipairs(map:objects()) do pcall(map.draw_tile, map, object) end
    map:tile_at(map.x + map.width / 2, map.y)
    map:add_to(rt.physics.world())
    return map.properties
  end
  function rt.draw()
    local name = rt.tick .. ".map"
    local good, problem = pcall(use, name)
    assert(good or problem:find(": " .. name .. ": ", 1, true), problem)
    loaded, refused = loaded + (good and 1 or 0), refused + (good and 0 or 1)
  end
]]

check.test("mutated maps load or are refused by name", function()
  math.randomseed(tonumber(arg[3]) or 1)
  local folder <close> = shell.folder(GAME)
  shell.must("cp -r " .. shell.quote(MAPS .. "/.", folder.path))
  local samples = {}
  for name in shell.must("cd " .. shell.quote(MAPS) .. " && ls *.tm? encodings/*"):gmatch("%S+") do
    local text = shell.read(MAPS .. name):gsub("%.%.\\?/", "")
    text = text:gsub("<layer[^>]*>", "%0\n" .. tmx.SOLID):gsub("<objectgroup[^>]*>", "%0\n" .. tmx.SOLID)
    samples[#samples + 1] = { text = text }
  end
  local objects = shell.read(MAPS .. "objects.tmx"):gsub("<objectgroup[^>]*>", "%0" .. tmx.SOLID)
  for _, name in ipairs { "tiles/a.tsx", "tiles/a.tsj", "templates/pool.tx" } do
    local map = name:find("tsj$") and shell.replace(objects, "tiles/a.tsx", name) or objects
    samples[#samples + 1] = { text = shell.read(MAPS .. name), name = name, map = map }
  end
  for i = 1, COUNT do
    local sample = pick(samples)
    local text = sample.text
    for _ = 1, math.random(3) do
      text = pick(MUTATIONS)(text)
    end
    if sample.name then
      shell.write(folder.path .. "/" .. sample.name .. i, text)
      text = sample.map:gsub(sample.name, "%0" .. i)
    end
    shell.write(folder.path .. "/" .. i .. ".map", text)
  end
  local result = folder:run("main.lua", "--headless", "--ticks", tostring(COUNT), "--screenshot", "a.png", "--eval", "loaded, refused")
  check.equal((result.err:gsub("warning: %d+%.map: [^\n]*\n", "")), "")
  local loaded, refused = result.out:match("(%d+)\t(%d+)")
  assert(tonumber(loaded) > COUNT / 5 and tonumber(refused) > COUNT / 5, result.out)
end)

check.done()
