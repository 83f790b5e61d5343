-- Rods, ropes, springs and grabs, against their closed forms.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G, TAU = check.test, joints.G, 2 * math.pi

-- Joins a ball to the origin.
local function hang(world, kind, ball, options)
  options = options or {}
  options.a, options.ax, options.ay, options.bx, options.by = ball, ball.x, ball.y, 0, 0
  return world[kind](world, options)
end

local function reach(ball)
  return joints.distance(0, 0, ball.x, ball.y)
end

for _, kind in ipairs { "rod", "rope" } do
  test("a ball on a " .. kind .. " swings with the period of a simple pendulum", function()
    local world = joints.falling_world()
    local ball = kit.ball(world, 200 * math.sin(0.5), 200 * math.cos(0.5), 5)
    check.near(hang(world, kind, ball).length, 200, 1e-9)
    local period, peaks = joints.oscillation(world, 720, function()
      check.near(reach(ball), 200, 0.02)
      return ball.x
    end)
    check.near(period, TAU * math.sqrt(200 / G) * (1 + 0.5 ^ 2 / 16 + 11 * 0.5 ^ 4 / 3072), 0.005)
    check.near(peaks[#peaks] / peaks[1], 1, 0.02)
  end)

  test("a ball that whirls on a " .. kind .. " pulls with m v² / r", function()
    local world = kit.world()
    local ball = kit.ball(world, 100, 0, 5, { mass = 3, vy = 300 })
    local joint = hang(world, kind, ball)
    kit.run(world, 60)
    check.near(kit.speed(ball), 300, 3)
    check.near(joint.force, 3 * kit.speed(ball) ^ 2 / 100, 27)
  end)
end

test("a rod props a ball up, and follows a change of its length without throwing the ball", function()
  local world = joints.falling_world()
  local ball = kit.ball(world, 0, -100, 5)
  local rod = hang(world, "rod", ball)
  kit.run(world, 30)
  check.near(ball.y, -100, 0.02)
  check.near(rod.force, G, 0.005 * G)
  rod.length = 150
  kit.run(world, 60, function() assert(ball.y > -151) end)
  check.near(ball.y, -150, 0.02)
end)

test("a slack rope does nothing, and then stops a fall at its length with no bounce", function()
  local world = joints.falling_world()
  local ball, free = kit.ball(world, 0, 20, 5), kit.ball(world, 50, 20, 5)
  local rope = hang(world, "rope", ball, { length = 200 })
  kit.run(world, 30)
  check.near(ball.y, free.y, 0.001)
  check.equal(rope.force, 0)
  kit.run(world, 10, function() assert(ball.y < 200.1) end)
  kit.run(world, 30, function() check.near(ball.y, 200, 0.5) end)
  check.near(rope.force, G, 0.005 * G)
end)

test("a rope that snaps taut shares the momentum", function()
  local world = kit.world()
  local a, b = kit.ball(world, 0, 0, 5, { mass = 3 }), kit.ball(world, 20, 0, 5, { vx = 400 })
  world:rope { a = a, b = b, ax = 0, ay = 0, bx = 20, by = 0, length = 100 }
  kit.run(world, 30)
  check.near(a.vx, 100, 0.5)
  check.near(b.vx, 100, 1.5)
end)

test("a rope that is wound in lifts its load", function()
  local world = joints.falling_world { sleep = true }
  local ball = kit.ball(world, 0, 200, 5)
  local rope = hang(world, "rope", ball)
  kit.run(world, 60)
  check.equal(ball.sleeping, true)
  kit.run(world, 100, function() rope.length = rope.length - 1 end)
  check.near(ball.y, 100, 3)
end)

test("a spring swings at its hertz whatever the masses, and its damping is a ratio", function()
  for _, mass in ipairs { 0.01, 1, 500 } do
    local world = kit.world { sleep = false }
    local a, b = kit.ball(world, 0, 0, 5), kit.ball(world, 130, 0, 5, { mass = mass })
    world:spring { a = a, b = b, ax = 0, ay = 0, bx = 130, by = 0, length = 100, hertz = 1, damping = 0.1 }
    local period, peaks = joints.oscillation(world, 240, function() return b.x - a.x - 100 end)
    check.near(period, 1 / math.sqrt(1 - 0.01), 0.01)
    check.near(peaks[2] / peaks[1], math.exp(-TAU * 0.1 / math.sqrt(1 - 0.01)), 0.03)
    check.near((a.x + mass * b.x) / (1 + mass), 130 * mass / (1 + mass), 0.01, "the centre of mass")
  end
end)

test("a critically damped spring follows (1 + ωt) e^(−ωt), and sags by g / ω²", function()
  local world = joints.falling_world()
  local ball = kit.ball(world, 0, 100, 5, { mass = 4 })
  local spring = hang(world, "spring", ball, { hertz = 1, damping = 1 })
  local sag = G / TAU ^ 2
  kit.run(world, 120, function(tick)
    local phase = TAU * tick * kit.DT
    check.near(ball.y - 100, sag * (1 - (1 + phase) * math.exp(-phase)), 0.01 * sag)
  end)
  check.near(spring.force, 4 * G, 0.005 * 4 * G)
end)

test("a spring far stiffer than the step is stable", function()
  local world = joints.falling_world()
  local ball = kit.ball(world, 0, 150, 5)
  hang(world, "spring", ball, { length = 100, hertz = 1e6, damping = 0 })
  kit.run(world, 120, function() assert(reach(ball) < 151) end)
  check.near(reach(ball), 100, 0.1)
end)

test("a grab brings its point to the target as a damped spring does", function()
  local world = kit.world()
  local ball = kit.ball(world, 0, 0, 5, { mass = 4 })
  local grab = world:grab { a = ball, x = 0, y = 0, hertz = 1, damping = 1, max_force = 1e9 }
  grab.x, grab.y = 80, -60
  kit.run(world, 60, function(tick)
    local phase = TAU * tick * kit.DT
    local share = 1 - (1 + phase) * math.exp(-phase)
    check.near(joints.distance(80 * share, -60 * share, ball.x, ball.y), 0, 1)
  end)
end)

test("a grab pulls with no more than its max_force, in any direction", function()
  local world = kit.world()
  local ball = kit.ball(world, 0, 0, 5, { mass = 4 })
  local grab = world:grab { a = ball, x = 0, y = 0, max_force = 200 }
  grab.x, grab.y = 3000, 4000
  kit.run(world, 60)
  check.near(ball.vx, 30, 0.1)
  check.near(ball.vy, 40, 0.1)
  check.near(grab.force, 200, 0.5)
end)

test("a grab with its defaults lifts a bar by one end, and the bar hangs from it", function()
  local world = joints.falling_world()
  local bar = joints.bar(world, 50, 0, 100, 10, { mass = 50, drag = 3 })
  local grab = world:grab { a = bar, x = 0, y = 0 }
  grab.y = -200
  kit.run(world, 360)
  check.near(joints.distance(0, -200, joints.point(bar, -50, 0)), 0, 5)
  check.near(bar.angle % TAU, math.pi / 2, 0.02)
end)

check.done()
