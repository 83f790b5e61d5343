-- Sliders and wheels, against their closed forms.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G, TAU = check.test, joints.G, 2 * math.pi

test("a body on a sloping slider falls at g sin(slope), on its line and unturned", function()
  local world = joints.falling_world()
  local block = joints.bar(world, 30, 0, 20, 20, { mass = 2 })
  local slider = world:slider { a = block, x = 0, y = 0, dx = 4, dy = 3 }
  kit.run(world, 60)
  check.near(kit.speed(block), 0.6 * G, 0.001 * G)
  check.near(slider.position, 0.3 * G, 0.005 * 0.3 * G)
  local x, y = block:center()
  check.near(3 * (x - 30) - 4 * y, 0, 5 * 0.05, "off the line")
  check.near(block.angle, 0, 0.002)
  check.near(slider.force, 0.8 * 2 * G, 0.01 * 2 * G)
end)

test("a slider's motor lifts at its force less the weight, up to its speed and its limit", function()
  local world = joints.falling_world()
  local lift = joints.bar(world, 0, 0, 40, 10, { mass = 2 })
  local slider = world:slider {
    a = lift, x = 0, y = 0, dx = 0, dy = -1, min = -30, max = 200, motor_speed = 100, max_force = 2 * G + 400,
  }
  kit.run(world, 15)
  check.near(lift.vy, -50, 0.1)
  kit.run(world, 45)
  check.near(lift.vy, -100, 0.01)
  check.near(slider.position, 75, 0.3)
  kit.run(world, 120, function() assert(slider.position < 200.1) end)
  check.near(slider.position, 200, 0.05)
  slider.max_force = 0
  kit.run(world, 90, function() assert(slider.position > -30.1, slider.position) end)
  check.near(slider.position, -30, 0.05)
  check.near(lift.vy, 0, 0.1)
end)

test("a slider between free bodies pushes them apart by their masses", function()
  local world = kit.world()
  local a, b = joints.bar(world, 0, 0, 20, 20, { mass = 3 }), joints.bar(world, 0, 0, 20, 20)
  local slider = world:slider { a = a, b = b, x = 0, y = 0, dx = 1, dy = 0, motor_speed = 40, max_force = 1e6 }
  kit.run(world, 60)
  check.near(a.vx, -10, 0.001)
  check.near(b.vx, 30, 0.001)
  check.near(slider.position, 40, 0.1)
end)

test("a bead on a turning slider flies out as cosh(spin × t)", function()
  local world = kit.world()
  local hub, bead = kit.ball(world, 0, 0, 20, { type = "kinematic" }), joints.disc(world, 50, 0, 5)
  local slider = world:slider { a = hub, b = bead, x = 50, y = 0, dx = 1, dy = 0 }
  for _ = 1, 60 do
    hub:push(0, 0, 2 * kit.DT)
    world:step(kit.DT)
  end
  local expected = 50 * (math.exp(2) + math.exp(-2)) / 2
  check.near(50 + slider.position, expected, 0.02 * expected)
  check.near(math.atan(bead.y, bead.x), 2, 0.005)
  check.near(bead.angle, 2, 0.005)
end)

for _, kind in ipairs { "slider", "wheel" } do
  test("a sprung " .. kind .. " sags by g / ω², and bounces at its hertz", function()
    local world = joints.falling_world()
    local disc = joints.disc(world, 0, 0, 10, 5)
    local joint = world[kind](world, { a = disc, x = 0, y = 0, dx = 0, dy = 1, hertz = 2, damping = 0 })
    local sag = G / (2 * TAU) ^ 2
    check.near(joints.oscillation(world, 120, function() return disc.y - sag end), 0.5, 0.005)
    joint.damping = 1
    kit.run(world, 90)
    check.near(disc.y, sag, 0.01 * sag)
    check.near(joint.position, sag, 0.01 * sag)
    check.near(joint.force, 5 * G, 0.01 * 5 * G)
  end)
end

test("a wheel turns freely, keeps to its line, and stops at its limits", function()
  local world = joints.falling_world()
  local tyre = joints.disc(world, 0, 0, 10)
  world:wheel { a = tyre, x = 0, y = 0, dx = 0, dy = 1, hertz = 0.5, damping = 0, min = -5, max = 12 }
  tyre.spin, tyre.vx, tyre.vy = 7, 300, -900
  local highest = 0
  kit.run(world, 90, function() highest = math.min(highest, tyre.y) end)
  check.near(highest, -5, 0.2)
  check.near(tyre.y, 12, 0.05)
  check.near(tyre.x, 0, 0.02)
  check.near(tyre.spin, 7, 0.001)
end)

local function car(world, max_torque)
  local chassis = joints.bar(world, 0, -30, 100, 10, { mass = 8 })
  local axles = {}
  for i, x in ipairs { -40, 40 } do
    local tyre = joints.disc(world, x, -15, 15)
    axles[i] = world:wheel { a = chassis, b = tyre, x = x, y = -15, hertz = 8, damping = 0.7, max_torque = max_torque }
  end
  return chassis, axles
end

test("a car accelerates by its torque, and cruises at its motors' speed times the radius", function()
  local world = joints.falling_world()
  local points = {}
  for x = -200, 2000, 25 do table.move({ x, 0 }, 1, 2, #points + 1, points) end
  world:chain { points = points, friction = 1 }
  local chassis, axles = car(world, 8250)
  kit.run(world, 60)
  axles[1].motor_speed, axles[2].motor_speed = 20, 20
  kit.run(world, 60)
  -- Each tyre adds half its mass again, for its inertia.
  check.near(chassis.vx, 2 * 8250 / 15 / 11, 2)
  kit.run(world, 180)
  kit.run(world, 60, function()
    check.near(chassis.vx, 300, 0.5)
    check.near(chassis.vy, 0, 0.5, "a bump at a corner of the chain")
  end)
end)

test("a braked car stays on a slope, and sleeps there", function()
  local world = kit.world { gravity = { G * math.sin(0.3), G * math.cos(0.3) } }
  kit.wall(world, -500, 0, 1000, 20, { friction = 1 })
  local chassis = car(world, 1e5)
  kit.run(world, 240)
  check.near(chassis:center(), 0, 3)
  check.equal(chassis.sleeping, true)
end)

check.done()
