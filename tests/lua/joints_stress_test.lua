-- Joints under loads and input that cannot be satisfied.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G = check.test, joints.G

local function fastest(world)
  local most = 0
  for _, body in ipairs(world:bodies()) do
    local speed = kit.speed(body) + math.abs(body.spin)
    assert(speed == speed and body.x == body.x and body.y == body.y, "not a number")
    most = math.max(most, speed)
  end
  return most
end

-- The sum of the gaps at the hinges of a chain that is pinned at the origin.
local function gaps(links)
  local sum, x, y = 0, 0, 0
  for _, link in ipairs(links) do
    sum = sum + joints.distance(x, y, joints.point(link, -10, 0))
    x, y = joints.point(link, 10, 0)
  end
  return sum, x, y
end

local function weighted_chain(mass)
  local world = joints.falling_world()
  local links = joints.chain(world, 0, 0, 20, true)
  local weight = kit.ball(world, 400, 0, 10, { mass = mass, rotates = true, layer = "link" })
  world:hinge { a = links[20], b = weight, x = 400, y = 0 }
  return world, links, weight
end

for mass, percent in pairs { [10] = 1, [100] = 5 } do
  test(("20 links with a weight of %d links stretch by less than %d%%"):format(mass, percent), function()
    local world, links, weight = weighted_chain(mass)
    local worst = 0
    kit.run(world, 600, function()
      local sum, x, y = gaps(links)
      worst = math.max(worst, sum + joints.distance(x, y, weight.x, weight.y))
    end)
    check.near(100 * worst / 400, 0, percent)
  end)
end

for _, bend in ipairs { 0, 0.0275, 0.1 } do
  test(("a bridge with a bend of %g at each hinge gains no energy, settles and bears its weight"):format(bend), function()
    local world, at, last, hinges = joints.falling_world { sleep = true }, rt.vec(0, 0), nil, {}
    for i = 1, 16 do
      local along = rt.vec(32, 0):rotated(bend * (8.5 - i))
      local plank = joints.bar(world, at.x + along.x / 2, at.y + along.y / 2, 32, 8, { angle = along:angle(), drag = 1 })
      hinges[i] = world:hinge { a = last or plank, b = last and plank, x = at.x, y = at.y }
      last, at = plank, at + along
    end
    world:hinge { a = last, x = at.x, y = at.y }
    local energy = joints.totals(world)
    kit.run(world, 900, function() assert(joints.totals(world) < energy + 16 * G * 0.5, "it rose by over half a pixel") end)
    check.equal(last.sleeping, true)
    -- About the left pin, the pull at the middle balances the weight of the left half.
    local tension = 0
    for i = 1, 8 do tension = tension + G * (hinges[i].x + hinges[i + 1].x) / 2 / hinges[9].y end
    check.near(hinges[9].force, tension, 0.02 * tension)
  end)
end

test("a chain with a weight of a million links stays finite, and gains no energy", function()
  local world = weighted_chain(1e6)
  kit.run(world, 1200, function()
    local energy = joints.totals(world)
    assert(energy < 0.01 * 1e6 * G * 400, "energy " .. energy)
  end)
  fastest(world)
end)

test("each kind of joint stays calm between masses a million apart", function()
  for _, kind in ipairs { "hinge", "slider", "rod", "rope", "spring", "weld", "wheel" } do
    for _, mass in ipairs { 1e-6, 1e6 } do
      local world = kit.room(400, 400)
      local a, b = joints.bar(world, 200, 200, 40, 10), joints.bar(world, 240, 170, 40, 10, { mass = mass, spin = 5 })
      local options = kind:find("^ro") and { ax = 210, ay = 200, bx = 230, by = 170 }
        or kind == "spring" and { ax = 210, ay = 200, bx = 230, by = 170, hertz = 5 }
        or kind == "slider" and { x = 220, y = 185, dx = 1, dy = 1 }
        or { x = 220, y = 185 }
      options.a, options.b = a, b
      world[kind](world, options)
      local energy = joints.totals(world)
      kit.run(world, 600, function()
        assert(joints.totals(world) < energy + 0.05 * (1 + mass) * G * 200, kind .. " gains energy at " .. mass)
      end)
      fastest(world)
    end
  end
end)

local IMPOSSIBLE = {
  ["rods that make no triangle"] = function(world, a, b, c)
    world:rod { a = a, b = b, ax = 0, ay = 0, bx = 100, by = 0, length = 10 }
    world:rod { a = b, b = c, ax = 100, ay = 0, bx = 50, by = 80, length = 10 }
    world:rod { a = c, b = a, ax = 50, ay = 80, bx = 0, by = 0, length = 300 }
  end,
  ["two rods of different lengths"] = function(world, a, b)
    world:rod { a = a, b = b, ax = 5, ay = 3, bx = 100, by = 4, length = 50 }
    world:rod { a = a, b = b, ax = -5, ay = -3, bx = 95, by = -4, length = 200 }
  end,
  ["a hinge and a rod too long for it"] = function(world, a, b)
    world:hinge { a = a, b = b, x = 50, y = 0 }
    world:rod { a = a, b = b, ax = 0, ay = 0, bx = 100, by = 0, length = 500 }
  end,
  ["a weld against a limit"] = function(world, a, b)
    world:weld { a = a, b = b, x = 50, y = 0 }
    world:hinge { a = a, b = b, x = 50, y = 0, min = 1, max = 2 }
  end,
  ["a chain between pins too far apart"] = function(world, a)
    local links = joints.chain(world, 0, 200, 10, true)
    world:hinge { a = links[10], b = a, x = 200, y = 200 }
    a.type, a.x = "static", 400
  end,
  ["three gears in a ring"] = function(world, ...)
    local hinges = {}
    for i, disc in ipairs { ... } do hinges[i] = world:hinge { a = disc, x = disc.x, y = disc.y } end
    for i = 1, 3 do world:gear { a = hinges[i], b = hinges[i % 3 + 1], ratio = i } end
    hinges[1].motor_speed, hinges[1].max_torque = 10, 1e9
  end,
  ["a rod whose ends are on one spot"] = function(world, a, b)
    b.x = 0
    world:rod { a = a, b = b, ax = 0, ay = 0, bx = 0, by = 0, length = 40 }
  end,
}

