-- Maps that are made in Lua, and changed tile by tile.
local check = require "check"
local live = require "live"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

local PRELUDE = [[
local function new(tiles, more)
  local options = { columns = 20, rows = 12, tile_width = 8, tileset = "tiles.png", layers = { { name = "walls", solid = true, tiles = tiles } } }
  for name, value in pairs(more or {}) do options[name] = value or nil end
  return rt.map.new(options)
end
-- How many cells do not have exactly the bodies that their tile asks for.
local function misfits(map, world)
  local count = 0
  for row = -1, map.rows do
    for column = -1, map.columns do
      local bodies = world:query_point(map:cell_center(column, row))
      if #bodies ~= (map:get_tile("walls", column, row) and 1 or 0) then count = count + 1 end
    end
  end
  return count
end
]]

local function run(source, files)
  files = files or {}
  files["main.lua"], files["tiles.png"] = PRELUDE .. source, tmx.IMAGE
  local result = shell.headless(files, "--ticks", "0")
  check.equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

test("a layer is filled by one tile, by rows or by a function", function()
  check.equal(run [[
    local function corner(map) return map:get_tile("walls", 0, 0), map:get_tile("walls", 1, 0), map:get_tile("walls", 0, 1) end
    print(corner(new(3)))
    print(corner(new { { 1, 0 }, { { tile = 2, flip_x = true } } }))
    print(corner(new(function(column, row) return row == 0 and column % 4 + 1 end)))
    print(corner(new()))
    local map = new(1, { properties = { name = 'a "b"\n', deep = { 1, { x = 0.5 } } } })
    print(map.width, map.height, map.orientation, map.properties.name == 'a "b"\n', map.properties.deep[2].x, map:get_tile("walls", 20, 0))
  ]], "3 3 3\n1 nil 2\n1 2 nil\nnil nil nil\n160 96 orthogonal true 0.5 nil")
end)

test("tilesets follow each other, and their tiles' properties reach the bodies", function()
  check.equal(run([[
    local lava = { image = "tiles.png", tiles = { [2] = { class = "lava", properties = { sensor = true } } } }
    local map, world = new({ { 6 } }, { tileset = false, tilesets = { "a.tsx", lava } }), rt.physics.world()
    local body = map:add_to(world)[1]
    print(body.sensor, body.data.class, body.data.map == map, map:tile_at(1, 1).index)
  ]], { ["a.tsx"] = '<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>' }), "true lava true 1")
end)

