local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall = kit.wall

local FLOOR = math.rad(50)

-- Ground through the points x1, y1, x2, y2, ..., in pieces of about `width` that reach down to 400.
local function ground(world, line, width, more)
  for i = 1, #line - 3, 2 do
    local x, y, w, h = line[i], line[i + 1], line[i + 2] - line[i], line[i + 3] - line[i + 1]
    local pieces = math.ceil(w / (width or w))
    for piece = 0, pieces - 1 do
      local left, top = x + w * piece / pieces, y + h * piece / pieces
      if h == 0 then
        wall(world, left, top, w / pieces, 400 - top, more)
      else
        local points = { 0, 0, w / pieces, h / pieces, w / pieces, 400 - top, 0, 400 - top }
        kit.polygon(world, left, top, points, more)
      end
    end
  end
end

-- A box, a circle and a polygon that ignore each other, dropped onto the ground at x.
local function walkers(world, x, max_slope)
  local options = { type = "kinematic", max_slope = max_slope, layer = "hero", ignore = { "hero" } }
  local list = {
    wall(world, x, -300, 12, 20, options),
    kit.ball(world, x, -300, 7, options),
    kit.polygon(world, x, -300, { -6, -20, 6, -20, 6, -4, 2, 0, -2, 0, -6, -4 }, options),
  }
  for _, body in ipairs(list) do assert(select(2, body:move(0, 1000))) end
  return list
end

local HILLS = {
  -100, 200, 64, 200, 128, 136, 160, 136, 224, 168, 256, 200, 320, 168, 352, 136, 416, 200,
  448, 168, 480, 200, 700, 200,
}

test("a walker keeps its dx and its footing over hills, both ways and at any speed", function()
  for _, width in ipairs { 1000, 16, 10.1 } do
    for _, speed in ipairs { 0.7, 2, 4, 16, 45, 560 } do
      for _, fall in ipairs { 0.3, 9 } do
        local world = kit.world()
        ground(world, HILLS, width)
        for _, body in ipairs(walkers(world, 0, FLOOR)) do
          local what = ("%s at %g on %g"):format(body.shape, speed, width)
          local level = body.y
          for _, dx in ipairs { speed, -speed } do
            for _ = 1, math.ceil(540 / speed) do
              local x = body.x
              local blocked_x, blocked_y = body:move(dx, fall)
              equal(blocked_x, nil, what)
              equal(body.x, x + dx, what)
              assert(blocked_y and body:cast(0, 1e-4) and not body:overlaps(), what)
            end
            near(body.y, level, 1e-6, what)
          end
        end
      end
    end
  end
end)

