local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, ball, crate, run = kit.wall, kit.ball, kit.crate, kit.run

local G = 980

-- A world whose ground goes down to the right through the origin, in pieces of that length.
local function ramp(angle, friction, length)
  local world = kit.world { gravity = { 0, G } }
  local c, s = math.cos(angle), math.sin(angle)
  for at = -200, 3000, length do
    kit.polygon(world, at * c, at * s, { 0, 0, length * c, length * s, 0, length * s + 20 },
      { friction = friction })
  end
  return world
end

local function turning(more)
  more.rotates = true
  return more
end

test("a free body turns at its spin, about its centre of mass", function()
  local world = kit.world()
  local box = crate(world, 10, 20, 30, 10, turning { spin = 2, angle = 1 })
  local wedge = kit.polygon(world, 500, 0, { 0, 0, 30, 0, 0, 60 },
    turning { type = "dynamic", spin = math.pi, vx = 7 })
  local fixed = crate(world, 900, 0, 10, 10, { spin = 2, angle = 1 })
  run(world, 60)
  near(box.angle, 3, 1e-12)
  equal(box.x .. " " .. box.y .. " " .. box.spin, "10.0 20.0 2.0")
  near(wedge.x, 500 + 7 + 20, 1e-9)
  near(wedge.y, 40, 1e-9)
  equal(fixed.angle, 1)
end)

test("an impulse at a point spins a body by the inertia of a solid shape", function()
  local world = kit.world()
  local options = turning { type = "dynamic", mass = 2 }
  local disc, box = ball(world, 0, 0, 10, options), wall(world, -15, -20, 30, 40, options)
  local wedge = kit.polygon(world, -10, -20, { 0, 0, 0, 60, 30, 0 }, options)
  for body, gyration in pairs { [disc] = 50, [box] = 2500 / 12, [wedge] = (900 + 3600) / 18 } do
    body:apply_impulse(0, 100, 5, 0)
    near(body.spin, 500 / (2 * gyration), 1e-12, body.shape)
    equal(body.vy, 50)
  end
  disc.rotates, disc.spin = false, 0
  disc:apply_impulse(0, 100, 5, 0)
  equal(disc.spin, 0)
end)

test("a disc rolls down a ramp at 2/3 g sin θ", function()
  for _, length in ipairs { 4000, 16 } do
    for _, degrees in ipairs { 5, 20, 40 } do
      local angle = math.rad(degrees)
      local world = ramp(angle, 0.8, length)
      local disc = ball(world, 10 * math.sin(angle), -10 * math.cos(angle), 10, turning {})
      run(world, 120)
      local expected = 2 / 3 * G * math.sin(angle) * 2
      near(kit.speed(disc), expected, expected * 0.005, degrees .. " degrees")
      near(disc.spin * 10, expected, expected * 0.005)
      near(disc.angle * 10, expected, expected * 0.005)
    end
  end
end)

test("a sliding disc ends up rolling at 2/3 of its speed", function()
  for _, friction in ipairs { 0.1, 1 } do
    local world = kit.world { gravity = { 0, G } }
    kit.floor(world, -16, 100, 16, 100)
    local disc = ball(world, 0, 92, 8, turning { vx = 300, friction = friction })
    run(world, 240, function() near(disc.y, 92, 0.001) end)
    near(disc.vx, 200, 0.1)
    near(disc.spin, 25, 0.02)
  end
end)

test("without friction a ball neither gains nor loses spin", function()
  local world = kit.room(200, 200)
  kit.polygon(world, 60, 200, { 0, 0, 80, 0, 40, -50 })
  crate(world, 20, 20, 30, 10, turning { spin = 3 })
  local disc = ball(world, 90, 20, 8, turning { vx = -100, restitution = 0.9, spin = 4 })
  run(world, 300)
  equal(disc.spin, 4)
end)

test("rolling friction, or drag, brings a rolling ball to rest", function()
  local world = kit.world { gravity = { 0, G } }
  wall(world, -100, 100, 2000, 10, { friction = 1 })
  local options = turning { vx = 200, spin = 20, layer = "ball", ignore = { "ball" } }
  local free, slowed, dragged = ball(world, 0, 90, 10, options), ball(world, 0, 90, 10, options),
    ball(world, 0, 90, 10, options)
  slowed.rolling_friction, dragged.drag = 0.1, 2
  run(world, 360)
  near(free.vx, 200, 0.01)
  near(slowed.x, 200 ^ 2 / (2 * 2 / 3 * 0.1 * G), 3)
  near(dragged.x, 100, 1)
  assert(slowed.sleeping and dragged.sleeping and not free.sleeping)
  equal(slowed.spin, 0)
end)

