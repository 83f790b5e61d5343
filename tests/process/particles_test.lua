-- Emitters: how many particles they have, and where those are painted.
local check = require "check"
local kit = require "paint_kit"
local live = require "live"
local png = require "png"
local shell = require "shell"
local test = check.test

-- Paints each case: options for an emitter `e` at 20, 20, and what to do before drawing it.
local function paint(...)
  local bodies = {}
  for i, case in ipairs { ... } do
    bodies[i] = ([[
      local e = g.particles{ x = 20, y = 20, spread = 0, speed = 0, size = 10, seed = 1, image = g.image("w.png") }
      for name, value in pairs { %s } do e[name] = value end
      %s e:draw(0, top)]]):format(case[1], case[2] or "e:emit(1)")
  end
  local files = { ["w.png"] = png.of("w", 10), ["arrow.png"] = png.of("wr", 10), ["s.png"] = png.of("rg bk", 10) }
  return kit.paint(files, "", table.unpack(bodies))
end

test("births follow the rate and the limit, and deaths the lifetime", function()
  kit.run [[
    local e = g.particles{}
    check.equal(e.count, 0)
    e:emit(10.9) e:emit(-1) e:update(0.9)
    check.equal(e.count, 10)
    e:update(0.2)
    check.equal(e.count, 0)
    e.rate, e.lifetime = 7, 100
    for _ = 1, 600 do e:update(1 / 60) end
    check.equal(e.count, 70)
    e.limit = 75 e:emit(100) e:update(1)
    check.equal(e.count, 75)
    e:clear()
    check.equal(e.count, 0)
    local snow = g.particles{ rate = 1000, lifetime = { 1, 3 } }
    snow:update(10)
    check.near(snow.count, 2000, 60)
    local burst = g.particles{ lifetime = { 0, 1 } }
    burst:emit(1e9) burst:update(0.25)
    check.near(burst.count, 75000, 600)]]
end)

test("an emitter gives its memory back, and leaves math.random alone", function()
  kit.run [[
    local function used() collectgarbage() return collectgarbage("count") end
    math.randomseed(5)
    local expected, before = math.random(), used()
    math.randomseed(5)
    local e = g.particles{ speed = { 1, 2 } }
    e:emit(100000)
    assert(used() > before + 1000)
    e:update(2) e:update(0)
    assert(used() < before + 100)
    check.equal(math.random(), expected)]]
end)

kit.test_renderers("particles fly under gravity, drag and the central forces", function()
  local thrown, dragged, outward, far = paint(
    { "speed = 100, gravity_y = 100, lifetime = 2", "e:emit(1) for _ = 1, 60 do e:update(1 / 60) end" },
    { "speed = 200, drag = 2, lifetime = 9", "e:emit(1) for _ = 1, 300 do e:update(1 / 60) end" },
    { "speed = 10, radial_acceleration = 200, direction = math.pi / 2", "e:emit(1) for _ = 1, 500 do e:update(0.001) end" },
    { "speed = 7, x = 1e9", "e:emit(1) e:update(0.5) e:draw(50.5 - 1e9, top)" }
  )
  check.equal(thrown:box(), "115 65 125 75")
  check.equal(dragged:box(), "115 15 125 25")
  check.equal(outward:box(), "15 45 25 55")
  check.equal(far:box(), "49 15 59 25")
  local swirled = paint { "speed = 100, tangential_acceleration = 400", "e:emit(1) e:update(0.3)" }
  assert(tonumber(swirled:box():match("%d+ (%d+)")) > 25, "clockwise from the right is down")
end)

kit.test_renderers("they are born within their box, disc and fan, and along a moving emitter's way", function()
  local box, disc, fan, trail = paint(
    { "x = 100, y = 50, width = 100, height = 40", "e:emit(3000)" },
    { "x = 100, y = 50, radius = 30, size = 2", "e:emit(20000)" },
    { "x = 100, speed = 100, direction = math.pi / 2, spread = math.pi", "e:emit(3000) e:update(0.5)" },
    { "rate = 600", "e:update(0) e.x = 120 e:update(1 / 60)" }
  )
  check.equal(box:box(), "45 25 155 75")
  check.near(select(2, disc:box()), math.pi * 31 ^ 2, 120)
  check.equal(fan:box() .. fan.at(100, 40), "45 15 155 75" .. kit.BACKGROUND)
  check.equal(trail:box() .. ", " .. select(2, trail:box()), "25 15 125 25, 1000")
end)

kit.test_renderers("size and colour follow their curves over a life", function()
  local grown, tinted, added, shrunk = paint(
    { "size = { 10, 30, 10 }, colors = { '#f00', '#00f', '#00f' }", "e:emit(1) e:update(0.25)" },
    { "colors = { '#ff0' }, color = '#0ff'" },
    { "color = '#400000', blend = 'add'", "e:emit(1) e:draw(0, top) g.rect(50, top, 5, 5, '#000')" },
    { "size = -1" }
  )
  check.equal(grown:box(), "10 10 30 30")
  check.near(tonumber(grown.at(20, 20):sub(2, 3), 16), 127, 2)
  check.near(tonumber(grown.at(20, 20):sub(6, 7), 16), 128, 2)
  check.equal(tinted.at(20, 20), "#00ff00")
  check.equal(added.at(20, 20) .. added.at(52, 2), "#ff8080#000000")
  check.equal(shrunk:box(), "nothing")
end)