test("a walker keeps its dx and its footing on any ground that is no steeper than max_slope", function()
  for seed = 1, 60 do
    math.randomseed(seed)
    local max_slope, line = 0.2 + 1.25 * math.random(), { -50, -200, 50, -200 }
    for _ = 1, 30 do
      local share = ({ 0, 1, -1, 2 * math.random() - 1 })[math.random(4)]
      local width, y = 1 + 20 * math.random(), line[#line]
      local drop = width * math.tan(max_slope * share)
      line[#line + 1], line[#line + 2] = line[#line - 1] + width, y + (y > -200 and -1 or 1) * drop
      if math.abs(line[#line] + 200) > 500 then line[#line] = y end
    end
    local world = kit.world()
    ground(world, line)
    for _, body in ipairs(walkers(world, 0, max_slope)) do
      for _ = 1, 100 do
        local x, dx = body.x, (math.random() - 0.4) * (seed % 2 == 0 and 6 or 40)
        if x + dx < 0 or x + dx > line[#line - 1] - 20 then dx = -dx end
        local blocked_x, blocked_y = body:move(dx, 0.01 + math.random())
        assert(blocked_y and not blocked_x and not body:overlaps(), "seed " .. seed)
        equal(body.x, x + dx)
      end
    end
  end
end)

test("slope tiles of exactly max_slope, laid on square ones, are floor, near and far", function()
  for _, base in ipairs { 0, 0.1, 1e6 + 0.3, -1e9 } do
    local world = kit.world()
    kit.floor(world, base - 64, 200, 16, 30)
    for i = 0, 5 do
      for below = 1, i do wall(world, base + 32 + i * 16, 200 - below * 16, 16, 16) end
      kit.polygon(world, base + 32 + i * 16, 200 - i * 16, { 0, 0, 16, 0, 16, -16 })
    end
    wall(world, base + 128, 104, 200, 96)
    for _, body in ipairs(walkers(world, base, math.rad(45))) do
      local level = body.y
      for _, dx in ipairs { 1, -1, 4, -4, 1.3, -1.3 } do
        for _ = 1, math.ceil(160 / math.abs(dx)) do
          local blocked_x, blocked_y = body:move(dx, 0.25)
          assert(blocked_y and not blocked_x, body.shape .. " at " .. body.x - base)
        end
        near(body.y, dx > 0 and level - 96 or level, 1e-5)
      end
    end
  end
end)

test("a walker stands still on a slope, and one without max_slope slides down", function()
  local world = kit.world()
  ground(world, { -100, 100, 200, 300 }, 16)
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    local y = body.y
    for _ = 1, 200 do
      local blocked_x, blocked_y, nx, ny = body:move(0, 5)
      assert(blocked_y and not blocked_x)
      near(nx / ny, -2 / 3, 1e-9)
    end
    equal(body.x, 0)
    near(body.y, y, 1e-9)
    body.max_slope = 0
    assert(select(2, body:move(0, 13)))
    near(body.x, 6, 1e-6, body.shape)
    near(body.y, y + 4, 1e-6)
  end
end)

test("a steeper surface is a wall: it is not climbed, and does not hold", function()
  for _, degrees in ipairs { 35, 60, 85 } do
    local world = kit.world()
    local run = 150 / math.tan(math.rad(degrees))
    ground(world, { -100, 200, 50, 200, 50 + run, 50, 400, 50 }, 16)
    for _, body in ipairs(walkers(world, 0, math.rad(30))) do
      local level = body.y
      for _ = 1, 60 do body:move(3, 0.3) end
      local blocked_x, blocked_y = body:move(3, 0.3)
      equal(blocked_x.shape, "polygon")
      equal(blocked_y.shape, "box")
      near(body.y, level, 1e-6)
      equal(select(2, body:move(3, -8)), nil)
      near(body.y, level - 8, 1e-6, "a jump beside it")
      body:move(0, -60)
      body:move(200, 0)
      for _ = 1, 100 do body:move(3, 4) end
      near(body.y, level, 1e-6, "pressing on it")
    end
  end
end)

test("a floor steeper than 45 degrees blocks y", function()
  local world = kit.world()
  ground(world, { -50, 300, 50, 100 })
  for _, body in ipairs(walkers(world, 0, math.rad(70))) do
    local y = body.y
    local blocked_x, blocked_y = body:move(2, 1)
    assert(blocked_y and not blocked_x)
    near(body.y, y - 4, 1e-9)
  end
end)

test("a jump leaves a slope, and is as high as on the flat", function()
  local world = kit.world()
  ground(world, { -100, 300, 100, 100 }, 16)
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    for _, dx in ipairs { 3, -3 } do
      local x, y = body.x, body.y
      equal(select("#", body:move(dx, -8)), 2)
      near(body.x, x + dx, 1e-9)
      near(body.y, y - 8, 1e-9)
      equal(select(2, body:move(-3, 0.5)), nil, "the ground does not pull it back")
      body:move(0, 50)
    end
  end
end)

test("a walker falls off a step, however low, and is not pulled down it", function()
  for _, drop in ipairs { 1, 3, 100 } do
    local world = kit.world()
    wall(world, -100, 200, 100, 200)
    wall(world, 0, 200 + drop, 100, 50)
    local box = kit.mover(world, -1, 180, 12, 20, { max_slope = math.rad(80) })
    equal(select(2, box:move(5, 0.25)), nil)
    equal(box.y, 180.25)
  end
end)

test("a ramp shorter than one move is followed", function()
  local world = kit.world()
  ground(world, { -100, 200, 0, 200, 4, 204, 100, 204 })
  local box = kit.mover(world, -3, 180, 12, 20, { max_slope = FLOOR })
  assert(select(2, box:move(11, 0.25)))
  equal(box.y, 184)
end)

test("a wall or a ceiling on a slope stops a walker on its feet", function()
  for _, block in ipairs { { 60, 0, 20, 300 }, { -50, 100, 300, 20 } } do
    local world = kit.world()
    ground(world, { -100, 300, 100, 100 }, 16)
    local list = walkers(world, 0, FLOOR)
    local stop = wall(world, table.unpack(block))
    for _, body in ipairs(list) do
      for _ = 1, 40 do body:move(3, 0.3) end
      local x, y = body.x, body.y
      local blocked_x, blocked_y = body:move(3, 0.3)
      equal(blocked_x, stop, body.shape)
      equal(blocked_y.shape, "polygon")
      near(body.x, x, 1e-9)
      near(body.y, y, 1e-9)
      equal(body:move(-3, 0.3), nil)
    end
  end
end)

test("slopes whose ends miss by a hundredth of a pixel still meet", function()
  local world = kit.world()
  wall(world, -100, 200, 150, 50)
  kit.polygon(world, 50, 199.99, { 0, 0, 40, -20, 40, 9, 0, 9 })
  wall(world, 90, 179.98, 200, 50)
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    for _, dx in ipairs { 0.5, -0.5 } do
      for _ = 1, 300 do
        local blocked_x, blocked_y = body:move(dx, 0.001)
        assert(blocked_y and not blocked_x, body.shape)
      end
    end
  end
end)

test("a turned box is a ramp", function()
  local world = kit.world()
  wall(world, -300, 200, 600, 50)
  wall(world, 0, 195, 200, 10, { angle = -math.atan(0.5) })
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    for _ = 1, 60 do equal(body:move(2, 0.3), nil) end
    local y = body.y
    body:move(20, 0.3)
    near(body.y, y - 10, 1e-9)
  end
end)

test("a one-way slope is walked up, jumped through and dropped through", function()
  local world = kit.world()
  wall(world, -300, 200, 600, 50)
  local ramp = kit.polygon(world, 50, 200, { 0, 0, 200, -100, 200, -96, 8, 0 }, { one_way = true })
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    local level = body.y
    for _ = 1, 80 do body:move(2, 0.3) end
    equal(select(2, body:move(2, 0.3)), ramp)
    assert(body:drop_through())
    body:move(0, 100)
    near(body.y, level, 1e-9)
    equal(select(2, body:move(0, -150)), nil)
    equal(select(2, body:move(0, 150)), ramp)
  end
end)

test("without max_slope a mover slides along a slanting wall of pieces at one speed", function()
  local world = kit.world()
  ground(world, { -100, 300, 200, 0 }, 10)
  for _, body in ipairs(walkers(world, 0, 0)) do
    body.x, body.y = -50, 200
    body:move(0, 60)
    for _ = 1, 100 do
      local x, y = body.x, body.y
      assert(select(2, body:move(4, 1)))
      near(body.x - x, 1.5, 1e-5, body.shape)
      near(body.y - y, -1.5, 1e-5)
    end
  end
end)

test("balls and crates slide down a slope of pieces at g sin θ", function()
  local world = kit.world { gravity = { 0, 980 } }
  ground(world, { -100, 0, 700, 390 }, 16)
  for _, body in ipairs(walkers(world, 0, FLOOR)) do
    body.type = "dynamic"
    kit.run(world, 60)
    near(kit.speed(body), 980 * 390 / math.sqrt(800 ^ 2 + 390 ^ 2), 1, body.shape)
    near(body.vy / body.vx, 390 / 800, 1e-4)
  end
end)

check.done()
