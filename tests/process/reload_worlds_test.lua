-- Reloading worlds and bodies, and what rt.build makes.
local check = require "check"
local live = require "live"
local test = check.test

local LIST = [[
  local function list(world)
    local words = {}
    for i, body in ipairs(world:bodies()) do words[i] = string.format("%s%g,%g", body.name or "", body.x, body.y) end
    return table.concat(words, " ")
  end
]]

local PLAYER = [[
  local player = world:box{ type = "kinematic", name = "p", x = 0, y = 90, w = 5, h = 5 }
  --play player:move(7, 0); world:circle{ name = "ball", x = 99, y = 99, r = 1 }
  --> list(world), world:bodies()[1].color
]]

test("walls made directly are added, moved, recoloured and deleted", function()
  local game <close> = live.start(LIST .. [[
    local world = rt.physics.world()
    world:box{ x = 10, y = 0, w = 5, h = 5, color = "#111111" }
    world:box{ x = 20, y = 0, w = 5, h = 5 }
  ]] .. PLAYER)
  check.equal(game:edit("x = 20", "x = 25"), "reloaded: 1 body moved")
  game:shows("10,0 25,0 p7,90 ball99,99 #111111")
  check.equal(game:edit("#111111", "#222222"), "reloaded: 1 body changed")
  check.equal(
    game:edit("world:box{ x = 25", "world:circle{ x = 15, y = 3, r = 2 } world:box{ x = 25"),
    "reloaded: 1 body added"
  )
  game:shows("10,0 15,3 25,0 p7,90 ball99,99 #222222")
  check.equal(game:edit("world:box{ x = 25, y = 0, w = 5, h = 5 }", ""), "reloaded: 1 body removed")
  game:shows("10,0 15,3 p7,90 ball99,99 #222222")
  game:save_again()
end)

test("walls made from a list follow the list", function()
  local game <close> = live.start(LIST .. [[
    local world, COLOR = rt.physics.world(), "#111111"
    for _, at in ipairs { { 10, 0 }, { 20, 0 }, { 30, 0 } } do
      world:box{ x = at[1], y = at[2], w = 5, h = 5, color = COLOR }
    end
  ]] .. PLAYER)
  game:edit("{ 10, 0 }, { 20, 0 }", "{ 5, 5 }, { 10, 0 }", "#111111", "#333333")
  game:shows("5,5 10,0 30,0 p7,90 ball99,99 #333333")
end)

test("a moved wall blocks where it now is", function()
  local game <close> = live.start [[
    local world = rt.physics.world()
    world:box{ x = 20, y = 0, w = 5, h = 50 }
    local player = world:box{ type = "kinematic", x = 0, y = 10, w = 5, h = 5 }
    function rt.update() player:move(100, 0) end
    --> player.x
  ]]
  game:shows("15.0")
  game:edit("x = 20", "x = 60")
  game:shows("55.0")
end)

