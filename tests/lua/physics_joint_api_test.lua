-- Joints as Lua values: their options, their fields and their errors.
local check = require "check"
local kit = require "physics_kit"
local test, equal, near, fails = check.test, check.equal, check.near, check.fails

local function set(object, key, value)
  object[key] = value
end

local function pair()
  local world = kit.world()
  return world, kit.crate(world, 0, 0, 10, 10, { rotates = true }), kit.crate(world, 30, 40, 10, 10, { rotates = true })
end

local function with(options, more)
  local all = {}
  for _, source in ipairs { options, more } do
    for key, value in pairs(source) do all[key] = value end
  end
  return all
end

local POINT, POINTS = { x = 1.5, y = -2 }, { ax = 1, ay = 2, bx = 3, by = 4, length = 7.5 }
local SPRING, LIMITS = { hertz = 3, damping = 0.25 }, { min = -1, max = 2, motor_speed = -4 }
local LINE = with(with(POINT, SPRING), with(LIMITS, { dx = 3, dy = -4 }))
local OPTIONS = {
  hinge = with(with(POINT, SPRING), with(LIMITS, { max_torque = 9 })),
  slider = with(LINE, { max_force = 9 }),
  wheel = with(LINE, { max_torque = 9 }),
  rod = POINTS,
  rope = POINTS,
  spring = with(POINTS, SPRING),
  weld = with(POINT, SPRING),
  grab = with(with(POINT, SPRING), { max_force = 9 }),
  gear = { ratio = -2 },
  pulley = with(POINTS, { ratio = 2, ground_ax = 5, ground_ay = 6, ground_bx = 7, ground_by = 8 }),
}
local NEEDED = { slider = { dx = 1 }, pulley = { ground_ax = 0, ground_ay = 0, ground_bx = 0, ground_by = 0 } }

-- The options that name the two ends of a joint of this kind, and the others that it needs.
local function ends(world, kind, a, b)
  if kind == "gear" then a, b = world:hinge { a = a }, world:hinge { a = b } end
  return with({ a = a, b = kind ~= "grab" and b or nil }, NEEDED[kind] or {})
end

test("every option of every kind reads back, given or assigned", function()
  for kind, own in pairs(OPTIONS) do
    local world, a, b = pair()
    local values = with(own, { collide = true, break_force = 50, color = "#010203", name = "j", data = {} })
    local base = ends(world, kind, a, b)
    local made, assigned = world[kind](world, with(base, values)), world[kind](world, base)
    assert(not assigned.collide and not assigned.break_force and not assigned.min and assigned.force == 0)
    for key, value in pairs(values) do assigned[key] = value end
    for key, value in pairs(with(base, values)) do
      equal(made[key], value, kind .. "." .. key)
      equal(assigned[key], value, kind .. "." .. key)
    end
    equal(made.kind, kind)
    made.break_force = nil
    equal(made.break_force, nil)
    equal(made.length, own.length, "a field of other kinds")
  end
end)