for _, grid in ipairs { "orthogonal", "isometric", "staggered", "hexagonal", "oblique" } do
  test("walls follow random changes of a map that is " .. grid, function()
    check.equal(run(([[
      math.randomseed(1)
      local map, world, wrong = new(function() return math.random(0, 2) end, { orientation = %q, skew_x = -3 }), rt.physics.world(), 0
      map:add_to(world)
      for i = 1, 600 do
        map:set_tile("walls", math.random(0, 19), math.random(0, 11), math.random(0, 2))
        if i %% 20 == 0 then wrong = wrong + misfits(map, world) end
      end
      print(wrong, #world:bodies() > 20)
    ]]):format(grid)), "0 true")
  end)
end

test("a change keeps the bodies that it does not concern", function()
  check.equal(run [[
    local map, world = new { { 1, 1, 0, 1 } }, rt.physics.world()
    local bodies = map:add_to(world)
    map:set_tile("walls", 1, 0, nil)
    print(#bodies, bodies[1].removed, bodies[2].removed, #world:bodies())
  ]], "2 true false 2")
end)

test("a copy has its own tiles, and the objects of its original", function()
  check.equal(run([[
    local loaded, world = rt.map.load("a.tmx"), rt.physics.world()
    local first = loaded:copy()
    print(#first:add_to(world))
    first:set_tile("walls", 0, 0, { tile = 4, flip_y = true })
    local second = first:copy()
    first:set_tile("walls", 0, 0, 3)
    print(loaded:tile_at(1, 1).tile, first:tile_at(1, 1).tile, second:tile_at(1, 1).tile, second:tile_at(1, 1).flip_y, second:object(1).x)
  ]], { ["a.tmx"] = tmx.map(tmx.layer("walls", "1", tmx.SOLID) .. tmx.objects("o", tmx.SOLID .. '<object id="1" x="20" width="2" height="2"/>')) }),
    "2\n1 3 4 true 20.0")
end)

test("changed tiles are drawn", function()
  local folder <close> = shell.folder {
    ["tiles.png"] = tmx.IMAGE,
    ["main.lua"] = PRELUDE .. [[rt.config{ width = 32, height = 16 } local map = new(1)
      map:set_tile("walls", 1, 0, 3) map:set_tile("walls", 2, 1, nil)
      function rt.draw() rt.gfx.clear("#123456") map:draw() end]],
  }
  check.equal(folder:run("main.lua", "--headless", "--ticks", "0", "--screenshot", "a.png").err, "")
  local pixel = select(3, shell.png(folder.path .. "/a.png"))
  local tile = select(3, shell.png(folder.path .. "/tiles.png"))
  check.equal(pixel(4, 4) .. pixel(12, 4) .. pixel(20, 12), tile(4, 4) .. tile(20, 4) .. "#123456")
end)

local FAR = shell.replace(tmx.map([[<layer name="walls"><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk>
  <chunk x="900000" y="900000" width="1" height="1">1</chunk></data></layer>]]), "<map", '<map infinite="1"')

test("mistakes are named", function()
  for code, message in pairs {
    ["new():set_tile('walls', 20, 0, 1)"] = "map:set_tile: column 20, row 0 is outside the map, which runs from 0, 0 to 19, 11",
    ["new():set_tile('wals', 0, 0, 1)"] = "'walls'",
    ["new():set_tile('walls', 0, 0, 5)"] = "map:set_tile: the map's tilesets have no tile 5",
    ["new():set_tile('walls', 0.5, 0, 1)"] = "'column' must be a whole number",
    ["new():set_tile('walls', 0, 0, true)"] = "'tile' must be an id",
    ["new(9)"] = "rt.map.new: the map's tilesets have no tile 9",
    ["new({ { 1, 1 } }, { columns = 1 })"] = "'tiles' is larger than 1 by 12",
    ["new(1, { colums = 1 })"] = "'columns'",
    ["new(1, { tileset = 'none.png' })"] = "none.png: No such file or directory",
    ["new(1, { columns = 60000, rows = 60000 })"] = "the limit is 4096 by 4096",
    ["new(1, { layers = { { name = 'a' }, { name = 'a' } } })"] = "two layers are named 'a'",
    ["new(1, { properties = { f = print } })"] = "'properties' must be",
    ["rt.map.load('far.tmx'):set_tile('walls', 0, 0, 2)"] = "the tiles of far.tmx lie too far apart to be changed",
  } do
    check.contains(run("print(pcall(function() " .. code .. " end))", { ["far.tmx"] = FAR }), message)
  end
end)

local DIG = "for i = 0, 11 do map:set_tile('walls', i, i, nil) map:set_tile('walls', i + 3, i, 4) end"
local SHOW = "\n--> misfits(map, world), map:get_tile('walls', 0, 0), map:get_tile('walls', 3, 0), map:get_tile('walls', 1, 0)"
local GENERATE = "new(function(column, row) return (column * 7 + row * row * 3 + column // 3) % MODULUS > 0 and TILE end)"

for how, source in pairs {
  ["at load"] = "local map, world = make()\n--play " .. DIG,
  ["in play"] = "local map, world = make()\n--play map, world = make() " .. DIG,
} do
  test("a map generated " .. how .. " follows edits, and what was dug stays", function()
    local make = "local MODULUS, TILE = 3, 1\nlocal function make() local m, w = " .. GENERATE .. ", rt.physics.world() m:add_to(w) return m, w end\n"
    local game <close> = live.start { ["main.lua"] = PRELUDE .. make .. source .. SHOW, ["tiles.png"] = tmx.IMAGE }
    game:shows("0 nil 4 1")
    local last = "3, 1"
    for _, edit in ipairs { "4, 2", "5, 3", "2, 3", "7, 1", "3, 2" } do
      game:edit("main.lua", "TILE = " .. last, "TILE = " .. edit)
      game:shows("0 nil 4 " .. (edit:sub(1, 1) == "7" and "nil" or edit:sub(-1)))
      last = edit
    end
  end)
end

test("an edit to a large generator replaces its walls, with no notes", function()
  local game <close> = live.start {
    ["main.lua"] = PRELUDE .. [[local MODULUS, TILE = 3, 1
      local map, world = new(function(column, row) return (column + row) % MODULUS == 0 and TILE end, { columns = 60, rows = 60 }), rt.physics.world()
      map:add_to(world)
      local wrong
      function rt.reloaded() wrong = misfits(map, world) end
      --play ]] .. DIG .. "\n--> wrong",
    ["tiles.png"] = tmx.IMAGE,
  }
  local report = game:edit("TILE = 3", "TILE = 5")
  game:shows("0")
  check.lacks(report, "\n")
  check.lacks(report, "bodies moved")
end)

test("a map generated by set_tile follows edits, and an edit to the digging does not dig again", function()
  local game <close> = live.start {
    ["main.lua"] = PRELUDE .. [[
      local map, world, STEP = new(), rt.physics.world(), 2
      for row = 0, 11 do for column = 1, 19, STEP do map:set_tile("walls", column, row, 1) end end
      map:add_to(world)
      local function dig() map:set_tile("walls", 3, 0, 4) map:set_tile("walls", 1, 1, nil) end
      --play dig()]] .. SHOW .. ", map:get_tile('walls', 2, 0), map:get_tile('walls', 1, 1)",
    ["tiles.png"] = tmx.IMAGE,
  }
  game:shows("0 nil 4 1 nil nil")
  local report = game:edit("main.lua", "world(), 2", "world(), 1")
  check.contains(report, "the tiles of map")
  assert(not report:find("._", 1, true), report)
  game:shows("0 nil 4 1 1 nil")
  game:edit("main.lua", '"walls", 3, 0, 4', '"walls", 0, 0, 2')
  game:shows("0 nil 4 1 1 nil")
  game:redo()
  game:shows("0 2 1 1 1 nil")
end)

test("a tick that fails is rewound with its tiles and their bodies", function()
  local game <close> = live.start {
    ["main.lua"] = PRELUDE .. [[
      local map, world = new(1), rt.physics.world()
      map:add_to(world)
      function rt.update()
        if rt.tick == 1 then map:set_tile("walls", 3, 0, 4) end
      end]] .. SHOW,
    ["tiles.png"] = tmx.IMAGE,
  }
  game:shows("0 1 4 1")
  local failing = "if rt.tick > 1 then map:set_tile('walls', 0, 0, nil) error('after digging') end"
  game:change("main.lua", "function rt.update()", "function rt.update() " .. failing)
  game:await("after digging")
  game:edit("main.lua", failing, "")
  game:shows("0 1 4 1")
end)

test("a copy follows its file, and what was dug stays", function()
  local game <close> = live.start {
    ["main.lua"] = PRELUDE .. "local map, world = rt.map.load('a.tmx'):copy(), rt.physics.world() map:add_to(world)\n"
      .. "--play map:set_tile('walls', 0, 0, nil) map:set_tile('walls', 3, 0, 4)" .. SHOW,
    ["a.tmx"] = tmx.map(tmx.layer("walls", "111. 1111", tmx.SOLID)),
    ["tiles.png"] = tmx.IMAGE,
  }
  game:shows("0 nil 4 1")
  game:edit("a.tmx", "1,1,1,0,1,1,1,1", "2,2,0,0,1,0,1,1")
  game:shows("0 nil 4 2")
  game:edit("a.tmx", 'value="true"', 'value="false"')
  game:shows("5 nil 4 2")
end)

check.done()
