-- Reloading polygons, bodies that turn, parts and joints.
local check = require "check"
local live = require "live"
local test = check.test

test("a polygon's points, angle and shape follow the source", function()
  local game <close> = live.start [[
    local world = rt.physics.world()
    local ramp = world:polygon{ x = 0, y = 100, points = { 0, 0, 100, 0, 100, -50.1 } }
    local function height() return string.format("%g", world:raycast(50, 0, 50, 200).y) end
    --> ramp.shape, height()
  ]]
  game:shows("polygon 74.95")
  game:save_again()
  check.equal(game:edit("-50.1", "-20"), "reloaded: 1 body changed")
  game:shows("polygon 90")
  game:edit("y = 100,", "y = 100, angle = math.atan(0.2),")
  game:shows("polygon 100")
  game:edit("world:polygon", "world:box", "angle = math.atan(0.2), points = { 0, 0, 100, 0, 100, -20 }",
    "w = 100, h = 2, angle = math.pi / 2")
  game:shows("box 51")
  game:edit("local function height", "world:polygon{ points = { 0, 9, 99, 9, 0, 20 } } local function height")
  game:shows("box 9")
  game:save_again()
end)

test("a body keeps the angle that the game gave it, through an edit of its outline", function()
  local game <close> = live.start [[
    local world = rt.physics.world()
    local door = world:polygon{ type = "kinematic", points = { 0, 0, 50, 0, 0, 5 } }
    local top = world:box{ type = "dynamic", x = 500, w = 9, h = 9, rotates = true, spin = 2 }
    --play door:push(0, 0, 0.5); world:step(0.125)
    --> door.angle, door.points[3], string.format("%g", top.angle), top.spin, top.max_slope
  ]]
  game:shows("0.5 50.0 0.25 2.0 0.0")
  game:edit("50, 0, 0, 5", "70, 0, 0, 5", "spin = 2", "spin = 3, max_slope = 1")
  game:shows("0.5 70.0 0.25 3.0 1.0")
end)

local MACHINE = [[
  local world = rt.physics.world{ gravity = { 0, 980 } }
  local function disc(x) return world:circle{ type = "dynamic", rotates = true, x = x, y = 0, r = 10 } end
  local driver, driven, spare = disc(0), disc(100), disc(200)
  local motor = world:hinge{ a = driver, motor_speed = 2, max_torque = 1e6 }
  local axle = world:hinge{ a = driven }
  local gear = world:gear{ a = motor, b = axle, ratio = 2 }
  local function run() for _ = 1, 60 do world:step(1 / 60) end end
  local function show(...) return (string.format(("%.1f "):rep(select("#", ...)), ...):sub(1, -2)) end
]]

test("a motor takes a new speed, and the machine runs on from where it is", function()
  local game <close> = live.start(MACHINE .. [[
    --play run()
    function rt.reloaded() run() end
    --> show(motor.angle, driver.spin, driven.spin, driven.y), #world:joints()
  ]])
  game:shows("2.0 2.0 -1.0 0.0 3")
  game:edit("motor_speed = 2", "motor_speed = 4")
  game:shows("6.0 4.0 -2.0 0.0 3")
  game:edit("ratio = 2", "ratio = 4")
  game:shows("10.0 4.0 -1.0 0.0 3")
end)

test("a joint keeps what the game gave it, through an edit of its other settings", function()
  local game <close> = live.start(MACHINE .. [[
    --play run(); motor.motor_speed = 5; gear:remove()
    --> show(motor.motor_speed, motor.max_torque, motor.angle), gear.removed, motor.name
  ]])
  game:shows("5.0 1000000.0 2.0 true nil")
  game:save_again()
  game:edit("max_torque = 1e6", 'max_torque = 500, name = "motor"', "ratio = 2", "ratio = 3")
  game:shows("5.0 500.0 2.0 true motor")
end)

test("a joint changes its kind and its bodies, and its gear follows", function()
  local game <close> = live.start(MACHINE .. [[
    --play run()
    --> axle.kind, axle.a.x // 1, gear.removed, gear.b == axle, #world:joints()
  ]])
  game:edit("hinge{ a = driven }", "slider{ a = spare, dx = 1 }")
  game:shows("slider 200.0 false true 3")
end)

check.done()