test("a bad number is refused by name, and changes nothing", function()
  for kind, own in pairs(OPTIONS) do
    local world, a, b = pair()
    local options = with(ends(world, kind, a, b), with(own, { break_force = 5 }))
    local joint, count = world[kind](world, options), #world:joints()
    for key, value in pairs(options) do
      for _, bad in ipairs(math.type(value) and { 0 / 0, math.huge, 1e30, "7", {} } or {}) do
        fails("joint: '" .. key .. "' must be", set, joint, key, bad)
        fails("world:" .. kind .. ": '" .. key .. "' must be", world[kind], world, with(options, { [key] = bad }))
        equal(joint[key], value)
      end
    end
    equal(#world:joints(), count)
  end
end)

test("a joint that makes no sense is refused with the reason", function()
  local world, a, b = pair()
  local _, stranger = pair()
  local gone = kit.ball(world, 0, 0, 1)
  gone:remove()
  world.bounds = { 0, 0, 99, 99 }
  local hinge, rod = world:hinge { a = a, min = 0, max = 1 }, world:rod { a = a, b = b }
  for _, case in ipairs {
    { "hinge", { a = a, b = a }, "'a' and 'b' are the same body" },
    { "hinge", { a = a, b = stranger }, "'b' belongs to another world" },
    { "hinge", { a = stranger }, "'a' belongs to another world" },
    { "hinge", { a = a, b = gone }, "'b' has been removed" },
    { "hinge", { b = b }, "'a' must be a body, not nil" },
    { "hinge", { a = a:add_circle { r = 1 } }, "use part.body" },
    { "hinge", { a = a, b = world:find("top") }, "leave out 'b'" },
    { "hinge", { a = a, min = 2, max = 1 }, "'min' (2) must not be over 'max' (1)" },
    { "hinge", { a = a, x = 1 }, "'y' must be a number, not nil" },
    { "hinge", { a = a, max_torqe = 1 }, "(did you mean 'max_torque'?)" },
    { "rod", { a = a }, "'bx' must be a number, not nil" },
    { "rod", { a = a, b = b, hertz = 1 }, "unknown option 'hertz'" },
    { "rope", { a = a, b = b, length = -1 }, "'length' must be from 0" },
    { "slider", { a = a }, "cannot both be 0" },
    { "wheel", { a = a, b = b, dx = 0, dy = 0 }, "cannot both be 0" },
    { "grab", { a = a, b = b }, "unknown option 'b'" },
    { "gear", { a = hinge, b = rod }, "'b' must be a hinge or a slider, not a rod" },
    { "gear", { a = a, b = b }, "'a' must be a hinge or a slider, not a body" },
    { "gear", { a = hinge, b = hinge }, "the same joint" },
    { "pulley", { a = a, b = b }, "'ground_ax' must be a number" },
    { "pulley", with(NEEDED.pulley, { a = a, b = b, ratio = -1 }), "'ratio' must be above 0" },
  } do
    fails(case[3], world[case[1]], world, case[2])
  end
  fails("must not be over 'max'", set, hinge, "min", 3)
  fails("a hinge has no 'length'", set, hinge, "length", 3)
  fails("'angle' can only be read", set, hinge, "angle", 3)
  fails("the same body", set, rod, "b", a)
  fails("(did you mean 'motor_speed'?)", function() return hinge.motor_sped end)
  fails("a joint (call it with a colon)", hinge.remove)
  assert(#world:joints() == 2 and hinge.min == 0 and rod.b == b and getmetatable(rod) == false)
end)

test("anchors are at the centres by default, and are read and moved where they are now", function()
  local world, a, b = pair()
  local rod, hinge = world:rod { a = a, b = b }, world:hinge { a = a, b = b, x = 15, y = 5 }
  equal(("%g %g %g %g %g"):format(rod.ax, rod.ay, rod.bx, rod.by, rod.length), "5 5 35 45 50")
  rod:remove()
  a.x, a.angle = 100, math.pi / 2
  near(hinge.x, 105, 1e-9)
  near(hinge.y, 15, 1e-9)
  a.x, a.angle = 0, 0
  a.vx, b.vx = 60, 60
  kit.run(world, 60)
  hinge.x, hinge.y = b:center()
  a.spin = 0
  b.spin = 3
  kit.run(world, 60)
  near(b.spin, 3, 1e-3, "it turns freely about its new pin")
  near(b.y, 40, 1e-3)
end)

test("a joint can be given another body, and keeps its gear", function()
  local world, a, b = pair()
  local first, second = world:hinge { a = a, motor_speed = 2 }, world:hinge { a = b }
  local gear = world:gear { a = first, b = second }
  local spare = kit.crate(world, 30, 40, 10, 10, { rotates = true, ignore = { "default" } })
  second.a = spare
  kit.run(world, 30)
  assert(second.a == spare and not gear.removed and #world:joints() == 3 and b.spin == 0)
  near(spare.spin, -2, 0.01)
end)

test("a motor with no strength given is strong enough, and one with none coasts", function()
  local world = kit.world { gravity = { 0, 980 } }
  local arm = kit.crate(world, 0, 0, 200, 10, { rotates = true, mass = 500 })
  local hinge = world:hinge { a = arm, x = 0, y = 5 }
  equal(hinge.max_torque, 0)
  hinge.motor_speed = -1
  kit.run(world, 30)
  near(hinge.angle, -0.5, 0.02)
  hinge.max_torque, hinge.motor_speed = 0, -2
  equal(hinge.max_torque, 0)
end)

-- This needs real ticks, after which a removed joint's id goes to another.
local world, a, b = pair()
local removed = world:spring { a = a, b = b, length = 9, name = "first" }
local lost = world:rope { a = b, bx = 0, by = 0, length = 99 }
removed:remove()
b:remove()

function rt.update(dt)
  world:step(dt)
  world:weld { a = a }
  if rt.tick < 5 then return end
  test("a removed joint keeps its last values, and refuses changes", function()
    removed:remove()
    lost:remove()
    equal(("%s %g %g %s"):format(removed.removed, removed.length, removed.by, removed.name), "true 9 45 first")
    assert(lost.removed and lost.kind == "rope" and lost.length == 99 and lost.a == b)
    fails("cannot set 'length': the joint has been removed", set, lost, "length", 1)
    equal(#world:joints(), 5)
  end)
  check.done()
end
