-- The timeline, the trails, the overlay and the console, in a real window.
local check = require "check"
local display = require "display"
local live = require "live"
local shell = require "shell"
local test, xdotool, await_pixels = check.test, display.xdotool, display.await_pixels

local RED, GREY, SKY = "#f43f5e", "#94a3b8", "#f8fafc"

local function open(files, ...)
  return display.open(files, "main.lua", nil, ...)
end

local function await_tick(game, tick)
  while game.tick ~= tick do
    game:next_line()
  end
end

-- Pauses, and returns the tick at which it did.
local function pause(game)
  xdotool("key F6")
  local last, repeats = nil, 0
  while repeats < 10 do
    game:await_state()
    last, repeats = game.tick, game.tick == last and repeats + 1 or 0
  end
  return last
end

-- What is typed before it shows may be lost.
local function open_console(game)
  xdotool("key F2")
  await_pixels(game, 400, 242, "#475569")
end

local function enter(game, line)
  xdotool("type --delay 2 " .. shell.quote(line))
  xdotool("key Return")
  game:await("> " .. line)
end

local JUMP = [[
  local SPEED, JUMP, GRAVITY = 220, 430, 1300
  rt.config{ width = 800, height = 500 }
  local world = rt.physics.world()
  world:box{ x = 0, y = 250, w = 280, h = 150 }
  world:box{ x = 470, y = 230, w = 330, h = 170 }
  local guard = world:box{ type = "kinematic", x = 600, y = 40, w = 20, h = 20, color = "#000" }
  local player = world:box{ type = "kinematic", x = 60, y = 220, w = 24, h = 30 }
  function rt.update(dt)
    player.vy = rt.input.pressed("space") and -JUMP or player.vy + GRAVITY * dt
    local _, hit = player:move(rt.input.axis("a", "d") * SPEED * dt, player.vy * dt)
    if hit then player.vy = 0 end
    guard:move(1, 0)
  end
  function rt.draw() rt.gfx.clear("#f8fafc") world:draw() print("=" .. rt.tick, player.y == 200, JUMP) end
]]

test("miss a jump, rewind, edit, see the trail change, and go on from there", function()
  local keys = "20 press d\n75 press space\n135 release d\n150 end"
  local game <close> =
    open({ ["main.lua"] = JUMP, keys = keys }, "--replay", "keys", "--record", "a.replay")
  game:advance(150)
  game:shows("false 430")
  pause(game)
  xdotool("key Home shift+Right")
  await_tick(game, 60)
  await_pixels(game, 347, 160, RED, 376, 91, SKY, 720, 50, SKY)
  game:change("430", "600")
  await_pixels(game, 347, 160, GREY, 376, 91, RED, 720, 50, SKY)

  xdotool("mousemove --window " .. game.window .. " 670 50 click 1")
  await_pixels(game, 376, 91, SKY, 720, 50, RED)

  -- What was played before the edit is still the past, and shows under the newest code.
  xdotool("key Home")
  await_tick(game, 0)
  game:shows("false 600")
  xdotool("key shift+Right shift+Right shift+Right")
  while game.tick < 150 do
    game:await_state()
  end
  game:shows("true 600")
  xdotool("key F6")
  game:advance(5)
  game:shows("true 600")
  check.contains(select(2, game:stop()), "a.replay: the game was edited after tick 60")
end)

local TANGLE = [[
  local world = rt.physics.world{ gravity = { 0, 900 }, bounds = { 0, 0, 200, 200 } }
  local sum, makers = 0, {}
  local spawner = coroutine.wrap(function()
    for i = 1, math.huge do
      local ball = world:circle{ type = "dynamic", x = math.random(20, 180), y = 20, r = 6, restitution = 0.5 }
      makers[ball] = function() i = i + ball.y return i end
      for _ = 1, math.random(6) do coroutine.yield() end
    end
  end)
  function rt.update(dt)
    spawner()
    world:step(dt)
    for _, make in pairs(makers) do sum = sum * 0.9 + make() + rt.input.direction() end
    if rt.tick % 40 == 0 then print("saving") rt.save.write("n", (rt.save.read("n") or 0) + 1) end
  end
  function rt.draw() print("=" .. rt.tick, ("%q"):format(sum), rt.save.read("n"), math.random() < 2) end
]]