kit.test_renderers("a particle is a disc, a turned image or a sheet's frame", function()
  local sheet = "image = g.sheet('s.png', 10, 10)"
  local disc, facing, spun, played, mixed = paint(
    { "size = 30", "e.image = nil e:emit(1)" },
    { "image = g.image('arrow.png'), face_motion = true, speed = 1, direction = math.pi / 2", "e.size = nil e:emit(1)" },
    { "image = g.image('arrow.png'), size = 20, angle = math.pi / 2, spin = math.pi", "e:emit(1) e:update(0.5)" },
    { sheet, "for i = 0, 3 do e:emit(1, 5 + i * 10, 5) e:update(0.24) end" },
    { sheet .. ", random_frame = true, x = 100, width = 180", "e:emit(100)" }
  )
  check.near(select(2, disc:box("#ffffff")) + select(2, disc:box()), 2 * math.pi * 15 ^ 2, 30)
  check.equal(facing.at(20, 14) .. facing.at(20, 26) .. facing.at(28, 20), "#ffffff#ff0000" .. kit.BACKGROUND)
  check.equal(spun.at(14, 20) .. spun.at(26, 20), "#ff0000#ffffff")
  check.equal(played.at(5, 5) .. played.at(15, 5) .. played.at(25, 5) .. played.at(35, 5), "#000000#0000ff#00ff00#ff0000")
  for _, color in ipairs { "#ff0000", "#00ff00", "#0000ff", "#000000" } do
    assert(mixed:box(color) ~= "nothing", color)
  end
end)

local FOUNTAIN = [[
  rt.config{ width = 100, height = 600 }
  local e = rt.gfx.particles{ x = 50, y = 50, rate = 600, speed = { 10, 90 }, lifetime = { 5, 9 }, color = "#f00" }
  function rt.update(dt) e:update(dt) end
  function rt.draw() e:draw() print("=" .. rt.tick, e.count - 10 * rt.tick) end]]

test("the game's seed decides the particles", function()
  local folder <close> = shell.folder(FOUNTAIN)
  local function picture(seed)
    folder:run("main.lua", "--headless", "--ticks", "20", "--seed", seed, "--screenshot", "a.png")
    return shell.read(folder.path .. "/a.png")
  end
  assert(picture("1") == picture("1") and picture("1") ~= picture("2"))
end)

test("an edit keeps the live particles and recolours them", function()
  local game <close> = live.start(FOUNTAIN, { arguments = { "--screenshot", "end.png" } })
  game:advance(10)
  game:edit("#f00", "#00f")
  game:shows("0")
  game:save_again()
  game:stop()
  local pixel = select(3, shell.png(game:path("end.png")))
  check.equal(pixel(50, 50), "#0000ff")
  for i = 0, 9999 do
    check.equal(pixel(i % 100, i // 100):sub(2, 3), "00")
  end
end)

test("an edit keeps the particles of an emitter that was started while the game loaded", function()
  local source = FOUNTAIN:gsub("function rt.update", "e:update(1) %0")
  local game <close> = live.start(source)
  game:advance(10)
  game:save_again()
  game:edit("#f00", "#00f")
  game:shows("600")
end)

test("editing a constructor recolours its emitters, and repeats none of its effects", function()
  local game <close> = live.start [[
    local sparks, lights, rockets = rt.gfx.particles{ lifetime = 99 }, rt.gfx.lights(), {}
    local lamp = lights:add()
    local function launch()
      local trail = rt.gfx.particles{ lifetime = 99, color = "#f00" }
      trail:emit(3) sparks:emit(5)
      lamp.x = lamp.x + 1
      return { trail = trail, light = lights:add{ radius = 50 } }
    end
    --play rockets[1] = launch() rockets[1].trail:emit(4)
    function rt.draw()
      local it = rockets[1]
      if it then print("=" .. rt.tick, it.trail.color, it.trail.count, it.light.radius, sparks.count, lamp.x, #lights.list) end
    end]]
  game:advance(3)
  game:shows("#f00 7 50 5 1 2")
  game:edit("#f00", "#00f", "50", "60")
  game:shows("#00f 7 60 5 1 2")
end)

test("particles go back with the game", function()
  -- A failed tick is undone by restoring a snapshot and playing up to it, as rewinding is.
  local game <close> = live.launch((FOUNTAIN:gsub("e:update%(dt%)", "%0 assert(rt.tick < 9, 'stop')")))
  game:await("stop")
  game:change("rt.tick < 9", "true")
  game:await("reloaded")
  game:advance(5)
  game:shows("0")
end)

test("misuse is named, and changes nothing", function()
  kit.run [[
    local fails, e = check.fails, g.particles{ speed = { 1, 2 } }
    fails("unknown option 'lifetim' (did you mean 'lifetime'?)", g.particles, { lifetim = 1 })
    fails("'speed' must be a number or { min, max }", function() e.speed = { 1, 2, 3 } end)
    check.equal(#e.speed, 2)
    fails("'lifetime' must be from 0 to", g.particles, { lifetime = { -1, 1 } })
    fails("'colors' must be a list of colours (for one, use 'color')", g.particles, { colors = "#fff" })
    fails("'size' must hold 1 to 16 values", g.particles, { size = {} })
    fails("'image' must be", g.particles, { image = "spark.png" })
    fails("'count' can only be read", function() e.count = 1 end)
    fails("'dt' must be a number, not nil", e.update, e)
    fails("call it with a colon", e.update, 1)
    fails("'y' must be a number", e.emit, e, 1, 5)
    fails("drawing only works inside rt.draw", e.draw, e)
    e.speed[1] = "fast"
    fails("'speed' must be a number", e.emit, e, 1)
    check.equal(e.count, 0)]]
end)

check.done()