test("a box holds on a slope below atan(friction), and slides above it", function()
  for _, rotates in ipairs { true, false } do
    for _, friction in ipairs { 0.2, 0.6 } do
      for _, extra in ipairs { -0.01, 0.01, 0.2 } do
        local angle = math.atan(friction) + extra
        local world = ramp(angle, friction, 50)
        world.sleep = false
        local x, y = 5 * math.sin(angle) - 15, -5 * math.cos(angle) - 5
        local box = crate(world, x, y, 30, 10, { angle = angle, rotates = rotates })
        run(world, 180)
        local expected = math.max(G * (math.sin(angle) - friction * math.cos(angle)) * 3, 0)
        near(kit.speed(box), expected, expected * 0.02 + 0.001, "friction " .. friction)
        if extra < 0 then near(box.x, x, 0.02) end
        near(box.angle, angle, 0.001)
      end
    end
  end
end)

test("a crate tips off a ledge once its centre is past the edge", function()
  for _, overhang in ipairs { 19, 21 } do
    local world = kit.room(400, 200)
    wall(world, 0, 100, 100, 100)
    local box = crate(world, 60 + overhang, 80, 40, 20, turning { friction = 0.6 })
    run(world, 300)
    assert(box.sleeping)
    if overhang < 20 then near(box.angle, 0, 0.001) else assert(box.y > 150 and box.angle > 1) end
  end
end)

test("a box that lands flat bounces flat, and one that lands on a corner falls onto a side", function()
  local world = kit.room(400, 400)
  local flat = crate(world, 20, 80, 30, 20, turning { restitution = 0.8, friction = 0.5 })
  local tilted = crate(world, 200, 300, 20, 20, turning { angle = 0.6, friction = 0.5 })
  local apex = 400
  run(world, 600, function(tick)
    if tick > 50 then apex = math.min(apex, flat.y) end
    near(flat.angle, 0, 1e-4)
  end)
  near(380 - apex, 192, 2)
  near(flat.x, 20, 0.01)
  near(math.sin(2 * tilted.angle), 0, 0.001)
  near(tilted.y, 380, 0.01)
  assert(flat.sleeping and tilted.sleeping)
end)

test("an elastic ball that rotates keeps its height", function()
  local world = kit.room(200, 200)
  local disc = ball(world, 100, 90, 10, turning { restitution = 1, friction = 0.5 })
  run(world, 3000)
  local apex = 200
  run(world, 60, function() apex = math.min(apex, disc.y) end)
  near(apex, 90, 0.5)
end)

