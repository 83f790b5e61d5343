local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, mover, ball, kinds = kit.wall, kit.mover, kit.ball, kit.kinds

local SENSOR = { sensor = true }

test("a bounce reports the older body first, the place, the normal and the speed", function()
  local world = kit.world()
  local a = ball(world, 100, 0, 10, { restitution = 1 })
  local b = ball(world, 0, 0, 5, { vx = 600 })
  kit.run(world, 20)
  local events = world:contacts()
  equal(#events, 2)
  local first = events[1]
  assert(first.kind == "begin" and events[2].kind == "end")
  assert(first.a == a and first.b == b and events[2].a == a and events[2].b == b)
  near(first.x, 90, 0.01)
  equal(("%g %g %g"):format(first.y, first.nx, first.ny), "0 1 0")
  near(first.speed, 600, 0.01)
  equal(#world:contacts(), 0)
end)

test("a landing begins once, lasts through sleep, and ends on leaving", function()
  local world = kit.room(200, 200)
  local crate = kit.crate(world, 50, 84, 16, 16)
  kit.run(world, 120)
  local events = world:contacts()
  equal(#events, 1)
  equal(events[1].a.name, "bottom")
  equal(("%g %g %g"):format(events[1].x, events[1].nx, events[1].ny), "58 0 1")
  near(events[1].y, 200, 0.01)
  near(events[1].speed, math.sqrt(2 * 980 * 100), 10)
  assert(crate.sleeping)
  crate.vx = 10
  kit.run(world, 10)
  equal(kinds(world), "")
  crate.vy = -300
  kit.run(world, 2)
  equal(kinds(world), "end")
end)

test("a mover enters and leaves a sensor", function()
  local world = kit.world()
  local zone, box = wall(world, 20, 0, 30, 10, SENSOR), mover(world, 0, 0, 10, 10)
  box:move(10, 0)
  equal(kinds(world), "", "touching")
  box:move(5, 0)
  local event = world:contacts()[1]
  assert(event.kind == "begin" and event.a == zone and event.b == box)
  equal(("%g %g %g %g"):format(event.x, event.y, event.nx, event.ny), "20 5 1 0")
  box:move(5, 0)
  equal(kinds(world), "")
  box:move(30, 0)
  equal(kinds(world), "end")
end)

test("passing right through a thin sensor gives a begin and an end", function()
  local world = kit.world()
  wall(world, 500, -100, 1, 200, SENSOR)
  mover(world, 0, 0, 10, 10):move(1000, 30)
  equal(kinds(world), "begin end")
  ball(world, 0, -50, 4, { vx = 60000 })
  world:step(kit.DT)
  equal(kinds(world), "begin end")
  ball(world, 0, -80, 4, { vx = 60000, sensor = true })
  world:step(kit.DT)
  equal(kinds(world), "begin end")
end)

test("two moving sensors that cross report it once", function()
  local world = kit.world()
  ball(world, 0, 0, 4, { vx = 6000, sensor = true })
  ball(world, 60, 0, 4, { vx = -6000, sensor = true })
  kit.run(world, 3)
  equal(kinds(world), "begin end")
end)

test("a sensor sees the path that a mover slid along, not the straight line", function()
  local world = kit.world()
  wall(world, 0, 50, 300, 10)
  wall(world, 140, 20, 2, 2, { sensor = true, name = "on the line" })
  wall(world, 50, 45, 2, 2, { sensor = true, name = "on the path" })
  mover(world, 0, 0, 10, 10):move(280, 280)
  local events = world:contacts()
  equal(#events, 2)
  equal(events[1].a.name, "on the path")
end)

test("a moving sensor is not blocked, and reports walls and sleepers", function()
  local world = kit.world()
  wall(world, 20, 0, 10, 10)
  local sleeper = ball(world, 60, 5, 5)
  kit.run(world, 60)
  local blade = mover(world, 0, 0, 10, 10, SENSOR)
  equal(blade:move(55, 0), nil)
  equal(kinds(world), "begin begin end")
  assert(sleeper.sleeping)
end)

test("the events of one move or step come in the order in which things were met", function()
  math.randomseed(8)
  for round = 1, 20 do
    local world, order, way = kit.world(), {}, round % 2 * 2 - 1
    for i = 1, 12 do table.insert(order, math.random(i), i) end
    for _, i in ipairs(order) do
      local size = math.random(1, 300)
      wall(world, way * i * 20 - 2, -size, 4, 2 * size, { sensor = true, name = tostring(i) })
    end
    local body = ball(world, 0, 0, 3, { vx = way * 60 * 300, type = round > 10 and "kinematic" or nil })
    if round > 10 then body:move(way * 300, 0) else world:step(kit.DT) end
    local events = world:contacts()
    equal(#events, 24)
    for i, event in ipairs(events) do
      equal(event.kind .. event.a.name, i <= 12 and "begin" .. i or "end" .. i - 12)
    end
  end
end)

test("a body that changes inside a sensor stays inside it", function()
  local world = kit.world()
  local zone, crate = wall(world, 0, 0, 200, 200, SENSOR), kit.crate(world, 90, 90, 14, 14)
  equal(kinds(world), "begin")
  for _, change in ipairs {
    { crate, "type", "kinematic" }, { crate, "type", "dynamic" }, { crate, "sensor", true }, { zone, "sensor", false },
    { zone, "sensor", true }, { crate, "sensor", false }, { crate, "w", 30 }, { crate, "angle", 1 },
    { zone, "type", "kinematic" }, { crate, "type", "static" },
  } do
    change[1][change[2]] = change[3]
    world:step(kit.DT)
    equal(kinds(world), "", change[2])
  end
  zone.type = "static"
  equal(kinds(world), "end", "two static bodies")
end)

test("a teleport reports where a body ends up, and not the way there", function()
  local world = kit.world()
  wall(world, 100, 0, 10, 10, SENSOR)
  local box = mover(world, 0, 0, 10, 10)
  box.x = 100
  box.y = 100
  equal(kinds(world), "")
  box.y = 0
  equal(kinds(world), "begin")
  box.ignore = { "default" }
  equal(kinds(world), "end")
  wall(world, 100, 0, 10, 10)
  equal(kinds(world), "", "two static bodies")
end)

test("removing both bodies while reading contacts leaves each begin one end", function()
  local world = kit.room(200, 400)
  for i = 0, 99 do ball(world, 10 + i % 10 * 18 + i // 10, 100 + i // 10 * 20, 8) end
  local open, begins, reused = {}, 0, {}
  for i, body in ipairs(world:bodies()) do body.data = i end
  local function read()
    for _, event in ipairs(world:contacts(reused)) do
      local key = (event.a.data or event.a.name) .. " " .. event.b.data
      equal(open[key], event.kind == "end" or nil, key)
      open[key] = event.kind == "begin" or nil
      if event.kind == "begin" and event.a.data then
        begins = begins + 1
        event.a:remove()
        event.b:remove()
        wall(world, 0, -100, 1, 1):remove()
      end
    end
  end
  kit.run(world, 200, read)
  for _, body in ipairs(world:bodies()) do body:remove() end
  read()
  assert(begins >= 40)
  equal(next(open), nil)
end)

-- These need real ticks.
local ticking = coroutine.wrap(function()
  local world = kit.world()
  local zone, box = wall(world, 20, 0, 30, 10, SENSOR), mover(world, 0, 0, 10, 10)
  box:move(25, 0)
  coroutine.yield()
  zone:remove()
  local newer = wall(world, 500, 0, 30, 10, SENSOR)
  test("events of the last tick and of this are kept, with their removed bodies", function()
    local events = world:contacts()
    equal(#events, 2)
    assert(events[1].kind == "begin" and events[2].a == zone and zone.removed and newer ~= zone)
  end)
  box:move(480, 0)
  coroutine.yield()
  coroutine.yield()
  test("older events are dropped", function() equal(kinds(world), "") end)

  local body = ball(world, 0, 100, 4)
  local paddle = mover(world, -60, 90, 10, 20)
  for _ = 1, 47 do
    paddle:move(1, 0)
    coroutine.yield()
  end
  world:step(kit.DT)
  test("moves made in ticks without a step do not add up to one blow", function()
    assert(body.vx <= 60 and body.x > 0)
  end)
  check.done()
end)

function rt.update()
  ticking()
end