for name, build in pairs(IMPOSSIBLE) do
  test("no energy is gained without bound by " .. name, function()
    local world = kit.world { sleep = false }
    build(world, joints.disc(world, 0, 0, 10), joints.disc(world, 100, 0, 10, 3), joints.disc(world, 50, 80, 10, 0.5))
    local early, late = 0, 0
    kit.run(world, 600, function() early = math.max(early, fastest(world)) end)
    kit.run(world, 2400)
    kit.run(world, 600, function() late = math.max(late, fastest(world)) end)
    assert(late <= 1.5 * early + 1 and late < 1e4, ("the top speed went from %g to %g"):format(early, late))
  end)
end

local function assert_penned(world, what)
  for _, body in ipairs(world:bodies()) do
    local x, y = body:center()
    assert(body.type ~= "dynamic" or x > 0 and x < 200 and y > 0 and y < 200, ("%s: out at %g, %g"):format(what, x, y))
  end
end

test("a chain that is thrown at any speed stays inside thin walls, and in one piece", function()
  math.randomseed(14)
  for _, speed in ipairs { 1e3, 1e4, 1e5, 1e7 } do
    local world = kit.thin_pen()
    local links = joints.chain(world, 40, 100, 6)
    for _ = 1, 10 do
      local link, heading = links[math.random(6)], 2 * math.pi * math.random()
      link.vx, link.vy = speed * math.cos(heading), speed * math.sin(heading)
      kit.run(world, 10, function() assert_penned(world, speed) end)
    end
    for _, link in ipairs(links) do link.drag = 10 end
    kit.run(world, 180)
    for i = 2, 6 do
      local x, y = joints.point(links[i - 1], 10, 0)
      check.near(joints.distance(x, y, joints.point(links[i], -10, 0)), 0, 0.5, "a gap after " .. speed)
    end
  end
end)

local HAULERS = {
  grab = function(world, body)
    local grab = world:grab { a = body, x = 100, y = 100, max_force = 1e12, hertz = 30 }
    grab.x, grab.y = 5000, 130
  end,
  rod = function(world, body) world:rod { a = body, ax = 100, ay = 100, bx = 900, by = 130, length = 10 } end,
  spring = function(world, body)
    world:spring { a = body, ax = 100, ay = 100, bx = 900, by = 130, length = 10, hertz = 20 }
  end,
  slider = function(world, body)
    world:slider { a = body, x = 100, y = 100, dx = 1, dy = 0.1, motor_speed = 1e4, max_force = 1e12 }
  end,
  hinge = function(world, body)
    world:hinge { a = body, x = 100, y = -300, motor_speed = -20, max_torque = 1e12 }
  end,
  ["heavy body"] = function(world, body)
    local engine = kit.ball(world, 300, 100, 10, { mass = 1e6, vx = 2000 })
    world:rope { a = body, b = engine, ax = 100, ay = 100, bx = 300, by = 100 }
  end,
  teleport = function(world, body)
    local hook = kit.wall(world, 300, 100, 10, 10)
    world:weld { a = hook, b = body, x = 100, y = 100 }
    hook.x = 2000
  end,
}

for name, haul in pairs(HAULERS) do
  test("a " .. name .. " cannot haul a body through a wall", function()
    for _, shape in ipairs { "ball", "box", "capsule" } do
      for _, pen in ipairs { "boxes", "chain" } do
        local world = pen == "boxes" and kit.thin_pen() or kit.world()
        if pen == "chain" then world:chain { points = { 0, 0, 200, 0, 200, 200, 0, 200 }, loop = true } end
        local body = shape == "ball" and joints.disc(world, 100, 100, 5)
          or world[shape](world, { type = "dynamic", rotates = true, x = 90, y = 97, w = 20, h = 6 })
        haul(world, body)
        kit.run(world, 120, function()
          local x, y = body:center()
          assert(x > 0 and x < 200 and y > 0 and y < 200, ("a %s left the %s, at %g, %g"):format(shape, pen, x, y))
        end)
      end
    end
  end)
end

test("joints work far from the origin", function()
  local world = joints.falling_world()
  local links = joints.chain(world, 1e9, -1e9, 5, true)
  local near = joints.chain(world, 0, 0, 5, true)
  kit.run(world, 30)
  check.near(links[5].x - 1e9, near[5].x, 0.05)
  check.near(links[5].y + 1e9, near[5].y, 0.05)
end)

check.done()
