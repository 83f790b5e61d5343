-- Capsules, concave polygons, chains and parts, as a game creates them and asks about them.
local check = require "check"
local kit = require "physics_kit"
local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local wall, kinds = kit.wall, kit.kinds

local CUP = { 0, 0, 10, 0, 10, 30, 50, 30, 50, 0, 60, 0, 60, 40, 0, 40 }

local function set(object, key, value)
  object[key] = value
end

local function places(hits)
  local words = {}
  for i, hit in ipairs(hits) do words[i] = ("%g,%g"):format(hit.x, hit.y) end
  return table.concat(words, " ")
end

test("a capsule is its box with the shorter sides rounded", function()
  local world = kit.world()
  local capsule = world:capsule { x = 10, y = 20, w = 20, h = 60 }
  equal(("%s %g %g %g %g"):format(capsule.shape, capsule.w, capsule.h, capsule:center()), "capsule 20 60 20 50")
  equal(#world:query_point(11, 21) .. #world:query_point(20, 20.5) .. #world:query_point(10.5, 50), "011")
  near(world:raycast(26, 0, 26, 100).y, 22, 1e-9)
  capsule.angle = math.pi / 2
  near(world:raycast(-50, 56, 50, 56).x, -8, 1e-9)
  capsule.angle, capsule.w = 0, 100
  near(world:raycast(60, 0, 60, 100).y, 20, 1e-9)
  capsule.w = 60
  near(world:raycast(58, 0, 58, 100).y, 26, 1e-9)
end)

test("a concave polygon holds the points inside it, also along its cuts", function()
  local world = kit.world()
  local cup = kit.polygon(world, 0, 0, CUP)
  for x = -5, 65, 2.5 do
    for y = -5, 45, 2.5 do
      local inside = x > 0 and x < 60 and y > 0 and y < 40 and (x < 10 or x > 50 or y > 30)
      equal(world:query_point(x, y)[1], inside and cup or nil, x .. "," .. y)
    end
  end
  equal(#world:query_rect(10, 0, 40, 30), 0, "a box that fits in it")
  equal(#world:query_rect(-9, -9, 99, 99), 1)
end)

test("a ray skips the whole of a concave polygon that it starts in", function()
  local world = kit.world()
  kit.polygon(world, 0, 0, CUP)
  equal(world:raycast(5, 5, 100, 5), nil)
  equal(world:raycast(5, 5, 5, 100), nil)
  equal(places(world:raycast_all(-10, 5, 100, 5)), "0,5 50,5")
  equal(places(world:raycast_all(-10, 35, 100, 35)), "0,35")
  equal(places(world:raycast_all(-10, 50, 20, 20)), "0,40", "along a cut")
end)

test("raycast_all gives every hit, nearest first, with its part", function()
  local world = kit.world { bounds = { -50, -50, 300, 300 } }
  local far, ball = wall(world, 100, 0, 10, 10), kit.ball(world, 50, 5, 5, { layer = "ball" })
  local part = far:add_box { x = -80, w = 5, h = 10 }
  wall(world, 70, 0, 10, 10, { sensor = true })
  local hits = world:raycast_all(0, 5, 400, 5)
  equal(places(hits), "20,5 45,5 100,5 250,5")
  assert(hits[1].body == far and hits[1].part == part and hits[2].body == ball and hits[3].part == nil)
  equal(hits[3].fraction, 0.25)
  equal(world:raycast(0, 5, 400, 5).part, part)
  local first = hits[1]
  equal(world:raycast_all(30, 5, 200, 5, { into = hits, sensors = true, ignore = { "ball" } }), hits)
  equal(places(hits), "70,5 100,5")
  assert(hits[1] == first and first.part == nil)
  equal(#world:raycast_all(0, 50, 10, 50), 0)
end)

test("a ray crosses a chain once at each place, corners included, from either side", function()
  local world = kit.world()
  local chain = world:chain { x = 100, points = { 0, 0, 10, 0, 20, -10, 20, -10, 30, 0, 30, 10 } }
  for x = 101, 129 do
    local down, up = world:raycast_all(x, -50, x, 50), world:raycast_all(x, 50, x, -50)
    equal(#down .. #up, "11", x)
    near(down[1].y, math.min(math.abs(x - 120) - 10, 0), 1e-9)
    assert(down[1].ny < 0 and up[1].ny > 0)
  end
  equal(places(world:raycast_all(0, -5, 200, -5)), "115,-5 125,-5")
  equal(world:raycast(0, -10, 200, -10), nil, "over the peak")
  equal(world:raycast(105, 0, 105, 9).fraction, 0, "down from the surface")
  equal(world:raycast(105, 0, 105, -9), nil, "up from the surface")
  chain.loop = true
  equal(#world:raycast_all(115, -50, 115, 50), 2)
  equal(#world:query_point(120, 0), 0, "a loop is hollow")
  equal(world:query_circle(120, -10, 1)[1], chain)
end)

test("no ray leaves a loop of chain", function()
  local world, points = kit.world(), { 0, 0, 40, 0, 40, 10, 30, 10, 30, 20, 40, 30, 20, 40, 20, 30, 0, 30 }
  world:chain { points = points, loop = true }
  for x = 5, 15, 5 do
    for y = 5, 25, 5 do
      for i = 1, #points, 2 do
        assert(world:raycast(x, y, x + 9 * (points[i] - x), y + 9 * (points[i + 1] - y)), x .. " " .. y .. " " .. i)
      end
    end
  end
end)

test("a chain may be very long", function()
  local points = {}
  for i = 0, 49999 do points[2 * i + 1], points[2 * i + 2] = i * 8, i % 2 end
  local world = kit.world { gravity = { 0, 980 } }
  world:chain { points = points }
  local ball = kit.ball(world, 399000, -30, 20)
  kit.run(world, 60)
  near(ball.y, -19.5, 0.6)
end)

test("a bad chain is refused with the reason, and changes nothing", function()
  local world = kit.world()
  local chain = world:chain { points = { 0, 0, 9, 0 } }
  fails("at least 2 points, not 1", world.chain, world, { points = { 1, 1 } })
  fails("has no length", set, chain, "points", { 1, 1, 1, 1 })
  fails("'type' of a chain must be 'static' or 'kinematic'", set, chain, "type", "dynamic")
  fails("'type' of a chain", world.chain, world, { type = "dynamic", points = { 0, 0, 9, 0 } })
  fails("'loop' must be true or false", set, chain, "loop", 1)
  fails("a box has no 'loop'", wall, world, 0, 0, 1, 1, { loop = true })
  equal(("%d %s %s %g"):format(#world:bodies(), chain.type, chain.loop, chain.points[3]), "1 static false 9")
end)

test("a part starts with its body's materials, and its fields read back", function()
  local world = kit.world()
  local body = wall(world, 0, 0, 10, 10, { friction = 0.5, layer = "hero", ignore = { "ghost" }, color = "#112233" })
  local plain = body:add_circle { r = 2 }
  equal(("%g %s %s %s %s"):format(plain.friction, plain.layer, plain.ignore[1], plain.color, plain.density),
    "0.5 hero ghost #112233 nil")
  local values = {
    x = 0.1, y = -3, w = 4, h = 5, angle = 0.2, friction = 2, restitution = 0.3, density = 7, sensor = true,
    layer = "arm", color = false, name = "left", data = {},
  }
  local made, assigned = body:add_capsule(values), body:add_box { w = 1, h = 1 }
  for key, value in pairs(values) do assigned[key] = value end
  for key, value in pairs(values) do
    equal(made[key], value, key)
    equal(assigned[key], value, key)
  end
  local parts = body:parts()
  assert(#parts == 3 and parts[1] == plain and parts[3] == assigned and made.body == body)
  equal(#world:bodies(), 1)
end)

test("parts stay where they are on their body as it turns and changes size", function()
  local world = kit.world()
  local body = wall(world, 100, 100, 20, 20)
  local part = body:add_polygon { x = 20, points = { 0, 0, 30, 0, 30, 10, 20, 10, 20, 5, 0, 5 } }
  equal(places { world:raycast(145, 200, 145, 0) }, "145,110")
  body.w = 10
  equal(places { world:raycast(145, 200, 145, 0) }, "145,110")
  body.angle = math.pi
  equal(places { world:raycast(65, 0, 65, 200) }, "65,110")
  part.y = -10
  equal(places { world:raycast(65, 0, 65, 200) }, "65,120")
  equal(world:query_point(65, 125, { layer = "default" })[1], body)
  part.layer = "arm"
  equal(world:query_point(65, 125, { layer = "default" })[1], nil)
end)

test("a removed part keeps its last values, and goes with its body", function()
  local world = kit.world()
  local body = wall(world, 0, 0, 10, 10)
  local first, second = body:add_polygon { x = 20, points = CUP }, body:add_circle { x = -20, r = 4 }
  first:remove()
  first:remove()
  assert(first.removed and first.points[3] == 10 and first.body == body and not world:query_point(25, 5)[1])
  fails("cannot set 'x': the part has been removed", set, first, "x", 1)
  equal(body:parts()[1], second)
  body:remove()
  assert(second.removed and second.r == 4 and not world:query_point(-20, 0)[1])
  fails("the body has been removed", body.add_box, body, { w = 1, h = 1 })
end)

test("a bad part is refused with the reason, and changes nothing", function()
  local world = kit.world { bounds = { 0, 0, 9, 9 } }
  local body = wall(world, 0, 0, 10, 10)
  fails("body:add_circle: unknown option 'radius' (did you mean 'r'?)", body.add_circle, body, { radius = 1 })
  fails("unknown option 'vx'", body.add_circle, body, { r = 1, vx = 1 })
  fails("'h' must be a number, not nil", body.add_box, body, { w = 1 })
  fails("crosses itself", body.add_polygon, body, { points = { 0, 0, 9, 9, 9, 0, 0, 9 } })
  fails("'density' must be from 0", body.add_circle, body, { r = 1, density = -1 })
  fails("cannot add a part to the bounds", body.add_circle, world:find("top"), { r = 1 })
  equal(#body:parts(), 0)
  local part = body:add_circle { r = 1 }
  fails("'body' can only be read", set, part, "body", body)
  fails("a circle has no 'w'", set, part, "w", 1)
  fails("(did you mean 'friction'?)", function() return part.fricton end)
  fails("a part (call it with a colon)", part.remove, body)
  equal(getmetatable(part), false)
end)

test("mass is spread over the shapes by area, or follows their densities", function()
  local world = kit.world()
  local body = kit.crate(world, 0, 0, 10, 10, { mass = 8 })
  local part = body:add_box { x = 10, w = 30, h = 10 }
  body:add_circle { x = 500, r = 50, sensor = true }
  equal(("%g %g %g"):format(body.mass, body:center()), "8 20 5")
  body.density = 2
  equal(("%g %g %g"):format(body.mass, body:center()), "800 20 5")
  part.density = 0
  equal(("%g %g %g"):format(body.mass, body:center()), "200 5 5")
  part.density, body.w = 1, 5
  equal(body.mass, 400)
  fails("'mass' must be more than the 300", set, body, "mass", 100)
  body.mass = 600
  equal(("%g %s %g"):format(body.mass, body.density, body:center()), "600 nil 13.75")
  part:remove()
  equal(body.mass, 300)
  near(world:capsule { w = 2, h = 5, density = 3 }.mass, 3 * (6 + math.pi), 1e-12)
  near(kit.polygon(world, 0, 0, CUP, { density = 0.5 }).mass, 600, 1e-9)
  fails("'density' must be from", set, body, "density", 0)
end)

test("a body of parts, a concave polygon and a capsule have the inertia of a solid", function()
  local world = kit.world()
  local options = { type = "dynamic", rotates = true, mass = 3 }
  local parts = wall(world, 0, 0, 10, 30, options)
  parts:add_box { x = 50, w = 10, h = 30 }
  parts:add_box { y = 30, w = 60, h = 10 }
  for _, body in ipairs { parts, kit.polygon(world, 200, 0, CUP, options), world:capsule { type = "dynamic",
    rotates = true, mass = 3, x = 400, w = 60, h = 40 } } do
    local cx, cy = body:center()
    local count, sum = 0, 0
    for x = body.x + 0.5, body.x + 60 do
      for y = 0.5, 40 do
        if world:query_point(x, y)[1] then count, sum = count + 1, sum + (x - cx) ^ 2 + (y - cy) ^ 2 end
      end
    end
    body:apply_impulse(0, 6, cx + 10, cy)
    near(body.spin * 3 * sum / count, 60, 0.5, body.shape)
  end
end)

test("a force and a torque last for one step", function()
  local world = kit.world()
  local body = kit.crate(world, 0, 0, 6, 6, { mass = 2, rotates = true })
  kit.run(world, 60)
  body:apply_force(60, 0)
  body:apply_force(60, 0, 3, 4)
  body:apply_torque(780)
  kit.run(world, 3)
  near(body.vx, 1, 1e-5)
  near(body.spin, 1, 1e-5)
  fails("body:apply_torque: 'torque' must be", body.apply_torque, body, 0 / 0)
  fails('must have type = "dynamic"', body.apply_force, wall(world, 0, 0, 1, 1), 1, 1)
end)

test("events name parts, tell the impulse, and treat a chain as one thing", function()
  local world = kit.world { gravity = { 0, 980 } }
  local points = {}
  for i = 0, 40 do points[2 * i + 1], points[2 * i + 2] = i * 10, 100 end
  local chain = world:chain { points = points }
  local body = kit.ball(world, 20, 50, 5, { vx = 100, mass = 2 })
  local foot = body:add_circle { y = 10, r = 5 }
  kit.run(world, 120)
  local events = world:contacts()
  equal(#events, 1)
  assert(events[1].a == chain and events[1].part_a == nil and events[1].part_b == foot)
  near(events[1].impulse, 2 * math.sqrt(2 * 980 * 35), 40)
  local force = 0
  for _, touch in ipairs(body:touching()) do
    assert(touch.body == chain and touch.own_part == foot and touch.part == nil and touch.ny < -0.9)
    near(touch.y, 100, 0.2)
    force = force + touch.force
  end
  near(force, 2 * 980, 20)
  equal(chain:touching()[1].part, foot)
  foot:remove()
  local ending = world:contacts(events)[1]
  assert(#events == 1 and ending.kind == "end" and ending.part_b == foot and ending.impulse == 0)
  equal(#body:touching(), 0)
end)

test("a sensor part reports for itself, and a concave sensor as one thing", function()
  local world = kit.world()
  local zone = kit.polygon(world, 100, 0, CUP, { sensor = true })
  local hero = kit.mover(world, 0, 32, 4, 4)
  local eye = hero:add_circle { x = 20, y = 2, r = 1, sensor = true }
  hero:move(85, 0)
  local event = world:contacts()[1]
  assert(event.a == zone and event.part_b == eye)
  hero:move(20, 0)
  equal(kinds(world), "begin")
  for _ = 1, 30 do hero:move(1, 0) end
  equal(kinds(world), "")
  eye:remove()
  equal(world:contacts()[1].part_b, eye)
  hero:move(100, 0)
  equal(kinds(world), "end")
end)

test("finalizers may change parts and points in the middle of any call", function()
  local world, runs, stopped = kit.world(), 0, false
  local body = kit.polygon(world, 0, 0, CUP)
  local function meddle()
    if stopped then return end
    runs = runs + 1
    if body.removed then return end
    body.points = runs % 2 == 0 and CUP or { 0, 0, 9, 0, 0, 9 }
    if runs % 3 == 0 then body:add_polygon { points = CUP } end
    if runs % 5 == 0 and body:parts()[1] then body:parts()[1]:remove() end
  end
  collectgarbage("incremental", 100, 400)
  while runs < 1500 do
    for _ = 1, 3 do setmetatable({}, { __gc = meddle }) end
    local parts = body:parts()
    assert(#body.points == 6 or #body.points == #CUP)
    world:raycast_all(-9, 5, 99, 5)
    if #parts > 3 then
      body:remove()
      for _, part in ipairs(parts) do assert(part.removed and #part.points == #CUP) end
      body = kit.polygon(world, 0, 0, CUP)
    end
  end
  stopped = true
  collectgarbage("incremental", 200, 100)
end)

check.done()
