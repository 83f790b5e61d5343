-- Times loading a map of 1,000 by 1,000 tiles in each encoding, and drawing it beside a small one.
-- It has three layers: ground in every cell, decoration in a tenth, and walls in a fifth.
local engines = require "engines"
local quote = engines.quote

local GAME = [[
local name, side = rt.args[1], tonumber(rt.args[2])
local map, camera, marking, began = nil, rt.gfx.camera(), 0, 0
function rt.update()
  if rt.tick == 1 then
    local start = os.clock()
    map = rt.map.load(name)
    local loaded = os.clock()
    local bodies = #map:add_to(rt.physics.world())
    print(1000 * (loaded - start), 1000 * (os.clock() - loaded), bodies)
    collectgarbage()
  end
  camera:follow(side * 8 + rt.tick % 50, side * 8)
end
local frames = 0
function rt.draw()
  if not map then return end
  local start = os.clock()
  if frames == 0 then began = start end
  if frames == 120 then
    print(1000 * marking / frames, 1000 * (start - began) / frames)
    rt.quit()
  end
  camera:attach()
  map:draw()
  frames, marking = frames + 1, marking + os.clock() - start
end
]]

local CAVE = [[
local start = os.clock()
local function lap() local last = start start = os.clock() return 1000 * (start - last) end
local function rock(c, r) return math.sin(c / 5) + math.sin(r / 4) + math.sin((c + r) / 9) > math.random() and 1 end
local map = rt.map.new{ columns = 512, rows = 512, tile_width = 16, tileset = "tiles.png", layers = { { name = "rock", solid = true, tiles = rock } } }
local made = lap()
local bodies = #map:add_to(rt.physics.world())
local added = lap()
for _ = 1, 5000 do
  local column, row = math.random(0, 511), math.random(0, 511)
  map:set_tile("rock", column, row, not map:get_tile("rock", column, row) and 1)
end
print(made, added, bodies, lap() / 5000)
]]

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
end

local function capture(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("a")
  assert(pipe:close(), command)
  return output
end

local function make_layers(side)
  math.randomseed(1)
  local ground, decoration, walls, run = {}, {}, {}, 0
  for i = 1, side * side do
    ground[i], decoration[i] = math.random(64), math.random(10) == 1 and math.random(64) or 0
    run = run > 0 and run - 1 or math.random(33) == 1 and math.random(16) or 0
    walls[i] = run > 0 and math.random(64) or 0
  end
  return { ground, decoration, walls }
end

local function encode(cells, format, work)
  if format == "csv" then return '<data encoding="csv">' .. table.concat(cells, ",") .. "</data>" end
  if format == "xml" then return '<data><tile gid="' .. table.concat(cells, '"/><tile gid="') .. '"/></data>' end
  local bytes = {}
  for i, cell in ipairs(cells) do bytes[i] = string.pack("<I4", cell) end
  write(work .. "/cells", table.concat(bytes))
  local text = capture((format == "gzip" and "gzip" or "cat") .. " <" .. quote(work .. "/cells") .. " | base64")
  return ('<data encoding="base64" compression="%s">%s</data>'):format(format == "gzip" and "gzip" or "", text)
end

local function write_map(work, layers, side, format)
  local parts = {}
  for i, cells in ipairs(layers) do
    parts[i] = format == "json"
        and ('{"type": "tilelayer", "width": N, "height": N, "properties": [{"name": "solid", "type": "bool", "value": %s}], "data": [%s]}')
          :gsub("N", side):format(i == 3, table.concat(cells, ", "))
      or ('<layer width="N" height="N"><properties><property name="solid" type="bool" value="%s"/></properties>%s</layer>')
        :gsub("N", side):format(i == 3, encode(cells, format, work))
  end
  local frame = format == "json"
      and [[{"type": "map", "orientation": "orthogonal", "width": N, "height": N, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png"}], "layers": [%s]}]]
    or [[<map orientation="orthogonal" width="N" height="N" tilewidth="16" tileheight="16">
      <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>%s</map>]]
  write(work .. "/level.map", frame:gsub("N", side):format(table.concat(parts, format == "json" and "," or "")))
end

-- The median of each number that the game prints.
local function measure(command, rounds)
  local columns = {}
  for _ = 1, rounds do
    local i = 0
    for number in capture(command):gmatch("%S+") do
      i = i + 1
      columns[i] = columns[i] or {}
      table.insert(columns[i], tonumber(number))
    end
  end
  for i, column in ipairs(columns) do
    table.sort(column)
    columns[i] = column[(#column + 1) // 2]
  end
  return columns
end

return function(build, rounds)
  local work = build .. "/bench/maps"
  capture("mkdir -p " .. quote(work) .. " && pgmnoise 128 128 | pnmtopng >" .. quote(work .. "/tiles.png"))
  write(work .. "/main.lua", GAME)
  local function command(side, options)
    return ("SDL_VIDEODRIVER=dummy %s %s %s -- level.map %d"):format(quote(build .. "/runtime"), quote(work), options, side)
  end
  local large = make_layers(1000)
  print("\nmaps: 1,000 by 1,000 tiles in three layers; ms of processor time")
  for _, format in ipairs { "csv", "json", "base64", "xml", "gzip" } do
    write_map(work, large, 1000, format)
    local load, add, bodies = table.unpack(measure(command(1000, "--headless --ticks 1"), rounds))
    print(("  %-7s load %4.0f, add_to %4.0f for %d bodies"):format(format, load, add, bodies))
  end
  for _, side in ipairs { 1000, 60 } do
    write_map(work, side == 1000 and large or make_layers(side), side, "gzip")
    local times = measure(command(side, ""), rounds)
    print(("  800 by 600 px of %4d by %4d tiles: map:draw %.3f, the frame in software %.2f"):format(side, side, times[4], times[5]))
  end
  write(work .. "/main.lua", CAVE)
  local cave = measure(command(0, "--headless --ticks 0 --seed 1"), rounds)
  print(("  a generated cave of 512 by 512: new %.0f, add_to %.0f for %d bodies, set_tile %.3f"):format(table.unpack(cave)))
end
