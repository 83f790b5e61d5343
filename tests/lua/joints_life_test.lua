-- What all joints share: colliding, breaking, removal and sleep.
local check, joints, kit = require "check", require "joints_kit", require "physics_kit"
local test, G = check.test, joints.G

-- For each kind, options that hang a ball at 0, 100 from the world, so that it bears the weight.
local POINT, SPAN = { x = 0, y = 100 }, { ax = 0, ay = 100, bx = 0, by = 0 }
local HANGERS = {
  hinge = { POINT }, weld = { POINT }, rod = { SPAN }, rope = { SPAN },
  slider = { POINT, dx = 1, dy = 0 },
  spring = { SPAN, hertz = 5, damping = 1 },
  wheel = { POINT, hertz = 5, damping = 1 },
  grab = { POINT, hertz = 5, damping = 1, max_force = 1e9 },
}

local function hang(world, kind, break_force)
  local ball = joints.disc(world, 0, 100, 5, 2)
  local options = { a = ball, break_force = break_force }
  for key, value in pairs(HANGERS[kind]) do
    if key ~= 1 then options[key] = value end
  end
  for key, value in pairs(HANGERS[kind][1]) do options[key] = value end
  return ball, world[kind](world, options)
end

for kind in pairs(HANGERS) do
  test("a " .. kind .. " holds under its break_force, and breaks once over it", function()
    local world = joints.falling_world()
    local ball, joint = hang(world, kind, 1.5 * 2 * G)
    kit.run(world, 60)
    check.equal(joint.removed, false)
    check.near(joint.force, 2 * G, 0.01 * 2 * G)
    ball.gravity_scale = 1.6
    kit.run(world, 30)
    check.equal(joint.removed, true)
    local events = world:contacts()
    check.equal(#events, 1)
    check.equal(events[1].kind, "break")
    check.equal(events[1].joint, joint)
    check.equal(#world:joints(), 0)
    assert(ball.y > 150, "it does not fall")
  end)

  test("a body on a " .. kind .. " sleeps, and wakes when the joint is removed", function()
    local world = joints.falling_world { sleep = true }
    local ball, joint = hang(world, kind)
    kit.run(world, 90)
    check.equal(ball.sleeping, true)
    check.near(joint.force, 2 * G, 0.01 * 2 * G, "the force while asleep")
    joint:remove()
    kit.run(world, 30)
    assert(ball.y > 200, "it does not fall")
    check.equal(kit.kinds(world), "")
  end)
end

test("a gear and a pulley break too", function()
  local world = joints.falling_world()
  local hinges = {}
  for i = 1, 2 do
    hinges[i] = world:hinge { a = joints.disc(world, 100 * i, 0, 10), x = 100 * i, y = 0, motor_speed = 5, max_torque = 1e4 }
  end
  local gear = world:gear { a = hinges[1], b = hinges[2], ratio = 1, break_force = 1.2e4 }
  local pulley = world:pulley {
    a = kit.ball(world, 0, 100, 5), b = kit.ball(world, 50, 100, 5), ax = 0, ay = 100, bx = 50, by = 100,
    ground_ax = 0, ground_ay = 0, ground_bx = 50, ground_by = 0, break_force = 1.2 * G,
  }
  kit.run(world, 30)
  check.equal(#world:joints(), 4)
  gear.break_force, pulley.break_force = 0.8e4, 0.8 * G
  kit.run(world, 2)
  check.equal(kit.kinds(world), "break break")
end)

test("lowering break_force breaks a sleeping joint", function()
  local world = joints.falling_world { sleep = true }
  local _, rod = hang(world, "rod")
  kit.run(world, 90)
  rod.break_force = G
  kit.run(world, 2)
  check.equal(rod.removed, true)
end)

test("a sudden blow breaks a joint, though it is over within a step", function()
  local world = kit.world()
  local ball, weld = hang(world, "weld", 5000)
  ball:apply_impulse(2 * 5000 * kit.DT, 0)
  kit.run(world, 1)
  check.equal(weld.removed, true)
end)

test("joined bodies pass through each other unless they collide, which can be changed", function()
  local world = joints.falling_world { sleep = true }
  local floor, ball = kit.wall(world, -50, 20, 100, 10), kit.ball(world, 0, 0, 5)
  local rope = world:rope { a = floor, b = ball, ax = 0, ay = 20, bx = 0, by = 0, length = 80, collide = true }
  kit.run(world, 90)
  check.near(ball.y, 15, 0.05)
  rope.collide = false
  kit.run(world, 60)
  check.near(ball.y, 100, 0.05)
  check.equal(kit.kinds(world), "begin end")
  rope:remove()
  ball.y, ball.vy = 0, 0
  kit.run(world, 60)
  check.near(ball.y, 15, 0.05)
end)

test("every pair of many bodies that are all joined passes through, until one joint collides", function()
  local world, balls, last = kit.world { sleep = false }, {}, nil
  for i = 1, 6 do
    balls[i] = kit.ball(world, i, 0, 10)
    for k = 1, i - 1 do
      last = world:rope { a = balls[k], b = balls[i], ax = k, ay = 0, bx = i, by = 0, length = 100 }
    end
  end
  kit.run(world, 30)
  for i = 1, 6 do check.equal(balls[i].x, i) end
  last.collide = true
  kit.run(world, 60)
  check.equal(last.collide, true)
  assert(balls[6].x - balls[5].x > 19.9, "the last two still overlap")
  for i = 1, 4 do check.equal(balls[i].x, i) end
end)

test("a chain sleeps and wakes as a whole", function()
  local world = joints.falling_world { sleep = true }
  local links = joints.chain(world, 0, 0, 6, true)
  for _, link in ipairs(links) do link.drag = 4 end
  kit.run(world, 600)
  for _, link in ipairs(links) do check.equal(link.sleeping, true) end
  links[6]:apply_impulse(100, 0)
  kit.run(world, 1)
  for _, link in ipairs(links) do check.equal(link.sleeping, false) end
end)

test("a motor wakes its bodies when it is started, and a slow one never sleeps", function()
  local world = joints.falling_world { sleep = true }
  local disc = joints.disc(world, 0, 0, 10)
  local hinge = world:hinge { a = disc, x = 0, y = 0, max_torque = 1e5 }
  kit.run(world, 60)
  check.equal(disc.sleeping, true)
  hinge.motor_speed = 0.02
  kit.run(world, 300)
  check.near(hinge.angle, 0.1, 0.001)
end)

test("a sleeping body follows what it is joined to, when that is moved or changes type", function()
  local world = joints.falling_world { sleep = true }
  local hook, ball = kit.mover(world, -5, -5, 10, 10), kit.ball(world, 0, 100, 5)
  world:rod { a = hook, b = ball, ax = 0, ay = 0, bx = 0, by = 100 }
  for _, act in ipairs {
    function() hook:move(0, -10) end,
    function() hook:push(0, -10) end,
    function() hook.y = hook.y - 10 end,
    function() hook.type = "static"; hook.y = hook.y - 10 end,
  } do
    kit.run(world, 120)
    check.equal(ball.sleeping, true)
    act()
    kit.run(world, 90)
    check.near(ball.y, hook.y + 105, 0.05)
  end
  hook.type = "dynamic"
  kit.run(world, 30)
  assert(ball.vy > 400)
end)

test("removing a body removes its joints, and what hung from it falls", function()
  local world = joints.falling_world { sleep = true }
  local hook, ball = kit.wall(world, -5, -5, 10, 10), kit.ball(world, 0, 100, 5)
  local rod = world:rod { a = hook, b = ball, ax = 0, ay = 0, bx = 0, by = 100 }
  kit.run(world, 90)
  hook:remove()
  check.equal(rod.removed, true)
  kit.run(world, 30)
  check.near(ball.vy, G / 2, 0.5)
end)

check.done()
