-- Whole machines, of the kinds that games build.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G = check.test, joints.G

-- A bar from one point to another, which touches no other bar.
local function link(world, x1, y1, x2, y2, mass)
  return joints.bar(world, (x1 + x2) / 2, (y1 + y2) / 2, joints.distance(x1, y1, x2, y2), 6,
    { angle = math.atan(y2 - y1, x2 - x1), mass = mass, layer = "link", ignore = { "link" } })
end

-- Runs the world, and fails if its energy rises by more than would lift it all by `pixels`.
local function run_without_gain(world, ticks, pixels, what)
  local energy, mass = joints.totals(world), 0
  for _, body in ipairs(world:bodies()) do mass = mass + (body.type == "dynamic" and body.mass or 0) end
  kit.run(world, ticks, function(tick)
    if tick % 5 > 0 then return end
    local rise = (joints.totals(world) - energy) / (mass * G)
    assert(rise < pixels, ("%s gained %.3g px of height by tick %d"):format(what or "it", rise, tick))
  end)
end

local function all_asleep(world)
  for _, body in ipairs(world:bodies()) do
    if body.type == "dynamic" and not body.sleeping then return false end
  end
  return true
end

test("a crank drives a piston along r cos θ + √(l² − r² sin² θ)", function()
  local world = joints.falling_world()
  local crank, rod, piston = link(world, 0, 0, 30, 0), link(world, 30, 0, 130, 0), link(world, 120, 0, 140, 0, 5)
  local shaft = world:hinge { a = crank, x = 0, y = 0, motor_speed = 12, max_torque = 1e8 }
  world:hinge { a = crank, b = rod, x = 30, y = 0 }
  world:hinge { a = rod, b = piston, x = 130, y = 0 }
  world:slider { a = piston, dx = 1, dy = 0 }
  kit.run(world, 300, function()
    local angle = shaft.angle
    check.near(piston:center(), 30 * math.cos(angle) + math.sqrt(100 ^ 2 - (30 * math.sin(angle)) ^ 2), 1)
  end)
  check.near(shaft.angle, 60, 0.3)
end)

test("a double pendulum keeps its energy", function()
  local world = joints.falling_world()
  local upper, lower = link(world, 0, 0, 100, 0), link(world, 100, 0, 200, 0)
  world:hinge { a = upper, x = 0, y = 0 }
  world:hinge { a = upper, b = lower, x = 100, y = 0 }
  run_without_gain(world, 300, 1)
  check.near(joints.totals(world) / (2 * G * 100), 0, 0.1, "the share lost in 5 s")
end)

test("Newton's cradle passes a swing to its last ball", function()
  local world, balls = joints.falling_world(), {}
  for i = 1, 5 do
    local x = 20.2 * i
    balls[i] = kit.ball(world, x, 200, 10, { restitution = 1 })
    world:rod { a = balls[i], bx = x, by = 0 }
  end
  balls[1].vx = -200
  kit.run(world, 95)
  check.near(balls[5].vx, 190, 15)
  for i = 1, 4 do check.near(balls[i].vx, 0, 15, "ball " .. i) end
end)

for _, kind in ipairs { "rod", "rope", "spring" } do
  test("a cloth of " .. kind .. "s falls, hangs still and sleeps", function()
    local world, knots = joints.falling_world { sleep = true }, {}
    for i = 0, 99 do
      local pinned = i == 0 or i == 9
      knots[i] = kit.ball(world, i % 10 * 15, i // 10 * 15, 2, { type = pinned and "static" or "dynamic", drag = 2 })
      local hertz = kind == "spring" and 15 or nil
      if i % 10 > 0 then world[kind](world, { a = knots[i - 1], b = knots[i], hertz = hertz }) end
      if i >= 10 then world[kind](world, { a = knots[i - 10], b = knots[i], hertz = hertz }) end
    end
    run_without_gain(world, 900, 0.5)
    assert(all_asleep(world))
  end)
end

test("a beam of ten welded boxes holds itself out, and sleeps", function()
  local world, last = joints.falling_world { sleep = true }, nil
  for i = 0, 9 do
    local box = joints.bar(world, 30 * i + 15, 0, 30, 15, { drag = 1 })
    world:weld { a = last or box, b = last and box, x = 30 * i, y = 0 }
    last = box
  end
  run_without_gain(world, 900, 0.5)
  check.near(select(2, last:center()), 0, 30, "the tip, 300 px out")
  assert(all_asleep(world))
end)

test("a heap of limp figures comes to rest and sleeps", function()
  local world = kit.room(300, 600)
  world:box { x = 0, y = 590, w = 300, h = 10, friction = 0.6 }
  for figure = 1, 8 do
    local x, y, layer = 120 + 23 * (figure % 3), 590 - 65 * figure, "figure " .. figure
    local function limb(dx, dy, w, h, mass)
      return joints.bar(world, x + dx, y + dy, w, h, { mass = mass, friction = 0.6, layer = layer, ignore = { layer } })
    end
    local torso = limb(0, 0, 14, 26, 4)
    for _, at in ipairs { { -1, -10 }, { 1, -10 }, { -1, 10 }, { 1, 10 } } do
      local parent = torso
      for out = 7, 23, 16 do
        local bone = limb(at[1] * (out + 8), at[2], 16, 6, 0.5)
        world:hinge { a = parent, b = bone, x = x + at[1] * out, y = y + at[2], min = -1.2, max = 1.2, max_torque = 300 }
        parent = bone
      end
    end
  end
  run_without_gain(world, 900, 0.5)
  assert(all_asleep(world))
end)

test("a heavy ball rests in a light chain that is slung between two pins", function()
  local world = joints.falling_world { sleep = true }
  local links = joints.chain(world, 0, 0, 12, true)
  world:rope { a = links[12], ax = 240, ay = 0, bx = 200, by = 0, length = 40 }
  local ball = kit.ball(world, 110, -100, 25, { mass = 50, rotates = true, friction = 0.5, drag = 1 })
  run_without_gain(world, 900, 0.5)
  assert(ball.y < 120, "it fell through")
end)

test("machines of random joints gain no energy", function()
  local KINDS = { "hinge", "hinge", "slider", "rod", "rope", "weld", "wheel", "spring" }
  for seed = 1, 100 do
    math.randomseed(seed)
    local world, bodies = joints.falling_world { bounds = { -300, -300, 600, 600 } }, {}
    local function join(a, b)
      local kind = KINDS[math.random(#KINDS)]
      local x, y = a:center()
      local options = { a = a, b = b }
      x, y = x + math.random(-30, 30), y + math.random(-30, 30)
      if kind == "rod" or kind == "rope" or kind == "spring" then
        options.ax, options.ay, options.bx, options.by = x, y, x + math.random(10, 60), y + math.random(-40, 40)
      else
        options.x, options.y = x, y
      end
      if kind == "slider" then options.dx, options.dy, options.min, options.max = math.random(), 1, -20, 20 end
      if kind == "hinge" and math.random(2) == 1 then options.min, options.max = -0.5, 0.5 end
      world[kind](world, options)
    end
    for i = 1, 6 do
      bodies[i] = joints.bar(world, 40 * i - 140, math.random(-30, 30), math.random(20, 60), math.random(6, 30),
        { mass = 10 ^ math.random(), layer = "link", ignore = { "link" } })
      join(bodies[i], bodies[i - 1])
    end
    if seed % 2 == 0 then join(bodies[6], bodies[math.random(4)]) end
    run_without_gain(world, 300, 2, "seed " .. seed)
  end
end)

check.done()