test("a pyramid of turning boxes with a base of 20 stands for a minute, and falls asleep", function()
  for _, sleep in ipairs { true, false } do
    local world = kit.room(800, 600, { sleep = sleep })
    local boxes = {}
    for row = 0, 19 do
      for i = 0, 19 - row do
        local x, y = 100 + i * 21 + row * 10.5, 580 - row * 20
        boxes[#boxes + 1] = crate(world, x, y, 20, 20, turning { friction = 0.5, data = { x, y } })
      end
    end
    run(world, sleep and 3600 or 600, function(tick)
      if tick == 180 then equal(boxes[210].sleeping, sleep) end
    end)
    for _, box in ipairs(boxes) do
      near(box.x, box.data[1], 0.25)
      near(box.y, box.data[2], 0.5)
      near(box.angle, 0, 0.005)
      equal(box.sleeping, sleep)
    end
  end
end)

test("a tower of turning boxes stands, on tiles or side by side with others", function()
  local world = kit.world { gravity = { 0, G } }
  kit.floor(world, 0, 400, 16, 20)
  local boxes = {}
  for i = 0, 59 do
    local x = i % 4 * 20 + (i % 4 == 3 and 50 or 6)
    boxes[i + 1] = crate(world, x, 380 - i // 4 * 20, 20, 20, turning { friction = 0.5, data = x })
  end
  run(world, 600)
  for _, box in ipairs(boxes) do
    near(box.x, box.data, 0.5)
    assert(box.sleeping)
  end
end)

test("a heap of polygons comes to rest and sleeps, even without friction", function()
  for seed, friction in ipairs { 0, 0.5 } do
    math.randomseed(seed)
    local world = kit.room(300, 600)
    local bodies = {}
    for i = 0, 89 do
      local points, count, r = {}, math.random(3, 8), 8 + 12 * math.random()
      for j = 1, count do
        local angle = 2 * math.pi * (j + 0.4 * math.random()) / count
        points[2 * j - 1], points[2 * j] = r * math.cos(angle), 0.8 * r * math.sin(angle)
      end
      bodies[i + 1] = kit.polygon(world, 35 + i % 6 * 45, 570 - i // 6 * 39, points,
        turning { type = "dynamic", friction = friction })
    end
    run(world, friction == 0 and 1800 or 360)
    for _, body in ipairs(bodies) do assert(body.sleeping, "seed " .. seed) end
  end
end)

test("a turning crate slides over tiles without tripping", function()
  for _, speed in ipairs { 7, 200, -200, 3000 } do
    local world = kit.world { gravity = { 0, G } }
    kit.floor(world, -1600, 100, 16, 600)
    local box = crate(world, 0, 84, 16, 16, turning { vx = speed, restitution = 0.5 })
    local dropped = crate(world, 40, 0, 16, 16, turning { vx = speed })
    run(world, 150, function() near(box.y, 84, 0.005) end)
    for _, body in ipairs { box, dropped } do
      near(body.vx, speed, 0.001)
      near(body.angle, 0, 0.001)
    end
  end
end)

test("a near miss leaves a spinning body's path unchanged", function()
  for _, speed in ipairs { 300, 3000, 30000 } do
    local world = kit.world()
    local reach = math.sqrt(200)
    local box = crate(world, -10, -10, 20, 20, turning { vx = speed, spin = 9 })
    kit.polygon(world, 100, reach + 0.5, { 0, 0, 20, 30, -20, 30 })
    wall(world, 180, -reach - 20.5, 60, 20)
    local other = ball(world, 300, reach + 5.5, 5, turning {})
    run(world, 90)
    equal(box.vx .. " " .. box.vy .. " " .. box.spin, speed .. ".0 0.0 9.0")
    equal(kit.speed(other), 0)
  end
end)

test("a fast, spinning rod stays inside thin walls", function()
  for degrees = 0, 90, 15 do
    local world = kit.thin_pen()
    local rod = crate(world, 80, 98, 40, 4, turning { restitution = 1, spin = 3 * degrees })
    rod.vx, rod.vy = 3e4 * math.cos(math.rad(degrees)), 3e4 * math.sin(math.rad(degrees))
    run(world, 200, function()
      local c, s = math.abs(math.cos(rod.angle)), math.abs(math.sin(rod.angle))
      near(rod.x + 20, 100, 101 - 20 * c - 2 * s)
      near(rod.y + 2, 100, 101 - 20 * s - 2 * c)
    end)
  end
end)

test("a spinning rod strikes a ball that lies within its reach", function()
  for _, spin in ipairs { 3, 20, -40 } do
    local world = kit.world()
    local rod = crate(world, -50, -2, 100, 4, turning { spin = spin, mass = 1e6 })
    local disc = ball(world, 0, 40, 3, { restitution = 1 })
    run(world, math.ceil(2 / math.abs(spin) * 60))
    near(kit.speed(disc), 2 * math.abs(spin) * 40, math.abs(spin) * 8, "spin " .. spin)
    near(rod.spin, spin, 0.01)
  end
end)

test("a flipper hits a ball, and never passes it, however fast it turns", function()
  for _, ticks in ipairs { 20, 6, 3, 1 } do
    for _, fall in ipairs { 0, 900 } do
      for along = 20, 90, 14 do
        local world = kit.world { gravity = { 0, G } }
        local flipper = kit.polygon(world, 0, 0, { 0, -2, 100, -1, 100, 1, 0, 2 },
          { type = "kinematic", angle = 0.6 })
        local disc = ball(world, along, -7, 4, turning { vy = fall, friction = 0.2 })
        local fastest = 0
        for tick = 1, ticks + 5 do
          if tick <= ticks then flipper:push(0, 0, -1.2 / ticks) end
          world:step(kit.DT)
          local c, s = math.cos(flipper.angle), math.sin(flipper.angle)
          local out, above = disc.x * c + disc.y * s, disc.x * s - disc.y * c
          assert(above > 3 or out > 100, ("%d ticks at %d: %g"):format(ticks, along, above))
          fastest = math.max(fastest, kit.speed(disc))
        end
        assert(fastest > 0.95 * along * 1.2 / ticks * 60, ticks .. " ticks at " .. along)
        near(flipper.angle, -0.6, 1e-12)
      end
    end
  end
end)

test("a bat gives a ball twice the speed of the point that strikes it", function()
  for _, turn in ipairs { 0.02, 0.15, 1 } do
    local world = kit.world()
    local bat = kit.mover(world, -100, -1, 200, 2, { angle = -1.01 })
    local disc = ball(world, 60, 5, 4, { restitution = 1 })
    for _ = 1, math.ceil(1.1 / turn) do
      bat:push(0, 0, turn)
      world:step(kit.DT)
    end
    near(disc.vy, 2 * turn * 60 * 60, turn * 72)
    near(disc.vx, 0, turn * 72)
  end
end)

test("a turning platform wakes a sleeper, and a turning wheel drives what lies on it", function()
  local world = kit.world { gravity = { 0, G } }
  local plank = kit.mover(world, 0, 100, 200, 10)
  local box = crate(world, 170, 80, 20, 20, turning { friction = 0.8 })
  local wheel = world:circle { type = "kinematic", x = 1000, y = 600, r = 500, friction = 1 }
  local disc = crate(world, 990, 80, 20, 20, turning {})
  run(world, 60)
  assert(box.sleeping and disc.sleeping)
  run(world, 60, function()
    plank:push(0, 0, -0.005)
    wheel:push(0, 0, 0.001)
  end)
  near(box.angle, -0.3, 0.01)
  near(disc.x - 990, 0.06 * 510, 1)
end)

test("a turning platform carries a walker, shoves a mover, and crushes it against a wall", function()
  local world = kit.world()
  local plank = kit.mover(world, -100, -5, 200, 10)
  local hero = world:circle { type = "kinematic", x = 60, y = -13, r = 8, max_slope = 1 }
  local box = kit.mover(world, -70, -25, 12, 20, { max_slope = 1 })
  local hat = kit.mover(world, -70, -29, 12, 4)
  for tick = 1, 200 do
    equal(plank:push(0.5, 0, (tick <= 50 or tick > 150) and 0.01 or -0.01), nil)
    for _, body in ipairs { hero, box } do
      assert(not body:overlaps(), body.shape)
      equal(select(2, body:move(0, 0.01)), plank)
    end
    near(hat.y, box.y - 4, 1e-6)
  end
  near(hero.x, 160, 1)
  near(box.x, 30, 1)

  for _, kind in ipairs { "kinematic", "dynamic" } do
    world = kit.world()
    local door = kit.polygon(world, 0, 0, { 0, 0, 100, 0, 100, 4, 0, 4 }, { type = "kinematic" })
    local body = wall(world, 30, 20, 10, 10, { type = kind })
    wall(world, -10, 10, 5, 200)
    equal(door:push(0, 0, 0.6), nil)
    world:step(kit.DT)
    assert(body.y > 25 and body.x < 30, kind)
    body.x, body.y, body.vx, body.vy = -5, 50, 0, 0
    equal(door:push(0, 0, 1)[1], body, kind)
    equal(body.x, -5)
  end
end)

test("a platform shoves a mover up a ramp without crushing it", function()
  local world = kit.world()
  kit.polygon(world, 50, 100, { 0, 0, 200, -100, 200, 0 })
  local ram, box = kit.mover(world, 0, -100, 20, 200), kit.mover(world, 20, 84, 16, 16)
  for _ = 1, 38 do equal(ram:push(3, 0), nil) end
  near(box.x, 134, 1e-9)
  near(box.y, 34, 1e-6)
end)

test("a corner's blow is reported where it lands, and a sensor sees a turn", function()
  local world = kit.world()
  local ground = wall(world, -100, 100, 200, 10)
  local box = crate(world, 0, 0, 20, 20, turning { angle = math.pi / 4 + 0.2, vy = 200 })
  run(world, 30)
  local event = world:contacts()[1]
  assert(event.kind == "begin" and event.a == ground and event.b == box)
  near(event.x, 10 - math.sqrt(200) * math.sin(0.2), 0.01)
  near(event.y, 100, 0.25)
  near(event.speed, 200, 0.01)
  equal(event.nx .. " " .. event.ny, "0.0 1.0")

  world = kit.world()
  world:circle { x = 0, y = 80, r = 2, sensor = true }
  kit.mover(world, -100, -2, 200, 4):push(0, 0, 3)
  equal(kit.kinds(world), "begin end")
end)

test("a sleeper wakes for a new angle, spin or outline", function()
  for key, value in pairs { angle = 0.3, spin = 5, rotates = false, points = { 0, 0, 9, 0, 0, -9 } } do
    local world = kit.room(200, 200)
    local body = kit.polygon(world, 50, 200, { 0, 0, 20, 0, 5, -20 }, turning { type = "dynamic" })
    run(world, 60)
    body.max_slope = 1
    assert(body.sleeping, key)
    body[key] = value
    assert(not body.sleeping, key)
  end
end)

test("turning bodies made on one point part gently", function()
  local world = kit.world()
  local bodies = {}
  for i = 1, 200 do
    bodies[i] = i % 2 == 0 and ball(world, 0, 0, 4, turning {}) or crate(world, -4, -4, 8, 8, turning {})
  end
  run(world, 300)
  for _, body in ipairs(bodies) do
    local offset = body.w and 4 or 0
    equal(#world:query_circle(body.x + offset, body.y + offset, 3.8), 1)
    assert(kit.speed(body) < 500 and math.abs(body.spin) < 100)
  end
end)

check.done()
