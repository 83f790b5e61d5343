local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, mover = kit.wall, kit.mover

local function disc(world, x, y, r)
  return world:circle { type = "kinematic", x = x, y = y, r = r }
end

test("a move returns what blocked each axis, and the last normal", function()
  local world = kit.world()
  local side, ground = wall(world, 20, -50, 10, 100), wall(world, -50, 15, 100, 10)
  local box = mover(world, 0, 0, 10, 10)
  equal(select("#", box:move(1, 1)), 2)
  local x, y, nx, ny = box:move(30, 30)
  equal(x, side)
  equal(y, ground)
  equal(box.x, 10)
  equal(box.y, 5)
  equal(nx, -1)
  equal(ny, 0)
end)

test("slides down a wall of stacked blocks at full speed", function()
  local world = kit.world()
  for i = 0, 60 do wall(world, 0, i * 20, 20, 20) end
  local box = mover(world, 20, 0, 16, 16)
  for tick = 1, 200 do
    local _, blocked_y = box:move(-3, 5)
    equal(blocked_y, nil)
    equal(box.x, 20)
    equal(box.y, tick * 5)
  end
end)

test("walks over floor tiles without catching on a seam", function()
  for _, size in ipairs { 16, 10.1 } do
    local world = kit.world()
    kit.floor(world, 0, 100.3, size, 200)
    local box = mover(world, 0, 84, 9.7, 16.1)
    while box.x < 198 * size do
      local blocked_x, blocked_y = box:move(1.3, 0.5)
      equal(blocked_x, nil)
      assert(blocked_y)
    end
    near(box.y, 84.2, 1e-9)
  end
end)

test("leaves a corner that it only touches", function()
  local world = kit.world()
  wall(world, 16, 0, 32, 32)
  local box = mover(world, 0, 32, 16, 16)
  local blocked_x, blocked_y = box:move(-2, -2)
  assert(not blocked_x and not blocked_y)
  equal(box.x, -2)
  equal(box.y, 30)
end)

test("rests flush, slides and walks away at any fractions, near and far", function()
  math.randomseed(5)
  for trial = 1, 900 do
    local base = ({ 0, 1e6, -1e9 })[trial % 3 + 1]
    local face = trial == 3 and 50.1 or base + math.random(400, 999) / 10
    local width = trial == 3 and 10.2 or math.random(11, 300) / 10
    local slack = math.abs(base) * 1e-15 + 1e-9
    local world = kit.world()
    local right = wall(world, face, 0, 20, 1000)
    local box = mover(world, base, 0, width, 10)
    equal(box:move(500, 0), right)
    near(box.x + width, face, slack)
    equal(select(2, box:move(3, 7)), nil)
    equal(box.y, 7)
    equal(box:overlaps(), nil)

    wall(world, face - width - 5, 100, 5, 100)
    equal(select(2, box:move(0.3, 300)), nil, "a corridor of its own width")
    equal(box:move(-4, 0), nil)
    near(box.x + width, face - 4, slack)
  end
end)

test("stops flush at a thin wall, however fast", function()
  for _, distance in ipairs { 5000, 1e12 } do
    local world = kit.world()
    local thin = wall(world, 300, -100, 1, 200)
    local box, ball = mover(world, 0, 0, 10, 10), disc(world, 0, 50, 5)
    equal(box:move(distance, 0), thin)
    equal(box.x, 290)
    equal(ball:move(distance, 0), thin)
    equal(ball.x, 295)
  end
end)

test("a long slanting move meets what is on its line", function()
  local world = kit.world()
  local block = wall(world, 490, 495, 20, 20)
  local box = mover(world, 0, 0, 10, 10)
  local blocked_x, blocked_y = box:move(1000, 1000)
  equal(blocked_x, nil)
  equal(blocked_y, block)
  equal(box.x, 1000)
  equal(box.y, 485)
end)

test("a tiny box makes a huge slanting move at once", function()
  local world = kit.world()
  local ground = wall(world, -1e11, 1e9, 1e12, 1)
  local speck = mover(world, 0, 0, 0.01, 0.01)
  equal(select(2, speck:move(1e11, 1e11)), ground)
  equal(speck.x, 1e11)
  near(speck.y, 1e9 - 0.01, 1e-5)
end)

test("a buried mover walks out by any side, and never jumps", function()
  for _, way in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 } } do
    local world = kit.world()
    wall(world, 0, 0, 100, 100)
    local box, ball = mover(world, 20, 30, 16, 16, { layer = "box" }), disc(world, 70, 30, 8)
    ball.ignore = { "box" }
    for i, body in ipairs { box, ball } do
      local x, y = body.x, body.y
      for tick = 1, 40 do
        body:move(4 * way[1], 4 * way[2])
        near(body.x, x + 4 * way[1] * tick, 1e-9, "x of " .. i)
        near(body.y, y + 4 * way[2] * tick, 1e-9, "y of " .. i)
      end
    end
  end
end)

