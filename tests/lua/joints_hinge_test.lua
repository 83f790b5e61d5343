-- Hinges and welds, against their closed forms.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G, TAU = check.test, joints.G, 2 * math.pi

test("a bar on a hinge swings with the period of a compound pendulum, and keeps swinging", function()
  local world = joints.falling_world()
  local bar = joints.bar(world, 0, 50, 10, 100, { mass = 3 })
  local hinge = world:hinge { a = bar, x = 0, y = 0 }
  bar.spin, bar.vx = 0.3, -0.3 * 50
  local period, peaks = joints.oscillation(world, 600, function()
    check.near(joints.distance(0, 0, joints.point(bar, 0, -50)), 0, 0.02, "the pin")
    return hinge.angle
  end)
  local expected = TAU * math.sqrt((joints.inertia(bar) + 3 * 50 ^ 2) / (3 * G * 50))
  check.near(period, expected, 0.005 * expected)
  check.near(peaks[#peaks] / peaks[1], 1, 0.02, "the amplitude after 10 s")
end)

test("a bar released level reaches the speed and the force that its energy gives", function()
  local world = joints.falling_world()
  local bar = joints.bar(world, 100, 0, 200, 4)
  local hinge = world:hinge { a = bar, x = 0, y = 0 }
  local spin, force = 0, 0
  kit.run(world, 60, function() spin, force = math.max(spin, bar.spin), math.max(force, hinge.force) end)
  check.near(spin, math.sqrt(3 * G / 200), 0.01 * spin)
  check.near(force, 2.5 * G, 0.02 * force)
end)

test("a hinge at rest bears the weight below it", function()
  local world = joints.falling_world()
  local upper, lower = joints.bar(world, 0, 20, 4, 40, { mass = 2 }), joints.bar(world, 0, 60, 4, 40, { mass = 5 })
  local top, middle = world:hinge { a = upper, x = 0, y = 0 }, world:hinge { a = upper, b = lower, x = 0, y = 40 }
  kit.run(world, 60)
  check.near(top.force, 7 * G, 0.005 * 7 * G)
  check.near(middle.force, 5 * G, 0.005 * 5 * G)
end)

test("hinged bodies in free flight keep their momentum and angular momentum, and gain no energy", function()
  local world = kit.world()
  local links = joints.chain(world, 0, 0, 3)
  links[1]:apply_impulse(40, 90, 2, 0)
  kit.run(world, 1)
  local energy = joints.totals(world)
  kit.run(world, 300)
  local later, px, py, turning = joints.totals(world)
  check.near(px, 40, 0.01)
  check.near(py, 90, 0.01)
  check.near(turning, 2 * 90, 0.02 * 30 * 90, "to 2% of the blow's moment about the centre")
  assert(later <= energy * 1.001, "energy was gained")
end)

test("a motor speeds a disc up by its torque over the inertia, and then holds its speed", function()
  local world = kit.world()
  local disc = joints.disc(world, 0, 0, 20, 2)
  local hinge = world:hinge { a = disc, x = 0, y = 0, motor_speed = 10, max_torque = 2000 }
  kit.run(world, 60)
  check.near(disc.spin, 2000 / 400, 0.005)
  check.near(hinge.angle, 2.5, 0.02)
  kit.run(world, 120)
  check.near(disc.spin, 10, 0.001)
  check.near(hinge.angle, 20, 0.05, "the angle counts whole turns")
  hinge.motor_speed = -5
  kit.run(world, 60)
  check.near(disc.spin, 5, 0.005)
end)

test("a motor between two free discs turns them against each other", function()
  local world = kit.world()
  local large, small = joints.disc(world, 0, 0, 20, 3), joints.disc(world, 0, 0, 20, 1)
  world:hinge { a = large, b = small, x = 0, y = 0, motor_speed = 8, max_torque = 1e6 }
  kit.run(world, 30)
  check.near(small.spin, 6, 0.001)
  check.near(large.spin, -2, 0.001)
end)

test("a motor holds a level bar only if its torque is more than the bar's moment", function()
  for share, holds in pairs { [1.05] = true, [0.95] = false } do
    local world = joints.falling_world()
    local hinge = world:hinge { a = joints.bar(world, 50, 0, 100, 4), x = 0, y = 0, max_torque = share * G * 50 }
    kit.run(world, 60)
    check.equal(math.abs(hinge.angle) < 0.01, holds, "the angle is " .. hinge.angle)
  end
end)

test("limits stop a hinge on both sides, even against its motor, and let it leave", function()
  local world = kit.world()
  local bar = joints.bar(world, 50, 0, 100, 4)
  local hinge = world:hinge { a = bar, x = 0, y = 0, min = -0.5, max = 4, motor_speed = 10, max_torque = 1e6 }
  local function within() check.near(hinge.angle, 1.75, 2.25 + 0.01) end
  kit.run(world, 60, within)
  check.near(hinge.angle, 4, 0.005)
  hinge.motor_speed = -10
  kit.run(world, 60, within)
  check.near(hinge.angle, -0.5, 0.005)
  check.near(bar.spin, 0, 0.01)
end)

test("a limit that is moved past the present angle brings the body back, and does not throw it", function()
  local world = kit.world()
  local disc = joints.disc(world, 0, 0, 20)
  local hinge = world:hinge { a = disc, x = 0, y = 0 }
  hinge.min = 1
  kit.run(world, 60)
  check.near(hinge.angle, 1, 0.05)
  check.near(disc.spin, 0, 0.05)
end)

test("a sprung hinge swings at its hertz, and its damping is a ratio", function()
  local world = kit.world { sleep = false }
  local disc = joints.disc(world, 0, 0, 20, 7)
  local hinge = world:hinge { a = disc, x = 0, y = 0, hertz = 1, damping = 0.1 }
  disc.spin = 3
  local period, peaks = joints.oscillation(world, 240, function() return hinge.angle end)
  check.near(period, 1 / math.sqrt(1 - 0.01), 0.01)
  check.near(peaks[2] / peaks[1], math.exp(-TAU * 0.1 / math.sqrt(1 - 0.01)), 0.03)
end)

test("a hinge's angle starts at 0 between bodies that are already turned", function()
  local world = kit.world()
  local a, b = joints.bar(world, 0, 0, 40, 4, { angle = 1 }), joints.bar(world, 0, 0, 40, 4, { angle = -2.5 })
  local hinge = world:hinge { a = a, b = b, x = 0, y = 0 }
  check.equal(hinge.angle, 0)
  b.spin = 1
  kit.run(world, 30)
  check.near(hinge.angle, 0.5, 0.001)
end)

test("a body that does not rotate hangs from a hinge without turning", function()
  local world = joints.falling_world()
  local crate = kit.crate(world, 0, 0, 40, 10)
  world:hinge { a = crate, x = 0, y = 0, motor_speed = 3, max_torque = 1e5 }
  kit.run(world, 60)
  check.equal(crate.angle, 0)
  check.near(joints.distance(0, 0, crate.x, crate.y), 0, 0.02)
end)

test("a hinge on a platform goes with it", function()
  local world = joints.falling_world()
  local platform, bar = kit.mover(world, -10, -10, 20, 10), joints.bar(world, 0, 20, 4, 40)
  world:hinge { a = platform, b = bar, x = 0, y = 0 }
  for tick = 1, 60 do
    platform:push(2, 0)
    world:step(kit.DT)
    check.near(joints.distance(2 * tick, 0, joints.point(bar, 0, -20)), 0, 0.1)
  end
end)

test("welded bodies move as one body of their joint mass and inertia", function()
  local world = kit.world()
  local a, b = joints.bar(world, -20, 0, 40, 10), joints.bar(world, 20, 0, 40, 10)
  world:weld { a = a, b = b, x = 0, y = 0 }
  b:apply_impulse(0, 50, 30, 0)
  kit.run(world, 60)
  local spin = 50 * 30 / (2 * (80 ^ 2 + 10 ^ 2) / 12)
  check.near(a.spin, spin, 0.01 * spin)
  check.near(b.spin, spin, 0.01 * spin)
  check.near(b.angle - a.angle, 0, 0.001)
  check.near((a.vy + b.vy) / 2, 25, 0.01)
end)

test("a welded beam stays level, and a soft weld lets it swing and settle", function()
  local world = joints.falling_world()
  local beam = joints.bar(world, 50, 0, 100, 10)
  local weld = world:weld { a = beam, x = 0, y = 0 }
  kit.run(world, 60)
  check.near(beam.angle, 0, 0.002)
  check.near(weld.force, G, 0.01 * G)

  world = kit.world { sleep = false }
  local disc = joints.disc(world, 0, 0, 20)
  weld = world:weld { a = disc, x = 0, y = 0, hertz = 2, damping = 0 }
  disc.spin = 2
  check.near(joints.oscillation(world, 120, function() return disc.angle end), 0.5, 0.005)
  weld.damping = 1
  kit.run(world, 90)
  check.near(disc.angle, 0, 0.001)
end)

check.done()
