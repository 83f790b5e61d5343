-- Reloading polygons and bodies that turn.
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

check.done()
