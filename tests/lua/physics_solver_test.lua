local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, ball, crate, run = kit.wall, kit.ball, kit.crate, kit.run

-- Drops a ball from `height`. Returns it, the heights of its apexes, and the lowest it was seen.
local function drop(height, restitution, ticks)
  local world = kit.room(200, 1000)
  local body = ball(world, 100, 990 - height, 10, { restitution = restitution })
  local apexes, rising, lowest = {}, false, height
  run(world, ticks, function()
    if rising and body.vy >= 0 then apexes[#apexes + 1] = 990 - body.y end
    rising, lowest = body.vy < 0, math.min(lowest, 990 - body.y)
  end)
  return body, apexes, lowest
end

test("free fall is exact, and scaled by gravity_scale", function()
  local world = kit.world { gravity = { 0, 980 } }
  local plain, light = ball(world, 0, 0, 4), ball(world, 50, 0, 4, { gravity_scale = -0.5 })
  run(world, 60)
  near(plain.y, 490, 1e-9)
  near(plain.vy, 980, 1e-9)
  near(light.y, -245, 1e-9)
end)

test("a ball loses height by its restitution, and comes to rest exactly", function()
  local body, apexes, lowest = drop(300, 0.8, 600)
  for i, expected in ipairs { 192, 122.9, 78.6 } do near(apexes[i], expected, expected * 0.01) end
  equal(body.vy, 0)
  equal(body.y, 990)
  assert(lowest > -0.01)
end)

test("a perfectly elastic ball keeps its height for a hundred bounces", function()
  local _, apexes = drop(100, 1, 5600)
  assert(#apexes >= 100)
  for _, apex in ipairs(apexes) do near(apex, 100, 0.5) end
end)

test("equal masses swap velocities head on, and part at right angles", function()
  local world = kit.world()
  local a = ball(world, 0, 0, 10, { vx = 100, restitution = 1 })
  local b = ball(world, 100, 0, 10, { vx = -40, restitution = 1 })
  local cue = ball(world, 0, 500, 10, { vx = 100, restitution = 1 })
  local struck = ball(world, 60, 500 + 20 * math.sqrt(0.5), 10, { restitution = 1 })
  run(world, 60)
  near(a.vx, -40, 1e-4)
  near(b.vx, 100, 1e-4)
  for _, speed in ipairs { cue.vx, -cue.vy, struck.vx, struck.vy } do near(speed, 50, 1e-3) end
end)

test("unequal masses share momentum by the larger restitution", function()
  for _, case in ipairs { { 1, -50, 50 }, { 0.5, -12.5, 37.5 }, { 0, 25, 25 } } do
    local world = kit.world()
    local a, b = ball(world, 0, 0, 10, { vx = 100 }), ball(world, 50, 0, 10, { mass = 3 })
    local c, d = crate(world, 0, 99, 9, 9, { vx = 100 }), crate(world, 50, 96, 9, 9, { mass = 3 })
    b.restitution, c.restitution = case[1], case[1]
    run(world, 60)
    for _, body in ipairs { a, c } do near(body.vx, case[2], 1e-3) end
    for _, body in ipairs { b, d } do near(body.vx, case[3], 1e-3) end
  end
end)

test("a blow passes down a row of touching balls", function()
  local world = kit.world()
  local row = { ball(world, -50, 0, 10, { vx = 200, restitution = 1 }) }
  for i = 0, 4 do row[i + 2] = ball(world, i * 20, 0, 10, { restitution = 1 }) end
  run(world, 30)
  for i, body in ipairs(row) do near(body.vx, i == #row and 200 or 0, 0.01) end
end)

test("a blow crosses small gaps between balls within one step", function()
  local world, row = kit.world(), {}
  for i = 1, 4 do row[i] = kit.ball(world, 20.3 * i, 0, 10, { restitution = 1 }) end
  row[1].vx = 600
  world:step(kit.DT)
  for i = 1, 4 do check.near(row[i].vx, i == 4 and 600 or 0, 0.01, "ball " .. i) end
end)

-- Far from the origin, a flat floor is treated like any other wall.
test("bodies land and slide on a flat floor as they do on other walls", function()
  local FAR = 2 ^ 22
  for _, kind in ipairs { "circle", "box", "capsule", "polygon" } do
    for _, tile in ipairs { 8, 32, 512 } do
      local bodies = {}
      for i, x in ipairs { 0, FAR } do
        local world = kit.world { gravity = { 0, 980 } }
        kit.floor(world, x, 100, tile, 512 // tile)
        local options = { type = "dynamic", rotates = true, x = x + 50, y = 70, vx = 150, angle = 0.1, friction = 0.3 }
        if kind == "circle" then options.r = 9
        elseif kind == "polygon" then options.points = { -14, 6, -8, -6, 9, -6, 13, 6 }
        else options.w, options.h = 30, 12 end
        bodies[i] = world[kind](world, options)
        kit.run(world, 90)
      end
      local what = ("a %s on tiles of %d"):format(kind, tile)
      check.near(bodies[1].x, bodies[2].x - FAR, 1, what)
      check.near(bodies[1].y, bodies[2].y, 0.02, what)
      check.near(bodies[1].angle, bodies[2].angle, 0.01 * (1 + math.abs(bodies[2].angle)), what)
    end
  end
end)

test("a crate tips off the end of a floor, and a ball drops through a gap between tiles", function()
  local world = kit.world { gravity = { 0, 980 } }
  kit.floor(world, 0, 100, 16, 4)
  kit.floor(world, 88, 100, 16, 4)
  local tipping = crate(world, -22, 80, 40, 20, { rotates = true, friction = 1 })
  local dropping = ball(world, 50, 92, 8, { vx = 30 })
  run(world, 90)
  assert(tipping.y > 150 and tipping.angle < -1, "the crate is still up")
  assert(dropping.y > 150, "the ball is still up")
end)

test("overlapping bodies part gently, also from one centre", function()
  for _, offset in ipairs { 0, 5 } do
    local world = kit.world()
    local a, b = ball(world, 0, 0, 10, { restitution = 1 }), ball(world, 0, offset, 10)
    local c, d = crate(world, 200, 0, 20, 20), crate(world, 200, offset, 20, 20)
    run(world, 60)
    near(math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2), 20, 0.01)
    near(math.max(math.abs(c.x - d.x), math.abs(c.y - d.y)), 20, 0.01)
    for _, body in ipairs { a, b, c, d } do near(kit.speed(body), 0, 0.01) end
  end
end)

test("a body made inside a wall is eased out", function()
  local world = kit.world()
  wall(world, 0, 0, 100, 100)
  local body = ball(world, 90, 50, 5)
  run(world, 60)
  near(body.x, 105, 0.01)
  near(kit.speed(body), 0, 0.01)
end)

test("a very fast body stays inside thin walls, and keeps its speed", function()
  for degrees = 0, 90, 7.5 do
    local world = kit.thin_pen()
    local options = { restitution = 1, layer = "shot", ignore = { "shot" } }
    options.vx, options.vy = 3e4 * math.cos(math.rad(degrees)), 3e4 * math.sin(math.rad(degrees))
    local round, square = ball(world, 100, 70, 4, options), crate(world, 30, 50, 8, 8, options)
    run(world, 300, function()
      for _, at in ipairs { round.x, round.y, square.x + 4, square.y + 4 } do near(at, 100, 96.1) end
    end)
    near(kit.speed(round), 3e4, 30)
    near(kit.speed(square), 3e4, 30)
  end
end)

test("two fast balls meet", function()
  for start = 100, 200, 7 do
    local world = kit.world()
    local a = ball(world, 0, 0, 4, { vx = 3000, restitution = 1 })
    local b = ball(world, start, 0, 4, { vx = -3000 })
    run(world, 5)
    near(a.vx, -3000, 0.01)
    assert(a.x < b.x)
  end
end)

test("a ball that is knocked fast does not pass through the next", function()
  local world = kit.world()
  local row = { ball(world, 0, 0, 4, { vx = 6000, restitution = 1 }) }
  for i = 2, 6 do row[i] = ball(world, 90 + i * 35, 0, 4, { restitution = 1 }) end
  run(world, 20, function()
    for i = 2, 6 do assert(row[i - 1].x < row[i].x) end
  end)
  near(row[6].vx, 6000, 1)
end)

test("a crowd comes to rest, sleeps, and wakes when it should", function()
  local world = kit.room(300, 900)
  local shelf = wall(world, 0, 600, 300, 10)
  local balls = {}
  math.randomseed(8)
  for i = 0, 199 do
    local x, y = 12 + i % 15 * 19 + math.random() * 2, 300 + i // 15 * 19
    balls[i + 1] = ball(world, x, y, 8, { restitution = 0.8 })
  end
  local function sleepers()
    local count = 0
    for _, body in ipairs(balls) do count = count + (body.sleeping and 1 or 0) end
    return count
  end
  local function settle()
    run(world, 1200)
    equal(sleepers(), 200)
    assert(kit.worst_overlap(world, balls) < 0.16)
  end
  settle()
  local intruder = ball(world, 150, 300, 8, { vy = 2000 })
  run(world, 6)
  assert(sleepers() < 10, "a touch")
  intruder:remove()
  settle()
  shelf:remove()
  run(world, 1)
  equal(sleepers(), 0, "no support")
  settle()
  world.gravity = { 0, -980 }
  run(world, 120)
  for _, body in ipairs(balls) do assert(body.y < 600) end
end)

test("a sleeper wakes when it or its support changes, and not for a new colour", function()
  local changes = {
    function(body) body.vx = 5 end,
    function(body) body.y = 10 end,
    function(body) body.gravity_scale = -1 end,
    function(body) body:apply_impulse(0, -50) end,
    function(_, shelf) shelf.y = 150 end,
    function(_, shelf) shelf.sensor = true end,
    function(_, shelf) shelf.ignore = { "default" } end,
    function(_, shelf) shelf:move(0, 5) end,
    function(_, _, world) wall(world, 52, 80, 10, 20) end,
    function(_, _, world) kit.mover(world, 0, 80, 10, 19):move(40, 0) end,
    function(_, _, world) world.sleep = false end,
  }
  for i, change in ipairs(changes) do
    local world = kit.room(200, 200)
    local shelf, body = kit.mover(world, 0, 100, 100, 10), ball(world, 50, 95, 5)
    run(world, 60)
    body.color, body.x, shelf.color = "#f00", body.x, "#f00"
    equal(body.sleeping, true, "before change " .. i)
    change(body, shelf, world)
    run(world, 1)
    equal(body.sleeping, false, "after change " .. i)
  end
end)

test("a slow drifter is not put to sleep", function()
  local world = kit.world()
  local body = ball(world, 0, 0, 4, { vx = 0.1 })
  run(world, 600)
  near(body.x, 1, 1e-9)
end)

test("a stack of crates stands, in whatever order it is made", function()
  math.randomseed(9)
  for trial = 1, 6 do
    local world = kit.room(200, 400, { sleep = trial % 2 == 0 })
    local levels, crates = {}, {}
    for i = 1, 10 do table.insert(levels, trial <= 2 and i or math.random(i), i) end
    for _, level in ipairs(levels) do crates[level] = crate(world, 50, 400 - 16 * level, 16, 16) end
    run(world, 600)
    for level, body in ipairs(crates) do
      equal(body.x, 50)
      near(body.y, 400 - 16 * level, 0.25)
      near(body.vy, 0, 0.01)
    end
  end
end)

test("a heavy body rests on a light one", function()
  local world = kit.room(200, 400)
  local light, heavy = crate(world, 50, 384, 16, 16), crate(world, 50, 300, 16, 16, { mass = 100 })
  local small, big = ball(world, 150, 392, 8), ball(world, 150, 300, 8, { mass = 100 })
  run(world, 600, function() assert(light.y < 384.05 and small.y < 392.05) end)
  near(heavy.y, 368, 0.25)
  near(big.y, 376, 0.25)
  assert(heavy.sleeping and big.sleeping)
end)

test("a wall of crates drops one when the crate under it goes", function()
  local world = kit.room(48, 400)
  local crates = {}
  for i = 0, 11 do crates[i] = crate(world, i % 3 * 16, 384 - i // 3 * 16, 16, 16) end
  run(world, 60)
  crates[1]:remove()
  run(world, 60)
  near(crates[4].y, 384, 0.05)
  near(crates[3].y, 368, 0.05)
end)

test("balls and crates slide over tiles without a hop or a check", function()
  for _, speed in ipairs { 7, 200, -200, 3000 } do
    local world = kit.world { gravity = { 0, 980 } }
    kit.floor(world, -1600, 100, 16, 600)
    local options = { vx = speed, restitution = 0.5 }
    local round, square = ball(world, 40, 92, 8, options), crate(world, 0, 84, 16, 16, options)
    run(world, 150, function()
      near(round.y, 92, 0.001)
      near(square.y, 84, 0.001)
      near(round.vx, speed, 0.001)
      near(square.vx, speed, 0.001)
    end)
  end
end)

test("a ball bounces off tiles as off one wall", function()
  for start = 0, 16, 0.5 do
    local world = kit.world()
    kit.floor(world, 0, 100, 16, 40)
    local options = { vx = 2000, vy = 900, restitution = 1 }
    local bodies = { ball(world, start + 40, 50, 4, options), crate(world, start, 50, 8, 8, options) }
    run(world, 8)
    for _, body in ipairs(bodies) do
      near(body.vx, 2000, 0.001)
      near(body.vy, -900, 0.001)
    end
  end
end)

test("a near miss leaves a path unchanged", function()
  for _, speed in ipairs { 300, 3000, 30000 } do
    local world = kit.world()
    local step = speed * math.sqrt(0.5)
    local clear = 4.5 * math.sqrt(2)
    wall(world, 100 + clear, 50, 50, 50)
    local other = ball(world, 200 - 8.5 * math.sqrt(2), 200, 4)
    local body = ball(world, 0, 0, 4, { vx = step, vy = step })
    wall(world, 1108.5, 50, 50, 50)
    local square = crate(world, 1000, 0, 8, 8, { vx = step, vy = step })
    square.y = 8.5
    run(world, 90)
    equal(body.vx, step)
    equal(body.vy, step)
    equal(square.vx, step)
    equal(square.vy, step)
    equal(kit.speed(other), 0)
    equal(#world:contacts(), 0)
  end
end)

test("a kinematic box cannot press balls through a wall", function()
  for _, speed in ipairs { 1, 6, 40 } do
    local world = kit.world { gravity = { 0, 980 } }
    wall(world, 200, -1e5, 1, 2e5)
    wall(world, -1e5, 100, 2e5, 1)
    local balls = {}
    for i = 0, 29 do balls[i + 1] = ball(world, 100 + i % 6 * 15, 90 - i // 6 * 15, 6) end
    local press = kit.mover(world, 0, -900, 60, 1000)
    run(world, 300, function()
      press:move(speed, 0)
      for _, body in ipairs(balls) do assert(body.x < 194.2 and body.y < 94.2) end
    end)
    equal(press.x, 140)
  end
end)

test("a ball feels the speed of a paddle, however thin and fast", function()
  for _, stride in ipairs { 2, 90 } do
    local world = kit.world()
    local paddle, body = kit.mover(world, 0, -20, 2, 40), ball(world, 50, 0, 4, { restitution = 1 })
    for _ = 1, 40 do
      paddle:move(stride, 0)
      world:step(kit.DT)
    end
    near(body.vx, 2 * stride * 60, 0.1)
  end
end)

test("friction stops a crate in the distance that Coulomb's law gives", function()
  local world = kit.world { gravity = { 0, 980 } }
  wall(world, 0, 100, 1000, 10, { friction = 0.5 })
  local body = crate(world, 0, 84, 16, 16, { vx = 300, friction = 0.1 })
  run(world, 120)
  near(body.x, 300 ^ 2 / (2 * 0.5 * 980), 1)
  equal(body.vx, 0)
end)

test("drag decays speed exponentially", function()
  local world = kit.world()
  local body = ball(world, 0, 0, 4, { vx = 100, drag = 2 })
  run(world, 60)
  near(body.vx, 100 * math.exp(-2), 1e-9)
  near(body.x, 50 * (1 - math.exp(-2)), 0.01)
end)

test("an impulse changes velocity by its size over the mass", function()
  local body = ball(kit.world(), 0, 0, 4, { mass = 4, vx = 1 })
  body:apply_impulse(100, -20)
  equal(body.vx, 26)
  equal(body.vy, -5)
end)

test("any length of step gives the same bounce", function()
  for _, dt in ipairs { 1 / 240, 1 / 144, 1 / 30, 0.25 } do
    local world = kit.room(200, 1000)
    local body = ball(world, 100, 690, 10, { restitution = 0.8 })
    world:step(0)
    for _ = 1, math.floor(1.5 / dt + 0.5) do world:step(dt) end
    near(body.y, 802, 2, "dt " .. dt)
  end
end)

test("tiny, huge and far-away bodies bounce like ordinary ones", function()
  for _, case in ipairs { { 0.01, 0 }, { 1e5, 0 }, { 4, 1e11 } } do
    local r, x = case[1], case[2]
    local world = kit.world()
    local a = ball(world, x, x, r, { vx = 10 * r, restitution = 1 })
    local b = ball(world, x + 5 * r, x, r)
    run(world, 60)
    near(a.vx / r, 0, 1e-3)
    near(b.vx / r, 10, 1e-3)
  end
end)

test("a thousand bodies made on one point part", function()
  local world = kit.world()
  local balls = {}
  for i = 1, 1000 do balls[i] = ball(world, 0, 0, 4) end
  run(world, 300)
  assert(kit.worst_overlap(world, balls) < 0.1)
  for _, body in ipairs(balls) do assert(kit.speed(body) < 500) end
end)

check.done()