local MAP = LIST
  .. [[
  local world, coins = rt.physics.world(), {}
  for y, row in ipairs { "#oo.", "#.o#" } do
    for x, tile in row:gmatch("()(.)") do
      if tile == "#" then world:box{ x = x, y = y, w = 1, h = 1 } end
      if tile == "o" then
        coins[#coins + 1] = { body = world:box{ name = "o", x = x, y = y, w = 0.5, h = 0.5, sensor = true } }
      end
    end
  end
  local function whole() for _, coin in ipairs(coins) do if coin.body.removed then return false end end return true end
  --play table.remove(coins, 1).body:remove()
  --> list(world), #coins, whole()
]]

test("an edited map adds walls and coins, and collected coins stay gone", function()
  local game <close> = live.start(MAP)
  game:shows("1,1 o3,1 1,2 o3,2 4,2 2 true")
  game:edit('"#oo."', '"#oo#"', '"#.o#"', '"#oo#"')
  game:shows("1,1 o3,1 4,1 1,2 o2,2 o3,2 4,2 3 true")
  game:edit('"#oo#", "#oo#"', '"ooo#", ".oo#"')
  game:shows("o1,1 o3,1 4,1 o2,2 o3,2 4,2 4 true")
  game:edit("w = 0.5", "w = 0.75")
  game:shows("o1,1 o3,1 4,1 o2,2 o3,2 4,2 4 true")
end)

test("a wall typed over a collected coin appears", function()
  local game <close> = live.start(MAP)
  game:edit('"#oo."', '"##o."')
  game:shows("1,1 2,1 o3,1 1,2 o3,2 4,2 2 true")
end)

test("gravity and bounds apply to the live world", function()
  local game <close> = live.start [[
    local world = rt.physics.world{ gravity = { 0, 0 }, bounds = { 0, 0, 100, 100 } }
    local ball = world:circle{ type = "dynamic", x = 50, y = 50, r = 5 }
    function rt.update() for _ = 1, 100 do world:step(1 / 60) end end
    --> math.floor(ball.y + 0.5)
  ]]
  game:shows("50")
  check.contains(game:edit("{ 0, 0 }", "{ 0, 980 }"), "world.gravity_y")
  game:shows("95")
  game:edit("100, 100 }", "100, 200 }")
  game:shows("195")
end)

test("a renamed world is kept", function()
  local game <close> = live.start(
    LIST
      .. "local world = rt.physics.world()\nworld:box{ x = 1, y = 1, w = 1, h = 1, color = false }\n"
      .. PLAYER
  )
  local renamed = game.files["main.lua"]:gsub("%f[%w.]world", "space"):gsub("%.color", ".color, 0")
  game:write("main.lua", renamed)
  game:await_reload()
  game:shows("1,1 p7,90 ball99,99 false 0")
end)

test("a body keeps its place when its size or its shape is edited", function()
  local game <close> = live.start [[
    local world = rt.physics.world()
    local player = world:box{ type = "kinematic", x = 0, y = 0, w = 5, h = 5 }
    --play player:move(7, 0); held = player
    --> player.shape, player.x, player.w, player.r, held == player
  ]]
  game:edit("w = 5", "w = 8")
  game:shows("box 7.0 8.0 nil true")
  game:edit("world:box", "world:circle", "w = 8, h = 5", "r = 3")
  game:shows("circle 7.0 nil 3.0 true")
end)

test("a body that is commented out comes back where it was", function()
  local game <close> = live.start(
    LIST
      .. "local world = rt.physics.world()\nworld:box{ x = 1, y = 1, w = 1, h = 1, color = false }\n"
      .. PLAYER
  )
  game:edit("local player", "--local player", "--play", "-- play")
  game:shows("1,1 ball99,99 false")
  game:edit("--local player", "local player", "-- play", "--play")
  game:shows("1,1 p7,90 ball99,99 false")
end)

test("a new body's data refers to the live objects", function()
  local game <close> = live.start [[
    local world, hero = rt.physics.world(), { hp = 3 }
    --play hero.hp = 1
    --> hero.hp, world:find("a") and world:find("a").data.hp, world:find("b") and world:find("b").data.owner.hp
  ]]
  game:edit(
    "--play",
    [[
    world:circle{ name = "a", x = 0, y = 0, r = 1, data = hero }
    world:circle{ name = "b", x = 0, y = 0, r = 1, data = { owner = hero } }
    --play]]
  )
  game:shows("1 1 1")
end)

local LEVELS = LIST
  .. [[
  local MAPS = { { "#.o" }, { "#oo", "@.." } }
  local function make_level(number)
    local level = { world = rt.physics.world(), luck = math.random(1000000) }
    for y, row in ipairs(MAPS[number]) do
      for x, tile in row:gmatch("()([^.])") do
        local body = level.world:box{ name = tile, x = x, y = y, w = 1, h = 1, sensor = tile == "o" }
        if tile == "@" then level.player = body end
      end
    end
    function level.tell() return "level" .. number end
    return level
  end
  local level, luck
  --play level = rt.build(make_level, 2); luck = level.luck; level.player.x = 9; level.world:find("o"):remove()
  --> level and list(level.world), level and level.luck == luck, level and level.tell()
]]

test("a level that rt.build made takes edits to its data and its code", function()
  local game <close> = live.start(LEVELS)
  game:shows("#1,1 o3,1 @9,2 true level2")
  game:save_again()
  check.lacks(game:edit('"@.."', '"@.#"'), "\n")
  game:shows("#1,1 o3,1 @9,2 #3,2 true level2")
  game:edit("y = y,", "y = y * 10,", '"level" ..', '"stage" ..')
  game:shows("#1,10 o3,10 @9,20 #3,20 true stage2")
  game:save_again()
end)

test("a level that play made without rt.build takes the same edits", function()
  local game <close> = live.start((LEVELS:gsub("rt.build%(make_level, 2%)", "make_level(2)")))
  check.lacks(game:edit('"@.."', '"@.#"'), "\n")
  game:shows("#1,1 o3,1 @9,2 #3,2 true level2")
  check.contains(game:edit("y = y,", "y = y * 10,"), "left as play has changed it: y")
  game:shows("#1,10 o3,10 @9,2 #3,20 true level2")
end)

test("an edited value reaches what a function has made of it, with no note", function()
  local game <close> = live.start([[
    local PULL, hero = 1, nil
    local function make() return { speed = PULL } end
    local function fall() rt.config{ title = "falling " .. PULL } end
    function rt.update() hero = hero or make() fall() end
    --> hero and hero.speed
  ]])
  check.equal(game:edit("= 1, nil", "= 2, nil"), "reloaded: PULL 1 -> 2; 1 object updated")
  game:shows("2")
end)

test("a build that fails in a reload changes nothing", function()
  local game <close> = live.start(LEVELS)
  game:change('"@.."', "false", '"level" ..', '"stage" ..')
  game:await("attempt to index a boolean value")
  game:await_state()
  game:shows("#1,1 o3,1 @9,2 true level2")
end)

test(
  "a build may fill a world that it did not make, and its other effects are not repeated",
  function()
    local game <close> = live.start(LIST .. [[
    local world, built = rt.physics.world(), 0
    local function fill(count)
      built = built + 1
      for _, body in ipairs(world:bodies()) do body:remove() end
      for x = 1, count do world:box{ x = x, y = 0, w = 1, h = 1 } end
      return {}
    end
    --play level = rt.build(fill, 2); world:bodies()[1].y = 5; world:box{ name = "spawn", x = 9, y = 9, w = 1, h = 1 }
    --> list(world), built
  ]])
    game:save_again()
    check.contains(
      game:edit("1, count do", "1, count + 1 do"),
      "also changes things outside its result"
    )
    game:shows("1,5 2,0 3,0 spawn9,9 1")
    game:edit("1, count + 1 do", "1, count - 1 do")
    game:shows("1,5 spawn9,9 1")
  end
)

test("a build whose result the game has dropped is not run again", function()
  local game <close> = live.start [[
    local function make() return { n = 1 } end
    --play rt.build(make)
    --> make ~= nil
  ]]
  game:edit("return { n = 1 }", "error('ran again')")
end)

check.done()