test("a buried mover does not sink through a second wall", function()
  local world = kit.world()
  wall(world, 0, 0, 100, 100)
  local ground = wall(world, -50, 80, 200, 2)
  local box = mover(world, 40, 40, 16, 16)
  equal(select(2, box:move(1, 500)), ground)
  equal(box.y, 64)
end)

test("a mover a little way into a floor gets no deeper, but walks and jumps", function()
  local world = kit.world()
  local ground = wall(world, 0, 100, 500, 4)
  local box = mover(world, 40, 86, 16, 16)
  equal(select(2, box:move(3, 50)), ground)
  equal(box.x, 43)
  equal(box.y, 86)
  box:move(0, -10)
  equal(box.y, 76)
end)

test("a circle stays outside a gap that is too narrow", function()
  for _, start in ipairs { 114, 111.3, 120 } do
    local world = kit.world()
    wall(world, 0, 100, 100, 50)
    wall(world, 128, 100, 100, 50)
    local ball = disc(world, start, 50, 16)
    for _ = 1, 600 do ball:move(0, 4) end
    near(ball.x, 114, 1e-4)
    near(ball.y, 100 - math.sqrt(16 ^ 2 - 14 ^ 2), 1e-4)
  end
end)

test("a circle slides along tiles at full speed, then round a pillar", function()
  local world = kit.world()
  kit.floor(world, 0, 100, 16, 50)
  local ball = disc(world, 10, 92, 8)
  for tick = 1, 300 do
    equal(ball:move(2, 1), nil)
    near(ball.x, 10 + 2 * tick, 1e-6)
    near(ball.y, 92, 1e-6)
  end
  world:circle { x = 700, y = 98, r = 20 }
  for _ = 1, 150 do
    local before = ball.x
    ball:move(2, 0)
    assert(ball.x > before)
    equal(ball:overlaps(), nil)
  end
  assert(ball.x > 750)
end)

test("a circle deflects a box, and blocks the axis that its normal is nearer", function()
  local world = kit.world()
  local pillar = world:circle { x = 0, y = 0, r = 20 }
  local box = mover(world, 5, -50, 10, 10)
  local blocked_x, blocked_y, nx, ny = box:move(0.1, 30)
  equal(blocked_x, nil)
  equal(blocked_y, pillar)
  assert(nx > 0 and ny < -nx and box.x > 6)
  box.x, box.y = -50, 5
  equal(box:move(30, 0), pillar)
end)

test("the bounds block like walls, but are not listed", function()
  local world = kit.world { bounds = { 0.1, 0.2, 800, 500 } }
  local box = mover(world, 80, 80, 40, 40)
  local x, y = box:move(-1e9, 1e9)
  equal(x.name .. " " .. y.name .. " " .. x.layer .. " " .. x.type, "left bottom bounds static")
  near(box.x, 0.1, 1e-9)
  near(box.y, 460.2, 1e-9)
  equal(world:find("left"), x)
  equal(#world:bodies(), 1)
  equal(#world:query_rect(-100, -100, 1000, 1000), 1)
  equal(world:raycast(400, 100, 400, -100).body.name, "top")
  box.ignore = { "bounds" }
  equal(box:move(-100, 0), nil)
end)

test("kinematic bodies block, and dynamic ones, sensors and ignored layers do not", function()
  local world = kit.world()
  kit.crate(world, 20, 0, 10, 10)
  wall(world, 40, 0, 10, 10, { sensor = true })
  wall(world, 60, 0, 10, 10, { layer = "ghost" })
  wall(world, 80, 0, 10, 10, { ignore = { "hero" } })
  local other = mover(world, 100, 0, 10, 10)
  local box = mover(world, 0, 0, 10, 10, { layer = "hero", ignore = { "ghost" } })
  equal(box:move(200, 0), other)
  equal(box.x, 90)
end)

test("a cast finds the first block on a straight line and moves nothing", function()
  local world = kit.world()
  local block = wall(world, 50, 20, 10, 100)
  local box = mover(world, 0, 0, 10, 10)
  equal(box:cast(100, 0), nil)
  local hit = box:cast(80, 80)
  equal(hit.body, block)
  equal(string.format("%g %g %g %g %g", hit.x, hit.y, hit.nx, hit.ny, hit.fraction), "50 45 -1 0 0.5")
  equal(box.x, 0)
  equal(box:cast(160, 160, hit), hit)
  equal(hit.fraction, 0.25)
end)

test("overlaps finds the oldest solid at an offset", function()
  local world = kit.world { bounds = { 0, 0, 100, 100 } }
  local first = wall(world, 30, 10, 10, 10)
  wall(world, 30, 0, 10, 30)
  wall(world, 20, 20, 10, 2, { one_way = true })
  local box = mover(world, 20, 10, 10, 10)
  equal(box:overlaps(), nil)
  equal(box:overlaps(1, 0), first)
  equal(box:overlaps(0, 1), nil)
  equal(box:overlaps(0, -11).name, "top")
end)

check.done()
