-- Saves a map, or one of its files, under a running game.
local check = require "check"
local live = require "live"
local png = require "png"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

local COINS = [[<object id="1" type="coin" x="0" y="0" width="4" height="4"/>
<object id="2" type="coin" x="10" y="0" width="4" height="4"/>]]
local LEVEL = tmx.map(tmx.layer("walls", "...1", tmx.SOLID) .. tmx.objects("coins", tmx.properties { "sensor", true } .. COINS))

local MAKE = [[
  local function make(name)
    local map, world = rt.map.load(name), rt.physics.world()
    map:add_to(world)
    return { map = map, world = world, hero = world:box{ type = "kinematic", w = 2, h = 2, y = 5 } }
  end
  local function look(level)
    local coins = {}
    for _, body in ipairs(level.world:bodies()) do
      if body.data and body.data.class == "coin" then coins[#coins + 1] = body.x end
    end
    table.sort(coins)
    return level.hero.x, level.world:raycast(0, 6, 99, 6, { ignore = { "hero" } }).x, table.concat(coins, ",")
  end
]]
local PLAY = "level.hero.layer = 'hero' level.hero:move(3, 0) level.world:query_point(1, 1)[1]:remove()\n--> look(level or make('a.tmx'))"

for how, source in pairs {
  ["at load"] = MAKE .. "local level = make('a.tmx')\n--play " .. PLAY,
  ["in play"] = MAKE .. "local level\n--play level = make('a.tmx') " .. PLAY,
  ["by rt.build"] = MAKE .. "local level\n--play level = rt.build(make, 'a.tmx') " .. PLAY,
} do
  test("walls and coins made " .. how .. " follow the map, and what was played stays", function()
    local game <close> = live.start { ["main.lua"] = source, ["a.tmx"] = LEVEL, ["tiles.png"] = tmx.IMAGE }
    game:shows("3.0 24.0 10.0")
    game:save_again()
    check.contains(game:edit("a.tmx", "0,0,0,1", "0,0,1,1"), "a.tmx")
    game:shows("3.0 16.0 10.0")
    game:edit("a.tmx", "</objectgroup>", '<object id="3" type="coin" x="20" y="0" width="4" height="4"/></objectgroup>')
    game:shows("3.0 16.0 10.0,20.0")
    game:edit("a.tmx", 'x="10"', 'x="12"', "0,0,1,1", "0,1,0,1")
    game:shows("3.0 8.0 12.0,20.0")

    local whole = game.files["a.tmx"]
    game:write("a.tmx", whole:sub(1, #whole // 2))
    check.contains(game:await_reload(), "a.tmx: it is cut short; the last good version is still in use")
    game:shows("3.0 8.0 12.0,20.0")
    game:write("a.tmx", shell.replace(whole, "0,1,0,1", "0,0,0,1"))
    game:await_reload()
    game:shows("3.0 24.0 12.0,20.0")
  end)
end

test("after random edits the world is as the map says, less the coin that was collected", function()
  local tiles = '<tile id="1" type="ledge">' .. tmx.properties { "one_way", true } .. '</tile><tile id="2" type="lava">' .. tmx.properties { "sensor", true }
    .. '</tile><tile id="3"><objectgroup><object><polygon points="0,8 8,0 8,8"/></object></objectgroup></tile>'
  local art = (("."):rep(8) .. " "):rep(6)
  local function edit()
    art = art:gsub("%S", function() return math.random(4) == 1 and (".11234"):match(("."):rep(math.random(0, 5)) .. "(.)") or nil end)
    return tmx.map(tmx.layer("walls", art, tmx.SOLID) .. tmx.objects("coins", tmx.properties { "sensor", true } .. COINS), tiles)
  end
  math.randomseed(1)
  local game <close> = live.start {
    ["main.lua"] = [[
      local function make() local world = rt.physics.world() rt.map.load("a.tmx"):add_to(world) return world end
      local function collect(world) for _, body in ipairs(world:bodies()) do if body.data.id == 1 then body:remove() end end return world end
      local function list(world)
        local all = {}
        for i, b in ipairs(world:bodies()) do all[i] = ("%s"):rep(8, " "):format(b.shape, b.x, b.y, b.w, b.h, b.one_way, b.sensor, b.data.class) end
        table.sort(all)
        return table.concat(all, ",")
      end
      local world
      --play world = collect(rt.build(make))
      --> not world or list(world) == list(collect(make()))]],
    ["a.tmx"] = edit(),
    ["tiles.png"] = tmx.IMAGE,
  }
  for _ = 1, tonumber(arg[3]) or 12 do
    game:write("a.tmx", edit())
    game:await_reload()
    game:shows("true")
  end
end)

test("the game's objects take what was edited, and keep what the game changed", function()
  local game <close> = live.start {
    ["main.lua"] = "local coins = rt.map.load('a.tmx'):objects()\n--play coins[2].x = 50\n--> coins[2].x, coins[2].w",
    ["a.tmx"] = LEVEL,
    ["tiles.png"] = tmx.IMAGE,
  }
  game:edit("a.tmx", 'x="10" y="0" width="4"', 'x="10" y="0" width="6"')
  game:shows("50 6.0")
end)

test("a map follows its tileset, its template and the size of its image", function()
  local game <close> = live.start {
    ["main.lua"] = [[local map, world = rt.map.load("a.tmx"), rt.physics.world() map:add_to(world)
      --> #world:bodies(), map:object(1).w, map:object(2).w]],
    ["a.tmx"] = tmx.map(tmx.layer("l", "1") .. tmx.objects("o", '<object id="1" template="a.tx"/><object id="2" gid="2"/>'))
      :gsub("<tileset.-</tileset>", '<tileset firstgid="1" source="a.tsx"/>'),
    ["a.tsx"] = '<tileset><tile id="0"><image source="a.png"/></tile><tile id="1"><image source="a.png"/></tile></tileset>',
    ["a.tx"] = '<template><object width="3"/></template>',
    ["a.png"] = png.of("r", 8),
    ["b.png"] = png.of("r", 9),
  }
  game:shows("0 3.0 8.0")
  game:edit("a.tsx", '<tile id="0">', '<tile id="0">' .. tmx.SOLID, '"1"><image source="a.png"', '"1"><image source="b.png"')
  game:shows("1 3.0 9.0")
  game:edit("a.tx", "3", "5")
  game:write("b.png", png.of("r", 12))
  game:await_reload()
  game:shows("1 5.0 12.0")
end)

test("a map may be saved before the image that it names", function()
  local game <close> = live.start {
    ["main.lua"] = "local map = rt.map.load('a.tmx')\n--> map:tile_at(24, 0).tile",
    ["a.tmx"] = LEVEL,
    ["tiles.png"] = tmx.IMAGE,
  }
  check.contains(game:edit("a.tmx", "tiles.png", "new.png", "0,0,0,1", "0,0,0,2"), "new.png: No such file or directory")
  game:shows("1")
  game:write("new.png", tmx.IMAGE)
  game:await_reload()
  game:shows("2")
end)

check.done()
