-- Gears and pulleys, against their closed forms.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G = check.test, joints.G

local function cog(world, x, r, mass)
  local disc = joints.disc(world, x, 0, r, mass)
  return disc, world:hinge { a = disc, x = x, y = 0 }
end

test("geared discs turn against each other in ratio, with the inertia of both", function()
  local world = kit.world()
  local small, driver = cog(world, 0, 10, 2)
  local large, driven = cog(world, 100, 30, 4)
  world:gear { a = driver, b = driven, ratio = 3 }
  driver.motor_speed, driver.max_torque = 100, 1500
  kit.run(world, 60)
  check.near(small.spin, 1500 / (100 + 1800 / 9), 0.01)
  check.near(large.spin, -small.spin / 3, 0.001)
  kit.run(world, 600)
  check.near(driver.angle + 3 * driven.angle, 0, 0.01, "after many turns")
end)

test("a negative ratio turns both the same way, and a train multiplies ratios", function()
  local world = kit.world()
  local _, first = cog(world, 0, 10)
  local _, second = cog(world, 100, 10)
  local last, third = cog(world, 200, 10)
  world:gear { a = first, b = second, ratio = -2 }
  world:gear { a = second, b = third, ratio = -2.5 }
  first.motor_speed, first.max_torque = 10, 1e6
  kit.run(world, 30)
  check.near(last.spin, 2, 0.005)
end)

test("a falling rack turns its pinion", function()
  local world = joints.falling_world()
  local pinion, hinge = cog(world, 0, 20, 6)
  local rack = joints.bar(world, 50, 0, 10, 100)
  local slider = world:slider { a = rack, x = 50, y = 0, dx = 0, dy = 1 }
  world:gear { a = slider, b = hinge, ratio = -20 }
  kit.run(world, 60)
  check.near(rack.vy, G / (1 + 6 / 2), 0.005 * G / 4)
  check.near(pinion.spin, rack.vy / 20, 0.01)
end)

test("a gear's ratio can be changed while it runs, with no jump", function()
  local world = kit.world()
  local _, driver = cog(world, 0, 10)
  local disc, driven = cog(world, 100, 10)
  local gear = world:gear { a = driver, b = driven, ratio = 1 }
  driver.motor_speed, driver.max_torque = 6, 1e7
  kit.run(world, 120)
  local angle = disc.angle
  gear.ratio = 3
  kit.run(world, 30)
  check.near(disc.spin, -2, 0.005)
  check.near(disc.angle - angle, -1, 0.05)
end)

test("a gear goes with either of its joints", function()
  local world = kit.world()
  local disc, first = cog(world, 0, 10)
  local _, second = cog(world, 100, 10)
  local gear = world:gear { a = first, b = second, ratio = 1 }
  disc:remove()
  kit.run(world, 3)
  check.equal(gear.removed, true)
  check.equal(#world:joints(), 1)
end)

local function atwood(world, mass_a, mass_b, ratio)
  local a, b = kit.ball(world, 0, 400, 5, { mass = mass_a }), kit.ball(world, 100, 400, 5, { mass = mass_b })
  return a, b, world:pulley {
    a = a, b = b, ax = 0, ay = 400, bx = 100, by = 400,
    ground_ax = 0, ground_ay = 0, ground_bx = 100, ground_by = 0, ratio = ratio,
  }
end

test("a pulley is Atwood's machine", function()
  local world = joints.falling_world()
  local a, b, pulley = atwood(world, 3, 1)
  kit.run(world, 60)
  check.near(a.vy, G / 2, 0.002 * G)
  check.near(a.y + b.y, 800, 0.05)
  check.near(pulley.force, 2 * 3 * G / 4, 0.01 * G)
end)

test("a pulley's ratio balances a load that many times as heavy", function()
  local world = joints.falling_world()
  local a, b = atwood(world, 1, 4, 4)
  kit.run(world, 60)
  check.near(a.y, 400, 0.2)
  a:apply_impulse(0, 50)
  kit.run(world, 30)
  check.near(a.vy, 50 / (1 + 4 / 16), 0.2)
  check.near(b.vy, -a.vy / 4, 0.05)
end)

test("a pulley's rope cannot push", function()
  local world = kit.world()
  local a, b = atwood(world, 1, 1)
  a.vy = -100
  kit.run(world, 30)
  check.near(a.vy, -100, 0.001)
  check.near(b.vy, 0, 0.001)
end)

test("a load that is hauled right up to its pulley stays finite and near it", function()
  local world = joints.falling_world()
  local a, b = atwood(world, 10, 1)
  kit.run(world, 600)
  assert(joints.distance(0, 0, a.x, a.y) + joints.distance(100, 0, b.x, b.y) < 810)
end)

check.done()
