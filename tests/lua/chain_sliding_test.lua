-- Fast bodies on curved chains.
local check, kit = require "check", require "physics_kit"

local RADIUS, CORNER = 1280, math.rad(1)

-- Each corner takes the part of the velocity that is across the next edge, and nothing more.
for shape, size in pairs { circle = { r = 11, y = 1268 }, box = { w = 22, h = 22 }, capsule = { w = 32, h = 22 } } do
  check.test("a " .. shape .. " with no friction keeps its speed around the inside of a loop", function()
    for _, speed in ipairs { 300, 1500, 3000 } do
      local world, points = kit.world(), {}
      for i = 0, 359 do points[2 * i + 1], points[2 * i + 2] = RADIUS * math.cos(i * CORNER), RADIUS * math.sin(i * CORNER) end
      world:chain { points = points, loop = true }
      local body = world[shape](world,
        { type = "dynamic", rotates = true, y = size.y or 1257, r = size.r, w = size.w, h = size.h, vx = speed })
      kit.run(world, 120)
      local expected = speed / (1 + 2 * speed / RADIUS * CORNER / 2)
      check.near(kit.speed(body), expected, 0.05 * expected)
    end
  end)
end

check.done()
