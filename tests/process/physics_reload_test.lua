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

test("links are added to a swinging chain, and taken from it", function()
  local game <close> = live.start [[
    local LINKS = 3
    local world = rt.physics.world{ gravity = { 0, 980 } }
    local links = {}
    for i = 1, LINKS do
      links[i] = world:box{ type = "dynamic", rotates = true, drag = 3, x = 20 * i - 20, y = -2, w = 20, h = 4 }
      world:hinge{ a = links[i], b = links[i - 1], x = 20 * i - 20, y = 0 }
    end
    local weight = world:circle{ type = "dynamic", drag = 3, x = 20 * LINKS, y = 0, r = 1 }
    local hook = world:hinge{ a = links[LINKS], b = weight }
    local function settle() for _ = 1, 600 do world:step(1 / 60) end end
    --play settle(); links[1].data = "old"
    function rt.reloaded() settle() end
    --> math.floor(weight.y + 0.5), #world:joints(), links[1].data, hook.a == links[LINKS]
  ]]
  game:shows("60 4 old true")
  game:edit("LINKS = 3", "LINKS = 5")
  game:shows("100 6 old true")
  game:edit("LINKS = 5", "LINKS = 2")
  game:shows("40 3 old true")
end)

test("parts are edited, added and removed on a body that has moved", function()
  local game <close> = live.start [[
    local world = rt.physics.world()
    local cart = world:box{ type = "kinematic", w = 10, h = 10, density = 1 }
    local mast = cart:add_box{ y = -20, w = 2, h = 20, layer = "mast" }
    local function top(x)
      local hit = world:raycast(x, -99, x, 99)
      return hit and hit.y .. (hit.part and " " .. hit.part.layer or "")
    end
    --play cart:move(100, 0); mast.friction = 2
    --> top(101), top(108), #cart:parts(), cart.mass, mast.friction
  ]]
  game:shows("-20.0 mast 0.0 1 140.0 2.0")
  game:save_again()
  game:edit("y = -20, w = 2, h = 20", "y = -30, w = 2, h = 30")
  game:shows("-30.0 mast 0.0 1 160.0 2.0")
  game:edit("local function top", 'cart:add_polygon{ x = 6, points = { 0, 0, 4, 0, 4, -4 }, layer = "flag" } local function top')
  game:shows("-30.0 mast -2.0 flag 2 168.0 2.0")
  game:edit('cart:add_polygon{ x = 6, points = { 0, 0, 4, 0, 4, -4 }, layer = "flag" }', "")
  game:shows("-30.0 mast 0.0 1 160.0 2.0")
end)

test("a new body comes with its parts and its joint to an old one", function()
  local game <close> = live.start [[
    local world = rt.physics.world{ gravity = { 0, 980 } }
    local post = world:chain{ type = "kinematic", points = { -5, 0, 5, 0 } }
    local lamp
    --play post:push(0, -50)
    function rt.reloaded() for _ = 1, 300 do world:step(1 / 60) end end
    --> lamp and math.floor(lamp.y + 0.5), lamp and lamp:parts()[1].body == lamp, #world:joints()
  ]]
  game:edit("local lamp", [[local lamp = world:circle{ type = "dynamic", y = 30, r = 4 }
    lamp:add_circle{ r = 6, sensor = true }
    world:rod{ a = post, b = lamp }]])
  game:shows("-20 true 1")
end)

check.done()
