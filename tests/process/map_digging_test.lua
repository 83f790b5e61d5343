-- set_tile on a map that was loaded from a file, and what a reload then does.
local check = require "check"
local live = require "live"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

local function shapes(id, inside) return ('<tile id="%d"><objectgroup>%s</objectgroup></tile>'):format(id - 1, inside) end

-- 1 is a block, 2 a slope, 3 a sensor and 4 a slab on a round foot.
local TILES = shapes(2, '<object><polygon points="0,8 8,0 8,8"/></object>')
  .. '<tile id="2" type="coin">' .. tmx.properties { "sensor", true } .. "</tile>"
  .. shapes(4, '<object width="8" height="4"/><object x="2" y="4" width="4" height="4"><ellipse/></object>')

local function level(art, tiles, properties)
  local size = ('width="%d" height="%d" tilewidth="8" tileheight="8">'):format(#art:match("%S+"), select(2, art:gsub("%S+", "")))
  local map = tmx.map(tmx.layer("walls", art, properties or tmx.SOLID), tiles or TILES)
  return (map:gsub('width="4" height="4" tilewidth="8" tileheight="8">', size, 1))
end

local PRELUDE = [[
local function describe(world, x, y)
  local all = {}
  for i, body in ipairs(world:query_point(x, y)) do all[i] = body.shape .. tostring(body.sensor) .. body.friction end
  table.sort(all)
  return table.concat(all)
end
-- At how many points the world differs from one to which the map is added afresh.
local function misfits(map, world, x, y)
  local fresh, count = rt.physics.world(), 0
  map:copy():add_to(fresh, x, y)
  for down = -6.9, map.height + 8, 4 do
    for across = -4.7, map.width + 24, 4 do
      if describe(world, across, down) ~= describe(fresh, across, down) then count = count + 1 end
    end
  end
  return count
end
]]

local function run(map, source, files)
  files = files or {}
  files["main.lua"], files["a.tmx"], files["tiles.png"] = PRELUDE .. source, map, tmx.IMAGE
  local result = shell.headless(files, "--ticks", "1")
  check.equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

local function start(map, source)
  return live.start { ["main.lua"] = PRELUDE .. source, ["a.tmx"] = map, ["tiles.png"] = tmx.IMAGE }
end

local function has_no_notes(report) assert(not report:find("\n") and not report:find("._", 1, true), report) end

test("loading gives the same map until that is changed, and then the file's tiles afresh", function()
  check.equal(run(level "11", [[
    local map = rt.map.load("a.tmx")
    print(rawequal(map, rt.map.load("a.tmx")))
    map:set_tile("walls", 0, 0, 2)
    local again = rt.map.load("a.tmx")
    again:set_tile("walls", 1, 0, nil)
    for _, each in ipairs { map, again, rt.map.load("a.tmx"), map:copy() } do
      print(each:get_tile("walls", 0, 0), each:get_tile("walls", 1, 0))
    end
  ]]), "true\n2 1\n1 nil\n1 1\n2 1")
end)

test("a restart forgets the changes", function()
  check.equal(run(level "11", [[local map = rt.map.load("a.tmx")
    print(map:get_tile("walls", 0, 0), map == rt.map.load("a.tmx"))
    function rt.update() map:set_tile("walls", 0, 0, 2) rt.restart() end]]), "1 true\n1 true")
end)

test("a change cuts the box that held the tile, and leaves other bodies as the game left them", function()
  check.equal(run(level "111.3.1 111....", [[
    local map, world = rt.map.load("a.tmx"), rt.physics.world()
    local block, coin, pillar = table.unpack(map:add_to(world))
    coin:remove()
    map:set_tile("walls", 1, 0, nil)
    print(block.removed, pillar.removed, #world:bodies(), #world:query_point(12, 4), #world:query_point(36, 4), pillar.data.map == map)
    map:set_tile("walls", 1, 0, 1)
    print(#world:bodies(), world:query_point(12, 4)[1].w, world:query_point(12, 4)[1].h)
  ]]), "true false 4 0 0 true\n2 24.0 16.0")
end)

test("walls follow random changes among tiles of every shape", function()
  check.equal(run(level(("11142311 "):rep(6)), [[
    math.randomseed(2)
    local map, world, wrong = rt.map.load("a.tmx"), rt.physics.world(), 0
    map:add_to(world, 10.1, 0)
    for i = 1, 1500 do
      map:set_tile("walls", math.random(0, 7), math.random(0, 5), ({ 0, 1, 1, 1, 2, 3, 4, 4 })[math.random(8)])
      if i % 25 == 0 then wrong = wrong + misfits(map, world, 10.1, 0) end
    end
    print(wrong)
  ]]), "0")
end)

test("a tile that an earlier cut has gone through is still taken out whole", function()
  local halves = shapes(1, '<object width="8" height="4"/><object y="4" width="8" height="4"/>')
    .. shapes(2, '<object width="8" height="8"/>')
  check.equal(run(level("2.", halves), [[
    local map, world = rt.map.load("a.tmx"), rt.physics.world()
    map:add_to(world)
    for _, change in ipairs { { 1, 1 }, { 1, 0 }, { 1, 1 }, { 0, 0 }, { 0, 2 }, { 1, 0 }, { 0, 0 } } do
      map:set_tile("walls", change[1], 0, change[2])
      io.write(misfits(map, world))
    end
  ]]), "0000000")
end)

test("a level line drawn on a tile is a chain", function()
  local line = shapes(1, '<object y="2"><polyline points="0,0 8,0"/></object>')
  check.equal(run(level("1.", line), [[
    local map, world = rt.map.load("a.tmx"), rt.physics.world()
    print(map:add_to(world)[1].shape)
    map:set_tile("walls", 1, 0, 1)
    map:set_tile("walls", 0, 0, nil)
    print(#world:bodies(), world:bodies()[1].x)
  ]]), "chain\n1 8.0")
end)

test("a map that a world lists twice has its own tiles in each place", function()
  local twice = '{"maps": [{"fileName": "a.tmx"}, {"fileName": "a.tmx", "x": 8}]}'
  check.equal(run(level "1", [[
    local land, world = rt.map.load("a.world"), rt.physics.world()
    land:add_to(world)
    land.maps[1].map:set_tile("walls", 0, 0, nil)
    print(#world:bodies(), world:bodies()[1].x, land.maps[2].map:get_tile("walls", 0, 0))
  ]], { ["a.world"] = twice }), "1 8.0 1")
end)

test("the changed tiles of a loaded map are drawn", function()
  local folder <close> = shell.folder {
    ["a.tmx"] = level "11",
    ["tiles.png"] = tmx.IMAGE,
    ["main.lua"] = "local map = rt.map.load('a.tmx') map:set_tile('walls', 1, 0, 3) function rt.draw() map:draw() end",
  }
  check.equal(folder:run("main.lua", "--headless", "--ticks", "0", "--screenshot", "a.png").err, "")
  local pixel = select(3, shell.png(folder.path .. "/a.png"))
  check.equal(pixel(4, 4) .. pixel(12, 4), "#ff0000#0000ff")
end)

local MAKE = [[
local function make()
  local map, world = rt.map.load("a.tmx"), rt.physics.world()
  map:add_to(world, 0, 0)
  return { map = map, world = world, hero = { speed = 1 } }
end
local function dig(map) for i = 1, 4 do map:set_tile("walls", i, i, nil) map:set_tile("walls", i + 2, i, 2 - i % 2) end end
]]

for how, source in pairs {
  ["at load"] = "local level = make()\n--play",
  ["in play"] = "local level\n--play level = make()",
  ["by rt.build"] = "local level\n--play level = rt.build(make)",
  ["a second time"] = "local level = make()\n--play dig(level.map) level = make()",
} do
  test("a dug map that was loaded " .. how .. " follows its file, and keeps what play did", function()
    math.randomseed(3)
    local art = ("11111111 "):rep(6)
    local function edit()
      art = art:gsub("%S", function() return math.random(5) == 1 and (".11124"):match(("."):rep(math.random(0, 5)) .. "(.)") or nil end)
      return level(art .. "3.......")
    end
    -- The collected coin covers four of the points that are compared.
    local game <close> = start(edit(), MAKE .. source .. [[ level.world:query_point(4, 52)[1]:remove() dig(level.map)
      --> level and misfits(level.map, level.world), level and level.map:get_tile("walls", 1, 1), level and level.hero.speed]])
    game:shows("4 nil 1")
    game:save_again()
    for _ = 1, tonumber(arg[3]) or 4 do
      game:write("a.tmx", edit())
      has_no_notes(game:await_reload())
      game:shows("4 nil 1")
    end
    has_no_notes(game:edit("speed = 1", "speed = 2"))
    game:shows("4 nil 2")
  end)

  test("a dug map that was loaded " .. how .. " follows its properties and its place", function()
    local game <close> = start(level(("11111111 "):rep(6)), "local X = 0\n" .. MAKE:gsub("world, 0", "world, X") .. source .. [[ dig(level.map)
      function rt.reloaded() level.map:set_tile("walls", X // 2, 5, nil) end
      --> level and misfits(level.map, level.world, X), level and level.world:query_point(X + 1, 1)[1].friction]])
    has_no_notes(game:edit("a.tmx", tmx.SOLID, tmx.properties { "solid", true, "friction", 0.25 }))
    game:shows("0 0.25")
    has_no_notes(game:edit("X = 0", "X = 6"))
    game:shows("0 0.25")
  end)
end

test("a level that turns tiles into things as it loads follows its file", function()
  local game <close> = start(level "1313", [[
    local function make()
      local map, world, coins = rt.map.load("a.tmx"), rt.physics.world(), {}
      for column = 0, 3 do
        if map:get_tile("walls", column, 0) == 3 then
          coins[#coins + 1] = { column = column }
          map:set_tile("walls", column, 0, nil)
        end
      end
      map:add_to(world)
      return { map = map, world = world, coins = coins }
    end
    local level
    --play level = make()
    --> level and misfits(level.map, level.world), level and #level.coins, level and level.map:get_tile("walls", 0, 0)]])
  game:shows("0 2 1")
  has_no_notes(game:edit("a.tmx", "1,3,1,3", "3,3,1,3"))
  game:shows("0 3 nil")
end)

test("an edit may name another map, or change one at load that play has added", function()
  local game <close> = live.start {
    ["main.lua"] = PRELUDE .. [[local map, world = rt.map.load("a.tmx"), rt.physics.world()
      map:add_to(world)
      local other, later = rt.map.load("c.tmx"), rt.physics.world() --change
      --play other:add_to(later)
      function rt.reloaded() map:set_tile("walls", 0, 0, nil) end
      --> misfits(map, world), #world:bodies(), misfits(other, later), #later:bodies()]],
    ["a.tmx"] = level "1",
    ["b.tmx"] = level "1.1",
    ["c.tmx"] = level "111",
    ["tiles.png"] = tmx.IMAGE,
  }
  local report = game:edit("a.tmx\"", "b.tmx\"", "--change", "other:set_tile('walls', 1, 0, nil)")
  game:shows("0 1 0 2")
  check.contains(report, "the tiles of c.tmx")
end)

test("a tile with a bad property leaves the cell and its bodies as they were", function()
  local bad = tmx.properties { "friction", -1 }
  local tiles = '<tile id="1">' .. bad .. "</tile>"
    .. shapes(3, '<object width="8" height="4"/><object y="4" width="4" height="4">' .. bad .. "</object>")
  check.equal(run(level("111.", tiles), [[local map, world = rt.map.load("a.tmx"), rt.physics.world()
    map:add_to(world)
    for _, change in ipairs { { 1, 2 }, { 1, 3 }, { 3, 3 } } do
      local done, problem = pcall(map.set_tile, map, "walls", change[1], 0, change[2])
      assert(not done and problem:find("friction"), problem)
    end
    print(misfits(map, world), #world:bodies(), map:get_tile("walls", 1, 0))]]), "0 1 1")
end)

test("a tick that fails is rewound with its tiles and their bodies", function()
  local game <close> = start(level "111", [[local map, world = rt.map.load("a.tmx"), rt.physics.world()
    map:add_to(world)
    function rt.update() end
    --> #world:bodies(), map:get_tile("walls", 1, 0), map == rt.map.load("a.tmx")]])
  local failing = " map:set_tile('walls', 1, 0, nil) error('after digging')"
  game:change("function rt.update()", "function rt.update()" .. failing)
  game:await("after digging")
  game:edit(failing, "")
  game:shows("1 1 true")
end)

check.done()