test(
  "seeded random rewinds give the states that were played, and print and save nothing",
  function()
    local files = { ["main.lua"] = TANGLE, keys = "10 press d\n70 release d\n90 press a\n150 end" }
    local expected = {}
    local played = shell.headless(files, "--replay", "keys", "--seed", "5", "--ticks", "2000").out
    for tick, state in played:gmatch("=(%d+)\t([^\n]*)") do
      expected[tonumber(tick)] = state:gsub("\t", " ")
    end
    local game <close> = open(files, "--replay", "keys", "--seed", "5", "--save-dir", "saves")
    game:advance(150)
    local newest = pause(game)
    local tick, said, save = newest, #game.said, shell.read(game:path("saves/n.save"))
    math.randomseed(11)
    for _ = 1, 25 do
      local key, stride = table.unpack(
        ({ { "Left", -1 }, { "Right", 1 }, { "shift+Left", -60 }, { "shift+Right", 60 } })[math.random(
          4
        )]
      )
      if tick + stride > 0 and tick + stride <= newest then
        xdotool("key " .. key)
        tick = tick + stride
        await_tick(game, tick)
        game:shows(expected[tick])
      end
    end
    xdotool(
      "mousemove --window "
        .. game.window
        .. " 700 560 mousedown 1 mousemove --window "
        .. game.window
        .. " 400 560 mouseup 1"
    )
    await_tick(game, (newest + 1) // 2)
    game:shows(expected[game.tick])
    xdotool("key End shift+Left shift+Left")
    await_tick(game, newest - 120)
    xdotool("key shift+Right Right Right Right shift+Right Left Left Left Left Left")
    await_tick(game, newest - 5)
    xdotool("key space")
    await_tick(game, newest)
    game:shows(expected[newest])
    check.equal(#game.said, said)
    check.equal(shell.read(game:path("saves/n.save")), save)
  end
)

test(
  "play goes on from a rewind with the keys that are held then, and its recording holds",
  function()
    local source = [[
      local n = 0
      function rt.update()
        n = n + rt.input.direction()
        print("played " .. rt.tick .. ": " .. n)
        if rt.tick == 50 then rt.restart() end
      end
      --> n]]
    local game <close> = open(
      { ["main.lua"] = source, keys = "1 press d\n70 release d" },
      "--replay",
      "keys",
      "--record",
      "a.replay"
    )
    game:await("played 50")
    game:await("played 25")
    pause(game)
    xdotool("key Home shift+Right")
    await_tick(game, 10)
    game:shows("10.0")
    xdotool("key Left Left keydown a key Return")
    check.equal(game:await("played"), "played 9: 7.0")
    check.equal(game:await("played 12"), "played 12: 4.0")
    xdotool("keyup a")
    check.contains(select(2, game:stop()), "not what was rewound")
    local result = game.folder:run("main.lua", "--headless", "--replay", "a.replay")
    check.equal(result.err, "")
    check.contains(result.out, "=12\t4.0")
  end
)

test("the console reads and assigns locals, and a failed line changes nothing", function()
  local game <close> = open(
    "local hero = { hp = 3, bag = { 'key' } } hero.me = hero\nlocal speed = 1\n--> hero.hp, speed, rt.input.down('d')"
  )
  open_console(game)
  enter(game, "hero")
  game:await('{ bag = { "key" }, hp = 3, me = {...} }')
  enter(game, "speed = speed + 1")
  xdotool("key Up Return")
  game:await("\t3\t3\tfalse")
  enter(game, "hero.hp = 0 error('no')")
  game:await("console:1: no")
  xdotool("type 'x=1]'")
  xdotool("key BackSpace Left Left Delete Home Delete")
  enter(game, "9")
  check.equal(game:next_line(), "91")
  game:advance(2)
  game:shows("3 3 false")
end)

test("the console reaches the locals of modules, and asks which where two have the name", function()
  local game <close> = open {
    ["main.lua"] = "local a, b = require 'a', require 'b'\n--> a(), b()",
    ["a.lua"] = "local speed, grip = 1, 2 return function() return speed + grip end",
    ["b.lua"] = "local speed = 10 return function() return speed end",
  }
  open_console(game)
  enter(game, "grip = grip * 2")
  enter(game, "speed = 0")
  check.contains(
    game:next_line(),
    "'speed' is a local of a.lua and b.lua; choose one, as in `a.lua: speed`"
  )
  enter(game, "c.lua: speed = 0")
  check.contains(game:next_line(), "the game uses no locals of a file named c.lua")
  enter(game, "b.lua: speed = speed + 1")
  game:advance(2)
  game:shows("5 11")
end)

test("the console says why it cannot reach a local that no function uses", function()
  local game <close> = open {
    ["main.lua"] = "local ship = require 'ship'\n--> ship.speed, SPEED",
    ["ship.lua"] = "local SPEED = 3 return { speed = SPEED }",
  }
  open_console(game)
  for _, line in ipairs { "SPEED", "SPEED = 5", "ship.lua: SPEED" } do
    enter(game, line)
    check.contains(game:next_line(), "'SPEED' is a local of ship.lua, but the console cannot reach it")
  end
  game:advance(2)
  game:shows("3 nil")
end)

test("keys pressed on the error screen are dropped, and those let go there are released", function()
  local game <close> = open [[
    local presses, broken = 0, true
    function rt.update()
      if rt.input.pressed("space") then presses = presses + 1 end
      assert(not (broken and rt.input.down("d") and not rt.input.pressed("d")), "oops")
    end
    --> presses, rt.input.down("d")]]
  xdotool("keydown d")
  game:await("oops")
  xdotool("key space keyup d key F12")
  game:await("saved screenshot")
  game:edit("0, true", "0, false")
  game:shows("0 false")
end)

test("a body that is created ahead has a trail", function()
  local source = [[
    local world = rt.physics.world()
    function rt.update(dt)
      if rt.input.pressed("space") then world:circle{ type = "dynamic", x = 100, y = 100, r = 5, vx = 1200 } end
      if rt.tick == 5 then world:circle{ type = "dynamic", x = 100, y = 200, r = 5, vx = 1200 } end
      world:step(dt)
    end
    function rt.draw() rt.gfx.clear("#f8fafc") print("=" .. rt.tick, 0) end]]
  local game <close> = open({ ["main.lua"] = source, keys = "10 press space" }, "--replay", "keys")
  game:advance(30)
  pause(game)
  xdotool("key Home")
  await_pixels(game, 300, 100, RED, 300, 200, SKY, 50, 100, SKY)
  -- With nothing that the input causes, any new body that moves has one.
  game:change('rt.input.pressed("space")', "false")
  await_pixels(game, 300, 100, GREY, 300, 200, RED)
end)

test("notes fill at most three lines of the screen, and standard error has them all", function()
  local names = {}
  for i = 1, 12 do
    names[i] = "missing" .. i .. ("x"):rep(150)
  end
  local game <close> = open [[
    function rt.update() if rt.tick == 0 then end end
    function rt.draw() rt.gfx.clear("#f8fafc") print("=" .. rt.tick, 0) end]]
  game:change("rt.tick == 0 then", "rt.tick == 1 then error([[" .. table.concat(names, "\n") .. "]])")
  game:await_reload()
  xdotool("key shift+F5")
  game:await("not redone")
  game:await(names[6])
  await_pixels(game, 4, 590, "#21293a", 4, 535, "#21293a", 4, 510, SKY)
end)

test("Shift+F5 shows its progress, Escape cancels it, and the timeline undoes it", function()
  local source = [[
    local n, slow = 0, false
    function rt.update()
      if rt.tick == 1 then n = n + 0 end
      for _ = 1, slow and rt.tick > 10 and rt.tick < 30 and 2e7 or 0 do end
    end
    function rt.draw() rt.gfx.clear("#f8fafc") print("=" .. rt.tick, n, rt.input.down("d")) end]]
  local game <close> = open(source, "--watchdog", "60")
  game:advance(30)
  game:edit("n + 0", "n + 1000", "0, false", "0, true")
  xdotool("key shift+F5")
  await_pixels(game, 20, 555, "#22c55e", 780, 555, "#475569", 400, 300, SKY)
  xdotool("keydown d key Escape")
  game:await("redo cancelled")
  game:advance(2)
  game:shows("0 true")
  xdotool("keyup d")
  while game.state ~= "0 false" do
    game:advance()
  end
  game:advance(2)

  game:edit("0, true", "0, false")
  local tick = pause(game)
  game:shows("0 false")
  xdotool("key shift+F5")
  game:await("redone up to tick " .. tick .. ".")
  game:await_state()
  game:shows("1000 false")
  xdotool("key Left")
  await_tick(game, tick - 1)
  game:shows("0 false")
  xdotool("key Right")
  await_tick(game, tick)
  game:shows("1000 false")
  xdotool("key Left F6")
  game:advance(5)
  game:shows("0 false")
end)

test("a redo sees the saves of the start after F5 has failed, and drops the console's changes", function()
  local source = "local runs = (rt.save.read('n') or 0) + 1 rt.save.write('n', runs)\n--> runs"
  local game <close> = open(source, "--save-dir", "saves")
  game:change("local runs", "local local runs")
  game:await("main.lua:1:")
  xdotool("key F5")
  game:await("main.lua:1:")
  game:edit("local local", "local")
  open_console(game)
  enter(game, "runs = 7")
  check.contains(game:redo(), "without what the console changed")
  game:shows("1")
end)

test("a redo in the past stops at the tick shown, and keeps the later input", function()
  local source = "local n = 0 function rt.update() if rt.input.pressed('p') then n = n + 1 end end\n--> n"
  local files = { ["main.lua"] = source, keys = "5 press p\n6 release p\n70 press p" }
  local game <close> = open(files, "--replay", "keys", "--record", "a.replay")
  game:advance(75)
  game:edit("n + 1", "n + 10")
  local newest = pause(game)
  xdotool("key Home shift+Right shift+F5")
  game:await("redone up to tick 60.")
  game:await_state()
  game:shows("10")
  xdotool("key End")
  await_tick(game, newest)
  game:shows("20")
  xdotool("key F6")
  game:advance(5)
  game:stop()
  local result = game.folder:run("main.lua", "--headless", "--replay", "a.replay", "--eval", "n")
  check.equal(result.err .. result.out:match("[^\n]*\n$"), "20\n")
end)

test("the console and the timeline work on the error screen", function()
  local game <close> = open(
    "local n, most = 0, 20 function rt.update() n = n + 1 assert(n <= most, 'too many') end\n--> n"
  )
  game:await("too many")
  open_console(game)
  enter(game, "n")
  check.equal(game:next_line(), "20")
  enter(game, "most = 1e9")
  xdotool("key F2 F6 Left")
  await_tick(game, 19)
  xdotool("key End F6")
  game:advance(10)
  check.equal(game:stop(), 0)
end)

test("the overlay shows shapes under the game's camera, and the body under the pointer", function()
  local game <close> = open([[
    local world, camera = rt.physics.world{ gravity = { 0, 900 } }, rt.gfx.camera{ x = 5000, y = 0, zoom = 2 }
    world:box{ x = 4950, y = 50, w = 100, h = 20, color = false }
    world:box{ type = "dynamic", x = 4990, y = 30, w = 20, h = 20, color = false, data = { hp = 3 } }
    function rt.update(dt) world:step(dt) end
    function rt.draw() rt.gfx.clear("#fff") camera:attach() world:draw() print("=" .. rt.tick, 0) end
  ]])
  xdotool("mousemove --window " .. game.window .. " 700 550 key F1")
  await_pixels(
    game,
    300,
    420,
    "#38bdf8",
    400,
    360,
    "#aebaca",
    12,
    12,
    "#ffffff",
    790,
    12,
    "#21293a"
  )
  xdotool("mousemove --window " .. game.window .. " 400 380")
  await_pixels(game, 400, 360, RED, 12, 12, "#21293a")
  xdotool("key F1")
  await_pixels(game, 300, 420, "#ffffff", 790, 12, "#ffffff")
end)

test("a packed game has no developer's keys, and follows no file", function()
  local source =
    "local n = 0 function rt.update() n = n + (rt.input.pressed('f5') and 1 or 0) end\n--> n, rt.input.down('f6')"
  local game <close> = live.start(source, {
    prepare = shell.quote(shell.runtime, "pack", "main.lua", "-o", "a.zip") .. " 2>/dev/null",
    game = "a.zip",
    environment = display.variables,
  })
  xdotool("search --sync --onlyvisible --name tmp windowfocus --sync")
  game:change("n = 0", "n = 100")
  xdotool("key F1 F2 F5 F12 keydown F6")
  game:await("\t1\ttrue")
  xdotool("keyup F6")
  game:advance(20)
  game:shows("1 false")
  check.equal(#game.said, 0)
end)

display.close()
check.done()
