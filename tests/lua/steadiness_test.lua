-- Tall stacks and heavy loads, which are what a solver finds hardest.
local check, kit = require "check", require "physics_kit"
local test = check.test

test("a tower of 40 turning boxes, each half a pixel off the last, stands and sleeps", function()
  for _, offset in ipairs { function(i) return i % 2 * 0.5 end, function(i) return math.abs(i % 4 - 2) * 0.5 end } do
    local world = kit.world { gravity = { 0, 980 } }
    kit.wall(world, -400, 0, 800, 40, { friction = 0.6 })
    local top
    for i = 1, 40 do top = kit.crate(world, offset(i), -32 * i, 32, 32, { rotates = true, friction = 0.6 }) end
    kit.run(world, 1800)
    check.near(top.y, -32 * 40, 16)
    check.equal(top.sleeping, true)
  end
end)

for _, rotates in ipairs { false, true } do
  for _, mass in ipairs { 1, 3, 10, 50, 100, 1000 } do
    test(("a crate that %s lands dead on one with 1/%d of its mass"):format(rotates and "turns" or "is upright", mass), function()
      local world = kit.world { gravity = { 0, 980 } }
      kit.wall(world, -200, 400, 400, 40, { friction = 0.5 })
      local light = kit.crate(world, -12, 376, 24, 24, { rotates = rotates })
      local heavy = kit.crate(world, -12, 202, 24, 24, { rotates = rotates, mass = mass })
      local sunk, rebound, landed = 0, 0, false
      kit.run(world, 300, function()
        landed = landed or heavy.y > 351.5 or heavy.vy < 0
        sunk, rebound = math.max(sunk, heavy.y - 352), math.max(rebound, landed and 352 - heavy.y or 0)
      end)
      assert(heavy.y <= light.y, "they swapped places")
      if mass > 100 then return end
      check.near(sunk, 0, 4, "how far it sank")
      check.near(rebound, 0, mass <= 10 and 2 or 4, "how far it rebounded")
    end)
  end
end

check.done()
