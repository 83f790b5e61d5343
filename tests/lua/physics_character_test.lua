-- Characters among the composite shapes, inside slabs of tiles, on steps and on conveyor belts.
local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, mover = kit.wall, kit.mover

local SHAPES = { "box", "capsule", "circle", "polygon", "parts" }

-- A character 12 px wide, whose lowest point is at x, y.
local function hero(world, shape, x, y, more)
  local options = { type = "kinematic", x = x - 6, y = y - 24, w = 12, h = 24 }
  for key, value in pairs(more or {}) do options[key] = value end
  if shape == "box" or shape == "capsule" then return world[shape](world, options), 24 end
  options.x, options.y, options.w, options.h = x, y, nil, nil
  if shape == "polygon" then
    options.points = { -6, -24, 0, -18, 6, -24, 6, 0, -6, 0 }
    return world:polygon(options), 0
  end
  options.r, options.y = 6, y - (shape == "circle" and 6 or 20)
  local body = world:circle(options)
  if shape == "parts" then body:add_box { x = -6, y = 4, w = 12, h = 16 } end
  return body, y - options.y
end

local HILLS = { -100, 200, 64, 200, 128, 150, 160, 150, 224, 168, 256, 200, 320, 168, 352, 145, 416, 200, 700, 200 }

-- The hills as a chain of short segments, or as one concave polygon.
local function hills(world, shape)
  local points = {}
  for i = 1, #HILLS - 3, 2 do
    for piece = 0, 4 do
      points[#points + 1] = HILLS[i] + (HILLS[i + 2] - HILLS[i]) * piece / 5
      points[#points + 1] = HILLS[i + 1] + (HILLS[i + 3] - HILLS[i + 1]) * piece / 5
    end
  end
  table.move({ 700, 200, 700, 300, -100, 300 }, 1, shape == "chain" and 2 or 6, #points + 1, points)
  return world[shape](world, { points = points })
end

test("every shape walks over a chain or a concave polygon without catching or leaving it", function()
  for _, terrain in ipairs { "chain", "polygon" } do
    for _, shape in ipairs(SHAPES) do
      for _, speed in ipairs { 0.7, 4, 45 } do
        local world, what = kit.world(), ("%s on a %s at %g"):format(shape, terrain, speed)
        local ground, body = hills(world, terrain), hero(world, shape, 0, 200, { max_slope = math.rad(50) })
        local level = body.y
        for _, dx in ipairs { speed, -speed } do
          for _ = 1, math.ceil(540 / speed) do
            local x = body.x
            local blocked_x, blocked_y = body:move(dx, 0.3)
            assert(not blocked_x and blocked_y == ground and body.x == x + dx, what .. " at x " .. x)
            assert(body:cast(0, 1e-4) and not body:overlaps(), what)
          end
          near(body.y, level, 1e-6, what)
        end
      end
    end
  end
end)

test("no character gets out of a loop of chain, however it moves", function()
  math.randomseed(4)
  local points = {}
  for i = 1, 40 do
    local reach = 60 + 60 * math.random()
    points[2 * i - 1], points[2 * i] = reach * math.cos(i * math.pi / 20), reach * math.sin(i * math.pi / 20)
  end
  local inside = kit.world()
  inside:polygon { points = points }
  for round = 1, 2 * #SHAPES do
    local world, shape = kit.world(), SHAPES[round % #SHAPES + 1]
    world:chain { points = points, loop = true }
    local body = hero(world, shape, 0, 0, round > #SHAPES and { max_slope = 1, step_height = 5 } or {})
    for _ = 1, 600 do
      local reach = 10 ^ (3 * math.random())
      body:move(reach * (2 * math.random() - 1), reach * (2 * math.random() - 1))
      assert(not body:overlaps() and inside:query_point(body:center())[1], shape)
    end
  end
end)

test("each part of a character is blocked by its own layers, and a sensor part by nothing", function()
  local world = kit.world()
  local shelf = wall(world, 50, -20, 10, 10, { layer = "shelf" })
  local peg = shelf:add_box { x = -10, w = 10, h = 10 }
  local body = mover(world, 0, 0, 10, 10)
  local hat = body:add_box { y = -15, w = 5, h = 15 }
  local hit = body:cast(100, 0)
  assert(hit.body == shelf and hit.part == peg and hit.x == 40)
  equal(body:move(100, 0), shelf)
  equal(body.x, 35)
  equal(body:overlaps(1, 0), shelf)
  hat.ignore = { "shelf" }
  equal(body:cast(100, 0), nil)
  hat.ignore, hat.sensor = {}, true
  equal(body:move(100, 0), nil)
end)

test("a chain, a concave polygon and a body of parts carry and shove as platforms", function()
  local outline = { 0, -30, 0, 0, 100, 0, 100, -30, 105, -30, 105, 5, -5, 5, -5, -30 }
  for _, shape in ipairs { "chain", "polygon", "parts" } do
    local world = kit.world()
    local cart = shape == "parts" and mover(world, 0, 0, 100, 5) or world[shape](world, { type = "kinematic", points = outline })
    if shape == "parts" then cart:add_box { x = -5, y = -30, w = 5, h = 35 } end
    local rider, hovering = hero(world, "capsule", 80, 0), mover(world, 10, -20, 10, 10)
    equal(cart:push(15, -3), nil)
    equal(("%g %g %g %g"):format(rider.x, rider.y, hovering.x, hovering.y), "89 -27 15 -20", shape)
    for _ = 1, 10 do cart:push(0, 0, 0.02) end
    assert(rider:cast(0, 0.01) and not rider:overlaps() and not hovering:overlaps(), shape)
  end
end)

test("a character that grows into a ceiling walks out, and stays under it", function()
  for _, width in ipairs { 96, 16, 4 } do
    for _, inside in ipairs { 0.5, 5, 7, 12, 14 } do
      for _, more in ipairs { {}, { max_slope = 0.8 } } do
        for _, shape in ipairs { "box", "capsule" } do
          local world, what = kit.world(), ("a %s %g px into tiles of %g"):format(shape, inside, width)
          wall(world, -500, 200, 1000, 16)
          for x = 0, 95, width do wall(world, x, 154 + inside, width, 16) end
          local far_wall, body = wall(world, -16, 154 + inside, 16, 46 - inside), hero(world, shape, 40, 200, more)
          body.y, body.h = 170, 30
          for x = 20, 50, 1.5 do
            body.x = x
            for _ = 1, 12 do body:move(0, -6) end
            for _ = 1, 5 do body:move(0, 6) end
            near(body.x, x, 1e-9, what)
            near(body.y, 170, 1e-9, what)
          end
          equal(body:move(-200, 4), far_wall, what)
          near(body.x, 0, 1e-9, what)
          for _ = 1, 60 do body:move(2, 4) end
          near(body.x, 120, 1e-9, what)
        end
      end
    end
  end
end)

test("a character that a door closes on does not fall through the floor", function()
  for x = 26, 44, 2 do
    local world = kit.world()
    kit.floor(world, 0, 100, 16, 6)
    wall(world, 32, 52, 16, 48)
    local body = mover(world, x, 76, 12, 24)
    body:move(0, 50)
    equal(body.y, 76)
  end
end)

test("a row of one-way tiles is one slab, for every shape", function()
  math.randomseed(6)
  for round = 1, 400 do
    local shape, more = SHAPES[round % #SHAPES + 1], { max_slope = round % 2 * 0.9 }
    local tiled, whole = kit.world(), kit.world()
    for x = -160, 159, 16 do wall(tiled, x, 0, 16, 8, { one_way = true }) end
    wall(whole, -160, 0, 320, 8, { one_way = true })
    local x, y = 16 * math.random(), 10 * math.random() - 3
    local first, second = hero(tiled, shape, x, y, more), hero(whole, shape, x, y, more)
    for _ = 1, 12 do
      local dx, dy = 12 * math.random() - 6, 2 * math.random() - 0.7
      first:move(dx, dy)
      second:move(dx, dy)
      near(first.x, second.x, 1e-6, shape)
      near(first.y, second.y, 1e-6, shape)
    end
  end
end)

-- Five steps up from x = 0 and y = 0, each 20 px deep.
local function stairs(world, rise, as_chain)
  local points = { -200, 0 }
  for i = 0, 4 do table.move({ 20 * i, -rise * i, 20 * i, -rise * (i + 1) }, 1, 4, #points + 1, points) end
  table.move({ 300, -rise * 5 }, 1, 2, #points + 1, points)
  if as_chain then return world:chain { points = points } end
  wall(world, -200, 0, 500, 10)
  for i = 0, 4 do wall(world, 20 * i, -rise * (i + 1), 300 - 20 * i, rise) end
end

test("a character walks up and down steps of its step_height at full speed", function()
  for _, shape in ipairs(SHAPES) do
    for round = 0, 23 do
      local world, rise = kit.world(), round % 2 == 0 and 4 or 10
      local speed = ({ 0.3, 2.5, 27 })[round % 3 + 1]
      stairs(world, rise, round >= 12)
      local body, height = hero(world, shape, -50, 0, { step_height = rise, max_slope = round // 6 % 2 * 0.8 })
      for _, dx in ipairs { speed, -speed } do
        for _ = 1, math.ceil(200 / speed) do
          local x = body.x
          local blocked_x, blocked_y, _, ny = body:move(dx, 0.1)
          local what = ("%s in round %d at %g"):format(shape, round, x)
          assert(not blocked_x and blocked_y and ny < -0.6 and not body:overlaps(), what)
          near(body.x, x + dx, 1e-9, what)
        end
        near(body.y + height, dx > 0 and -5 * rise or 0, 1e-6)
      end
    end
  end
end)

test("a higher step is a wall on the way up and a fall on the way down", function()
  for _, shape in ipairs(SHAPES) do
    local world = kit.world()
    stairs(world, 8.01)
    local body, height = hero(world, shape, -50, 0, { step_height = 8, max_slope = 0.8 })
    for _ = 1, 100 do body:move(2, 1) end
    assert(body:move(2, 1), shape)
    near(body.y + height, 0, 1e-9, shape)
    body:remove()
    body = hero(world, shape, 100, -40.05, { step_height = 4 })
    local fell = false
    for _ = 1, 20 do fell = not select(2, body:move(-2, 0.01)) or fell end
    assert(fell, shape)
  end
end)

test("a character does not step in the air, under a low ceiling, or up a steep slope", function()
  for _, shape in ipairs(SHAPES) do
    local world = kit.world()
    wall(world, -200, 0, 600, 10)
    kit.polygon(world, -100, 0, { 0, 0, -20, -60, -20, 0 })
    wall(world, 20, -6, 50, 6)
    local body, height = hero(world, shape, 0, -1, { step_height = 8, max_slope = 0.8 })
    if shape == "box" then assert(body:move(30, 0), "in the air") end
    for _ = 1, 100 do body:move(-2, 1) end
    near(body.y + height, 0, 1e-9, shape)
    wall(world, 0, shape == "circle" and -24 or -36, 50, 10)
    for _ = 1, 100 do body:move(2, 1) end
    assert(body:center() < 20 and not body:overlaps(), shape)
  end
end)

test("a belt carries a character at its speed, however many moves that takes", function()
  for _, shape in ipairs(SHAPES) do
    local world = kit.world()
    local belt = wall(world, -200, 0, 400, 10, { surface_speed = 60 })
    local stop, body = wall(world, -50, -50, 10, 50), hero(world, shape, 0, 0, { max_slope = #shape % 2 })
    local start = body.x
    kit.run(world, 30, function()
      body:move(1, 0)
      body:move(0, 1)
    end)
    near(body.x, start + 60, 1e-9, shape)
    belt.surface_speed = -120
    kit.run(world, 60, function() body:move(0, 1) end)
    near(body.x, start - 34, 1e-9, shape)
    world:step(kit.DT)
    equal(body:move(0, 1), stop)
    body.x, body.y = start, body.y - 1
    kit.run(world, 5, function() body:move(0, 0) end)
    equal(body.x, start, "above the belt")
  end
end)

test("a character sees walls come, move and go beside it", function()
  local world = kit.world()
  local body = mover(world, 0, 0, 10, 10)
  local function settle()
    body.x = 0
    for _ = 1, 3 do body:move(0.5, 0) end
  end
  settle()
  local door = wall(world, 12, 0, 5, 10)
  equal(body:move(1, 0), door)
  settle()
  door.y = 50
  equal(body:move(1, 0), nil)
  settle()
  door.type, door.y = "kinematic", 0
  equal(body:move(1, 0), door)
  door.type = "static"
  settle()
  door:remove()
  equal(body:move(1, 0), nil)
end)

-- This needs real ticks.
local world = kit.world()
wall(world, -200, 0, 400, 10, { surface_speed = 120 })
local rider = hero(world, "box", 6, 0)

function rt.update()
  rider:move(0, 1)
  rider:move(0, 1)
  if rt.tick < 10 then return end
  test("a belt carries a character in a world that is never stepped", function() near(rider.x, 20, 1e-9) end)
  check.done()
end
