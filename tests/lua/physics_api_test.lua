local check = require "check"
local kit = require "physics_kit"
local test, equal, fails = check.test, check.equal, check.fails
local wall = kit.wall

local function set(object, key, value)
  object[key] = value
end

test("fields have their defaults, and a shape lacks the other's size", function()
  local world = kit.world()
  local box, circle = world:box { w = 2, h = 3 }, world:circle { r = 4 }
  for key, value in pairs {
    type = "static", x = 0, y = 0, vx = 0, vy = 0, mass = 1, restitution = 0, friction = 0, drag = 0,
    gravity_scale = 1, sensor = false, one_way = false, layer = "default", color = "#94a3b8",
    rotates = false, angle = 0, spin = 0, rolling_friction = 0, max_slope = 0, step_height = 0, surface_speed = 0,
    shape = "box", removed = false, sleeping = false,
  } do
    equal(box[key], value, key)
  end
  equal(#box.ignore, 0)
  assert(box.r == nil and box.name == nil and box.data == nil and circle.w == nil)
  equal(circle.shape, "circle")
  assert(world.sleep and world.bounds == nil and world.gravity[2] == 0)
end)

test("options and assignments read back exactly, numbers as floats", function()
  local values = {
    type = "dynamic", x = 0.1, y = -1e12, w = 1 / 3, h = 7, vx = 1e-300, vy = 123456789.125,
    mass = 0.3, restitution = 0.7, friction = 2.2, drag = 0.1, gravity_scale = -0.3, sensor = true,
    one_way = true, layer = "hero", color = "#01020304", name = "bob", data = {},
    rotates = true, angle = 100.1, spin = -0.7, rolling_friction = 0.3, max_slope = 0.9,
    step_height = 4.5, surface_speed = -30,
  }
  local world = kit.world()
  local made, assigned = world:box(values), wall(world, 0, 0, 1, 1)
  for key, value in pairs(values) do assigned[key] = value end
  for key, value in pairs(values) do
    equal(made[key], value, key)
    equal(assigned[key], value, key)
  end
  equal(math.type(made.h), "float")
  values.x = 5
  equal(made.x, 0.1)
  made.ignore = { "b", "a", "b" }
  equal(table.concat(made.ignore, " "), "a b")
  made.color = { 1, 0, 0 }
  equal(made.color, "#ff0000")
  made.color = false
  equal(made.color, false)
end)

test("a world's fields can be assigned", function()
  local world = kit.world()
  local body = kit.ball(world, 50, 50, 5)
  world.gravity, world.bounds = { 0, 980 }, { 0, 0, 100, 100.5 }
  kit.run(world, 90)
  equal(body.y, 95.5)
  equal(table.concat(world.bounds, " "), "0.0 0.0 100.0 100.5")
  world.bounds = nil
  kit.run(world, 30)
  assert(body.y > 200)
end)

test("a body can change its type", function()
  local world = kit.room(100, 100)
  local body = wall(world, 0, 0, 10, 10)
  body.type = "dynamic"
  kit.run(world, 90)
  equal(body.y, 90)
  body.type = "kinematic"
  body:move(0, -50)
  kit.run(world, 10)
  equal(body.y, 40)
end)

test("a bad number is refused by name, and changes nothing", function()
  local world = kit.world()
  local box = kit.mover(world, 1, 2, 3, 4)
  local ball = kit.ball(world, 50, 50, 5)
  for _, bad in ipairs { 0 / 0, math.huge, -math.huge, 1e30, "7", true, {} } do
    for _, key in ipairs { "x", "y", "w", "h", "vx", "vy", "mass", "restitution", "friction", "drag",
      "gravity_scale", "angle", "spin", "rolling_friction", "max_slope", "step_height", "surface_speed", "density" } do
      fails("'" .. key .. "' must be", set, box, key, bad)
      fails("world:box: '" .. key .. "' must be", wall, world, 0, 0, 1, 1, { [key] = bad })
    end
    fails("'r' must be", kit.ball, world, 0, 0, bad)
    for _, method in ipairs { "move", "cast", "push", "overlaps" } do
      fails("body:" .. method .. ": 'dy' must be", box[method], box, 1, bad)
    end
    fails("body:push: 'turn' must be", box.push, box, 1, 1, bad)
    fails("'at_y' must be", ball.apply_impulse, ball, 1, 1, 0, bad)
    fails("'points' must be", kit.polygon, world, 0, 0, { 0, 0, 9, 0, 0, bad })
    fails("'y' must be", ball.apply_impulse, ball, 1, bad)
    fails("'dt' must be", world.step, world, bad)
    fails("'h' must be", world.query_rect, world, 0, 0, 1, bad)
    fails("'r' must be", world.query_circle, world, 0, 0, bad)
    fails("'x' must be", world.query_point, world, bad, 0)
    fails("'y2' must be", world.raycast, world, 0, 0, 1, bad)
    fails("'gravity' must be", set, world, "gravity", { 0, bad })
    fails("'bounds' must be", kit.world, { bounds = { 0, 0, 1, bad } })
  end
  for key, bad in pairs {
    w = -1, h = 0, mass = 0, restitution = 1.5, friction = -1, drag = -1, rolling_friction = -1,
    max_slope = 45,
  } do
    fails("'" .. key .. "' must be from", set, box, key, bad)
  end
  fails("'dt' must be from 0", world.step, world, -1)
  fails("above 0", kit.world, { bounds = { 0, 0, -5, 5 } })
  equal(("%g %g %g %g %g %g"):format(box.x, box.y, box.w, box.h, box.mass, ball.vx), "1 2 3 4 1 0")
  equal(#world:bodies(), 2)
end)

test("a wrong name or kind of value says what would be right", function()
  local world = kit.world { bounds = { 0, 0, 9, 9 } }
  local box = wall(world, 0, 0, 1, 1)
  fails("world:circle: unknown option 'radius' (did you mean 'r'?)", world.circle, world, { radius = 1 })
  fails("(did you mean 'gravity'?)", kit.world, { gravty = { 0, 1 } })
  fails("(did you mean 'restitution'?)", function() return box.restitutoin end)
  fails("(did you mean 'color'?)", set, box, "colour", "#fff")
  fails("(did you mean 'raycast'?)", function() return world.raycats end)
  fails("(did you mean 'sensors'?)", world.query_point, world, 0, 0, { sensor = true })
  fails("'h' must be a number, not nil", world.box, world, { w = 1 })
  fails("a box has no 'r'", set, box, "r", 1)
  fails("'shape' can only be read", set, box, "shape", "circle")
  fails("'static', 'kinematic' or 'dynamic'", set, box, "type", "solid")
  fails("'ignore' must be a list of layer names", set, box, "ignore", "enemy")
  fails("'ignore' must be a list of layer names", set, box, "ignore", { enemy = true })
  fails("'name' must be a string", set, box, "name", 5)
  fails("'into' must be a table without", world.bodies, world, setmetatable({}, {}))
  fails("give it type = \"kinematic\"", box.move, box, 1, 1)
  fails("call it with a colon", box.move, 1, 1)
  fails("call it with a colon", world.step, box, 1)
  fails("assign world.bounds", set, world:find("top"), "y", 5)
  fails("cannot remove the bounds", box.remove, world:find("top"))
  fails("only works inside rt.draw", world.draw, world)
  equal(getmetatable(box), false)
  equal(getmetatable(world), false)
end)

test("a polygon takes either winding, and its points read back as written", function()
  for _, points in ipairs {
    { 0, 0, 64, 0, 64, -32.1 }, { 64, -32.1, 64, 0, 0, 0 },
    { 0, 0, 32, 0, 64, 0, 64, 0, 64, -32.1, 0, 0 },
  } do
    local world = kit.world()
    local body = kit.polygon(world, 100, 200, points)
    equal(body.shape, "polygon")
    equal(#body.points, #points)
    for i, number in ipairs(points) do equal(body.points[i], number) end
    assert(body.w == nil and body.r == nil and wall(world, 0, 0, 1, 1).points == nil)
    equal(world:query_point(160, 190)[1], body)
    equal(world:query_point(110, 190)[1], nil)
    body.points = { 0, 0, 64, 0, 0, -32 }
    equal(world:query_point(110, 190)[1], body)
    body.angle = math.pi
    equal(world:query_point(90, 210)[1], body)
    body:remove()
    kit.polygon(world, 0, 0, { 1, 1, 5, 1, 1, 5 })
    equal(body.points[6] .. " " .. body.angle, "-32.0 " .. math.pi)
  end
end)

test("a bad polygon is refused with the reason, and changes nothing", function()
  local world = kit.world()
  local body = kit.polygon(world, 0, 0, { 0, 0, 9, 0, 0, 9 })
  local function ring(count, stride)
    local points = {}
    for i = 1, count do
      local angle = 2 * math.pi * i * stride / count
      points[2 * i - 1], points[2 * i] = 50 * math.cos(angle), 50 * math.sin(angle)
    end
    return points
  end
  for _, case in ipairs {
    { "crosses itself", { 0, 0, 10, 10, 10, 0, 0, 10 } },
    { "crosses itself", ring(5, 2) },
    { "crosses itself", ring(6, 2) },
    { "has no area", { 0, 0, 5, 5, 10, 10 } },
    { "has no area", { 0, 0, 10, 0, 5, 0, 20, 0 } },
    { "has no area", { 3, 3, 3, 3, 3, 3 } },
    { "has no area", { 0, 0, 10, 0, 5, 0.00001 } },
    { "has 1025 points, but a polygon can have only 1024", ring(1025, 1) },
    { "at least 3 points, not 2", { 0, 0, 1, 1 } },
    { "needs a y for each x", { 0, 0, 9, 0, 0, 9, 4 } },
    { "one flat list", { { 0, 0 }, { 9, 0 }, { 0, 9 } } },
    { "'points' must be a list", "0 0 9 0 0 9" },
  } do
    fails(case[1], kit.polygon, world, 0, 0, case[2])
    fails(case[1], set, body, "points", case[2])
  end
  fails("'points' must be a list", world.polygon, world, {})
  fails("a polygon has no 'w' (its size is 'points')", set, body, "w", 5)
  fails("a box has no 'points'", wall, world, 0, 0, 1, 1, { points = ring(3, 1) })
  equal(#world:bodies() .. " " .. table.concat(body.points, " "), "1 0.0 0.0 9.0 0.0 0.0 9.0")
  body.points = ring(1024, 1)
end)

test("a world has room for 64 layers", function()
  local box = wall(kit.world(), 0, 0, 1, 1)
  for i = 3, 64 do box.layer = "layer " .. i end
  fails("only 64 layers", set, box, "layer", "one more")
  box.ignore = { "layer 64" }
  equal(box.layer, box.ignore[1])
end)

test("a removed body keeps its last values, and refuses other uses", function()
  local world = kit.world()
  local box = kit.mover(world, 1, 2, 3, 4, { name = "a", data = 9, layer = "x", ignore = { "y" } })
  box:remove()
  box:remove()
  kit.mover(world, 50, 50, 5, 5)
  equal(("%s %g %g %s"):format(box.removed, box.x, box.h, box.name), "true 1 4 a")
  assert(box.data == 9 and box.layer == "x" and box.ignore[1] == "y")
  for _, method in ipairs { "move", "cast", "push", "overlaps", "drop_through", "draw_position" } do
    fails("body:" .. method .. ": the body has been removed", box[method], box, 1, 1)
  end
  fails("cannot set 'x': the body has been removed", set, box, "x", 1)
  equal(#world:query_point(2, 3), 0)
end)

test("a world keeps its bodies, and a body its world", function()
  local world = kit.world()
  for i = 1, 100 do wall(world, i * 10, 0, 5, 5, { data = { i } }) end
  local lone = kit.mover(kit.room(50, 50), 0, 0, 5, 5)
  collectgarbage()
  collectgarbage()
  local bodies = world:bodies()
  equal(#bodies, 100)
  equal(bodies[37].data[1], 37)
  assert(rawequal(bodies[37], world:query_point(372, 2)[1]))
  equal(lone:move(100, 0).name, "right")
end)

test("removed bodies and dropped worlds are collected without being asked", function()
  local alive = setmetatable({}, { __mode = "k" })
  local function count()
    local total = 0
    for _ in next, alive do total = total + 1 end
    return total
  end
  for _ = 1, 3000 do alive[kit.world()] = true end
  assert(count() < 500)
  local world = kit.world()
  for _ = 1, 20000 do
    local body = kit.ball(world, 0, 0, 1)
    alive[body] = true
    body:remove()
  end
  assert(count() < 10000)
end)

test("a finalizer that uses a finalized world gets an error", function()
  local messages = {}
  do
    local watcher = setmetatable({}, {
      __gc = function(self)
        messages[1] = select(2, pcall(self.world.step, self.world, 1))
        messages[2] = select(2, pcall(self.body.move, self.body, 1, 1))
        messages[3] = select(2, pcall(function() return self.body.x end))
      end,
    })
    watcher.world = kit.world()
    watcher.body = kit.mover(watcher.world, 0, 0, 1, 1)
  end
  collectgarbage()
  collectgarbage()
  for i = 1, 3 do check.contains(messages[i], "the world has been garbage collected") end
end)

test("finalizers may change a world in the middle of any call", function()
  local world, runs, stopped = kit.room(100, 100), 0, false
  local function plant()
    setmetatable({}, {
      __gc = function()
        if stopped then return end
        runs = runs + 1
        local bodies = world:bodies()
        for i = 21, #bodies do bodies[i - 20]:remove() end
        kit.ball(world, 20 + runs % 60, 50, 5, { name = "ball", sensor = runs % 7 == 0 })
        world:step(kit.DT)
      end,
    })
  end
  collectgarbage("incremental", 100, 400)
  while runs < 1000 do
    plant()
    for _, event in ipairs(world:contacts()) do assert(event.a.shape and event.b.shape) end
    for _, body in ipairs(world:bodies()) do assert(#body.ignore == 0) end
    for _, body in ipairs(world:query_circle(50, 50, 99)) do assert(body.r == 5) end
  end
  stopped = true
  collectgarbage("incremental", 200, 100)
end)

test("the largest and smallest numbers allowed stay finite", function()
  math.randomseed(17)
  local function extreme(least)
    local value = ({ least or 0, 1, 300, 1e12 })[math.random(4)]
    return least and value or value * (math.random(2) * 2 - 3)
  end
  for round = 1, 180 do
    local world = kit.world {
      gravity = { extreme(), extreme() }, bounds = { extreme(), 0, extreme(1e-4), 500 },
    }
    for i = 1, 12 do
      local options = {
        type = ({ "static", "kinematic", "dynamic", "dynamic" })[i % 4 + 1], sensor = i == 6,
        vx = extreme(), vy = extreme(), mass = extreme(1e-9), friction = extreme(0),
        gravity_scale = extreme(), restitution = math.random(0, 1), drag = i == 2 and 1e12 or 0,
      }
      if round > 150 then
        options.rotates, options.angle, options.spin = i % 8 > 2, extreme(), extreme()
        options.rolling_friction, options.max_slope = extreme(0), math.random(0, 1) * math.pi / 2
      end
      if round > 150 and math.random(3) == 1 then
        local size = extreme(0.01)
        kit.polygon(world, extreme(), extreme(), { 0, 0, size, 0, 0, size }, options)
      elseif math.random(2) == 1 then
        kit.ball(world, extreme(), extreme(), extreme(1e-4), options)
      else
        wall(world, extreme(), extreme(), extreme(1e-4), extreme(1e-4), options)
      end
    end
    for _, dt in ipairs { kit.DT, 1e-9, 0.1, kit.DT } do
      for _, body in ipairs(world:bodies()) do
        if body.type == "kinematic" then
          body:move(extreme(), extreme())
          body:push(extreme(), extreme(), round > 150 and extreme() or 0)
        end
      end
      world:step(dt)
      world:raycast(extreme(), extreme(), extreme(), extreme())
      for _, body in ipairs(world:bodies()) do
        for _, key in ipairs { "x", "y", "vx", "vy", "angle", "spin" } do
          assert(math.abs(body[key]) <= 1e12, key)
        end
      end
    end
  end
end)

check.done()
